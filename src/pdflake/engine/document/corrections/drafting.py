"""From what a reviewer asks for to a correction. The document is only read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from pdflake.core.errors import UsageError
from pdflake.core.ids import table_id
from pdflake.core.text.lines import group_lines, join_lines, line_text
from pdflake.core.types import Block, Box, Cell, Document, Table, Word
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.applying import excerpt, page_of
from pdflake.engine.document.corrections.correction import KINDS, Correction, Excerpt, Patch, Placed
from pdflake.engine.document.corrections.splitting import split_cell, split_line

# In characters: many times the text of a page.
LONGEST_TEXT = 100_000
# The `method` of a table whose grid a person has set.
BY_REVIEW = "review"


class Edit(BaseModel):
    """`row` and `col` are the first position chosen, and `rows` and `cols` how many."""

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

    @classmethod
    def of_cell(cls, table_id: str, row: int, col: int, text: str) -> "Edit":
        if len(text) > LONGEST_TEXT:
            raise UsageError(f"a cell's text may have up to {LONGEST_TEXT:,} characters")
        return cls(kind="cell", table_id=table_id, row=row, col=col, text=text)


class Source(Protocol):
    """The file that the document was read from."""

    def words(self, page: int) -> Sequence[Word]:
        """The page's words, or none if they are not to be had quickly."""

    def table(self, page: int, box: Box) -> tuple[Table | None, Sequence[Word]]:
        """The table that the words in the box make, and all the page's words."""


class NoSource:
    def words(self, page: int) -> Sequence[Word]:
        return ()

    def table(self, page: int, box: Box) -> tuple[Table | None, Sequence[Word]]:
        return None, ()


def draft(document: Document, edit: Edit, source: Source) -> Correction:
    """Raises `UsageError` if the edit makes no sense, or changes nothing."""
    if edit.kind not in KINDS:
        raise UsageError(f"{edit.kind} is not a kind of correction; use one of {', '.join(KINDS)}")
    if edit.kind == "block":
        correction = _edit_block(document, edit)
    elif edit.kind == "add_table":
        correction = _add_table(document, edit, source)
    else:
        correction = _edit_table(document, edit, source)
    old, new = correction.patch.old, correction.patch.new
    if correction.before == correction.after and _shapes(old) == _shapes(new):
        raise UsageError("that changes nothing")
    return correction


def _edit_block(document: Document, edit: Edit) -> Correction:
    blocks = page_of(document, edit.page).blocks
    if edit.block >= len(blocks) or blocks[edit.block].table:
        raise UsageError(f"page {edit.page} has no block of text numbered {edit.block}")
    block = blocks[edit.block]
    return Correction(document.doc_id, edit.page, "block", block.text, edit.text.strip(), Patch(block.box))


def _edit_table(document: Document, edit: Edit, source: Source) -> Correction:
    table = next((table for table in document.tables if table.table_id == edit.table_id), None)
    if not table:
        raise UsageError(f"there is no table {edit.table_id}")
    cell = grid.cell_at(table.cells, edit.row, edit.col)
    if not cell or edit.row + edit.rows > table.n_rows or edit.col + edit.cols > table.n_cols:
        raise UsageError(
            f"table {table.table_id} has rows 0 to {table.n_rows - 1} and columns 0 to {table.n_cols - 1}, "
            f"so row {edit.row + max(edit.rows - 1, 0)}, column {edit.col + edit.cols - 1} is not in it"
        )
    if edit.kind == "cell":
        # Tabs and line breaks are what separates cells and rows in a page's text.
        text = " ".join(edit.text.split())
        made = Correction(document.doc_id, cell.page, "cell", cell.text, text, Patch(cell.box))
    elif edit.kind == "drop_table":
        made = _drop_table(document, table, cell.page)
    elif edit.kind == "join_tables":
        below = _next_table(document, table)
        made = _regrid(document, edit.kind, cell.page, [table, below], [grid.join(table.cells, below.cells)])
    elif edit.kind == "split_table":
        if not edit.row:
            raise UsageError("choose the row at which the second table starts")
        made = _regrid(document, edit.kind, cell.page, [table], grid.split(table.cells, edit.row))
    else:
        made = _regrid(document, edit.kind, cell.page, [table], [_new_cells(table, cell, edit, source)])
    return replace(made, table_id=table.table_id, row=cell.row, col=cell.col)


def _new_cells(table: Table, cell: Cell, edit: Edit, source: Source) -> list[Cell]:
    cells, area = table.cells, grid.Area(edit.row, edit.col, edit.row + max(edit.rows, 1), edit.col + edit.cols)
    ways: dict[str, Callable[[], list[Cell]]] = {
        "merge_rows": lambda: grid.merge_rows(cells, area.top, area.bottom),
        "merge_columns": lambda: grid.merge_columns(cells, area.left, area.right),
        "merge_cells": lambda: grid.merge(cells, [area]),
        "split_row": lambda: split_line(cells, "row", edit.row, source.words),
        "split_column": lambda: split_line(cells, "col", edit.col, source.words),
        "split_cell": lambda: split_cell(cells, cell, source.words),
        "header": lambda: grid.with_header(cells, edit.row + edit.rows),
        "pick_grid": lambda: _with_part(table, _candidate(table, edit.candidate)),
    }
    return ways[edit.kind]()


def _candidate(table: Table, index: int) -> Table:
    if index >= len(table.alternatives):
        raise UsageError(f"table {table.table_id} has {len(table.alternatives)} other grids to pick from")
    return table.alternatives[index]


def _with_part(table: Table, part: Table) -> list[Cell]:
    """A reading of one page has no more than a guess at the header, which only the table's first page can hold."""
    cells = grid.with_part(table.cells, part.page_start, [_one_line(cell) for cell in part.cells])
    own = part.page_start == table.page_start and grid.header_rows(part.cells)
    return grid.with_header(cells, own or grid.header_rows(table.cells))


def _next_table(document: Document, table: Table) -> Table:
    at = next(at for at, each in enumerate(document.tables) if each is table) + 1
    if at == len(document.tables):
        raise UsageError("no table follows this one")
    below = document.tables[at]
    if below.n_cols != table.n_cols:
        raise UsageError(
            f"this table has {table.n_cols} columns and the next, on page {below.page_start}, has {below.n_cols}; "
            "merge or split columns until they agree"
        )
    return below


def _drop_table(document: Document, table: Table, page: int) -> Correction:
    """Its text stays, as a paragraph on each page."""
    old = excerpt(document, [table])
    blocks = [
        Placed(p.page, p.index, replace(p.block, kind="paragraph", text=" ".join(p.block.text.split())))
        for p in old.blocks
    ]
    return _structural(document, "drop_table", page, old, Excerpt([], blocks))


def _regrid(document: Document, kind: str, page: int, tables: list[Table], grids: Sequence[list[Cell]]) -> Correction:
    old = excerpt(document, tables)
    made = [_reviewed(document, cells, tables if not at else []) for at, cells in enumerate(grids)]
    made[0].alternatives = old.tables[0].alternatives if len(tables) == len(grids) else []
    made[0].notes, made[-1].notes = None, tables[-1].notes
    return _structural(document, kind, page, old, Excerpt(made, _in_place(old, _table_blocks(made))))


def _add_table(document: Document, edit: Edit, source: Source) -> Correction:
    """The new table takes the place of the text, and of any table or part of one, that it covers."""
    page = page_of(document, edit.page)
    part, words = source.table(edit.page, Box(*edit.box)) if page.blocks else (None, ())
    if not part:
        raise UsageError("no rows and columns were found in that box; draw it around the whole table")
    box = Box.around(cell.box for cell in part.cells)
    taken = [word for word in words if box.holds(word.box)]
    covered = [b for b in page.blocks if b.kind != "watermark" and any(b.box.holds(word.box) for word in taken)]
    tables = list({id(block.table): block.table for block in covered if block.table}.values())
    longer = [table for table in tables if table.page_start != table.page_end]
    if len(longer) > 1:
        raise UsageError("that box covers parts of two tables that cross pages; join them first")
    cells = _with_part(longer[0], part) if longer else [_one_line(cell) for cell in part.cells]
    made = _reviewed(document, cells, longer or tables)
    old = excerpt(document, tables, [block for block in covered if not block.table])
    rests = [rest for block in covered for rest in _outside(block, box, words)]
    above = [Placed(page.number, 0, rest) for rest in rests if rest.box.y0 < box.y0]
    below = [Placed(page.number, 0, rest) for rest in rests if rest.box.y0 >= box.y0]
    follows = next((at for at, block in enumerate(page.blocks) if block.box.y0 > box.y0), len(page.blocks))
    new = Excerpt([made], _in_place(old, [*above, *_table_blocks([made]), *below], follows))
    return replace(_structural(document, "add_table", page.number, old, new), table_id=made.table_id)


def _outside(block: Block, box: Box, words: Sequence[Word]) -> list[Block]:
    """What is left of a block above a new table, and beside or below it."""
    own = [word for word in words if block.box.holds(word.box) and not box.holds(word.box)]
    kind = "paragraph" if block.table else block.kind
    sides = [[word for word in own if (word.box.y0 < box.y0) == is_above] for is_above in (True, False)]
    return [
        replace(block, kind=kind, text=text, box=Box.around(word.box for word in side), table=None)
        for side in sides
        if (text := join_lines(map(line_text, group_lines(side))))
    ]


def _reviewed(document: Document, cells: list[Cell], replaced: Sequence[Table]) -> Table:
    """A table with the id, caption and unit of the first that it replaces, and none of the engine's doubts."""
    table = Table([replace(cell, confidence=1.0) for cell in cells], BY_REVIEW, 1.0)
    if replaced:
        first = replaced[0]
        table.table_id, table.caption, table.unit, table.notes = first.table_id, first.caption, first.unit, first.notes
    else:
        table.table_id = table_id(document.doc_id, table, {other.table_id for other in document.tables})
    return table


def _table_blocks(tables: Sequence[Table]) -> list[Placed]:
    return [
        Placed(page, 0, Block("table", grid.as_text(cells), Box.around(cell.box for cell in cells)), table.table_id)
        for table in tables
        for page, cells in grid.by_page(table.cells).items()
    ]


def _in_place(old: Excerpt, blocks: list[Placed], otherwise: int = 0) -> list[Placed]:
    """Put each page's blocks, in order, where the first of the old ones was."""
    firsts = {placed.page: placed for placed in reversed(old.blocks)}
    counts: dict[int, int] = {}
    for placed in blocks:
        first, earlier = firsts.get(placed.page), counts.get(placed.page, 0)
        placed.index, counts[placed.page] = (first.index if first else otherwise) + earlier, earlier + 1
        placed.block.section = placed.block.section or (first.block.section if first else "")
    return sorted(blocks, key=lambda placed: (placed.page, placed.index))


def _structural(document: Document, kind: str, page: int, old: Excerpt, new: Excerpt) -> Correction:
    before, after = ("\n\n".join(placed.block.text for placed in each.blocks) for each in (old, new))
    return Correction(document.doc_id, page, kind, before, after, Patch(None, old, new))


def _shapes(excerpt: Excerpt) -> list[list[tuple[object, ...]]]:
    return [[(*grid.Area.of(cell), cell.role) for cell in table.cells] for table in excerpt.tables]


def _one_line(cell: Cell) -> Cell:
    return replace(cell, text=join_lines(cell.text.split("\n")))
