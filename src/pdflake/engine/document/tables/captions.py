"""The caption and notes that stand around a table."""

import re

from pdflake.core.types import Block, Table
from pdflake.engine.tables.wording import CAPTION, FIGURE, NOTE, TICK_BOX, UNIT

# In points: how far from the table, or from the next such block, a caption or a note may stand.
REACH = 36.0
# In characters: a longer block is a paragraph, however it begins.
LONGEST_CAPTION = 300
LONGEST_TITLE = 100
# How many blocks above a table are looked at: there may be a unit line and a line of tick boxes under the title.
BLOCKS_ABOVE = 4

# "Table 2 shows", as against "Table 2 Sales".
MENTION = re.compile(r"\S+ \S*\w,? [a-zа-я]+ ")
MARKED = re.compile(r"\(?[a-z\d]\)?\s|[¹²³⁴⁵⁶⁷⁸⁹]")


def describe(table: Table, above: list[Block], below: list[Block]) -> None:
    """`above` ends with the table's first block, and `below` begins with its last."""
    title = None
    passed: list[str] = []
    for block in _neighbours(above[::-1])[:BLOCKS_ABOVE]:
        text = " ".join(block.text.split())
        if _is_caption(block, text):
            block.kind = "caption"
            table.caption = " ".join([text, *passed[::-1]])
            break
        if (unit := UNIT.search(text)) and unit.end() == len(text) and len(text) < LONGEST_TITLE:
            continue
        if len(text) > LONGEST_TITLE or NOTE.match(text):
            break
        if not TICK_BOX.match(text):
            if not passed and (block.kind == "heading" or block.bold):
                title = text
            passed.append(text)
    notes: list[str] = []
    for block in _neighbours(below):
        text = " ".join(block.text.split())
        if not table.caption and not notes and _is_caption(block, text) and not _leads_a_table(block, below):
            block.kind, table.caption = "caption", text
        elif NOTE.match(text) or (
            (notes or block.kind == "footnote") and MARKED.match(text) and block.kind != "heading"
        ):
            notes.append(text)
        else:
            break
    table.caption = table.caption or title
    table.notes = "\n".join(notes) or None


def _neighbours(blocks: list[Block]) -> list[Block]:
    """The blocks of text that follow the first one closely, going up or down."""
    found = []
    table = edge = blocks[0].box
    for block in blocks[1:]:
        box = block.box
        gap = max(box.y0 - edge.y1, edge.y0 - box.y1)
        if block.table or block.kind == "figure" or gap > REACH or box.x0 > table.x1 or box.x1 < table.x0 - 3 * REACH:
            break
        found.append(block)
        edge = box
    return found


def _is_caption(block: Block, text: str) -> bool:
    if len(text) > LONGEST_CAPTION or FIGURE.match(text) or NOTE.match(text):
        return False
    return bool(CAPTION.match(text)) and (block.kind == "caption" or not MENTION.match(text))


def _leads_a_table(caption: Block, blocks: list[Block]) -> bool:
    """Whether the next table is nearer to a caption than the table above it is."""
    following = next((block for block in blocks[1:] if block.table), None)
    return following is not None and 0 <= following.box.y0 - caption.box.y1 < caption.box.y0 - blocks[0].box.y1
