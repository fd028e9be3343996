"""The columns of a region. Wherever one piece of text ends before the next begins, there may be a gutter."""

from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.blocks import beside, named
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.text import Text

# A piece that starts within this share of a column's width, and runs on past it, belongs to that column.
OVERFLOWS_FROM = 0.33


@dataclass(slots=True)
class Gutters:
    """Upright strips from `low` to `high`. They part the region into stacks: gutter k follows stack k."""

    low: Array
    high: Array
    first: Array  # for each piece, the stack in which it begins
    last: Array

    def __len__(self) -> int:
        return len(self.low)


@dataclass(slots=True)
class Columns:
    borders: Array  # the inner ones
    of: Array  # for each piece, the column that it is most in
    crosses: Array  # whether it runs over a border
    left: Array  # for each column, the extent of the text that keeps within it
    right: Array

    def __len__(self) -> int:
        return len(self.left)


def find_gutters(text: Text) -> Gutters:
    edges = np.concatenate([text.x1, text.x0])
    order = np.argsort(edges, kind="stable")
    ends = order < len(text)
    at = np.flatnonzero(ends[:-1] & ~ends[1:])
    low, high = edges[order[at]], edges[order[at + 1]]
    return Gutters(low, high, np.searchsorted(high, text.x0, "right"), np.searchsorted(low, text.x1, "left"))


def gutter_features(text: Text, gutters: Gutters, graphics: Graphics) -> Features:
    em, n_lines, box, low, high = text.em, text.n_lines, text.box, gutters.low, gutters.high
    index, a = np.arange(len(gutters))[:, None], text.pairs
    sides = np.array(
        [gutters.last == index, gutters.first == index + 1, (gutters.first <= index) & (gutters.last > index)]
    )
    ending, beginning, crossing = sides
    counts = sides.sum(axis=2)
    between = (gutters.last[a] <= index) & (gutters.first[a + 1] > index)
    facing = ending[:, a] & beginning[:, a + 1]
    n_between, n_facing, gap = between.sum(axis=1), facing.sum(axis=1), (text.x0[a + 1] - text.x1[a]) / em
    claim = between @ (1 / np.maximum(gutters.first[a + 1] - gutters.last[a], 1))
    walls = graphics.upright.cover(low - 1, high + 1, box.y0, box.y1)
    level = graphics.level
    rule_ends = np.concatenate([level.start, level.end])
    names = ("width", "wall", "ending", "beginning", "crossing", "facing", "claim")
    own = np.array([(high - low) / em, walls, *counts, n_facing, claim])
    own[2:] /= n_lines
    return {
        **named("{}", names, own),
        **beside("{}_before", "{}_after", names, own),
        "n_lines": n_lines,
        "n_gutters": len(gutters),
        "index": index[:, 0],
        "left_of_end": index[::-1, 0],
        "n_facing": n_facing,
        "n_crossing": counts[2],
        "n_between": n_between,
        "between": n_between / n_lines,
        "usual_gap": np.where(n_between, between @ gap / np.maximum(n_between, 1), -1),
        "facing_gap": np.where(n_facing, facing @ gap / np.maximum(n_facing, 1), -1),
        "stack_before": (low - np.concatenate([[box.x0], high[:-1]])) / em,
        "stack_after": (np.concatenate([low[1:], [box.x1]]) - high) / em,
        "walled_share": np.count_nonzero(walls > 0.3) / len(walls),
        "edge": graphics.upright_edges.cover(low - 1, high + 1, box.y0, box.y1),
        "rule_ends": ((rule_ends > low[:, None] - 1) & (rule_ends < high[:, None] + 1)).sum(axis=1),
        "rules_through": ((level.start < low[:, None]) & (level.end > high[:, None])).sum(axis=1) / max(len(level), 1),
        "crossing_ends_next": (crossing & (gutters.last == index + 1)).sum(axis=1) / n_lines,
        "crossing_began_here": (crossing & (gutters.first == index)).sum(axis=1) / n_lines,
        **_kinds(sides, counts, text),
    }


def _kinds(sides: Array, counts: Array, text: Text) -> dict[str, Array]:
    """What the pieces that end at each gutter, begin at it and cross it are like, and on which lines they stand."""
    x0, x1, traits = text.x0 / text.em, text.x1 / text.em, ("figure", "currency", "opens", "closer", "bullet")
    values = np.array([*map(text.trait, traits), x1 - x0, text.bold, x0, x1, x0**2, x1**2])
    means = np.where(counts[..., None], sides @ values.T / np.maximum(counts, 1)[..., None], -1)
    means[..., -4:-2] = np.sqrt(np.maximum(means[..., -2:] - means[..., -4:-2] ** 2, 0))
    means[..., -2] = np.where(counts, text.line[sides.argmax(axis=2)], text.n_lines)
    means[..., -1] = np.where(counts, text.line[-1 - sides[..., ::-1].argmax(axis=2)] + 1, 0) / text.n_lines
    names = (*traits, "width", "bold", "ragged_left", "ragged_right", "top", "bottom")
    ending, beginning, crossing = means.transpose(0, 2, 1)
    return (
        named("ending_{}", names, ending)
        | named("beginning_{}", names, beginning)
        | named("crossing_{}", names, crossing)
    )


def make_columns(text: Text, gutters: Gutters, chosen: Array, graphics: Graphics) -> Columns:
    """The columns that the chosen gutters part. A border follows a rule, if one stands in its gutter."""
    low, high = gutters.low[chosen], gutters.high[chosen]
    borders = (low + high) / 2
    if len(walls := graphics.upright):
        lengths = (walls.end - walls.start) * ((walls.at >= low[:, None]) & (walls.at <= high[:, None]))
        borders = np.where(lengths.max(axis=1) > 0, walls.at[lengths.argmax(axis=1)], borders)
    return columns_at(text, borders)


def columns_at(text: Text, borders: Array) -> Columns:
    edges = np.concatenate([[text.box.x0], borders, [text.box.x1]])
    first = np.searchsorted(borders, text.x0, "right")
    crosses = np.searchsorted(borders, text.x1, "left") > first
    most = (np.minimum(text.x1[:, None], edges[1:]) - np.maximum(text.x0[:, None], edges[:-1])).argmax(axis=1)
    of = np.where(text.x0 - edges[first] < OVERFLOWS_FROM * (edges[1:] - edges[:-1])[first], first, most)
    left, right = np.full(len(edges) - 1, np.inf), np.full(len(edges) - 1, -np.inf)
    np.minimum.at(left, of[~crosses], text.x0[~crosses])
    np.maximum.at(right, of[~crosses], text.x1[~crosses])
    empty = np.isinf(left)
    return Columns(borders, of, crosses, np.where(empty, edges[:-1], left), np.where(empty, edges[1:], right))
