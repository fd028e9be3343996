"""Quick signs that a page's operators are worth reading for watermarks. Nothing here decides anything."""

import re
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.engine.pdf.containers import annotations_of, page_dictionary, values
from pdflake.engine.pdf.document import Pdf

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
    for annotation in annotations_of(pdf, number):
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
    page = page_dictionary(pdf, number)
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
    """`is_veiled` is set under a graphics state that is at most half opaque."""
    if b"/Watermark" in content or _has_layer_or_text_pattern(resources):
        return True
    has_inline = b"BI" in content and bool(INLINE_IMAGE.search(content))
    if b"Do" not in content and not has_inline:
        return False
    is_veiled = is_veiled or _has_veil(resources)
    return (is_veiled and has_inline) or any(
        _object_declares(drawn, depth, seen, is_veiled=is_veiled) for drawn in _entries(resources, "XObject")
    )


def _has_layer_or_text_pattern(resources: Any) -> bool:
    return any(
        _name(entry, "Subtype") == "Watermark" or _name(entry, "Type") in ("OCG", "OCMD")
        for entry in _entries(resources, "Properties")
    ) or any(_entries(mupdf.pdf_dict_gets(tile, "Resources"), "Font") for tile in _entries(resources, "Pattern"))


def _has_veil(resources: Any) -> bool:
    alphas = (mupdf.pdf_dict_gets(state, "ca") for state in _entries(resources, "ExtGState"))
    return any(alpha.m_internal and 0 < mupdf.pdf_to_real(alpha) <= HALF for alpha in alphas)


def _object_declares(drawn: Any, depth: int, seen: set[int], *, is_veiled: bool) -> bool:
    if is_veiled and _name(drawn, "Subtype") == "Image":
        return True
    if mupdf.pdf_dict_gets(drawn, "OC").m_internal or _name(drawn, "PieceInfo/ADBE_CompoundType/Private"):
        return True
    if not depth or _name(drawn, "Subtype") != "Form" or mupdf.pdf_to_num(drawn) in seen:
        return False
    seen.add(mupdf.pdf_to_num(drawn))
    inner = mupdf.fz_buffer_extract_copy(mupdf.pdf_load_stream(drawn))
    return _declares(mupdf.pdf_dict_gets(drawn, "Resources"), inner, depth - 1, seen, is_veiled=is_veiled)


def _entries(resources: Any, key: str) -> list[Any]:
    return values(mupdf.pdf_dict_gets(resources, key))


def _name(value: Any, path: str) -> str:
    return mupdf.pdf_to_name(mupdf.pdf_dict_getp(value, path))
