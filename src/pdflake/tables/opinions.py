"""Second opinions on a grid: pdfplumber's for a ruled table, and the grid network's for one without rules."""

from itertools import pairwise
from typing import Any

from pdflake.model import Box, Rule
from pdflake.pdf.opinions import SecondOpinions
from pdflake.pdf.plumber_tables import plumber_tables
from pdflake.tables.aligned import align, make_lines
from pdflake.tables.grid import Grid
from pdflake.tables.judging import judge_aligned
from pdflake.tables.lattice import enclose
from pdflake.tables.rules import merge_rules
from pdflake.tables.sheet import Sheet

# In points: wider than our own tolerances, so that rules which nearly meet are given another chance.
FORGIVING = {"snap_tolerance": 4, "join_tolerance": 8, "intersection_tolerance": 6}
# What it adds to a grid's confidence that another reader finds the same, and the most that can come of it.
AGREED = 0.15
CEILING = 0.9
# Two grids are the same if they agree on this share of neighbouring words.
SAME = 0.95


def plumber_grids(advisor: SecondOpinions, sheet: Sheet, table_settings: dict[str, Any]) -> list[Grid]:
    """pdfplumber's cells with our words in them, since ours are mended and have no watermark."""
    grids = []
    for cells in plumber_tables(advisor.pdf, advisor.number, table_settings) if advisor.pdf else ():
        boxes = [advisor.frame.box(cell) for cell in cells]
        rules = [Rule(True, y, box.x0, box.x1) for box in boxes for y in (box.y0, box.y1)]
        rules += [Rule(False, x, box.y0, box.y1) for box in boxes for x in (box.x0, box.x1)]
        box = Box.around(boxes)
        if (words := sheet.within(box)) and (grid := enclose(merge_rules(rules), box, words, sheet)):
            grid.method, grid.confidence = "pdfplumber", min(grid.confidence, CEILING)
            grids.append(grid)
    return grids


def ask_plumber(grid: Grid, advisor: SecondOpinions, sheet: Sheet) -> Grid:
    """For a ruled grid whose cells do not close, the better of it and pdfplumber's."""
    words = set(map(id, grid.words))
    for other in plumber_grids(advisor, sheet, FORGIVING):
        if words != set(map(id, other.words)):
            continue
        if agreement(grid, other) >= SAME and len(other.slots) == len(grid.slots):
            grid.confidence = min(grid.confidence + AGREED, CEILING)
        elif other.confidence > grid.confidence and _filled(other) >= _filled(grid):
            other.confidence = min(other.confidence, grid.confidence + 2 * AGREED)
            return other
    return grid


def ask_network(grid: Grid, advisor: SecondOpinions, sheet: Sheet, rules: list[Rule]) -> Grid:
    """Read the words again within the borders that the network sees, and keep the grid that hangs together better."""
    from pdflake.pdf.grid_model import find_grid

    if not advisor.pdf:
        return grid
    x0, y0, x1, y1 = grid.box
    across, down = find_grid(advisor.pdf, advisor.number, advisor.frame.inverse.box(grid.box), advisor.frame.angle)
    walls = [Rule(False, x0 + share * (x1 - x0), y0, y1) for share in across]
    walls = [w for w in walls if 5 * sum(word.box.x0 < w.at < word.box.x1 for word in grid.words) < grid.n_rows]
    seen = sorted(walls + [Rule(True, y0 + share * (y1 - y0), x0, x1) for share in down])
    other = align(make_lines(grid.words, seen), seen)
    if not other:
        return grid
    if (agreed := agreement(grid, other)) >= SAME:
        grid.confidence = max(min(grid.confidence + AGREED, CEILING), grid.confidence)
    elif judge_aligned(other, sheet, rules) > judge_aligned(grid, sheet, rules) + AGREED:
        other.method, other.confidence = "model", grid.confidence
        return other
    else:
        grid.confidence *= max(agreed, 0.8)
    return grid


def _filled(grid: Grid) -> int:
    return sum(bool(slot.words) for slot in grid.slots)


def agreement(grid: Grid, other: Grid) -> float:
    """The share of neighbouring words that both grids put together, or both keep apart."""
    ours, theirs = (
        {id(word): index for index, slot in enumerate(g.slots) for word in slot.words} for g in (grid, other)
    )
    shared = [key for key in ours if key in theirs]
    pairs = [*pairwise(shared), *pairwise(key for key in theirs if key in ours)]
    return sum((ours[a] == ours[b]) == (theirs[a] == theirs[b]) for a, b in pairs) / len(pairs) if pairs else 0.0
