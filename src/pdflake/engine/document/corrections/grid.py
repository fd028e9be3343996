"""Edits to a table's grid. Each takes cells that tile a grid and gives new ones that do, in row order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product
from typing import NamedTuple

from pdflake.core.frame import Frame
from pdflake.core.text.lines import join_lines
from pdflake.core.types import Box, Cell

# In points. An inserted row is not printed, so its box is a strip this thick on the border where it was put.
STRIP = 2.0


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

    def meets(self, cell: Cell) -> bool:
        top, left, bottom, right = Area.of(cell)
        return top < self.bottom and self.top < bottom and left < self.right and self.left < right


def extent(cells: Iterable[Cell]) -> Area:
    return Area.around(map(Area.of, cells))


def in_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell.row, cell.col))


def cell_at(cells: Iterable[Cell], row: int, col: int) -> Cell | None:
    """The cell that covers this position."""
    return next((c for c in cells if 0 <= row - c.row < c.row_span and 0 <= col - c.col < c.col_span), None)


def box_on(cells: Iterable[Cell], page: int) -> Box:
    return Box.around(cell.box for cell in cells if cell.page == page)


def as_text(cells: Iterable[Cell]) -> str:
    """A line for each row, with tabs between its cells, as in a page's text."""
    return "\n".join("\t".join(cell.text for cell in row) for _, row in groupby(cells, lambda cell: cell.row))


def merge_rows(cells: Sequence[Cell], top: int, bottom: int) -> list[Cell]:
    """Columns stay apart: the text of a cell that reaches across several of them goes to the first."""
    band = Area(top, 0, bottom, extent(cells).right)
    borders = sorted({cell.col for cell in cells if band.meets(cell)} | {band.right})
    narrow = []
    for cell in cells:
        edges = [at for at in borders if cell.col <= at <= cell.col + cell.col_span]
        if not band.meets(cell) or len(edges) == 2:
            narrow.append(cell)
            continue
        for left, right in pairwise(edges):
            column = min(filter(Area(top, left, bottom, right).meets, cells), key=lambda other: other.col_span)
            text, box = cell.text if left == cell.col else "", _cut_to(cell.box, column.box)
            narrow.append(replace(cell, col=left, col_span=right - left, text=text, box=box))
    return merge(narrow, [Area(top, col, bottom, col + 1) for col in borders[:-1]])


def merge_columns(cells: Sequence[Cell], left: int, right: int) -> list[Cell]:
    return _transposed(merge_rows(_transposed(cells), left, right))


def with_empty_row(cells: Sequence[Cell], row: int, *, below: bool) -> list[Cell]:
    """A new row at `row`, with the page and the role of the one above it if it goes `below` that, else of the next."""
    beside = row - below
    starting = next(cell for cell in cells if cell.row == beside)
    frame = Frame(0, 0, angle_of(by_page(cells)[starting.page]))
    line = frame.box(starting.box)
    edge, boxes, added = line.y1 if below else line.y0, {cell.box for cell in cells}, []
    for cell in cells:
        if cell.row <= beside < cell.row + cell.row_span and not cell.row < row < cell.row + cell.row_span:
            strip = frame.box(cell.box)._replace(y0=edge - STRIP / 2, y1=edge + STRIP / 2)
            while (box := rounded(frame.inverse.box(strip))) in boxes:  # a cell is known by its box
                strip = strip._replace(y0=strip.y0 - STRIP / 20, y1=strip.y1 + STRIP / 20)
            added.append(Cell(starting.page, row, cell.col, "", box, 1, cell.col_span, starting.role))
    moved = [
        replace(c, row=c.row + (c.row >= row), row_span=c.row_span + (c.row < row < c.row + c.row_span)) for c in cells
    ]
    return in_order([*moved, *added])


def without_rows(cells: Sequence[Cell], top: int, bottom: int) -> list[Cell]:
    """A cell that reaches beyond these rows stays, with its text."""

    def moved(edge: int) -> int:
        return min(edge, top) + max(edge - bottom, 0)

    kept = [replace(c, row=moved(c.row), row_span=moved(c.row + c.row_span) - moved(c.row)) for c in cells]
    return _closed_up([cell for cell in kept if cell.row_span])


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


def rounded(box: Box) -> Box:
    """As the lake stores it. A cell is known by its box, which must not change on the way there."""
    return Box(*(round(float(edge), 2) for edge in box))


def _transposed(cells: Iterable[Cell]) -> list[Cell]:
    return in_order(replace(c, row=c.col, col=c.row, row_span=c.col_span, col_span=c.row_span) for c in cells)


def _cut_to(box: Box, neighbour: Box) -> Box:
    """The part of a long box that stands over, or beside, a shorter neighbour."""
    if box.x0 <= (neighbour.x0 + neighbour.x1) / 2 <= box.x1:
        return box._replace(x0=neighbour.x0, x1=neighbour.x1)
    return box._replace(y0=neighbour.y0, y1=neighbour.y1)


def _fused(group: list[Cell], area: Area) -> Cell:
    first = group[0]
    if len(group) == 1:
        return replace(first)
    text, box = join_lines(cell.text for cell in group), Box.around(c.box for c in group if c.page == first.page)
    rows, cols = area.bottom - area.top, area.right - area.left
    least = min(cell.text_confidence for cell in group)
    return replace(first, text=text, box=box, text_confidence=least, row_span=rows, col_span=cols)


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
