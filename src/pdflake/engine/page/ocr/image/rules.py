"""The rules, shaded cells and pictures of a scanned page, as the text layer's graphics would give them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pdflake.core.types import Box, Drawing, Fill, Rule
from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.ink import shrink
from pdflake.engine.page.ocr.image.strokes import without_letters
from pdflake.engine.pdf.render import Pixels

# Grey levels by which a rule differs from what is on both sides of it, and a shaded cell from the paper.
RULE_CONTRAST, SHADE_CONTRAST = 15, 12
DEEP_SHADE = 4 * SHADE_CONTRAST
# The rest are in line heights. A rule is thinner than this, and longer than any stroke of a letter.
THICKNESS, MIN_LENGTH = 0.3, 0.85
# A shorter rule than this counts only if it meets another, since drawings and handwriting are full of short strokes.
FREE_LENGTH = 2.0
GAP = 0.3  # a break that a faint rule may have, and by which a rule may miss the one it meets
STEM = 0.9  # a letter's stem, with the gap between it and a rule, is shorter
SHADE_STEP = 0.6  # a shade's edge steps by a row or more; less is a line of text that has run into it
PICTURE_SIDE = 4.0
LETTERED = 0.35  # an area with more of it under lines of text is no photograph
FLAT = 14  # grey levels between the darkest and lightest neighbours in an evenly shaded area
RECTANGULAR = 0.85  # the share of a shaded cell's top and bottom edges that is straight


def find_graphics(pixels: Pixels, strips: list[Strip], height: float) -> tuple[Drawing, Pixels]:
    """The graphics, in pixels, and the picture with its rules rubbed out."""
    lettered = np.array([strip.box for strip in strips]).reshape(-1, 4)
    smooth = cv2.blur(pixels, (3, 3))
    fills, pictures, shaded = _shades(smooth, height, lettered)
    fills = [fill for fill in fills if not _inside(fill.box, lettered)]
    strokes = _both_ways(smooth, height, light=False)
    if fills:
        light = _both_ways(smooth, height, light=True)
        strokes += [stroke for stroke in light if _between_shades(*stroke, shaded, shaded.shape[0] / len(pixels))]
    strokes = [(rule, thick) for rule, thick in strokes if not any(box.holds(rule.box) for box in pictures)]
    rules, clean = [], pixels.copy()
    for stroke, thick in _rules_among(strokes, lettered, height):
        for rule in without_letters(stroke, smooth, lettered, height):
            rules.append(rule)
            _rub_out(clean if rule.level else clean.T, rule, thick)
    return Drawing(rules=rules, fills=fills, images=pictures), clean


def _both_ways(pixels: Pixels, height: float, *, light: bool) -> list[tuple[Rule, float]]:
    crossings = np.zeros_like(pixels)
    return [stroke for level in (True, False) for stroke in _strokes(pixels, height, level, light, crossings)]


def _rules_among(
    strokes: list[tuple[Rule, float]], lettered: NDArray[Any], height: float
) -> Iterator[tuple[Rule, float]]:
    """The strokes that are long and clear of the text, or that meet others."""
    rules = [rule for rule, _ in strokes]
    # A long stroke near a line's edge is a rule, but a short one there may be the foot of a letter.
    cores = lettered + np.outer(lettered[:, 3] - lettered[:, 1], (0, 0.2, 0, -0.2))
    free = [not _inside(r.box, cores if r.end - r.start > 2 * FREE_LENGTH * height else lettered) for r in rules]
    long = [rule for rule, ok in zip(rules, free, strict=True) if ok and rule.end - rule.start > FREE_LENGTH * height]
    across = {level: np.array([r[1:] for r in long if r.level != level]).reshape(-1, 3) for level in (True, False)}
    for (rule, thick), ok in zip(strokes, free, strict=True):
        ends = _ends_met(rule, across[rule.level], (GAP if ok else GAP / 3) * height)
        # The stem of a digit over a rule and that of a letter under it look like one short wall.
        tips = (Box(rule.at, tip, rule.at, tip) for tip in (rule.start, rule.end))
        is_stub = ends == 1 and (rule.level or not all(_inside(tip, lettered) for tip in tips))
        if ends == 2 or (ok and (is_stub or rule.end - rule.start > FREE_LENGTH * height)):
            yield rule if rule.level else _trimmed(rule, across[False], lettered, height), thick


def _strokes(pixels: Pixels, height: float, level: bool, light: bool, crossings: Pixels) -> list[tuple[Rule, float]]:
    """Long thin strokes in one direction, each with its breadth. They run on through `crossings`, and join it."""

    def kernel(along: float, across: float) -> Pixels:
        shape = round(across) | 1, round(along) | 1
        return np.ones(shape if level else shape[::-1], np.uint8)

    depth = cv2.morphologyEx(pixels, cv2.MORPH_TOPHAT if light else cv2.MORPH_BLACKHAT, kernel(1, THICKNESS * height))
    grain = float(np.percentile(depth[::7, ::7], 60))  # none in a picture that was never on paper
    mask = cv2.threshold(depth, RULE_CONTRAST if grain else RULE_CONTRAST / 2, 1, cv2.THRESH_BINARY)[1]
    mask |= crossings & cv2.morphologyEx(mask, cv2.MORPH_CLOSE, kernel(GAP * height, 1))
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel(MIN_LENGTH * height, 1))
    crossings |= cv2.dilate(mask, kernel(1, 5))
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, kernel(GAP * height, 1))
    strokes = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, tall = cv2.boundingRect(outline)
        part = np.s_[top : top + tall, left : left + width]
        core = (depth[part] * mask[part]).max(0 if level else 1)
        # A row of letters whose feet touch is dark only here and there.
        if level and len(core) < 4 * FREE_LENGTH * height and np.percentile(core, 25) < 0.45 * np.percentile(core, 90):
            continue
        profile = (depth[part] * mask[part]).sum(1 if level else 0)
        middle = float(np.average(np.arange(len(profile)) + 0.5, weights=profile))
        rule = Rule(True, top + middle, left, left + width) if level else Rule(False, left + middle, top, top + tall)
        strokes.append((rule, min(float(mask[part].sum()) / (rule.end - rule.start), THICKNESS * height)))
    return strokes


def _inside(box: Box, boxes: NDArray[Any]) -> bool:
    x0, y0, x1, y1 = boxes.T
    return bool(((x0 <= box.x0) & (y0 <= box.y0) & (x1 >= box.x1) & (y1 >= box.y1)).any())


def _ends_met(rule: Rule, across: NDArray[Any], slack: float) -> int:
    at, start, end = across.T
    near = at[(start - slack < rule.at) & (rule.at < end + slack)]
    return sum(bool((abs(near - tip) < slack).any()) for tip in (rule.start, rule.end))


def _trimmed(wall: Rule, across: NDArray[Any], lettered: NDArray[Any], height: float) -> Rule:
    """An upright rule without the stem of a letter that happens to carry it on into the row above or below."""
    at, start, end = across.T
    met = at[(start < wall.at) & (wall.at < end)]
    tips = [wall.start, wall.end]
    for index, tip in enumerate(tips):
        if len(met) and abs(met - tip).min() > GAP / 2 * height and _inside(Box(wall.at, tip, wall.at, tip), lettered):
            behind = met[(wall.start < met) & (met < wall.end) & (abs(met - tip) < STEM * height)]
            tips[index] = float(min(behind, key=lambda y: abs(y - tip), default=tip))
    return wall._replace(start=tips[0], end=tips[1]) if tips[0] < tips[1] else wall


def _between_shades(rule: Rule, thick: float, shaded: Pixels, factor: float) -> bool:
    """Whether a light stroke parts two shaded cells, and is not just the paper between two dark things."""
    view = shaded if rule.level else shaded.T
    span = slice(round(rule.start * factor), round(rule.end * factor) + 1)
    sides = [round((rule.at + way * thick / 2) * factor) + 3 * way for way in (-1, 1)]
    return all(0 <= side < len(view) and view[side, span].mean() > 0.6 for side in sides)


def _rub_out(pixels: Pixels, rule: Rule, thick: float) -> None:
    """Paint a level rule over with what lies on each side, which also carries on the strokes that cross it."""
    top, bottom = max(round(rule.at - thick / 2) - 1, 0), min(round(rule.at + thick / 2), len(pixels) - 1)
    span = slice(max(int(rule.start) - 1, 0), int(rule.end) + 1)
    above, below = pixels[top, span], pixels[bottom, span]
    if abs(float(np.median(above)) - float(np.median(below))) < 3 * RULE_CONTRAST:
        pixels[top:bottom, span] = np.maximum(above, below) if np.median(above) > 128 else np.minimum(above, below)
    else:
        pixels[top : round(rule.at), span], pixels[round(rule.at) : bottom, span] = above, below


def _rectangles(shape: Pixels, side: int) -> list[tuple[int, int, int, int]]:
    """A shaded shape as rectangles side by side, such as a header that is deeper over some columns."""
    top, bottom = shape.argmax(0), len(shape) - shape[::-1].argmax(0)
    steps = np.flatnonzero(np.maximum(abs(np.diff(top)), abs(np.diff(bottom))) > SHADE_STEP * side) + 1
    found = []
    for left, right in pairwise([0, *steps.tolist(), shape.shape[1]]):
        high, low = int(np.median(top[left:right])), int(np.median(bottom[left:right]))
        straight = (abs(top[left:right] - high) <= 2) & (abs(bottom[left:right] - low) <= 2)
        if right - left > 2 * side and low - high > side / 2 and straight.mean() > RECTANGULAR:
            found.append((left, high, right, low))
    # Part of a ragged shape would have edges where the page has none.
    return found if sum(right - left for left, _, right, _ in found) > shape.shape[1] - side else []


def _shades(pixels: Pixels, height: float, lettered: NDArray[Any]) -> tuple[list[Fill], list[Box], Pixels]:
    """Shaded rectangles, pictures, and a small map of the even shading."""
    factor = min(1.0, 20 / height)
    small, side = shrink(pixels, factor), height * factor
    block = np.ones((round(side) | 1, round(side) | 1), np.uint8)
    # Paper is judged locally, since a lamp or a book's gutter darkens one side of a page.
    tiny = cv2.dilate(shrink(small, 1 / 8), np.ones((round(2 * side) | 1, round(2 * side) | 1), np.uint8))
    paper = cv2.resize(tiny, small.shape[::-1], interpolation=cv2.INTER_LINEAR)
    dark = (cv2.subtract(paper, small) > SHADE_CONTRAST).astype(np.uint8)
    flat = (cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < FLAT).astype(np.uint8)
    even = cv2.morphologyEx(dark & flat, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    solid = cv2.morphologyEx(
        cv2.morphologyEx(dark, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), cv2.MORPH_OPEN, block[::2]
    )
    # Closing fills the holes that a cell's text leaves in its shade.
    shade = solid & cv2.dilate(cv2.morphologyEx(even, cv2.MORPH_CLOSE, block), np.ones((3, 3), np.uint8))
    text = np.zeros_like(small)
    for x0, y0, x1, y1 in (lettered * factor).clip(0).astype(int).tolist():
        text[y0:y1, x0:x1] = 1
    fills, pictures = [], []
    for left, top, shape in _shapes(solid):
        part = np.s_[top : top + shape.shape[0], left : left + shape.shape[1]]
        bare = (shape & solid[part] & (1 - text[part])) > 0
        tones = np.bincount(small[part][bare & (even[part] > 0)], minlength=256)
        # Cells have one or two tones, and text on them; a photograph has every tone.
        toned = np.sort(tones)[-FLAT:].sum() > 0.45 * np.count_nonzero(bare)
        if not toned and text[part].mean() < LETTERED:
            if min(shape.shape) > PICTURE_SIDE * side and solid[part].mean() > 0.5:
                pictures.append(_placed((0, 0, *shape.shape[::-1]), left, top, factor))
        elif tones.any():
            tone, white = int(tones.argmax()), max(int(paper[part].max()), 1)
            whole = solid[part].mean() > RECTANGULAR
            cells = _cells(shape if whole else shape & shade[part], round(side))
            if not cells and white - tone > DEEP_SHADE:
                # A pale shade beside a deep one shows only in patches, which fray the deep one's edge.
                deep = shape & (small[part] < (tone + white) / 2)
                cells = _cells(cv2.morphologyEx(deep, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)), round(side))
            color = min(round(255 * tone / white), 255) * 0x010101
            fills += [Fill(_placed(cell, left, top, factor), color) for cell in cells]
    return fills, pictures, even


def _cells(mask: Pixels, side: int) -> list[tuple[int, int, int, int]]:
    return [
        (x + x0, y + y0, x + x1, y + y1) for x, y, piece in _shapes(mask) for x0, y0, x1, y1 in _rectangles(piece, side)
    ]


def _shapes(mask: Pixels) -> Iterator[tuple[int, int, Pixels]]:
    """The left and top of each connected part of `mask`, and the part with its holes filled."""
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, tall = cv2.boundingRect(outline)
        yield left, top, cv2.drawContours(np.zeros((tall, width), np.uint8), [outline], 0, 1, -1, offset=(-left, -top))


def _placed(edges: tuple[int, ...], left: int, top: int, factor: float) -> Box:
    x0, y0, x1, y1 = edges
    return Box((left + x0) / factor, (top + y0) / factor, (left + x1) / factor, (top + y1) / factor)
