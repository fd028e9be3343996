"""The stretches of lines that may be a table with few rules or none."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from pdflake.model import Rule
from pdflake.tables.aligned import ACROSS, box_of
from pdflake.tables.grid import Grid
from pdflake.tables.sheet import Line
from pdflake.tables.wording import CAPTION, FIGURE, NOTE, TICK_BOX, UNIT, is_amount

# In font sizes: the widest space between two rows, and between two that line up exactly or have a rule between them.
ROW_GAP = 2.6
WIDE_ROW_GAP = 5.0
# In font sizes: the widest space above a wrapped line, and under a line of the header.
WRAP_GAP = 0.6
HEADER_GAP = 1.3
# How many lines with nothing but a label, or with a note across the table, may stand between two rows.
MAX_LABELS = 6
# In points: edges this close line up, and rules whose ends are this close belong to one table.
EXACT = 1.5
SAME_ENDS = 6.0


def stretches(lines: list[Line], rules: list[Rule], read: Callable[[list[Line]], Grid | None]) -> Iterator[Grid]:
    """The grids that `read` makes of the stretches. The lines of one that it refuses may still head the next."""
    levels = [rule for rule in rules if rule.level]
    floor = index = 0
    while index < len(lines):
        if not _is_row(lines[index]):
            index += 1
            continue
        end = _grow(lines, index, levels)
        if sum(map(_is_row, lines[index:end])) > 1:
            start, last = _frame(lines, index, end, floor, levels)
            if last - start > 1 and (grid := read([replace(line) for line in lines[start:last]])):
                yield grid
                floor = end = max(last, index + 1)
        index = end


def _is_title(line: Line) -> bool:
    text = line.phrases[0].text
    return bool(CAPTION.match(text) or FIGURE.match(text) or NOTE.match(text)) and len(line.phrases) < 4


def _is_row(line: Line) -> bool:
    if len(line.phrases) < 2 or _is_title(line) or TICK_BOX.match(line.text) or UNIT.match(line.phrases[-2].text[:6]):
        return False
    # The spaces of a justified line can be wide, but they are all alike.
    words = line.words
    gaps = [b.box[0] - a.box[2] for a, b in pairwise(words)]
    justified = len(gaps) > 1 and max(gaps) < 1.3 * min(gaps) < 4 * line.size
    return not justified or 3 * sum(word.text[0].islower() for word in words) < len(words)


def _amounts(line: Line) -> int:
    return sum(phrase.figure and is_amount(phrase.text) for phrase in line.phrases[1:])


def _grow(lines: list[Line], start: int, levels: list[Rule]) -> int:
    """The index after the last row that goes with the row at `start`."""
    rows = [lines[start]]
    last = start
    labels, prose, widest = 0, False, 0.0
    for index in range(start + 1, len(lines)):
        line, before = lines[index], lines[index - 1]
        gap = (line.y0 - before.y1) / max(line.size, before.size)
        if gap > WIDE_ROW_GAP or (_is_title(line) and not (gap < WRAP_GAP and line.x0 > rows[-1].phrases[0].x1)):
            break
        if gap > ROW_GAP and _is_ruled(before, line, levels) and len(rows) < 3:
            gap = ROW_GAP
        widest = max(widest, gap)
        if not _is_row(line):
            across = _runs_across(line, rows[-6:])
            prose |= across
            labels += across or line.x0 < rows[-1].phrases[1].x0 - line.size
            if labels > MAX_LABELS:
                break
            continue
        exact = any(_lines_up(line, row) for row in rows[-6:])
        if prose and not (
            exact
            and min(len(line.phrases), len(rows[-1].phrases)) > 2
            and widest < 1.5
            and (_amounts(line) or not _amounts(rows[-1]))
        ):
            break
        if (widest > ROW_GAP and not exact) or _is_signature(line, rows):
            break
        if (widest > 0.9 or labels) and (
            not _shares_gutters(line, rows[-4:]) or _is_new_header(line, rows, labels > 0 or widest > 1.4)
        ):
            break
        rows.append(line)
        last, labels, prose, widest = index, 0, False, 0.0
    return last + 1


def _is_ruled(above: Line, below: Line, levels: list[Rule]) -> bool:
    return any(above.middle < at < below.middle and start < below.x1 and end > below.x0 for _, at, start, end in levels)


def _runs_across(line: Line, rows: list[Line]) -> bool:
    """Whether `line` is a sentence that runs from the first column well into the others."""
    second = [row.phrases[-1] if len(row.phrases) == 2 else row.phrases[1] for row in rows]
    starts, ends = max(phrase.x0 for phrase in second), median(phrase.x1 for phrase in second)
    reach = min(max(ends, starts + 2 * line.size), starts + 6 * line.size)
    if len(line.text) > 70:
        reach = min(reach, starts - 2 * line.size, line.x0 + 0.8 * (max(row.x1 for row in rows) - line.x0))
    return line.x0 < min(phrase.x0 for phrase in second) - line.size and line.x1 > reach and len(line.text) > 35


def _lines_up(line: Line, row: Line) -> bool:
    return all(
        any(
            min(
                abs(phrase.x0 - other.x0),
                abs(phrase.x1 - other.x1),
                abs(phrase.x0 + phrase.x1 - other.x0 - other.x1) / 2,
            )
            < (line.size / 2 if phrase.figure else EXACT)
            for other in row.phrases
        )
        for phrase in line.phrases[1:]
    )


def _shares_gutters(line: Line, rows: list[Line]) -> bool:
    gaps = [(a.x1, b.x0) for row in rows for a, b in pairwise(row.phrases)]
    shared = sum(any(a.x1 < end and b.x0 > start for start, end in gaps) for a, b in pairwise(line.phrases))
    return 2 * shared >= len(line.phrases) - 1 or any(_lines_up(line, row) for row in rows)


def _is_new_header(line: Line, rows: list[Line], apart: bool) -> bool:
    """Whether `line` has names over columns in which the rows before it had amounts."""
    counts = [count for row in rows[-6:] if (count := _amounts(row))]
    if _amounts(line) or len(counts) < 2 or len(rows) < 3:
        return False
    start = min(phrase.x0 for row in rows[-6:] for phrase in row.phrases[1:] if phrase.figure) - 4 * line.size
    names = [p for p in line.phrases if p.x1 > start and (not p.figure or p.text[0].isdigit())]
    looks = apart or line.x0 > start or all(word.bold for word in line.words)
    return looks and len(names) >= max(min(2, max(counts)), max(counts) / 4)


def _heads_columns(line: Line, rows: list[Line]) -> bool:
    """Whether the words of `line` begin where the columns do, however narrow the gaps between them."""
    starts = [phrase.x0 for phrase in max(rows, key=lambda row: len(row.phrases)).phrases[1:]]
    met = sum(any(abs(word.box.x0 - x) < 1 and not word.text[0].islower() for word in line.words) for x in starts)
    return met >= max(2, len(starts) / 2)


def _frame(lines: list[Line], start: int, end: int, floor: int, levels: list[Rule]) -> tuple[int, int]:
    """Take in the header's upper lines and the last row's wrapped lines, and keep within the table's own rules."""
    box = box_of(lines[start:end])
    size = lines[start].size
    long = [rule for rule in levels if min(rule.end, box.x1) - max(rule.start, box.x0) > ACROSS * box.width]
    inner = [rule for rule in long if box.y0 - 1.5 * size < rule.at < box.y1 + 1.5 * size]
    own = [
        rule.at
        for rule in long
        if any(
            abs(rule.start - other.start) < SAME_ENDS > abs(rule.end - other.end) for other in inner[:1] + inner[-1:]
        )
    ]
    rows = [line for line in lines[start:end] if _is_row(line)]
    second = min(median(row.phrases[1].x0 for row in rows), max(row.phrases[0].x1 for row in rows) + size)

    def outside(line: Line) -> bool:
        return _is_title(line) or line.x0 < box.x0 - 3 * size or line.x1 > box.x1 + 6 * size

    top = max((at for at in own if at < lines[start].middle), default=None)
    while start > floor and not outside(line := lines[start - 1]):
        gap = (lines[start].y0 - line.y1) / size
        within = top is not None and line.middle > top > box.y0 - 6 * size
        over_data = line.x0 > second - 2 * size and line.x0 > box.x0 + 2 * size and not UNIT.fullmatch(line.text)
        closed = top is not None and line.middle < top and top > box.y0 - 6 * size
        reach = 3.5 if over_data or _is_row(line) else 1.2 * (len(line.text) < 60)
        if (
            closed
            and any(0 < line.y0 - at < reach * size for at in own)
            and top is not None
            and top - line.y1 < 1.5 * size
        ):
            top, closed = max(at for at in own if at < line.y0), False
        if closed or gap > (ROW_GAP if within else HEADER_GAP):
            break
        if _heads_columns(line, rows[:6]) or (_is_row(line) and gap < WRAP_GAP and _shares_gutters(line, rows[:1])):
            start -= 1
            continue
        if len(line.phrases) == 1 and _runs_across(line, rows[:6]):
            break
        centred = len(line.phrases) == 1 and abs(line.x0 + line.x1 - box.x0 - box.x1) < 2 * size
        if not (within or (over_data and not centred) or (gap < 0 and line.x1 < second)):
            break
        start -= 1

    bottom = min((at for at in own if at > lines[end - 1].middle), default=None)
    while end < len(lines) and not outside(line := lines[end]) and not _is_row(line):
        gap = (line.y0 - lines[end - 1].y1) / size
        within = bottom is not None and line.middle < bottom and len(own) > 1
        if (bottom is not None and line.middle > bottom) or _runs_across(line, rows[-6:]):
            break
        wrapped = gap < WRAP_GAP and (line.text[0].islower() or line.x0 > second - size or gap < 0)
        total = (
            gap < HEADER_GAP and line.phrases[0].figure and line.x0 > second - size and _lines_up_right(line, rows[-1])
        )
        if not (
            wrapped or total or (within and gap < HEADER_GAP and bottom is not None and bottom - line.y1 < 8 * size)
        ):
            break
        end += 1

    if len(own) > 1:  # what stands under the last rule with no amounts in it is notes
        below = next((i for i in range(start, end) if lines[i].middle > own[-1]), end)
        if (
            below - start > 2
            and len(own) > 2 - (below - start > 5)
            and not any(map(_amounts, lines[below:end]))
            and any(map(_amounts, rows))
        ):
            end = below
    return start, end


def _lines_up_right(line: Line, row: Line) -> bool:
    return any(abs(line.x1 - phrase.x1) < line.size / 2 for phrase in row.phrases)


def _is_signature(line: Line, rows: list[Line]) -> bool:
    """Whether `line` has a sentence where the rows before it had nothing but figures."""
    recent = rows[-4:]
    figures = len(recent) == 4 and all(phrase.figure for row in recent for phrase in row.phrases[1:])
    return figures and len(line.phrases[-1].words) > 4 and not _amounts(line)
