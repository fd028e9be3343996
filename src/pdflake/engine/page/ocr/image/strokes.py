"""Telling rules from letters. Stems in tight lines join into a wall, and small print into a line."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdflake.core.types import Rule
from pdflake.engine.pdf.render import Pixels

# A rule is at least this dark, as a share of its usual darkness, over this share of a line of text that it crosses.
STEADY, UNBROKEN = 0.45, 0.9
UNBROKEN_AT_END = 0.8  # at the end of a line a wall is likelier, though a column of 1s looks like one
FAINT = 12  # grey levels from the paper; a fainter wall among letters is the grain of their shading
INSIDE = 0.6  # line heights from the end of a line, beyond which a wall has letters on both sides
LEAST_LENGTH = 0.85  # line heights


def without_letters(rule: Rule, pixels: Pixels, lettered: NDArray[Any], height: float) -> Iterator[Rule]:
    """The parts of a stroke that are ruled. `lettered` has the boxes of the lines of text."""
    spans = _feet(rule, pixels, lettered, height) if rule.level else _stems(rule, pixels, lettered)
    start = rule.start
    for first, last in [*sorted(spans), (rule.end, rule.end)]:
        if min(first, rule.end) - start >= LEAST_LENGTH * height or (start, first) == (rule.start, rule.end):
            yield rule._replace(start=start, end=min(first, rule.end))
        start = max(start, last)


def _stems(wall: Rule, pixels: Pixels, lettered: NDArray[Any]) -> Iterator[tuple[float, float]]:
    """The lines of text that a wall seems to cross, and where it is in fact broken."""
    x0, y0, x1, y1 = lettered.T
    crossed = (x0 < wall.at) & (wall.at < x1) & (2 * wall.start < y0 + y1) & (y0 + y1 < 2 * wall.end)
    at = int(wall.at)
    for left, top, right, bottom in lettered[crossed].clip(0).astype(int).tolist():
        rows = np.s_[max(top, int(wall.start)) : min(bottom, int(wall.end))]
        depth = abs(pixels[rows, max(at - 1, 0) : at + 2] - np.median(pixels[rows, left:right:3])).max(1, initial=0)
        usual, is_inside = np.percentile(depth, 60), min(at - left, right - at) > INSIDE * (bottom - top)
        if usual < FAINT or wall.end - wall.start < bottom - top:
            is_letter = is_inside
        else:
            is_letter = (depth > STEADY * usual).mean() < (UNBROKEN if is_inside else UNBROKEN_AT_END)
        if is_letter:
            yield top, bottom


def _feet(rule: Rule, pixels: Pixels, lettered: NDArray[Any], height: float) -> Iterator[tuple[float, float]]:
    """The ends of a level rule that are the feet of the letters before or after it."""
    x0, _, x1, _ = lettered[(lettered[:, 1] < rule.at) & (rule.at < lettered[:, 3])].T
    ends = [bool(((x0 < tip) & (tip < x1)).any()) for tip in (rule.start, rule.end)]
    if not any(ends):
        return
    at, start = int(rule.at), int(rule.start)
    around = pixels[max(at - round(height / 2), 0) : at + round(height / 2), start : int(rule.end)]
    depth = abs(pixels[max(at - 2, 0) : at + 3, start : int(rule.end)] - np.median(around[::2, ::4])).max(0)
    breaks = np.concatenate(([-1], np.flatnonzero(depth < STEADY * np.median(depth)), [len(depth)]))
    if len(whole := np.flatnonzero(np.diff(breaks) > LEAST_LENGTH * height)):
        first, last = start + int(breaks[whole[0]]) + 1, start + int(breaks[whole[-1] + 1])
        yield from [(rule.start, first)] * (ends[0] and first > start + 1)
        yield from [(last, rule.end)] * (ends[1] and last < int(rule.end) - 1)
