"""A file's objects through pikepdf, whose tokenizer reads content streams, and the way back to MuPDF's objects."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import pikepdf
import pymupdf
from pymupdf import mupdf

from pdflake.core.errors import DocumentError
from pdflake.engine.pdf.document import Pdf

ObjectId = tuple[int, int]
# Page trees and field trees are a few levels deep; anything deeper is a loop.
MAX_ANCESTORS = 64
STREAM_NAME = re.compile(r"^stream <.*?>[: ]*")


@contextlib.contextmanager
def open_objects(pdf: Pdf) -> Iterator[Any]:
    try:
        with (
            pdf.open_bytes() as file,
            pikepdf.open(file, password=pdf.password, inherit_page_attributes=False) as objects,
        ):
            yield objects
    except (pikepdf.PdfError, pikepdf.PasswordError) as error:
        cause = STREAM_NAME.sub("", str(error))
        raise DocumentError(f"the file is too damaged for its operators to be read: {cause}") from None


def page_object(pdf: Pdf, objects: Any, number: int) -> Any:
    """Found by its object number, since the two libraries may count the pages of a damaged tree differently."""
    page = mupdf.pdf_lookup_page_obj(pymupdf._as_pdf_document(pdf.raw), number - 1)
    if not mupdf.pdf_is_indirect(page):
        return objects.pages[number - 1].obj
    found = objects.get_object(mupdf.pdf_to_num(page), mupdf.pdf_to_gen(page))
    if not isinstance(found, pikepdf.Dictionary):
        raise DocumentError(f"the file is too damaged for its operators to be read: page {number} is missing")
    return found


def dig(value: Any, *keys: Any) -> Any:
    """The value at the end of a path of keys, or None if a step is missing or is no dictionary."""
    for key in keys:
        if not isinstance(value, pikepdf.Dictionary | pikepdf.Stream) or not isinstance(key, str | pikepdf.Name):
            return None
        value = value.get(key)
    return value


def inherited(node: Any, key: str) -> Any:
    for _ in range(MAX_ANCESTORS):
        if node is None or (value := dig(node, key)) is not None:
            return None if node is None else value
        node = dig(node, "/Parent")
    return None


def members(value: Any) -> list[Any]:
    """The items of an array, where a file may also put one item alone, or nothing."""
    return [] if value is None else list(value) if isinstance(value, pikepdf.Array) else [value]


def in_mupdf(pdf: Pdf, value: Any) -> Any:
    source = mupdf.fz_open_buffer(mupdf.fz_new_buffer_from_copied_data(b"[" + value.unparse() + b"]"))
    lexer = mupdf.PdfLexbuf(mupdf.PDF_LEXBUF_SMALL)
    return mupdf.pdf_array_get(mupdf.pdf_parse_stm_obj(pymupdf._as_pdf_document(pdf.raw), source, lexer), 0)
