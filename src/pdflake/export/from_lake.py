"""A lake's published documents as Markdown, and their tables as CSV or xlsx."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from pdflake.export.spreadsheets import write_csv, write_xlsx
from pdflake.lake.store import Lake
from pdflake.model import FURNITURE

Row = dict[str, Any]

DOCUMENTS_AT_ONCE = 50
# Enough escapes that PDF text cannot become a link, a tag, emphasis, code or a heading.
MARKUP = re.compile(r"([\\`*<\[|]|(?<!\w)_|&(?=#?\w+;)|^[#>])")
BULLET = re.compile(r"^[•◦▪■●○·*–—-]\s*")


def export(lake: Lake, form: str, out: Path) -> list[Path]:
    """Write the files and give their paths. Where two documents share a name, the later gets a number."""
    out.mkdir(parents=True, exist_ok=True)
    documents = lake.read("documents", ["doc_id", "source", "file_name"], status=["ok", "review"])
    names = list(_unique_stems(documents.sort_by("source").to_pylist()))
    written = []
    for start in range(0, len(names), DOCUMENTS_AT_ONCE):
        chunk = names[start : start + DOCUMENTS_AT_ONCE]
        ids = {doc_id for doc_id, _ in chunk}
        cells = _by_document(lake, "cells", ids, ["table_id", "row", "col"])
        blocks = _by_document(lake, "blocks", ids if form == "md" else set(), ["page", "block"])
        for doc_id, stem in chunk:
            if form == "md":
                written.append(out / f"{stem}.md")
                written[-1].write_text(_markdown(blocks[doc_id], cells[doc_id]), encoding="utf-8")
            elif form == "xlsx" and cells[doc_id]:
                written.append(out / f"{stem}.xlsx")
                write_xlsx(written[-1], cells[doc_id])
            elif form == "csv":
                for number, grid in enumerate(_grids(cells[doc_id]).values(), 1):
                    written.append(out / f"{stem}.table-{number}.csv")
                    write_csv(written[-1], grid)
    return written


def _unique_stems(documents: list[Row]) -> Iterator[tuple[str, str]]:
    taken: set[str] = set()
    for document in documents:
        base = stem = Path(document["file_name"]).stem or "document"
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{base} ({number})"
        taken.add(stem.casefold())
        yield document["doc_id"], stem


def _by_document(lake: Lake, table: str, ids: set[str], order: list[str]) -> defaultdict[str, list[Row]]:
    rows = defaultdict(list)
    if ids:
        for row in lake.read(table, doc_id=ids).sort_by([(column, "ascending") for column in order]).to_pylist():
            rows[row["doc_id"]].append(row)
    return rows


def _grids(cells: list[Row]) -> dict[str, list[list[str]]]:
    """Each table's text by row and column, without the headers that later pages repeat."""
    grids = {}
    for table_id, group in groupby(cells, lambda cell: cell["table_id"]):
        table = [cell for cell in group if cell["role"] != "repeated_header"]
        width = max(cell["col"] + cell["col_span"] for cell in table)
        rows: defaultdict[int, list[str]] = defaultdict(lambda width=width: [""] * width)  # type: ignore[misc]
        for cell in table:
            rows[cell["row"]][cell["col"]] = cell["text"]
        grids[table_id] = list(rows.values())
    return grids


def _markdown(blocks: list[Row], cells: list[Row]) -> str:
    grids, parts = _grids(cells), []
    for block in blocks:
        kind, text = block["kind"], block["text"]
        if kind == "table":
            if grid := grids.pop(block["table_id"], None):
                lines = ["| " + " | ".join(map(_escape, row)) + " |" for row in grid]
                parts.append("\n".join([lines[0], "|" + "---|" * len(grid[0]), *lines[1:]]))
        elif kind == "heading":
            parts.append("#" * min(block["level"] or 1, 6) + " " + _escape(text))
        elif kind == "list_item" and BULLET.match(text):
            parts.append("- " + _escape(BULLET.sub("", text)))
        elif text and kind not in FURNITURE:
            parts.append(_escape(text))
    return "\n\n".join(parts) + "\n"


def _escape(text: str) -> str:
    return MARKUP.sub(r"\\\1", " ".join(text.split()))
