"""A table as lines of figures: each body row with its label, and the headers that stand over it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pdflake.core.text.dates import YEAR, fold
from pdflake.core.types import Cell, Table
from pdflake.engine.facts.periods import read_clues
from pdflake.engine.facts.units import read_units
from pdflake.engine.facts.vocabulary import words

# The labels are in one of the first columns, after at most a serial number and a note's number.
LABEL_COLUMNS = 3
# In characters: a longer cell is no header.
LONGEST_HEADER = 60

LETTER = re.compile(r"[^\W\d_]")
BARE_YEAR = re.compile(rf"{YEAR}\W{{0,5}}")

WORDINGS = ("total", "bare_total", "result", "difference", "of_which", "less")

Path = tuple[str, ...]


class Wording(NamedTuple):
    """What a label or a header says of its place in a sum."""

    is_total: bool
    is_bare_total: bool
    is_result: bool
    may_be_difference: bool
    is_part: bool  # "of which"
    is_deducted: bool  # "less"


@dataclass(slots=True)
class Line:
    cells: list[Cell]
    figures: dict[int, Cell]  # the cells with a value, right of the labels, by column
    label: str = ""
    indent: float = 0.0
    bold: bool = False
    groups: Path = ()  # the merged cells to the left of its label
    sections: Path = ()  # the rows that it stands under, from the outermost
    parent: "Line | None" = None  # the row with figures that it is a part of
    is_total: bool = False


@dataclass(slots=True)
class Panel:
    """Lines under one header. A table that states its periods anew part of the way down has several."""

    paths: dict[int, Path]  # each column's header cells, from the top
    titles: list[str]  # header texts that belong to no one column
    first_figure: int  # the first column right of the labels
    lines: list[Line] = field(default_factory=list)


@lru_cache(maxsize=8192)
def wording(label: str) -> Wording:
    folded = fold(label)
    is_total, is_bare, *others = [words(name).search(folded) is not None for name in WORDINGS]
    return Wording(is_total or is_bare, is_bare, *others)


def panels_of(table: Table) -> list[Panel]:
    body = [cell for cell in table.cells if cell.role == "body"]
    stub = _label_columns(body)
    panel = Panel({}, [], stub.stop)
    _add_header(panel, [cell for cell in table.cells if cell.role == "header"], table.n_cols)
    numeric = {cell.col for cell in body if cell.value is not None and cell.col >= stub.stop}
    reaching: list[Cell] = []
    panels, has_figures = [panel], False
    for number, row in groupby(body, attrgetter("row")):
        cells = list(row)
        reaching = [cell for cell in reaching if cell.row + cell.row_span > number]
        line = _line(cells, stub, reaching)
        if _is_header(line, numeric, is_first=not has_figures):
            if has_figures:
                panels.append(panel := _restated(panel, cells))
            _add_header(panel, cells, table.n_cols)
            line.figures, line.label, has_figures = {}, "", False
        has_figures = has_figures or bool(line.figures)
        panel.lines.append(line)
    return panels


def _label_columns(body: list[Cell]) -> range:
    """The first run of columns that hold mostly words. With none, the first column serves."""
    balance: Counter[int] = Counter()
    has_figures = set()
    for cell in body:
        if cell.value is not None:
            balance[cell.col] -= 1
            has_figures.add(cell.col)
        elif cell.col <= LABEL_COLUMNS and cell.text and LETTER.search(cell.text):
            balance[cell.col] += 1
    first = next((col for col in range(LABEL_COLUMNS) if balance[col] > 0 and col < max(has_figures, default=9)), 0)
    stop = first + 1
    while balance[stop] > 0 and stop not in has_figures and stop < max(has_figures, default=0):
        stop += 1
    return range(first, stop)


def _line(cells: list[Cell], stub: range, reaching: list[Cell]) -> Line:
    """`reaching` has the merged labels that come down from above, and gains those of this row."""
    line = Line(cells, {cell.col: cell for cell in cells if cell.value is not None and cell.col >= stub.stop})
    texts = [cell for cell in cells if cell.text and cell.col < stub.stop]
    own = [cell for cell in texts if cell.col + cell.col_span > stub.start] or texts
    reaching += [cell for cell in own if cell.row_span > 1]
    if label := next((cell for cell in own if cell.row_span == 1), reaching[-1] if reaching else None):
        line.label, line.indent, line.bold = label.text, label.indent, label.bold
        if reaching:
            line.groups = tuple(cell.text for cell in sorted(reaching, key=attrgetter("col")) if cell.col < label.col)
    return line


def _is_header(line: Line, numeric: set[int], *, is_first: bool) -> bool:
    """Whether a body row names periods or units over the figures' columns."""
    if not all(map(_is_year, line.figures.values())):
        return False
    texts = [cell.text for cell in line.cells if cell.text and _reaches(cell, numeric)]
    if not texts:
        return is_first and line.label.startswith(("(", "（")) and read_units(line.label) is not None
    if line.figures:
        years = [cell.value or Decimal(0) for cell in line.figures.values()]
        is_corner = not line.label or (is_first and read_units(line.label) is not None)
        return max(years) - min(years) < 2 * len(years) and (len(set(years)) > 1 or is_corner)
    if max(map(len, texts)) > LONGEST_HEADER:
        return False
    telling = sum(bool(read_clues(text).names_a_time or read_units(text)) for text in texts)
    return 2 * telling > len(texts) and (len(texts) > 1 or not line.label)


def _reaches(cell: Cell, columns: set[int]) -> bool:
    return cell.col > 0 and not columns.isdisjoint(range(cell.col, cell.col + cell.col_span))


def _is_year(cell: Cell) -> bool:
    return BARE_YEAR.fullmatch(cell.text) is not None


def _restated(above: Panel, cells: list[Cell]) -> Panel:
    """A new header replaces the periods of the old one. One that gives only units leaves them."""
    is_dated = any(read_clues(cell.text).names_a_time for cell in cells if cell.col >= above.first_figure)
    width = sum(cell.col >= above.first_figure and bool(cell.text) for cell in cells)

    def stays(text: str) -> bool:
        clues = read_clues(text)
        if not is_dated:
            return read_units(text) is None
        return not (clues.names_a_time or clues.lengths or clues.days) and (width == 1 or bool(read_units(text)))

    paths = {col: tuple(filter(stays, path)) for col, path in above.paths.items()}
    return Panel(paths, list(above.titles), above.first_figure)


def _add_header(panel: Panel, cells: list[Cell], n_cols: int) -> None:
    for cell in cells:
        if not cell.text:
            continue
        is_title = cell.col_span == n_cols > 1
        if is_title or cell.col < panel.first_figure:
            panel.titles.append(cell.text)
        for col in range(cell.col, cell.col + cell.col_span) if not is_title else ():
            panel.paths[col] = (*panel.paths.get(col, ()), cell.text)
