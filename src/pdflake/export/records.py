"""A whole document as plain values, which document.schema.json describes."""

import json
import re
from datetime import date
from decimal import Decimal
from typing import Any

from pdflake.core.types import Box, Document, Fact, Filing, Financial
from pdflake.export.spreadsheets import plain_number

SCHEMA_VERSION = 1
# Decimal places: boxes and sizes are in points, and the rest are probabilities.
POINT_PLACES, OTHER_PLACES = 2, 3

# The attributes that are published for each kind of record. A released one keeps its name and its type.
DOCUMENT = "doc_id page_count pdf_version encrypted permissions revisions"
PAGE = "number label width height kind method confidence"
BLOCK = "kind text box font size level section continues"
TABLE = "table_id page_start page_end n_rows n_cols caption unit notes method confidence statement scope"
CELL = "page row col row_span col_span role text value box confidence"
FACT = " ".join(Fact._fields)
LISTS = {
    "financials": " ".join(Financial._fields),
    "outline": "level title page",
    "fields": "page name value kind",
    "annotations": "page kind text box",
    "fonts": "name type encoding embedded has_to_unicode health repair",
}
FINDING = "check severity message page table_id box"

# Valid in JSON as they are, but they would drive a terminal, split a line, or not be stored as UTF-8.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def to_dict(document: Document) -> dict[str, Any]:
    pages = [
        _record(page, PAGE)
        | {"blocks": [_record(b, BLOCK) | {"table_id": b.table.table_id if b.table else None} for b in page.blocks]}
        for page in document.pages
    ]
    tables = [
        _record(table, TABLE)
        | {"cells": [_record(cell, CELL) for cell in table.cells], "facts": [_record(f, FACT) for f in table.facts]}
        for table in document.tables
    ]
    findings = document.findings + [finding for page in document.pages for finding in page.findings]
    return {
        "schema_version": SCHEMA_VERSION,
        **_record(document, DOCUMENT),
        **origin(document),
        "metadata": dict(sorted(document.metadata.items())),
        "pages": pages,
        "tables": tables,
        **{name: [_record(item, names) for item in getattr(document, name)] for name, names in LISTS.items()},
        "findings": [_record(finding, FINDING) for finding in findings],
    }


def origin(document: Document) -> dict[str, Any]:
    """Which file it is, whose filing, and its row of the manifest."""
    cover = _record(document.filing or Filing(), " ".join(Filing._fields))
    return {"file_name": document.file_name, **cover, "manifest": dict(document.manifest)}


def json_line(value: Any) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)) + "\n"


def box_record(box: Box) -> dict[str, float]:
    return {edge: round(float(at), POINT_PLACES) for edge, at in zip(Box._fields, box, strict=True)}


def _record(item: object, names: str) -> dict[str, Any]:
    return {name: plain_value(name, getattr(item, name)) for name in names.split()}


def plain_value(name: str, value: Any) -> Any:
    """An exact number is text, since most readers of JSON would round it to a float."""
    if isinstance(value, Box):
        return box_record(value)
    if isinstance(value, float):
        return round(float(value), OTHER_PLACES if name == "confidence" else POINT_PLACES)
    if isinstance(value, Decimal):
        return plain_number(value)
    return value.isoformat() if isinstance(value, date) else list(value) if isinstance(value, list) else value
