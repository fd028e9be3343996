"""A file's objects: the catalog, the page tree, and any one by its number."""

from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.core.errors import UsageError
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.xref import printed

# Enough for a page's content or a character map, and still something that a terminal can scroll.
STREAM_SHOWN = 64 << 10


@dataclass(slots=True)
class Node:
    """A node of the page tree. Its own pages are listed by object number; its child nodes follow it, one deeper."""

    object: int
    depth: int
    count: int
    pages: list[int]


@dataclass(slots=True)
class Shown:
    """`stream` is the start of the decoded stream, with any byte outside ASCII escaped; None if it is not text."""

    number: int
    kind: str
    source: str
    stream_bytes: int | None = None
    stream: str | None = None
    stream_cut: bool = False


def catalog(pdf: Pdf) -> tuple[int, str]:
    root = _trailer(pdf, "Root")
    return mupdf.pdf_to_num(root), printed(mupdf.pdf_resolve_indirect(root))


def page_tree(pdf: Pdf) -> list[Node]:
    nodes, seen, waiting = [], set(), [(_trailer(pdf, "Root/Pages"), 0)]
    while waiting:
        node, depth = waiting.pop()
        if (number := mupdf.pdf_to_num(node)) not in seen:
            seen.add(number)
            kids = [(kid, mupdf.pdf_is_array(mupdf.pdf_dict_gets(kid, "Kids"))) for kid in _items(node, "Kids")]
            pages = [mupdf.pdf_to_num(kid) for kid, is_node in kids if not is_node]
            nodes.append(Node(number, depth, mupdf.pdf_to_int(mupdf.pdf_dict_gets(node, "Count")), pages))
            waiting += [(kid, depth + 1) for kid, is_node in reversed(kids) if is_node]
    return nodes


def page_parts(pdf: Pdf) -> dict[int, tuple[int, str]]:
    """The page, and the part of it, that each page object, content stream and annotation is."""
    document, parts = pymupdf._as_pdf_document(pdf.raw), {}
    for number in range(1, pdf.page_count + 1):
        page = mupdf.pdf_lookup_page_obj(document, number - 1)
        parts[mupdf.pdf_to_num(page)] = number, "Page"
        for key, name in (("Contents", "page content"), ("Annots", "")):
            for part in (mupdf.pdf_dict_gets(page, key), *_items(page, key)):
                parts[mupdf.pdf_to_num(part)] = number, name
    parts.pop(0, None)
    return parts


def object_kind(pdf: Pdf, number: int, parts: dict[int, tuple[int, str]] | None = None) -> str:
    if parts and (name := parts.get(number, (0, ""))[1]):
        return name
    if number == mupdf.pdf_to_num(_trailer(pdf, "Info")):
        return "Info"
    value = mupdf.pdf_new_indirect(pymupdf._as_pdf_document(pdf.raw), number, 0)
    names = [mupdf.pdf_to_name(mupdf.pdf_dict_gets(value, key)) for key in ("Type", "Subtype")]
    shapes = {"stream": mupdf.pdf_is_stream, "dictionary": mupdf.pdf_is_dict, "array": mupdf.pdf_is_array}
    return " ".join(filter(None, names)) or next((name for name, has in shapes.items() if has(value)), "value")


def read_object(pdf: Pdf, number: int) -> Shown:
    raw = pdf.raw
    if not 0 < number < raw.xref_length():
        raise UsageError(f"there is no object {number}: the file's objects are numbered 1 to {raw.xref_length() - 1}")
    value = mupdf.pdf_new_indirect(pymupdf._as_pdf_document(raw), number, 0)
    if mupdf.pdf_is_null(value):
        return Shown(number, "free or null", "null")
    shown = Shown(number, object_kind(pdf, number), raw.xref_object(number, ascii=True))
    if raw.xref_is_stream(number):
        data = raw.xref_stream_raw(number) if "Image" in shown.kind else raw.xref_stream(number)
        shown.stream_bytes, start = len(data or b""), (data or b"")[:STREAM_SHOWN]
        if "Image" not in shown.kind and b"\0" not in start[:256]:
            shown.stream = start.decode("ascii", "backslashreplace").replace("\r\n", "\n").replace("\r", "\n")
            shown.stream_cut = shown.stream_bytes > STREAM_SHOWN
    return shown


def _trailer(pdf: Pdf, path: str) -> Any:
    return mupdf.pdf_dict_getp(mupdf.pdf_trailer(pymupdf._as_pdf_document(pdf.raw)), path)


def _items(dictionary: Any, key: str) -> list[Any]:
    array = mupdf.pdf_dict_gets(dictionary, key)
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]
