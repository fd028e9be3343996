"""The grids that a page's rules and fills enclose."""

from bisect import bisect
from collections.abc import Iterator

from pdflake.core.text.marks import FIGURE_CAPTION, TABLE_CAPTION
from pdflake.core.types import Box, Rule
from pdflake.engine.tables.grid import Grid, tile
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.lattice import enclose
from pdflake.engine.tables.ruled.rules import DASH_GAP, SNAP, fill_edges, find_lattices, joined_fills, merge_rules
from pdflake.engine.tables.wording import NOTE

# A table of one column has at least this many rules: four rows in a frame.
STACK_RULES = 7
# In points: the tallest row that may span all columns between two parts of one table.
SPANNING_ROW = 40.0
# In points: how near an underline keeps to its words.
HUG = 1.0
# Rules that enclose this share of the page reach into its margins, as only a frame does.
FRAME = 0.78


def ruled_grids(page: PageWords) -> Iterator[Grid]:
    """Runs of parts and then the smallest first, each from the words that are still free when its turn comes."""
    lattices = (part for lattice in _with_runs(_lattices(page)) for part in _without_frame(lattice, page))
    return filter(None, (_ruled_grid(lattice, page) for lattice in lattices))


def _without_frame(lattice: list[Rule], page: PageWords) -> list[list[Rule]]:
    """A frame around the page is no cell of the title block that touches it. Gives the rules over and under it."""
    box = extent(lattice)
    if box.area < FRAME * page.width * page.height:
        return [lattice]
    walls = [rule for rule in lattice if not rule.level and box.x0 + DASH_GAP < rule.at < box.x1 - DASH_GAP]
    inner, middle = [rule.box for rule in lattice if rule.level] + [wall.box for wall in walls], (box.y0 + box.y1) / 2
    top = max((y1 for _, y0, _, y1 in inner if y0 < middle), default=box.y0)
    bottom = min((y0 for _, y0, _, _ in inner if y0 >= middle), default=box.y1)
    if bottom - top < box.height / 2:
        return [lattice]
    halves = [wall for wall in walls if wall.start < middle], [wall for wall in walls if wall.start >= middle]
    parts = [_between(lattice, min(w.start for w in half), max(w.end for w in half)) for half in halves if half]
    return [part for part in parts if any(rule.level for rule in part) and not all(rule.level for rule in part)]


def _between(lattice: list[Rule], top: float, bottom: float) -> list[Rule]:
    walls = [rule._replace(start=max(rule.start, top), end=min(rule.end, bottom)) for rule in lattice if not rule.level]
    floors = [rule for rule in lattice if rule.level and top - DASH_GAP < rule.at < bottom + DASH_GAP]
    return [rule for rule in walls if rule.end - rule.start > DASH_GAP] + floors


def _lattices(page: PageWords) -> list[list[Rule]]:
    """Groups of rules that touch, the smallest first. A fill's edges count where no drawn rules enclose it."""
    lattices = find_lattices(page.drawn)
    boxes = [extent(lattice) for lattice in lattices if sum(not rule.level for rule in lattice) > 2]
    enclosed = {
        fill
        for x0, y0, x1, y1 in boxes
        for fill in page.shades.within(Box(x0, y0, x1, y1))
        if y0 - DASH_GAP < fill[1] and fill[3] < y1 + DASH_GAP and x0 - DASH_GAP < fill[0] and fill[2] < x1 + DASH_GAP
    }
    loose = joined_fills([fill for fill in page.drawing.fills if fill.box not in enclosed])
    loose = [fill for fill in loose if not _is_highlight(fill.box, page)]
    edges = fill_edges(loose) + [edge for box in boxes for edge in _band_edges(box, page)]
    return find_lattices(merge_rules(page.drawn + edges)) if edges else lattices


def _band_edges(box: Box, page: PageWords) -> list[Rule]:
    """The edges of the bands of colour that run across a ruled grid where no rule does, as under a filled header."""
    ends = {y for x0, y0, _, y1 in page.shades.within(box) if x0 < box.x0 + SNAP for y in (y0, y1)}
    if all(bisect(page.drawn, (True, y - DASH_GAP)) < bisect(page.drawn, (True, y + DASH_GAP)) for y in ends):
        return []
    edges = merge_rules(fill_edges(joined_fills([fill for fill in page.drawing.fills if box.holds(fill.box)])))
    return [edge for edge in edges if edge.level and edge.end - edge.start > box.width - 2 * DASH_GAP]


def _with_runs(lattices: list[list[Rule]]) -> list[list[Rule]]:
    """Where a table's sides are open, a row that spans all columns parts its rules. Each run of such parts is added."""
    runs: list[list[tuple[Box, list[Rule]]]] = []
    for box, lattice in sorted(((extent(lattice), lattice) for lattice in lattices), key=lambda part: part[0].y0):
        if all(rule.level or rule.at > box.x0 + DASH_GAP for rule in lattice):
            if runs and _goes_on(runs[-1][-1][0], box):
                runs[-1].append((box, lattice))
            else:
                runs.append([(box, lattice)])
    return [[rule for _, lattice in run for rule in lattice] for run in runs if len(run) > 1] + lattices


def _goes_on(above: Box, below: Box) -> bool:
    return 0 < below.y0 - above.y1 < SPANNING_ROW and abs(above.x0 - below.x0) + abs(above.x1 - below.x1) < DASH_GAP


def _is_highlight(box: Box, page: PageWords) -> bool:
    """Whether a fill hugs one line of text, with none of the margin that a cell has."""
    if box.height > 30 or not (words := page.within(box)):
        return False
    text = Box.around(word.box for word in words)
    return box.width - text.width < 0.4 * words[0].size and box.height < 1.6 * words[0].size


def extent(lattice: list[Rule]) -> Box:
    """The box that a lattice encloses. One rule that runs on alone does not make it larger."""
    level, upright = [rule for rule in lattice if rule[0]], [rule for rule in lattice if not rule[0]]
    (x0, x1), (y0, y1) = _reach(level, upright), _reach(upright, level)
    return Box(x0, y0, x1, y1)


def _reach(along: list[Rule], across: list[Rule]) -> tuple[float, float]:
    places = [rule[1] for rule in across]
    starts, ends = sorted([rule[2] for rule in along]), sorted([rule[3] for rule in along])
    return min(*places, starts[:2][-1]), max(*places, ends[-2:][0])


def _ruled_grid(lattice: list[Rule], page: PageWords) -> Grid | None:
    box = extent(lattice)
    if not _inner_walls(lattice, box) and len(lattice) < STACK_RULES:
        return None
    lattice = [rule for rule in lattice if not _is_underline(rule, box, page)]
    grid = _enclosed(lattice, box, page)
    if grid and (inner := _without_titles(grid)) != grid.box:
        lattice = [rule for rule in lattice if not rule.level or inner.y0 - DASH_GAP < rule.at < inner.y1 + DASH_GAP]
        grid = _enclosed(lattice, inner, page)
    if not grid:
        return None
    if not _inner_walls(page.drawn, box):
        # Fills show no border between blank cells of one colour, but nobody merges those.
        grid.slots = tile(grid.xs, grid.ys, [slot for slot in grid.slots if slot.words], grid.method).slots
        grid.closed -= 1
    return grid


def _enclosed(lattice: list[Rule], box: Box, page: PageWords) -> Grid | None:
    grid = enclose(lattice, box, words, page) if (words := page.within(box)) else None
    return grid if grid and len(grid.slots) > 1 else None


def _is_underline(rule: Rule, box: Box, page: PageWords) -> bool:
    """Whether a rule begins and ends with the words that stand on it, however near a cell's sides they come."""
    if not rule.level or rule.start < box.x0 + HUG or rule.end > box.x1 - HUG:
        return False
    words = [w for w in page.within(Box(rule.start, rule.at - 12, rule.end, rule.at)) if w.box.y1 > rule.at - HUG]
    text = Box.around(word.box for word in words) if words else box
    return abs(text.x0 - rule.start) < HUG and abs(text.x1 - rule.end) < HUG


def _without_titles(grid: Grid) -> Box:
    """The grid's box, less a caption or notes that share its frame."""
    top, bottom = 0, grid.n_rows
    wide = {slot.row: slot for slot in grid.slots if slot.right - slot.col == grid.n_cols > 1}
    while (
        top in wide and top + 1 < bottom and (TABLE_CAPTION.match(text := wide[top].text) or FIGURE_CAPTION.match(text))
    ):
        top += 1
    while bottom - 1 in wide and top + 1 < bottom and NOTE.match(text := wide[bottom - 1].text) and text[0].isascii():
        bottom -= 1
    return Box(grid.xs[0], grid.ys[top], grid.xs[-1], grid.ys[bottom])


def _inner_walls(rules: list[Rule], box: Box) -> bool:
    """Whether any of the merged `rules` stands inside `box`."""
    first, last = bisect(rules, (False, box.x0 + DASH_GAP)), bisect(rules, (False, box.x1 - DASH_GAP))
    return any(start < box.y1 and end > box.y0 for _, _, start, end in rules[first:last])
