"""The bundled network that sees rows and columns in the picture of a table."""

import numpy as np

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.evidence.layout_model import models
from pdflake.engine.pdf.render import render

# The network was trained on pages drawn at this resolution.
DPI = 72
MAX_PIXELS = 4_000_000


def find_grid(pdf: Pdf, number: int, clip: Box, angle: int) -> tuple[list[float], list[float]]:
    """The borders between columns and between rows, as shares of the table's width and height once it is upright.

    `clip` is the table's box as the page is displayed, and `angle` is that of its text.
    """
    pixels, _ = render(pdf, number, DPI, MAX_PIXELS, clip, color=True)
    if min(pixels.shape[:2]) < 2:
        return [], []
    pixels = np.ascontiguousarray(np.rot90(pixels, -angle // 90))
    grid = models().grid.predict_grid(pixels)
    height, width = pixels.shape[:2]
    return sorted(float(x) / width for x in grid.v_lines), sorted(float(y) / height for y in grid.h_lines)
