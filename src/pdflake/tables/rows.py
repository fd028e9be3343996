"""Which lines of a table's body begin a row, and which go on with wrapped cells."""

import re
from bisect import bisect
from itertools import pairwise
from statistics import median

from pdflake.tables.columns import Span
from pdflake.tables.sheet import Line, Phrase
from pdflake.tables.wording import BULLET, ENUMERATOR
from pdflake.text.lines import is_cjk
from pdflake.text.numbers import is_number

# In font sizes: lines set this much closer than rows are belong to one row, and this much wider than wraps to two.
TIGHTER = 0.17
WIDER = 0.3
# In font sizes: lines that overlap by this much are cells centred beside one another.
OVERLAP = 0.15
# Rules part all the rows if they part this share of those that must be parted.
RULED = 0.6

OPEN_ENDED = re.compile(r"(?:[,&/-]|\b(?:and|or|of|for|the|in|to|on|by|with|from|at|per|и|в|на|по|для))$")


def group_rows(lines: list[Line], columns: list[Span], floors: list[float]) -> list[list[Line]]:
    """`floors` are the heights of the rules that cross the table. The lines' phrases have been placed."""
    if not lines:
        return []
    gaps = [(b.y0 - a.y1) / b.size for a, b in pairwise(lines)]
    ruled = [bisect(floors, a.middle) != bisect(floors, b.middle) for a, b in pairwise(lines)]
    certain = [i for i, (a, b) in enumerate(pairwise(lines)) if _figures(a) & _figures(b) and b.phrases[0].first == 0]
    row_gap = sorted(gaps[i] for i in certain)[len(certain) // 4] if certain else None
    wrap_gap = min((gap for gap in gaps if gap > -OVERLAP), default=0.0)
    labels = [line.phrases[0].text for line in lines if len(line.phrases) > 1 and line.phrases[0].first == 0]
    cased = 2 * sum(text[0].islower() for text in labels) <= len(labels) + 1
    if certain:
        banded = sum(ruled[i] for i in certain) >= RULED * len(certain)
    else:
        banded = sum(ruled) >= max(1, RULED * (len(_by_wording(lines, columns, cased)) - 1) / 2)
    spaced = row_gap is None and bool(gaps) and max(gaps) > wrap_gap + WIDER and median(gaps) < wrap_gap + WIDER

    rows = [[lines[0]]]
    for line, gap, rule in zip(lines[1:], gaps, ruled, strict=True):
        row = rows[-1]
        if not rule and gap < wrap_gap + WIDER and _ends_numbers(row[-1], line):
            same = True
        elif rule or _regroups(row[-1], line) or any(_figures(line) & _figures(other) for other in row[-4:]):
            same = False
        elif banded or gap < -OVERLAP:
            same = True
        elif row_gap is not None and gap < row_gap - TIGHTER:
            same = not _stands_apart(row, line) or _wraps(row, line, columns, cased)
        elif gap > wrap_gap + WIDER and (row_gap is None or gap > row_gap + WIDER):
            same = not _figures(line) and spaced and line.phrases[0].first > 0 and gap < 1 and _is_listed(line)
        else:
            same = (spaced and not _is_heading(row[-1]) and not _is_fresh(row, line, columns)) or _wraps(
                row, line, columns, cased
            )
        if same:
            row.append(line)
        else:
            rows.append([line])
    return rows


def _by_wording(lines: list[Line], columns: list[Span], cased: bool) -> list[list[Line]]:
    rows = [[lines[0]]]
    for line in lines[1:]:
        if line.phrases[0].first or _wraps(rows[-1], line, columns, cased):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _figures(line: Line) -> set[int]:
    return {phrase.first for phrase in line.phrases if phrase.figure}


def _ends_numbers(above: Line, line: Line) -> bool:
    """Whether every figure of `line` completes the one above it, and one of those is no number without it."""
    starts = {phrase.first: phrase.text for phrase in above.phrases}
    halves = [(starts.get(phrase.first, ""), phrase.text) for phrase in line.phrases if phrase.figure and phrase.first]
    return any("," in start and not is_number(start) for start, _ in halves) and all(
        start and is_number(start + end) for start, end in halves
    )


def _is_listed(line: Line) -> bool:
    return bool(BULLET.match(line.phrases[0].text))


def _is_heading(line: Line) -> bool:
    phrase = line.phrases[0]
    return len(line.phrases) == 1 and phrase.first == 0 and (phrase.text.endswith((":", "：")) or phrase.words[0].bold)


def _regroups(above: Line, line: Line) -> bool:
    """Whether one of two lines runs across columns that the other keeps apart."""
    return any(
        sum(wide.first <= phrase.first <= wide.last for phrase in other.phrases) > 1
        for one, other in ((above, line), (line, above))
        for wide in one.phrases
        if wide.last > wide.first
    )


def _stands_apart(row: list[Line], line: Line) -> bool:
    """Whether weight or indent show a new row, however close it is set."""
    head, first = line.phrases[0], row[0].phrases[0]
    if head.first or first.first:
        return False
    if _figures(line):
        return _is_heading(row[-1]) and not head.words[0].bold
    outdented = head.x0 < row[-1].x0 - 1 and len(row) > 1 and row[-1].x0 > first.x0 + 1
    return head.words[0].bold != first.words[0].bold or outdented


def _is_fresh(row: list[Line], line: Line, columns: list[Span]) -> bool:
    """Whether `line` has a label and more, and starts every one of them as a sentence is started."""
    head = line.phrases[0]
    if head.first or len(line.phrases) < 2 or any(phrase.text[0].islower() for phrase in line.phrases):
        return False
    above = {phrase.first: phrase for phrase in row[-1].phrases}
    return not all(
        p.first in above and is_cjk(p.text[0]) and _is_full(above[p.first], p, columns) for p in line.phrases
    )


def _wraps(row: list[Line], line: Line, columns: list[Span], cased: bool) -> bool:
    """Whether the wording and the lengths of the lines say that `line` goes on with `row`."""
    above = {phrase.first: phrase for other in row[-12:] for phrase in other.phrases}
    head = line.phrases[0]
    has_figures = any(phrase.figure for phrase in above.values() if phrase.first)
    if _figures(line) - {0}:
        if has_figures:
            return False
        if head.first not in above:
            return max(above) < head.first and not _is_heading(row[-1])
        return _goes_on(above[head.first], head, columns, cased, hanging=True)
    if head.first not in above:
        return False
    if head.first == 0:
        return _goes_on(above[0], head, columns, cased, hanging=len(line.phrases) == 1 and not has_figures)
    if any(phrase.first in above and above[phrase.first].figure for phrase in line.phrases):
        return (
            all(phrase.text[0].islower() or phrase.text[0] == "(" for phrase in line.phrases)
            and head.last == head.first
        )
    return _is_listed(line) or all(
        phrase.first in above
        and (_is_full(above[phrase.first], phrase, columns) or _goes_on(above[phrase.first], phrase, columns, True))
        for phrase in line.phrases
    )


def _goes_on(before: Phrase, phrase: Phrase, columns: list[Span], cased: bool, hanging: bool = False) -> bool:
    word = phrase.words[0]
    if ENUMERATOR.fullmatch(word.text) or before.text.endswith((":", "：")) or before.figure:
        return False
    if before.words[-1].bold != word.bold and before.words[0].bold != word.bold:
        return False
    if OPEN_ENDED.search(before.text) or before.text.count("(") > before.text.count(")"):
        return True
    full = _is_full(before, phrase, columns)
    if is_cjk(word.text[0]):
        return full and hanging
    if word.text[0].islower() or word.text[0] in "(&":
        # An indented run of lower-case labels under a short heading is a list of sub-items.
        return cased and (full or phrase.x0 < before.x0 + 1 or len(before.words) > 3)
    return hanging and full and len(before.words) > 3 and not before.words[0].bold


def _is_full(before: Phrase, phrase: Phrase, columns: list[Span]) -> bool:
    """Whether the first word of `phrase` would not have fitted after `before`."""
    word = phrase.words[0]
    needed = word.size if is_cjk(word.text[0]) else word.box.width + 0.3 * word.size
    return before.x1 + needed > columns[before.last][1]
