"""Where a chosen grid may be wrong, and why, in a reviewer's words. Columns are counted from 1 here."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from pdflake.engine.tables.candidates import LEAST_SCORE, ScoredGrid
from pdflake.engine.tables.grid import LOST_CHARACTER, PADDING, Grid, Slot, is_wrapped_number
from pdflake.engine.tables.wording import is_amount

# A decision that is surer than this is not mentioned.
SURE = 0.97
# A drawn cell with several figures in it is this sure, so that it ranks under the others.
CROWDED = 0.9
# In characters: how much of a cell's text is quoted.
QUOTED = 30
# Of each kind of decision, only this many of the least sure are looked at.
MOST_DOUBTS = 20


class Doubt(NamedTuple):
    certainty: float
    message: str
    slots: list[Slot]


def doubts_about(chosen: ScoredGrid, rivals: list[ScoredGrid], neighbours: list[ScoredGrid]) -> list[Doubt]:
    """The least sure first, and a mere span after all that may do harm. `neighbours` are the page's other tables."""
    found = [*_columns(chosen), *_rows(chosen), *_cells(chosen), *_extent(chosen), *_joins(chosen, rivals, neighbours)]
    harmless: list[Doubt] = []
    for slot in (slot for slot in chosen.grid.slots if slot.certainty < SURE):
        is_heading = slot.row < chosen.implied.reading.header_rows and slot.col > 0
        doubt = Doubt(slot.certainty, f"{_quoted([slot])} may span other rows or columns", [slot])
        (found if is_heading or slot.bottom - slot.row > 1 else harmless).append(doubt)
    return [doubt for doubts in (found, harmless) for doubt in sorted(doubts, key=itemgetter(0)) if doubt[0] < SURE]


def undecoded(grid: Grid) -> list[Doubt]:
    """A cell that has lost a character is wrong, wherever its borders are."""
    if not LOST_CHARACTER.search(" ".join([word.text for word in grid.words])):
        return []
    slots = [slot for slot in grid.slots if LOST_CHARACTER.search(slot.text)]
    return [Doubt(0.0, f"{_quoted(slots)} has a character that could not be decoded", slots)] if slots else []


def crowded_cells(grid: Grid) -> list[Doubt]:
    """Of a grid that was taken as drawn: the first cell that holds several figures, which may lack a border."""
    for slot in grid.slots:
        has_several = len(slot.words) > 1 and is_amount(slot.words[-1].text) and is_amount(slot.words[-2].text)
        if has_several and not is_wrapped_number(slot.lines, grid.xs[slot.right] - grid.xs[slot.col] - PADDING):
            return [Doubt(CROWDED, f"{_quoted([slot])} may be several cells", [slot])]
    return []


def _least_sure(chosen: ScoredGrid, step: str) -> list[tuple[int, float]]:
    certainty = chosen.implied.certainty[step]
    unsure = (certainty < SURE).nonzero()[0]
    return sorted(zip(unsure.tolist(), certainty[unsure].tolist(), strict=True), key=itemgetter(1))[:MOST_DOUBTS]


def _quoted(slots: list[Slot]) -> str:
    text = next((slot.text for slot in slots if slot.words), "")
    return f"“{text[:QUOTED]}…”" if len(text) > QUOTED else f"“{text}”"


def _row(grid: Grid, row: int) -> list[Slot]:
    return [slot for slot in grid.slots if slot.row == row]


def _columns(chosen: ScoredGrid) -> Iterator[Doubt]:
    """The cells to look at are those that the gutter touches, up to the first few."""
    implied, slots = chosen.implied, chosen.grid.slots
    gutters = implied.reading.gutters
    for index, certainty in _least_sure(chosen, "columns"):
        left, right = implied.stack_columns[index : index + 2] + 1
        touching = [implied.cell_of[side][:2] for side in (gutters.last == index, gutters.first == index + 1)]
        beside = [slots[cell] for cell in np.concatenate(touching)]
        message = f"column {left} may be two" if left == right else f"columns {left} and {right} may be one"
        yield Doubt(certainty, f"{message}, at {_quoted(beside)}", beside)


def _rows(chosen: ScoredGrid) -> Iterator[Doubt]:
    for index, certainty in _least_sure(chosen, "rows"):
        above, below = (_row(chosen.grid, row) for row in chosen.implied.line_rows[index : index + 2])
        if above == below:
            yield Doubt(certainty, f"the row {_quoted(above)} may be two", [slot for slot in above if slot.words])
        else:
            message = f"the rows {_quoted(above)} and {_quoted(below)} may be one"
            yield Doubt(certainty, message, [slot for slot in above[:1] + below if slot.words])


def _cells(chosen: ScoredGrid) -> Iterator[Doubt]:
    implied, slots = chosen.implied, chosen.grid.slots
    words, links = implied.reading.words, implied.reading.links
    sides = {"gaps": (implied.word_cells, words.pairs, words.pairs + 1), "wraps": (implied.cell_of, *links)}
    for step, (cell, first, second) in sides.items():
        for index, certainty in _least_sure(chosen, step):
            a, b = slots[cell[first[index]]], slots[cell[second[index]]]
            if a is b:
                yield Doubt(certainty, f"{_quoted([a])} may be two cells", [a])
            else:
                yield Doubt(certainty, f"{_quoted([a])} and {_quoted([b])} may be one cell", [a, b])


def _extent(chosen: ScoredGrid) -> Iterator[Doubt]:
    grid, seen = chosen.grid, chosen.evidence
    top, bottom = _row(grid, 0), _row(grid, grid.n_rows - 1)
    left, right = ([slot for slot in grid.slots if slot.col == col][:3] for col in (0, grid.n_cols - 1))
    yield Doubt(1 - seen["left_out_above"], f"its header may have been left outside, above {_quoted(top)}", top)
    yield Doubt(1 - seen["left_out_below"], f"rows may have been left outside, below {_quoted(bottom)}", bottom)
    yield Doubt(1 - seen["left_out_left"], f"a column may have been left outside, left of {_quoted(left)}", left)
    yield Doubt(1 - seen["left_out_right"], f"a column may have been left outside, right of {_quoted(right)}", right)
    yield Doubt(seen["inside_first"], f"{_quoted(top)} may not be part of it", top)
    yield Doubt(seen["inside_last"], f"{_quoted(bottom)} may not be part of it", bottom)
    yield Doubt(min(seen["weakest_down"], seen["weakest_across"]), "it may be two tables", top)
    yield Doubt(min(seen["inside_mean"], 2 * chosen.score - LEAST_SCORE) - 0.01, "it may not be a table", top)


def _joins(chosen: ScoredGrid, rivals: list[ScoredGrid], neighbours: list[ScoredGrid]) -> Iterator[Doubt]:
    for rival in rivals:
        for other in neighbours:
            if rival.members >= chosen.members | other.members:
                follows = other.grid.ys[0] > chosen.grid.ys[0]
                seam = _row(chosen.grid, chosen.grid.n_rows - 1 if follows else 0)
                yield Doubt(1 - rival.score, f"it may be one table with the {'next' if follows else 'last'}", seam)
