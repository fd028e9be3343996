"""What only `inspect` asks of a file: its cipher, layers, attachments, images and annotations' fonts."""

import math
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.model import Box, Font
from pdflake.pdf.document import Pdf

POINTS_AN_INCH = 72


@dataclass(slots=True)
class Picture:
    """One placement of an image. `width` and `height` are in pixels."""

    page: int
    width: int
    height: int
    color: str
    bits: int
    x_dpi: int
    y_dpi: int
    bytes: int
    box: Box


def traits(pdf: Pdf) -> dict[str, Any]:
    raw = pdf.raw
    root = mupdf.pdf_dict_gets(mupdf.pdf_trailer(pymupdf._as_pdf_document(raw)), "Root")
    groups = mupdf.pdf_dict_getp(root, "OCProperties/OCGs")
    layers = [mupdf.pdf_dict_gets(mupdf.pdf_array_get(groups, i), "Name") for i in range(mupdf.pdf_array_len(groups))]
    has = {key: bool(mupdf.pdf_dict_getp(root, key).m_internal) for key in ("AcroForm", "AcroForm/XFA")}
    return {
        "encryption": (raw.metadata or {}).get("encryption") or None,
        "needs_password": bool(pdf.password),
        "linearized": bool(raw.is_fast_webaccess),
        "tagged": bool(mupdf.pdf_to_bool(mupdf.pdf_dict_getp(root, "MarkInfo/Marked"))),
        "form": "XFA" if has["AcroForm/XFA"] else "AcroForm" if has["AcroForm"] else None,
        "layers": [mupdf.pdf_to_text_string(name) for name in layers],
    }


def attachments(pdf: Pdf) -> list[dict[str, Any]]:
    """Those of the file as a whole. One that is pinned to a page is among the annotations."""
    found = [pdf.raw.embfile_info(index) for index in range(pdf.raw.embfile_count())]
    return [
        {"name": info["ufilename"] or info["name"], "bytes": info["size"] if info["size"] >= 0 else None}
        for info in found
    ]


def annotation_fonts(pdf: Pdf) -> list[Font]:
    """The fonts that only annotations and form fields are drawn in. Ingest takes their text from elsewhere."""
    document, waiting = pymupdf._as_pdf_document(pdf.raw), []
    for index in range(pdf.page_count):
        annotations = mupdf.pdf_dict_gets(mupdf.pdf_lookup_page_obj(document, index), "Annots")
        for at in range(mupdf.pdf_array_len(annotations)):
            look = mupdf.pdf_dict_getp(mupdf.pdf_array_get(annotations, at), "AP/N")
            waiting += [look] if mupdf.pdf_is_stream(look) else _values(look)
    found, seen = dict[int, Any](), set[int]()
    for form in waiting:
        if mupdf.pdf_to_num(form) not in seen:
            seen.add(mupdf.pdf_to_num(form))
            found |= {mupdf.pdf_to_num(font): font for font in _values(mupdf.pdf_dict_getp(form, "Resources/Font"))}
            waiting += _values(mupdf.pdf_dict_getp(form, "Resources/XObject"))
    on_pages = {font[0] for index in range(pdf.page_count if found else 0) for font in pdf.raw.get_page_fonts(index)}
    return [_font(font) for xref, font in found.items() if xref not in on_pages]


def _font(font: Any) -> Font:
    name, kind, encoding = (
        mupdf.pdf_to_name(mupdf.pdf_dict_gets(font, key)) for key in ("BaseFont", "Subtype", "Encoding")
    )
    face = mupdf.pdf_array_get(mupdf.pdf_dict_gets(font, "DescendantFonts"), 0) if kind == "Type0" else font
    files = (mupdf.pdf_dict_getp(face, f"FontDescriptor/FontFile{number}") for number in ("", "2", "3"))
    embedded = kind == "Type3" or any(file.m_internal for file in files)
    return Font(name, kind, encoding, embedded, bool(mupdf.pdf_dict_gets(font, "ToUnicode").m_internal), "unchecked")


def _values(dictionary: Any) -> list[Any]:
    return [mupdf.pdf_dict_get_val(dictionary, index) for index in range(mupdf.pdf_dict_len(dictionary))]


def pictures(pdf: Pdf, number: int) -> list[Picture]:
    page, found = pdf.page(number), []
    for info in page.get_image_info():
        a, b, c, d, *_ = info["transform"]
        width, height = info["width"], info["height"]
        x_dpi, y_dpi = (
            round(POINTS_AN_INCH * pixels / points) if points else 0
            for pixels, points in ((width, math.hypot(a, b)), (height, math.hypot(c, d)))
        )
        color = info["cs-name"].partition("(")[0] if info["colorspace"] else "stencil"
        box = Box(*(round(side, 2) for side in pymupdf.Rect(info["bbox"]) * page.rotation_matrix))
        found.append(Picture(number, width, height, color, info["bpc"], x_dpi, y_dpi, info["size"], box))
    return found
