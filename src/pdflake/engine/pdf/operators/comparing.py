"""What a reader sees of a file, in the forms in which a cleaned copy is compared with its source."""

from typing import Any

import numpy as np
import pymupdf

from pdflake.engine.pdf.document import Pdf

# A page is compared at 72 dpi, and a poster at this many pixels a side.
LONGEST_SIDE = 2000


def picture(pdf: Pdf, number: int, *, afresh: bool) -> tuple[Any, float]:
    """The page with its annotations, in grey, and its scale in pixels a point.

    What MuPDF has cached, even from another file, can change a few pixels. `afresh` rules that out, and is slower.
    """
    if afresh:
        pymupdf.mupdf.fz_empty_store()
    page = pdf.page(number)
    scale = min(1.0, LONGEST_SIDE / max(page.rect.width, page.rect.height, 1))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width).astype(np.int16), scale


def belongings(pdf: Pdf) -> dict[str, Any]:
    """Everything beside the pages' content that a cleaned copy must keep, by the name that a user knows it by."""
    raw = pdf.raw
    metadata = {key: value for key, value in (raw.metadata or {}).items() if key not in ("format", "encryption")}
    return {
        "page count": pdf.page_count,
        "outline": raw.get_toc(),
        "metadata": (metadata, raw.get_xml_metadata()),
        "encryption": (bool((raw.metadata or {}).get("encryption")), raw.permissions),
        "attachments": raw.embfile_names(),
    }


def annotation_types(pdf: Pdf, number: int) -> list[int]:
    """Links and form fields among them, but not the pop-ups of notes."""
    return [kind for _, kind, _ in pdf.page(number).annot_xrefs() if kind != pymupdf.PDF_ANNOT_POPUP]
