"""Cutting a run into pieces that have no gap inside them."""

import math
import re
import unicodedata
from bisect import bisect
from dataclasses import dataclass

from pdflake.core.text.direction import RIGHT_TO_LEFT
from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Run

# In font sizes: a gap that parts two words, and two Chinese characters, which justified lines spread apart.
WORD_GAP = 0.13
CJK_GAP = 0.3
# The share of the font size that a word's box reaches above its baseline.
ASCENT = 0.8
# Degrees from a quarter turn within which text is only skewed, as the text layer of a scan is.
SKEW = 3
# No glyph is wider than this many font sizes; where they seem so, the font's matrix hides its true size.
WIDEST_GLYPH = 2.5

_PRINTED = re.compile(r"[^\s\u200b\ufeff\u200e\u200f\u202a-\u202e]+")


@dataclass(slots=True)
class Piece:
    """Part of a word, placed as if the page were turned so that it reads from left to right."""

    start: float
    base: float
    end: float
    text: str
    size: float
    run: Run
    after_space: bool = False
    before_space: bool = False
    glyphs: list[str] | None = None  # from left to right; kept only for right-to-left text


def direction(run: Run) -> int:
    quarter = round(run.angle / 90) * 90
    return quarter % 360 if abs(run.angle - quarter) <= SKEW else run.angle


def pieces_of(run: Run, angle: int) -> list[Piece]:
    plain = run.text.isascii()
    text, size = run.text, run.size
    boxes, origins = _turned(run, angle) if angle else (run.boxes, run.origins)
    if (width := boxes[0][2] - boxes[0][0]) > WIDEST_GLYPH * size and size < 2:
        size = max(2 * sum(box[2] - box[0] for box in boxes) / len(boxes), width)
    size = max(size, 0.1)
    if not plain and RIGHT_TO_LEFT.search(text):
        return _single_glyphs(run, boxes, origins, size)
    limit, pieces = WORD_GAP * size, []
    for match in _PRINTED.finditer(text):
        first, stop = match.span()
        left, _, edge, _ = boxes[first]
        after_space = first > 0
        for index in range(first + 1, stop):
            x0, _, x1, _ = boxes[index]
            if not -size < x0 - edge <= limit and not (
                0 < x0 - edge < CJK_GAP * size and is_cjk(text[index]) and is_cjk(text[index - 1])
            ):
                pieces.append(Piece(left, origins[first][1], edge, text[first:index], size, run, after_space))
                first, left, edge, after_space = index, x0, x1, False
            elif x1 > edge:
                edge = x1
        pieces.append(Piece(left, origins[first][1], edge, text[first:stop], size, run, after_space, stop < len(text)))
    return pieces


def _turned(run: Run, angle: int) -> tuple[list[tuple[float, float, float, float]], list[tuple[float, float]]]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    boxes, origins = [], []
    for (x0, y0, x1, y1), (x, y) in zip(run.boxes, run.origins, strict=True):
        across, down = (x0 + x1) / 2, (y0 + y1) / 2
        middle, base = across * cos - down * sin, x * sin + y * cos
        half = abs(middle - (x * cos - y * sin)) if angle % 90 else abs((x1 - x0) * cos + (y1 - y0) * sin) / 2
        if run.vertical:
            base = across * sin + down * cos + (ASCENT - 0.5) * run.size
        boxes.append((middle - half, base, middle + half, base))
        origins.append((middle - half, base))
    return boxes, origins


def _single_glyphs(
    run: Run, boxes: list[tuple[float, float, float, float]], origins: list[tuple[float, float]], size: float
) -> list[Piece]:
    """Files draw right-to-left text in either order, so only the glyphs' places can be trusted."""
    pieces: list[Piece] = []
    marks = []
    waiting = ""  # the later letters of a ligature, which have no width
    for char, (x0, _, x1, _), (_, base) in zip(run.text, boxes, origins, strict=True):
        if not _PRINTED.match(char):
            continue
        if unicodedata.combining(char):
            marks.append(Piece(x0, base, x1, char, size, run))
        elif x1 - x0 < 0.01 * size:
            waiting += char
        else:
            pieces.append(Piece(x0, base, x1, char + waiting[::-1], size, run, glyphs=[char + waiting[::-1]]))
            waiting = ""
    if waiting:
        marks.append(Piece(boxes[-1][0], origins[-1][1], boxes[-1][2], waiting, size, run))
    if not pieces:
        return marks
    pieces.sort(key=lambda piece: piece.start)
    for mark in marks:
        under = pieces[max(bisect(pieces, (mark.start + mark.end) / 2 + 0.01, key=lambda piece: piece.start) - 1, 0)]
        under.text += mark.text
        under.glyphs = [under.text]
    return pieces
