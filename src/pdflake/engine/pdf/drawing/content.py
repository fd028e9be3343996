"""Reading what is drawn on a page into the page model."""

import functools
import math
import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.core.types import Box, Cover, Drawing, Page, Run
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.clipped_text import show_painted
from pdflake.engine.pdf.drawing.covers import read_covers
from pdflake.engine.pdf.drawing.graphics import read_graphics
from pdflake.engine.pdf.drawing.ligatures import restore_ligatures
from pdflake.engine.pdf.drawing.symbols import restore_symbols
from pdflake.engine.pdf.drawing.ticks import read_ticks

TEXT_BLOCK, IMAGE_BLOCK, VECTOR_BLOCK = 0, 1, 3
# Spaces come from gaps in layout, so MuPDF is told not to add its own.
FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_INHIBIT_SPACES
# Glyphs that are both filled and outlined are how word processors embolden a font that has no bold.
OUTLINED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
BOLD, ITALIC = pymupdf.TEXT_FONT_BOLD, pymupdf.TEXT_FONT_ITALIC
BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi(?!light))|-Medi(?:Ital)?$|[-.](?:Bd|B|BI|Blk|Hv|Sb)(?:It|Cn)?$|(?:CM|SF)BX"
)
# As a share of the page. A larger image over text is a scan, which triage deals with.
LARGEST_PATCH = 0.5
_CHAR, _BOX, _ORIGIN = itemgetter("c"), itemgetter("bbox"), itemgetter("origin")


def read_page(pdf: Pdf, number: int, *, graphics: bool = True, images: bool = True) -> Page:
    """The page's own content, without the appearances of its annotations and form fields."""
    page = pdf.page(number)
    flags = FLAGS | pymupdf.TEXT_COLLECT_VECTORS if graphics else FLAGS
    text_page = text_page_of(page, flags | pymupdf.TEXT_PRESERVE_IMAGES if images else flags)
    boxes, patches = _take_images(text_page.this.m_internal) if images else ([], [])
    blocks = text_page.extractRAWDICT()["blocks"]
    clipping: list[Run] = []
    drawing = Drawing(runs=list(_runs(blocks, clipping)), images=boxes, covers=patches)
    if clipping:
        show_painted(page, clipping)
    restore_ligatures(pdf, page, drawing.runs)
    restore_symbols(page, drawing.runs, lambda: _coded_runs(page))
    if graphics:
        vectors = [block for block in blocks if block["type"] == VECTOR_BLOCK]
        read_graphics(page, vectors, drawing)
        read_covers(page, blocks, drawing)
        drawing.ticks = read_ticks(page, vectors)
    bounds = page.rect
    return Page(number, bounds.width, bounds.height, drawing=drawing)


def text_page_of(page: Any, flags: int) -> Any:
    raw = mupdf.FzStextPage(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_stext_device(raw, mupdf.FzStextOptions(flags))
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return pymupdf.TextPage(raw)


def _coded_runs(page: Any) -> list[Run]:
    return list(
        _runs(text_page_of(page, FLAGS | pymupdf.TEXT_USE_CID_FOR_UNKNOWN_UNICODE).extractRAWDICT()["blocks"], [])
    )


def _take_images(raw: Any) -> tuple[list[Box], list[Cover]]:
    """The boxes of a text page's images, and those that may be patches pasted over text.

    Each is moved off the page, where its dictionary will not decode it.
    """
    covers, order = [], 0
    images, sheet, block = [], Box(raw.mediabox.x0, raw.mediabox.y0, raw.mediabox.x1, raw.mediabox.y1), raw.first_block
    while block:
        if block.type == IMAGE_BLOCK:
            bounds = block.bbox
            if (box := Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)).overlap(sheet):
                images.append(box)
                if box.area < LARGEST_PATCH * sheet.area and not mupdf.FzStextBlock(block).i_image().m_internal.mask:
                    covers.append(Cover(box, order))
            bounds.x0, bounds.x1 = sheet.x0 - 20, sheet.x0 - 10
        block, order = block.next, order + 1
    return images, covers


@functools.lru_cache(maxsize=1024)
def _is_named_bold(font: str) -> bool:
    return bool(BOLD_NAME.search(font))


def _runs(blocks: list[dict[str, Any]], clipping: list[Run]) -> Iterator[Run]:
    """Those that only clip are added to `clipping` too."""
    for block in [block for block in blocks if "lines" in block]:
        for line in block["lines"]:
            across, down = line["dir"]
            angle = 0 if across == 1 else round(math.degrees(math.atan2(-down, across))) % 360
            vertical = bool(line["wmode"])
            for span in line["spans"]:
                if chars := span["chars"]:
                    font, flags = span["font"], span["flags"]
                    outlined = span["char_flags"] & OUTLINED == OUTLINED
                    run = Run(
                        "".join(map(_CHAR, chars)),
                        list(map(_BOX, chars)),
                        list(map(_ORIGIN, chars)),
                        font,
                        span["size"],
                        angle,
                        bool(flags & BOLD) or outlined or _is_named_bold(font),
                        bool(flags & ITALIC),
                        span["color"] & 0xFFFFFF,
                        span["alpha"] / 255,
                        vertical,
                        block["number"],
                    )
                    if not run.opacity and span["char_flags"] & mupdf.FZ_STEXT_CLIPPED:
                        clipping.append(run)
                    yield run
