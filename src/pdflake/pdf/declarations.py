"""Quick signs that a page's operators are worth reading for watermarks. Nothing here decides anything."""

import re
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.pdf.document import Pdf

WATERMARK_NAME = re.compile(r"water.?mark|水印|浮水|водян|подложк", re.IGNORECASE)
STAMP_TYPES = ("Watermark", "Stamp", "FreeText", "Widget")
# A form field smaller than this, in square points, is there to be filled in.
LARGE_FIELD = 15_000
# Tools wrap a page in a form, and a stamp in one or two more.
FORM_DEPTH = 3
HALF = 0.5
INLINE_IMAGE = re.compile(rb"\bBI\s*/")


def has_stamps(pdf: Pdf, number: int) -> bool:
    """Whether the page has an annotation of a type that watermarks are made of."""
    annotations = mupdf.pdf_dict_gets(_page(pdf, number), "Annots")
    for index in range(mupdf.pdf_array_len(annotations) if annotations.m_internal else 0):
        annotation = mupdf.pdf_array_get(annotations, index)
        kind = mupdf.pdf_to_name(mupdf.pdf_dict_gets(annotation, "Subtype"))
        if kind == "Widget":
            rect = mupdf.pdf_to_rect(mupdf.pdf_dict_gets(annotation, "Rect"))
            if (rect.x1 - rect.x0) * (rect.y1 - rect.y0) >= LARGE_FIELD:
                return True
        elif kind in STAMP_TYPES:
            return True
    return False


def may_declare(pdf: Pdf, number: int) -> bool:
    """Whether the page mentions a watermark, a layer, a pattern that holds text, or a translucent image.

    MuPDF leaves an image that is drawn at less than half opacity out of a page's text and images.
    """
    page = _page(pdf, number)
    try:
        source = mupdf.pdf_open_contents_stream(
            pymupdf._as_pdf_document(pdf.raw), mupdf.pdf_dict_gets(page, "Contents")
        )
        content = mupdf.fz_buffer_extract_copy(mupdf.fz_read_all(source, 0))
        resources = mupdf.pdf_dict_gets_inheritable(page, "Resources")
        return _declares(resources, content, FORM_DEPTH, set(), is_veiled=False)
    except mupdf.FzErrorBase:
        return False


def _declares(resources: Any, content: bytes, depth: int, seen: set[int], *, is_veiled: bool) -> bool:
    if b"/Watermark" in content:
        return True
    for entry in _entries(resources, "Properties"):
        if _name(entry, "Subtype") == "Watermark" or _name(entry, "Type") in ("OCG", "OCMD"):
            return True
    if any(_entries(mupdf.pdf_dict_gets(tile, "Resources"), "Font") for tile in _entries(resources, "Pattern")):
        return True
    has_inline = b"BI" in content and bool(INLINE_IMAGE.search(content))
    if b"Do" not in content and not has_inline:
        return False
    alphas = (mupdf.pdf_dict_gets(state, "ca") for state in _entries(resources, "ExtGState"))
    is_veiled = is_veiled or any(alpha.m_internal and 0 < mupdf.pdf_to_real(alpha) <= HALF for alpha in alphas)
    if is_veiled and has_inline:
        return True
    for drawn in _entries(resources, "XObject"):
        if is_veiled and _name(drawn, "Subtype") == "Image":
            return True
        if mupdf.pdf_dict_gets(drawn, "OC").m_internal or _name(drawn, "PieceInfo/ADBE_CompoundType/Private"):
            return True
        if depth and _name(drawn, "Subtype") == "Form" and mupdf.pdf_to_num(drawn) not in seen:
            seen.add(mupdf.pdf_to_num(drawn))
            inner = mupdf.fz_buffer_extract_copy(mupdf.pdf_load_stream(drawn))
            own = mupdf.pdf_dict_gets(drawn, "Resources")
            if _declares(own, inner, depth - 1, seen, is_veiled=is_veiled):
                return True
    return False


def _entries(resources: Any, key: str) -> list[Any]:
    table = mupdf.pdf_dict_gets(resources, key)
    return [mupdf.pdf_dict_get_val(table, index) for index in range(mupdf.pdf_dict_len(table))]


def _name(value: Any, path: str) -> str:
    return mupdf.pdf_to_name(mupdf.pdf_dict_getp(value, path))


def _page(pdf: Pdf, number: int) -> Any:
    return mupdf.pdf_lookup_page_obj(pymupdf._as_pdf_document(pdf.raw), number - 1)
