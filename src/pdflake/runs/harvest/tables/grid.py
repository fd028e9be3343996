"""A table as rows in which every position has its cell, and as printed columns under their headers."""

from dataclasses import dataclass
from itertools import pairwise

from pdflake.core.text.lines import join_lines
from pdflake.core.types import Cell, Table
from pdflake.runs.harvest.wording import squash


@dataclass(slots=True)
class Row:
    """`cells` has the cell that covers each column of the grid, so a merged cell is there many times."""

    cells: list[Cell]
    page: int
    role: str
    joined_above: bool  # a cell reaches down into this row

    @property
    def distinct(self) -> list[Cell]:
        return list({id(cell): cell for cell in self.cells}.values())

    @property
    def texts(self) -> list[str]:
        """The cells that hold something, squashed."""
        return [text for cell in self.distinct if (text := squash(cell.text))]

    def within(self, span: range) -> list[Cell]:
        return list({id(self.cells[col]): self.cells[col] for col in span if self.cells[col].text.strip()}.values())


@dataclass(slots=True)
class Heading:
    """One printed column: the grid's columns that it covers, and its header cells from the top down."""

    span: range
    path: list[str]

    @property
    def text(self) -> str:
        return join_lines(self.path)


def rows_of(table: Table) -> list[Row]:
    width = table.n_cols
    grid: list[list[Cell | None]] = [[None] * width for _ in range(table.n_rows)]
    for cell in table.cells:
        for covered in grid[cell.row : cell.row + cell.row_span]:
            covered[cell.col : cell.col + cell.col_span] = [cell] * cell.col_span
    rows = []
    for number, covered in enumerate(grid):
        if own := next((cell for cell in covered if cell and cell.row == number), None):
            cells = [cell or Cell(own.page, number, col, "", own.box) for col, cell in enumerate(covered)]
            rows.append(Row(cells, own.page, own.role, any(cell.row < number for cell in cells)))
    return rows


def headings_of(rows: list[Row]) -> list[Heading]:
    """The columns under these header rows. A title across the whole table belongs to none of them."""
    rows = [row for row in rows if len(row.distinct) > 1] or rows
    headings: list[Heading] = []
    before: list[int] = []
    for col in range(len(rows[0].cells)):
        above = {id(row.cells[col]): row.cells[col] for row in rows if row.cells[col].text.strip()}
        if above and list(above) == before:
            headings[-1].span = range(headings[-1].span.start, col + 1)
        else:
            headings.append(Heading(range(col, col + 1), _path(list(above.values()))))
        before = list(above)
    return headings


def blank_headings(rows: list[Row]) -> list[Heading]:
    """The columns of a table that has no header."""
    return [Heading(range(col, col + 1), []) for col in range(len(rows[0].cells))]


def _path(cells: list[Cell]) -> list[str]:
    """The halves of a cell that a page break cut are one text, so that neither is taken for a header by itself."""
    path = [cell.text for cell in cells[:1]]
    for above, cell in pairwise(cells):
        if above.page != cell.page and above.col_span == cell.col_span:
            path[-1] = join_lines([path[-1], cell.text])
        else:
            path.append(cell.text)
    return path


def has_number(row: Row) -> bool:
    return any(cell.value is not None and any(map(str.isdigit, cell.text)) for cell in row.cells)
