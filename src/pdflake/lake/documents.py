"""A document's rows as a `Document` again: the way back from `rows.py`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

import pyarrow as pa

from pdflake.core.types import Block, Bookmark, Box, Cell, Document, Fact, Field, Financial, Finding, Page, Table
from pdflake.lake.schemas import BOX


def document_from_rows(doc_id: str, page_count: int, rows: Mapping[str, pa.Table]) -> Document:
    """`rows` has the document's `pages`, `blocks`, `tables` and `cells`, and any of its other tables."""
    tables = {}
    for row, values in _values(rows, "tables", Table):
        values["alternatives"] = [_alternative(other) for other in json.loads(row["alternatives"] or "[]")]
        tables[row["table_id"]] = Table([], **values)
    for row, values in _values(rows, "cells", Cell, "row", "col"):
        if table := tables.get(row["table_id"]):
            table.cells.append(Cell(**values))
    tables = {key: table for key, table in tables.items() if table.cells}
    for row in rows["facts"].to_pylist() if "facts" in rows else ():
        if table := tables.get(row["table_id"]):
            table.facts.append(Fact(*(row[name] for name in Fact._fields)))

    pages = {row["page"]: Page(row["page"], **values) for row, values in _values(rows, "pages", Page, "page")}
    for row, values in _values(rows, "blocks", Block, "block"):
        if page := pages.get(row["page"]):
            page.blocks.append(Block(**values, table=tables.get(row["table_id"])))

    document = Document(doc_id, page_count, pages=list(pages.values()))
    document.tables = list(({b.table.table_id: b.table for b in document.blocks if b.table} | tables).values())
    document.findings = [
        Finding(**values) for row, values in _values(rows, "checks", Finding) if row["origin"] == "engine"
    ]
    for row, _ in _values(rows, "outline", Bookmark, "position"):
        document.outline.append(Bookmark(row["level"], row["title"], row["page"]))
    for row, values in _values(rows, "fields", Field):
        values |= {"page": row["page"], "value": row["value"] or ""}
        document.fields.append(Field(**values))
    for row in rows["financials"].to_pylist() if "financials" in rows else ():
        document.financials.append(Financial(*(row[name] for name in Financial._fields)))
    return document


def _values(
    rows: Mapping[str, pa.Table], table: str, kind: type, *order: str
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each row, and those of its values that are attributes of `kind`. A null leaves the attribute's default."""
    if table not in rows:
        return
    found = rows[table].sort_by([(column, "ascending") for column in order]) if order else rows[table]
    names = [each.name for each in fields(kind) if each.name in found.schema.names]
    for row in found.to_pylist():
        values = {name: row[name] for name in names if row[name] is not None}
        if row.get(BOX[0]) is not None:
            values["box"] = Box(*(row[edge] for edge in BOX))
        yield row, values


def _alternative(stored: Mapping[str, Any]) -> Table:
    cells = [Cell(**cell | {"box": Box(*cell["box"])}) for cell in stored["cells"]]
    return Table(cells, stored["method"], stored["confidence"])
