"""A page's rules, fills and pictures as arrays, and the questions that the models ask of them."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Box, Drawing, Rule
from pdflake.engine.tables.ruled.rules import fill_edges, is_tinted, joined_fills, merge_rules

# Of each kind of shape, only this many of the largest are evidence. A page with more is a map or a plot.
MOST_SHAPES = 600


@dataclass(frozen=True, slots=True)
class Lines:
    """Parallel lines: each stands `at` a place on one axis and runs from `start` to `end` on the other."""

    at: Array
    start: Array
    end: Array

    @classmethod
    def of(cls, rules: list[Rule], *, level: bool) -> "Lines":
        table = np.array([rule[1:] for rule in rules if rule[0] == level], np.float64).reshape(-1, 3)
        if len(table) > MOST_SHAPES:
            table = table[np.argsort(table[:, 1] - table[:, 2], kind="stable")[:MOST_SHAPES]]
        return cls(*table.T)

    def __len__(self) -> int:
        return len(self.at)

    def __add__(self, other: "Lines") -> "Lines":
        if not (len(self.at) and len(other.at)):
            return self if len(self.at) else other
        return Lines(*map(np.concatenate, ((self.at, other.at), (self.start, other.start), (self.end, other.end))))

    def only(self, kept: Array) -> "Lines":
        return Lines(self.at[kept], self.start[kept], self.end[kept])

    def meeting(self, low: float, high: float, start: float, end: float) -> "Lines":
        if not len(self.at):
            return self
        return self.only((self.at >= low) & (self.at <= high) & (self.end > start) & (self.start < end))

    def cover(self, low: Array, high: Array, start: Array | float, end: Array | float) -> Array:
        """For each band from `low` to `high`, the share of `start` to `end` along which lines in it run."""
        if not len(self.at):
            return np.zeros(len(low))
        inside = (self.at >= low[:, None]) & (self.at <= high[:, None])
        if isinstance(start, np.ndarray) and isinstance(end, np.ndarray):
            band, line = np.divmod(inside.ravel().nonzero()[0], len(self.at))
            shared = np.minimum(self.end[line], end[band]) - np.maximum(self.start[line], start[band])
            total = np.bincount(band, np.maximum(shared, 0), len(low))
        else:
            total = inside @ np.maximum(np.minimum(self.end, end) - np.maximum(self.start, start), 0)
        return np.asarray(np.minimum(total / np.maximum(end - start, 0.1), 1))


@dataclass(frozen=True, slots=True)
class Graphics:
    level: Lines
    upright: Lines
    level_edges: Lines  # of patches of colour
    upright_edges: Lines
    fills: Array  # boxes, as are the rest
    curves: Array
    images: Array

    @classmethod
    def of(cls, drawing: Drawing, rules: list[Rule]) -> "Graphics":
        """`rules` are the drawing's, merged."""
        tinted = [fill for fill in drawing.fills if is_tinted(fill)]
        edges = merge_rules(fill_edges(joined_fills(tinted)[: 4 * MOST_SHAPES]))
        level, upright, level_edges, upright_edges = (
            Lines.of(lines, level=level) for lines in (rules, edges) for level in (True, False)
        )
        fills, curves, images = map(_boxes, ([fill.box for fill in tinted], drawing.curves, drawing.images))
        return cls(level, upright, level_edges, upright_edges, fills, curves, images)

    def near(self, box: Box, reach: float) -> "Graphics":
        x0, y0, x1, y1 = box
        level, level_edges = (own.meeting(y0 - reach, y1 + reach, x0, x1) for own in (self.level, self.level_edges))
        upright, upright_edges = (
            own.meeting(x0 - reach, x1 + reach, y0, y1) for own in (self.upright, self.upright_edges)
        )
        return Graphics(level, upright, level_edges, upright_edges, self.fills, self.curves, self.images)


def _boxes(boxes: list[Box]) -> Array:
    table = np.fromiter(chain.from_iterable(boxes), np.float64).reshape(-1, 4)
    if len(table) > MOST_SHAPES:
        table = table[np.argsort(table[:, 0] + table[:, 1] - table[:, 2] - table[:, 3], kind="stable")[:MOST_SHAPES]]
    return table


def count_near(boxes: Array, x: Array, y: Array, reach: float) -> Array:
    """For each point, how many of the boxes hold it or come within `reach` of it."""
    if not len(boxes):
        return np.zeros(len(x))
    x0, y0, x1, y1 = boxes.T[:, :, None]
    return np.asarray(((x > x0 - reach) & (x < x1 + reach) & (y > y0 - reach) & (y < y1 + reach)).sum(axis=0))
