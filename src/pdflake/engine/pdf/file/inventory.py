"""What only `inspect` asks of a file: its cipher, layers, attachments, images and annotations' fonts."""

import math
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.core.types import Box, Font
from pdflake.engine.pdf.containers import annotations_of, catalog_entry, items, values
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.attachments import embedded_files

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
    layers = [mupdf.pdf_dict_gets(group, "Name") for group in items(catalog_entry(pdf, "OCProperties/OCGs"))]
    has = {key: bool(catalog_entry(pdf, key).m_internal) for key in ("AcroForm", "AcroForm/XFA")}
    return {
        "encryption": (raw.metadata or {}).get("encryption") or None,
        "needs_password": bool(pdf.password),
        "linearized": bool(raw.is_fast_webaccess),
        "tagged": bool(mupdf.pdf_to_bool(catalog_entry(pdf, "MarkInfo/Marked"))),
        "form": "XFA" if has["AcroForm/XFA"] else "AcroForm" if has["AcroForm"] else None,
        "layers": [mupdf.pdf_to_text_string(name) for name in layers],
    }


def attachments(pdf: Pdf) -> list[dict[str, Any]]:
    sizes = [(name, mupdf.pdf_dict_getp(stream, "Params/Size")) for name, stream in embedded_files(pdf)]
    return [{"name": name, "bytes": mupdf.pdf_to_int(size) if mupdf.pdf_is_int(size) else None} for name, size in sizes]


def annotation_fonts(pdf: Pdf) -> list[Font]:
    """The fonts that only annotations and form fields are drawn in. Ingest takes their text from elsewhere."""
    waiting = []
    for number in range(1, pdf.page_count + 1):
        for annotation in annotations_of(pdf, number):
            look = mupdf.pdf_dict_getp(annotation, "AP/N")
            waiting += [look] if mupdf.pdf_is_stream(look) else values(look)
    found, seen = dict[int, Any](), set[int]()
    for form in waiting:
        if mupdf.pdf_to_num(form) not in seen:
            seen.add(mupdf.pdf_to_num(form))
            found |= {mupdf.pdf_to_num(font): font for font in values(mupdf.pdf_dict_getp(form, "Resources/Font"))}
            waiting += values(mupdf.pdf_dict_getp(form, "Resources/XObject"))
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
