"""A table as every typesetter gets it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from training.generator.document import Face
from training.generator.measure import MODERN


class Line(NamedTuple):
    width: float = 0.5
    style: str = "solid"  # or double, dotted, dashed
    color: int = 0
    trimmed: bool = False  # it stops short of the next column


@dataclass(eq=False, slots=True)
class Cell:
    row: int
    col: int
    text: str
    row_span: int = 1
    col_span: int = 1
    align: str = "left"
    valign: str = "top"  # or middle, bottom
    bold: bool = False
    italic: bool = False
    color: int = 0
    fill: int | None = None
    indent: float = 0.0  # ems
    hang: float = 0.0  # ems by which later lines are indented
    inset: float = 0.0  # ems kept free on the right, which lines up decimal points and lets a bracket hang
    prefix: str = ""  # set against the left edge, as a currency sign is
    leader: bool = False
    angle: int = 0
    wraps: bool = False  # the typesetter may break its lines
    top: Line | None = None
    bottom: Line | None = None
    left: Line | None = None
    right: Line | None = None

    @property
    def end_row(self) -> int:
        return self.row + self.row_span

    @property
    def end_col(self) -> int:
        return self.col + self.col_span


@dataclass(eq=False)
class Table:
    family: str
    columns: list[str]  # what each holds: label, number, word or prose
    rows: list[str] = field(default_factory=list)  # what each is: header, body, section or total
    cells: list[Cell] = field(default_factory=list)  # they tile the grid
    row_groups: set[int] = field(default_factory=set)  # the rows at which a group starts
    col_groups: set[int] = field(default_factory=set)
    face: Face = MODERN
    size: float = 10.0
    leading: float = 1.2
    pad_x: float = 0.5  # ems on each side of a cell
    pad_y: float = 0.1
    rule_gap: float = 0.0  # ems above and below a level rule
    gutter: float = 0.0  # ems between columns, where trimmed rules stop
    space_above: dict[int, float] = field(default_factory=dict)  # ems, by row
    widths: list[float] = field(default_factory=list)  # ems, without the padding
    natural: list[bool] = field(default_factory=list)  # columns whose width the typesetter may choose
    align: str = "center"
    repeats_header: bool = False
    even_pitch: bool = False  # lines within a cell are as far apart as rows
    breaks_numbers: bool = False  # a number that is too long for its column goes on in the next line
    height: float = 0.0  # an estimate, in points

    @property
    def header_rows(self) -> int:
        return self.rows.count("header")

    @property
    def width(self) -> float:
        return self.size * (self.room(0, len(self.columns)) + 2 * self.pad_x)

    def room(self, start: int, stop: int) -> float:
        """The ems that text has in a run of columns."""
        return sum(self.widths[start:stop]) + (stop - start - 1) * (2 * self.pad_x + self.gutter)

    def add_row(self, kind: str, texts: list[str | None]) -> list[Cell]:
        """Add a row with a cell for each text. None leaves a place to a cell that spans it."""
        cells = [Cell(len(self.rows), col, text) for col, text in enumerate(texts) if text is not None]
        self.rows.append(kind)
        self.cells += cells
        return cells

    def add_section(self, text: str, *, spanning: bool) -> Cell:
        self.row_groups.add(len(self.rows))
        cell = self.add_row("section", [text, *[None if spanning else ""] * (len(self.columns) - 1)])[0]
        cell.col_span = len(self.columns) if spanning else 1
        return cell

    def by_row(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[] for _ in self.rows]
        for cell in sorted(self.cells, key=lambda cell: cell.col):
            rows[cell.row].append(cell)
        return rows

    def by_place(self) -> dict[tuple[int, int], Cell]:
        return {
            (row, col): cell
            for cell in self.cells
            for row in range(cell.row, cell.end_row)
            for col in range(cell.col, cell.end_col)
        }


class Slot(NamedTuple):
    """A cell's place among the columns that are really set, where gutters are columns too."""

    cell: Cell
    col: int
    col_span: int
    is_gutter: bool = False


def with_gutters(table: Table) -> tuple[list[float], list[list[Slot]]]:
    """The widths, padding included, and the rows of a table as it is set by those who make gutters of empty columns."""
    widths = [width + 2 * table.pad_x for width in table.widths]
    if not table.gutter:
        return widths, [[Slot(cell, cell.col, cell.col_span) for cell in row] for row in table.by_row()]
    rows = [[Slot(cell, 2 * cell.col, 2 * cell.col_span - 1) for cell in row] for row in table.by_row()]
    places = table.by_place()
    for (row, col), cell in places.items():
        after = places.get((row, col + 1), cell)
        if after is not cell:
            rows[row].append(Slot(_gutter(row, cell, after), 2 * col + 1, 1, is_gutter=True))
    widths = [part for width in widths for part in (width, table.gutter)][:-1]
    return widths, [sorted(row, key=lambda slot: slot.col) for row in rows]


def _gutter(row: int, before: Cell, after: Cell) -> Cell:
    gutter = Cell(row, before.end_col, "", fill=before.fill if before.fill == after.fill else None)
    if before.top and after.top and not after.top.trimmed and before.row == after.row == row:
        gutter = replace(gutter, top=after.top)
    if before.bottom and after.bottom and not after.bottom.trimmed and before.end_row == after.end_row == row + 1:
        gutter = replace(gutter, bottom=after.bottom)
    return gutter
