"""The lake's tables. A column, once released, keeps its name and type."""

import pyarrow as pa

FORMAT_VERSION = 1

TEXT, INT, LONG, REAL, FLAG = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_()
TIME = pa.timestamp("us", "UTC")
NUMBER = pa.decimal128(38, 12)
BOX = dict.fromkeys(("x0", "y0", "x1", "y1"), REAL)


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns)


SCHEMAS: dict[str, pa.Schema] = {
    "documents": schema(
        doc_id=TEXT, source=TEXT, file_name=TEXT, status=TEXT, error=TEXT, page_count=INT, revisions=INT,
        encrypted=FLAG, run_id=TEXT, size=LONG, stamp=TEXT, needs=TEXT, parent_id=TEXT, pdf_version=TEXT,
        permissions=TEXT, title=TEXT, author=TEXT, subject=TEXT, keywords=TEXT, creator=TEXT, producer=TEXT,
        created=TEXT, modified=TEXT, seconds=REAL, ingested_at=TIME, attachments=INT,
    ),
    "pages": schema(
        doc_id=TEXT, page=INT, kind=TEXT, method=TEXT, text=TEXT, char_count=INT, confidence=REAL, route=TEXT,
        evidence=TEXT, used_model=FLAG, ink=REAL, width=REAL, height=REAL,
    ),
    "blocks": schema(
        doc_id=TEXT, page=INT, block=INT, kind=TEXT, text=TEXT, table_id=TEXT, **BOX, font=TEXT, size=REAL, level=INT,
        section=TEXT, continues=FLAG,
    ),
    "tables": schema(
        doc_id=TEXT, table_id=TEXT, page_start=INT, page_end=INT, n_rows=INT, n_cols=INT, caption=TEXT, method=TEXT,
        confidence=REAL, unit=TEXT, notes=TEXT, stray_chars=INT,
    ),
    "cells": schema(
        doc_id=TEXT, table_id=TEXT, page=INT, row=INT, col=INT, row_span=INT, col_span=INT, role=TEXT, text=TEXT,
        value=NUMBER, **BOX,
    ),
    "fields": schema(doc_id=TEXT, page=INT, name=TEXT, value=TEXT, kind=TEXT),
    "annotations": schema(doc_id=TEXT, page=INT, kind=TEXT, text=TEXT, **BOX),
    "outline": schema(doc_id=TEXT, level=INT, title=TEXT, page=INT, position=INT),
    "fonts": schema(
        doc_id=TEXT, name=TEXT, has_to_unicode=FLAG, health=TEXT, repair=TEXT, type=TEXT, encoding=TEXT, embedded=FLAG,
    ),
    "checks": schema(
        run_id=TEXT, doc_id=TEXT, page=INT, table_id=TEXT, check=TEXT, severity=TEXT, message=TEXT, origin=TEXT,
    ),
    "runs": schema(
        run_id=TEXT, command=TEXT, state=TEXT, started_at=TIME, finished_at=TIME, seconds=REAL, files=INT, ok=INT,
        review=INT, quarantined=INT, failed=INT, unchanged=INT, pruned=INT, pages=LONG, ocr_pages=LONG,
        characters=LONG, tables=LONG, settings=TEXT, version=TEXT,
    ),
}  # fmt: skip

# What was read out of a document. For a quarantined one it is in `quarantined(table)` instead.
CONTENT = ("pages", "blocks", "tables", "cells", "fields", "annotations", "outline", "fonts")


def quarantined(table: str) -> str:
    return f"quarantine/{table}"


SCHEMAS |= {quarantined(table): SCHEMAS[table] for table in CONTENT}
