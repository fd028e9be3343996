"""What a possible watermark is seen against: the body's style, its lines, and the ground behind them."""

import math
import re
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pdflake.core.types import Box, Page, TextRun
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.paint import Paint
from pdflake.engine.pdf.render import render

# Text further than this from a quarter turn, in degrees, is slanted on purpose.
SLANT = 10
# Lightness runs from 0 (black) to 1 (paper). Nobody sets text to be read as light as GHOSTLY.
GREY, PALE, GHOSTLY, WHITE = 0.42, 0.58, 0.74, 0.98
# A ground darker than this makes light text the readable kind.
DARK_GROUND = 0.72
# Headers, footers and side tabs lie within this share of the page from its edge.
MARGIN = 0.12
# An image that covers this share of the page is a scan or a background.
WHOLE_PAGE = 0.7
# With fewer characters than this there is no body to measure, and its size is taken to be USUAL_SIZE points.
LITTLE_TEXT, USUAL_SIZE = 40, 11.0
SAMPLED_PAGES = 6
# A line is tested for lying on other text at this many places along it, and these heights in font sizes.
STEPS, HEIGHTS = 24, (0.02, 0.2, 0.38, 0.55, 0.72)
# Lower-case letters and Chinese characters fill about this much above the baseline, in font sizes.
CORE = 0.7
BLANK = re.compile(r"[\s_.]{3}|[…\u3000]")
GROUND_DPI, GROUND_PIXELS = 18, 40_000


def is_slanted(angle: int) -> bool:
    return SLANT < angle % 90 < 90 - SLANT


def lightness(color: int, opacity: float = 1.0) -> float:
    """On white paper. The darkest channel counts as much as the luma, since a strong yellow is bright but not pale."""
    red, green, blue = color >> 16, color >> 8 & 255, color & 255
    solid = (0.299 * red + 0.587 * green + 0.114 * blue + min(red, green, blue)) / 510
    return 1 - opacity * (1 - solid)


class Body(NamedTuple):
    """The style of most of the text."""

    size: float = USUAL_SIZE
    color: int = 0
    angle: int = 0

    @classmethod
    def of(cls, pages: list[Page]) -> "Body":
        weights: Counter[tuple[float, int, int]] = Counter()
        for page in pages[:: math.ceil(len(pages) / SAMPLED_PAGES)]:
            # A set, so that a hundred tiles weigh as one.
            for text, size, color, angle in {
                (r.text, r.size, r.color, r.angle) for r in page.drawing.runs if r.opacity
            }:
                weights[round(size, 1), color, angle] += len(text)
        sound = [(style, n) for style, n in weights.items() if not is_slanted(style[2]) and lightness(style[1]) < PALE]
        style, count = max(sound, key=lambda entry: (entry[1], entry[0]), default=(None, 0))
        return cls(*style) if style and count >= LITTLE_TEXT else cls()


class PageContext:
    """One page. Each measure is taken only when the verdict depends on it."""

    def __init__(self, pdf: Pdf, page: Page, body: Body) -> None:
        self.pdf, self.page, self.body = pdf, page, body
        self.number, self.area = page.number, max(page.width * page.height, 1)

    def in_margin(self, box: Box) -> bool:
        across, down = MARGIN * self.page.width, MARGIN * self.page.height
        return box.x1 < across or box.y1 < down or box.x0 > self.page.width - across or box.y0 > self.page.height - down

    def off_centre(self, box: Box) -> float:
        """How far the box's middle is from the page's, as a share of the page. Up and down counts half."""
        across, down = (box.x0 + box.x1) / self.page.width - 1, (box.y0 + box.y1) / self.page.height - 1
        return max(abs(across) / 2, abs(down) / 4)

    @cached_property
    def is_scan(self) -> bool:
        return any(image.area > WHOLE_PAGE * self.area for image in self.page.drawing.images)

    def crossing(self, line: Paint, *, only_body: bool) -> float:
        """The share of the line that lies on text of another style, or with `only_body` on the plainest text alone."""
        runs, (x0, y0, x1, y1, _) = self._lines
        others = [i for i in self._near(line.box) if not (_is_twin(runs[i], line) or _fills_in(runs[i], line))]
        if only_body:
            others = [i for i in others if runs[i].color == self.body.color and runs[i].size <= line.size]
        if not others:
            return 0.0
        turn = math.radians(line.angle)
        along, up = np.meshgrid((np.arange(STEPS) + 0.5) / STEPS, np.array(HEIGHTS) * line.size)
        x = (line.origin[0] + along * (line.end[0] - line.origin[0]) - up * math.sin(turn)).reshape(-1, 1)
        y = (line.origin[1] + along * (line.end[1] - line.origin[1]) - up * math.cos(turn)).reshape(-1, 1)
        return float(((x > x0[others]) & (x < x1[others]) & (y > y0[others]) & (y < y1[others])).any(axis=1).mean())

    def cuts_rule(self, line: Paint) -> bool:
        """Whether an upright rule, such as a table's, runs through the middle of a level line."""
        (x0, y), x1, size = line.origin, line.end[0], line.size
        rules = (rule for rule in self.page.drawing.rules if not rule.level and x0 + size < rule.at < x1 - size)
        return not line.angle and any(
            rule.start < y - size / 3 < rule.end and rule.end - rule.start > size / 2 for rule in rules
        )

    def is_shadow(self, line: Paint) -> bool:
        """Whether the same words are printed darker in almost the same place."""
        runs, own = self._lines[0], lightness(line.color, line.opacity)
        twins = [runs[index] for index in self._near(line.box) if _is_twin(runs[index], line)]
        twins = [run for run in twins if math.dist(run.origins[0], line.origin) < line.size / 4]
        return any(run.color != line.color and lightness(run.color, run.opacity) < min(own, GREY) for run in twins)

    def _near(self, box: Box) -> Any:
        x0, y0, x1, y1, _ = self._lines[1]
        return np.flatnonzero((x0 < box.x1) & (x1 > box.x0) & (y0 < box.y1) & (y1 > box.y0))

    def characters_in(self, box: Box) -> float:
        x0, y0, x1, y1, count = self._lines[1]
        across = (np.minimum(x1, box.x1) - np.maximum(x0, box.x0)).clip(0) / (x1 - x0).clip(1)
        return float((across * count)[(y0 < box.y1) & (y1 > box.y0)].sum())

    def on_dark(self, box: Box) -> bool:
        drawing = self.page.drawing
        grounds = [*drawing.images, *drawing.curves, *(fill.box for fill in drawing.fills if fill.color != 0xFFFFFF)]
        if not any(ground.overlap(box) > box.area / 3 for ground in grounds):
            return False
        pixels, scale = self._picture
        x0, y0, x1, y1 = (max(0, int(side * scale)) for side in box)
        part = pixels[y0 : y1 + 1, x0 : x1 + 1]
        # The lighter end of the pixels, since the darker end is the text that lies there.
        return bool(part.size and np.percentile(part, 65) < 255 * DARK_GROUND)

    @cached_property
    def _picture(self) -> tuple[Any, float]:
        return render(self.pdf, self.number, GROUND_DPI, GROUND_PIXELS)

    @cached_property
    def _lines(self) -> tuple[list[TextRun], Any]:
        """The level, readable runs, and a table with a column for each: its core box and its length."""
        runs, rows = [], []
        for run in self.page.drawing.runs:
            ink = run.text.strip(" \xa0\u3000_.")
            # Faint runs are left out, or text that a watermark lies across would seem to lie across it in turn.
            if (
                ink
                and not is_slanted(run.angle)
                and run.opacity
                and not PALE <= lightness(run.color, run.opacity) < WHITE
            ):
                start = run.text.index(ink)
                a, b, base = run.boxes[start], run.boxes[start + len(ink) - 1], run.origins[start][1]
                level = not (run.angle or run.vertical)
                top, bottom = (base - CORE * run.size, base) if level else (min(a[1], b[1]), max(a[3], b[3]))
                runs.append(run)
                rows.append((min(a[0], b[0]), top, max(a[2], b[2]), bottom, len(ink)))
        return runs, np.array(rows, float).reshape(-1, 5).T


def _fills_in(run: TextRun, line: Paint) -> bool:
    """Whether one of the two is a value typed over the other's blanks, as on a form."""
    in_line = run.angle == line.angle and abs(line.offset(run.origins[0])[1]) < min(run.size, line.size) / 2
    return in_line and bool(BLANK.search(run.text.strip()) or BLANK.search(line.text.strip()))


def _is_twin(run: TextRun, line: Paint) -> bool:
    """Whether the run is the line itself, another of its kind, or the text that it is the shadow or outline of."""
    if run.angle != line.angle or abs(run.size - line.size) > line.size / 10:
        return False
    text, own = "".join(run.text.split()), "".join(line.text.split())
    return run.color == line.color or text in own or own in text
