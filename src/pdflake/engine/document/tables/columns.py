"""Matching the columns of a table's parts on two pages."""

from bisect import bisect_left
from dataclasses import replace
from itertools import combinations, pairwise

from pdflake.core.types import Cell
from pdflake.engine.tables.grid import Part

# In points: how far a ruled column's border may move from one page to the next.
DRIFT = 3.0
# The most columns that may be empty all the way down a page, and the most columns among which they are sought.
MOST_EMPTY, MOST_COLUMNS = 3, 16
# As a share of the table's width: how far its unruled borders may move on average, since they follow the text.
UNRULED_DRIFT = 0.04


def edges_of(cells: list[Cell]) -> list[float]:
    """The borders of the columns, measured from the table's left side."""
    widths = {(cell.col, cell.col + cell.col_span): cell.box for cell in cells}
    # On a page printed sideways, the columns follow one another up or down the page.
    axis = int(is_sideways(cells))
    edges = {0: 0.0}
    for (col, right), box in sorted(widths.items()):
        edges.setdefault(right, edges[col] + box[axis + 2] - box[axis])
    return [edges[col] for col in sorted(edges)]


def last_row(part: Part) -> list[Cell]:
    """The cells that reach the part's bottom, from left to right."""
    n_rows = part.n_rows
    return sorted((cell for cell in part.cells if cell.row + cell.row_span == n_rows), key=lambda cell: cell.col)


def is_sideways(cells: list[Cell]) -> bool:
    for a, b in pairwise(cells):
        if a.row == b.row:
            return min(a.box.x1, b.box.x1) - max(a.box.x0, b.box.x0) > 1
    return False


def same_columns(before: Part, after: Part, repeated: bool) -> bool:
    ours, theirs = edges_of(before.cells), edges_of(after.cells)
    if len(ours) == len(theirs):
        if repeated or all(abs(a - b) <= DRIFT for a, b in zip(ours, theirs, strict=True)):
            return True
        if not before.method == after.method == "rules":
            # Unruled columns have no fixed borders, but each one's middle stays within it.
            return all(
                low < (a + b) / 2 < high for (low, high), (a, b) in zip(*map(pairwise, (ours, theirs)), strict=True)
            )
    if abs(ours[-1] - theirs[-1]) > DRIFT or not before.method == after.method == "rules":
        return False
    # Merged cells hide some borders, so the rows at the break may show all that the two parts share.
    seam = edges_of(last_row(before))
    next_seam = edges_of([cell for cell in after.cells if cell.row == 0])
    pairs = [(ours, theirs), (theirs, ours), (seam, next_seam), (next_seam, seam)]
    return any(
        among(some, others) for some, others in pairs if len(some) > 2 or len(before.cells) < 3 or len(after.cells) < 3
    )


def among(some: list[float], others: list[float]) -> bool:
    return all(abs(others[_nearest(others, at)] - at) <= DRIFT for at in some)


def _nearest(edges: list[float], at: float) -> int:
    index = bisect_left(edges, at, 1, len(edges) - 1)
    return index if edges[index] - at < at - edges[index - 1] else index - 1


def with_empty_columns(before: Part, after: Part) -> list[Cell] | None:
    """The cells of an unruled `after` in the columns of `before`, if it lacks some because they are empty on its page.

    The columns on either side have shared out the room of such a column, so their border is near its middle.
    """
    ours, theirs = edges_of(before.cells), edges_of(after.cells)
    count, found = len(ours) - 1, len(theirs) - 1
    if not 0 < count - found <= MOST_EMPTY or count > MOST_COLUMNS or found < 2 or after.method == "rules":
        return None
    if is_sideways(after.cells) or after.n_cols != found:
        return None

    def drift(kept: tuple[int, ...]) -> float:
        expected = [*((ours[left + 1] + ours[right]) / 2 for left, right in pairwise(kept)), ours[kept[-1] + 1]]
        return sum(abs(a - b) for a, b in zip(expected, theirs[1:], strict=True)) / found

    kept = min(((0, *rest) for rest in combinations(range(1, count), found - 1)), key=drift)
    if drift(kept) > UNRULED_DRIFT * ours[-1]:
        return None
    xs = [after.cells[0].box.x0 + edge for edge in ours]
    cells = []
    for cell in after.cells:
        col, right = kept[cell.col], kept[cell.col + cell.col_span - 1] + 1
        cells.append(replace(cell, col=col, col_span=right - col, box=cell.box._replace(x0=xs[col], x1=xs[right])))
        for empty in range(right, (*kept, count)[cell.col + cell.col_span]):
            box = cell.box._replace(x0=xs[empty], x1=xs[empty + 1])
            cells.append(Cell(cell.page, cell.row, empty, "", box, cell.row_span))
    return cells


def share_columns(parts: list[Part]) -> None:
    """Renumber the columns so that all parts use one grid, with every border that any of them has."""
    for part in parts:
        used = sorted({col for cell in part.cells for col in (cell.col, cell.col + cell.col_span)})
        _renumber(part, {col: index for index, col in enumerate(used)})
    own = [edges_of(part.cells) for part in parts]
    shared = list(own[0])
    places = [own[0]]
    for index, edges in enumerate(own[1:]):
        same = len(edges) == len(own[index])
        mapped = places[-1] if same else []
        for at in () if same else edges:
            near = shared[_nearest(shared, at)]
            if (abs(near - at) > DRIFT and at != edges[-1]) or near in mapped:
                shared, near = sorted([*shared, at]), at
            mapped.append(near)
        places.append(mapped)
    rank = {at: index for index, at in enumerate(shared)}
    for part, mapped in zip(parts, places, strict=True):
        _renumber(part, dict(enumerate([*(rank[at] for at in mapped[:-1]), len(shared) - 1])))


def _renumber(part: Part, cols: dict[int, int]) -> None:
    if any(old != new for old, new in cols.items()):
        for cell in part.cells:
            cell.col, cell.col_span = cols[cell.col], cols[cell.col + cell.col_span] - cols[cell.col]
