"""From rules that touch to the cells that they enclose."""

from bisect import bisect, bisect_left
from itertools import pairwise

from pdflake.core.types import Box, Rule, Word
from pdflake.engine.tables.grid import Grid, Slot
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.rules import SNAP

# In points: a row or column this narrow holds no text. It is the space in a double rule, or between cell borders.
SLIVER = 4.5
# In points: an empty row or column up to this wide is spacing too.
SPACER = 7.5
# A rule parts two cells if it runs along this share of their border.
COVER = 0.55
# More cells than this on a page are graph paper or hatching.
MAX_CELLS = 40_000


def enclose(rules: list[Rule], box: Box, words: list[Word], page: PageWords) -> Grid | None:
    """The cells that `rules` make in `box`, whose sides need not be drawn, with `words` in them."""
    xs, col_of = _lines([rule.at for rule in rules if not rule.level], box.x0, box.x1)
    ys, row_of = _lines([rule.at for rule in rules if rule.level], box.y0, box.y1)
    n_cols, n_rows = len(xs) - 1, len(ys) - 1
    if not 0 < n_cols * n_rows <= MAX_CELLS:
        return None
    walls = [bytearray(n_rows) for _ in xs]
    floors = [bytearray(n_cols) for _ in ys]
    for level, at, start, end in rules:
        first, last = _covered(xs if level else ys, start, end)
        (floors[row_of[at]] if level else walls[col_of[at]])[first:last] = b"\1" * (last - first)
    slots, owners = _slots(walls, floors)
    inner_xs, inner_ys = xs[1:-1], ys[1:-1]
    waiting, overflowing = words[::-1], []
    while waiting:
        word = waiting.pop()
        x0, y0, x1, y1 = word.box
        slot = owners[bisect(inner_ys, (y0 + y1) / 2)][bisect(inner_xs, (x0 + x1) / 2)]
        if x0 < xs[slot.col] - 1.5 or x1 > xs[slot.right] + 1.5:
            crossed = [c for c in (slot.col, slot.right) if 0 < c < n_cols and x0 + 1.5 < xs[c] < x1 - 1.5]
            if halves := next(filter(None, (page.cut(word, xs[c]) for c in crossed if not word.angle)), None):
                if not (halves[0].text[-1].isalpha() and halves[1].text[0].islower()):
                    waiting += halves
                    continue
                overflowing.append(word)
                slot = owners[bisect(inner_ys, (y0 + y1) / 2)][bisect(inner_xs, x0)]
        slot.words.append(word)
    for word in overflowing:
        row = owners[bisect(inner_ys, (word.box.y0 + word.box.y1) / 2)]
        _reclaim(word, row[bisect(inner_xs, word.box.x0)], row[bisect(inner_xs, word.box.x1)])
    grid = Grid(xs, ys, slots, "rules", closed=1.0, words=words)
    if len(slots) < n_rows * n_cols:
        unclosed = sum(
            (slot.right < n_cols and 0 in walls[slot.right][slot.row : slot.bottom])
            or (slot.bottom < n_rows and 0 in floors[slot.bottom][slot.col : slot.right])
            for slot in slots
            if slot.words
        )
        grid.closed -= unclosed / max(sum(bool(slot.words) for slot in slots), 1)
    _drop_spacers(grid)
    return grid


def _reclaim(last: Word, home: Slot, beside: Slot) -> None:
    """Text that overflows its cell takes the words that follow it on its line back from the next cell."""
    for word in sorted(beside.words if beside is not home else (), key=lambda word: word.box.x0):
        if abs(word.box.y1 - last.box.y1) < 1 and 0 <= word.box.x0 - last.box.x1 < last.size / 2:
            beside.words.remove(word)
            home.words.append(last := word)


def _lines(places: list[float], low: float, high: float) -> tuple[list[float], dict[float, int]]:
    """The grid's lines on one axis, and the line to which each place belongs."""
    groups: list[list[float]] = []
    for at in sorted({low, high, *places}):
        if groups and at - groups[-1][0] < SLIVER:
            groups[-1].append(at)
        else:
            groups.append([at])
    return [(group[0] + group[-1]) / 2 for group in groups], {at: i for i, group in enumerate(groups) for at in group}


def _covered(edges: list[float], start: float, end: float) -> tuple[int, int]:
    """The rows or columns along which a rule runs."""
    first, last = bisect_left(edges, start - SNAP), bisect(edges, end + SNAP) - 1
    if 0 < first < len(edges) and min(end, edges[first]) - start > COVER * (edges[first] - edges[first - 1]):
        first -= 1
    if 0 <= last < len(edges) - 1 and end - max(start, edges[last]) > COVER * (edges[last + 1] - edges[last]):
        last += 1
    return (first, last) if first < last else (0, 0)


def _slots(walls: list[bytearray], floors: list[bytearray]) -> tuple[list[Slot], list[list[Slot]]]:
    """The largest rectangles with no rule in them, taken in row order, and the owner of each place."""
    n_cols, n_rows = len(walls) - 1, len(floors) - 1
    slots = []
    nobody = Slot(0, 0, 0, 0)
    owners = [[nobody] * n_cols for _ in range(n_rows)]
    for row, line in enumerate(owners):
        for col in range(n_cols):
            if line[col] is not nobody:
                continue
            right, bottom = col + 1, row + 1
            while right < n_cols and not walls[right][row] and line[right] is nobody:
                right += 1
            while (
                bottom < n_rows
                and not (floors[bottom][col] or any(floors[bottom][col:right]))
                and not any(walls[c][bottom] for c in range(col + 1, right))
            ):
                bottom += 1
            line[col] = slot = Slot(row, col, bottom, right, [])
            slots.append(slot)
            if right - col + bottom - row > 2:
                for r in range(row, bottom):
                    owners[r][col:right] = [slot] * (right - col)
    return slots, owners


def _drop_spacers(grid: Grid) -> None:
    """Drop rows and columns in which no cell begins, and narrow ones that no text needs."""
    starts = {slot.col for slot in grid.slots}, {slot.row for slot in grid.slots}
    cols = [c in starts[0] and b - a > SPACER for c, (a, b) in enumerate(pairwise(grid.xs))]
    rows = [r in starts[1] and b - a > SPACER for r, (a, b) in enumerate(pairwise(grid.ys))]
    if all(cols) and all(rows):
        return
    for slot in grid.slots:
        if slot.words:
            cols[slot.col] |= not any(cols[slot.col : slot.right])
            rows[slot.row] |= not any(rows[slot.row : slot.bottom])
    if any(cols) and any(rows):
        grid.keep(cols, rows)
