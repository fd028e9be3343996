"""Putting recovered text into runs. Every character keeps its place, so layout and tables work as usual."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from string import ascii_letters

from pdflake.core.types import TextRun
from pdflake.engine.pdf.drawing.glyphs import Glyph
from pdflake.engine.pdf.faces import Face

Edit = tuple[int, int, str]  # the characters of a run from a start to an end, and what they should be

LOOK_AHEAD = 4  # glyphs tried in the order drawn, when none starts exactly where a character does
REACH = 1.5  # font sizes between a character and such a glyph
# Many scripts draw a letter with several glyphs, so the length of an unread stretch says nothing about its text.
UNREAD_OR_ANY = re.compile("\ufffd{3,}|.", re.DOTALL)


def apply(run: TextRun, edits: Iterable[Edit]) -> None:
    """Rewrite `run`. The edits cover it in order; new characters share the box of those that they replace."""
    parts, boxes, origins = [], [], []
    for start, end, text in edits:
        x0, y0, x1, y1 = run.boxes[start]
        for other in run.boxes[start + 1 : end]:
            x0, y0, x1, y1 = min(x0, other[0]), min(y0, other[1]), max(x1, other[2]), max(y1, other[3])
        x, y = run.origins[start]
        step = (x1 - x0) / len(text) if run.angle == 0 and not run.vertical else 0
        for index in range(len(text)):
            boxes.append((x0 + index * step, y0, x0 + (index + 1) * step if step else x1, y1))
            origins.append((x + index * step, y))
        parts.append(text)
    run.text, run.boxes, run.origins = "".join(parts), boxes, origins


def mark_unread(run: TextRun) -> None:
    """Leave one U+FFFD, as wide as all of them, for each stretch of glyphs that could not be read."""
    if "\ufffd" in run.text:
        apply(run, [(*match.span(), match[0][0]) for match in UNREAD_OR_ANY.finditer(run.text)])


class Matcher:
    """Finds the glyph behind each character of a page's runs."""

    def __init__(self, glyphs: list[Glyph]) -> None:
        self._glyphs = glyphs
        self._at: dict[tuple[int, int], list[int]] = {}
        self._next = 0
        for index, glyph in enumerate(glyphs):
            self._at.setdefault((round(glyph.x), round(glyph.y)), []).append(index)

    def match(self, run: TextRun) -> Iterator[tuple[int, int, Glyph | None]]:
        """The start and the end of the characters that each glyph gave. Added characters have no glyph."""
        start = 0
        while start < len(run.text):
            glyph = self._find(run, start)
            length = 1
            for form in (glyph.text, plain(glyph.text)) if glyph else ():
                if run.text.startswith(form, start):
                    length = len(form)
            while glyph and _is_added(run, start + length) and not _is_added(run, start):
                length += 1
            yield start, start + length, glyph
            start += length

    def _find(self, run: TextRun, start: int) -> Glyph | None:
        (x, y), char = run.origins[start], run.text[start]
        here = [i for cell in _cells(x, y) for i in self._at.get(cell, ())]
        here = [i for i in here if math.hypot(self._glyphs[i].x - x, self._glyphs[i].y - y) < 0.02]
        ahead = range(self._next, min(self._next + LOOK_AHEAD, len(self._glyphs)))
        for index in (*(i for i in here if i >= self._next), *here, *ahead):
            glyph = self._glyphs[index]
            if _same(glyph.text, char) and math.hypot(glyph.x - x, glyph.y - y) < REACH * run.size + 0.02:
                self._next = index + 1
                return glyph
        return self._glyphs[here[0]] if here and not char.isspace() else None


def edits_for(
    run: TextRun, matched: Iterable[tuple[int, int, Glyph | None]], texts: Mapping[Face, Mapping[int, str]]
) -> Iterator[Edit]:
    """A glyph that `texts` lacks for its font becomes U+FFFD."""
    for start, end, glyph in matched:
        text = plain(texts[glyph.face].get(glyph.gid, "\ufffd")) if glyph and glyph.face in texts else ""
        if text and glyph and (text != plain(glyph.text) or run.text[start].isspace()):
            yield start, end, text
        else:
            yield from ((index, index + 1, run.text[index]) for index in range(start, end))


def plain(text: str) -> str:
    """With ligatures as their letters."""
    return unicodedata.normalize("NFKC", text) if "\ufb00" <= text[:1] <= "\ufb06" else text


def _is_added(run: TextRun, index: int) -> bool:
    """Whether a character is a later letter of a ligature, which has no width of its own."""
    return index < len(run.text) and run.text[index] in ascii_letters and run.boxes[index][0] == run.boxes[index][2]


def _same(claimed: str, char: str) -> bool:
    return char in (claimed[0], plain(claimed)[0]) or (char.isspace() and claimed[0].isspace())


def _cells(x: float, y: float) -> set[tuple[int, int]]:
    """The two reads round differently, so a point at the edge of a cell is looked for in the next one too."""
    return {(round(x + dx), round(y + dy)) for dx in (-0.01, 0.01) for dy in (-0.01, 0.01)}
