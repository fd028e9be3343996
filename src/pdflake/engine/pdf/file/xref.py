"""The chain of cross-reference sections, as it is written in the file. MuPDF only shows their sum."""

import contextlib
import itertools
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.core.file_types import HEADER_WINDOW
from pdflake.engine.pdf.document import Pdf

HEADER = re.compile(rb"%PDF-[\d.]*")
START = re.compile(rb"startxref\s+(\d+)")
TABLE = re.compile(rb"\s*xref")
SUBSECTION = re.compile(rb"\s*(\d+)\s+(\d+)")
ENTRY = re.compile(rb"\s*(\d+)\s+\d+\s+([nf])")
# Entries of exactly 20 bytes, as the standard has them. A tagged file has tens of thousands.
REGULAR_ENTRIES = re.compile(rb"\s*((?:\d{10} \d{5} [nf]\s\s)++)")
TRAILER = re.compile(rb"\s*trailer")
OBJECT = re.compile(rb"\s*(\d+)\s+\d+\s+obj")
STREAM = re.compile(rb"stream(?:\r\n|\n|\r)")
# A trailer is a few hundred bytes, or some more with a long /Index.
LONGEST_TRAILER = 1 << 20


@dataclass(slots=True)
class Section:
    """`offset` counts from the header, as the file's own pointers do. `end` is just past the next %%EOF."""

    offset: int
    kind: str  # "table", "stream", or "hybrid" for a table with a stream beside it
    trailer: str
    prev: int | None
    end: int = 0
    used: set[int] = field(default_factory=set)
    free: set[int] = field(default_factory=set)
    is_empty_hybrid: bool = False


@dataclass(slots=True)
class Chain:
    """`sections` go from the one that `startxref` names back through /Prev. `fault` says why they stop short."""

    header: str
    header_offset: int
    sections: list[Section] = field(default_factory=list)
    fault: str | None = None


class _BrokenChainError(Exception):
    pass


def read_chain(pdf: Pdf) -> Chain:
    pdf.require_pdf()
    with pdf.path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        header = HEADER.search(data[:HEADER_WINDOW])
        assert header  # the file would not have opened
        chain = Chain(header[0].decode(), header.start())
        try:
            for section in _Reader(pdf, data, header.start()).sections():
                chain.sections.append(section)
        except (_BrokenChainError, mupdf.FzErrorBase) as error:
            chain.fault = str(error)
        return chain


class _Reader:
    def __init__(self, pdf: Pdf, data: mmap.mmap, base: int) -> None:
        self._document, self._data, self._base = pymupdf._as_pdf_document(pdf.raw), data, base

    def sections(self) -> Iterator[Section]:
        start = START.match(self._data, max(self._data.rfind(b"startxref"), 0))
        if not start:
            raise _BrokenChainError("the file has no startxref")
        offset: int | None = int(start[1])
        seen = set()
        while offset:
            if offset in seen:
                raise _BrokenChainError(f"/Prev leads back to byte {offset}")
            seen.add(offset)
            section = self._section(offset)
            yield section
            offset = section.prev

    def _section(self, offset: int) -> Section:
        # Where something precedes the header, some writers count from the start of the file all the same.
        for at in (offset + self._base, offset) if 0 < offset < len(self._data) else ():
            if table := TABLE.match(self._data, at):
                return self._table(offset, table.end())
            if found := OBJECT.match(self._data, at):
                with contextlib.suppress(_BrokenChainError):
                    return self._stream(offset, found.end())
        raise _BrokenChainError(f"there is no cross-reference section at byte {offset}")

    def _table(self, offset: int, at: int) -> Section:
        used, free = set[int](), set[int]()
        while subsection := SUBSECTION.match(self._data, at):
            at, first = subsection.end(), int(subsection[1])
            numbers = range(first, first + int(subsection[2]))
            if (regular := REGULAR_ENTRIES.match(self._data, at)) and len(kinds := regular[1][17::20]) == len(numbers):
                used.update(itertools.compress(numbers, kinds.replace(b"f", b"\0")))
                free.update(itertools.compress(numbers, kinds.replace(b"n", b"\0")))
                at = regular.end()
                continue
            for number in numbers:
                if not (entry := ENTRY.match(self._data, at)):
                    raise _BrokenChainError(f"the table at byte {offset} has fewer entries than it says")
                (used if entry[2] == b"n" else free).add(number)
                at = entry.end()
        if not (keyword := TRAILER.match(self._data, at)):
            raise _BrokenChainError(f"the table at byte {offset} has no trailer")
        trailer, at = self._dictionary(keyword.end())
        section = Section(offset, "table", printed(trailer), _number(trailer, "Prev"), self._end(at), used, free)
        if (beside := _number(trailer, "XRefStm")) and (found := OBJECT.match(self._data, beside + self._base)):
            section.kind, section.is_empty_hybrid = "hybrid", not used
            section.used |= self._stream(beside, found.end()).used
            section.free -= section.used
        return section

    def _stream(self, offset: int, at: int) -> Section:
        trailer, at = self._dictionary(at)
        widths, keyword = _numbers(trailer, "W"), STREAM.search(self._data, at, at + 64)
        if not keyword or len(widths) != 3 or min(widths) < 0 or not sum(widths):
            raise _BrokenChainError(f"the object at byte {offset} is no cross-reference stream")
        stop = keyword.end() + (length := _number(trailer, "Length") or 0)
        source = mupdf.pdf_open_inline_stream(
            self._document, trailer, length, self._opened(keyword.end(), stop), mupdf.FzCompressionParams()
        )
        rows = mupdf.fz_buffer_extract_copy(mupdf.fz_read_all(source, 0))
        section = Section(offset, "stream", printed(trailer), _number(trailer, "Prev"), self._end(stop))
        index = _numbers(trailer, "Index") or [0, _number(trailer, "Size") or 0]
        spans = (range(first, first + count) for first, count in zip(index[::2], index[1::2], strict=False))
        numbers = list(itertools.islice(itertools.chain.from_iterable(spans), len(rows) // sum(widths)))
        # An entry's type is 0 if it is free, and fits in the last byte of its field. With no field, none is free.
        section.used = set(itertools.compress(numbers, rows[widths[0] - 1 :: sum(widths)]) if widths[0] else numbers)
        section.free = set(numbers) - section.used
        return section

    def _dictionary(self, at: int) -> tuple[Any, int]:
        source, lexer = self._opened(at, at + LONGEST_TRAILER), mupdf.PdfLexbuf(mupdf.PDF_LEXBUF_SMALL)
        return mupdf.pdf_parse_stm_obj(self._document, source, lexer), at + mupdf.fz_tell(source)

    def _opened(self, start: int, stop: int) -> Any:
        return mupdf.fz_open_buffer(mupdf.fz_new_buffer_from_copied_data(self._data[start:stop]))

    def _end(self, at: int) -> int:
        marker = self._data.find(b"%%EOF", at)
        return len(self._data) if marker < 0 else marker + len(b"%%EOF")


def printed(value: Any) -> str:
    """An object in PDF's own syntax, on one line."""
    return " ".join(pymupdf.JM_EscapeStrFromBuffer(pymupdf.JM_object_to_buffer(value, 0, 1)).split())


def _number(dictionary: Any, key: str) -> int | None:
    value = mupdf.pdf_dict_gets(dictionary, key)
    return mupdf.pdf_to_int64(value) if mupdf.pdf_is_number(value) else None


def _numbers(dictionary: Any, key: str) -> list[int]:
    array = mupdf.pdf_dict_gets(dictionary, key)
    return [mupdf.pdf_array_get_int(array, index) for index in range(mupdf.pdf_array_len(array))]
