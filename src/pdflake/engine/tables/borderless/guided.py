"""Readings in which something other than the models answers: white space alone, or a file's tags."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Box
from pdflake.engine.tables.borderless.blocks import named
from pdflake.engine.tables.borderless.gaps import WIDE
from pdflake.engine.tables.borderless.reading import Reading
from pdflake.engine.tables.borderless.rows import ACROSS, BETWEEN, HOLDS

# A decision between this probability and its complement may well go the other way.
OPEN = 0.12
STEPS = ("parted", "bordered", "broken")


def by_alignment(reading: Reading) -> Reading:
    """Wide gaps part cells, clear gutters part columns, and a rule or a line that is mostly filled starts a row."""
    words = reading.words
    plain = reading.otherwise("parted", 1.0 * (words.x0[words.pairs + 1] - words.x1[words.pairs] > WIDE * words.em))
    gutters, index = plain.gutters, np.arange(len(plain.gutters))[:, None]
    ending, beginning = (gutters.last == index).sum(axis=1), (gutters.first == index + 1).sum(axis=1)
    crossing = ((gutters.first <= index) & (gutters.last > index)).sum(axis=1)
    plain.bordered = 1.0 * ((np.minimum(ending, beginning) > 1) & (crossing < np.maximum(ending, beginning)))
    holds, between = named("{}", HOLDS, plain.lines.holds), named("{}", BETWEEN, plain.lines.between)
    fresh = (holds["filled"] > 0.5) | ((holds["first"] > 0) & (holds["lower"] == 0))
    plain.broken = 1.0 * (fresh[1:] | (between["rule"] > ACROSS))
    plain.linked = np.zeros(len(plain.links[0]))
    return plain


def by_tags(reading: Reading, cells: list[tuple[int, Box]]) -> Reading:
    """`cells` are the row and box of each tagged cell. Tags give no columns, so those are still the model's."""
    rows, boxes = np.array([row for row, _ in cells]), np.array([box for _, box in cells]).T[:, :, None]

    def cell_of(x: Array, y: Array) -> Array:
        apart = np.maximum(boxes[0] - x, x - boxes[2]).clip(0) + np.maximum(boxes[1] - y, y - boxes[3]).clip(0)
        return np.asarray(apart.argmin(axis=0))

    words = reading.words
    cell = cell_of(words.middle, words.y)
    tagged = reading.otherwise("parted", 1.0 * (cell[words.pairs] != cell[words.pairs + 1]))
    pieces, (upper, lower) = tagged.pieces, tagged.links
    cell = cell_of(pieces.middle, pieces.y)
    line_rows = np.zeros(pieces.n_lines, np.intp)
    np.maximum.at(line_rows, pieces.line, rows[cell])
    tagged.linked = 1.0 * (cell[upper] == cell[lower])
    tagged.broken = 1.0 * (np.diff(np.maximum.accumulate(line_rows)) > 0)
    return tagged


def variations(reading: Reading, most: int) -> list[Reading]:
    """Readings that each turn one of the most open decisions round. Open gaps are turned all together."""
    doubts = []
    for step in STEPS:
        odds = getattr(reading, step)
        unsure = np.flatnonzero(np.abs(odds - 0.5) < 0.5 - OPEN)
        groups = [unsure[odds[unsure] > 0.5], unsure[odds[unsure] <= 0.5]]
        if step != "parted":
            groups = [group for group in groups if len(group) > 1] + list(unsure[:, None])
        doubts += [(np.abs(odds[group] - 0.5).mean(), step, group) for group in groups if len(group)]
    others = []
    for _, step, group in sorted(doubts, key=lambda doubt: doubt[0])[:most]:
        odds = getattr(reading, step).copy()
        odds[group] = odds[group] <= 0.5
        others.append(reading.otherwise(step, odds))
    return others
