"""The borders that a ruled table leaves undrawn, where its rules part only groups of rows or columns."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pdflake.model import Rule, Word
from pdflake.tables.columns import borders, find_columns, place
from pdflake.tables.grid import PADDING, Grid, Slot, is_wrapped_number, room
from pdflake.tables.rows import group_rows
from pdflake.tables.sheet import FIGURE_GAP, PHRASE_GAP, Line, make_line
from pdflake.tables.wording import is_figure
from pdflake.text.lines import group_lines, is_cjk, line_text

# A ruled column is really several if this share of its lines, and at least this many, part at one gutter.
PARTED_SHARE = 0.5
PARTED_LINES = 3
# A band of text is really several rows if it holds this share of the table's height, and this many of them.
TALL_BAND = 0.6
BAND_ROWS = 4
# What a page break leaves of a wrapped number.
REST_OF_NUMBER = re.compile(r",\d[\d,.]*")


def undrawn_walls(grid: Grid) -> list[Rule]:
    gapped = [slot for slot in grid.slots if len(slot.words) > 1 and not slot.words[0].angle and _has_gap(slot)]
    if not gapped:
        return []
    walls = [wall for slot in gapped if slot.right - slot.col > 1 for wall in _continued_walls(grid, slot)]
    for col, right in {(slot.col, slot.right) for slot in gapped}:
        walls += _gutter_walls(grid, [slot for slot in grid.slots if (slot.col, slot.right) == (col, right)])
    return walls


def _has_gap(slot: Slot) -> bool:
    for line in slot.lines:
        for a, b in pairwise(line):
            gap = b.box[0] - a.box[2]
            if gap > FIGURE_GAP * b.size and (gap > PHRASE_GAP * b.size or is_figure(b.text)):
                return True
    return False


def _continued_walls(grid: Grid, slot: Slot) -> Iterator[Rule]:
    """The borders that other rows draw, carried through a wide cell whose phrases keep to them."""
    lines = [make_line(line) for line in slot.lines]
    phrases = [phrase for line in lines for phrase in line.phrases]
    if all(len(phrase.text) == 1 and not phrase.figure for phrase in phrases):  # one word, letter-spaced
        return
    inner = grid.xs[slot.col + 1 : slot.right]
    free = [x for x in inner if sum(p.x0 + 4 < x < p.x1 - 4 for p in phrases) <= len(lines) // 4]
    if any(len({bisect(free, (p.x0 + p.x1) / 2) for p in line.phrases}) > 1 for line in lines):
        for x in free:
            yield Rule(False, x, grid.ys[slot.row], grid.ys[slot.bottom])
    elif not free:
        for x in inner:
            yield from _under_heading(grid, slot, lines, x)


def _under_heading(grid: Grid, slot: Slot, lines: list[Line], x: float) -> Iterator[Rule]:
    """The borders in a cell that holds a heading over two columns, and their own headings under it."""
    crossing = [index for index, line in enumerate(lines) if any(p.x0 < x < p.x1 for p in line.phrases)]
    if crossing and 0 < len(below := lines[crossing[-1] + 1 :]) < 4 and below[0].x0 < x < below[0].x1:
        y = (lines[crossing[-1]].y1 + below[0].y0) / 2
        yield Rule(True, y, grid.xs[slot.col], grid.xs[slot.right])
        yield Rule(False, x, y, grid.ys[slot.bottom])


def _gutter_walls(grid: Grid, slots: list[Slot]) -> Iterator[Rule]:
    lines = [[make_line(line) for line in slot.lines] for slot in slots]
    every = [line for own in lines for line in own]
    parted = [line for line in every if len(line.phrases) > 1 and line.phrases[-1].figure]
    if len(parted) < PARTED_LINES:
        return
    drawn = grid.xs[slots[0].col + 1 : slots[0].right]
    for a, b in pairwise(find_columns(parted)):
        # Labels run on to the right, and a heading reaches only a little further than its figures.
        x = max((a[1] + b[0]) / 2, b[0] - 4 * parted[0].size)
        if any(a[1] - 2 < other < b[0] + 2 for other in drawn):
            continue
        crossing = sum(phrase.x0 < x < phrase.x1 for line in every for phrase in line.phrases)
        if len(parted) < PARTED_SHARE * len(every) and (b[0] - a[1] < parted[0].size or 10 * crossing > len(every)):
            continue
        for slot, own in zip(slots, lines, strict=True):
            crossed = sum(phrase.x0 < x < phrase.x1 for line in own for phrase in line.phrases)
            heading = slot.row == 0 and all(len(line.phrases) == 1 for line in own)
            if crossed and slot.row == 0:
                yield from _under_heading(grid, slot, own, x)
            elif 2 * crossed < max(len(own), 1) and not (heading and all(line.x0 < x < line.x1 for line in own)):
                yield Rule(False, x, grid.ys[slot.row], grid.ys[slot.bottom])


def undrawn_floors(grid: Grid) -> list[Rule]:
    floors: list[Rule] = []
    stacked: defaultdict[tuple[int, int], list[Slot]] = defaultdict(list)
    for slot in grid.slots:
        if len(slot.words) > 1 and len(slot.lines) > 1 and not slot.words[0].angle:
            stacked[slot.row, slot.bottom].append(slot)
    for (row, bottom), slots in stacked.items():
        if bottom - row > 1:
            floors += [floor for slot in slots for floor in _continued_floors(grid, slot)]
        elif len(slots) > 1 and _holds_rows(grid, slots):
            floors += _band_floors(grid, row)
    return floors


def _continued_floors(grid: Grid, slot: Slot) -> Iterator[Rule]:
    """The borders that other columns draw, carried through a tall cell that has a line or more for each row."""
    inner = grid.ys[slot.row + 1 : slot.bottom]
    rows = [bisect(inner, line[0].box.y0 + 1.5) for line in slot.lines]
    if any(bisect(inner, line[0].box.y1 - 1.5) != row for line, row in zip(slot.lines, rows, strict=True)):
        return
    texts = [line_text(line) for line in slot.lines]
    starts = [index for index, (a, b) in enumerate(pairwise(rows), 1) if a != b]
    width = grid.xs[slot.right] - grid.xs[slot.col] - PADDING
    if not starts or is_wrapped_number(slot.lines, width) or (slot.row == 0 and len(inner) < 3):
        return
    figures = all(map(is_figure, texts))
    fresh = sum(not texts[i][0].islower() and not _is_full(slot.lines[i - 1], slot.lines[i], width) for i in starts)
    if figures or (2 * fresh > len(starts) and 3 * len(starts) >= 2 * len(inner)):
        for y in inner:
            yield Rule(True, y, grid.xs[slot.col], grid.xs[slot.right])


def _is_full(line: list[Word], following: list[Word], width: float) -> bool:
    word = following[0]
    return line[-1].box.x1 - line[0].box.x0 + (word.box.width if word.text.isascii() else word.size) > width


def _holds_rows(grid: Grid, slots: list[Slot]) -> bool:
    if _is_wrapped_chinese(slots[0], grid):
        return False
    counts = []
    for slot in slots:
        figures = sum(is_figure(line_text(line)) for line in slot.lines if len(line) < 4)
        if is_wrapped_number(slot.lines, grid.xs[slot.right] - grid.xs[slot.col] - PADDING):
            if "," in slot.text:
                return False  # its groups of digits prove it one number, so its lines are one row
        elif REST_OF_NUMBER.fullmatch(slot.lines[0][0].text):
            return False
        elif slot.col and figures > 1:
            counts.append(figures if 3 * figures >= 2 * len(slot.lines) else 0)
    most = max(counts, default=0)
    if most > 2 or (most == 2 and slots[0].col == 0 and (slots[0].row or grid.n_rows == 1)):
        return True
    row = slots[0].row
    tall = grid.ys[row + 1] - grid.ys[row] > TALL_BAND * grid.box.height
    return (
        tall and grid.n_rows > 1 and slots[0].col == 0 and len(slots[0].lines) >= BAND_ROWS and slots[0].text.isascii()
    )


def _is_wrapped_chinese(slot: Slot, grid: Grid) -> bool:
    """Whether a row's label fills every line but its last. Chinese breaks anywhere, so several labels would not."""
    width = grid.xs[slot.right] - grid.xs[slot.col] - PADDING
    return not slot.col and all(is_cjk(line[-1].text[-1]) and room(line, width) < 1 for line in slot.lines[:-1])


def _band_floors(grid: Grid, row: int) -> list[Rule]:
    slots = [slot for slot in grid.slots if slot.row == row and slot.bottom == row + 1]
    walls = [grid.xs[slot.col] for slot in slots[1:]]
    lines = [make_line(line, walls) for line in group_lines(word for slot in slots for word in slot.words)]
    columns = [
        (min(word.box.x0 for word in slot.words), max(word.box.x1 for word in slot.words))
        for slot in slots
        if slot.words
    ]
    if sorted(cuts := borders(columns)) != cuts:
        return []
    place(lines, columns)
    rows = group_rows(lines, columns, [])
    if len(rows) < BAND_ROWS and not any(phrase.figure for line in lines for phrase in line.phrases):
        return []
    return [
        Rule(True, (max(line.y1 for line in above) + below[0].y0) / 2, grid.xs[slot.col], grid.xs[slot.right])
        for above, below in pairwise(rows)
        for slot in slots
    ]


def is_loosely_ruled(grid: Grid) -> bool:
    """Whether one tall cell still holds the labels of many rows, as where rules only frame a statement's columns."""
    tall = [
        slot
        for slot in grid.slots
        if slot.col < 2 and slot.bottom - slot.row > 1 and len(slot.words) > 3 and len(slot.lines) > 3
    ]
    if not tall:
        return False
    levels = {round(word.box.y1) for slot in grid.slots if slot.col for word in slot.words if is_figure(word.text)}
    for slot in tall:
        width = grid.xs[slot.right] - grid.xs[slot.col] - PADDING
        ended = [a for a, b in pairwise(slot.lines) if not _is_full(a, b, width) or len(make_line(a).phrases) > 1]
        level = sum(
            not levels.isdisjoint(range(round(line[0].box.y1) - 2, round(line[0].box.y1) + 3)) for line in ended
        )
        if level >= max(3, len(slot.lines) / 3):
            return True
    return False
