"""What may hide or cancel a page's text: opaque shapes and pictures, and a reviewer's boxes and strokes."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf

from pdflake.model import Box, Cover, Drawing, Rule
from pdflake.pdf.document import Pdf
from pdflake.pdf.graphics import RULE_THICKNESS
from pdflake.pdf.render import render_without_text

WHITE, BLACK, OPAQUE = 0xFFFFFF, 0, 255
# Annotations are painted after everything else, and are in no picture that we take of a page.
ON_TOP = sys.maxsize
# In points: the bands in which earlier text is sought, and the tallest page that the format allows.
BAND, TALLEST_PAGE = 8.0, 14_400.0
# Enough for a glyph of six points to leave a trace.
DPI, MAX_PIXELS = 96, 1_000_000
# Grey levels by which a glyph must change the page to be seen.
CONTRAST = 12


def read_covers(page: Any, blocks: list[dict[str, Any]], drawing: Drawing) -> None:
    """Add to `drawing` the opaque shapes that come near earlier text, or have the colour of some text.

    Of shapes with round corners, only white and black ones are used to hide things.
    """
    inks = {run.color for run in drawing.runs} - {WHITE}
    reach: dict[int, tuple[float, float]] = {}  # how far left and right the text so far goes, in each band of the page
    for block in blocks:
        x0, y0, x1, y1 = block["bbox"]
        if y1 - y0 <= RULE_THICKNESS or x1 - x0 <= RULE_THICKNESS:
            continue
        bands = range(int(max(y0, 0) // BAND), int(min(y1, TALLEST_PAGE) // BAND) + 1)
        if "lines" in block:
            for band in bands:
                left, right = reach.get(band, (x0, x1))
                reach[band] = left if left < x0 else x0, right if right > x1 else x1
        elif block.get("alpha") == OPAQUE and not block["stroked"]:
            color = block["color"]
            is_near = any(band in reach and reach[band][0] < x1 and reach[band][1] > x0 + 1 for band in bands)
            if (is_near or color in inks) and (block["isrect"] or color in (WHITE, BLACK)):
                drawing.covers.append(Cover(Box(x0, y0, x1, y1), block["number"], color))
    if page.first_annot:
        _read_annotations(page, drawing)


def _read_annotations(page: Any, drawing: Drawing) -> None:
    for note in page.annots(types=[pymupdf.PDF_ANNOT_SQUARE, pymupdf.PDF_ANNOT_STRIKE_OUT]):
        if note.flags & (pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW):
            continue
        if note.type[0] == pymupdf.PDF_ANNOT_STRIKE_OUT:
            corners = note.vertices or []
            for at in range(0, len(corners) - 3, 4):
                x0, y0, x1, y1 = pymupdf.Quad(corners[at : at + 4]).rect * page.rotation_matrix
                drawing.rules.append(Rule(True, (y0 + y1) / 2, x0, x1))
        elif note.colors["fill"] and not 0 <= note.opacity < 1 and note.blendmode in (None, "Normal"):
            drawing.covers.append(Cover(Box(*note.rect * page.rotation_matrix), ON_TOP))


def text_shows(pdf: Pdf, number: int, boxes: Sequence[Box]) -> list[bool]:
    """For each box, whether the page would look any different there without its text."""
    x0, y0, x1, y1 = Box.around(boxes)
    clip, sheet = Box(x0 - 2, y0 - 2, x1 + 2, y1 + 2), Box(*pdf.page(number).rect)
    (shown, scale), (bare, _) = (render_without_text(pdf, number, DPI, MAX_PIXELS, clip, out) for out in ([], [sheet]))
    changed = np.abs(shown.astype(np.int16) - bare) > CONTRAST
    corners = ((np.array(boxes) - clip[:2] * 2) * scale).astype(int)
    return [bool(changed[top : bottom + 1, left : right + 1].any()) for left, top, right, bottom in corners]
