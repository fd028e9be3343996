"""Ruled tables that stand so close under one another that they were read as one, with their captions as rows."""

from dataclasses import replace
from itertools import pairwise

from pdflake.core.text.marks import TABLE_CAPTION
from pdflake.core.types import Block, Box, Cell, Page
from pdflake.engine.document.sections.schemes import number_of
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.headers import by_row, has_amounts


def part_stacked_tables(page: Page) -> None:
    if any(isinstance(block.table, Part) and block.table.method == "rules" for block in page.blocks):
        sized = next((block for block in page.blocks if block.size), None)
        page.blocks = [part for block in page.blocks for part in _parted(block, sized.size if sized else 0)]


def _parted(block: Block, size: float) -> list[Block]:
    part = block.table
    if not isinstance(part, Part) or part.method != "rules" or (width := part.n_cols) < 2:
        return [block]
    wide = [cell for cell in part.cells if cell.col_span == width and cell.row and cell.text]
    rows = by_row(part.cells) if wide else {}
    captions = [cell for cell in wide if _is_caption(cell, rows)]
    if not captions:
        return [block]
    blocks = []
    for over, under in pairwise([None, *captions, None]):
        if over:
            blocks.append(Block("paragraph", over.text, over.box, size=size, bold=over.bold))
        start, stop = over.row + over.row_span if over else 0, under.row if under else part.n_rows
        own = [cell for cell in part.cells if start <= cell.row < stop]
        cols = {col: at for at, col in enumerate(sorted({col for c in own for col in (c.col, c.col + c.col_span)}))}
        cells = [
            replace(c, row=c.row - start, col=cols[c.col], col_span=cols[c.col + c.col_span] - cols[c.col]) for c in own
        ]
        room = {} if under else {cols[col]: left for col, left in part.room.items()}
        table = replace(part, cells=cells, room=room, alternatives=[], stray_chars=0 if over else part.stray_chars)
        table.header_rows, table.styled = (None, False) if over else (part.header_rows, part.styled)
        blocks.append(Block("table", "", Box.around(cell.box for cell in cells), table=table))
    return blocks


def _is_caption(cell: Cell, rows: dict[int, list[Cell]]) -> bool:
    """A row across the table, worded like a caption, between amounts and the names of columns."""
    above, below = rows.get(cell.row - 1, []), rows.get(cell.row + cell.row_span, [])
    is_worded = number_of(cell.text) or TABLE_CAPTION.match(cell.text) or cell.text.endswith((":", "："))
    is_header = len(below) > 1 and all(any(map(str.isalpha, other.text)) for other in below[1:])
    further = [rows.get(cell.row + step, []) for step in (2, 3, 4)]
    return bool(is_worded) and has_amounts(above) and is_header and any(map(has_amounts, further))
