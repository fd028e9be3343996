"""Stacks: lines that follow each other down one column, and that reading order therefore never parts."""

from bisect import bisect
from dataclasses import dataclass, field
from operator import attrgetter

from pdflake.core.types import Block, Box
from pdflake.engine.layout.lines import STRIP, Line, same_size, strips_of

# In font sizes: the most white space between two lines of a stack, and the most by which their edges differ.
LEADING = 0.85
INDENT = 3.0
# The narrowest column of prose.
COLUMN = 10.0
# More lines than this in one place are a heap, which has no order to find.
MOST_NEAR = 24

_top = attrgetter("y0")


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
    width = STRIP * max(lines[len(lines) // 2].size, 1.0) if lines else STRIP
    recent: dict[int, list[Line]] = {}  # in each strip, the lines that another could still follow
    for line in lines:
        x0, _, x1, _ = line.box
        middle = line.middle
        for strip in strips_of(x0, x1, width):
            near = [over for over in recent.get(strip, ()) if middle <= over.box.y1 + (LEADING + 0.5) * over.style.size]
            for other in near:
                if other.box.x0 < x1 and other.box.x1 > x0 and other not in above[line]:
                    below[other].append(line)
                    above[line].append(other)
            recent[strip] = [*near[-MOST_NEAR:], line]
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
    whole = [_stack(lines) for lines in stacks]
    columns = [stack.box for stack in whole if len(stack.lines) > 1 and stack.box.width > COLUMN * stack.lines[0].size]
    return [part for stack in whole for part in _cut_at_columns(stack, columns)]


def _stack(lines: list[Line]) -> Stack:
    return Stack(Box.around([line.box for line in lines]) if len(lines) > 1 else lines[0].box, lines)


def _cut_at_columns(stack: Stack, columns: list[Box]) -> list[Stack]:
    """Where full-width text gives way to columns, it may run straight into the first. `columns` are from the top."""
    x0, y0, x1, y1 = stack.box
    slack = INDENT * stack.lines[0].size
    for column in columns[bisect(columns, y0, key=_top) : bisect(columns, y1, key=_top)]:
        if column.x0 > x0 + slack and column.x0 + column.width / 2 < x1 and column.x1 < x1 + slack:
            count = sum(line.middle < column.y0 for line in stack.lines)
            if 0 < count < len(stack.lines):
                return [_stack(stack.lines[:count]), _stack(stack.lines[count:])]
    return [stack]


def _only(neighbours: list[Line], line: Line) -> bool:
    return len(neighbours) == 1 and neighbours[0] is line


def _follows(over: Line, line: Line) -> bool:
    left, right = line.box.x0 - over.box.x0, line.box.x1 - over.box.x1
    return same_size(over.style, line.style) and min(abs(left), abs(right), abs(left + right)) < INDENT * line.size
