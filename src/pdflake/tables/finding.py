"""Finding the tables on a page: geometry first, and second opinions only where it is in doubt."""

from itertools import compress

from pdflake.advisor import Advisor
from pdflake.model import Box, Drawing, Rule, Table, Word
from pdflake.pdf.layout_model import Region
from pdflake.tables.aligned import align, make_lines
from pdflake.tables.grid import Grid, to_part
from pdflake.tables.judging import LIKELY, SURE, UNLIKELY, judge_aligned, judge_ruled
from pdflake.tables.ruled import is_fragment, page_rules, ruled_grid
from pdflake.tables.sheet import Line, Sheet
from pdflake.tables.stretches import stretches
from pdflake.tables.zones import zones


def find_tables(drawing: Drawing, advisor: Advisor) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    sheet = Sheet(drawing)
    rules, lattices = page_rules(sheet)
    found, waiting = _ruled_grids(lattices, sheet, advisor.frame.inverse.height)
    candidates = _aligned_grids(sheet, rules)
    waiting = [grid for grid in waiting if not any(_replaces(other, grid) for other in candidates)]
    candidates = waiting + [grid for grid in candidates if not any(other.box.overlap(grid.box) for other in waiting)]
    regions = advisor.regions(unsure=any(grid.confidence < SURE for grid in candidates))
    for grid in _settle(candidates, regions, sheet, rules, found):
        if sheet.has(grid.words):
            sheet.take(grid.words)
            found.append(grid)
    found.sort(key=lambda grid: (grid.ys[0], grid.xs[0]))
    return [to_part(grid, advisor.number) for grid in found], sheet.rest()


def _ruled_grids(lattices: list[list[Rule]], sheet: Sheet, page_height: float) -> tuple[list[Grid], list[Grid]]:
    """The ruled tables that are sure, whose words are taken, and those that alignment may improve on."""
    sure, waiting = [], []
    for lattice in lattices:
        if grid := ruled_grid(lattice, sheet):
            grid.confidence = judge_ruled(grid, sheet, page_height)
            if grid.confidence >= SURE:
                sheet.take(grid.words)
                sure.append(grid)
            elif grid.confidence >= UNLIKELY:
                waiting.append(grid)
    partial = [is_fragment(grid, sheet) for grid in sure]
    for grid in compress(sure, partial):
        sheet.give_back(grid.words)
        waiting.append(grid)
    return [grid for grid, flag in zip(sure, partial, strict=True) if not flag], waiting


def _replaces(aligned: Grid, ruled: Grid) -> bool:
    return aligned.confidence >= max(LIKELY, ruled.confidence - 0.3) and _covers(aligned.box, ruled.box)


def _covers(box: Box, other: Box) -> bool:
    return box.overlap(other) > 0.5 * min(box.area, other.area)


def _aligned_grids(sheet: Sheet, rules: list[Rule]) -> list[Grid]:
    def read(lines: list[Line]) -> Grid | None:
        if grid := align(lines, rules):
            grid.confidence = judge_aligned(grid, sheet, rules)
        return grid if grid and grid.confidence >= UNLIKELY else None

    lines = make_lines([word for word in sheet.rest() if not word.angle], rules)
    return [grid for zone in zones(lines, rules) for grid in stretches(zone, rules, read)]


def _settle(
    candidates: list[Grid], regions: list[Region] | None, sheet: Sheet, rules: list[Rule], found: list[Grid]
) -> list[Grid]:
    if regions is None:
        return [grid for grid in candidates if grid.confidence >= LIKELY]
    boxes = [region.box for region in regions if region.label == "table"]
    kept = [grid for grid in candidates if grid.confidence >= SURE]
    for box in boxes:
        if any(_covers(box, grid.box) for grid in found + kept):
            continue
        ruled = [grid for grid in candidates if grid.method == "rules" and _covers(box, grid.box)]
        words = [word for word in sheet.within(box) if not word.angle]
        if ruled and ruled[0].box.overlap(box) > 0.8 * box.area:
            ruled[0].confidence = SURE
            kept.append(ruled[0])
        elif words and (grid := align(make_lines(words, rules), rules)) and grid.n_rows > 1:
            if own := judge_aligned(grid, sheet, rules):
                grid.method, grid.confidence = "model", min(own + 0.2, 0.85)
                kept.append(grid)
    return kept
