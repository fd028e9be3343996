"""What may hide or cancel a page's text: opaque shapes and pictures, and a reviewer's boxes and strokes."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pdflake.core.types import Box, Cover, Drawing, Rule
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.graphics import RULE_THICKNESS
from pdflake.engine.pdf.render import render_without_text

WHITE, BLACK, OPAQUE = 0xFFFFFF, 0, 255
# Annotations are painted after everything else, and are in no picture that we take of a page.
ON_TOP = sys.maxsize
# In points: a shape that reaches no further than this into a block of text covers only its leading.
GRAZE = 2.0
# Shapes compared with all the text at once, to bound memory.
AT_ONCE = 256
# Enough for a glyph of six points to leave a trace.
DPI, MAX_PIXELS = 96, 1_000_000
# Grey levels by which a glyph must change the page to be seen.
CONTRAST = 12


def read_covers(page: Any, blocks: list[dict[str, Any]], drawing: Drawing) -> None:
    """Add to `drawing` the opaque shapes that are painted over a block of text, or have the colour of some text."""
    if drawing.fills or drawing.curves:
        thick = [b for b in blocks if (box := b["bbox"])[3] - box[1] > RULE_THICKNESS < box[2] - box[0]]
        shapes = [block for block in thick if block.get("alpha") == OPAQUE and _may_hide(block)]
        texts = np.array([(*block["bbox"], block["number"]) for block in thick if "lines" in block]).reshape(-1, 5)
        inks = {run.color for run in drawing.runs} - {WHITE}
        for start in range(0, len(shapes), AT_ONCE):
            some = shapes[start : start + AT_ONCE]
            drawing.covers += [
                Cover(Box(*shape["bbox"]), shape["number"], shape["color"])
                for shape, is_over in zip(some, _are_over(some, texts), strict=True)
                if is_over or shape["color"] in inks
            ]
    if page.first_annot:
        _read_annotations(page, drawing)


def _may_hide(shape: dict[str, Any]) -> bool:
    """Of shapes with round corners, only white and black ones are used to hide things."""
    return not shape["stroked"] and bool(shape["isrect"] or shape["color"] in (WHITE, BLACK))


def _are_over(shapes: list[dict[str, Any]], texts: NDArray[np.float64]) -> list[bool]:
    x0, y0, x1, y1, order = np.array([(*shape["bbox"], shape["number"]) for shape in shapes]).T[:, :, None]
    left, top, right, bottom, earlier = texts.T
    over = (x0 < right - GRAZE) & (x1 > left + GRAZE) & (y0 < bottom - GRAZE) & (y1 > top + GRAZE) & (order > earlier)
    return list(over.any(axis=1))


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
