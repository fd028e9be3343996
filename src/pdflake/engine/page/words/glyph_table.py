"""The glyphs of many runs in one set of arrays, placed as if the page were turned so that they read from the left."""

import math
import re
from functools import cache
from operator import attrgetter

import numpy as np

from pdflake.core.arrays import Array, stacked
from pdflake.core.text.lines import CJK_RANGES
from pdflake.core.types import TextRun

# The share of the font size that a word's box reaches above its baseline.
ASCENT = 0.8
# No glyph is wider than this many font sizes; where they seem so, the font's matrix hides its true size.
WIDEST_GLYPH = 2.5
# In font sizes: a soft hyphen that takes this much room on its line is a printed hyphen or minus.
PRINTED_HYPHEN = 0.15

BLANK, CJK = 1, 2
BLANKS = re.compile(r"[\s\u200b\ufeff\u200e\u200f\u202a-\u202e]")
SOFT_HYPHEN = 0xAD


class GlyphTable:
    """`text` and each array but `sizes` have an entry for each character of the runs."""

    x0: Array
    x1: Array
    base: Array

    def __init__(self, runs: list[TextRun], angle: int) -> None:
        self.runs = runs
        texts = list(map(attrgetter("text"), runs))
        self.text = "".join(texts)
        self.run = np.repeat(np.arange(len(runs)), list(map(len, texts)))  # the index of its run
        self.opens_run = np.ones(len(self.run) + 1, bool)  # with one more, for the end
        self.opens_run[1:-1] = self.run[1:] != self.run[:-1]
        self.sizes = np.array(list(map(attrgetter("size"), runs)), float)  # of each run
        boxes, origins = (stacked(list(map(attrgetter(name), runs)), n).T for name, n in (("boxes", 4), ("origins", 2)))
        self.x0, self.x1, self.base = self._turned(boxes, origins, angle) if angle else (boxes[0], boxes[2], origins[1])
        if self.sizes.min() < 2:
            self._find_true_sizes()
        self.size = self.sizes[self.run]
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        self.kind = _kinds().take(codes, mode="clip")
        if "\xad" in self.text:
            self._print_hyphens(codes)

    def _turned(self, boxes: Array, origins: Array, angle: int) -> tuple[Array, Array, Array]:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        (x0, y0, x1, y1), (x, y) = boxes, origins
        across, down = (x0 + x1) / 2, (y0 + y1) / 2
        middle = across * cos - down * sin
        half = abs(middle - (x * cos - y * sin)) if angle % 90 else abs((x1 - x0) * cos + (y1 - y0) * sin) / 2
        vertical = np.array([run.vertical for run in self.runs])[self.run]
        centred = across * sin + down * cos + (ASCENT - 0.5) * self.sizes[self.run]
        return middle - half, middle + half, np.where(vertical, centred, x * sin + y * cos)

    def _find_true_sizes(self) -> None:
        widths = self.x1 - self.x0
        first, mean = widths[self.opens_run[:-1]], np.bincount(self.run, widths) / np.bincount(self.run)
        hidden = (first > WIDEST_GLYPH * self.sizes) & (self.sizes < 2)
        self.sizes = np.maximum(np.where(hidden, np.maximum(2 * mean, first), self.sizes), 0.1)

    def _print_hyphens(self, codes: Array) -> None:
        """Many fonts map their one hyphen to U+00AD. A true soft hyphen has no width, or the next glyph is over it."""
        least = PRINTED_HYPHEN * self.size
        is_under = np.append((abs(np.diff(self.x0)) < least[1:]) & (abs(np.diff(self.base)) < least[1:]), False)
        self.x1 = np.where((codes == SOFT_HYPHEN) & is_under, self.x0, self.x1)
        printed = (codes == SOFT_HYPHEN) & (self.x1 - self.x0 > least)
        printed[1:] &= codes[:-1] != ord("-")  # one glyph that is mapped to both
        self.text = np.where(printed, ord("-"), codes).astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _kinds() -> Array:
    """Of each code point. The last stands for all above it."""
    kinds = np.zeros(0x10001, np.uint8)
    for first, last in CJK_RANGES:
        kinds[ord(first) : ord(last) + 1] = CJK
    kinds[list(map(ord, BLANKS.findall("".join(map(chr, [*range(0x3001), 0xFEFF])))))] = BLANK
    return kinds
