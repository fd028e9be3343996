"""What each place around a figure states of its units: its row, its column, its sections, its table and further out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Table
from pdflake.engine.facts.figures import Figures, Part
from pdflake.engine.facts.labels import units_of_label
from pdflake.engine.facts.lines import Path
from pdflake.engine.facts.units import Units, read_units, unit_line

# From the nearest outwards.
NEAR = ("cell", "row", "column", "section", "heading")
OWN = (*NEAR, "table")
FAR = ("header", "earlier", "page", "standing", "declared")
SILENT = Units()


class OfTable(NamedTuple):
    table: Units | None  # in its corner, its title or the line above it
    header: Units | None  # over another column, since a line that is centred over all may be read as one's
    earlier: Units | None  # of the table whose sequel it is
    page: Units | None
    standing: Units | None
    declared: Units | None


class StatedUnits:
    """`at[place]` has, for each figure, the index in `units` of what that place states. The first states nothing."""

    def __init__(self, figures: Figures) -> None:
        self._numbers = {SILENT: 0}
        self._currency = currency = figures.profile.currency
        self.at: dict[str, Array] = {"cell": np.zeros(len(figures), int)}
        for cell, (_, units) in figures.suffixed.items():
            if cell in figures.index:
                self.at["cell"][figures.index[cell]] = self._number(units._replace(is_final=True))

        lines = figures.lines
        self._add("row", (units_of_label(line.label, currency) for line in lines), figures.line)
        columns = [[self._of_path(path, part.table) for path in part.paths] for part in figures.parts]
        self._add("column", (units for each in columns for units in each), figures.column)
        sections = (_first(units_of_label(text, currency) for text in reversed(line.sections)) for line in lines)
        self._add("section", sections, figures.line)
        self._add("heading", (units for part in figures.parts for units in self._of_headings(part)), figures.line)
        tables: list[OfTable] = []
        for part, own in zip(figures.parts, columns, strict=True):
            tables.append(self._of_table(part, own, tables[-1] if tables else None))
        for place, stated in zip(OfTable._fields, zip(*tables, strict=True), strict=True):
            self._add(place, stated, figures.part)
        self.units = list(self._numbers)

    def map(self, place: str, values: Iterable[float]) -> Array:
        """Given one value for each of `units`, the value for each figure."""
        return np.asarray(np.array(list(values))[self.at[place]])

    def _add(self, place: str, stated: Iterable[Units | None], index: Array) -> None:
        self.at[place] = np.array([self._number(units) if units else 0 for units in stated], int)[index]

    def _number(self, units: Units) -> int:
        return self._numbers.setdefault(units, len(self._numbers))

    def _read(self, line: str | None) -> Units | None:
        return read_units(line, self._currency) if line else None

    def _of_path(self, path: Path, table: Table) -> Units | None:
        units = _merged(map(self._read, reversed(path)))
        return None if table.is_context_set and table.unit and units and not units.unit else units

    def _of_headings(self, part: Part) -> Iterator[Units | None]:
        """For each line, the last row above it that has no figures and is nothing but a unit line."""
        last = None
        for line in part.panel.lines:
            if line.figures:
                yield last
            elif line.label.startswith(("(", "（")):
                last = self._read(line.label) or last

    def _of_table(self, part: Part, columns: list[Units | None], before: OfTable | None) -> OfTable:
        around = part.around
        own = _merged(map(self._read, (*map(unit_line, part.panel.titles), around.unit_line)))
        header = _first(units for units in columns if units and (units.scale or 1) > 1)
        earlier = before.table or before.header or before.earlier if before and around.is_sequel else None
        earlier = earlier or _merged(self._read(unit_line(text)) for text in around.earlier)
        return OfTable(own, header, earlier, *map(self._read, (around.page_line, around.standing, around.declared)))


def _first(stated: Iterable[Units | None]) -> Units | None:
    return next(filter(None, stated), None)


def _merged(stated: Iterable[Units | None]) -> Units | None:
    """The nearest that speaks of scale, with the currency of another if it names none."""
    every = [units for units in stated if units]
    units = next((each for each in every if each.is_final), every[0] if every else None)
    if units and not units.currency and not units.unit:
        return units._replace(currency=next((each.currency for each in every if each.currency), None))
    return units
