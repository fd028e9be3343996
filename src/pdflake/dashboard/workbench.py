"""One page of one document, with all that a reviewer needs beside it; and its tables as files."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from starlette.responses import Response

from pdflake.core.errors import UsageError
from pdflake.core.types import Cell, Document, Page, Table
from pdflake.dashboard.session import Session
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.correction import Correction
from pdflake.engine.document.corrections.edit import page_of
from pdflake.export.spreadsheets import FORMULA, write_csv, write_xlsx
from pdflake.lake.reviews import Row, flag_name, is_rejected
from pdflake.runs.review.case import Case

PAGE_FIELDS = ("number", "width", "height", "angle", "kind", "method", "confidence", "text")
BLOCK_FIELDS = ("kind", "text", "box", "font", "size")
TABLE_FIELDS = (
    "table_id",
    "caption",
    "unit",
    "notes",
    "method",
    "confidence",
    "n_rows",
    "n_cols",
    "page_start",
    "page_end",
)
CELL_FIELDS = ("page", "row", "col", "row_span", "col_span", "role", "text", "box", "confidence")
MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def document(session: Session, doc: str, page: int | None = None, whole: str = "", check: str = "") -> Row:
    """With no `page`, the first flagged one. Of a table across pages, only this page's rows come unless `whole`."""
    case, reading, corrections = opened(session, doc)
    flags = sorted(case.flags, key=lambda flag: (flag["page"] is None, flag["page"], flag["y0"] or 0, flag["check"]))
    first = next((flag["page"] for flag in flags if check in ("", flag["check"])), None)
    shown = page_of(reading, min(max(page or first or 1, 1), reading.page_count))
    tables = [block.table for block in shown.blocks if block.table]
    return case.record | {
        "status": case.status,
        "version": case.version,
        "sources": [name["source"] for name in case.names],
        "is_rejected": is_rejected(flags),
        "pending": len(case.pending),
        "flags": [flag | {"name": flag_name(flag)} for flag in flags],
        "remarks": [row for row in case.checks if row["severity"] == "info" and row["page"] in (None, shown.number)],
        "history": case.history(),
        "page": _page(shown) if shown.width else None,
        "tables": [_table(table, shown.number, table.table_id == whole, corrections) for table in tables],
    }


def picture(session: Session, doc: str, page: int) -> Response:
    if not 1 <= page <= (session.actions.case(doc).record["page_count"] or 0):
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
    case = session.actions.case(doc_id)
    state = case.reading_version, bool(case.pending)
    read = session.kept(("reading", doc_id), state, lambda: session.actions.case(doc_id, reading=True))
    return (case if case.reading_version == read.reading_version else read), *read.reading


def _page(page: Page) -> Row:
    blocks = [
        {name: getattr(block, name) for name in BLOCK_FIELDS} | {"table_id": block.table and block.table.table_id}
        for block in page.blocks
    ]
    return {name: getattr(page, name) for name in PAGE_FIELDS} | {"blocks": blocks}


def _table(table: Table, page: int, whole: bool, corrections: Sequence[Correction]) -> Row:
    here = [cell for cell in table.cells if cell.page == page]
    edits = {(each.page, each.after, each.patch.box): each.before for each in corrections if each.state == "applied"}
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
    return {name: getattr(table, name) for name in TABLE_FIELDS} | {
        "angle": grid.angle_of(here) if here else 0,
        "cells": [_cell(c) | {"was": edits.get((c.page, c.text, c.box))} for c in (table.cells if whole else here)],
        "alternatives": others,
    }


def _cell(cell: Cell) -> Row:
    return {name: getattr(cell, name) for name in CELL_FIELDS}


def _as_file(table: Table, form: str) -> bytes:
    cells = [cell for cell in table.cells if cell.role != "repeated_header"]
    width = table.n_cols
    rows = {row: [""] * width for row in sorted({r for c in cells for r in range(c.row, c.row + c.row_span)})}
    for cell in cells:
        rows[cell.row][cell.col] = cell.text
    if form == "tsv":
        lines = ["\t".join("'" + text if FORMULA.match(text) else text for text in row) for row in rows.values()]
        return "\n".join(lines).encode()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table.{form}")
        if form == "csv":
            write_csv(path, rows.values())
        else:
            write_xlsx(path, {1: table})
        return path.read_bytes()
