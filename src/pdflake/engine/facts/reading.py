"""The step that gives a document's finished tables their values, units and facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Context, Decimal

from pdflake.core.settings.facts import FactSettings
from pdflake.core.text.lines import join_lines
from pdflake.core.text.numbers import MAX_WHOLE_DIGITS
from pdflake.core.types import Cell, Document, Fact, Table
from pdflake.engine.facts.confidence import Rating, rate
from pdflake.engine.facts.fields.choosing import Predictor
from pdflake.engine.facts.fields.deciding import Fields, decide
from pdflake.engine.facts.figures import Figures, Part
from pdflake.engine.facts.units import unit_line
from pdflake.engine.facts.values import as_printed, is_nil, read_values, reread_values
from pdflake.engine.facts.witnesses import Witnesses
from pdflake.engine.models.trees import probability

PATH_JOINER = " > "
# Wide enough for any value times any scale, so that an amount is never rounded.
EXACT = Context(prec=60)
ZERO = Decimal(0)
DEFAULTS = FactSettings()
UNRATED = Rating()

# A figure's value, scale, unit, amount, end and length.
Meaning = tuple[Decimal, int | None, str | None, Decimal | None, date | None, int | None]


def read_figures(document: Document) -> Figures:
    """Cell texts come with their line breaks, which keep two stacked numbers from being read as one, and lose them."""
    read_values(document)
    for table in document.tables:
        for cell in table.cells:
            if "\n" in cell.text:
                cell.text = join_lines(cell.text.split("\n"))
    return Figures(document)


def discrepancies(figures: Figures) -> dict[int, Decimal | None]:
    """Of each total that was tested, by the `id` of its cell."""
    gaps: dict[int, Decimal | None] = {id(each.cell): ZERO for each in figures.sums.held}
    return gaps | {id(each.cell): _storable((each.cell.value or 0) - each.parts) for each in figures.sums.failed}


def refresh_table(document: Document, table: Table, changed: Iterable[Cell], settings: FactSettings = DEFAULTS) -> None:
    """After a correction: read the values of the `changed` cells again, and then the table's facts.

    The document may be one rebuilt from the lake. It needs its blocks, of which one must show the table.
    """
    reread_values(document, table, changed)
    for cell in (cell for each in document.tables if each is not table for cell in each.cells if cell.value):
        cell.value = as_printed(cell)
    describe_tables(document, [table], settings)


def describe_tables(
    document: Document, tables: Iterable[Table], settings: FactSettings = DEFAULTS, predict: Predictor = probability
) -> None:
    """Set `unit` and `facts` on tables that have their values. The document's other tables are witnesses."""
    add_facts(Figures(document), tables, settings, predict)


def add_facts(
    figures: Figures, tables: Iterable[Table], settings: FactSettings = DEFAULTS, predict: Predictor = probability
) -> None:
    """The same, from figures that have been read. Their tables must be rated, since a number inherits their risk."""
    wanted = set(map(id, tables))
    read: dict[int, tuple[Meaning, Rating]] = {}  # by the `id` of the cell
    if figures.cells:
        witnesses = Witnesses(figures)
        fields = decide(figures, witnesses, predict)
        ratings = rate(figures, witnesses, fields, predict, settings)
        read = dict(zip(figures.index, zip(_meanings(figures, fields), ratings, strict=True), strict=True))
    gaps = discrepancies(figures)
    parts: defaultdict[int, list[Part]] = defaultdict(list)
    for part in figures.parts:
        parts[id(part.table)].append(part)
    for table, around in figures.tables:
        if id(table) in wanted:
            table.facts = [fact for part in parts[id(table)] for fact in _facts(part, read, gaps)]
            if table.is_context_set:
                continue
            titles = (unit_line(title) for part in parts[id(table)] for title in part.panel.titles)
            is_scaled = any(fact.scale and fact.unit != "percent" for fact in table.facts)
            further = around.page_line or around.standing if is_scaled else None
            table.unit = around.unit_line or next(filter(None, titles), further)


def _meanings(figures: Figures, fields: Fields) -> Iterator[Meaning]:
    ends = {day: date.fromordinal(day) if day else None for day in set(fields.end.value.tolist())}
    chosen = (each.value.astype(int).tolist() for each in (fields.scale, fields.end, fields.months))
    for value, unit, digits, end, months in zip(figures.values, fields.unit, *chosen, strict=True):
        scale = 10 ** (digits - 1) if digits else None
        yield (
            value,
            scale,
            unit,
            value if scale == 1 else _amount(value, scale),
            ends[end],
            months if months > 0 else None,
        )


def _facts(part: Part, read: dict[int, tuple[Meaning, Rating]], gaps: dict[int, Decimal | None]) -> Iterator[Fact]:
    paths = {col: PATH_JOINER.join(path) or None for col, path in part.panel.paths.items()}
    for line in part.panel.lines:
        label, row_path = line.label or None, PATH_JOINER.join(line.sections) or None
        for cell in line.cells:
            if found := read.get(id(cell)):
                meaning, rating = found
            elif cell.value is not None:  # a number among the labels, or a year in a header
                meaning, rating = (cell.value, None, None, None, None, None), UNRATED
            else:
                continue
            yield Fact(
                cell.page, cell.row, cell.col, label, row_path, paths.get(cell.col), *meaning, line.is_total,
                not meaning[0] and is_nil(cell.text), gaps.get(id(cell)), *rating,
            )  # fmt: skip


def _amount(value: Decimal, scale: int | None) -> Decimal | None:
    return _storable(EXACT.multiply(value, scale)) if scale else None


def _storable(number: Decimal) -> Decimal | None:
    return number if number.adjusted() < MAX_WHOLE_DIGITS else None
