"""One line of a scan: its cleaned picture, and what an engine read in it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.readers.tokens import Token, mean_confidence
from pdflake.engine.pdf.render import Pixels

MIN_CONTRAST = 25  # grey levels between ink and paper, below which a strip is empty
MARGIN = 0.2  # of the ink's height, left all round it for the engines
PARTING = 0.6  # line heights; a gap that may part two sizes of print
LARGER, FEWEST_LETTERS = 1.25, 3  # the ratio of two sizes, and the blots on each side that it takes to tell


@dataclass(slots=True)
class Line:
    strip: Strip
    pixels: Pixels  # dark on light, trimmed to the ink and a margin
    left: int  # where `pixels` starts in the strip
    top: int
    blots: NDArray[Any]  # left, top, width, height and area of each piece of ink, in `pixels`
    stroke: float
    tokens: list[Token] = field(default_factory=list)
    engine: str = ""
    coverage: float = 1.0  # the share of the ink that the reading accounts for
    scan: Pixels | None = None  # the whole picture before it was cleaned
    is_inverted: bool = False  # it is printed light on dark
    is_crossed: bool = False  # a rule that touched its letters was rubbed out, and may have taken some of their ink

    @property
    def is_by_char(self) -> bool:
        """Whether its tokens are characters, and not words."""
        return self.engine == "rapidocr"

    @property
    def gaps(self) -> NDArray[Any]:
        """The left and right edge of each stretch of columns with no ink."""
        starts = self.blots[:, 0]
        ends = np.maximum.accumulate(starts + self.blots[:, 2])
        return np.column_stack((ends[:-1], starts[1:]))[starts[1:] > ends[:-1]]

    def as_scanned(self) -> Pixels:
        """`pixels` with all that was cleaned away, dark on light."""
        if self.scan is None:
            return self.pixels
        height, width = self.pixels.shape
        x, y = self.strip.point(self.left + width / 2, self.top + height / 2)
        crop = Strip(x, y, width, height, self.strip.angle).cut_out(self.scan)
        crop = 255 - crop if self.is_inverted else crop
        darkest, paper = _percentiles(crop, 1, 75)
        return cv2.LUT(crop, np.interp(np.arange(256), (darkest, max(paper, darkest + 1)), (0, 255)).astype(np.uint8))

    @property
    def text(self) -> str:
        return ("" if self.is_by_char else " ").join(token.text for token in self.tokens).strip()

    @property
    def confidence(self) -> float:
        return self.coverage * mean_confidence([token for token in self.tokens if token.text != " "])

    @property
    def is_dash(self) -> bool:
        """Whether the ink is one short level stroke. With no letter beside it, an engine cannot tell."""
        _, _, width, height, area = self.blots[0].tolist()
        return len(self.blots) == 1 and self.strip.level and 1.7 < width / height < 15 and area > 0.7 * width * height

    @property
    def is_spot(self) -> bool:
        """Whether the ink is one solid disc or square."""
        _, _, width, height, area = self.blots[0].tolist()
        return len(self.blots) == 1 and 0.8 < width / height < 1.25 and area > 0.75 * width * height

    @property
    def aspect(self) -> float:
        return self.pixels.shape[1] / self.pixels.shape[0]


def cut_line(pixels: Pixels, strip: Strip) -> Line | None:
    """The strip's own ink, without the tips of the lines above and below. None if it has no ink."""
    crop = strip.cut_out(pixels)
    darkest, paper, lightest = _percentiles(crop, 1, 50, 99)
    rim = np.median(np.concatenate((crop[0], crop[-1], crop[:, 0], crop[:, -1], crop[::3, ::3].ravel())))
    if is_inverted := bool(lightest - rim > rim - darkest):
        crop, darkest, paper = 255 - crop, 255 - lightest, 255 - paper
    paper = max(paper, *_percentiles(crop, 65))
    if paper - darkest < MIN_CONTRAST:
        return None
    (darkest,) = _percentiles(crop, 15, below=(darkest + paper) / 2)  # the same, however much of the strip is ink
    crop = cv2.LUT(crop, np.clip((np.arange(256) - darkest) * (255 / (paper - darkest)), 0, 255).astype(np.uint8))
    ink = (crop < 150).astype(np.uint8)
    _, labels, found, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    height, width = crop.shape
    foreign = _foreign(found, height, width)
    if foreign.any():
        stray = cv2.dilate(foreign[labels].astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
        crop[stray & (foreign[labels] | (labels == 0))] = 255
    own = found[1:][~foreign[1:] & (found[1:, 4] > height**2 / 700)]
    if not len(own):
        return None
    body = (
        own[own[:, 2:4].max(1) > own[:, 3].max() / 4] if len(own) > 12 else own
    )  # dots say little of a long line's height
    x0, y0, x1, y1 = own[:, 0].min(), body[:, 1].min(), (own[:, 0] + own[:, 2]).max(), (body[:, 1] + body[:, 3]).max()
    if y1 - y0 < height / 3:  # only a dash or dots, which say nothing of the letters' height
        y0, y1 = min(y0, height // 5), max(y1, height * 4 // 5)
    margin = round(MARGIN * (y1 - y0)) + 1
    padded = np.pad(crop, margin, constant_values=255)
    depth = cv2.distanceTransform(ink[y0:y1, x0:x1], cv2.DIST_L2, 3, dstType=cv2.CV_32F).clip(max=height)
    stroke = 4 * float(depth.sum()) / max(cv2.countNonZero(depth), 1)
    own[:, :2] -= (x0 - margin, y0 - margin)
    picture = np.ascontiguousarray(padded[y0 : y1 + 2 * margin, x0 : x1 + 2 * margin])
    own = own[np.argsort(own[:, 0])]
    return Line(strip, picture, int(x0 - margin), int(y0 - margin), own, stroke, is_inverted=is_inverted)


def parted_by_size(pixels: Pixels, line: Line) -> list[Line]:
    """A line in two where a wide gap parts small print from large, as it does a form's label from the typing."""
    gaps, strip = line.gaps, line.strip
    if not len(gaps) or strip.angle or strip.guess:
        return [line]
    left, right = gaps[(gaps[:, 1] - gaps[:, 0]).argmax()].tolist()
    sides = [line.blots[side, 3] for side in (line.blots[:, 0] < left, line.blots[:, 0] >= right)]
    if right - left < PARTING * len(line.pixels) or min(map(len, sides)) < FEWEST_LETTERS:
        return [line]
    small, large = sorted(float(np.percentile(side, 80)) for side in sides)
    if large < LARGER * small:
        return [line]
    cut = line.left + (left + right) / 2
    halves = [replace(strip, x=strip.box.x0 + (a + b) / 2, length=b - a) for a, b in ((0, cut), (cut, strip.length))]
    return [part for half in halves if (part := cut_line(pixels, half))]


def _percentiles(crop: Pixels, *percents: float, below: float = 256) -> list[float]:
    """Of the pixels darker than `below`. Counting grey levels is much quicker than sorting them."""
    counts = cv2.calcHist([crop], [0], None, [256], [0, 256]).ravel()[: math.ceil(below)].cumsum()
    return [float(np.searchsorted(counts, (counts[-1] - 1) * percent / 100, "right")) for percent in percents]


def _foreign(found: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    """Which blots of a strip belong to its neighbours. The first is the paper."""
    left, top, bottom = found[:, 0], found[:, 1], found[:, 1] + found[:, 3]
    crossing = (top < 0.56 * height) & (bottom > 0.44 * height)
    crossing[0] = False
    foreign = ~crossing & ((top == 0) | (bottom == height))
    foreign |= ((left == 0) | (left + found[:, 2] == width)) & (found[:, 2] < 0.12 * height)
    if (letters := crossing & ~foreign & (found[:, 3] > height / 5)).any():
        high, low = top[letters].min(), bottom[letters].max()
        below = np.where(found[:, 2] > 3 * found[:, 3], 0.35, 0.05)  # an underscore hangs clear of the letters
        foreign |= (bottom < high - 0.2 * (low - high)) | (top > low + below * (low - high))
        # What is left of a cell's wall is taller than any letter.
        tall = found[:, 3] > 1.45 * np.percentile(found[letters, 3], 60) + 0.1 * height
        typed = (left > height) & (left < width - height) & (top > 0) & (bottom < height)  # a bar between two words
        foreign |= (found[:, 2] < found[:, 3] / 8) & tall & ~typed
    foreign[0] = False
    return foreign
