"""Finding the tables on a page: geometry first, and second opinions only where it is in doubt."""

from pdflake.advisor import Advisor
from pdflake.model import Box, Drawing, Rule, Table, Word
from pdflake.pdf.layout_model import Region
from pdflake.tables.aligned import align, make_lines
from pdflake.tables.grid import Grid, to_part
from pdflake.tables.judging import LIKELY, SURE, UNLIKELY, judge_aligned, judge_ruled
from pdflake.tables.ruled import grids, is_fragment, page_rules
from pdflake.tables.sheet import Sheet
from pdflake.tables.stretches import stretches
from pdflake.tables.zones import zones


def find_tables(drawing: Drawing, advisor: Advisor) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    sheet = Sheet(drawing)
    rules, lattices = page_rules(sheet)
    found: list[Grid] = []
    waiting: list[Grid] = []
    for grid in grids(lattices, sheet):
        grid.confidence = judge_ruled(grid, drawing, advisor.frame.inverse.height)
        if grid.confidence >= SURE and not is_fragment(grid, sheet):
            sheet.take(grid.words)
            found.append(grid)
        elif grid.confidence >= UNLIKELY:
            waiting.append(grid)
    candidates = _aligned_grids(sheet, rules)
    waiting = [
        g
        for g in waiting
        if not any(c.confidence >= max(LIKELY, g.confidence - 0.3) and _covers(c.box, g.box) for c in candidates)
    ]
    candidates = waiting + [c for c in candidates if not any(g.box.overlap(c.box) for g in waiting)]
    regions = advisor.regions(unsure=any(grid.confidence < SURE for grid in candidates))
    for grid in _settle(candidates, regions, sheet, rules, found):
        if sheet.has(grid.words):
            sheet.take(grid.words)
            found.append(grid)
    found.sort(key=lambda grid: (grid.ys[0], grid.xs[0]))
    return [to_part(grid, advisor.number) for grid in found], sheet.rest()


def _covers(box: Box, other: Box) -> bool:
    return box.overlap(other) > 0.5 * min(box.area, other.area)


def _aligned_grids(sheet: Sheet, rules: list[Rule]) -> list[Grid]:
    found = []
    for zone in zones(make_lines([word for word in sheet.rest() if not word.angle], rules), rules):
        for lines in stretches(zone, rules):
            if grid := align(lines, rules):
                grid.confidence = judge_aligned(grid, sheet.drawing, rules)
                if grid.confidence >= UNLIKELY:
                    found.append(grid)
    return found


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
            if own := judge_aligned(grid, sheet.drawing, rules):
                grid.method, grid.confidence = "model", min(own + 0.2, 0.85)
                kept.append(grid)
    return kept
