"""Finding the ruled tables on a page."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from pdflake.advisor import Advisor
from pdflake.model import Box, Cell, Drawing, Rule, Table, Word
from pdflake.text import group_lines, join_lines, line_text

# Rules closer than this, in points, are one rule or touch each other.
SNAP = 2.5


def find_tables(drawing: Drawing, advisor: Advisor) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    tables, words = [], drawing.words
    for rules in _lattices(_merged(drawing.rules)):
        xs, ys = (sorted({rule.at for rule in rules if rule.level == level}) for level in (False, True))
        if len(xs) < 3 or len(ys) < 2:
            continue
        box = Box(xs[0], ys[0], xs[-1], ys[-1])
        if inside := [word for word in words if box.holds(word.box)]:
            tables.append(Table(_cells(advisor.number, xs, ys, rules, inside), "rules", 0.9))
            words = [word for word in words if not box.holds(word.box)]
    return tables, words


def _merged(rules: list[Rule]) -> list[Rule]:
    lanes: list[list[Rule]] = []
    for rule in sorted(rules):
        if not lanes or lanes[-1][0].level != rule.level or rule.at - lanes[-1][0].at > SNAP:
            lanes.append([])
        lanes[-1].append(rule)
    merged = []
    for lane in lanes:
        level, at = lane[0][:2]
        spans = sorted(rule[2:] for rule in lane)
        start, end = spans[0]
        for next_start, next_end in spans:
            if next_start > end + SNAP:
                merged.append(Rule(level, at, start, end))
                start = next_start
            end = max(end, next_end)
        merged.append(Rule(level, at, start, end))
    return [rule for rule in merged if rule.end - rule.start > 2 * SNAP]


def _lattices(rules: list[Rule]) -> Iterator[list[Rule]]:
    """Groups of rules that touch."""
    while rules:
        group = [rules.pop()]
        for a in group:
            touching = {
                b
                for b in rules
                if a.level != b.level
                and a.start - SNAP <= b.at <= a.end + SNAP
                and b.start - SNAP <= a.at <= b.end + SNAP
            }
            group += touching
            rules = [rule for rule in rules if rule not in touching]
        yield group


def _cells(page: int, xs: list[float], ys: list[float], rules: list[Rule], words: list[Word]) -> list[Cell]:
    spans = defaultdict(list)
    for rule in rules:
        spans[rule.level, rule.at].append(rule[2:])

    def ruled(level: bool, at: float, low: float, high: float) -> bool:
        return any(start <= (low + high) / 2 <= end for start, end in spans[level, at])

    cells: list[Cell] = []
    owner: dict[tuple[int, int], int] = {}
    for row in range(len(ys) - 1):
        for col in range(len(xs) - 1):
            if (row, col) in owner:
                continue
            right, bottom = col + 1, row + 1
            while right < len(xs) - 1 and (row, right) not in owner and not ruled(False, xs[right], *ys[row : row + 2]):
                right += 1
            while bottom < len(ys) - 1 and not ruled(True, ys[bottom], xs[col], xs[col + 1]):
                bottom += 1
            owner |= {(r, c): len(cells) for r in range(row, bottom) for c in range(col, right)}
            box = Box(xs[col], ys[row], xs[right], ys[bottom])
            cells.append(Cell(page, row, col, "", box, bottom - row, right - col))
    held = defaultdict(list)
    for word in words:
        x0, y0, x1, y1 = word.box
        held[owner[bisect(ys[1:-1], (y0 + y1) / 2), bisect(xs[1:-1], (x0 + x1) / 2)]].append(word)
    for index, cell_words in held.items():
        cells[index].text = join_lines(map(line_text, group_lines(cell_words)))
    return cells
