"""Pictures of pages."""

import math

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pdflake.model import Box
from pdflake.pdf.document import Pdf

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
