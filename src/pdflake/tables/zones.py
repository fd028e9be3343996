"""Parting a page at the gutters of its running text, so that prose is never read as a table's column."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from pdflake.model import Box, Rule
from pdflake.tables.aligned import make_lines
from pdflake.tables.sheet import Line, Phrase

# This many lines of prose with a common edge make a column of text.
PROSE_LINES = 4
# In font sizes: the narrowest line of running text, and how far from a column's edge its gutter is probed.
PROSE_WIDTH = 11.0
PROBE = 0.4
# A line of running text fills this share of its column.
FILLED = 0.8
# Columns of text are not nested deeper, and only this many edges are probed at each depth.
MAX_DEPTH = 4
MAX_PROBES = 8


def is_prose(phrase: Phrase, size: float) -> bool:
    return phrase.x1 - phrase.x0 > PROSE_WIDTH * size and (len(phrase.words) > 3 or not phrase.text.isascii())


def zones(lines: list[Line], rules: list[Rule], depth: int = 0) -> Iterator[list[Line]]:
    """Stretches of lines that each lie in one column of the page."""
    if sum(len(line.phrases) > 1 for line in lines) < 2:
        return
    found = max(_gutters(lines, rules), default=None) if depth < MAX_DEPTH else None
    if not found:
        yield lines
        return
    _, x, start, end = found
    words = [word for line in lines[start:end] for word in (*line.words, *line.leaders)]
    left = make_lines([word for word in words if word.box[0] < x], rules)
    right = make_lines([word for word in words if word.box[0] >= x], rules)
    for part in (lines[:start], left, right, lines[end:]):
        yield from zones(part, rules, depth + 1)


def _gutters(lines: list[Line], rules: list[Rule]) -> Iterator[tuple[int, float, int, int]]:
    """Each gutter as its count of lines, its x, and its first line and the line after its last."""
    edges: Counter[int] = Counter()
    for line in lines:
        for phrase in line.phrases:
            if is_prose(phrase, line.size):
                edges[round(phrase.x0 - PROBE * line.size)] += 1
                edges[round((phrase.x1 + 2 * PROBE * line.size) / 4) * 4] += 1
    left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
    for x in [x for x, count in edges.most_common() if count >= PROSE_LINES - 1 and left < x < right][:MAX_PROBES]:
        crossing = [at for level, at, start, end in rules if level and start < x - 10 and end > x + 10]
        clear = [not any(p.x0 < x < p.x1 for p in line.phrases) for line in lines]
        bands = [bisect(crossing, line.middle) for line in lines]
        end = 0
        for (is_clear, _), group in groupby(zip(clear, bands, strict=True)):
            start, end = end, end + len(list(group))
            if is_clear and end - start >= PROSE_LINES and _parts_text(lines[start:end], x):
                yield end - start, x, start, end


def _parts_text(lines: list[Line], x: float) -> bool:
    left = [(line, phrases) for line in lines if (phrases := [p for p in line.phrases if p.x0 < x])]
    right = [(line, phrases) for line in lines if (phrases := [p for p in line.phrases if p.x0 >= x])]
    if not left or not right:
        return False
    ours = _flowing([(line, phrases[-1]) for line, phrases in left])
    theirs = _flowing([(line, phrases[0]) for line, phrases in right])
    if min(len(ours), len(theirs)) >= PROSE_LINES - 1 and 3 * (len(ours) + len(theirs)) > len(left) + len(right):
        return True
    for flowing, other in ((ours, right), (theirs, left)):
        # In a table, a line that runs on has little beside it. Beside a table, prose runs on past row after row.
        busy = [line for line, phrases in other if len(phrases) > 1]
        beside = sum(any(abs(line.middle - y) < line.size for y in flowing) for line in busy)
        tall = [line for line, _ in other if flowing and flowing[0] <= line.middle <= flowing[-1]]
        passing = sum(other[0][0].y0 < y < other[-1][0].y1 for y in flowing)
        if beside >= PROSE_LINES - 1 and 2 * beside > len(busy) and len(tall) > 0.6 * passing:
            return True
    return False


def _flowing(side: list[tuple[Line, Phrase]]) -> list[float]:
    """The heights of the lines that fill their column and run on in the middle of a sentence."""
    widths = sorted(phrase.x1 - phrase.x0 for line, phrase in side if is_prose(phrase, line.size))
    if not widths:
        return []
    full = FILLED * widths[len(widths) * 3 // 4]
    return [
        line.middle
        for (line, phrase), (below, following) in pairwise(side)
        if phrase.x1 - phrase.x0 >= full
        and is_prose(phrase, line.size)
        and below.y0 - line.y1 < 1.2 * line.size
        and not (following.text[0].isupper() or following.text[0].isdigit())
    ]


def between(lines: list[Line], tables: list[Box]) -> Iterator[list[Line]]:
    """The lines, parted wherever one of `tables` stands among them."""
    x0, x1 = min(line.x0 for line in lines), max(line.x1 for line in lines)
    tops = sorted(box.y0 for box in tables if min(x1, box.x1) - max(x0, box.x0) > min(x1 - x0, box.width) / 2)
    for _, run in groupby(lines, lambda line: bisect(tops, line.middle)):
        yield list(run)
