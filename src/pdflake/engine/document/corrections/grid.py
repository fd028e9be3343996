"""Edits to a table's grid. Each takes cells that tile a grid and gives new ones that do, in row order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import NamedTuple

from pdflake.core.text.lines import join_lines
from pdflake.core.types import Box, Cell


class Area(NamedTuple):
    """Positions of a grid. `bottom` and `right` are one past the last."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, cell: Cell) -> "Area":
        return cls(cell.row, cell.col, cell.row + cell.row_span, cell.col + cell.col_span)

    @classmethod
    def around(cls, areas: Iterable["Area"]) -> "Area":
        tops, lefts, bottoms, rights = zip(*areas, strict=True)
        return cls(min(tops), min(lefts), max(bottoms), max(rights))

    def positions(self) -> Iterator[tuple[int, int]]:
        return product(range(self.top, self.bottom), range(self.left, self.right))


def extent(cells: Iterable[Cell]) -> Area:
    return Area.around(map(Area.of, cells))


def in_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell.row, cell.col))


def cell_at(cells: Iterable[Cell], row: int, col: int) -> Cell | None:
    """The cell that covers this position."""
    return next((c for c in cells if 0 <= row - c.row < c.row_span and 0 <= col - c.col < c.col_span), None)


def as_text(cells: Iterable[Cell]) -> str:
    """A line for each row, with tabs between its cells, as in a page's text."""
    return "\n".join("\t".join(cell.text for cell in row) for _, row in groupby(cells, lambda cell: cell.row))


def merge_rows(cells: Sequence[Cell], top: int, bottom: int) -> list[Cell]:
    return merge(cells, [Area(top, col, bottom, col + 1) for col in range(extent(cells).right)])


def merge_columns(cells: Sequence[Cell], left: int, right: int) -> list[Cell]:
    return merge(cells, [Area(row, left, row + 1, right) for row in range(extent(cells).bottom)])


def merge(cells: Sequence[Cell], areas: Iterable[Area]) -> list[Cell]:
    """Make one cell of each area, which grows until it cuts through no cell."""
    members = {Area.of(cell): [cell] for cell in cells}
    owner = {position: area for area in members for position in area.positions()}
    for area in areas:
        met = {owner[position] for position in area.positions()}
        while (grown := Area.around(met)) != area:
            area, met = grown, {owner[position] for position in grown.positions()}
        members[area] = [cell for other in met for cell in members.pop(other)]
        owner |= dict.fromkeys(area.positions(), area)
    return _closed_up([_fused(in_order(group), area) for area, group in members.items()])


def with_header(cells: Sequence[Cell], rows: int) -> list[Cell]:
    """The first `rows` rows as the header, and as its repeats the rows that open a later page with the same text."""
    texts = _row_texts(cells)
    repeats = set()
    for start in {min(cell.row for cell in part) for part in by_page(cells).values()} - {0}:
        if start >= rows and all(texts.get(start + at) == texts.get(at) for at in range(rows)):
            repeats |= set(range(start, start + rows))
    return [
        replace(cell, role="header" if cell.row < rows else "repeated_header" if cell.row in repeats else "body")
        for cell in cells
    ]


def header_rows(cells: Iterable[Cell]) -> int:
    """How many rows at the top are a header, or the repeat of one."""
    cells = list(cells)
    return min((cell.row for cell in cells if cell.role == "body"), default=extent(cells).bottom)


def join(above: Sequence[Cell], below: Sequence[Cell]) -> list[Cell]:
    """One table of two. The lower one's header is a repeat if it reads the same, and otherwise more of the body."""
    rows = header_rows(above)
    ours, theirs = _row_texts(above), _row_texts(below)
    repeated = rows if all(ours.get(at) == theirs.get(at) for at in range(rows)) else 0
    lower = [
        replace(cell, role="repeated_header" if cell.row < repeated else "body" if cell.role == "header" else cell.role)
        for cell in below
    ]
    return stack([above, lower])


def split(cells: Sequence[Cell], row: int) -> tuple[list[Cell], list[Cell]]:
    """Two tables, the second of which starts at `row`."""
    above, below = cut(cells, row)
    rows = header_rows(below)
    return above, [replace(cell, role="header") if cell.row < rows else cell for cell in below]


def with_part(cells: Sequence[Cell], page: int, part: Sequence[Cell]) -> list[Cell]:
    """The table with `part` in place of its rows on one page."""
    height = extent(cells).bottom
    start, end = (min((cell.row for cell in cells if cell.page >= at), default=height) for at in (page, page + 1))
    rest, below = cut(cells, end)
    return stack([cut(rest, start)[0], part, below])


def cut(cells: Sequence[Cell], row: int) -> tuple[list[Cell], list[Cell]]:
    """The rows above `row`, and the others counted from 0. A cell that reaches across keeps its text above."""
    above = [replace(cell, row_span=min(cell.row_span, row - cell.row)) for cell in cells if cell.row < row]
    below = [replace(cell, row=cell.row - row) for cell in cells if cell.row >= row]
    first = min(below, key=lambda cell: cell.row, default=None)
    for cell in cells:
        if cell.row < row < cell.row + cell.row_span:
            beside = first or cell
            box = Box(cell.box.x0, beside.box.y0, cell.box.x1, beside.box.y1)
            rest = cell.row + cell.row_span - row
            below.append(Cell(beside.page, 0, cell.col, "", box, rest, cell.col_span, beside.role))
    return _closed_up(above), _closed_up(below)


def stack(parts: Iterable[Sequence[Cell]]) -> list[Cell]:
    """Grids one under another. The last column of a narrower one is widened."""
    sized = [(part, extent(part)) for part in parts if part]
    width = max(size.right for _, size in sized)
    cells, top = [], 0
    for part, size in sized:
        for cell in part:
            spare = width - size.right if cell.col + cell.col_span == size.right else 0
            cells.append(replace(cell, row=cell.row + top, col_span=cell.col_span + spare))
        top += size.bottom
    return in_order(cells)


def by_page(cells: Iterable[Cell]) -> dict[int, list[Cell]]:
    parts: dict[int, list[Cell]] = {}
    for cell in cells:
        parts.setdefault(cell.page, []).append(cell)
    return parts


def angle_of(cells: Sequence[Cell]) -> int:
    """The quarter turn at which the cells of one page are printed, from the way that their rows and columns run."""
    first = cells[0].box
    votes = dict.fromkeys((0, 90, 180, 270), 0.0)
    for cell in cells:
        x, y = cell.box.x0 + cell.box.x1 - first.x0 - first.x1, cell.box.y0 + cell.box.y1 - first.y0 - first.y1
        rows, cols = cell.row - cells[0].row, cell.col - cells[0].col
        for angle, (across, down) in {0: (x, y), 90: (-y, x), 180: (-x, -y), 270: (y, -x)}.items():
            votes[angle] += across * cols + down * rows
    return max(votes, key=votes.__getitem__)


def _fused(group: list[Cell], area: Area) -> Cell:
    first = group[0]
    if len(group) == 1:
        return replace(first)
    text, box = join_lines(cell.text for cell in group), Box.around(c.box for c in group if c.page == first.page)
    return replace(first, text=text, box=box, row_span=area.bottom - area.top, col_span=area.right - area.left)


def _closed_up(cells: list[Cell]) -> list[Cell]:
    """Renumbered in place, so that some cell starts in every row and column."""
    areas = list(map(Area.of, cells))
    rows = {edge: at for at, edge in enumerate(sorted({edge for area in areas for edge in (area.top, area.bottom)}))}
    cols = {edge: at for at, edge in enumerate(sorted({edge for area in areas for edge in (area.left, area.right)}))}
    for cell, area in zip(cells, areas, strict=True):
        cell.row, cell.row_span = rows[area.top], rows[area.bottom] - rows[area.top]
        cell.col, cell.col_span = cols[area.left], cols[area.right] - cols[area.left]
    return in_order(cells)


def _row_texts(cells: Iterable[Cell]) -> dict[int, str]:
    return {at: "".join("".join(c.text for c in row).split()) for at, row in groupby(cells, lambda cell: cell.row)}
