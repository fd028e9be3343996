"""Finding documents by name, and pages by their text whatever its letter case, spacing and quotation marks."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Annotated, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from pdflake.core.frame import Frame
from pdflake.core.text.lines import printed_length
from pdflake.core.types import Box, Cell, Word
from pdflake.dashboard.lists import LISTED, Offset, documents_of, named
from pdflake.dashboard.session import Session, query
from pdflake.dashboard.workbench import opened
from pdflake.engine.document.corrections.edit import page_of
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import quarantined

Texted = TypeVar("Texted", Word, Cell)
Sought = Annotated[str, Field(max_length=300, pattern=r"\S")]

# A search answers with what it has after this long, and the page asks it to go on.
SEARCH_SECONDS = 0.5
SNIPPET_REACH = 70
# Typeset and typed marks. dom.js has the same.
ALIKE = ("'‘’ʼ′", '"“”„«»')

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
        wanted &= pc.field("doc_id").isin(_matching(session, name, status, run)["doc_id"].drop_null().combine_chunks())

    def scan() -> Row:
        lake, rows, deadline = session.lake, list[Row](), time.monotonic() + SEARCH_SECONDS
        parts = [(each, table) for table in ("pages", quarantined("pages")) for each in lake.parts(table)]
        for done, (path, table) in enumerate(parts):
            if path < part:
                continue
            start, room = skip if path == part else 0, LISTED - len(rows)
            if time.monotonic() > deadline:
                return {"rows": rows, "more": {"part": path, "skip": start}, "searched": done / len(parts)}
            found = lake.dataset(table, [path]).to_table(["doc_id", "page", "text"], filter=wanted).slice(start)
            rows += [row | {"part": path, "hit": at} for at, row in enumerate(found[:room].to_pylist(), start)]
            if found.num_rows > room:
                return {"rows": rows, "more": {"part": path, "skip": start + room}, "searched": done / len(parts)}
        return {"rows": rows, "more": None, "searched": 1}

    answer = session.cache.between_commits(scan)
    return answer | {"rows": named(session, [row | {"text": _snippet(row["text"], text)} for row in answer["rows"]])}


def hits(session: Session, doc: str, page: int, text: Sought, slowly: bool = False) -> list[Box]:
    """Where to mark the picture: on the very letters, or on their cells or blocks. Only `slowly` is OCR run."""
    reading, pattern = opened(session, doc)[1], _pattern(text)
    blocks, source = page_of(reading, page).blocks, session.source(doc, reading.pages)
    cells = [cell for block in blocks if block.table for cell in block.table.cells if cell.page == page]
    words = source.words(page) if slowly or page not in source.unsound else []
    found = [_part_of(word, start, end) for word, start, end in _touched(words, pattern)]
    found = found or [cell.box for cell, _, _ in _touched(cells, pattern)]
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
    return session.cache.between_commits(lambda: documents_of(session, run)).filter(wanted)


def _touched(items: Sequence[Texted], pattern: re.Pattern[str]) -> Iterator[tuple[Texted, int, int]]:
    """Each item that a hit runs through, and which of its characters."""
    starts = [0, *accumulate(len(item.text) + 1 for item in items)]
    for match in pattern.finditer(" ".join(item.text for item in items)):
        for at in range(bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1)):
            yield items[at], max(match.start() - starts[at], 0), match.end() - starts[at]


def _part_of(word: Word, start: int, end: int) -> Box:
    """In a script with no spaces a word is a whole line, so the box is cut down to the characters of the hit."""
    frame, length = Frame(0, 0, round(word.angle / 90) % 4 * 90), printed_length(word.text)
    box = frame.box(word.box)
    x0, x1 = (box.x0 + box.width * printed_length(word.text[:at]) / length for at in (start, end))
    return frame.inverse.box(box._replace(x0=x0, x1=x1))


def _characters(text: str) -> list[str]:
    """For each character that is sought, all that may stand for it."""
    return [next((group for group in ALIKE if char in group), char) for char in "".join(text.split())]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(r"\s*".join(f"[{re.escape(group)}]" for group in _characters(text)), re.IGNORECASE)


def _for_arrow(text: str) -> str:
    groups = ("".join(f"\\x{{{ord(char):x}}}" for char in group) for group in _characters(text))
    return r"[\s\p{Z}]*".join(f"[{group}]" for group in groups)


def _snippet(text: str, sought: str) -> list[str]:
    """What comes before the first hit, the hit, and what follows."""
    start, end = match.span() if (match := _pattern(sought).search(text)) else (0, 0)
    pieces = text[max(start - SNIPPET_REACH, 0) : start], text[start:end], text[end : end + SNIPPET_REACH]
    return [re.sub(r"\s+", " ", piece) for piece in pieces]
