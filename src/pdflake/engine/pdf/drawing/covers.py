"""What may hide or cancel a page's text: opaque shapes and pictures, and a reviewer's boxes and strokes."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from pdflake.core.arrays import Array
from pdflake.core.types import Box, Cover, Drawing, Rule
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.graphics import RULE_THICKNESS, Paths
from pdflake.engine.pdf.drawing.text_page import IMAGE_BLOCK, TEXT_BLOCK, TextPage
from pdflake.engine.pdf.render import render_without_text

WHITE, BLACK, OPAQUE = 0xFFFFFF, 0, 255
# Annotations are painted after everything else, and are in no picture that we take of a page.
ON_TOP = sys.maxsize
# In points: a shape that reaches no further than this into a block of text covers only its leading.
GRAZE = 2.0
# As a share of the page. A larger image over text is a scan, which triage deals with.
LARGEST_PATCH = 0.5
# Shapes compared with all the text at once, to bound memory.
AT_ONCE = 256
# Enough for a glyph of six points to leave a trace.
DPI, MAX_PIXELS = 96, 1_000_000
# Grey levels by which a glyph must change the page to be seen.
CONTRAST = 12


def read_images(text_page: TextPage, drawing: Drawing) -> None:
    """Add to `drawing` the boxes of the page's images, and those that may be patches pasted over text."""
    orders = np.flatnonzero(text_page.blocks["type"] == IMAGE_BLOCK).tolist()
    bounds, block, at = text_page.raw.m_internal.mediabox, text_page.raw.m_internal.first_block, 0
    sheet = Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)
    for order in orders:
        if (box := Box(*text_page.blocks["box"][order].tolist())).overlap(sheet):
            drawing.images.append(box)
            if box.area < LARGEST_PATCH * sheet.area and _is_over_text(box, text_page.blocks[:order]):
                while at < order:
                    block, at = block.next, at + 1
                if not mupdf.FzStextBlock(block).i_image().m_internal.mask:
                    drawing.covers.append(Cover(box, order))


def _is_over_text(box: Box, earlier: Array) -> bool:
    left, top, right, bottom = earlier["box"][earlier["type"] == TEXT_BLOCK].T
    return bool(((box.x0 < right) & (box.x1 > left) & (box.y0 < bottom) & (box.y1 > top)).any())


def read_covers(paths: Paths, text_page: TextPage, drawing: Drawing) -> None:
    """Add to `drawing` the opaque shapes that are painted over a block of text, or have the colour of some text."""
    if drawing.fills or drawing.curves:
        # Of shapes with round corners, only white and black ones are used to hide things.
        may_hide = (paths.is_rectangle | (paths.color == WHITE) | (paths.color == BLACK)) & ~paths.stroked
        thick = np.minimum(paths.width, paths.height) > RULE_THICKNESS
        shapes = np.flatnonzero(may_hide & thick & (paths.alpha == OPAQUE))
        texts = np.flatnonzero(text_page.blocks["type"] == TEXT_BLOCK)
        left, top, right, bottom = text_page.blocks["box"][texts].T
        inks = np.array(list({run.color for run in drawing.runs} - {WHITE}))
        for start in range(0, len(shapes), AT_ONCE):
            some = shapes[start : start + AT_ONCE]
            x0, y0, x1, y1 = paths.sides[:, some, None]
            over = (x0 < right - GRAZE) & (x1 > left + GRAZE) & (y0 < bottom - GRAZE) & (y1 > top + GRAZE)
            over &= paths.order[some, None] > texts
            some = some[over.any(axis=1) | (paths.color[some, None] == inks).any(axis=1)]
            drawing.covers += map(Cover, paths.boxes(some), paths.order[some].tolist(), paths.color[some].tolist())
    if paths.page.first_annot:
        _read_annotations(paths.page, drawing)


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
