"""The line numbers that manuscripts and legal papers print down the left margin."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from pdflake.model import Word

# Fewer numbers than this may be a list.
FEWEST = 10
# In points: the numbers' left or right edges agree this well.
FLUSH = 2.0
# Times the size of the text: numbers this small that stand clear of it are neither a list's nor footnotes'.
SMALL = 0.8
# Otherwise there is prose beside them, so at least this share of its lines begin in lower case.
RUNNING_ON = 0.4


def line_numbers(words: list[Word]) -> list[Word]:
    """Those of the upright `words` that count the lines beside them, from the top down."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 5]
    if len(numbers) < FEWEST:
        return []
    first = min(numbers, key=lambda word: word.box).box
    column = [word for word in numbers if min(abs(word.box.x0 - first.x0), abs(word.box.x1 - first.x1)) < FLUSH]
    column.sort(key=lambda word: word.box.y0)
    counting = sum(int(b.text) - int(a.text) == 1 for a, b in pairwise(column))
    if len(column) < FEWEST or counting < len(column) - 2:
        return []
    edge = max(word.box.x1 for word in column)
    tops = [word.box.y0 - word.size / 2 for word in column]
    taken, beside = set(map(id, column)), defaultdict(list)
    for word in words:
        middle = (word.box.y0 + word.box.y1) / 2
        if id(word) not in taken and (at := bisect(tops, middle)) and middle < column[at - 1].box.y1:
            beside[at].append(word)
    openings = [min(line, key=lambda word: word.box) for line in beside.values()]
    if any(word.box.x0 < edge for word in openings):
        return []
    if openings and all(word.box.x0 - edge > word.size and column[0].size < SMALL * word.size for word in openings):
        return column
    wrapped = sum(
        len(line) > 5 and word.text[0].islower() for word, line in zip(openings, beside.values(), strict=True)
    )
    return column if wrapped >= max(RUNNING_ON * len(openings), 1) else []
