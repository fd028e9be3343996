"""A document as rows of the lake's tables."""

import contextlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.ids import cell_ids
from pdflake.core.types import Document, Table
from pdflake.lake.schemas import BOX, SCHEMAS, TEXT

# Parquet cannot hold a lone surrogate, nor PostgreSQL a NUL.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def from_records(schema: pa.Schema, records: Iterable[Mapping[str, Any]]) -> pa.Table:
    """A table from one mapping for each row. A missing key is null."""
    return from_tuples(schema, [[record.get(name) for name in schema.names] for record in records])


def from_tuples(schema: pa.Schema, rows: Sequence[Sequence[Any]]) -> pa.Table:
    """A table from rows whose values are in the schema's order. Columns past the rows' end are null."""
    if not rows:
        return schema.empty_table()
    given = list(zip(*rows, strict=True))
    columns = zip(schema, given + [(None,) * len(rows)] * (len(schema) - len(given)), strict=True)
    return pa.table([_array(field, values) for field, values in columns], schema=schema)


def conform(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """The rows with exactly the schema's columns. One that they lack is null."""
    if rows.schema.equals(schema):
        return rows
    held = set(rows.schema.names)
    columns = [rows[field.name] if field.name in held else pa.nulls(len(rows), field.type) for field in schema]
    return pa.table(columns, schema=schema)


def document_record(document: Document) -> dict[str, Any]:
    """The columns of `documents` that depend on the bytes alone."""
    return {
        **document.metadata,
        **(document.filing._asdict() if document.filing else {}),
        "file_type": document.file_type,
        "sent_at": datetime.fromisoformat(sent) if (sent := document.metadata.get("sent_at")) else None,
        "page_count": document.page_count,
        "revisions": document.revisions,
        "attachments": len(document.attachments),
        "encrypted": document.encrypted,
        "pdf_version": document.pdf_version or None,
        "permissions": ",".join(document.permissions),
        "needs": ",".join(sorted({page.needs for page in document.pages if page.needs})) or None,
    }


def content_tables(document: Document, run_id: str) -> dict[str, pa.Table]:
    """The document's rows in each content table, and its findings as `checks`."""
    key, pages = document.doc_id, document.pages
    findings = document.findings + [finding for page in pages for finding in page.findings]
    rows: dict[str, Sequence[Sequence[Any]]] = {
        "pages": [
            (key, p.number, p.kind, p.method, text, len(text), p.confidence, p.route, p.evidence, p.used_model, p.ink,
             p.width, p.height, p.label, p.angle)
            for p in pages for text in [p.text]
        ],
        "blocks": [
            (key, p.number, index, b.kind, b.text, b.table.table_id if b.table else None, *b.box, b.font or None,
             round(b.size, 2) or None, b.level, b.section or None, b.continues)
            for p in pages for index, b in enumerate(p.blocks)
        ],
        "tables": [
            (key, t.table_id, t.page_start, t.page_end, t.n_rows, t.n_cols, t.caption, t.method, t.confidence, t.unit,
             t.notes, t.stray_chars, _alternatives(t), t.doubt, t.base_confidence,
             t.period, t.is_context_set, t.statement, t.scope, t.risk)
            for t in document.tables
        ],
        "cells": [
            (key, t.table_id, c.page, c.row, c.col, c.row_span, c.col_span, c.role, c.text, c.value, *c.box,
             c.confidence, cell_id, c.indent, c.bold, c.text_confidence)
            for t in document.tables for c, cell_id in zip(t.cells, cell_ids(t.cells), strict=True)
        ],
        "facts": [(key, t.table_id, *fact) for t in document.tables for fact in t.facts],
        "financials": [(key, *figure) for figure in document.financials],
        "fields": [(key, f.page, f.name, f.value, f.kind) for f in document.fields],
        "annotations": [(key, a.page, a.kind, a.text, *a.box) for a in document.annotations],
        "outline": [(key, b.level, b.title, b.page, index) for index, b in enumerate(document.outline)],
        "fonts": [
            (key, f.name, f.has_to_unicode, f.health, f.repair, f.type, f.encoding, f.embedded) for f in document.fonts
        ],
        "checks": [
            (run_id, key, f.page, f.table_id, f.check, f.severity, f.message, "engine", *(f.box or [None] * len(BOX)))
            for f in findings
        ],
    }  # fmt: skip
    return {name: from_tuples(SCHEMAS[name], table) for name, table in rows.items() if table}


def _alternatives(table: Table) -> str | None:
    grids = [
        {
            "method": other.method,
            "confidence": round(other.confidence, 3),
            "cells": [
                {"page": c.page, "row": c.row, "col": c.col, "row_span": c.row_span, "col_span": c.col_span,
                 "role": c.role, "text": c.text, "box": [round(float(edge), 2) for edge in c.box]}
                for c in other.cells
            ],
        }
        for other in table.alternatives
    ]  # fmt: skip
    return json.dumps(grids, ensure_ascii=False, separators=(",", ":")) if grids else None


def _array(field: pa.Field, values: Sequence[Any]) -> pa.Array:
    array = None
    with contextlib.suppress(UnicodeError):  # a lone surrogate
        array = pa.array(values, field.type)
    if array is None or (field.type == TEXT and b"\x00" in array.buffers()[2].to_pybytes()):
        array = pa.array([value and storable(value) for value in values], field.type)
    return pc.round(array, 2) if field.name in BOX and pa.types.is_floating(field.type) else array
