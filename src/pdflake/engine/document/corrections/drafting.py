"""From what a reviewer asks for to a correction. The document is only read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from pdflake.core.errors import UsageError
from pdflake.core.types import Box, Cell, Document, Table
from pdflake.engine.document.corrections import grid, restructuring
from pdflake.engine.document.corrections.accepting import edited_finding, fact_of, is_accepted, meaning_of
from pdflake.engine.document.corrections.correction import ACCEPTING_KINDS, KINDS, Context, Correction, Excerpt, Patch
from pdflake.engine.document.corrections.edit import Edit, Source, chosen_block, chosen_cell, page_of
from pdflake.engine.document.corrections.excerpts import excerpt
from pdflake.engine.document.corrections.splitting import split_cells, split_columns, split_rows


def draft(
    document: Document, edit: Edit, source: Source, earlier: Sequence[Correction] = (), flagged: Collection[str] = ()
) -> Correction:
    """Raises `UsageError` if the edit makes no sense, changes nothing, or would lose text.

    `earlier` are the document's corrections, and `flagged` the ids of its tables that are in the queue.
    """
    if edit.kind not in KINDS:
        raise UsageError(f"{edit.kind} is not a kind of correction; use one of {', '.join(KINDS)}")
    if edit.kind == "block":
        block = chosen_block(document, edit)
        made = Correction(document.doc_id, edit.page, "block", block.text, edit.text.strip(), Patch(block.box))
    elif edit.kind == "add_table":
        made = _add_table(document, edit, source, earlier)
    else:
        table, cell = chosen_cell(document, edit)
        made = _edit_table(document, table, cell, edit, source, earlier)
        made = replace(made, table_id=table.table_id, row=cell.row, col=cell.col)
        if edit.kind in ("cell", "describe_table") and table.table_id in flagged:
            made.patch.new.findings.append(edited_finding(table, cell.page))
    old, new = made.patch.old, made.patch.new
    if made.before == made.after and _shapes(old) == _shapes(new) and edit.kind not in ACCEPTING_KINDS:
        raise UsageError("that changes nothing")
    if edit.kind not in ("clear_cells", "delete_rows") and restructuring.lost_characters(made.patch):
        raise UsageError("that would lose some of the page's text")
    return made


def _edit_table(
    document: Document, table: Table, cell: Cell, edit: Edit, source: Source, earlier: Sequence[Correction]
) -> Correction:
    def made(before: str, after: str, patch: Patch) -> Correction:
        return Correction(document.doc_id, cell.page, edit.kind, before, after, patch)

    if edit.kind == "cell":
        return made(cell.text, _one_line(edit.text), Patch(cell.box))
    if edit.kind == "accept_number":
        if not (fact := fact_of(table, cell)):
            raise UsageError("that cell has no number, or its table has just been edited and is being read again")
        if is_accepted(fact.verified_by):
            raise UsageError("that number has been accepted already")
        return made(cell.text, str(meaning := meaning_of(fact)), Patch(cell.box, meaning=meaning))
    if edit.kind == "describe_table":
        contexts = Context.of(table), _context(table, edit)
        return made(str(contexts[0]), str(contexts[1]), Patch(grid.box_on(table.cells, cell.page), contexts=contexts))
    if edit.kind == "accept_table":
        patch = Patch(None, excerpt(document, [table]), excerpt(document, [table]))
    elif edit.kind == "drop_table":
        patch = restructuring.as_paragraphs(document, table)
    elif edit.kind == "pick_grid":
        patch = restructuring.with_reading(document, _alternative(table, edit.candidate), earlier)
    elif edit.kind == "join_tables":
        below = _next_table(document, table)
        patch = restructuring.with_grids(document, cell.page, [table, below], [grid.join(table.cells, below.cells)])
    else:
        patch = restructuring.with_grids(document, cell.page, [table], _new_grids(table.cells, edit, source))
    return _structural(document, edit.kind, cell.page, patch)


def _new_grids(cells: list[Cell], edit: Edit, source: Source) -> Sequence[list[Cell]]:
    area = edit.area
    if edit.kind == "split_table":
        if not edit.row:
            raise UsageError("choose the row at which the second table starts")
        return grid.split(cells, edit.row)
    if edit.kind == "delete_rows" and (area.top, area.bottom) == (0, grid.extent(cells).bottom):
        raise UsageError("a table needs at least one row; if it is no table, say that instead")
    ways: dict[str, Callable[[], list[Cell]]] = {
        "merge_rows": lambda: grid.merge_rows(cells, area.top, area.bottom),
        "merge_columns": lambda: grid.merge_columns(cells, area.left, area.right),
        "merge_cells": lambda: grid.merge(cells, [area]),
        "split_row": lambda: split_rows(cells, area, source.words),
        "split_column": lambda: split_columns(cells, area, source.words),
        "split_cell": lambda: split_cells(cells, area, source.words),
        "insert_row": lambda: grid.with_empty_row(cells, edit.row + edit.rows, below=bool(edit.rows)),
        "delete_rows": lambda: grid.without_rows(cells, area.top, area.bottom),
        "clear_cells": lambda: [replace(cell, text="") if area.meets(cell) else cell for cell in cells],
        "header": lambda: grid.with_header(cells, edit.row + edit.rows),
    }
    return [ways[edit.kind]()]


def _add_table(document: Document, edit: Edit, source: Source, earlier: Sequence[Correction]) -> Correction:
    if not page_of(document, edit.page).width or not (part := source.table(edit.page, Box(*edit.box))):
        raise UsageError("no rows and columns were found in that box; draw it around the whole table")
    patch = restructuring.with_reading(document, part, earlier)
    middle = grid.box_on(part.cells, edit.page)
    made = next((p.table_id for p in patch.new.blocks if p.table_id and p.block.box.holds(middle)), None)
    return replace(_structural(document, "add_table", edit.page, patch), table_id=made)


def _context(table: Table, edit: Edit) -> Context:
    caption, unit, period = (_one_line(text) or None for text in (edit.caption, edit.unit, edit.period))
    return Context(caption, unit, period, table.is_context_set or (unit, period) != (table.unit, table.period))


def _alternative(table: Table, index: int) -> Table:
    if index >= len(table.alternatives):
        raise UsageError(f"table {table.table_id} has {len(table.alternatives)} other grids to pick from")
    return table.alternatives[index]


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


def _structural(document: Document, kind: str, page: int, patch: Patch) -> Correction:
    before, after = ("\n\n".join(placed.block.text for placed in each.blocks) for each in (patch.old, patch.new))
    return Correction(document.doc_id, page, kind, before, after, patch)


def _shapes(excerpt: Excerpt) -> list[list[tuple[object, ...]]]:
    return [[(*grid.Area.of(cell), cell.role) for cell in table.cells] for table in excerpt.tables]


def _one_line(text: str) -> str:
    """Tabs and line breaks are what separates cells and rows in a page's text."""
    return " ".join(text.split())
