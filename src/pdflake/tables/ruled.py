"""The tables that a page's rules and fills enclose."""

from bisect import bisect
from collections import Counter

from pdflake.model import Box, Rule
from pdflake.tables.aligned import align, make_lines
from pdflake.tables.grid import Grid, Slot, index_of, tile
from pdflake.tables.lattice import enclose
from pdflake.tables.refining import is_loosely_ruled, undrawn_floors, undrawn_walls
from pdflake.tables.rules import DASH_GAP, fill_edges, find_lattices, is_tinted, merge_rules
from pdflake.tables.sheet import CURRENCY_SIGNS, Line, Sheet, make_line
from pdflake.tables.wording import CAPTION, FIGURE, NOTE, is_amount, is_figure

# In points: how far beside a table's rules its labels may stand, and how far under them its next row.
LABEL_REACH = 300.0
ROW_REACH = 40.0
# A lattice with no more rows than this may be only the header of a table whose body has no upright rules.
HEADER_ROWS = 4
# A table of one column has at least this many rows.
STACK_ROWS = 4
# The confidence in a table some of whose borders were not drawn.
REFINED = 0.85


def page_rules(sheet: Sheet) -> tuple[list[Rule], list[list[Rule]]]:
    """The page's merged rules and their lattices. A fill's edges count where no drawn rules enclose it."""
    rules = sheet.drawn
    lattices = find_lattices(rules)
    boxes = [box for lattice in lattices if sum(not rule.level for rule in lattice) > 2 for box in [extent(lattice)]]
    enclosed = {
        fill
        for x0, y0, x1, y1 in boxes
        for fill in sheet.shades.within(Box(x0, y0, x1, y1))
        if y0 - DASH_GAP < fill[1] and fill[3] < y1 + DASH_GAP and x0 - DASH_GAP < fill[0] and fill[2] < x1 + DASH_GAP
    }
    loose = [
        f for f in sheet.drawing.fills if f.box not in enclosed and is_tinted(f) and not _is_highlight(f.box, sheet)
    ]
    if loose:
        rules = merge_rules(rules + fill_edges(loose))
        lattices = find_lattices(rules)
    return rules, lattices


def _is_highlight(box: Box, sheet: Sheet) -> bool:
    """Whether a fill hugs one line of text, with none of the margin that a cell has."""
    if box.height > 30 or not (words := sheet.within(box)):
        return False
    text = Box.around(word.box for word in words)
    return box.width - text.width < 0.4 * words[0].size and box.height < 1.6 * words[0].size


def extent(lattice: list[Rule]) -> Box:
    """The box that a lattice encloses. One rule that runs on alone does not make it larger."""
    sides = []
    for level in (True, False):
        across = [rule.at for rule in lattice if rule.level != level]
        starts = sorted(rule.start for rule in lattice if rule.level == level)
        ends = sorted(rule.end for rule in lattice if rule.level == level)
        sides.append((min(*across, starts[min(1, len(starts) - 1)]), max(*across, ends[max(-2, -len(ends))])))
    return Box(sides[0][0], sides[1][0], sides[0][1], sides[1][1])


def ruled_grid(lattice: list[Rule], sheet: Sheet) -> Grid | None:
    box = extent(lattice)
    if not _inner_walls(lattice, box) and len(lattice) < STACK_ROWS + 3:
        return None
    if not (words := sheet.within(box)) or not (grid := enclose(lattice, box, words, sheet)):
        return None
    if grid.n_cols == 1:
        return grid if _is_stack(grid) else None
    if (inner := _without_titles(grid)) != grid.box or (inner := _with_header(grid, lattice, sheet)) != grid.box:
        lattice = [rule for rule in lattice if not rule.level or inner.y0 - DASH_GAP < rule.at < inner.y1 + DASH_GAP]
        box, words = inner, sheet.within(inner)
        grid = enclose(lattice, box, words, sheet)
    drawn = sorted(lattice)
    for find in (undrawn_walls, undrawn_floors):
        if grid and (undrawn := find(grid)):
            lattice = lattice + undrawn
            if grid := enclose(lattice, box, words, sheet):
                grid.confidence = REFINED * (1 + grid.confidence) / 2
    if grid and is_loosely_ruled(grid) and (loose := align(make_lines(words, drawn), drawn)):
        loose.confidence = REFINED
        return loose
    if grid and not _inner_walls(sheet.drawn, box):
        if grid.n_rows == 1:  # a banner
            return None
        # Fills show no border between blank cells of one colour, but nobody merges those.
        grid.slots = tile(grid.xs, grid.ys, [slot for slot in grid.slots if slot.words], grid.method).slots
    return grid if grid and grid.n_cols > 1 else None


def _inner_walls(rules: list[Rule], box: Box) -> bool:
    """Whether any of the merged `rules` stands inside `box`."""
    first, last = bisect(rules, (False, box.x0 + DASH_GAP)), bisect(rules, (False, box.x1 - DASH_GAP))
    return any(start < box.y1 and end > box.y0 for _, _, start, end in rules[first:last])


def _is_stack(grid: Grid) -> bool:
    """Whether boxes one above another are a table of one column: each holds a single short phrase."""
    return grid.n_rows >= STACK_ROWS and all(
        len(slot.lines) == 1 and len(make_line(slot.lines[0]).phrases) == 1 for slot in grid.slots
    )


def _without_titles(grid: Grid) -> Box:
    """The grid's box, less a caption or notes that share its frame."""
    top, bottom = 0, grid.n_rows
    wide = {slot.row: slot for slot in grid.slots if slot.right - slot.col == grid.n_cols}
    while (
        top in wide and top + 1 < bottom and (not (text := wide[top].text) or CAPTION.match(text) or FIGURE.match(text))
    ):
        top += 1
    while bottom - 1 in wide and top + 1 < bottom and _is_note(wide[bottom - 1], grid):
        bottom -= 1
    return Box(grid.xs[0], grid.ys[top], grid.xs[-1], grid.ys[bottom])


def _is_note(slot: Slot, grid: Grid) -> bool:
    if not slot.words:
        return grid.ys[slot.bottom] - grid.ys[slot.row] < 8
    return (
        any(NOTE.match(" ".join(word.text for word in line[:3])) for line in slot.lines)
        and slot.words[0].text.isascii()
    )


def _with_header(grid: Grid, lattice: list[Rule], sheet: Sheet) -> Box:
    """The grid's box, raised over any unruled headings that stand on its columns."""
    box = grid.box
    first = [slot.text for slot in grid.slots[: grid.n_cols] if slot.row == 0 and slot.col and slot.words]
    if (
        grid.n_cols < 3
        or not first
        or len(sheet.within(Box(box.x0, box.y0 - ROW_REACH / 2, box.x1, box.y0))) < grid.n_cols / 2
    ):
        return box
    needed = grid.n_cols / 2 if all(map(is_figure, first)) else max(grid.n_cols - 1, 3)
    top = box.y0
    for line in make_lines(sheet.within(Box(box.x0, box.y0 - ROW_REACH, box.x1, box.y0)), [])[::-1]:
        if top - line.y1 > line.size or not _fits(line, grid, 2 if top < box.y0 else needed):
            break
        top = line.y0
    if top < box.y0:
        lattice += [Rule(False, x, top, box.y0) for x in grid.xs]
    return box._replace(y0=top)


def _fits(line: Line, grid: Grid, count: float) -> bool:
    cols = [(index_of(grid.xs, phrase.x0 + 2), index_of(grid.xs, phrase.x1 - 2)) for phrase in line.phrases]
    return sum(a == b for a, b in set(cols)) >= max(count, 2, len(cols) - 1) and "：" not in line.text


def goes_on(above: Grid, below: Grid, sheet: Sheet) -> bool:
    """Whether two grids are one table with open sides, whose rules a row that spans all columns keeps apart."""
    gap = Box(above.xs[0], above.ys[-1], above.xs[-1], below.ys[0])
    return (
        0 < gap.height < ROW_REACH
        and len(above.xs) == len(below.xs) > 3
        and all(abs(a - b) < DASH_GAP for a, b in zip(above.xs, below.xs, strict=True))
        and not any(not rule.level and rule.at < gap.x0 + DASH_GAP for rule in above.rules)
        and 2 * sum(is_amount(slot.text) for slot in below.slots[: below.n_cols] if not slot.row) > below.n_cols
        and len(lines := make_lines(sheet.within(gap), [])) == 1
        and not CAPTION.match(lines[0].text)
    )


def is_fragment(grid: Grid, sheet: Sheet) -> bool:
    """Whether the rules enclose only a part of a table: its header, one of its rows, or its figures without labels."""
    box = grid.box
    if grid.method != "rules" or grid.n_cols == 1:
        return False
    signs = [index for index, slot in enumerate(grid.slots[:-1]) if slot.words and slot.words[0].text in CURRENCY_SIGNS]
    if any(grid.slots[i].words[-1].text in CURRENCY_SIGNS and is_amount(grid.slots[i + 1].text) for i in signs):
        return True  # the borders are those of a web page's spacing columns
    if not _inner_walls(sheet.drawn, box) and (grid.n_rows < 3 or signs):
        return True
    if grid.n_rows <= HEADER_ROWS:
        below = make_lines(sheet.within(Box(box.x0, box.y1, box.x1, box.y1 + ROW_REACH)), [])
        above = make_lines(sheet.within(Box(box.x0, box.y0 - ROW_REACH, box.x1, box.y0)), [])
        if any(_fits(line, grid, grid.n_cols / 2) for line in below[:2] + above[-1:]):
            return True
    if beside := sheet.within(Box(box.x0 - LABEL_REACH, box.y0, box.x0, box.y1)):
        first = Counter(is_figure(slot.text) for slot in grid.slots if slot.col == 0 and slot.words)
        baselines = {round(word.box.y1 / 2) for word in grid.words}
        level = sum(round(word.box.y1 / 2) in baselines for word in beside)
        return first[True] >= first[False] and 2 * level > len(beside)
    return False


def is_styled(grid: Grid, sheet: Sheet) -> bool:
    """Whether the first row is bold or shaded to its far end, and most rows after it are not."""
    ends = [slot for slot in grid.slots if slot.right == grid.n_cols]
    first = ends[0]
    others = [slot for slot in ends[1:][-5:] if slot.words]
    if not first.words:
        return False
    if first.words[0].bold and 2 * sum(slot.words[0].bold for slot in others) < len(others):
        return True
    x = grid.xs[-1] - (grid.xs[-1] - grid.xs[-2]) / 2
    shades = [box for box in sheet.shades.within(grid.box) if box[0] < x < box[2]]
    shaded = [any(box[1] < sum(slot.words[0].box[1::2]) / 2 < box[3] for box in shades) for slot in (first, *others)]
    return shaded[0] and 3 * sum(shaded[1:]) < max(len(others), 1)
