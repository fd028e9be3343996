"""Finding the tables on a page: geometry first, and second opinions only where it is in doubt."""

from dataclasses import replace
from itertools import compress

from pdflake.model import Box, Drawing, Rule, Table, Word
from pdflake.pdf.frame import Frame
from pdflake.pdf.opinions import SecondOpinions
from pdflake.tables.aligned import align, make_lines, without_underlines
from pdflake.tables.grid import Grid, Part, to_part
from pdflake.tables.judging import LIKELY, SURE, UNLIKELY, judge_aligned, judge_ruled
from pdflake.tables.lookalikes import without_running_heads
from pdflake.tables.opinions import ask_network, ask_plumber, plumber_grids
from pdflake.tables.ruled import goes_on, is_fragment, is_styled, page_rules, ruled_grid
from pdflake.tables.sheet import Line, Sheet
from pdflake.tables.stretches import stretches
from pdflake.tables.zones import between, zones

# A table printed sideways has at least this many words, and at least this many for each upright word in its box.
SIDEWAYS_WORDS = 6
SIDEWAYS_RATIO = 4
# What it adds to a grid's confidence that the layout model sees a table there, and the most that can come of it.
CONFIRMED = 0.2
CEILING = 0.85


def find_tables(drawing: Drawing, advisor: SecondOpinions) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    sheet = Sheet(drawing)
    parts: list[Table] = []
    if (own := advisor.settings.tables.pdfplumber) is not None:
        parts += _parts(_take(plumber_grids(advisor, sheet, own), sheet), sheet, advisor.number)
    if sum(word.angle > 0 for word in drawing.words) >= SIDEWAYS_WORDS:
        parts += _sideways(sheet, advisor)
    parts += _parts(_upright(sheet, advisor), sheet, advisor.number)
    return parts, sheet.rest()


def _take(grids: list[Grid], sheet: Sheet) -> list[Grid]:
    """Give each grid its words, unless an earlier one has some of them."""
    taken = []
    for grid in grids:
        if sheet.has(grid.words):
            sheet.take(grid.words)
            taken.append(grid)
    return taken


def _parts(grids: list[Grid], sheet: Sheet, number: int) -> list[Part]:
    parts = []
    for grid in sorted(grids, key=lambda grid: (grid.ys[0], grid.xs[0])):
        part = to_part(grid, number)
        part.styled = is_styled(grid, sheet)
        if grid.method != "rules":
            part.stray_chars = sum(len(word.text) for word in sheet.within(grid.box))
        parts.append(part)
    return parts


def _sideways(sheet: Sheet, advisor: SecondOpinions) -> list[Part]:
    parts = []
    view = advisor.frame.inverse
    for angle in (90, 270):
        words = [word for word in sheet.rest() if word.angle == angle]
        if len(words) < SIDEWAYS_WORDS:
            continue
        frame = Frame(view.width, view.height, angle)
        turned = Sheet(frame.drawing(replace(sheet.drawing, words=words)))
        original = dict(zip(map(id, turned.drawing.words), words, strict=True))
        for grid in _upright(turned, SecondOpinions(None, advisor.number, frame, advisor.settings)):
            upright = sum(not word.angle for word in sheet.within(frame.inverse.box(grid.box)))
            if grid.n_rows > 1 < grid.n_cols and SIDEWAYS_RATIO * upright <= len(grid.words):
                sheet.take(original[id(word)] for word in grid.words)
                parts += _parts([grid], turned, advisor.number)
                for cell in parts[-1].cells:
                    cell.box = frame.inverse.box(cell.box)
    return parts


def _upright(sheet: Sheet, advisor: SecondOpinions) -> list[Grid]:
    rules, lattices = page_rules(sheet)
    found, waiting = _ruled_grids(lattices, sheet, advisor)
    spent = {rule for grid in found for rule in grid.rules}
    rules = [rule for rule in rules if rule not in spent]
    lines = make_lines([word for word in sheet.rest() if not word.angle], rules)
    candidates: list[Grid] = []
    if sum(len(line.phrases) > 1 for line in lines) > 1:
        rules = without_underlines(rules, lines)
        lines = without_running_heads(lines, advisor.frame.inverse.height)
        candidates = _aligned_grids(lines, rules, sheet, [grid.box for grid in found])
    waiting = [grid for grid in waiting if not any(_replaces(other, grid) for other in candidates)]
    candidates = waiting + [grid for grid in candidates if not any(other.box.overlap(grid.box) for other in waiting)]

    regions = advisor.regions(unsure=any(grid.confidence < SURE for grid in candidates))
    if regions is None:
        return found + _take([grid for grid in candidates if grid.confidence >= LIKELY], sheet)
    pictures = [box for box, label in regions if label == "picture"]
    kept = [
        grid
        for grid in candidates
        if grid.confidence >= (CEILING if any(box.overlap(grid.box) > grid.box.area / 2 for box in pictures) else SURE)
    ]
    for box, label in regions:
        is_new = label == "table" and not any(_covers(box, grid.box) for grid in found + kept)
        if is_new and (seen := _in_region(box, candidates, sheet, rules)):
            kept.append(seen)
    for index, grid in enumerate(kept):
        if grid.method in ("alignment", "model") and (grid.confidence < SURE or advisor.settings.effort == "thorough"):
            kept[index] = ask_network(grid, advisor, sheet, rules)
    return found + _take(kept, sheet)


def _ruled_grids(lattices: list[list[Rule]], sheet: Sheet, advisor: SecondOpinions) -> tuple[list[Grid], list[Grid]]:
    """The ruled tables that are sure, whose words are taken, and those that alignment may improve on."""
    sure, waiting = [], []
    for lattice in lattices:
        if not (grid := ruled_grid(lattice, sheet)):
            continue
        likelihood = judge_ruled(grid, sheet, advisor.frame.inverse.height)
        if likelihood >= SURE > grid.confidence and advisor.settings.effort != "fast":
            grid = ask_plumber(grid, advisor, sheet)
        grid.confidence *= likelihood
        grid.rules = lattice
        if likelihood >= SURE and grid.confidence >= LIKELY:
            sheet.take(grid.words)
            sure.append(grid)
        elif grid.confidence >= UNLIKELY:
            waiting.append(grid)
    sure = _rejoined(sure, sheet)
    partial = [is_fragment(grid, sheet) for grid in sure]
    for grid in compress(sure, partial):
        sheet.give_back(grid.words)
        waiting.append(grid)
    return [grid for grid, flag in zip(sure, partial, strict=True) if not flag], waiting


def _rejoined(grids: list[Grid], sheet: Sheet) -> list[Grid]:
    joined: list[Grid] = []
    for grid in sorted(grids, key=lambda grid: grid.ys[0]):
        if joined and goes_on(above := joined[-1], grid, sheet):
            sheet.give_back(above.words + grid.words)
            if whole := ruled_grid(above.rules + grid.rules, sheet):
                whole.confidence, whole.rules = min(above.confidence, grid.confidence), above.rules + grid.rules
                sheet.take(whole.words)
                joined[-1] = whole
                continue
            sheet.take(above.words + grid.words)
        joined.append(grid)
    return joined


def _aligned_grids(lines: list[Line], rules: list[Rule], sheet: Sheet, tables: list[Box]) -> list[Grid]:
    def read(lines: list[Line]) -> Grid | None:
        if grid := align(lines, rules):
            grid.confidence = judge_aligned(grid, sheet, rules)
        return grid if grid and grid.confidence >= UNLIKELY else None

    return [
        grid for zone in zones(lines, rules) for run in between(zone, tables) for grid in stretches(run, rules, read)
    ]


def _in_region(box: Box, candidates: list[Grid], sheet: Sheet, rules: list[Rule]) -> Grid | None:
    """The grid of a table that the layout model sees where geometry was in doubt, or saw nothing."""
    grid = next((grid for grid in candidates if grid.box.overlap(box) > 0.8 * max(box.area, grid.box.area)), None)
    if not grid:
        words = [word for word in sheet.within(box) if not word.angle]
        if not words or not (grid := align(make_lines(words, rules), rules)):
            return None
        grid.method, grid.confidence = "model", judge_aligned(grid, sheet, rules)
    if not grid.confidence:
        return None
    grid.confidence = min(grid.confidence + CONFIRMED, CEILING)
    return grid


def _replaces(aligned: Grid, ruled: Grid) -> bool:
    return aligned.confidence >= max(LIKELY, ruled.confidence - 0.3) and _covers(aligned.box, ruled.box)


def _covers(box: Box, other: Box) -> bool:
    return box.overlap(other) > 0.5 * min(box.area, other.area)
