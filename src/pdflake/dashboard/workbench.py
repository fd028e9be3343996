"""One page of one document, with all that a reviewer needs beside it; and its tables as files."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import pyarrow.compute as pc
from starlette.responses import Response

from pdflake.core.errors import UsageError
from pdflake.core.types import Cell, Document, Fact, Page, Table
from pdflake.dashboard.session import Session
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.accepting import meaning_of
from pdflake.engine.document.corrections.correction import Correction
from pdflake.engine.document.corrections.edit import digest_of, page_of
from pdflake.export.spreadsheets import FORMULA, sheet_rows, write_csv, write_xlsx
from pdflake.lake.harm import Narrowing, Stakes
from pdflake.lake.reviews import Row, flag_name, is_rejected
from pdflake.runs.review.case import Case
from pdflake.runs.review.flagged_cells import with_cells

PAGE_FIELDS = ("number", "width", "height", "angle", "kind", "route", "method", "confidence", "text")
BLOCK_FIELDS = ("kind", "text", "box", "font", "size")
TABLE_FIELDS = (
    *("table_id", "caption", "unit", "period", "notes", "statement", "method", "confidence"),
    *("n_rows", "n_cols", "page_start", "page_end"),
)
FACT_FIELDS = ("row_label", "column_path", "confidence", "flagged", "doubt", "verified_by")
CELL_FIELDS = ("page", "row", "col", "row_span", "col_span", "role", "text", "box", "confidence")
MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def document(
    session: Session,
    doc: str,
    page: int | None = None,
    table: str = "",
    whole: str = "",
    check: str = "",
    statements: bool = False,
    recipe: str = "",
) -> Row:
    """With no `page`, that of `table` or else of the worst flag. Only this page's rows of it come, unless `whole`."""
    case, reading, corrections = opened(session, doc)
    stakes = session.cache.between_commits(lambda: Stakes(session.cache, case.flags))
    narrowing = Narrowing(check, statements, recipe)
    flags: list[Row] = [
        flag | {"name": flag_name(flag), "is_wanted": narrowing.admits(flag, case.record)}
        for flag in with_cells(stakes.weighed(case.flags, reading.page_count), reading.tables)
    ]
    starts = [each.page_start for each in reading.tables if each.table_id in (table, whole)]
    starts += [flag["page"] or 1 for flag in flags if flag["is_wanted"]]
    shown = page_of(reading, min(max(page or next(iter(starts), 1), 1), reading.page_count))
    tables = [block.table for block in shown.blocks if block.table]
    return case.record | {
        "status": case.status,
        "version": case.version,
        "sources": [name["source"] for name in case.names],
        "is_rejected": is_rejected(flags),
        "pending": len(case.pending),
        "flags": flags,
        "remarks": [row for row in case.checks if row["severity"] == "info" and row["page"] in (None, shown.number)],
        "history": case.history(),
        "page": _page(shown) if shown.width else None,
        "tables": [_table(each, shown.number, bool(whole), corrections) for each in tables],
        "contents": list(map(_about, reading.tables)),
    }


def picture(session: Session, doc: str, page: int) -> Response:
    counts = session.cache.between_commits(session.documents).filter(pc.field("doc_id") == doc)["page_count"]
    if not 1 <= page <= (pc.max(counts).as_py() or 0):
        raise UsageError(f"there is no page {page}")
    # A doc_id stands for the file's bytes, so its pictures never change.
    headers = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(session.source(doc).picture(page), media_type="image/png", headers=headers)


def download(session: Session, doc: str, table: str, form: Literal["csv", "tsv", "xlsx"]) -> Response:
    """The whole table. Text that a spreadsheet would run as a formula stays text."""
    case, reading, _ = opened(session, doc)
    if not (found := next((each for each in reading.tables if each.table_id == table), None)):
        raise UsageError(f"{case.record['file_name']}: there is no table {table}")
    name = f"{Path(case.record['file_name']).stem}.page-{found.page_start}.{form}"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(_as_file(found, form), media_type=MEDIA_TYPES[form], headers=headers)


def opened(session: Session, doc_id: str) -> tuple[Case, Document, list[Correction]]:
    """The document as it stands now. Its reading is kept for the pages that follow, and must not be changed."""

    def load() -> Case:
        case = Case(session.cache, doc_id)
        state = case.reading_version, bool(case.pending)
        read = session.kept(("reading", doc_id), state, lambda: session.actions.case(doc_id, reading=True))
        if case.reading_version != read.reading_version:
            return read
        case.reading = read.reading
        _ = case.flags
        return case

    case = session.cache.between_commits(load)
    return case, *case.reading


def _page(page: Page) -> Row:
    blocks = [
        {name: getattr(block, name) for name in BLOCK_FIELDS} | {"table_id": block.table and block.table.table_id}
        for block in page.blocks
    ]
    return {name: getattr(page, name) for name in PAGE_FIELDS} | {"blocks": blocks}


def _about(table: Table) -> Row:
    flagged = sum(bool(fact.flagged) for fact in table.facts)
    return {name: getattr(table, name) for name in TABLE_FIELDS} | {"flagged": flagged}


def _table(table: Table, page: int, whole: bool, corrections: Sequence[Correction]) -> Row:
    here = [cell for cell in table.cells if cell.page == page]
    typed = [each for each in corrections if each.state == "applied" and each.kind == "cell"]
    edits = {(each.page, each.after, each.patch.box): each.before for each in typed}
    facts = {(fact.row, fact.col): fact for fact in table.facts}
    cells = [
        _cell(cell)
        | {"was": edits.get((cell.page, cell.text, cell.box)), "fact": _fact(facts.get((cell.row, cell.col)))}
        for cell in (table.cells if whole else here)
    ]
    others = [
        {
            "candidate": at,
            "method": other.method,
            "confidence": other.confidence,
            "cells": list(map(_cell, other.cells)),
        }
        for at, other in enumerate(table.alternatives)
        if other.page_start == page
    ]
    angle = grid.angle_of(here) if here else 0
    return _about(table) | {"digest": digest_of(table), "angle": angle, "cells": cells, "alternatives": others}


def _cell(cell: Cell) -> Row:
    return {name: getattr(cell, name) for name in CELL_FIELDS}


def _fact(fact: Fact | None) -> Row | None:
    return {name: getattr(fact, name) for name in FACT_FIELDS} | {"meaning": str(meaning_of(fact))} if fact else None


def _as_file(table: Table, form: str) -> bytes:
    if form == "tsv":
        lines = ["\t".join("'" + text if FORMULA.match(text) else text for text in row) for row in sheet_rows(table)]
        return "\n".join(lines).encode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table.{form}")
        if form == "csv":
            write_csv(path, sheet_rows(table))
        else:
            write_xlsx(path, {1: table})
        return path.read_bytes()
