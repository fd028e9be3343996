"""The step that gives a document's finished tables their values, units and facts."""

from bisect import insort
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal

from pdflake.core.text.lines import join_lines
from pdflake.core.text.numbers import MAX_WHOLE_DIGITS
from pdflake.core.types import Cell, Document, Fact, Table
from pdflake.engine.facts.context import Conventions, Surroundings, surroundings
from pdflake.engine.facts.dating import Dater
from pdflake.engine.facts.hierarchy import set_sections
from pdflake.engine.facts.lines import Line, Panel, panels_of
from pdflake.engine.facts.measures import UNSETTLED, ZERO, Measurer, read_suffixed
from pdflake.engine.facts.periods import UNKNOWN
from pdflake.engine.facts.sums import Sums, check_panel
from pdflake.engine.facts.units import Units, read_units, unit_line
from pdflake.engine.facts.values import is_nil, read_values, reread_values, shown_mark

PATH_JOINER = " > "
# Wide enough for any value times any scale, so that an amount is never rounded.
EXACT = Context(prec=60)


def add_facts(document: Document) -> None:
    """Cell texts come with their line breaks, which keep two stacked numbers from being read as one, and lose them."""
    read_values(document)
    for table in document.tables:
        for cell in table.cells:
            if "\n" in cell.text:
                cell.text = join_lines(cell.text.split("\n"))
    describe_tables(document, document.tables)


def refresh_table(document: Document, table: Table, changed: Iterable[Cell] | None = None) -> None:
    """After a correction: read the values of the `changed` cells again, or of all, and then the table's facts.

    The document may be one rebuilt from the lake. It needs its blocks, of which one must show the table.
    """
    reread_values(document, table, table.cells if changed is None else changed)
    describe_tables(document, [table])


def describe_tables(document: Document, tables: Iterable[Table]) -> None:
    """Set `unit` and `facts` on tables that have their values."""
    conventions, wanted = Conventions(document), set(map(id, tables))
    for table, around in surroundings(document, conventions) if wanted else ():
        if id(table) in wanted:
            _describe(table, around, conventions)


def _describe(table: Table, around: Surroundings, conventions: Conventions) -> None:
    table.unit, table.facts = around.unit_line, []
    if not any(cell.value is not None or (cell.text and read_suffixed(cell.text, ".")) for cell in table.cells):
        return
    for panel in panels_of(table):
        lines = [line for title in panel.titles if (line := unit_line(title))]
        table.unit = table.unit or next(iter(lines), None)
        own = [units for line in (*lines, around.unit_line) if line and (units := read_units(line))]
        standing = read_units(around.standing) if around.standing else None
        measurer = Measurer(panel, own, standing, conventions)
        table.facts += _facts(table, panel, measurer, Dater(panel, around.lead, conventions.report))
    if not table.unit and around.standing and any(fact.scale and fact.unit != "percent" for fact in table.facts):
        table.unit = around.standing


def _facts(table: Table, panel: Panel, measurer: Measurer, dater: Dater) -> Iterator[Fact]:
    sums = Sums()
    check_panel(panel, sums)
    set_sections(panel.lines)
    gaps: dict[int, Decimal | None] = {id(each.cell): ZERO for each in sums.held}
    gaps |= {id(each.cell): _storable((each.cell.value or 0) - each.parts) for each in sums.failed}
    paths = {col: PATH_JOINER.join(path) or None for col, path in panel.paths.items()}
    for line in panel.lines:
        measures = measurer.of(line) if line.figures else {}
        figures = [(cell, cell.value) for cell in line.cells if cell.value is not None]
        for cell, value, units in _suffixed(table, panel, line):
            measures[cell.col] = measurer.of_suffixed(units)
            insort(figures, (cell, value), key=lambda figure: figure[0].col)
        periods = dater.of(line, measures) if measures else {}
        label, row_path = line.label or None, PATH_JOINER.join(line.sections) or None
        for cell, value in figures:
            # A number among the labels, or a year in a header, has neither measure nor period.
            col = cell.col
            (scale, unit), (end, months) = (measures[col], periods[col]) if col in measures else (UNSETTLED, UNKNOWN)
            yield Fact(
                cell.page, cell.row, col, label, row_path, paths.get(col), value, scale, unit,
                value if scale == 1 else _amount(value, scale), end, months, line.is_total,
                not value and is_nil(cell.text), gaps.get(id(cell)),
            )  # fmt: skip


def _suffixed(table: Table, panel: Panel, line: Line) -> Iterator[tuple[Cell, Decimal, Units]]:
    """Figures such as "$5.2 million". Their cells have no value, since it would be on another scale than its column."""
    for cell in line.cells:
        if cell.text and cell.value is None and cell.col >= panel.first_figure and read_suffixed(cell.text, "."):
            mark = None if read_suffixed(cell.text, None) else shown_mark(table.cells)
            if found := read_suffixed(cell.text, mark):
                yield cell, *found


def _amount(value: Decimal, scale: int | None) -> Decimal | None:
    return _storable(EXACT.multiply(value, scale)) if scale else None


def _storable(number: Decimal) -> Decimal | None:
    return number if number.adjusted() < MAX_WHOLE_DIGITS else None
