"""What only `inspect` asks of a file: its cipher, layers, attachments and images."""

import math
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.model import Box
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
