"""Picking a table's columns by where they are and what they hold, for those that have no header to go by."""

from pdflake.core.text.dates import find_dates, fold
from pdflake.engine.facts.periods import read_clues
from pdflake.runs.harvest.recipe import Column
from pdflake.runs.harvest.tables.grid import Heading, Row

# A column is of a kind if at least this share of its filled cells are.
MOSTLY = 0.6


def printed_columns(headings: list[Heading], body: list[Row]) -> list[Heading]:
    """Without spacer columns, and those that hold only a currency sign."""
    return [each for each in headings if each.path or any(map(str.isalnum, "".join(_texts(each, body))))]


def pick(column: Column, printed: list[Heading], body: list[Row]) -> Heading | None:
    fitting = [heading for heading in printed if _is_of_kind(heading, column, body)]
    fitting = fitting[:1] if column.kind == "label" else fitting
    position = column.position or 1
    index = position - 1 if position > 0 else len(fitting) + position
    return fitting[index] if 0 <= index < len(fitting) else None


def is_period(heading: Heading) -> bool:
    clues = read_clues(" ".join(heading.path))
    return clues.names_a_time and not clues.is_comparison


def _is_of_kind(heading: Heading, column: Column, body: list[Row]) -> bool:
    if column.kind is None:
        return True
    cells = [cell for row in body if len(row.distinct) > 1 for cell in row.within(heading.span)]
    numbers = sum(cell.value is not None for cell in cells)
    if column.kind == "number":
        return bool(cells) and numbers >= MOSTLY * len(cells)
    dates = sum(len(cell.text) < 24 and bool(find_dates(fold(cell.text))) for cell in cells)
    if column.kind == "date":
        return (bool(cells) and dates >= MOSTLY * len(cells)) or (column.type != "date" and is_period(heading))
    return sum(cell.value is None and any(map(str.isalpha, cell.text)) for cell in cells) - dates > len(cells) / 2


def _texts(heading: Heading, body: list[Row]) -> list[str]:
    return [cell.text for row in body for cell in row.within(heading.span) if cell.col_span <= len(heading.span)]
