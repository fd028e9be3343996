"""All the figures of a document's tables as arrays, each with its line, its column and its panel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.currencies import CODES, SHARED
from pdflake.core.text.numbers import currency_sign
from pdflake.core.types import Cell, Document, Table
from pdflake.engine.facts.context import Surroundings, surroundings
from pdflake.engine.facts.fiscal_calendar import FiscalCalendar
from pdflake.engine.facts.hierarchy import set_sections
from pdflake.engine.facts.lines import Line, Panel, Path, panels_of
from pdflake.engine.facts.profile import Profile
from pdflake.engine.facts.reporting import find_calendar
from pdflake.engine.facts.suffixes import read_suffixed
from pdflake.engine.facts.sums import Sums, check_panel
from pdflake.engine.facts.units import Units, unit_line
from pdflake.engine.facts.values import shown_mark

Columns = dict[str, Array]


@dataclass(slots=True)
class Part:
    """A panel in its place. The columns that have figures are numbered through the whole document."""

    table: Table
    panel: Panel
    around: Surroundings
    columns: dict[int, int] = field(default_factory=dict)  # that number for each `col`, from the left
    lines: list[Line] = field(default_factory=list)  # those that have figures

    @property
    def paths(self) -> list[Path]:
        return [self.panel.paths.get(col, ()) for col in self.columns]


class Suffixed(NamedTuple):
    """A figure such as "$5.2 million". Its cell has no value, since it would be on another scale than its column."""

    value: Decimal
    units: Units


class Figures:
    """`line`, `column`, `part` and `table` say which of those each figure is in, counting through the document."""

    def __init__(self, document: Document) -> None:
        self.profile = Profile(document)
        self.parts: list[Part] = []
        self.cells: list[Cell] = []
        self.suffixed: dict[int, Suffixed] = {}  # by the `id` of the cell
        self.sums = Sums()
        self._places: list[tuple[int, int, int, int]] = []
        self._texts: list[str] = []
        self._n_lines = self._n_columns = 0
        self.tables = list(surroundings(document, self.profile))
        for number, (table, around) in enumerate(self.tables):
            if self._read_suffixed(table) | any(cell.value is not None for cell in table.cells):
                for panel in panels_of(table):
                    if table.is_context_set:
                        around = _as_reviewed(table, panel, around)
                    self._add(Part(table, panel, around), number)
        self.line, self.column, self.part, self.table = np.array(self._places, int).reshape(-1, 4).T
        self.lines = [line for part in self.parts for line in part.lines]
        panels = [part.panel for part in self.parts]
        leads = (text for part in self.parts for text in part.around.lead)
        self.calendar = (
            find_calendar(document, panels, leads, self.profile.hinted.values()) if self.cells else FiscalCalendar()
        )

        self.values = [cell.value if cell.value is not None else self.suffixed[id(cell)].value for cell in self.cells]
        self.signs = [currency_sign(text) for text in self._texts]
        self.size = np.abs(np.array(list(map(float, self.values))))
        self.decimals = np.array([len(str(value).partition(".")[2]) for value in self.values])
        self.is_signed = np.array([sign is not None for sign in self.signs])
        self.is_percent = np.array(["%" in text or "％" in text or "‰" in text for text in self._texts])
        self.digits = np.floor(np.log10(np.maximum(self.size, 0.1))) + 1  # before the decimal mark
        self.index = {id(cell): index for index, cell in enumerate(self.cells)}

    def __len__(self) -> int:
        return len(self.cells)

    def _read_suffixed(self, table: Table) -> bool:
        before = len(self.suffixed)
        for cell in table.cells:
            if cell.value is None and cell.col and cell.text and read_suffixed(cell.text, "."):
                mark = None if read_suffixed(cell.text, None) else shown_mark(table.cells)
                if found := read_suffixed(cell.text, mark):
                    self.suffixed[id(cell)] = Suffixed(*found)
        return len(self.suffixed) > before

    def _add(self, part: Part, table: int) -> None:
        panel = part.panel
        check_panel(panel, self.sums)
        set_sections(panel.lines)
        for line in panel.lines if self.suffixed else ():
            line.figures |= {c.col: c for c in line.cells if id(c) in self.suffixed and c.col in panel.columns}
        part.lines = [line for line in panel.lines if line.figures]
        used = sorted(set[int]().union(*(line.figures for line in part.lines)))
        part.columns = {col: self._n_columns + index for index, col in enumerate(used)}
        number = len(self.parts)
        for index, line in enumerate(part.lines, self._n_lines):
            self.cells += line.figures.values()
            self._texts += _with_signs(line)
            self._places += [(index, part.columns[col], number, table) for col in line.figures]
        self._n_lines, self._n_columns = self._n_lines + len(part.lines), self._n_columns + len(used)
        self.parts.append(part)


def _as_reviewed(table: Table, panel: Panel, around: Surroundings) -> Surroundings:
    """A reviewer's unit and period stand in the place of those that the titles print."""
    panel.titles = [table.period] if table.period else [title for title in panel.titles if not unit_line(title)]
    line = table.unit and (unit_line(table.unit) or f"({table.unit})")
    return around._replace(unit_line=line, page_line=None, standing=None, declared=None)


def _with_signs(line: Line) -> list[str]:
    """The figures' texts, each with a currency or a percent sign that stands in a cell of its own beside it."""
    texts = {col: cell.text for col, cell in line.figures.items()}
    if len(texts) + 1 < len(line.cells):
        filled = [cell for cell in line.cells if cell.text]
        for left, right in pairwise(filled):
            if (left.text in SHARED or left.text in CODES) and right.col in texts:
                texts[right.col] = f"{left.text} {right.text}"
            elif right.text == "%" and left.col in texts:
                texts[left.col] += "%"
    return list(texts.values())


def spread(prefix: str, records: Sequence[Any], index: Array) -> Columns:
    """Named tuples of numbers, one for each line, column or part, as columns with a row for each figure."""
    table = np.array(records, np.float32).T[:, index]
    return {f"{prefix}_{name}": column for name, column in zip(records[0]._fields, table, strict=True)}


def one_hot(prefix: str, codes: Array, names: Iterable[str]) -> Columns:
    """`codes` count from 1, and 0 is none of the names."""
    return {f"{prefix}_{name}": codes == code for code, name in enumerate(names, 1)}


def mean_by(group: Array, values: Array, where: Array | None = None) -> Array:
    """For each figure, the mean of its group, counting those `where` is true."""
    weights = np.ones(len(group)) if where is None else where * 1.0
    return np.asarray((np.bincount(group, values * weights) / np.maximum(np.bincount(group, weights), 1))[group])


def max_by(group: Array, values: Array) -> Array:
    most = np.full(group.max() + 1, -np.inf)
    np.maximum.at(most, group, values)
    return np.asarray(most[group])
