"""The grid of a table that has few rules or none, from the way its words line up."""

from bisect import bisect
from itertools import groupby, pairwise

from pdflake.model import Box, Rule, Word
from pdflake.tables.columns import borders, find_columns, place
from pdflake.tables.grid import Grid, Slot, tile
from pdflake.tables.heads import count_header_lines, header_slots
from pdflake.tables.rows import group_rows
from pdflake.tables.sheet import Line, make_line, make_phrase
from pdflake.text.lines import group_lines, is_cjk

# A rule, or a row of them, parts rows if it runs under this share of the table's width.
ACROSS = 0.75
# An upright rule is a column's border if it runs along this share of the table's height.
DOWN = 0.5
# In font sizes: the furthest apart that the two characters of a label are spread.
SPREAD = 4.5


def make_lines(words: list[Word], rules: list[Rule]) -> list[Line]:
    walls = [rule for rule in rules if not rule.level]
    lines = []
    for line in group_lines(words):
        middle = (line[0].box[1] + line[0].box[3]) / 2
        crossing = [at for _, at, start, end in walls if start < middle < end] if line[1:] else ()
        lines.append(make_line(line, crossing))
        if len(line[0].text) == 1 and not crossing:
            _close_up_label(lines[-1])
    return lines


def _close_up_label(line: Line) -> None:
    """A Chinese label of two characters is spread to the width of the longer ones."""
    pair = line.phrases[:2]
    single = len(pair) == 2 and all(len(phrase.text) == 1 and is_cjk(phrase.text) for phrase in pair)
    if single and pair[1].x0 - pair[0].x1 < SPREAD * line.size and not any(len(p.text) == 1 for p in line.phrases[2:3]):
        line.phrases[:2] = [make_phrase(pair[0].words + pair[1].words)]


def box_of(lines: list[Line]) -> Box:
    return Box(min(line.x0 for line in lines), lines[0].y0, max(line.x1 for line in lines), lines[-1].y1)


def rules_near(rules: list[Rule], box: Box, margin: float) -> list[Rule]:
    return [
        rule
        for rule in rules
        if (box.y0 - margin < rule.at < box.y1 + margin and rule.start < box.x1 and rule.end > box.x0)
        if rule.level
    ] + [r for r in rules if not r.level and box.x0 < r.at < box.x1 and r.start < box.y1 and r.end > box.y0]


def floors_of(rules: list[Rule], box: Box) -> list[float]:
    """The heights at which level rules cross the box."""
    floors = []
    for at, pieces in groupby((rule for rule in rules if rule.level), lambda rule: round(rule.at)):
        if sum(max(min(end, box.x1) - max(start, box.x0), 0) for _, _, start, end in pieces) >= ACROSS * box.width:
            floors.append(float(at))
    return floors


def align(lines: list[Line], rules: list[Rule]) -> Grid | None:
    """`rules` are the page's merged rules. None if the lines have only one column."""
    box = box_of(lines)
    rules = rules_near(rules, box, 1.5 * lines[0].size)
    levels, walls = [rule for rule in rules if rule.level], [rule for rule in rules if not rule.level]
    floors = floors_of(levels, box)
    known = [at for _, at, start, end in walls if min(end, box.y1) - max(start, box.y0) > DOWN * box.height]
    columns = find_columns(lines, known)
    if len(columns) < 2:
        return None
    phrases = [line.phrases for line in lines]
    place(lines, columns)
    count = count_header_lines(lines, floors)
    if count and len(lines) - count > 1:
        # The lines of a tall header can hide a gutter that the body shows plainly.
        for line, before in zip(lines, phrases, strict=True):
            line.phrases = before
        columns = max(columns, find_columns(lines[count - 1 :], known), key=len)
        place(lines, columns)

    slots, tops = header_slots(lines[: count or 0], columns, levels, walls)
    header_rows = len(tops)
    rows = group_rows(lines[count or 0 :], columns, floors)
    if count and rows:
        tops.append((lines[count - 1].y1 + lines[count].y0) / 2)
    tops += [(max(line.y1 for line in a) + b[0].y0) / 2 for a, b in pairwise(rows)]
    for index, row in enumerate(rows, header_rows):
        slots += _row_slots(row, index)
    ys = [box.y0, *tops[bool(header_rows) :], box.y1]
    grid = tile([box.x0, *borders(columns), box.x1], ys, slots, "alignment")
    grid.header_rows = header_rows or None
    grid.words = [word for line in lines for word in (*line.words, *line.leaders)]
    used = {slot.col for slot in grid.slots if slot.words}
    if len(used) < grid.n_cols:
        grid.keep([col in used for col in range(grid.n_cols)], [True] * grid.n_rows)
    return grid if grid.n_cols > 1 else None


def _row_slots(row: list[Line], index: int) -> list[Slot]:
    slots: list[Slot] = []
    for phrase in sorted((phrase for line in row for phrase in line.phrases), key=lambda phrase: phrase.first):
        if slots and slots[-1].col == phrase.first:
            slots[-1].words += phrase.words
            slots[-1].right = max(slots[-1].right, phrase.last + 1)
        else:
            if slots:
                slots[-1].right = min(slots[-1].right, phrase.first)
            slots.append(Slot(index, phrase.first, index + 1, phrase.last + 1, list(phrase.words)))
    return slots


def without_underlines(rules: list[Rule], lines: list[Line]) -> list[Rule]:
    """The rules, less those that lie just under words, as under a link, and end where the words do."""
    bottoms = [line.y1 for line in lines]

    def underlines(rule: Rule) -> bool:
        index = bisect(bottoms, rule.at - 1)
        return (
            index < len(lines)
            and bottoms[index] - rule.at < 0.4 * lines[index].size
            and any(
                any(abs(word.box.x0 - rule.start) < 2 for word in phrase.words)
                and any(-1 < rule.end - word.box.x1 < 0.4 * word.size for word in phrase.words)
                for phrase in lines[index].phrases
            )
        )

    return [rule for rule in rules if not (rule.level and underlines(rule))]
