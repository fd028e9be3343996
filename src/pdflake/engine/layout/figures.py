"""Figures: pictures and clusters of shapes, with the labels that are printed in and around them."""

from bisect import bisect
from typing import NamedTuple

from pdflake.core.types import Block, Box, Drawing
from pdflake.engine.layout.features import TYPE, WORDING, Columns, Setting, columns, describe_type, describe_wording
from pdflake.engine.layout.patterns import is_numeric
from pdflake.engine.layout.stacks import Stack
from pdflake.engine.models.trees import probability

MODEL = "text_figures"
# In body font sizes: shapes this close are one figure, its labels lie no further out, and no figure is smaller.
NEAR = 1.5
LABEL_REACH = 4.0
SMALLEST = 3.5
# In body font sizes: a small number or a sideways title this close to a figure belongs to an axis.
AXIS_REACH = 1.6
# It takes this many shapes to make a chart; fewer are ornament.
FEWEST_SHAPES = 4
# More separate clusters than this are a pattern, not figures.
MOST_CLUSTERS = 100
# A line with more words or characters than these is prose, not a label.
LABEL_WORDS = 6
LABEL_CHARS = 45
# And so is a narrow column of this many characters.
LONGEST_LABEL = 100
# A shape that covers more of the page than this is its background.
BACKGROUND = 0.75
LIKELY = 0.5

PLACE = ("distance", "above", "below", "lines", "width", "shapes", "pictured", "area", "labels", "numbers", "alike")


class Figure(NamedTuple):
    box: Box
    shapes: int
    pictured: bool  # it holds an image
    near: list[Stack]  # the short texts that may be its labels


def find_figures(stacks: list[Stack], drawing: Drawing, setting: Setting) -> list[Figure]:
    size, tables = setting.body.size, [stack.box for stack in stacks if stack.block]
    shapes = _shapes_outside(drawing, tables, size)
    if sum(count for _, count in shapes) < FEWEST_SHAPES:
        return []
    short = dict.fromkeys(stack for stack in stacks if stack.lines and _is_short(stack, size))
    prose = [line.box for stack in stacks if stack not in short for line in stack.lines] + tables
    prose.sort(key=lambda box: box.y0 + box.y1)
    middles = [(box.y0 + box.y1) / 2 for box in prose]

    def backs_prose(box: Box) -> bool:
        level = prose[bisect(middles, box.y0) : bisect(middles, box.y1)] if box.width > 4 * size else ()
        return any(box.overlap(other) > 0.6 * other.area for other in level)

    shapes = [
        (box, count) for box, count in shapes if box.area < BACKGROUND * setting.page.area and not backs_prose(box)
    ]
    figures = [
        Figure(box, count, any(map(box.holds, drawing.images)), [])
        for box, count in _clusters(shapes + _grid_lines(shapes, drawing, size), NEAR * size)
        if count >= FEWEST_SHAPES and min(box.width, box.height) >= SMALLEST * size and not backs_prose(box)
    ]
    for stack in short if figures else ():
        nearest = min(figures, key=lambda figure: _distance(figure.box, stack.box))
        if _distance(nearest.box, stack.box) < LABEL_REACH * size:
            nearest.near.append(stack)
    return figures


def _shapes_outside(drawing: Drawing, tables: list[Box], size: float) -> list[tuple[Box, int]]:
    """Each shape that is in no table, and how many it counts for: a picture alone is a figure."""
    shapes = [(box, FEWEST_SHAPES) for box in drawing.images] + [(box, 1) for box in drawing.curves]
    shapes += [(fill.box, 1) for fill in drawing.fills if fill.color != 0xFFFFFF]
    for x0, y0, x1, y1 in (table.grown(size) for table in tables):
        shapes = [(b, n) for b, n in shapes if not (x0 < b[0] and b[2] < x1 and y0 < b[1] and b[3] < y1)]
    return shapes


def _grid_lines(shapes: list[tuple[Box, int]], drawing: Drawing, size: float) -> list[tuple[Box, int]]:
    """Grid lines and axes tie the bars of a chart together."""
    bars = [box.grown(1) for box, _ in shapes[:MOST_CLUSTERS] if box.height > size]
    lines = [Box(r.start, r.at - 0.5, r.end, r.at + 0.5) for r in drawing.rules[:MOST_CLUSTERS] if r.level and bars]
    return [(line, 0) for line in lines if sum(line.overlap(bar) > 0 for bar in bars) > 2]


def _is_short(stack: Stack, size: float) -> bool:
    if all(is_numeric(line.text) for line in stack.lines):
        return True
    short = all(len(line.words) <= LABEL_WORDS and line.box.width < LABEL_CHARS * line.size / 2 for line in stack.lines)
    is_small = stack.lines[0].size < 0.9 * size and sum(len(line.text) for line in stack.lines) < LONGEST_LABEL
    return short and (len(stack.lines) < 4 or is_small)


def _distance(figure: Box, text: Box) -> float:
    """Negative for text that is inside."""
    return max(figure.x0 - text.x1, text.x0 - figure.x1, figure.y0 - text.y1, text.y0 - figure.y1)


def describe_labels(figures: list[Figure], setting: Setting) -> tuple[list[Stack], Columns]:
    """The texts near the figures, and their features."""
    rows, size = [], setting.body.size
    for box, shapes, pictured, near in figures:
        numbers = [stack.lines[0].style for stack in near if is_numeric(stack.lines[0].text)]
        whole = min(shapes, 30), pictured, box.area / setting.page.area, min(len(near), 20), min(len(numbers), 10)
        for stack in near:
            first = stack.lines[0]
            place = _distance(box, stack.box) / size, stack.box.y0 < box.y0, stack.box.y1 > box.y1
            own = *place, len(stack.lines), stack.box.width / max(first.size, 0.1), *whole, first.style in numbers
            text = "\n".join([line.text for line in stack.lines])
            rows.append(own + describe_type(first.style, setting) + describe_wording(text))
    return [stack for figure in figures for stack in figure.near], columns(PLACE + TYPE + WORDING, rows)


def find_labels(figures: list[Figure], setting: Setting) -> set[Stack]:
    if not any(figure.near for figure in figures):
        return set()
    near, features = describe_labels(figures, setting)
    on_axis = (features["distance"] < AXIS_REACH) & (features["letters"] == 0) & (features["size"] <= 1)
    taken = on_axis | (probability(MODEL, features) > LIKELY)
    return {stack for stack, is_label in zip(near, taken, strict=True) if is_label}


def with_figures(
    stacks: list[Stack], figures: list[Figure], labels: set[Stack], turned: list[Block], setting: Setting
) -> list[Stack]:
    """`stacks` with the figures and the `turned` text added, and without the labels that the figures took."""
    result, page, size = [stack for stack in stacks if stack not in labels], setting.page, setting.body.size
    for figure in figures:
        own = [stack for stack in figure.near if stack in labels]
        box = Box.around([figure.box, *(stack.box for stack in own)])
        reach = box.grown(AXIS_REACH * size)
        titles = [block for block in turned if reach.overlap(block.box) and len(block.text) < 2 * LABEL_CHARS]
        turned = [block for block in turned if not any(block is title for title in titles)]
        box = Box(max(box.x0, page.x0), max(box.y0, page.y0), min(box.x1, page.x1), min(box.y1, page.y1))
        result.append(Stack(box, block=Block("figure", _labels_text(own, titles, size), box)))
    return result + [Stack(block.box, block=block) for block in turned]


def _labels_text(stacks: list[Stack], titles: list[Block], size: float) -> str:
    """Labels row by row. One that is wrapped stays whole, but the numbers of an axis are separate labels."""
    labels = [(block.box, block.text) for block in titles]
    for stack in stacks:
        if is_numeric(stack.lines[0].text):
            labels += [(line.box, line.text) for line in stack.lines]
        else:
            labels.append((stack.box, "\n".join(line.text for line in stack.lines)))
    rows: list[list[tuple[Box, str]]] = []
    for box, text in sorted(labels, key=lambda label: (label[0].y0, label)):
        if not rows or box.y0 - rows[-1][0][0].y0 > size / 2:
            rows.append([])
        rows[-1].append((box, text))
    return "\n".join(text for row in rows for _, text in sorted(row))


def _clusters(shapes: list[tuple[Box, int]], near: float) -> list[tuple[Box, int]]:
    clusters: list[tuple[Box, int]] = []
    for box, count in sorted(shapes):
        while touching := [
            (b, n)
            for b, n in clusters
            if b[0] - near < box[2] and box[0] < b[2] + near and b[1] - near < box[3] and box[1] < b[3] + near
        ]:
            clusters = [cluster for cluster in clusters if cluster not in touching]
            box, count = Box.around([box, *(b for b, _ in touching)]), count + sum(n for _, n in touching)
        clusters.append((box, count))
        if len(clusters) > MOST_CLUSTERS:
            return []
    return clusters
