"""A table as lines of figures: each body row with its label, and the headers that stand over it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from pdflake.core.text.dates import YEAR, fold
from pdflake.core.text.direction import RIGHT_TO_LEFT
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
    figures: dict[int, Cell]  # the cells with a value, beside the labels, by column
    label: str = ""
    indent: float = 0.0
    bold: bool = False
    groups: Path = ()  # the merged cells to the left of its label
    sections: Path = ()  # the rows that it stands under, from the outermost
    parent: "Line | None" = None  # the row with figures that it is a part of
    is_total: bool = False
    stub: str = ""  # all its texts beside the figures, of which the label is the first


@dataclass(slots=True)
class Panel:
    """Lines under one header. A table that states its periods anew part of the way down has several."""

    paths: dict[int, Path]  # each column's header cells, from the top
    titles: list[str]  # header texts that belong to no one column
    columns: range  # those beside the labels
    lines: list[Line] = field(default_factory=list)


@lru_cache(maxsize=8192)
def wording(label: str) -> Wording:
    folded = fold(label)
    is_total, is_bare, *others = [words(name).search(folded) is not None for name in WORDINGS]
    return Wording(is_total or is_bare, is_bare, *others)


def panels_of(table: Table) -> list[Panel]:
    body, n_cols = [cell for cell in table.cells if cell.role == "body"], table.n_cols
    stub = _label_columns(body, n_cols)
    columns = range(stub.start) if 0 < stub.start == n_cols - 1 else range(stub.stop, n_cols)
    numeric = {cell.col for cell in body if cell.value is not None and cell.col in columns}
    panels = [Panel({}, [], columns)]
    reaching: list[Cell] = []
    header: list[Cell] = []  # the header cells since the last figures
    printed: set[str] = set()
    has_figures = False
    for number, row in groupby(table.cells, attrgetter("row")):
        cells = list(row)
        reaching = reaching and [cell for cell in reaching if cell.row + cell.row_span > number]
        line = _line([cell for cell in cells if cell.role == "body"], stub, columns, reaching)
        texts = [cell for cell in cells if cell.text]
        if not line.cells and has_figures and len(texts) == 1 and texts[0].col not in columns:
            line.label = line.stub = texts[0].text
        elif not line.cells or _is_header(line, numeric, is_first=not has_figures):
            header += texts
            line.figures, line.label, line.stub = {}, "", ""
        elif line.figures:
            # A header that a new page repeats changes nothing.
            if not has_figures:
                _add_header(panels[-1], header, n_cols)
            elif any(cell.role == "body" or cell.text not in printed for cell in header):
                panels.append(_restated(panels[-1], header, n_cols))
            printed = {cell.text for cell in header} if not has_figures else printed
            header, has_figures = [], True
        panels[-1].lines.append(line)
    if not has_figures:
        _add_header(panels[-1], header, n_cols)
    return panels


def _label_columns(body: list[Cell], n_cols: int) -> range:
    """The first run of columns that hold mostly words or years. With none, the first column serves."""
    balance: Counter[int] = Counter()
    has_figures, has_amounts = set(), set()
    for cell in body:
        if cell.value is not None:
            balance[cell.col] -= 1
            has_figures.add(cell.col)
            if cell.col <= LABEL_COLUMNS and cell.col not in has_amounts and not _is_year(cell):
                has_amounts.add(cell.col)
        elif cell.col <= LABEL_COLUMNS and cell.text and LETTER.search(cell.text):
            balance[cell.col] += 1
    last = max(has_figures, default=0)
    if last < n_cols - 1 and 0 in has_figures:
        ends = [cell.text for cell in body if cell.col == n_cols - 1]
        if 2 * sum(RIGHT_TO_LEFT.search(text) is not None for text in ends) > len(ends):
            return range(n_cols - 1, n_cols)
    first = next((col for col in range(LABEL_COLUMNS) if balance[col] > 0 and (col < last or not has_figures)), 0)
    stop = first + 1
    while stop < min(last, LABEL_COLUMNS + 1) and stop not in has_amounts and not -2 <= balance[stop] <= 0:
        stop += 1
    return range(first, stop)


def _line(cells: list[Cell], stub: range, columns: range, reaching: list[Cell]) -> Line:
    """`reaching` has the merged labels that come down from above, and gains those of this row."""
    line = Line(cells, {cell.col: cell for cell in cells if cell.value is not None and cell.col in columns})
    texts = [cell for cell in cells if cell.text and cell.col not in columns]
    own = [cell for cell in texts if cell.col + cell.col_span > stub.start] or texts
    if not own and line.figures and stub.start < columns.start:
        first = min(line.figures)
        own = [cell for cell in cells if cell.col < first and LETTER.search(cell.text)]
    reaching += [cell for cell in own if cell.row_span > 1]
    if label := next((cell for cell in own if cell.row_span == 1), reaching[-1] if reaching else None):
        line.label, line.indent, line.bold = label.text, label.indent, label.bold
        line.stub = " ".join([cell.text for cell in own]) if len(own) > 1 else label.text
        if reaching:
            line.groups = tuple(cell.text for cell in sorted(reaching, key=attrgetter("col")) if cell.col < label.col)
    return line


def _is_header(line: Line, numeric: set[int], *, is_first: bool) -> bool:
    """Whether a body row names periods, units or columns over the figures' columns."""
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
    is_corner = not line.label or read_units(line.label) is not None
    if is_corner and len(texts) > 1 and all(map(LETTER.search, texts)):
        return True
    telling = sum(bool(read_clues(text).names_a_time or read_clues(text).lengths or read_units(text)) for text in texts)
    return 2 * telling > len(texts) and (len(texts) > 1 or is_corner)


def _reaches(cell: Cell, columns: set[int]) -> bool:
    return (cell.col > 0 or 0 in columns) and not columns.isdisjoint(range(cell.col, cell.col + cell.col_span))


def _is_year(cell: Cell) -> bool:
    return BARE_YEAR.fullmatch(cell.text) is not None


def _restated(above: Panel, cells: list[Cell], n_cols: int) -> Panel:
    """A new header replaces what it speaks of: periods, units or the columns' names. The rest of the old one stays.

    The rows with no figures that stand right above it go with it.
    """
    told = set[str]().union(*(_topics(cell.text) for cell in cells))
    if sum(cell.col in above.columns for cell in cells) > 1 and "time" in told:
        told |= {"name", "length"}

    def staying(texts: Iterable[str]) -> Path:
        return tuple(text for text in texts if not told & _topics(text))

    panel = Panel({col: staying(path) for col, path in above.paths.items()}, [*staying(above.titles)], above.columns)
    while above.lines and not above.lines[-1].figures:
        panel.lines.insert(0, above.lines.pop())
    _add_header(panel, cells, n_cols)
    return panel


def _topics(text: str) -> set[str]:
    clues = read_clues(text)
    told = {"time": clues.names_a_time, "length": clues.lengths or clues.days, "units": read_units(text)}
    return {topic for topic, is_told in told.items() if is_told} or {"name"}


def _add_header(panel: Panel, cells: list[Cell], n_cols: int) -> None:
    for cell in cells:
        is_title = cell.col_span == n_cols > 1
        if is_title or cell.col not in panel.columns:
            panel.titles.append(cell.text)
        for col in range(cell.col, cell.col + cell.col_span) if not is_title else ():
            panel.paths[col] = (*panel.paths.get(col, ()), cell.text)
    _share_day(panel.paths)


def _share_day(paths: dict[int, Path]) -> None:
    """A "June 30," over a row of years is meant for them all, even where it is printed over only one."""
    years = {col: path for col, path in paths.items() if path and BARE_YEAR.fullmatch(path[-1])}
    headings = [path[:-1] for path in years.values() if path[1:]]
    if len(headings) == 1 and len({path[-1] for path in years.values()}) == len(years):
        clues = read_clues(" ".join(headings[0]))
        if clues.days and not clues.names_a_time and set(clues.lengths) <= {12}:
            paths |= {col: (*headings[0], path[-1]) for col, path in years.items()}
