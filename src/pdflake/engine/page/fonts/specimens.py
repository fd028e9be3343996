"""Choosing a few words that show every glyph, and setting them as clean lines for OCR.

The lines are drawn from the font, not cut from the page, so they have no rules, shading, stamps or slant.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from pdflake.engine.pdf.drawing.glyphs import Glyph, GlyphKey
from pdflake.engine.pdf.faces import EM, HEIGHT
from pdflake.engine.pdf.render import Pixels

Spelling = tuple[GlyphKey, ...]  # a word, as glyphs

WORD_GAP = 0.18  # ems; a glyph further than this from the end of the last starts a word
LONGEST = 16  # glyphs; enough context for any reader
LONGEST_SQUARE = 4  # Chinese has no spaces, and needs less context
CHOICES = 24  # words tried for each glyph, which keeps the choice linear
LINE_EMS = 26  # the recogniser is quickest, and no less right, on lines about this long
SPACE = 0.55  # ems between words


@dataclass(slots=True)
class Line:
    """`spans` has, for each word, the left and right edges of each of its glyphs in pixels."""

    pixels: Pixels
    words: list[Spelling]
    spans: list[list[tuple[float, float]]]


def is_square(glyph_key: GlyphKey) -> bool:
    """Whether a glyph is one em wide, as Chinese characters are."""
    picture = glyph_key[0].picture(glyph_key[1])
    return picture is not None and abs(picture.advance - 1) < 0.02


def spell(glyphs: Iterable[Glyph]) -> Iterator[Spelling]:
    """The words of a page."""
    word: list[GlyphKey] = []
    end_x = end_y = squares = 0.0
    for face, gid, _, x, y, across, down in glyphs:
        picture = face.picture(gid)
        apart = math.hypot(x - end_x, y - end_y) > WORD_GAP * math.hypot(across, down) * face.em
        if word and (picture is None or apart or len(word) >= LONGEST or squares >= LONGEST_SQUARE):
            yield tuple(word)
            word, squares = [], 0
        if picture:
            word.append((face, gid))
            squares += is_square((face, gid))
            end_x, end_y = x + picture.advance * face.em * across, y + picture.advance * face.em * down
    if word:
        yield tuple(word)


def choose(words: Iterable[Spelling], views: Mapping[GlyphKey, int], used: Collection[Spelling] = ()) -> list[Spelling]:
    """Few words that show each glyph as many times as `views` asks, taking `used` ones only where there is no other."""
    homes: dict[GlyphKey, list[Spelling]] = defaultdict(list)
    for word in sorted(words, key=lambda word: (word in used, len(word) < 3)):
        for glyph_key in dict.fromkeys(word):
            if glyph_key in views and len(homes[glyph_key]) < CHOICES:
                homes[glyph_key].append(word)
    owed = Counter(views)

    def worth(word: Spelling) -> tuple[bool, float]:
        return word not in used, sum(owed[glyph_key] > 0 for glyph_key in set(word)) / (len(word) + 4)

    chosen: dict[Spelling, None] = {}
    for glyph_key in sorted(homes, key=lambda glyph_key: len(homes[glyph_key])):
        while owed[glyph_key] > 0 and (left := [word for word in homes[glyph_key] if word not in chosen]):
            word = max(left, key=worth)
            chosen[word] = None
            owed.subtract(set(word))
    return list(chosen)


def set_lines(words: Iterable[Spelling], tracking: float) -> list[Line]:
    """Lines of `words`, with `tracking` ems added after each glyph."""
    lines, width = [], 0.0
    waiting: list[Spelling] = []
    for word in words:
        waiting.append(word)
        width += SPACE + sum(min(face.advance(gid), 2) for face, gid in word)
        if width > LINE_EMS:
            lines.append(_set_line(waiting, tracking))
            waiting, width = [], 0.0
    return [*lines, _set_line(waiting, tracking)] if waiting else lines


def _set_line(words: list[Spelling], tracking: float) -> Line:
    placed, spans, pen = [], [], SPACE
    for word in words:
        edges = []
        for face, gid in word:
            picture = face.picture(gid)
            assert picture
            # Some fonts give no widths, or absurd ones, and place each glyph by itself.
            sane = picture.width / 3 < picture.advance < picture.width + 1
            advance, left = (picture.advance, picture.left) if sane else (picture.width + 0.08, 0.04)
            placed.append((round((pen + left) * EM), picture.ink))
            edges.append((pen * EM, (pen + advance + tracking) * EM))
            pen += advance + tracking
        spans.append(edges)
        pen += SPACE
    ink = np.zeros((HEIGHT, max(round(pen * EM), *(x + part.shape[1] for x, part in placed))), np.uint8)
    for x, part in placed:
        area = ink[:, x : x + part.shape[1]]
        np.maximum(area, part, out=area)
    return Line(255 - ink, words, spans)
