"""A page as a graph of phrases, each tied to its nearest neighbour on the left, on the right, above and below."""

from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.tables.borderless.blocks import FAR, windows
from pdflake.engine.tables.borderless.graphics import Graphics, Lines, count_near
from pdflake.engine.tables.borderless.text import Text

# In font sizes: a gap this wide parts two phrases. A typewriter's space is 0.6.
PHRASE_GAP = 0.7
# How many phrases before and after one, in line order, may be its neighbours. It keeps the work linear.
WINDOW = 64
# In font sizes: edges this close are aligned.
ALIGNED = 0.25
# In font sizes: a rule shorter than this underlines a word, and bounds nothing.
LONG_RULE = 6.0


class Graph(NamedTuple):
    phrases: Text
    features: Array  # a row for each phrase
    neighbours: Array  # left, right, above and below; the number of phrases stands for none
    groups: Array  # for each phrase, its line, and the long rule that it stands under


def phrases_of(text: Text, graphics: Graphics) -> Text:
    a = text.pairs
    gap = text.x0[a + 1] - text.x1[a]
    walled = graphics.upright.cover(text.x1[a] - 1, text.x0[a + 1] + 1, text.y[a] - 1, text.y[a] + 1) > 0
    return text.joined(walled | (gap > PHRASE_GAP * np.maximum(text.size[a], text.size[a + 1])))


def graph_of(phrases: Text, graphics: Graphics, width: float, height: float) -> Graph:
    neighbours, alignment = _surroundings(phrases)
    bounds, band = _bounding_rules(phrases, graphics.level + graphics.level_edges)
    x, y, size = phrases.middle, phrases.y, phrases.size
    body = size @ (widths := phrases.x1 - phrases.x0) / widths.sum()
    own = [
        *(phrases.bold, phrases.italic, phrases.led, 2 * np.log(size / body), squash((phrases.x1 - phrases.x0) / size)),
        *((phrases.x1 - phrases.x0) / width, phrases.x0 / width, phrases.x1 / width),
        *(np.minimum(8 * y / height, 1), np.minimum(8 - 8 * y / height, 1)),
        np.minimum(count_near(graphics.fills, x, y, 0), 1),
        np.array([bool(words[0].angle) for words in phrases.words]),
        squash(count_near(graphics.curves, x, y, 4 * body)),
        squash(count_near(graphics.fills, x, y, 4 * body)),
        np.minimum(count_near(graphics.images[_smaller(graphics.images, width * height / 2)], x, y, body), 1),
    ]
    columns = own + alignment + bounds + _walls(phrases, graphics) + _towards(phrases, neighbours, graphics)
    features = np.concatenate([phrases.traits, np.array(columns, np.float32).T], axis=1)
    return Graph(phrases, features, neighbours, np.array([phrases.line, band]))


def squash(lengths: Array) -> Array:
    """Small differences matter between small lengths, and not between large ones."""
    return np.asarray(np.arcsinh(2 * lengths) / 3)


def _smaller(boxes: Array, area: float) -> Array:
    return np.asarray((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1]) < area)


def _surroundings(phrases: Text) -> tuple[Array, list[Array]]:
    """Each phrase's neighbours, and how many of the phrases near it line up with it."""
    count = len(phrases)
    reach = min(WINDOW, count)
    places = np.array([phrases.x0, phrases.x1, phrases.y], np.float32)
    own = places[..., None]
    size = phrases.size.astype(np.float32)[:, None]
    left, right, down = (windows(places, reach, reach) - own) / size
    width = (own[1] - own[0]) / size
    after, before = left - width, -right - width
    apart, off, distance = np.maximum(np.maximum(after, before), 0), np.abs(left + right) / 2, np.abs(down)
    level = distance < 1
    stacked = distance + 2 * apart + (apart > 0) + 0.01 * off
    costs = [
        np.where(level & (before > -0.3) & (left < 0), before + 12 * distance, FAR),
        np.where(level & (after > -0.3) & (right > 0), after + 12 * distance, FAR),
        np.where(down < -0.5, stacked, FAR),
        np.where(down > 0.5, stacked, FAR),
    ]
    index = np.arange(count)
    nearest = [cost.argmin(axis=1) for cost in costs]
    found = [np.where(c[index, at] < 500, index + at - reach, count) for c, at in zip(costs, nearest, strict=True)]
    close = (distance < 8) & (distance > 0.5)
    lined_up = [(close & (shift < ALIGNED)).sum(axis=1) for shift in (np.abs(left), np.abs(right), off)]
    return np.array(found), [squash(total) for total in (*lined_up, (distance < 0.5).sum(axis=1) - 1)]


def _towards(phrases: Text, neighbours: Array, graphics: Graphics) -> list[Array]:
    x0, x1, y, size = phrases.x0, phrases.x1, phrases.y, phrases.size
    columns = []
    for side, other in enumerate(neighbours):
        exists = other < len(phrases)
        at = np.where(exists, other, np.arange(len(phrases)))
        left, right, down = (x0[at] - x0) / size, (x1[at] - x1) / size, (y[at] - y) / size
        if side < 2:
            low, high = np.minimum(x1, x1[at]), np.maximum(x0, x0[at])
            shifts = [(high - low) / size * exists, 3 * down]
            ruled = [own.cover(low - 1, high + 1, y - 1, y + 1) for own in (graphics.upright, graphics.upright_edges)]
        else:
            low, high = np.minimum(y, y[at]), np.maximum(y, y[at])
            shifts = [(np.abs(down) - 1.2) * exists, left, right, (left + right) / 2]
            ruled = [own.cover(low, high, x0, x1) for own in (graphics.level, graphics.level_edges)]
        columns += [exists, 3 * np.log(size[at] / size), *map(squash, shifts), *(cover * exists for cover in ruled)]
    return columns


def _bounding_rules(phrases: Text, lines: Lines) -> tuple[list[Array], Array]:
    """The nearest long rule over each phrase and under it, and whether each has a twin further up or down."""
    count, size = len(phrases), phrases.size
    lines = lines.only(lines.end - lines.start > LONG_RULE * phrases.em)
    if not len(lines):
        return [np.zeros(count)] * 15, np.zeros(count, np.intp)
    at, start, end = lines.at, lines.start, lines.end
    twins = np.abs(start - start[:, None]) + np.abs(end - end[:, None]) < phrases.em
    rise = at[:, None] - at
    over, under = (np.where(twins & (sign * rise > 4), sign * rise, FAR).min(axis=1) for sign in (1, -1))
    x = phrases.middle
    down = np.where((start[:, None] < x) & (x < end[:, None]), at[:, None] - phrases.y, np.nan)
    columns, chosen, present = [], [], []
    for distance in (-down, down):
        distance = np.where(distance > 0, distance, FAR)
        rule, least = distance.argmin(axis=0), distance.min(axis=0)
        exists = least < FAR
        lengths = [least, phrases.x0 - start[rule], end[rule] - phrases.x1]
        columns += [exists, *(squash(length / size) * exists for length in lengths)]
        columns += [exists / (1 + twin[rule] / size / 10) for twin in (over, under)]
        columns.append(exists / (1 + least / size))
        chosen.append(rule)
        present.append(exists)
    columns.append(twins[chosen[0], chosen[1]] & present[0] & present[1])
    return columns, np.where(present[0], chosen[0] + 1, 0)


def _walls(phrases: Text, graphics: Graphics) -> list[Array]:
    """How near the next upright line is, on the left and on the right."""
    lines = graphics.upright + graphics.upright_edges
    if not len(lines):
        return [np.zeros(len(phrases))] * 3
    passing = (lines.start[:, None] < phrases.y) & (phrases.y < lines.end[:, None])
    gaps = (phrases.x0 + 1 - lines.at[:, None], lines.at[:, None] + 1 - phrases.x1)
    near = [1 / (1 + np.where(passing & (gap > 0), gap, FAR).min(axis=0) / phrases.size / 4) for gap in gaps]
    return [*near, squash(passing.sum(axis=0))]
