"""Telling which of a page's glyphs were painted by given text operators."""

from collections import defaultdict
from collections.abc import Iterable

from pdflake.core.types import Box, TextRun
from pdflake.engine.pdf.operators.paint import Paint, Point

CELL = 64  # points; operators are filed by the squares that they touch
# A glyph starts this close to its operator's baseline, in font sizes. In vertical writing it starts beside it.
ON_LINE, ON_COLUMN = 0.05, 1.2
# MuPDF and the operator reader may round a colour channel differently.
COLOR_SLACK = 8


class Baselines:
    def __init__(self, paints: Iterable[Paint], page: Box) -> None:
        self._cells: defaultdict[tuple[int, int], list[Paint]] = defaultdict(list)
        self._patterns: list[Paint] = []
        self._angles = set()
        for paint in paints:
            if paint.kind != "text":
                continue
            self._angles |= {(paint.angle + slack) % 360 for slack in (-1, 0, 1)}
            if paint.in_pattern:
                self._patterns.append(paint)
            x0, y0, x1, y1 = paint.box
            for x in range(int(max(x0, 0) // CELL) - 1, int(min(x1, page.x1) // CELL) + 2):
                for y in range(int(max(y0, 0) // CELL) - 1, int(min(y1, page.y1) // CELL) + 2):
                    self._cells[x, y].append(paint)
        self._page = page

    def painted(self, run: TextRun) -> list[bool]:
        """For each character of the run."""
        if run.angle not in self._angles and not run.vertical:
            return [False] * len(run.text)
        if any(_is_alike(paint, run) for paint in self._patterns):
            return [True] * len(run.text)
        if any(paint.actual_text and _paints(paint, run, run.origins[0]) for paint in self._near(run.origins[0])):
            return [True] * len(run.text)  # the other words may be longer
        return [any(_paints(paint, run, at) for paint in self._near(at)) for at in run.origins]

    def _near(self, at: Point) -> list[Paint]:
        x, y = min(max(at[0], 0), self._page.x1), min(max(at[1], 0), self._page.y1)
        return self._cells.get((int(x // CELL), int(y // CELL)), [])


def _is_alike(paint: Paint, run: TextRun) -> bool:
    if abs(paint.size - run.size) > paint.size / 20 or (not run.vertical and 1 < abs(paint.angle - run.angle) < 359):
        return False
    channels = zip(paint.color.to_bytes(3), run.color.to_bytes(3), strict=True)
    return not run.opacity or all(abs(mine - theirs) <= COLOR_SLACK for mine, theirs in channels)


def _paints(paint: Paint, run: TextRun, at: Point) -> bool:
    if not _is_alike(paint, run):
        return False
    along, up = paint.offset(at)
    slack = paint.size * (ON_COLUMN if run.vertical else ON_LINE)
    # The next operator's first glyph starts where this one ends, so the end is left out.
    return abs(up) <= slack and -slack <= along <= max(paint.length + (slack if run.vertical else -slack), slack)
