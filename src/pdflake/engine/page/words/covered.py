"""Text that a reader cannot see, because something is painted over it or it lies on a bar of its own colour.

Geometry finds the suspects. A picture of the page settles them, since a highlighter or a mask covers nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pdflake.core.types import Box, Cover, Finding, Page, Severity, TextRun
from pdflake.engine.page.words.glyphs import parts_of
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.covers import AT_ONCE, ON_TOP, WHITE, text_shows

# The share of each side of a glyph's box that need not be covered: it is mostly empty.
MARGIN = 0.3
# A cover is opaque if no more than this share of the letters under it leave a trace.
MOST_SHOWING = 0.3
# In font sizes: a bar that hides text of its own colour is no taller than this. Larger ones are backgrounds.
TALLEST_BAR = 2.5
# Within this share of the page's height from its edge, covered text is a template's old running head.
EDGE = 0.08
MESSAGE = "{count} characters are hidden by something painted here, and were left out; it may be a failed redaction"


@dataclass(slots=True)
class _Glyph:
    run: TextRun
    index: int
    core: Box
    overprinted: bool  # later text stands in its place, so a picture cannot tell whether it shows
    shows: bool = False

    @property
    def char(self) -> str:
        return self.run.text[self.index]


def without_covered(pdf: Pdf | None, page: Page, runs: list[TextRun], covers: list[Cover]) -> list[TextRun]:
    """The runs less their hidden glyphs. The page gets a finding for each place where words were lost."""
    suspects = _suspects(runs, covers) if runs and covers else []
    if not suspects:
        return runs
    if pdf:
        _look(pdf, page.number, [glyph for cover, glyphs, _ in suspects if cover.order != ON_TOP for glyph in glyphs])
    hidden: dict[int, set[int]] = defaultdict(set)
    for _, glyphs, reprinted in suspects:
        if _is_opaque(glyphs):
            lost = [glyph for glyph in glyphs if not glyph.shows and glyph.index not in hidden[id(glyph.run)]]
            for glyph in lost:
                hidden[id(glyph.run)].add(glyph.index)
            _report(page, lost, reprinted)
    return [part for run in runs for part in parts_of(run, without=hidden.get(id(run), ()))]


def _look(pdf: Pdf, number: int, glyphs: list[_Glyph]) -> None:
    if unsure := [glyph for glyph in glyphs if not glyph.overprinted]:
        for glyph, shows in zip(unsure, text_shows(pdf, number, [glyph.core for glyph in unsure]), strict=True):
            glyph.shows = shows


def _suspects(runs: list[TextRun], covers: list[Cover]) -> list[tuple[Cover, list[_Glyph], str]]:
    """Each cover that may hide something, with the glyphs in question and the text that is printed over it."""
    suspects = []
    for cover, touching in _contacts(runs, covers):
        later = [run for run in touching if run.order > cover.order and not _blends(run, cover)]
        boxes = [run.box for run in later]
        glyphs = [
            _Glyph(run, index, core, any(map(core.overlap, boxes)))
            for run in touching
            if run.order < cover.order or _blends(run, cover)
            for index, core in enumerate(map(_core, run.boxes))
            if cover.box.contains(core)
        ]
        if any(not glyph.char.isspace() for glyph in glyphs):
            suspects.append((cover, glyphs, "".join("".join(run.text for run in later).split())))
    return suspects


def _contacts(runs: list[TextRun], covers: list[Cover]) -> Iterator[tuple[Cover, list[TextRun]]]:
    """The covers that lie across the middle of an earlier run, or one of their colour, each with all that it does."""
    facts = np.array([(*run.boxes[0], *run.boxes[-1], run.order, run.color) for run in runs])
    left, top = np.minimum(facts[:, 0:2], facts[:, 4:6]).T
    right, bottom = np.maximum(facts[:, 2:4], facts[:, 6:8]).T
    inset = MARGIN * np.minimum(right - left, bottom - top)
    for start in range(0, len(covers), AT_ONCE):
        some = covers[start : start + AT_ONCE]
        rows = [(*box, order, -1 if color in (None, WHITE) else color) for box, order, color in some]
        x0, y0, x1, y1, order, color = np.array(rows, float).T[:, :, None]
        touches = (x0 < right - inset) & (x1 > left + inset) & (y0 < bottom - inset) & (y1 > top + inset)
        for at in np.flatnonzero((touches & ((order > facts[:, 8]) | (color == facts[:, 9]))).any(axis=1)):
            yield some[at], [runs[index] for index in np.flatnonzero(touches[at])]


def _blends(run: TextRun, cover: Cover) -> bool:
    return run.color == cover.color != WHITE and cover.box.height < TALLEST_BAR * run.size


def _core(box: tuple[float, float, float, float]) -> Box:
    x0, y0, x1, y1 = box
    across, down = MARGIN * (x1 - x0), MARGIN * (y1 - y0)
    return Box(x0 + across, y0 + down, x1 - across, y1 - down)


def _is_opaque(glyphs: list[_Glyph]) -> bool:
    votes = [glyph.shows for glyph in glyphs if glyph.char.isalnum() and not glyph.overprinted]
    return sum(votes) <= MOST_SHOWING * len(votes) if votes else any(glyph.overprinted for glyph in glyphs)


def _report(page: Page, lost: list[_Glyph], reprinted: str) -> None:
    """The message does not quote the text, which someone may have meant to keep secret."""
    text = "".join(glyph.char for glyph in lost if not glyph.char.isspace())
    if any(map(str.isalnum, text)) and text not in reprinted:
        box = Box.around(glyph.run.boxes[glyph.index] for glyph in lost)
        in_margin = min(box.y1, page.height - box.y0) < EDGE * page.height
        severity: Severity = "info" if in_margin else "warning"
        page.findings.append(Finding("covered_text", severity, MESSAGE.format(count=len(text)), page.number, box=box))
