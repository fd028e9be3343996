"""Choosing among a lake's published documents, and reading them back from its rows, with any corrections."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import UsageError
from pdflake.core.types import Annotation, Box, Document, Filing, Font
from pdflake.lake.documents import document_from_rows
from pdflake.lake.lookup import Lookup
from pdflake.lake.schemas import BOX
from pdflake.lake.store import Lake

Row = dict[str, Any]

PUBLISHED = ("ok", "review")
DOCUMENTS_AT_ONCE = 20
# Fewer hexadecimal digits than this are more likely a mistyped name than the start of an id.
SHORTEST_ID = 6
METADATA = ("title", "author", "subject", "keywords", "creator", "producer", "created", "modified")
BODY = ("pages", "blocks", "tables", "cells")
DETAILS = ("facts", "financials", "outline", "fields", "annotations", "fonts")


def named(records: Sequence[Row], names: Sequence[str]) -> set[str]:
    """The sources of the published documents that are named by path, file name or the start of an id."""
    sources = set()
    for name in names:
        spellings = {name, str(Path(name).expanduser().absolute()), str(Path(name).expanduser().resolve())}
        found = [row for row in records if row["source"] in spellings or row["file_name"] == name]
        if not found and len(name) >= SHORTEST_ID:
            found = [row for row in records if (row["doc_id"] or "").startswith(name.lower())]
        if not found:
            raise UsageError(f"{name}: the lake has no document of that path, file name or id")
        if not (published := [row["source"] for row in found if row["status"] in PUBLISHED]):
            raise UsageError(f"{name} is not published, so it cannot be exported: its status is {found[0]['status']}")
        sources.update(published)
    return sources


def holders(lake: Lake, table_ids: Sequence[str]) -> set[str]:
    """The documents that have these tables."""
    return set(lake.read("tables", ["doc_id"], table_id=table_ids)["doc_id"].to_pylist())


def read_documents(lake: Lake, records: Sequence[Row], *, details: bool) -> Iterator[tuple[Row, Document]]:
    """A few at a time, so that memory does not grow with the lake."""
    lookup = Lookup(lake)
    checks = lake.read("checks", origin=["engine"]) if details else None
    for start in range(0, len(records), DOCUMENTS_AT_ONCE):
        some = records[start : start + DOCUMENTS_AT_ONCE]
        ids = {record["doc_id"] for record in some}
        tables = {name: lookup.rows(name, ids) for name in BODY + DETAILS * details}
        if checks is not None:
            tables["checks"] = checks.filter(pc.field("doc_id").isin(list(ids)))
        for record in some:
            rows = {name: table.filter(pc.field("doc_id") == record["doc_id"]) for name, table in tables.items()}
            document = document_from_rows(record["doc_id"], record["page_count"], rows)
            document.metadata = {name: record[name] for name in METADATA if record[name]}
            document.filing = filing if any(filing := Filing(*(record[name] for name in Filing._fields))) else None
            document.file_name, document.manifest = record["file_name"], json.loads(record["manifest"] or "{}")
            if details:
                _add_details(document, record, rows)
            yield record, document


def _add_details(document: Document, record: Row, rows: dict[str, pa.Table]) -> None:
    document.pdf_version, document.encrypted = record["pdf_version"] or "", bool(record["encrypted"])
    document.revisions = record["revisions"] or 1
    document.permissions = record["permissions"].split(",") if record["permissions"] else []
    document.annotations = [
        Annotation(row["page"], row["kind"], row["text"] or "", Box(*(row[edge] for edge in BOX)))
        for row in rows["annotations"].to_pylist()
    ]
    document.fonts = [Font(**{name: row[name] for name in Font.__slots__}) for row in rows["fonts"].to_pylist()]
