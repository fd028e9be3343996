"""The gaps between the words of a region's lines: is each a space inside a cell, or the way to the next cell?"""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.blocks import median
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.text import Text

# The region is measured in upright strips, this many to a font size, and no more than this many in all.
STRIPS, MOST_STRIPS = 6, 1500
# In font sizes: a usual space, where a region has none to measure; and a gap that is plainly more than one.
SPACE, WIDE = 0.28, 0.9
# In font sizes: edges this close are aligned.
ALIGNED = 0.12
# How many lines above and below count as near.
NEAR = 3

_BOTH = ("length", "digits", "figure", "decimal", "currency", "lower", "upper", "unclosed", "cjk")
BEFORE = (*_BOTH, "comma", "colon", "stop", "operator_last", "bullet", "enumerator")
AFTER = (*_BOTH, "signed_money", "opens", "operator_first", "closer")


def gap_features(text: Text, graphics: Graphics) -> Features:
    """A row for each of `text.pairs`."""
    a, b = text.pairs, text.pairs + 1
    em, line, n_lines = text.em, text.line[a], text.n_lines
    low, high, y = text.x1[a], text.x0[b], text.y[a]
    gap = (high - low) / np.maximum(text.size[a], text.size[b])
    spaces = gap[(gap > 0.1) & (gap < 0.7) & (text.trait("lower")[b] > 0)]
    space = median(spaces) if len(spaces) else SPACE
    after = np.full(len(text) + 1, 50.0)  # the gap after each word, with none at the end of a line
    after[a] = gap
    least = np.full(n_lines, 50.0)
    np.minimum.at(least, line, gap)
    box = text.box
    return {
        "gap": gap,
        "spaces": gap / space,
        "over_least": gap - least[line],
        "gap_before": after[a - 1],
        "gap_after": after[b],
        "as_before": np.abs(gap - after[a - 1]),
        "as_after": np.abs(gap - after[b]),
        "line": line,
        "lines_left": n_lines - 1 - line,
        "n_lines": n_lines,
        "place": (low - box.x0) / box.width,
        "words_in_line": np.bincount(text.line)[line],
        "wide_in_line": np.bincount(line, gap > WIDE, n_lines)[line],
        "size_ratio": text.size[b] / text.size[a],
        "shift": np.abs(text.y[b] - y) / em,
        "bold_change": text.bold[b] - text.bold[a],
        "led": text.led[a],
        "wall": graphics.upright.cover(low - 1, high + 1, y - 1, y + 1),
        "wall_elsewhere": graphics.upright.cover(low - 1, high + 1, box.y0, box.y1),
        "n_walls": len(graphics.upright),
        "edge": graphics.upright_edges.cover(low - 1, high + 1, y - 1, y + 1),
        "rule_under": graphics.level.cover(y, y + 1.3 * em, low, high),
        "rule_under_line": graphics.level.cover(y, y + 1.3 * em, box.x0, box.x1),
        "rule_ends": _count_between(np.concatenate([graphics.level.start, graphics.level.end]), low - 1, high + 1),
        **_alignment(text, after),
        **_channels(text, gap, space),
        **text.named_traits("a_{}", BEFORE, a),
        **text.named_traits("b_{}", AFTER, b),
    }


def _count_between(places: Array, low: Array, high: Array) -> Array:
    ordered = np.sort(places)
    return np.asarray(ordered.searchsorted(high) - ordered.searchsorted(low))


def _alignment(text: Text, after: Array) -> dict[str, Array]:
    """The share of other lines with a word that starts where the gap ends, or ends where it starts."""
    a, slack, others = text.pairs, ALIGNED * text.em, max(text.n_lines - 1, 1)
    opening, closing = after[np.arange(-1, len(text) - 1)] > WIDE, after[:-1] > WIDE
    features = {}
    for name, edges, own, clear in (("starts", text.x0, a + 1, opening), ("ends", text.x1, a, closing)):
        low, high = edges[own] - slack, edges[own] + slack
        features[name] = (_count_between(edges, low, high) - 1) / others
        features[f"clear_{name}"] = (_count_between(edges[clear], low, high) - clear[own]) / others
    return features


def _channels(text: Text, gap: Array, space: float) -> dict[str, Array]:
    """How far the white space of each gap runs on, up and down, through the other lines."""
    a, n_lines, box = text.pairs, text.n_lines, text.box
    line, scale = text.line[a], min(STRIPS / text.em, MOST_STRIPS / box.width)
    start, end = (np.rint((edge - box.x0) * scale).astype(np.intp) for edge in (text.x0, text.x1))
    width = int(end.max()) + 2
    low = np.minimum(end[a], start[a + 1])
    high = np.maximum(start[a + 1], low + 1)

    def paint(lines: Array, first: Array, last: Array) -> Array:
        """The strips from `first` to `last` on each line, which come in order but may overlap."""
        edges = np.empty(2 * len(lines) + 2, np.intp)
        edges[0], edges[1:-1:2], edges[2::2], edges[-1] = (
            0,
            lines * width + first,
            lines * width + last,
            n_lines * width,
        )
        np.maximum.accumulate(edges, out=edges)
        return (np.arange(len(edges) - 1) & 1).astype(bool).repeat(edges[1:] - edges[:-1]).reshape(n_lines, width)

    strips = np.array([low, high]).T.ravel()
    bounds = strips + line.repeat(2) * width

    def least(counts: Array) -> Array:
        return np.asarray(np.minimum.reduceat(counts.ravel(), bounds)[::2])

    def least_overall(counts: Array) -> Array:
        return np.asarray(np.minimum.reduceat(counts, strips)[::2])

    small, wide = gap < 1.4 * space, gap > WIDE
    words = paint(text.line, start, end)
    phrases = words | paint(line[small], low[small], high[small])
    running = np.zeros((n_lines + 1, width), np.int16)
    running[1:] = phrases
    np.add.accumulate(running, out=running)
    rows, others = np.arange(n_lines), max(n_lines - 1, 1)
    total = running[-1]
    clear = np.concatenate([[0], (total <= n_lines // 6).cumsum()])
    return {
        "crossed": (least_overall(total) - small) / others,
        "crossed_by_words": least_overall(words.sum(axis=0)) / others,
        "crossed_above": least(running[:-1]) / np.maximum(line, 1),
        "crossed_below": least(total - running[1:]) / np.maximum(n_lines - 1 - line, 1),
        "near_above": least(running[:-1] - running[np.maximum(rows - NEAR, 0)]),
        "near_below": least(running[np.minimum(rows + 1 + NEAR, n_lines)] - running[1:]),
        "next_line": least(running[np.minimum(rows + 2, n_lines)] - running[1:]),
        "first_line": least_overall(running[1]),
        "wide_elsewhere": (-least_overall(-paint(line[wide], low[wide], high[wide]).sum(axis=0)) - wide) / others,
        "channel": (clear[high] - clear[low]) / scale / text.em,
        "filled_before": total[(start[a] + end[a]) // 2] / n_lines,
        "filled_after": total[(start[a + 1] + end[a + 1]) // 2] / n_lines,
    }
