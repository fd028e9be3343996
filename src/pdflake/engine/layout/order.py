"""Reading order: the page is cut into columns and bands, and what cannot be cut is untangled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from pdflake.core.types import Block, Rule
from pdflake.engine.layout.lines import Line, make_line
from pdflake.engine.layout.patterns import is_numeric
from pdflake.engine.layout.stacks import Stack

# In body font sizes. White space this tall, right across several columns, ends them.
SECTION_GAP = 2.2
# Boxes may overlap by this much and still be cut apart.
OVERLAP = 0.25
# A column of lines narrower than this holds labels, not prose.
LABEL_WIDTH = 11.0
# Past these, a region is a chart or a form, and is read row by row.
MOST_TANGLED = 60
DEEPEST = 24
MOST_PAIRS = 20_000
# A stack with this many characters is prose, whose place in the order matters.
PROSE = 150

Spans = list[tuple[float, float]]


@dataclass(slots=True)
class ReadingOrder:
    """Orders the stacks of one page."""

    size: float
    rules: list[Rule] = field(default_factory=list)
    right_to_left: bool = False
    _tangled: int = 0

    def read(self, stacks: list[Stack]) -> Iterator[Line | Block]:
        return unstacked(self.arrange(stacks)[0])

    def arrange(self, stacks: list[Stack]) -> tuple[list[Stack], int]:
        """The stacks in reading order, and the count of characters in prose whose place is a guess."""
        self._tangled = 0
        prose = [(stack, weight) for stack in stacks if len(stack.lines) > 2 and (weight := _weight(stack)) >= PROSE]
        inset = [
            stack
            for stack in (stacks if len(stacks) * len(prose) < MOST_PAIRS else ())
            if any(_is_inset(stack, other) and _weight(stack) < weight for other, weight in prose)
        ]
        return self._around(stacks, inset if len(inset) <= MOST_TANGLED else [], 0), self._tangled

    def _order(self, stacks: list[Stack], depth: int) -> list[Stack]:
        if len(stacks) < 2:
            return stacks
        if depth > DEEPEST:
            return by_rows(stacks)
        parts = self._split(stacks, 0)
        if len(parts) > 1:
            parts = self._prose_columns(parts)
            if len(parts) == 1:
                return [stack for band in self._split(stacks, 1) for stack in self._across(band, depth + 1)]
            if self.right_to_left:
                parts.reverse()
        else:
            parts = self._sections(self._split(stacks, 1))
            if len(parts) == 1:
                return self._untangle(stacks, depth + 1)
        return [stack for part in parts for stack in self._order(part, depth + 1)]

    def _split(self, stacks: list[Stack], axis: int) -> list[list[Stack]]:
        parts: list[list[Stack]] = []
        edge, slack = float("-inf"), OVERLAP * self.size
        for stack in sorted(stacks, key=lambda stack: (stack.box[axis], stack.box)):
            if stack.box[axis] > edge - slack:
                parts.append([])
            parts[-1].append(stack)
            edge = max(edge, stack.box[axis + 2])
        return parts

    def _prose_columns(self, columns: list[list[Stack]]) -> list[list[Stack]]:
        """Join each column of labels or figures to the column whose rows it shares."""
        joined = [columns[0]]
        for before, column in pairwise(columns):
            if self._share_rows(before, column):
                joined[-1] = joined[-1] + column
            else:
                joined.append(column)
        return joined

    def _share_rows(self, left: list[Stack], right: list[Stack]) -> bool:
        first, second = _lines(left), _lines(right)
        if not first or not second:
            return False
        if _mostly_numbers(second):
            return self._level(second, first) or (_mostly_numbers(first) and self._level(first, second))
        if not self._level(first, second):
            return False
        colons = sum(line.text[-1] in ":：" or line.text[0] in ":：" for line in first + second)
        if _mostly_numbers(first) or 2 * colons > len(first):
            return True
        width = median(line.box.width for line in first)
        narrow = width < LABEL_WIDTH * self.size and 1.8 * width < max(line.box.width for line in second)
        tops = [[stack.lines[0] for stack in side if stack.lines] for side in (left, right)]
        return narrow and len(tops[0]) > 1 and len(first) <= 2 * len(tops[0]) and self._level(*tops)

    def _level(self, lines: list[Line], others: list[Line]) -> bool:
        """Whether most of `lines` have one of `others` beside them."""
        step = self.size / 3
        taken = {round(line.middle / step) + shift for line in others for shift in (-1, 0, 1)}
        return sum(round(line.middle / step) in taken for line in lines) >= 0.7 * len(lines)

    def _across(self, band: list[Stack], depth: int) -> list[Stack]:
        """One band of a ledger, a form or a list of contents."""
        columns = self._split(band, 0)
        counts = {len(_lines(column)) for column in columns}
        if len(columns) > 1 and (len(counts) == 1 or 1 in counts or any(_mostly_numbers(_lines(c)) for c in columns)):
            return by_rows(band)
        return [stack for column in columns for stack in self._order(column, depth)]

    def _sections(self, bands: list[list[Stack]]) -> list[list[Stack]]:
        """Join the bands that lie in one set of columns."""
        sections: list[list[list[Stack]]] = []
        spans: Spans = []
        for band in bands:
            own = self._spans([(stack.box.x0, stack.box.x1) for stack in band])
            both = self._spans(spans + own)
            if len(both) == 1 and len(spans) > 1 and (under := self._under_title(sections[-1], own)):
                sections[-1:] = sections[-1][:1], sections[-1][1:]
                spans, both = under, self._spans(under + own)
            if sections and len(both) > 1 and not self._ends_columns(sections[-1][-1], band, spans, own, both):
                sections[-1].append(band)
                spans = both
                continue
            lead = self._lead_in(sections[-1], band) if sections and len(spans) > 1 else []
            sections += [[part] for part in lead] + [[band]]
            spans = own
        return [[stack for band in section for stack in band] for section in sections]

    def _under_title(self, section: list[list[Stack]], following: Spans) -> Spans:
        """The section's columns without its first band, if that is a centred line which only short headings cleared."""
        title, under = (
            self._spans([(stack.box.x0, stack.box.x1) for band in bands for stack in band])
            for bands in (section[:1], section[1:])
        )
        return under if len(title) == 1 < min(len(under), len(self._spans(under + following))) else []

    def _spans(self, spans: Spans) -> Spans:
        merged: Spans = []
        for start, end in sorted(spans):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _ends_columns(self, above: list[Stack], band: list[Stack], spans: Spans, own: Spans, both: Spans) -> bool:
        top, bottom = _bottom(above), _top(band)
        if any(
            top <= rule.at <= bottom and rule.start < both[0][1] - self.size and rule.end > both[1][0] + self.size
            for rule in self.rules
        ):
            return True
        if len(spans) == len(own) == 1:
            return True
        return bottom - top > SECTION_GAP * self.size and (len(own) > 1 or bottom - top > 2 * SECTION_GAP * self.size)

    def _lead_in(self, section: list[list[Stack]], following: list[Stack]) -> list[list[Stack]]:
        """Take from the end of a set of columns the short lines, such as a heading, that belong to what follows."""
        for count in (1, 2):
            tail = section[-count:]
            if len(section) <= count or any(len(band) > 1 or len(band[0].lines) > 2 for band in tail):
                break
            if _top(tail[0]) - _bottom(section[-count - 1]) >= _top(following) - _bottom(tail[-1]):
                del section[-count:]
                return tail
        return []

    def _untangle(self, stacks: list[Stack], depth: int) -> list[Stack]:
        """Order stacks that no straight cut can part."""
        weights = {stack: _weight(stack) for stack in stacks}
        prose = sorted((weight for weight in weights.values() if weight >= PROSE), reverse=True)
        if len(stacks) > MOST_TANGLED or not prose:
            self._tangled += sum(prose[1:])
            return by_rows(stacks)
        lifted = [a for a in stacks if any(a.box.overlap(b.box) > 0 and weights[b] > weights[a] for b in stacks)]
        if not lifted:
            # Nothing overlaps, so one of them bridges the gutter between the others.
            columns = {one: len(self._split([stack for stack in stacks if stack is not one], 0)) for one in stacks}
            lifted = [max(stacks, key=lambda stack: (columns[stack], -weights[stack]))]
        return self._around(stacks, lifted, depth)

    def _around(self, stacks: list[Stack], lifted: list[Stack], depth: int) -> list[Stack]:
        """Read round what is `lifted`, such as a pull quote, and then put that back after the text over it.

        What stands between two columns belongs to neither, and comes last.
        """
        self._tangled += sum(weight for stack in lifted if (weight := _weight(stack)) >= PROSE)
        apart = set(lifted)
        ordered = self._order([stack for stack in stacks if stack not in apart], depth)
        if not lifted:
            return ordered
        places: dict[int, list[Stack]] = {}
        for stack in lifted:
            x0, y0, x1, _ = stack.box
            over = [i for i, s in enumerate(ordered) if s.box.y0 <= y0 + self.size and s.box.x0 < x1 and s.box.x1 > x0]
            beside = [other.box for other in ordered if stack.box.overlap(other.box) > 0]
            between = bool(beside) and min(box.x1 for box in beside) < max(box.x0 for box in beside)
            places.setdefault(len(ordered) - 1 if between else max(over, default=-1), []).append(stack)
        result = self._order(places.get(-1, []), depth + 1)
        for index, stack in enumerate(ordered):
            result += [stack, *self._order(places.get(index, []), depth + 1)]
        return result


def unstacked(stacks: list[Stack]) -> Iterator[Line | Block]:
    for stack in stacks:
        yield from [stack.block] if stack.block else stack.lines


def _is_inset(stack: Stack, around: Stack) -> bool:
    """Whether the lines of `around` make room for `stack`."""
    shared = stack.box.overlap(around.box)
    return shared > 0.15 * stack.box.area and stack.box.y0 < around.box.y1 - around.lines[0].size


def by_rows(stacks: list[Stack]) -> list[Stack]:
    """The same content with the lines that are level with each other made into one."""
    rows: list[list[Line]] = []
    for line in sorted(_lines(stacks), key=lambda line: (line.middle, line.box)):
        if rows and line.middle - rows[-1][0].middle < min(line.size, rows[-1][0].size) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    result = [stack for stack in stacks if stack.block]
    for row in rows:
        row.sort(key=lambda line: line.box)
        line = row[0] if len(row) == 1 else make_line([word for line in row for word in line.words], tabbed=True)
        result.append(Stack(line.box, [line]))
    return sorted(result, key=lambda stack: stack.box.y0)


def _lines(stacks: list[Stack]) -> list[Line]:
    return [line for stack in stacks for line in stack.lines]


def _weight(stack: Stack) -> int:
    return sum(len(line.text) for line in stack.lines)


def _mostly_numbers(lines: list[Line]) -> bool:
    return sum(len(line.text) < 40 and is_numeric(line.text) for line in lines) > 0.6 * len(lines)


def _top(band: list[Stack]) -> float:
    return min(stack.box.y0 for stack in band)


def _bottom(band: list[Stack]) -> float:
    return max(stack.box.y1 for stack in band)
