"""Figures: pictures and clusters of shapes, with the labels that are printed in and around them."""

from bisect import bisect

from pdflake.layout.patterns import CAPTION, SOURCE, is_numeric
from pdflake.layout.stacks import Stack
from pdflake.model import Block, Box, Drawing

# In body font sizes: shapes this close are one figure, labels this close belong to it, and no figure is smaller.
NEAR = 1.5
LABEL_REACH = 1.6
SMALLEST = 3.5
# It takes this many shapes to make a chart; fewer are ornament.
FEWEST_SHAPES = 4
# More separate clusters than this are a pattern, not figures.
MOST_CLUSTERS = 100
# A line with more words or characters than these is prose, not a label.
LABEL_WORDS = 6
LABEL_CHARS = 45
# A shape that covers more of the page than this is its background.
BACKGROUND = 0.75


def with_figures(stacks: list[Stack], drawing: Drawing, page: Box, size: float, turned: list[Block]) -> list[Stack]:
    """`stacks` with the figures and the `turned` text added, and without the labels that the figures took."""
    tables = [stack.box for stack in stacks if stack.block]
    shapes = [(box, FEWEST_SHAPES) for box in drawing.images] + [(box, 1) for box in drawing.curves]
    shapes += [(fill.box, 1) for fill in drawing.fills if fill.color != 0xFFFFFF]
    for x0, y0, x1, y1 in tables:
        shapes = [
            (b, n)
            for b, n in shapes
            if not (x0 - size < b[0] and b[2] < x1 + size and y0 - size < b[1] and b[3] < y1 + size)
        ]
    if sum(count for _, count in shapes) < FEWEST_SHAPES:
        return stacks + [Stack(block.box, block=block) for block in turned]
    labels = [stack for stack in stacks if stack.lines and _is_label(stack, size)]
    taken = set(labels)
    prose = [line.box for stack in stacks if stack not in taken for line in stack.lines] + tables
    prose.sort(key=lambda box: box.y0 + box.y1)
    middles = [(box.y0 + box.y1) / 2 for box in prose]

    def backs_prose(box: Box) -> bool:
        level = prose[bisect(middles, box.y0) : bisect(middles, box.y1)] if box.width > 4 * size else ()
        return any(box.overlap(other) > 0.6 * other.area for other in level)

    shapes = [(box, count) for box, count in shapes if box.area < BACKGROUND * page.area and not backs_prose(box)]
    # Grid lines and axes tie the bars of a chart together.
    bars = [_grown(box, 1) for box, _ in shapes[:MOST_CLUSTERS] if box.height > size]
    for rule in drawing.rules[:MOST_CLUSTERS]:
        line = Box(rule.start, rule.at - 0.5, rule.end, rule.at + 0.5)
        if rule.level and sum(line.overlap(bar) > 0 for bar in bars) > 2:
            shapes.append((line, 0))
    result = [stack for stack in stacks if stack not in taken]
    for box, count in _clusters(shapes, NEAR * size):
        if count < FEWEST_SHAPES or min(box.width, box.height) < SMALLEST * size or backs_prose(box):
            continue
        inside: list[Stack] = []
        for _ in range(2):  # an axis has its numbers, and beyond them its title
            reach = _grown(box, LABEL_REACH * size)
            near = {stack for stack in labels if _belongs(stack, box, reach, size)}
            inside += [stack for stack in labels if stack in near]
            labels = [stack for stack in labels if stack not in near]
            box = Box.around([box, *(stack.box for stack in near)])
        reach = _grown(box, LABEL_REACH * size)
        titles = [block for block in turned if reach.overlap(block.box) and len(block.text) < 2 * LABEL_CHARS]
        turned = [block for block in turned if not any(block is title for title in titles)]
        text = _labels_text(inside, titles, size)
        box = Box(max(box.x0, page.x0), max(box.y0, page.y0), min(box.x1, page.x1), min(box.y1, page.y1))
        result.append(Stack(box, block=Block("figure", text, box)))
    return result + labels + [Stack(block.box, block=block) for block in turned]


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


def _is_label(stack: Stack, size: float) -> bool:
    first = stack.lines[0]
    if CAPTION.match(first.text) or SOURCE.match(first.text):
        return False
    if all(is_numeric(line.text) for line in stack.lines):
        return True
    short = all(len(line.words) <= LABEL_WORDS and line.box.width < LABEL_CHARS * line.size / 2 for line in stack.lines)
    return short and first.size <= 1.15 * size and (len(stack.lines) < 4 or first.size < 0.9 * size)


def _belongs(stack: Stack, figure: Box, reach: Box, size: float) -> bool:
    first = stack.lines[0]
    return figure.holds(stack.box) or (
        reach.overlap(stack.box) > 0 and (is_numeric(first.text) or (first.size < 0.9 * size and not first.style.bold))
    )


def _grown(box: Box, by: float) -> Box:
    return Box(box.x0 - by, box.y0 - by, box.x1 + by, box.y1 + by)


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
