"""Which way most of a page's text runs, so that layout and tables can work on it upright."""

from collections import Counter

from pdflake.core.frame import Frame
from pdflake.core.types import Block, Word


def main_angle_and_size(words: list[Word]) -> tuple[int, float]:
    """The quarter turn at which most of the text is printed, and the size of most of it."""
    weights: dict[tuple[int, float], int] = {}
    for word in words:
        key = word.angle, word.size
        weights[key] = weights.get(key, 0) + len(word.text)
    angles: Counter[int] = Counter({0: 0})
    sizes: Counter[float] = Counter({10.0: 0})
    for (angle, size), weight in sorted(weights.items()):
        angles[angle if angle % 90 == 0 else 0] += weight
        sizes[max(round(2 * size) / 2, 0.5)] += weight
    return angles.most_common(1)[0][0], sizes.most_common(1)[0][0]


def turn_back(blocks: list[Block], frame: Frame) -> None:
    """Put the boxes that were found in `frame` where they are on the page as displayed."""
    if not frame.is_plain:
        back = frame.inverse
        for block in blocks:
            block.box = back.box(block.box)
            for table in (block.table, *block.table.alternatives) if block.table else ():
                for cell in table.cells:
                    cell.box = back.box(cell.box)
