"""Turning a table's period columns into rows, each with its fact."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pdflake.core.types import Document, Fact, Table
from pdflake.engine.facts.reading import describe_tables
from pdflake.engine.facts.values import as_printed
from pdflake.runs.harvest.outcome import MisfitError
from pdflake.runs.harvest.pages.reading import Pages
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.tables.grid import Row
from pdflake.runs.harvest.tables.headers import Header

Facts = dict[int, Fact]  # by the `id` of the cell


def facts_in_context(tables: list[Table], document: Document, pages: Pages) -> Facts:
    """The cover's reporting period and an "amounts in thousands" pages back bear on the figures too."""
    cells = {(table.table_id, cell.row, cell.col): cell for table in tables for cell in table.cells}
    for cell in cells.values():
        cell.value = as_printed(cell)
    earlier = pages.sketches(range(1, document.pages[0].number))
    describe_tables(replace(document, pages=[*earlier, *document.pages]), tables)
    return {id(cells[table.table_id, fact.row, fact.col]): fact for table in tables for fact in table.facts}


def unpivoted(row: Row, header: Header, facts: Facts, recipe: Recipe) -> Iterator[dict[str, Any]]:
    """One record for each figure of the row that stands under a period. Raises `MisfitError`."""
    for heading in header.periods:
        for cell in row.within(heading.span) if len(row.distinct) > 1 else ():
            fact = facts.get(id(cell))
            if cell.col < heading.span.start or not (fact or any(map(str.isdigit, cell.text))):
                continue
            if not fact:
                raise MisfitError(f'page {row.page}: "{cell.text}" under "{heading.text}" is not a number', "value")
            if fact.column_path is None:
                raise MisfitError(f"page {row.page}: some rows could not be joined to the table's header", "value")
            yield {name: fact.column_path if name == "period" else getattr(fact, name) for name in recipe.unpivoted}
