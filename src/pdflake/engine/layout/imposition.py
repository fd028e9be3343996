"""Sheets that hold several pages side by side: spreads, booklets, handouts and condensed transcripts.

A clear gutter alone proves nothing, since columns and tables have one too. Each part must also show that it is a page:
by its number, a running head, a frame of its own, or margins like those of the others.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

from pdflake.core.frame import Frame
from pdflake.core.text.lines import group_lines, line_text
from pdflake.core.types import Box, Drawing, Fill, Rule, Word

# Columns and rows, the finest first.
GRIDS = ((3, 3), (4, 2), (2, 4), (3, 2), (2, 3), (2, 2), (2, 1), (1, 2))
# The long side of a page is this many times its short one.
SQUAREST, LONGEST = 1.15, 1.95
# In points: a sheet this wide holds two pages of the usual size.
DOUBLE_SHEET = 1000.0
# As shares of a page's width: the least margin beside its text, and how well the margins of two pages agree.
MARGIN, SAME_MARGIN = 0.025, 0.03
# With nothing else to go by, they must agree this well.
SAME_START = 0.006
# Running heads and page numbers stand within this share of a page's height from its edge, and this many font sizes
# clear of the body.
EDGE, SET_OFF = 0.16, 0.8
# The numbers of two pages stand at the same depth, within this share of their height.
SAME_DEPTH = 0.04
# A frame's side is at least this share of the sheet's, and the frames hold at least this share of its text.
LONG_RULE, FRAMED_TEXT = 0.15, 0.85
# The most upright lines that frames and their margins make. More are a table's.
MOST_SIDES = 16
# In points: how well the sides of a frame meet.
MEETS = 2.0
# A running head has more letters than this.
SHORTEST_HEAD = 6

_FOLIO = re.compile(r"(?i)[-–—\s]*(?:page|p\.|стр\.?|第)?\s*(\d{1,4})\s*页?(?:\s*(?:of|/|из)\s*\d{1,4})?[-–—\s]*")


@dataclass(slots=True)
class _Leaf:
    box: Box
    words: list[Word]


def split_sheet(drawing: Drawing, frame: Frame) -> list[tuple[Drawing, Frame]]:
    """Each page on an upright sheet in reading order, with the view of it. Most sheets are one page."""
    view = frame.inverse
    sheet = Box(0, 0, view.width, view.height)
    leaves = _framed_pages(drawing, sheet) or _bare_pages(drawing, sheet)
    if not leaves:
        return [(drawing, frame)]
    parts = [(_part(drawing, leaf), frame.cut(leaf.box)) for leaf in leaves]
    taken = {id(word) for leaf in leaves for word in leaf.words}
    if rest := [word for word in drawing.words if id(word) not in taken]:
        parts.append((Drawing(words=rest), frame))
    return parts


def _bare_pages(drawing: Drawing, sheet: Box) -> list[_Leaf]:
    for leaves in _divisions(drawing.words, sheet, MARGIN):
        if _is_crossed(leaves, drawing.rules):
            continue
        if ordered := _by_number(leaves):
            return ordered
        if _share_a_head(leaves) or _begin_alike(leaves) or (sheet.width > DOUBLE_SHEET and _is_spread(leaves)):
            return leaves
    return []


def _framed_pages(drawing: Drawing, sheet: Box) -> list[_Leaf]:
    """Frames that share their sides could be a table's cells, so those pages must be numbered."""
    long = LONG_RULE * sheet.height
    posts = [rule for rule in drawing.rules if rule.end - rule.start > long and not rule.level]
    if len(posts) < 3:
        return []
    area = Box.around(rule.box for rule in posts)
    if len({round(post.at) for post in posts}) > MOST_SIDES:
        return []
    words = [word for word in drawing.words if area.holds(word.box)]
    if len(words) < FRAMED_TEXT * len(drawing.words):
        return []
    for leaves in _divisions(words, area, 0):
        framed = [_Leaf(box, leaf.words) for leaf in leaves if (box := _frame_in(leaf, posts))]
        is_framed = len(framed) == len(leaves) and _stand_apart(framed)
        if ordered := _by_number(framed if is_framed else leaves):
            return ordered
        if is_framed:
            return framed
    return []


def _divisions(words: list[Word], area: Box, margin: float) -> Iterator[list[_Leaf]]:
    """The ways to cut `area` into page shapes with no word cut. The last places on a sheet may be empty."""
    for cols, rows in GRIDS:
        width, height = area.width / cols, area.height / rows
        if not SQUAREST * min(width, height) <= max(width, height) <= LONGEST * min(width, height):
            continue
        xs = [area.x0 + width * col for col in range(cols + 1)]
        ys = [area.y0 + height * row for row in range(rows + 1)]
        if any(word.box[0] < x < word.box[2] for x in xs[1:-1] for word in words):
            continue
        clear = margin * height
        if any(word.box[1] - clear < y < word.box[3] + clear for y in ys[1:-1] for word in words):
            continue
        boxes = [Box(x0, y0, x1, y1) for (y0, y1), (x0, x1) in product(pairwise(ys), pairwise(xs))]
        leaves = [_Leaf(box, [word for word in words if box.holds(word.box)]) for box in boxes]
        if len(leaves := [leaf for leaf in leaves if leaf.words]) > max(len(boxes) - cols, len(boxes) - rows, 1):
            yield leaves


def _is_crossed(leaves: list[_Leaf], rules: list[Rule]) -> bool:
    """Whether a table's rules run from one part into the next."""
    xs, ys = sorted({leaf.box.x0 for leaf in leaves})[1:], sorted({leaf.box.y0 for leaf in leaves})[1:]
    cuts = {True: xs, False: ys}
    return sum(start + MEETS < cut < end - MEETS for level, _, start, end in rules for cut in cuts[level]) > 2


def _frame_in(leaf: _Leaf, posts: list[Rule]) -> Box | None:
    """The inside of the outermost frame in this part, if it keeps a page's margin from the text."""
    sides = [post.box for post in posts if leaf.box.grown(MEETS).contains(post.box)]
    if len(sides) < 2:
        return None
    box, text = Box.around(sides), Box.around(word.box for word in leaf.words)
    return box.grown(-MEETS) if box.grown(-MARGIN * min(box.width, box.height)).contains(text) else None


def _stand_apart(leaves: list[_Leaf]) -> bool:
    first = leaves[0].box
    alike = all(abs(leaf.box.width - first.width) + abs(leaf.box.height - first.height) < 2 * MEETS for leaf in leaves)
    shaped = SQUAREST <= max(first.width, first.height) / min(first.width, first.height) <= LONGEST
    return alike and shaped and not any(first.grown(3 * MEETS).overlap(leaf.box) for leaf in leaves[1:])


def _outer_lines(leaf: _Leaf) -> list[list[Word]]:
    """The first and last lines, where they stand in the margin as running heads do."""
    lines = group_lines(word for word in leaf.words if not word.angle)
    if len(lines) < 2:
        return []
    first, second, before, last = (lines[at][0] for at in (0, 1, -2, -1))
    edge = EDGE * leaf.box.height
    is_head = first.box.y0 < leaf.box.y0 + edge and second.box.y0 - first.box.y1 > SET_OFF * first.size
    is_foot = last.box.y1 > leaf.box.y1 - edge and last.box.y0 - before.box.y1 > SET_OFF * last.size
    # A transcript's page number sits close over its first line.
    is_head |= len(lines[0]) == 2 and lines[0][0].text.isalpha() and bool(_FOLIO.fullmatch(line_text(lines[0])))
    return [lines[0]] * is_head + [lines[-1]] * is_foot


def _folios(leaf: _Leaf) -> dict[int, float]:
    """The numbers that could be this page's, each with its depth on the page."""
    ends = [part for line in _outer_lines(leaf) for n in range(1, 5) for part in (line[:n], line[-n:])]
    found = [(_FOLIO.fullmatch(line_text(part)), part[0].box.y1 - leaf.box.y0) for part in ends]
    return {int(match[1]): depth for match, depth in found if match}


def _by_number(leaves: list[_Leaf]) -> list[_Leaf]:
    """The pages in the order of their numbers, if these stand alike and follow one another or pair off."""
    folios = [_folios(leaf) for leaf in leaves]
    slack = SAME_DEPTH * leaves[0].box.height
    for first, depth in sorted(pair for own in folios for pair in own.items()):
        order = [
            [at for at, own in enumerate(folios) if abs(own.get(first + step, math.inf) - depth) < slack]
            for step in range(len(leaves))
        ]
        if all(order) and len({places[0] for places in order}) == len(leaves):
            return [leaves[places[0]] for places in order]
    # The two pages on a booklet's sheet add up to one more than its length, which is a multiple of four.
    is_booklet = all(len(own) == 1 for own in folios) and sum(map(min, folios)) % 4 == 1
    return leaves if is_booklet and _is_spread(leaves) else []


def _share_a_head(leaves: list[_Leaf]) -> bool:
    first, *others = [
        {re.sub(r"[\d\W]", "", line_text(line)): line[0].box.y1 - leaf.box.y0 for line in _outer_lines(leaf)}
        for leaf in leaves
    ]
    slack = SAME_DEPTH * leaves[0].box.height
    return any(
        len(head) > SHORTEST_HEAD and all(abs(other.get(head, math.inf) - depth) < slack for other in others)
        for head, depth in first.items()
    )


def _begin_alike(leaves: list[_Leaf]) -> bool:
    """Whether parts that stand side by side have the same left and top margins. Columns share one gutter instead."""
    texts = [Box.around(word.box for word in leaf.words) for leaf in leaves]
    lefts = [(text.x0 - leaf.box.x0) / leaf.box.width for text, leaf in zip(texts, leaves, strict=True)]
    tops = [(text.y0 - leaf.box.y0) / leaf.box.height for text, leaf in zip(texts, leaves, strict=True)]
    alike = max(lefts) - min(lefts) < SAME_START and max(tops) - min(tops) < SAME_DEPTH and min(lefts) > 2 * MARGIN
    return alike and leaves[0].box.y0 == leaves[1].box.y0 and all(map(_begins_with_words, leaves))


def _begins_with_words(leaf: _Leaf) -> bool:
    """The right half of a wide table has figures alone."""
    lines = group_lines(leaf.words)
    return len(lines) > 2 and 2 * sum(any(map(str.isalpha, line_text(line[:2]))) for line in lines) >= len(lines)


def _is_spread(leaves: list[_Leaf]) -> bool:
    """Whether there are two pages whose margins match or mirror each other, and whose lines both begin with words."""
    if len(leaves) != 2 or leaves[0].box.y0 != leaves[1].box.y0 or not all(map(_begins_with_words, leaves)):
        return False
    margins = []
    for leaf in leaves:
        text = Box.around(word.box for word in leaf.words)
        margins.append(((text.x0 - leaf.box.x0) / leaf.box.width, (leaf.box.x1 - text.x1) / leaf.box.width))
    (outer, inner), (left, _) = margins
    return min(inner, left) > MARGIN and min(abs(left - outer), abs(left - inner)) < SAME_MARGIN


def _part(drawing: Drawing, leaf: _Leaf) -> Drawing:
    """What is drawn on one page, placed from that page's own corner."""
    box = leaf.box
    inner = box.grown(-MEETS)
    rules = [
        Rule(level, at, max(start, box[not level]), min(end, box[2 + (not level)]))
        for level, at, start, end in drawing.rules
        if inner[level] < at < inner[2 + level] and start < inner[2 + (not level)] and end > inner[not level]
    ]
    part = Drawing(
        words=leaf.words,
        rules=rules,
        fills=[Fill(_within(fill.box, box), fill.color) for fill in drawing.fills if inner.overlap(fill.box)],
        curves=[curve for curve in drawing.curves if box.holds(curve)],
        images=[image for image in drawing.images if box.holds(image)],
    )
    return Frame(0, 0).cut(box).drawing(part)


def _within(shape: Box, box: Box) -> Box:
    return Box(max(shape.x0, box.x0), max(shape.y0, box.y0), min(shape.x1, box.x1), min(shape.y1, box.y1))
