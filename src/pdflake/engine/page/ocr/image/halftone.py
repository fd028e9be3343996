"""Shading that is printed as dots. The dots pass for decimal points and minus signs, and hide the real ones."""

import cv2
import numpy as np

from pdflake.engine.page.ocr.image.ink import shrink
from pdflake.engine.pdf.render import Pixels

# In points: the blur that evens out the coarsest usual screen, of 50 lines to the inch, and leaves small print legible.
BLUR = 0.45
LEAST_BLUR = 0.8  # pixels of the scan itself, in which a fine screen shows as a coarser pattern
TILE = 2.5  # points; the side of the squares that are judged
GRAIN = 7  # grey levels that the blur changes in a dotted square; the noise of paper is less
# A second blur changes a dotted square by less than this share of what the first did. For letters it is half.
SETTLED, NEARLY_SETTLED = 0.2, 0.3  # the second is enough beside squares that meet the first
LEAST_AREA, LETTERS = (
    (3, 6),
    (5, 13),
)  # in squares, down and across: of a shade, and of the holes that text leaves in it


def without_halftone(pixels: Pixels, scale: float, zoom: float) -> Pixels:
    """The picture with its dotted areas made even grey.

    It has `scale` pixels a point, and `zoom` for each pixel of the scan.
    """
    sigma, factor = max(BLUR * scale, LEAST_BLUR * zoom), 1 / round(TILE * scale + 0.5)
    once = cv2.GaussianBlur(pixels, (0, 0), sigma)
    first = shrink(cv2.absdiff(pixels, once), factor)
    second = shrink(cv2.absdiff(once, cv2.GaussianBlur(once, (0, 0), sigma)), factor)
    grainy = first > GRAIN
    plain = cv2.morphologyEx((grainy & (second < SETTLED * first)).view(np.uint8), cv2.MORPH_OPEN, _block(LEAST_AREA))
    if not plain.any():
        return pixels
    _, labels = cv2.connectedComponents((grainy & (second < NEARLY_SETTLED * first)).view(np.uint8), connectivity=4)
    dotted = np.isin(labels, labels[plain > 0]).view(np.uint8)
    dotted = cv2.dilate(cv2.morphologyEx(dotted, cv2.MORPH_CLOSE, _block(LETTERS)), _block((3, 3)))
    inside = cv2.resize(dotted, pixels.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(once, inside, pixels.copy())


def _block(shape: tuple[int, int]) -> Pixels:
    return np.ones(shape, np.uint8)
