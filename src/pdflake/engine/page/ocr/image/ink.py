"""Measures of a picture's ink that need no model: its letter-like blots, its skew, and whether it is text."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pdflake.engine.pdf.render import Pixels

# Ink is darker than what surrounds it by this many grey levels; paper grain and show-through are fainter.
INK_CONTRAST = 40
# Grey levels between the paper and the darkest ink of a faded scan. Show-through is fainter still.
FADED = (28, 2 * INK_CONTRAST)
STRAY = 0.0002  # the share of the pixels that may be dust, darker than any ink
# Skew is measured on a picture about this many pixels across, where body text is still rows of blots.
SKEW_SIDE = 1100
SKEW_POINTS = 30_000
MAX_SKEW = 20.0  # degrees; a page more crooked than this was not meant to be read level
# An angle must sharpen the rows by this factor over level, or the page is left as it is.
SKEW_GAIN = 1.05
# The heights, in pixels at 100 dpi, of letters from small print to headlines.
LETTER_HEIGHTS = (4, 60)
# Letters of one line are less than this many of their heights apart, and a line has at least this many.
LETTER_GAP, LINE_LETTERS = 1.2, 4
SOLID = 13  # pixels at 100 dpi; thicker than a line of body text
BAND = 0.85  # a shape across this share of the picture is a table's shaded row or column
MOSTLY_SHADED = 0.5  # a picture with more shade than this is no table, however the shade lies
WORTH_PACKING = 1_000_000  # pixels
SPREAD_GRID = 4  # parts a side


def local_ink(pixels: Pixels, reach: int) -> Pixels:
    """1 where a stroke narrower than `reach` pixels is darker than its surroundings."""
    depth = cv2.morphologyEx(pixels, cv2.MORPH_BLACKHAT, np.ones((reach | 1, reach | 1), np.uint8))
    return cv2.threshold(depth, INK_CONTRAST, 1, cv2.THRESH_BINARY)[1]


def deepened(pixels: Pixels) -> Pixels:
    """A faded picture with its ink made black. Any other is left as it is."""
    counts = np.bincount(pixels[::2, ::2].ravel(), minlength=256)
    seen = np.flatnonzero(np.minimum(counts.cumsum(), counts[::-1].cumsum()[::-1]) > STRAY * counts.sum())
    darkest, paper, lightest = int(seen[0]), int(counts.argmax()), int(seen[-1])
    if not FADED[0] < paper - darkest < FADED[1] or lightest - paper > (paper - darkest) / 2:
        return pixels
    return cv2.LUT(pixels, np.interp(np.arange(256), (darkest, paper), (0, 255)).astype(np.uint8))


def blots(mask: Pixels) -> NDArray[Any]:
    """The left, top, width, height and area of each connected part of `mask`."""
    if mask.size < WORTH_PACKING or not (inked := mask.max(1) > 0).any():
        return cv2.connectedComponentsWithStats(mask, connectivity=8)[2][1:]
    # Most of a page is empty, and one empty row parts two blots as well as many do.
    rows = np.flatnonzero(inked | np.roll(inked, 1))
    left, _, width, _ = cv2.boundingRect(mask.max(0)[None])
    found = cv2.connectedComponentsWithStats(mask[rows, left : left + width], connectivity=8)[2][1:]
    found[:, 0] += left
    found[:, 1] = rows[found[:, 1]]
    return found


def shrink(pixels: Pixels, factor: float) -> Pixels:
    size = max(round(pixels.shape[1] * factor), 1), max(round(pixels.shape[0] * factor), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def find_skew(pixels: Pixels) -> float:
    """Degrees anticlockwise by which the lines are off level, or off upright on a page that lies on its side."""
    small = shrink(pixels, min(1.0, SKEW_SIDE / math.sqrt(pixels.size)))
    ink = local_ink(small, 9)
    margin = min(ink.shape) // 50  # the scanner's own edges are level whatever the paper does
    ys, xs = np.nonzero(ink[margin : ink.shape[0] - margin, margin : ink.shape[1] - margin])
    if len(xs) < 100:
        return 0.0
    random = np.random.default_rng(0)
    chosen = random.permutation(len(xs))[:SKEW_POINTS]
    # Jitter hides the pixel grid, which would otherwise line up best at exactly level.
    x, y = xs[chosen] + random.random(len(chosen)), ys[chosen] + random.random(len(chosen))

    def sharpness(degrees: float, step: float) -> float:
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        total = 0.0
        for along in (y * cos + x * sin, x * cos - y * sin):
            counts = np.bincount(((along - along.min()) * (4 / step)).astype(np.intp), minlength=8)
            rows = np.convolve(counts, np.ones(4))
            total += float(np.square(rows[4:] - rows[:-4]).sum())
        return total

    best = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5).tolist(), key=lambda angle: sharpness(angle, 3))
    for reach, step in ((0.5, 0.1), (0.08, 0.02)):
        best = max((best + np.arange(-reach, reach + step / 2, step)).tolist(), key=lambda angle: sharpness(angle, 1))
    return round(best, 2) if sharpness(best, 1) > SKEW_GAIN * sharpness(0, 1) else 0.0


def straighten(pixels: Pixels, skew: float) -> tuple[Pixels, int]:
    """The picture turned level about its middle, and the border added all round so that no corner is lost."""
    if not skew:
        return pixels, 0
    height, width = pixels.shape
    border = round(max(height, width) / 2 * abs(math.sin(math.radians(skew))))
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), -skew, 1)
    matrix[:, 2] += border
    paper = int(np.median(pixels[::16, ::16]))
    size = width + 2 * border, height + 2 * border
    return cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderValue=paper), border


def letter_height(pixels: Pixels) -> float:
    """The height, in pixels, of the picture's taller letters; 0 if it seems to have none."""
    factor = min(1.0, 1.5 * SKEW_SIDE / math.sqrt(pixels.size))
    found = blots(local_ink(shrink(pixels, factor), 15))
    sides = found[found[:, 4] > 12, 2:4]
    sides = sides[sides.max(1) < 4 * sides.min(1)] if len(sides) else sides
    return float(np.percentile(sides.max(1), 60)) / factor if len(sides) >= LINE_LETTERS else 0.0


class Lettering(NamedTuple):
    letters: int  # that stand in lines
    share: float  # of the ink, rules aside, that they make up
    spread: float  # the share of the inked area's parts that hold a line; a chart has them only at its edges
    plain: float = 1.0  # the share of that area with no solid shape in it, bands right across it aside


def lettering(pixels: Pixels, *, any_way: bool) -> Lettering:
    """How much text a picture at about 100 dpi shows: in level lines, or with `any_way` in upright ones too."""
    pixels = deepened(255 - pixels if np.median(pixels[::8, ::8]) < 100 else pixels)
    ink = local_ink(pixels, 11)
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return Lettering(0, 0.0, 0.0)
    ink = ink[top : top + height, left : left + width].copy()
    for shape in ((1, LETTER_HEIGHTS[1] | 1), (LETTER_HEIGHTS[1] | 1, 1)):
        ink &= 1 - cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    found = max(_in_lines(view) for view in ((ink, np.ascontiguousarray(ink.T)) if any_way else (ink,)))
    return found._replace(plain=_plain(pixels[top : top + height, left : left + width]))


def _plain(pixels: Pixels) -> float:
    paper = int(np.bincount(pixels[::2, ::2].ravel()).argmax())
    shapes = (cv2.absdiff(cv2.blur(pixels, (3, 3)), np.full_like(pixels, paper)) > INK_CONTRAST / 2).astype(np.uint8)
    # What survives is a bar, a slice, a photograph or a shaded cell.
    shapes = cv2.morphologyEx(shapes, cv2.MORPH_OPEN, np.ones((SOLID, SOLID), np.uint8))
    if shapes.mean() > MOSTLY_SHADED:
        return 1 - float(shapes.mean())
    return 1 - float(shapes[shapes.mean(1) < BAND][:, shapes.mean(0) < BAND].sum()) / pixels.size


def _in_lines(ink: Pixels) -> Lettering:
    found = blots(ink)
    heights = found[(found[:, 3] >= LETTER_HEIGHTS[0]) & (found[:, 3] <= LETTER_HEIGHTS[1]), 3]
    if len(heights) < LINE_LETTERS:
        return Lettering(0, 0.0, 0.0)
    gap = round(LETTER_GAP * float(np.median(heights)))
    rows = blots(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, gap | 1), np.uint8)))
    count = area = 0
    parts = np.zeros((SPREAD_GRID, SPREAD_GRID), bool)
    down, across = (SPREAD_GRID / side for side in ink.shape)
    for left, top, width, height, filled in rows[rows[:, 2] > rows[:, 3]].tolist():
        if height > LETTER_HEIGHTS[0] and filled > 0.3 * width * height:
            part = ink[top : top + height, left : left + width]
            strokes = int(np.count_nonzero(part[:, 1:] > part[:, :-1], axis=1).max()) + 1
            if strokes >= LINE_LETTERS:
                # A line through letters crosses about two strokes of each.
                count, area = count + strokes // 2, area + cv2.countNonZero(part)
                parts[int((top + height / 2) * down), int(left * across) : int((left + width - 1) * across) + 1] = True
    return Lettering(count, area / cv2.countNonZero(ink), float(parts.mean()))
