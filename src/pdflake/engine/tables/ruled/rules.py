"""Whole rules out of their pieces, the visible edges of fills, and the groups of rules that touch."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from pdflake.core.types import Box, Fill, Rule

# In points: rules closer than this side by side are one rule, and ends this close meet.
SNAP = 2.5
# In points: the widest gap in a dashed rule.
DASH_GAP = 3.2
# In points: anything shorter is a dot, a tick or a joint.
SHORTEST = 5.0
# In points: fills of one colour that are closer than this show no seam.
SEAM = 0.3
# A colour with every channel above this cannot be told from the paper.
PAPER = 0xFA


def merge_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Pieces and dashes joined into whole rules: the upright ones from the left, then the level ones from the top."""
    merged: list[Rule] = []
    lane: list[Rule] = []
    level, first, last = None, 0.0, 0.0
    for rule in sorted(rules, key=itemgetter(0, 1)):
        if rule[0] != level or rule[1] - last > SNAP / 2 or rule[1] - first > SNAP:
            _merge_lane(lane, merged)
            lane, level, first = [], rule[0], rule[1]
        lane.append(rule)
        last = rule[1]
    _merge_lane(lane, merged)
    merged.sort()
    return merged


def _merge_lane(lane: list[Rule], merged: list[Rule]) -> None:
    if not lane:
        return
    lane.sort(key=itemgetter(2))
    level, at, start, end = lane[0]
    for _, next_at, next_start, next_end in lane:
        if next_start > end + DASH_GAP:
            if end - start >= SHORTEST:
                merged.append(Rule(level, at, start, end))
            at, start, end = next_at, next_start, next_end
        elif next_end > end:
            if next_end - next_start > end - start:
                at = next_at
            end = next_end
    if end - start >= SHORTEST:
        merged.append(Rule(level, at, start, end))


def is_tinted(fill: Fill) -> bool:
    return min(fill.color >> 16, fill.color >> 8 & 0xFF, fill.color & 0xFF) < PAPER


def joined_fills(fills: list[Fill]) -> list[Fill]:
    """The tinted fills, with a row of cells that are shaded one after another as one band."""
    bands: list[Fill] = []
    color, left, top, right, bottom = -1, 0.0, 0.0, 0.0, 0.0
    for fill in fills:
        x0, y0, x1, y1 = fill.box
        if fill.color == color and y0 == top and y1 == bottom and -SEAM < x0 - right < SEAM:
            bands[-1], right = Fill(Box(left, top, x1, bottom), color), x1
        elif is_tinted(fill):
            bands.append(fill)
            color, left, top, right, bottom = fill.color, x0, y0, x1, y1
    return bands


def fill_edges(fills: list[Fill]) -> list[Rule]:
    """The outline of each patch of colour. The seams between the rectangles that make up a patch are not in it."""
    patches: defaultdict[int, list[Box]] = defaultdict(list)
    for fill in fills:
        boxes = patches[fill.color]
        # A word processor shades a cell, and then each of its lines again.
        if not any(_within(fill.box, box) for box in boxes[-8:]):
            boxes.append(fill.box)
    edges: list[Rule] = []
    for boxes in patches.values():
        edges += _outline(True, [(y0, y1, x0, x1) for x0, y0, x1, y1 in boxes])
        edges += _outline(False, [(x0, x1, y0, y1) for x0, y0, x1, y1 in boxes])
    return edges


def _within(inner: Box, outer: Box) -> bool:
    return outer[0] - 1 < inner[0] and outer[1] - 1 < inner[1] and inner[2] < outer[2] + 1 and inner[3] < outer[3] + 1


def _outline(level: bool, boxes: list[tuple[float, float, float, float]]) -> list[Rule]:
    """Boxes are (near side, far side, start, end). A side shows except where a facing side meets or overlaps it."""
    edges = []
    for side, reach in ((0, (-SEAM, SNAP)), (1, (-SNAP, SEAM))):
        facing = sorted((box[1 - side], box[2], box[3]) for box in boxes)
        places = [at for at, _, _ in facing]
        for box in boxes:
            at, start, end = box[side], box[2], box[3]
            near = facing[bisect_left(places, at + reach[0]) : bisect_right(places, at + reach[1])]
            for low, high in sorted(other[1:] for other in near if other[1] < end and other[2] > start):
                if low - start > SEAM:
                    edges.append(Rule(level, at, start, low))
                start = max(start, high)
            if end - start > SEAM:
                edges.append(Rule(level, at, start, end))
    return edges


def find_lattices(rules: list[Rule]) -> list[list[Rule]]:
    """Groups of merged rules that touch one another, the smallest first, so that a table comes before its frame."""
    count = bisect_left(rules, (True,))
    places = [rule.at for rule in rules]
    parent = list(range(len(rules)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    for upright in range(count):
        _, x, top, bottom = rules[upright]
        first = bisect_left(places, top - DASH_GAP, count)
        for level in range(first, bisect_right(places, bottom + DASH_GAP, count)):
            rule = rules[level]
            if rule[2] - DASH_GAP <= x <= rule[3] + DASH_GAP:
                parent[root(level)] = upright
    groups = defaultdict(list)
    for index, rule in enumerate(rules):
        groups[root(index)].append(rule)
    return sorted((group for group in groups.values() if len(group) > 2), key=lambda group: bounds(group).area)


def bounds(rules: list[Rule]) -> Box:
    return Box.around([(a, at, b, at) if level else (at, a, at, b) for level, at, a, b in rules])
