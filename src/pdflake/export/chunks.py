"""A document cut into chunks for search and retrieval. No chunk crosses from one section into another."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.core.types import Box, Cell, Document, Page, Table
from pdflake.export.body import Passage, header_height, one_line, passages, printable, rows_of
from pdflake.export.records import box_record, origin

# In characters: about 500 tokens of English, which most embedding models take whole.
CHUNK_SIZE = 2000
SEPARATOR = "\n\n"
# Where a long passage is cut, from the best place to the worst: after a line, a sentence, a clause or a word.
_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[.!?][\"”»)]? |[。！？]", r"[,;:] |[，；、]", r" ")]

Place = tuple[Page, Box]


@dataclass(slots=True)
class _Chunk:
    section: str = ""
    parts: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    table: Table | None = None
    has_body: bool = False  # it holds more than headings

    def room(self, size: int) -> int:
        """How many characters another part may have."""
        return size - sum(len(part) + len(SEPARATOR) for part in self.parts)

    def add(self, text: str, places: list[Place]) -> None:
        self.parts.append(text)
        self.places += places


def chunks(document: Document, size: int) -> list[dict[str, Any]]:
    if size < 1:
        raise UsageError(f"a chunk's size is a number of characters, at least 1, and not {size}")
    cutter = _Cutter(size, {page.number: page for page in document.pages})
    body = passages(document)
    for at, passage in enumerate(body):
        if table := passage.block.table:
            cutter.add_table(table, passage.block.section, [p for p in _beside(body, at) if _captions(p, table)])
        elif passage.text.strip() and not any(_captions(passage, p.block.table) for p in _beside(body, at)):
            cutter.add_text(passage)
    seen: Counter[tuple[str, str]] = Counter()
    return [_record(document.doc_id, chunk, seen) | origin(document) for chunk in cutter.chunks if chunk.parts]


def _beside(body: list[Passage], at: int) -> list[Passage]:
    """A unit line may stand between a table and its caption."""
    return body[max(at - 2, 0) : at + 3]


def _captions(passage: Passage, table: Table | None) -> bool:
    return passage.block.kind == "caption" and bool(table and one_line(passage.text) in (table.caption or ""))


class _Cutter:
    def __init__(self, size: int, pages: dict[int, Page]) -> None:
        self.size, self.pages = size, pages
        self.chunks = [_Chunk()]

    def add_text(self, passage: Passage) -> None:
        block = passage.block
        is_heading = block.kind == "heading"
        section = " > ".join(filter(None, [block.section, block.text])) if is_heading else block.section
        text = printable(passage.text) if block.kind == "code" else one_line(passage.text)
        chunk = self._chunk_for(block.section, is_heading=is_heading)
        # A passage that fits in a chunk of its own is not cut, unless that would leave its heading alone.
        if chunk.has_body and len(text) > chunk.room(self.size):
            chunk = self._new(section)
        start = 0
        while start < len(text):
            if chunk.parts and chunk.room(self.size) < min(len(text) - start, max(self.size // 4, 1)):
                chunk = self._new(section)
            stop = _cut(text, start, chunk.room(self.size))
            if piece := text[start:stop].rstrip():
                chunk.add(piece, passage.places)
            chunk.section, chunk.has_body, start = section, not is_heading, stop
            if start < len(text):
                chunk = self._new(section)

    def add_table(self, table: Table, section: str, captions: list[Passage]) -> None:
        rows = rows_of(table)
        height = header_height(rows) % len(rows)
        lines = _lines(rows, table.n_cols, height)
        titles = dict.fromkeys(one_line(title) for title in (table.caption, table.unit) if title)
        head = "\n".join([*titles, *lines[:height], *["|" + "---|" * table.n_cols] * bool(height)])
        above = [place for caption in captions for place in caption.places]
        above += self._places([cell for row in rows[:height] for cell in row])

        chunk = self._chunk_for(section, is_heading=True)
        if chunk.parts[-1:] == [table.caption]:  # the heading is the table's caption, and so opens its chunk
            chunk.parts.pop()
            chunk = self._new(section) if chunk.parts else chunk
        start = height
        while start < len(rows):
            if chunk.parts and len(head) + 1 + len(lines[start]) > chunk.room(self.size):
                chunk = self._new(section)
            stop = _rows_that_fit(lines, start, chunk.room(self.size) - len(head))
            cells = [cell for row in rows[start:stop] for cell in row]
            chunk.add(
                "\n".join([head, *lines[start:stop]]).lstrip("\n"),
                (above if start == height else []) + self._places(cells),
            )
            chunk.section, chunk.table, chunk.has_body = section, table, True
            chunk, start = self._new(section), stop

    def _chunk_for(self, section: str, *, is_heading: bool) -> _Chunk:
        """The open chunk, if what stands in `section` may join it. Headings with no text yet wait for their first."""
        chunk = self.chunks[-1]
        is_over = (chunk.parts and chunk.section != section) or (is_heading and chunk.has_body)
        return self._new(section) if is_over else chunk

    def _new(self, section: str) -> _Chunk:
        self.chunks.append(_Chunk(section))
        return self.chunks[-1]

    def _places(self, cells: list[Cell]) -> list[Place]:
        numbers = sorted({cell.page for cell in cells})
        return [(self.pages[n], Box.around(cell.box for cell in cells if cell.page == n)) for n in numbers]


def _cut(text: str, start: int, room: int) -> int:
    """Where to end a piece of at most `room` characters: at the best break in its second half."""
    stop = start + room
    if stop >= len(text):
        return len(text)
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, start + room // 2, stop)]:
            return ends[-1]
    return text.rfind(" ", start, stop) + 1 or stop


def _rows_that_fit(lines: list[str], start: int, room: int) -> int:
    """The end of the rows that fit from `start`. One always does."""
    stop, room = start + 1, room - len(lines[start]) - 1
    while stop < len(lines) and (room := room - len(lines[stop]) - 1) >= 0:
        stop += 1
    return stop


def _lines(rows: list[list[Cell]], width: int, height: int) -> list[str]:
    """So that each row stands alone, a merged cell is repeated down the body, and along the header."""
    grid = [[""] * width for _ in rows]
    for cell in (cell for row in rows for cell in row):
        in_header = cell.row < height
        for row in range(cell.row, cell.row + (1 if in_header else cell.row_span)):
            for col in range(cell.col, cell.col + (cell.col_span if in_header and cell.col_span < width else 1)):
                grid[row][col] = one_line(cell.text).replace("|", "\\|")
    return ["| " + " | ".join(row) + " |" for row in grid]


def _record(doc_id: str, chunk: _Chunk, seen: Counter[tuple[str, str]]) -> dict[str, Any]:
    """The id comes from what the chunk says, so that a change elsewhere in the document leaves it alone."""
    text = SEPARATOR.join(chunk.parts)
    seen[chunk.section, text] += 1
    name = "\0".join([doc_id, chunk.section, text, str(seen[chunk.section, text])])
    places = list({(page.number, box): page for page, box in chunk.places}.items())
    confidences = [page.confidence for _, page in places] + ([chunk.table.confidence] if chunk.table else [])
    return {
        "id": f"{doc_id[:16]}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}",
        "doc_id": doc_id,
        "text": text,
        "section": chunk.section,
        "pages": sorted({number for (number, _), _ in places}),
        "boxes": [{"page": number, **box_record(box)} for (number, box), _ in places],
        "confidence": round(float(min(confidences)), 3),
        **{name: getattr(chunk.table, name, None) for name in ("table_id", "statement", "scope")},
    }
