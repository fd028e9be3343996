"""What a reviewer asks for, and making sure that it lands on what they saw."""

import hashlib
from collections.abc import Sequence
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from pdflake.core.errors import UsageError
from pdflake.core.types import Block, Box, Cell, Document, Page, Table, Word
from pdflake.engine.document.corrections import grid

# In characters: many times the text of a page, and many times the longest caption.
LONGEST_TEXT, LONGEST_LINE = 100_000, 2_000


class Edit(BaseModel):
    """`row` and `col` are the first position chosen, and `rows` and `cols` how many.

    With `was`, the cell or block is the one that has that text at `page` and `box`, however it is now numbered. With
    `digest`, the table must be as it was when `digest_of` gave that.
    """

    model_config = ConfigDict(extra="forbid")

    kind: str
    table_id: str = ""
    row: int = 0
    col: int = 0
    rows: int = Field(default=1, ge=0)
    cols: int = Field(default=1, ge=1)
    text: str = Field(default="", max_length=LONGEST_TEXT)
    page: int = 1
    block: int = Field(default=0, ge=0)
    candidate: int = Field(default=0, ge=0)
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] = (0, 0, 0, 0)
    caption: str = Field(default="", max_length=LONGEST_LINE)
    unit: str = Field(default="", max_length=LONGEST_LINE)
    period: str = Field(default="", max_length=LONGEST_LINE)
    was: str | None = None
    digest: str | None = None

    @classmethod
    def of_cell(cls, table_id: str, row: int, col: int, text: str) -> "Edit":
        if len(text) > LONGEST_TEXT:
            raise UsageError(f"a cell's text may have up to {LONGEST_TEXT:,} characters")
        return cls(kind="cell", table_id=table_id, row=row, col=col, text=text)

    @property
    def area(self) -> grid.Area:
        return grid.Area(self.row, self.col, self.row + max(self.rows, 1), self.col + self.cols)


class Source(Protocol):
    """The file that the document was read from."""

    def words(self, page: int) -> Sequence[Word]:
        """The page's words, or none if the file has gone."""

    def table(self, page: int, box: Box) -> Table | None:
        """The table that the words in the box make."""


class NoSource:
    def words(self, page: int) -> Sequence[Word]:
        return ()

    def table(self, page: int, box: Box) -> Table | None:
        return None


def digest_of(table: Table) -> str:
    cells = [(cell.page, *grid.Area.of(cell), cell.role, cell.text) for cell in table.cells]
    return hashlib.sha256(ascii(cells).encode()).hexdigest()[:16]


def page_of(document: Document, number: int) -> Page:
    """A page that was not stored is an empty one, on which nothing fits."""
    return next((page for page in document.pages if page.number == number), None) or Page(number, 0, 0)


def chosen_block(document: Document, edit: Edit) -> Block:
    blocks = page_of(document, edit.page).blocks
    if edit.was is not None:
        seen = [block for block in blocks if not block.table and (block.box, block.text) == (edit.box, edit.was)]
        if len(seen) != 1:
            raise UsageError("that text has changed since you saw it")
        return seen[0]
    if edit.block >= len(blocks) or blocks[edit.block].table:
        raise UsageError(f"page {edit.page} has no block of text numbered {edit.block}")
    return blocks[edit.block]


def chosen_cell(document: Document, edit: Edit) -> tuple[Table, Cell]:
    if edit.was is not None:
        return _seen_cell(document, edit)
    table = next((table for table in document.tables if table.table_id == edit.table_id), None)
    if not table:
        raise UsageError(f"there is no table {edit.table_id}")
    if edit.digest not in (None, digest_of(table)):
        raise UsageError("the table has changed since you saw it")
    cell = grid.cell_at(table.cells, edit.row, edit.col)
    if not cell or edit.row + edit.rows > table.n_rows or edit.col + edit.cols > table.n_cols:
        raise UsageError(
            f"table {table.table_id} has rows 0 to {table.n_rows - 1} and columns 0 to {table.n_cols - 1}, "
            f"so row {edit.row + max(edit.rows - 1, 0)}, column {edit.col + edit.cols - 1} is not in it"
        )
    return table, cell


def _seen_cell(document: Document, edit: Edit) -> tuple[Table, Cell]:
    wanted = edit.page, edit.box, edit.was
    seen = [(table, c) for table in document.tables for c in table.cells if (c.page, c.box, c.text) == wanted]
    if len(seen) > 1:  # cells with one box can be told apart only in a table that has not changed
        seen = [(t, c) for t, c in seen if (c.row, c.col) == (edit.row, edit.col) and digest_of(t) == edit.digest]
    if not seen:
        raise UsageError("that cell has changed since you saw it")
    return seen[0]
