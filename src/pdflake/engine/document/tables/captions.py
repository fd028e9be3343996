"""The caption and notes that stand around a table."""

import re
from itertools import zip_longest

from pdflake.core.text.marks import TABLE_CAPTION
from pdflake.core.types import Block, Page, Table
from pdflake.engine.document.sections.schemes import number_of
from pdflake.engine.document.tables.titles import STATEMENT_REACH, grouped_lines, kind_of_line
from pdflake.engine.document.vocabulary import may_be_title
from pdflake.engine.tables.wording import NOTE, TICK_BOX, UNIT

# In points: how far from the table, or from the next such block, a caption or a note may stand.
REACH = 36.0
# In characters: a longer block is a paragraph, however it begins.
LONGEST_CAPTION = 300
LONGEST_TITLE = 100
# How many blocks above a table are looked at: a company, dates, a unit line and tick boxes may be under the title.
BLOCKS_ABOVE = 8
# How many of those may be other text, such as the rest of a caption.
MOST_PASSED = 3

# "Table 2 shows", as against "Table 2 Sales".
MENTION = re.compile(r"\S+ \S*\w,? [a-zа-я]+ ")
MARKED = re.compile(r"\(?[a-z\d]\)?\s|[¹²³⁴⁵⁶⁷⁸⁹]")


def describe(table: Table, above: list[Block], below: list[Block], earlier: list[Block]) -> None:
    """`above` ends with the table's first block, and `below` begins with its last.

    `earlier` are the last blocks of the page before, if the table is near the top of its own.
    """
    over = _neighbours(above[::-1], STATEMENT_REACH if any(map(_is_statement, above[:-1])) else REACH)
    if earlier and len(over) == len(above) - 1 and not earlier[-1].table and earlier[-1].kind != "figure":
        over += [earlier[-1], *_neighbours(earlier[::-1])]
    table.caption, title = _caption_above(over)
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
    table.caption = table.caption or _title_in_corner(table) or title or _title_of_statement([*earlier, *above[:-1]])
    table.notes = "\n".join(notes) or None


def _caption_above(blocks: list[Block]) -> tuple[str | None, str | None]:
    """A numbered caption or a statement's title, and failing those the line that heads the table. `blocks` go up."""
    title = None
    passed: list[str] = []
    others = 0
    for block, higher in zip_longest(blocks, blocks[1:]):
        text = " ".join(block.text.split())
        kind = kind_of_line(text)
        if _is_caption(block, text):
            block.kind = "caption"
            return " ".join([text, *passed[::-1]]), None
        if kind == "statement" and (not title or block.kind == "heading"):
            return text, None
        if kind == "other":
            if len(text) > LONGEST_TITLE or NOTE.match(text) or others == MOST_PASSED:
                break
            if not others and (block.kind == "heading" or block.bold or _is_numbered_title(text, higher)):
                title = TICK_BOX.split(text)[0].strip()
            elif (unit := UNIT.search(text)) and unit.end() == len(text):
                continue
            others += 1
        if kind == "other" or not (UNIT.search(text) or TICK_BOX.match(text)):
            passed.append(text)
    return None, title


def _is_numbered_title(text: str, higher: Block | None) -> bool:
    """A numbered line that is no sentence, and not the last item of a list."""
    number, other = number_of(text), number_of(higher.text) if higher else None
    if not number or text.endswith((".", "。", ";", "；")):
        return False
    return not other or number.after(other) != 1


def _is_statement(block: Block) -> bool:
    return block.kind == "heading" and may_be_title(block.text) and kind_of_line(block.text) == "statement"


def _title_in_corner(table: Table) -> str | None:
    """A statement's title that was read as a part of it."""
    texts = [
        " ".join(lines) for cell in table.cells[:2] if may_be_title(cell.text) for lines in grouped_lines(cell.text)
    ]
    return next((text for text in texts if kind_of_line(text) == "statement" and text.count(" ") > 1), None)


def _title_of_statement(above: list[Block]) -> str | None:
    """A table that follows a statement with no title between them is more of it, such as another year's."""
    block = next((b for b in reversed(above) if b.table or kind_of_line(b.text) not in ("qualifier", "company")), None)
    caption = block.table.caption if block and block.table else None
    return caption if caption and kind_of_line(caption) == "statement" else None


def running_title(page: Page, table: Block) -> str | None:
    """A statement's title that is printed as the running header, close over the table."""
    near = [b for b in page.blocks if b.kind == "header" and table.box.y0 - b.box.y1 < STATEMENT_REACH]
    return next((block.text for block in near if kind_of_line(block.text) == "statement"), None)


def _neighbours(blocks: list[Block], reach: float = REACH) -> list[Block]:
    """The blocks of text that follow the first one closely, going up or down."""
    found = []
    table = edge = blocks[0].box
    for block in blocks[1:]:
        box = block.box
        gap = max(box.y0 - edge.y1, edge.y0 - box.y1)
        if block.table or block.kind == "figure" or gap > reach or box.x0 > table.x1 or box.x1 < table.x0 - 3 * REACH:
            break
        found.append(block)
        edge = box
    return found


def _is_caption(block: Block, text: str) -> bool:
    if len(text) > LONGEST_CAPTION or NOTE.match(text):
        return False
    return bool(TABLE_CAPTION.match(text)) and (block.kind == "caption" or not MENTION.match(text))


def _leads_a_table(caption: Block, blocks: list[Block]) -> bool:
    """Whether the next table is nearer to a caption than the table above it is."""
    following = next((block for block in blocks[1:] if block.table), None)
    return following is not None and 0 <= following.box.y0 - caption.box.y1 < caption.box.y0 - blocks[0].box.y1
