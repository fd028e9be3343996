"""Pictures of pages."""

import math
from collections.abc import Sequence

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf

Pixels = NDArray[np.uint8]


def render(
    pdf: Pdf, number: int, dpi: float, max_pixels: int, clip: Box | None = None, *, color: bool = False
) -> tuple[Pixels, float]:
    """The page, or a part of it, in grey or RGB, and its scale in pixels a point."""
    page = pdf.page(number)
    area = pymupdf.Rect(clip) if clip else page.rect
    scale = min(dpi / 72, math.sqrt(max_pixels / max(area.get_area(), 1)))
    pixmap = page.get_pixmap(
        matrix=pymupdf.Matrix(scale, scale),
        clip=area,
        colorspace=pymupdf.csRGB if color else pymupdf.csGRAY,
        annots=False,
    )
    shape = (pixmap.height, pixmap.width, 3) if color else (pixmap.height, pixmap.width)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(shape), scale


def render_without_text(
    pdf: Pdf, number: int, dpi: float, max_pixels: int, clip: Box, boxes: Sequence[Box]
) -> tuple[Pixels, float]:
    """Like `render` in grey, but with no glyph inside `boxes`, so that whatever lies under them shows."""
    scale = min(dpi / 72, math.sqrt(max_pixels / max(clip.area, 1)))
    matrix = mupdf.FzMatrix(scale, 0, 0, scale, -clip.x0 * scale, -clip.y0 * scale)
    width, height = max(round(clip.width * scale), 1), max(round(clip.height * scale), 1)
    pixmap = mupdf.fz_new_pixmap(mupdf.fz_device_gray(), width, height, mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    painter = mupdf.fz_new_draw_device(matrix, pixmap)
    device = painter
    if boxes:
        device = mupdf.fz_new_culling_device_with_rects2(painter, [mupdf.ll_fz_make_rect(*box) for box in boxes])
    mupdf.fz_run_page_contents(pdf.page(number).this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    if boxes:
        mupdf.fz_close_device(painter)
    return np.array(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8).reshape(height, width), scale


def has_text_under_image(pdf: Pdf, number: int) -> bool:
    """Whether an image is painted after all of the page's text."""
    kinds = [kind for kind, _ in pdf.page(number).get_bboxlog() if kind in ("fill-text", "fill-image")]
    return "fill-text" in kinds and kinds[-1] == "fill-image"


def scan_dpi(pdf: Pdf, number: int, region: Box) -> float:
    """The resolution of the finest picture in a region, or 0 if it has none."""
    page, finest = pdf.page(number), 0.0
    for image in page.get_image_info():
        box = Box(*(pymupdf.Rect(image["bbox"]) * page.rotation_matrix))
        a, b, c, d, _, _ = image["transform"]
        if box.overlap(region) and (area := abs(a * d - b * c)):
            finest = max(finest, 72 * math.sqrt(image["width"] * image["height"] / area))
    return finest
