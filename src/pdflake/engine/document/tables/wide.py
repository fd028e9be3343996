"""A table too wide for its page, whose further columns are printed on the next one."""

from dataclasses import replace

from pdflake.core.types import Cell
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.wording import is_amount

# With fewer rows than this, two tables may match by chance.
FEWEST_ROWS = 4
# In points: how far a row may stand from its place on the page before.
DRIFT = 3.0


def further_columns(before: Part, after: Part, header_rows: int) -> list[Cell] | None:
    """The cells that `after` adds on the right of `before`, if it has the same rows under other headings.

    Either its row labels are printed again, and those are left out, or it has none and its rows stand level.
    """
    if not before.n_rows == after.n_rows >= FEWEST_ROWS + header_rows or not header_rows:
        return None
    headings = [[cell.text for cell in part.cells if cell.row < header_rows and cell.col] for part in (before, after)]
    if not any(headings[1]) or headings[1] == headings[0][-len(headings[1]) :] or any(map(is_amount, headings[1])):
        return None
    ours, theirs = ([c for c in part.cells if not c.col and c.row >= header_rows] for part in (before, after))
    if len(ours) != len(theirs) or 2 * sum(is_amount(cell.text) or not cell.text for cell in ours) > len(ours):
        return None
    if [cell.text for cell in ours] == [cell.text for cell in theirs]:
        if _is_counterpart(before, after, header_rows):
            return None
        repeated = 1
    elif all(
        abs(a.box.y0 - b.box.y0) < DRIFT and (is_amount(b.text) or not b.text)
        for a, b in zip(ours, theirs, strict=True)
    ):
        repeated = 0
    else:
        return None
    added = []
    for cell in after.cells:
        first, stop = max(cell.col, repeated), cell.col + cell.col_span
        if first < stop:
            added.append(replace(cell, col=before.n_cols + first - repeated, col_span=stop - first))
    return added or None


def _is_counterpart(before: Part, after: Part, header_rows: int) -> bool:
    """Whether `after` is the same table for another date: it names some column alike, or says so in its corner."""
    ours, theirs = ({(c.col, c.text) for c in p.cells if c.row < header_rows and c.text} for p in (before, after))
    return any(col for col, _ in ours & theirs) or not all(col for col, _ in theirs - ours)
