"""The header of a table with few or no rules: where it ends, and which columns each of its phrases covers."""

from bisect import bisect
from dataclasses import dataclass

from pdflake.model import Rule
from pdflake.tables.columns import Span
from pdflake.tables.grid import Slot
from pdflake.tables.sheet import Line, Phrase
from pdflake.tables.wording import is_amount

# No real header has more lines.
MAX_LINES = 10
# In font sizes: how far from the middle of its columns a centred heading may stand.
OFF_CENTRE = 1.3
# In font sizes: the widest space between two lines of one heading.
STACKED = 0.85


def has_amounts(line: Line) -> bool:
    data = [phrase for phrase in line.phrases if phrase.first]
    return bool(data) and 3 * sum(phrase.figure and is_amount(phrase.text) for phrase in data) >= len(data)


def is_label(line: Line) -> bool:
    return len(line.phrases) == 1 and line.phrases[0].first == 0


def _opens_body(above: Line, line: Line) -> bool:
    """Whether `line`, under a rule, is a row or a heading over rows."""
    head = line.phrases[0]
    return head.first == 0 or (len(line.phrases) == 1 and head.last > head.first and len(above.phrases) > 2)


def count_header_lines(lines: list[Line], floors: list[float]) -> int | None:
    """`floors` are the rules across the whole table. None where neither they nor the figures show a header."""
    ruled = [i for i in range(1, len(lines)) if bisect(floors, lines[i - 1].middle) != bisect(floors, lines[i].middle)]
    first = next((index for index, line in enumerate(lines) if has_amounts(line)), len(lines))
    for start, index, end in zip([0, *ruled], ruled, [*ruled[1:], len(lines)], strict=False):
        # Figures can name columns. They do if the first rule under a label sets them apart from a longer body.
        if (
            first < index <= min(4, len(lines) // 2)
            and end - index > 2
            and sum(map(has_amounts, lines[:index])) == 1
            and all(len(line.phrases) < len(lines[first].phrases) / 2 for line in lines[:start])
        ):
            return index

    for index in ruled:
        below = lines[index]
        if (
            index <= min(first, MAX_LINES)
            and _opens_body(lines[index - 1], below)
            and not all(map(is_label, lines[:index]))
        ):
            spanning = any(phrase.last > phrase.first for phrase in lines[index - 1].phrases)
            if not (spanning and index < first and not is_label(below)) or first == len(lines):
                return index
    if first > MAX_LINES or first == len(lines):
        bold = next((i for i, line in enumerate(lines) if not all(word.bold for word in line.words)), 0)
        return bold if 0 < bold <= MAX_LINES else None
    while first and is_label(lines[first - 1]):
        first -= 1
    full = [i for i, line in enumerate(lines[:first]) if line.phrases[0].first == 0 and len(line.phrases) > 1]
    label = next((i for i in range(1, first) if is_label(lines[i]) and not is_label(lines[i - 1])), None)
    if label and full and full[-1] > label:
        return label
    return first


@dataclass(slots=True)
class Head:
    slot: Slot
    top: float
    bottom: float


def header_slots(
    lines: list[Line], columns: list[Span], levels: list[Rule], walls: list[Rule]
) -> tuple[list[Slot], list[float]]:
    """The header's cells, and the top of each of its rows."""
    heads: list[Head] = []
    lowest: dict[int, Head] = {}
    for index, line in enumerate(lines):
        if index + 1 < len(lines):
            _widen(line, lines[index + 1 :], columns, levels, walls)
        for phrase in line.phrases:
            cols = range(phrase.first, phrase.last + 1)
            above = [lowest[col] for col in cols if col in lowest]
            if above and _stacks(above, phrase, line, levels, lines[index + 1 :]):
                head = above[0]
                head.slot.words += phrase.words
                head.bottom = line.y1
                continue
            row = max((head.slot.row + 1 for head in above), default=0)
            head = Head(Slot(row, cols.start, row + 1, cols.stop, list(phrase.words)), line.y0, line.y1)
            heads.append(head)
            lowest |= dict.fromkeys(cols, head)
    depth = max((head.slot.bottom for head in heads), default=0)
    for head in heads:
        if all(lowest[col] is head for col in range(head.slot.col, head.slot.right)):
            head.slot.bottom = depth
    tops: list[float] = []
    for row in range(depth):
        tops.append(max([min(head.top for head in heads if head.slot.row == row), *(top + 1 for top in tops)]))
    return [head.slot for head in heads], tops


def _stacks(above: list[Head], phrase: Phrase, line: Line, levels: list[Rule], below: list[Line]) -> bool:
    """Whether `phrase` is the next line of the heading above it."""
    head = above[0]
    slot = head.slot
    if any(other is not head for other in above) or phrase.first < slot.col or phrase.last >= slot.right:
        return False
    middle = (phrase.x0 + phrase.x1) / 2
    if any(head.bottom - line.size / 2 < at < line.middle and start < middle < end for _, at, start, end in levels):
        return False
    if (slot.col, slot.right) == (phrase.first, phrase.last + 1):
        return line.y0 - head.bottom < STACKED * line.size
    beside = sum(slot.col <= other.first < slot.right for other in line.phrases)
    centre = (slot.words[0].box.x0 + slot.words[-1].box.x1) / 2
    return beside == 1 and bool(below) and abs(centre - middle) < line.size


def _widen(line: Line, below: list[Line], columns: list[Span], levels: list[Rule], walls: list[Rule]) -> None:
    """Let each phrase cover the columns that it heads, as rules show or as it is centred."""
    middles = [(x0 + x1) / 2 for x0, x1 in columns]
    leaves = {phrase.first: phrase.text for other in below for phrase in other.phrases}
    upright = [at for _, at, start, end in walls if start < line.middle < end]
    phrases = line.phrases
    for index, phrase in enumerate(phrases):
        low = phrases[index - 1].last + 1 if index else 0
        high = phrases[index + 1].first - 1 if index + 1 < len(phrases) else len(columns) - 1
        middle = (phrase.x0 + phrase.x1) / 2
        under = next(
            (
                other
                for other in below
                if any(p.x0 < phrase.x1 + line.size and p.x1 > phrase.x0 - line.size for p in other.phrases)
            ),
            None,
        )
        depth = min(under.middle if under else line.y1 + line.size, line.y1 + 2 * line.size)
        reaches = [(a, b) for _, at, a, b in levels if line.middle < at < depth and a < middle < b]
        if side := bisect(upright, middle):
            reaches.append((upright[side - 1], upright[side] if side < len(upright) else columns[-1][1]))
        for start, end in sorted(reaches, key=lambda reach: reach[1] - reach[0]):
            first, last = bisect(middles, start), bisect(middles, end) - 1
            if (
                low <= first <= phrase.last
                and max(phrase.first, first) <= last <= high
                and (first or last + 1 < len(columns))
            ):
                phrase.first, phrase.last = first, last
                break
        else:
            if phrase.first and (phrase.last > phrase.first or _repeats(leaves, line)):
                _centre(phrase, columns, max(low, 1), high, line, leaves)


def _repeats(leaves: dict[int, str], line: Line) -> bool:
    """Whether the headings under `line` repeat once for each of its phrases."""
    groups = sum(phrase.first > 0 for phrase in line.phrases)
    names = [text for col, text in sorted(leaves.items()) if col]
    return (
        groups > 1 and len(names) >= 2 * groups and len(set(names)) > 1 and any(names.count(n) == groups for n in names)
    )


def _centre(phrase: Phrase, columns: list[Span], low: int, high: int, line: Line, leaves: dict[int, str]) -> None:
    middle = (phrase.x0 + phrase.x1) / 2
    groups = sum(other.first > 0 for other in line.phrases)
    share = -(-(len(columns) - 1) // groups)
    own = abs((columns[phrase.first][0] + columns[phrase.last][1]) / 2 - middle)
    limit = OFF_CENTRE * line.size if phrase.last > phrase.first else min(OFF_CENTRE * line.size, own + line.size / 2)
    fits = [
        (last - first, -off, first, last)
        for first in range(max(low, phrase.last - share + 1), phrase.first + 1)
        for last in range(phrase.last, min(high, first + share - 1) + 1)
        if (off := abs((columns[first][0] + columns[last][1]) / 2 - middle)) < limit
        and first in leaves
        and last in leaves
    ]
    if fits:
        phrase.first, phrase.last = max(fits)[2:]
