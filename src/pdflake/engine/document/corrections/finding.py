"""Finding a cell, a block or a table again in any reading of its document, by its place and its text."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pdflake.core.types import Block, Box, Cell, Document, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.correction import Correction

Texted = TypeVar("Texted", Cell, Block)

_SLIGHT = re.compile(r"(?<=[^\W\d])- ?(?=\w)|(?<=\d)- ?(?=[^\W\d])|• ")


def wording(text: str) -> str:
    """Without what one release may read otherwise than another: a hyphen between words, and a drawn bullet."""
    return _SLIGHT.sub("", text)


def find_block(blocks: Iterable[Block], box: Box, text: str) -> Block | None:
    found = _matches(blocks, box, text)
    return found[0] if len(found) == 1 else None


def find_cell(document: Document, correction: Correction, text: str) -> tuple[Table, Cell] | None:
    """The one cell with this text in the correction's place."""
    assert correction.patch.box
    owners = {id(c): (table, c) for table in document.tables for c in table.cells if c.page == correction.page}
    found = _matches((cell for _, cell in owners.values()), correction.patch.box, text)
    if len(found) > 1:
        found = [cell for cell in found if (cell.row, cell.col) == (correction.row, correction.col)]
    return owners[id(found[0])] if len(found) == 1 else None


def find_table(document: Document, wanted: Table, *, roles: bool) -> Table | None:
    """The table with the same cells, in the same place."""

    def shape(table: Table) -> list[tuple[object, ...]]:
        return [(cell.page, *grid.Area.of(cell), wording(cell.text), roles and cell.role) for cell in table.cells]

    def opening(table: Table) -> Box:
        return grid.box_on(table.cells, table.cells[0].page)

    alike = [table for table in document.tables if len(table.cells) == len(wanted.cells)]
    return next((t for t in alike if shape(t) == shape(wanted) and opening(wanted).holds(opening(t))), None)


def find_table_at(document: Document, page: int, box: Box) -> Table | None:
    """The one table in this place, whatever its cells are."""
    here = [(t, grid.box_on(t.cells, page)) for t in document.tables if any(c.page == page for c in t.cells)]
    found = [table for table, own in here if own.holds(box) and box.holds(own)]
    return found[0] if len(found) == 1 else None


def _matches(items: Iterable[Texted], box: Box, text: str) -> list[Texted]:
    """With no text to go by, the place must match more closely."""
    agree = any if text else all
    placed = [item for item in items if agree([box.holds(item.box), item.box.holds(box)])]
    found = [item for item in placed if wording(item.text) == wording(text)]
    return [item for item in found if item.box == box] if len(found) > 1 else found
