"""PyMuPDF's bundled models: one finds the regions of a page, and one the grid of a table."""

import functools
import os
from typing import Any, NamedTuple

import pymupdf

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf


class Region(NamedTuple):
    """`label` is the model's own: text, title, section-header, list-item, table, picture, caption, footnote,
    formula, page-header or page-footer."""

    box: Box
    label: str


class Models(NamedTuple):
    layout: Any
    grid: Any


def find_regions(pdf: Pdf, number: int, angle: int = 0) -> list[Region]:
    """The regions of a page whose text is printed at `angle`, with boxes as the page is displayed."""
    page = pdf.page(number)
    turn = (page.rotation + angle) % 360
    if not (turn or page.rotation):
        return [Region(Box(*box), label) for *box, label in models().layout.predict(page)]
    # The model knows only upright text on a page with no /Rotate, so it is shown a copy that is one.
    with pymupdf.open() as copy:
        copy.insert_pdf(pdf.raw, from_page=number - 1, to_page=number - 1, links=False, annots=False, widgets=False)
        upright = copy[0]
        upright.set_rotation(turn)
        back = upright.derotation_matrix * page.rotation_matrix
        upright.remove_rotation()
        found = models().layout.predict(copy.reload_page(upright))
    return [Region(Box(*(pymupdf.Rect(box) * back)), label) for *box, label in found]


@functools.cache
def models() -> Models:
    # Workers already fill the cores. The package takes no session options, so ONNX Runtime is told by its environment.
    os.environ.setdefault("ORT_INTRA_OP_NUM_THREADS", "1")
    from pymupdf.layout.onnx.BoxRFDGNN import BoxRFDGNN

    layout = BoxRFDGNN()
    # Left in place, the grid network would run on every table, needed or not.
    grid, layout.table_grid_extractor = layout.table_grid_extractor, None
    return Models(layout, grid)
