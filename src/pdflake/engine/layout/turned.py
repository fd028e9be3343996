"""Text that does not run the way that the page does: sideways, slanting, or set in vertical columns."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Block, Box, Word
from pdflake.engine.layout.lines import find_lines
from pdflake.engine.layout.order import ReadingOrder
from pdflake.engine.layout.paragraphs import Paragraph, find_paragraphs
from pdflake.engine.layout.stacks import find_stacks

# Sideways text centred within this share of the page's width from its side is a running title or a stamp.
SIDE_MARGIN = 0.083
# A page is set vertically if this share of its characters, and at least this many, each stand close under another.
STACKED_SHARE = 0.6
FEWEST_STACKED = 20
# In font sizes: the furthest that a character is from the one over it.
VERTICAL_PITCH = 1.25


def turned_blocks(words: list[Word], page: Box) -> list[Block]:
    """Blocks laid out in their own direction. Those in a side margin are headers."""
    groups: dict[int, dict[int, tuple[Word, Word]]] = defaultdict(dict)
    for word in words:
        level = _levelled(word)
        groups[word.angle][id(level)] = level, word
    blocks = []
    for angle, group in sorted(groups.items()):
        lines = find_lines([level for level, _ in group.values()])
        for paragraph in find_paragraphs(ReadingOrder(lines[0].size).read(find_stacks(lines)), lines[0].size):
            if isinstance(paragraph, Paragraph):
                block = paragraph.block()
                block.box = Box.around(group[id(word)][1].box for line in paragraph.lines for word in line.words)
                middle = (block.box.x0 + block.box.x1) / 2
                if angle % 180 == 90 and min(middle, page.width - middle) < SIDE_MARGIN * page.width:
                    block.kind = "header"
                blocks.append(block)
    return blocks


def _levelled(word: Word) -> Word:
    cos, sin = math.cos(math.radians(word.angle)), math.sin(math.radians(word.angle))
    box, size = word.box, word.size
    x, y = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    x, y = x * cos - y * sin, x * sin + y * cos
    half = max((box.width + box.height) / (abs(cos) + abs(sin)) - size, 0) / 2
    return replace(word, box=Box(x - half, y - size / 2, x + half, y + size / 2), angle=0)


def turn_stacked_characters(words: list[Word]) -> None:
    """Vertical Chinese or Japanese is often drawn as upright characters, one at a time. Give them their direction."""
    single = [word for word in words if len(word.text) == 1 and not word.angle and is_cjk(word.text)]
    if len(single) < max(FEWEST_STACKED, STACKED_SHARE * sum(len(word.text) for word in words)):
        return
    single.sort(key=lambda word: (round(word.box.x0), word.box.y0))
    stacked = sum(
        abs(b.box.x0 - a.box.x0) < 1 and 0 < b.box.y0 - a.box.y0 < VERTICAL_PITCH * a.size for a, b in pairwise(single)
    )
    if stacked >= STACKED_SHARE * len(single):
        for word in single:
            word.angle = 270
