"""Reading what is drawn on a page into the page model."""

import pymupdf

from pdflake.core.types import Drawing, Page
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.clipped_text import show_painted
from pdflake.engine.pdf.drawing.covers import read_covers, read_images
from pdflake.engine.pdf.drawing.graphics import Paths, read_graphics
from pdflake.engine.pdf.drawing.ligatures import restore_ligatures
from pdflake.engine.pdf.drawing.symbols import restore_symbols
from pdflake.engine.pdf.drawing.text import read_runs
from pdflake.engine.pdf.drawing.text_page import FLAGS, read_text_page
from pdflake.engine.pdf.drawing.ticks import read_ticks

CODED = FLAGS | pymupdf.TEXT_USE_CID_FOR_UNKNOWN_UNICODE


def read_page(pdf: Pdf, number: int, *, graphics: bool = True, images: bool = True) -> Page:
    """The page's own content, without the appearances of its annotations and form fields."""
    page = pdf.page(number)
    flags = FLAGS | graphics * pymupdf.TEXT_COLLECT_VECTORS | images * pymupdf.TEXT_PRESERVE_IMAGES
    text_page = read_text_page(page, flags)
    runs, clipping = read_runs(text_page)
    drawing = Drawing(runs=runs)
    if images:
        read_images(text_page, drawing)
    if clipping:
        show_painted(page, clipping)
    restore_ligatures(pdf, page, runs)
    restore_symbols(page, runs, lambda: read_runs(read_text_page(page, CODED))[0])
    if graphics:
        paths = Paths(page, text_page)
        read_graphics(paths, drawing)
        read_covers(paths, text_page, drawing)
        drawing.ticks = read_ticks(paths)
    sheet = text_page.raw.m_internal.mediabox
    return Page(number, sheet.x1 - sheet.x0, sheet.y1 - sheet.y0, drawing=drawing)
