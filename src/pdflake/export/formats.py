"""The formats that hold a whole document as text, and the choice of some of its tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pdflake.core.types import Document, Fact, Financial, Table
from pdflake.export.chunks import CHUNK_SIZE, chunks
from pdflake.export.html import to_html
from pdflake.export.markdown import to_markdown
from pdflake.export.records import json_line, origin, to_dict

SUFFIXES = {"md": ".md", "html": ".html", "json": ".json", "chunks": ".jsonl"}


def as_text(
    document: Document, form: str, chunk_size: int | None = None, figures: Mapping[int, str] | None = None
) -> str:
    if form == "chunks":
        return "".join(map(json_line, chunks(document, CHUNK_SIZE if chunk_size is None else chunk_size)))
    if form == "json":
        return json_line(to_dict(document))
    return (to_html if form == "html" else to_markdown)(document, figures)


def figure_rows(document: Document, form: str) -> list[Sequence[Any]]:
    """The `facts` or `financials` under a header, each with its document's origin. Empty if there are none.

    A column of the origin whose name is taken is written as `document.period_end` or `manifest.page`.
    """
    header: Sequence[str] = Financial._fields
    rows: Sequence[Sequence[Any]] = document.financials if form == "financials" else []
    if form == "facts":
        header = ("table_id", *Fact._fields, "statement", "scope")
        rows = [
            (table.table_id, *fact, table.statement, table.scope) for table in document.tables for fact in table.facts
        ]
    columns = {f"document.{name}" if name in header else name: value for name, value in origin(document).items()}
    for name, value in columns.pop("manifest").items():
        columns[f"manifest.{name}" if name in (*header, *columns) else name] = value
    return [(*header, *columns), *((*row, *columns.values()) for row in rows)] if rows else []


def names_of(number: int, table: Table) -> set[str]:
    """What a user may call a table: its id, or its number in the document from 1."""
    return {table.table_id, str(number)}


def with_tables_alone(document: Document, names: Collection[str]) -> Document:
    """The named tables and their captions, with nothing else on the pages."""
    tables = [table for number, table in enumerate(document.tables, 1) if names_of(number, table) & set(names)]
    chosen, pages = set(map(id, tables)), []
    for page in document.pages:
        captions = [block.table.caption or "" for block in page.blocks if block.table and id(block.table) in chosen]
        blocks = [
            block
            for block in page.blocks
            if id(block.table) in chosen or (block.kind == "caption" and any(block.text in text for text in captions))
        ]
        if blocks:
            pages.append(replace(page, blocks=blocks))
    ids = {table.table_id for table in tables}
    financials = [figure for figure in document.financials if figure.table_id in ids]
    return replace(document, pages=pages, tables=tables, financials=financials)
