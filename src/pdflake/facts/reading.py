"""The step that gives a document's finished tables their values and units."""

from pdflake.facts.values import read_values
from pdflake.model import Block, Document, Table
from pdflake.tables.wording import UNIT
from pdflake.text.lines import join_lines

# How many blocks above a table may hold its unit line.
BLOCKS_ABOVE = 4
# In characters: a longer block is a paragraph.
LONGEST_UNIT_LINE = 100


def add_facts(document: Document) -> None:
    """Cell texts come with their line breaks, which keep two stacked numbers from being read as one, and lose them."""
    read_values(document)
    for table in document.tables:
        for cell in table.cells:
            if "\n" in cell.text:
                cell.text = join_lines(cell.text.split("\n"))
    for page in document.pages:
        for index, block in enumerate(page.blocks):
            if block.table and block.table.page_start == page.number:
                block.table.unit = _unit_line(block.table, page.blocks[max(index - BLOCKS_ABOVE, 0) : index])


def _unit_line(table: Table, above: list[Block]) -> str | None:
    for block in reversed(above):
        if block.table or len(block.text) > LONGEST_UNIT_LINE:
            break
        if (unit := UNIT.search(block.text)) and unit.end() == len(block.text):
            return unit[0]
    unit = UNIT.search(table.caption or "")
    return unit[0] if unit and unit[0][0] in "([（" else None
