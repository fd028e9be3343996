"""Finding the lines of text in a picture."""

import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pdflake.core.types import Box, Fill, Rule
from pdflake.engine.page.ocr.image.ink import blots, letter_height, shrink
from pdflake.engine.page.ocr.readers import rapid
from pdflake.engine.pdf.render import Pixels

# The detector is shown letters this many pixels tall. Smaller ones run together; larger ones only cost time.
LETTER_PIXELS = 10.5
# ... but never a picture of fewer pixels than this, where small print beside large would vanish.
MIN_PIXELS = 900_000
# Its memory grows with the picture, so it sees tiles of at most this many pixels a side, which overlap.
TILE, TILE_OVERLAP = 1024, 48
# A row has something new in it if this many of its pixels differ from those above by this many grey levels.
EDGE_PIXELS, EDGE_CONTRAST = 2, 24
# Pixels of paper that are kept around such rows and columns: enough that lines, and cells in a row, stay apart.
KEPT_ROWS, KEPT_COLUMNS = 7, 20
CORE_ODDS, LINE_ODDS = 0.3, 0.5  # the chance of text that makes a pixel part of a line's core, and a core a line
UNCLIP = 1.45  # a core is its line shrunk by area over perimeter times about this, as the detector was trained
END_ROOM = 1.5  # times as much room at the ends, where a closing quote or a footnote mark is often left out
HEADROOM = 1.15  # times the detected height, for the accents over capitals
SLANT = 8.0  # degrees off a quarter turn beyond which a line is slanted on purpose
# In line heights: the height of a lone letter or digit, and the length of a dash.
LONE_HEIGHT, DASH_LENGTH = (0.3, 1.0), (0.15, 1.0)
INK_GAP, REACH = 0.3, 2.0  # in line heights: a gap that ends a line, and how much the detector may have left off
MAX_LONE = 600  # more leftover blots than this are dirt or a drawing


@dataclass(frozen=True, slots=True)
class Strip:
    """Where a line of text lies: its middle, its length and height in pixels, and its angle anticlockwise."""

    x: float
    y: float
    length: float
    height: float
    angle: float = 0.0
    guess: str | None = None  # set for a blot that the detector passed over: "dash" or "letter"

    @property
    def box(self) -> Box:
        return self.part(0, 0, self.length, self.height)

    @property
    def level(self) -> bool:
        return abs(self.angle) < SLANT

    def point(self, along: float, down: float) -> tuple[float, float]:
        """The picture's point for one that is measured from the strip's own top left."""
        sin, cos = math.sin(math.radians(self.angle)), math.cos(math.radians(self.angle))
        along, down = along - self.length / 2, down - self.height / 2
        return self.x + along * cos + down * sin, self.y - along * sin + down * cos

    def part(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        return Box.around([self.point(x, y) * 2 for x in (x0, x1) for y in (y0, y1)])

    def reversed(self) -> "Strip":
        return replace(self, angle=(self.angle + 360) % 360 - 180)

    def cut_out(self, pixels: Pixels) -> Pixels:
        (x, y), (x1, y1), (x2, y2) = self.point(0, 0), self.point(1, 0), self.point(0, 1)
        matrix = np.array([[x1 - x, x2 - x, round(x)], [y1 - y, y2 - y, round(y)]])
        size = max(round(self.length), 1), max(round(self.height), 1)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def find_strips(pixels: Pixels) -> list[Strip]:
    """Every line that the detector sees. One that runs up or down has the angle 90, whichever it does."""
    factor = LETTER_PIXELS / (letter_height(pixels) or math.inf)
    factor = min(max(factor, min(math.sqrt(MIN_PIXELS / pixels.size), 0.4)), 1.0)
    odds = _text_map(shrink(pixels, factor))
    _, labels, found, _ = cv2.connectedComponentsWithStats((odds > CORE_ODDS).astype(np.uint8), connectivity=4)
    strips = []
    for label, (left, top, width, height, _) in enumerate(found.tolist()):
        part = np.s_[top : top + height, left : left + width]
        if label and min(width, height) >= 2 and odds[part][core := labels[part] == label].mean() > LINE_ODDS:
            strips.append(_strip(core.astype(np.uint8), left, top, factor))
    return strips


def _text_map(small: Pixels) -> NDArray[Any]:
    """The detector's odds for each pixel. It costs by the pixel, so it is not shown margins and empty stretches."""
    rows, cols = _busy(small, KEPT_ROWS), _busy(small.T, KEPT_COLUMNS)
    packed = small[rows][:, cols]
    odds = np.zeros(packed.shape, np.float32)
    if not packed.size:
        return np.zeros(small.shape, np.float32)
    for top, bottom, first_row in _tiles(packed.shape[0]):
        for left, right, first_col in _tiles(packed.shape[1]):
            tile = packed[top:bottom, left:right]
            if np.ptp(tile) > 0:
                odds[first_row:bottom, first_col:right] = rapid.text_map(tile)[first_row - top :, first_col - left :]
    # What was left out is like the last row or column before it, so it gets the same odds.
    return odds[(rows.cumsum() - 1).clip(0)][:, (cols.cumsum() - 1).clip(0)]


def _busy(pixels: Pixels, reach: int) -> NDArray[Any]:
    """Whether each row is within `reach` of one that differs from the row above it."""
    steps = abs(np.diff(pixels.astype(np.int16), axis=0, prepend=pixels[:1]))
    changes = ((steps > EDGE_CONTRAST).sum(1) >= EDGE_PIXELS).astype(np.uint8)
    return np.asarray(cv2.dilate(changes[:, None], np.ones((2 * reach + 1, 1), np.uint8))[:, 0] > 0)


def _tiles(side: int) -> list[tuple[int, int, int]]:
    """The start and end of each tile along one side, and the start of the part of it that is kept."""
    count = math.ceil(side / TILE)
    edges = [side * index // count for index in range(count + 1)]
    return [(max(edges[i] - TILE_OVERLAP, 0), min(edges[i + 1] + TILE_OVERLAP, side), edges[i]) for i in range(count)]


def _strip(core: Pixels, left: int, top: int, factor: float) -> Strip:
    moments = cv2.moments(core)
    angle = (45 - math.degrees(math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)) % 180 - 45
    length, height, x, y = _extent(core, angle)
    off = abs((angle + 45) % 90 - 45)
    # A short core's angle is noise, and so is one that lifts the far end by a fraction of the height.
    if length < (3 if off > SLANT else 12) * height or length * math.sin(math.radians(off)) < 0.5 * height:
        angle = 90 if core.shape[0] > 2.5 * core.shape[1] else 0
        length, height, x, y = _extent(core, angle)
    grow = UNCLIP * (length + 1) * (height + 1) / (length + height + 2) + 1
    length, height = length + END_ROOM * grow, height + grow
    return Strip((left + x + 0.5) / factor, (top + y + 0.5) / factor, length / factor, height / factor, angle)


def _extent(core: Pixels, angle: float) -> tuple[float, float, float, float]:
    """The length, height and middle of a core that runs at `angle`."""
    ys, xs = np.nonzero(core)
    sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    along, down = xs * cos - ys * sin, xs * sin + ys * cos
    (start, end), (high, low) = (along.min(), along.max()), np.percentile(down, (0.5, 99.5))
    u, v = float(start + end) / 2, float(high + low) / 2
    return float(end - start + 1), float(low - high + 1), u * cos + v * sin, v * cos - u * sin


def lies_sideways(strips: list[Strip]) -> bool:
    return (
        sum(strip.length * (1 if strip.angle > 45 else -1) for strip in strips if strip.length > 3 * strip.height) > 0
    )


def usual_height(strips: list[Strip]) -> float:
    """The height of the strip that holds the middle character, which is about 1.3 font sizes."""
    heights = np.array(sorted((strip.height, strip.length / strip.height) for strip in strips))
    weights = heights[:, 1].cumsum()
    return float(heights[np.searchsorted(weights, weights[-1] / 2), 0])


def reach_ink(strips: list[Strip], ink: Pixels) -> list[Strip]:
    """Lengthen each level strip over ink that carries its line on, such as a footnote mark or a minus sign."""
    reached = []
    for strip in strips:
        x0, y0, x1, y1 = (max(round(edge), 0) for edge in strip.box)
        if strip.angle == 0:
            band, far = ink[y0 + (y1 - y0) // 6 : y1 - (y1 - y0) // 4], round(REACH * strip.height)
            inset = round(INK_GAP * strip.height)
            right = _run_on(band[:, max(x1 - inset, 0) : x1 + far], inset)
            left = _run_on(band[:, max(x0 - far, 0) : x0 + inset][:, ::-1], inset)
            strip = replace(strip, x=strip.x + (right - left) / 2, length=strip.length + left + right)
        reached.append(strip)
    return reached


def _run_on(band: Pixels, gap: int) -> int:
    """How far past its first `gap` columns the ink goes before a gap that wide. 0 if it never stops."""
    columns = np.concatenate(([0], np.flatnonzero(band.any(0)), [band.shape[1]]))
    stops = np.flatnonzero(np.diff(columns) > gap)
    return max(int(columns[stops[0]]) - gap // 2, 0) if len(stops) else 0


def part_overlaps(strips: list[Strip], ink: Pixels) -> list[Strip]:
    """From the top down, with no two neighbours in a row sharing ink: they are joined, or parted at a gap."""
    done: list[Strip] = []
    boxes = np.zeros((len(strips), 4))
    for strip in sorted(strips, key=lambda strip: strip.box.x0):
        box = strip.box
        _, y0, x1, y1 = boxes[: len(done)].T
        shared = np.minimum(y1, box.y1) - np.maximum(y0, box.y0)
        beside = np.flatnonzero((x1 > box.x0) & (shared > 0.6 * (y1 - y0 + box.height) / 2))
        if len(beside) and strip.angle == done[index := beside[-1]].angle == 0:
            other = done[index].box
            cut = _gap_between(other, box, ink)
            if cut is None:
                boxes[index] = joined = Box.around((other, box))
                done[index] = _filling(joined)
                continue
            done[index], boxes[index, 2] = _filling(other._replace(x1=cut)), cut
            strip = _filling(box := box._replace(x0=cut))
        boxes[len(done)] = box
        done.append(strip)
    return sorted(done, key=lambda strip: (strip.y, strip.x))


def join_upright(strips: list[Strip]) -> list[Strip]:
    """Make one of the parts of a line that runs up the page, such as a stamp that rules have cut."""
    upright: list[Box] = []
    for box in sorted((strip.box for strip in strips if strip.angle == 90), key=lambda box: box.y0):
        for index, other in enumerate(upright):
            if box.y0 < other.y1 and abs(box.x0 + box.x1 - other.x0 - other.x1) < box.width / 2:
                upright[index] = Box.around((box, other))
                break
        else:
            upright.append(box)
    joined = [replace(_filling(box), length=box.height, height=box.width, angle=90) for box in upright]
    return [strip for strip in strips if strip.angle != 90] + joined


def _gap_between(left: Box, right: Box, ink: Pixels) -> float | None:
    """The middle of a gap that ends a line, in the stretch where two boxes overlap."""
    if right.x1 <= left.x1:
        return None
    top, bottom = max(left.y0, right.y0), min(left.y1, right.y1)
    height = bottom - top
    start = max(round(right.x0 - height / 2), 0)
    band = ink[max(round(top + height / 5), 0) : round(bottom - height / 5), start : round(left.x1 + height / 2)]
    columns = np.concatenate(([0], np.flatnonzero(band.any(0)), [band.shape[1]]))
    widest = int(np.diff(columns).argmax())
    if columns[widest + 1] - columns[widest] < 1.5 * INK_GAP * height:
        return None
    return min(max(start + float(columns[widest] + columns[widest + 1]) / 2, right.x0), left.x1)


def _filling(box: Box) -> Strip:
    return Strip((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, box.width, box.height)


def split_at_rules(strips: list[Strip], rules: list[Rule]) -> list[Strip]:
    """Part the lines that run on from one cell into the next."""
    upright = np.array([rule[1:] for rule in rules if not rule.level]).reshape(-1, 3)
    at, start, end = upright.T
    parts = []
    for strip in strips:
        box = strip.box
        cuts = sorted(at[(box.x0 < at) & (at < box.x1) & (start < strip.y) & (strip.y < end)].tolist())
        if not cuts or not strip.level:
            parts.append(strip)
            continue
        for left, right in zip([box.x0, *cuts], [*cuts, box.x1], strict=True):
            if right - left > 0.45 * strip.height:
                x, y = strip.point((left + right) / 2 - box.x0, strip.height / 2)
                parts.append(replace(strip, x=x, y=y, length=right - left))
    return parts


def keep_to_shade(strip: Strip, fills: list[Fill]) -> Strip:
    """The strip with headroom for accents, but none across the edge of a shaded cell, which would pass for ink."""
    strip = replace(strip, height=HEADROOM * strip.height)
    if strip.angle or strip.guess:
        return strip
    x0, y0, x1, y1 = strip.box
    for box in (fill.box for fill in fills if fill.box.overlap(strip.box)):
        if box.x0 < strip.x < box.x1:
            for edge in (box.y0, box.y1):
                if abs(edge - strip.y) > strip.height / 5:
                    y0, y1 = (max(y0, edge + 2), y1) if edge < strip.y else (y0, min(y1, edge - 2))
    return _filling(Box(x0, y0, x1, y1))


def lone_marks(ink: Pixels, strips: list[Strip], height: float, pictures: list[Box]) -> list[Strip]:
    """Digits and dashes that stand alone in a row of text, as in a table's cells. The detector often misses them."""
    rows = np.zeros(len(ink), bool)
    for strip in strips:
        rows[max(round(strip.y - strip.height / 4), 0) : round(strip.y + strip.height / 4)] |= strip.level
    taken = np.zeros_like(ink)
    for x0, y0, x1, y1 in [*(strip.box for strip in strips), *pictures]:
        taken[max(round(y0), 0) : max(round(y1), 0), max(round(x0), 0) : max(round(x1), 0)] = 1
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, round(height / 4) | 1), np.uint8))
    found = blots(joined)
    marks, room = [], round(height / 5)
    for left, top, width, tall, area in found[found[:, 4] > height**2 / 120].tolist():
        x, y = left + width // 2, top + tall // 2
        around = joined[max(top - room, 0) : top + tall + room, max(left - room, 0) : left + width + room]
        if taken[y, x] or cv2.countNonZero(around) > 1.2 * area:
            continue
        if DASH_LENGTH[0] < width / height < DASH_LENGTH[1] and width > 1.8 * tall and tall < height / 6:
            if rows[y]:
                marks.append(Strip(x, y, width + 2 * room, height, guess="dash"))
        elif LONE_HEIGHT[0] < tall / height < LONE_HEIGHT[1] and width < 4 * height:
            marks.append(Strip(x, y, width + 2 * room, tall + 2 * room, guess="letter"))
    return marks if len(marks) <= MAX_LONE else []
