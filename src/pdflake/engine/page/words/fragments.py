"""Cutting runs into fragments that have no gap inside them, and putting those in rows."""

import math
import unicodedata
from bisect import bisect
from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.direction import RIGHT_TO_LEFT
from pdflake.core.types import TextRun
from pdflake.engine.page.words.glyph_table import BLANK, CJK, GlyphTable

# In font sizes: a gap that parts two words, and two Chinese characters, which justified lines spread apart.
WORD_GAP = 0.13
CJK_GAP = 0.3
# In font sizes: baselines this close are the same one.
SAME_BASE = 0.12
# A gap is measured from the furthest of this many glyphs, since marks and the later letters of ligatures go back.
MOST_GOING_BACK = 4


@dataclass(slots=True)
class Fragment:
    """Part of a word, placed as if the page were turned so that it reads from left to right."""

    start: float
    base: float
    end: float
    text: str
    size: float
    run: TextRun
    after_space: bool = False
    before_space: bool = False
    glyphs: list[str] | None = None  # from left to right; kept only for right-to-left text


class Fragments:
    """All the fragments of a table of glyphs, row after row and from left to right, with an entry in each array."""

    def __init__(self, glyphs: GlyphTable) -> None:
        self.glyphs = glyphs
        self._text, self._reversed = glyphs.text, not glyphs.text.isascii() and RIGHT_TO_LEFT.search(glyphs.text)
        printed = glyphs.kind != BLANK
        singles = self._take_right_to_left(printed) if self._reversed else []
        first, stop, end = _cut(glyphs, printed)
        after_space = ~(printed[first - 1] | glyphs.opens_run[first])
        before_space = ~(printed.take(stop, mode="clip") | glyphs.opens_run[stop])
        places = np.array([glyphs.x0[first], glyphs.base[first], end])
        facts = np.array([first, stop, glyphs.run[first], after_space, before_space])
        if singles:
            places = np.hstack([places, np.array([each[:3] for each in singles]).T])
            facts = np.hstack([facts, np.array([(*each[3:], 0, 0) for each in singles]).T])
        row = _rows(places[1], glyphs.sizes[facts[2]])
        order = np.lexsort((*places[::-1], row))
        self.row, (self.start, self.base, self.end) = row[order], places[:, order]
        self.first, self.stop, self.run, self.after_space, self.before_space = facts[:, order]
        self.size = glyphs.sizes[self.run]
        # Between each fragment and the next, in points. It is infinite at the end of a row.
        self.gap = np.where(self.row[1:] == self.row[:-1], self.start[1:] - self.end[:-1], np.inf)

    def __len__(self) -> int:
        return len(self.row)

    def texts(self, chosen: Array) -> list[str]:
        text = self._text
        return [
            text[first:stop]
            for first, stop in zip(self.first[chosen].tolist(), self.stop[chosen].tolist(), strict=True)
        ]

    def runs(self, chosen: Array) -> list[TextRun]:
        return list(map(self.glyphs.runs.__getitem__, self.run[chosen].tolist()))

    def objects(self, chosen: Array) -> list[Fragment]:
        start, base, end, size = (column[chosen].tolist() for column in (self.start, self.base, self.end, self.size))
        spaces = ((column[chosen] > 0).tolist() for column in (self.after_space, self.before_space))
        fragments = list(map(Fragment, start, base, end, self.texts(chosen), size, self.runs(chosen), *spaces))
        for fragment in fragments if self._reversed else ():
            fragment.glyphs = [fragment.text] if RIGHT_TO_LEFT.search(fragment.text) else None
        return fragments

    def _take_right_to_left(self, printed: Array) -> list[tuple[float, float, float, int, int, int]]:
        """Each glyph of such runs as a fragment, taken from `printed`: its place, its slice of the text, its run."""
        glyphs, singles, texts, length = self.glyphs, [], [self._text], len(self._text)
        bounds = np.flatnonzero(glyphs.opens_run).tolist()
        for index, run in enumerate(glyphs.runs):
            if RIGHT_TO_LEFT.search(run.text):
                own = bounds[index] + np.flatnonzero(printed[bounds[index] : bounds[index + 1]])
                printed[own] = False
                for fragment in _single_glyphs(glyphs, own, run):
                    singles.append(
                        (fragment.start, fragment.base, fragment.end, length, length + len(fragment.text), index)
                    )
                    texts.append(fragment.text)
                    length += len(fragment.text)
        self._text = "".join(texts)
        return singles


def _cut(glyphs: GlyphTable, printed: Array) -> tuple[Array, Array, Array]:
    """The first glyph of each fragment, the one after its last, and its right edge."""
    x0, x1, size = glyphs.x0[1:], glyphs.x1, glyphs.size[1:]
    touching = printed[1:] & printed[:-1] & ~glyphs.opens_run[1:-1]
    widest = np.where(glyphs.kind[1:] & glyphs.kind[:-1] & CJK, CJK_GAP, WORD_GAP) * size
    goes_on, edge = np.zeros(len(printed) + 1, bool), x1.copy()
    for _ in range(MOST_GOING_BACK):
        gap = x0 - edge[:-1]
        goes_on[1:-1] = touching & (gap > -size) & (gap <= widest)
        furthest = np.where(goes_on[1:-1], np.maximum(x1[1:], edge[:-1]), x1[1:])
        if (furthest == edge[1:]).all():
            break
        edge[1:] = furthest
    first, last = np.flatnonzero(printed & ~goes_on[:-1]), np.flatnonzero(printed & ~goes_on[1:])
    return first, last + 1, edge[last]


def _rows(base: Array, size: Array) -> Array:
    """For each fragment, the number of its row, from the top down."""
    order = np.lexsort((size, base))
    base, begins, last = base[order], np.zeros(len(base), np.intp), -math.inf
    steps = np.flatnonzero(base != np.append(last, base[:-1]))
    for at, here, own in zip(steps.tolist(), base[steps].tolist(), size[order[steps]].tolist(), strict=True):
        if here - last > SAME_BASE * own:
            begins[at], last = 1, here
    begins[order] = begins.cumsum()
    return begins


def _single_glyphs(glyphs: GlyphTable, chosen: Array, run: TextRun) -> list[Fragment]:
    """Files draw right-to-left text in either order, so only the glyphs' places can be trusted."""
    fragments: list[Fragment] = []
    marks = []
    waiting = ""  # the later letters of a ligature, which have no width
    places = np.array([glyphs.x0[chosen], glyphs.base[chosen], glyphs.x1[chosen], glyphs.size[chosen]]).T.tolist()
    for at, (x0, base, x1, size) in zip(chosen.tolist(), places, strict=True):
        if unicodedata.combining(char := glyphs.text[at]):
            marks.append(Fragment(x0, base, x1, char, size, run))
        elif x1 - x0 < 0.01 * size:
            waiting += char
        else:
            fragments.append(Fragment(x0, base, x1, char + waiting[::-1], size, run))
            waiting = ""
    if waiting:
        marks.append(Fragment(x0, base, x1, waiting, size, run))
    if not fragments:
        return marks
    fragments.sort(key=lambda fragment: fragment.start)
    for mark in marks:
        under = fragments[
            max(bisect(fragments, (mark.start + mark.end) / 2 + 0.01, key=lambda fragment: fragment.start) - 1, 0)
        ]
        under.text += mark.text
    return fragments
