"""Stacks: lines that follow each other down one column, and that reading order therefore never parts."""

from dataclasses import dataclass, field

from pdflake.layout.lines import Line, same_size
from pdflake.model import Block, Box

# In font sizes: the most white space between two lines of a stack, and the most by which their edges differ.
LEADING = 0.85
INDENT = 3.0


@dataclass(slots=True, eq=False)
class Stack:
    """Lines from the top down, or else one finished block: a table or a figure."""

    box: Box
    lines: list[Line] = field(default_factory=list)
    block: Block | None = None


def find_stacks(lines: list[Line]) -> list[Stack]:
    """`lines` are in order from the top down."""
    below: dict[Line, list[Line]] = {line: [] for line in lines}
    above: dict[Line, list[Line]] = {line: [] for line in lines}
    for index, line in enumerate(lines):
        x0, _, x1, y1 = line.box
        limit = y1 + (LEADING + 0.5) * line.size
        for later in range(index + 1, len(lines)):
            other = lines[later]
            if other.middle > limit:
                break
            if other.box.x0 < x1 and other.box.x1 > x0:
                below[line].append(other)
                above[other].append(line)
    groups: dict[Line, list[Line]] = {}
    stacks = []
    for line in lines:
        over = above[line][-1] if above[line] else None
        if over and _only(below[over], line) and _only(above[line], over) and _follows(over, line):
            groups[line] = groups[over]
        else:
            groups[line] = []
            stacks.append(groups[line])
        groups[line].append(line)
    return [Stack(Box.around([line.box for line in stack]), stack) for stack in stacks]


def _only(neighbours: list[Line], line: Line) -> bool:
    return len(neighbours) == 1 and neighbours[0] is line


def _follows(over: Line, line: Line) -> bool:
    left, right = line.box.x0 - over.box.x0, line.box.x1 - over.box.x1
    return same_size(over.style, line.style) and min(abs(left), abs(right), abs(left + right)) < INDENT * line.size
