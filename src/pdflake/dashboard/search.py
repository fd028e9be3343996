"""Finding documents by name, and pages by their text whatever its letter case and spacing."""

import re
import time
from bisect import bisect_right
from itertools import accumulate
from typing import Annotated

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from pdflake.core.types import Box, Cell, Word
from pdflake.dashboard.lists import LISTED, Offset, named
from pdflake.dashboard.session import Session, query
from pdflake.dashboard.workbench import opened
from pdflake.engine.document.corrections.edit import page_of
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import quarantined

Sought = Annotated[str, Field(max_length=300, pattern=r"\S")]

# A search answers with what it has after this long, and the page asks it to go on.
SEARCH_SECONDS = 0.5
SNIPPET_REACH = 70

# Each document once, under the first of its names that matches; see `name_order`.
DOCUMENTS = """
SELECT *, count(*) OVER () AS total FROM (
    SELECT DISTINCT ON (coalesce(doc_id, source)) *, count(*) OVER (PARTITION BY coalesce(doc_id, source)) AS names
    FROM documents
    ORDER BY coalesce(source_run_id, run_id) <> run_id, length(file_name), source
) ORDER BY file_name, source LIMIT ? OFFSET ?
"""


def documents(session: Session, name: str = "", status: str = "", run: str = "", offset: Offset = 0) -> Row:
    rows = query(DOCUMENTS, [LISTED, offset], documents=_matching(session, name, status, run))
    return {"total": rows[0]["total"] if rows else 0, "rows": rows}


def pages(
    session: Session, text: Sought, name: str = "", status: str = "", run: str = "", part: str = "", skip: Offset = 0
) -> Row:
    """The next pages that hold `text`, from hit `skip` of `part` on. `more` says where to go on from, if anywhere."""
    wanted = pc.match_substring_regex(pc.field("text"), _for_arrow(text), ignore_case=True)
    if name or status or run:
        wanted &= pc.field("doc_id").isin(_matching(session, name, status, run)["doc_id"].drop_null())

    def scan() -> Row:
        lake, rows, deadline = session.lake, list[Row](), time.monotonic() + SEARCH_SECONDS
        parts = [(each, table) for table in ("pages", quarantined("pages")) for each in lake.parts(table)]
        for at, (path, table) in enumerate(parts):
            if path < part:
                continue
            start, room = skip if path == part else 0, LISTED - len(rows)
            if time.monotonic() > deadline:
                return {"rows": rows, "more": {"part": path, "skip": start}, "searched": at / len(parts)}
            found = lake.dataset(table, [path]).to_table(["doc_id", "page", "text"], filter=wanted).slice(start)
            rows += found.slice(0, room).to_pylist()
            if found.num_rows > room:
                return {"rows": rows, "more": {"part": path, "skip": start + room}, "searched": at / len(parts)}
        return {"rows": rows, "more": None, "searched": 1}

    answer = session.cache.between_commits(scan)
    return answer | {"rows": named(session, [row | {"text": _snippet(row["text"], text)} for row in answer["rows"]])}


def hits(session: Session, doc: str, page: int, text: Sought) -> list[Box]:
    """Where to mark the picture: on the very words or, in a scan, on the cells or blocks that hold them."""
    pattern, blocks = _pattern(text), page_of(opened(session, doc)[1], page).blocks
    cells = [cell for block in blocks if block.table for cell in block.table.cells if cell.page == page]
    found = _touched(session.source(doc).words(page), pattern) or _touched(cells, pattern)
    return found or [block.box for block in blocks if pattern.search(block.text)]


def _matching(session: Session, name: str, status: str, run: str) -> pa.Table:
    wanted = pc.scalar(True)
    if name := name.strip():
        source, file_name, doc_id = (
            pc.match_substring(pc.coalesce(pc.field(column), pc.scalar("")), name, ignore_case=True)
            for column in ("source", "file_name", "doc_id")
        )
        wanted &= source | file_name | (doc_id if len(name) > 5 else pc.scalar(False))
    if status:
        wanted &= pc.field("status").isin(status.split(","))
    if run:
        wanted &= pc.coalesce(pc.field("source_run_id"), pc.field("run_id")) == run
    return session.cache.between_commits(session.documents).filter(wanted)


def _touched(items: list[Word] | list[Cell], pattern: re.Pattern[str]) -> list[Box]:
    ends = list(accumulate(len(item.text) + 1 for item in items))
    spans = [match.span() for match in pattern.finditer(" ".join(item.text for item in items))]
    return [
        item.box for start, end in spans for item in items[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
    ]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(r"\s*".join(map(re.escape, "".join(text.split()))), re.IGNORECASE)


def _for_arrow(text: str) -> str:
    return r"[\s\p{Z}]*".join(f"\\x{{{ord(char):x}}}" for char in "".join(text.split()))


def _snippet(text: str, sought: str) -> list[str]:
    """What comes before the first hit, the hit, and what follows."""
    start, end = match.span() if (match := _pattern(sought).search(text)) else (0, 0)
    pieces = text[max(start - SNIPPET_REACH, 0) : start], text[start:end], text[end : end + SNIPPET_REACH]
    return [re.sub(r"\s+", " ", piece) for piece in pieces]
