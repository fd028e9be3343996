"""Running headers and footers, as far as one page can show them. Cleaning checks them against the other pages."""

import functools
import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from pdflake.core.calibration import sigmoid
from pdflake.core.types import Box, Rule
from pdflake.engine.layout.features import (
    TYPE,
    WORDING,
    Columns,
    Setting,
    columns,
    describe_type,
    describe_wording,
    tab_stops,
)
from pdflake.engine.layout.lines import Line
from pdflake.engine.layout.patterns import PAGE_NUMBER, RUNNING, ends_sentence
from pdflake.engine.models.trees import predict

MODEL = "text_furniture"
# Furniture is sought in this many rows from each edge, within this share of the page's height. So is a last row with
# one page number, since a web page saved as PDF has that right under the text, however early the text ends.
MOST_ROWS = 6
DEEPEST = 0.18
# A row with more lines than this is a chart or a form.
MOST_IN_ROW = 24
# Times the size of the body: a link, and a title even if it is marked as an artifact.
LINK, TITLE = 1.12, 2.0
# In body font sizes: gaps are not told apart beyond this.
FAR = 12.0
# The probability from which a line leaves the body, and the least that it needs in a row that leaves.
LIKELY, POSSIBLE = 0.5, 0.15
# In log odds: what the layout model adds by calling a line furniture.
NAMED = 2.0
# Pages with more lines or words than these are all simply full.
FULL_LINES, FULL_WORDS = 40, 100

_NUMBERED_EDGE = re.compile(r"^\d{1,4}\s*[|/•·–]\s|\s[|/•·–]\s*\d{1,4}$|\b(?i:page) \d")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")

ROW = (
    *("on_top", "row", "in_row", "depth", "points_deep", "row_size", "row_width", "gap", "outer_gap", "later_gap"),
    *("later_depth", "rule", "later_rule", "outer_rule", "row_number", "outer_number", "inner_number", "row_running"),
    *("inner_running", "row_sentence", "outer_size", "past_table", "over_table", "page_lines", "page_words"),
)
LINE = (
    *("width", "left", "right", "off_centre", "number", "running", "year", "bars", "tabs", "raised", "own_gap"),
    *("next_size", "next_alike", "next_shift", "next_width", "next_lower", "next_sentence", "next_running"),
)


class Row(NamedTuple):
    """Lines that are level with each other, and their depths from the page's edge."""

    lines: list[Line]
    near: float
    far: float


class Furniture(NamedTuple):
    header: list[Line]
    footer: list[Line]


@dataclass(slots=True)
class Margin:
    """The top or the bottom of a page."""

    on_top: bool
    lines: list[Line]  # all of the page's, from the top down
    tables: list[Box]
    rules: list[Rule]
    setting: Setting
    rows: list[Row] = field(init=False)  # from the edge inwards, with one more than is tried
    tried: list[Row] = field(init=False)

    def __post_init__(self) -> None:
        self.rows, self.tried, height = self._rows(), [], self.setting.page.height
        for at, row in enumerate(self.rows[:MOST_ROWS]):
            is_last = not at and not self.on_top and row.near < (1 - DEEPEST) * height
            is_last = is_last and sum(_page_number(line) == 3 for line in row.lines) == 1
            if len(row.lines) > MOST_IN_ROW or (row.near > DEEPEST * height and not is_last):
                break
            self.tried.append(row)

    def _depths(self, box: Box) -> tuple[float, float]:
        height = self.setting.page.height
        return (box.y0, box.y1) if self.on_top else (height - box.y1, height - box.y0)

    def _rows(self) -> list[Row]:
        rows: list[Row] = []
        for line in self.lines if self.on_top else reversed(self.lines):
            near, far = self._depths(line.box)
            if rows and (near + far) / 2 <= rows[-1].far:
                rows[-1].lines.append(line)
            elif len(rows) > MOST_ROWS or (len(rows) > 1 and rows[-1].near > DEEPEST * self.setting.page.height):
                break
            else:
                rows.append(Row([line], near, far))
        return rows

    def describe(self) -> list[tuple[float, ...]]:
        """A row of features for each line that is tried."""
        described = []
        for at, (row, of_row) in enumerate(zip(self.tried, self._describe_rows(), strict=True)):
            inner = [line for later in self.rows[at + 1 :] for line in later.lines]
            for line in row.lines:
                own = self._describe_line(line, inner) + describe_type(line.style, self.setting)
                described.append(of_row + own + describe_wording(line.text))
        return described

    def _describe_rows(self) -> list[tuple[float, ...]]:
        page, size, rows = self.setting.page, max(self.setting.body.size, 0.1), self.tried
        wall = min((self._depths(box)[0] for box in self.tables), default=page.height)
        nexts = [row.near for row in self.rows[1:]] + [page.height]
        stops = [min(after, wall) if row.near < wall else after for row, after in zip(rows, nexts, strict=False)]
        gaps = [min((stop - row.far) / size, FAR) for row, stop in zip(rows, stops, strict=True)]
        reach = min(wall - 2, max([0, *stops]))
        drawn = [
            (depth, (end - start) / page.width)
            for _, at, start, end in self.rules
            if (depth := at if self.on_top else page.height - at) < reach
        ]
        ruled = [
            max([0, *(length for depth, length in drawn if row.far - 2 < depth < stop)])
            for row, stop in zip(rows, stops, strict=True)
        ]
        numbers = [max(map(_page_number, row.lines)) for row in rows]
        sizes = [max(line.size for line in row.lines) / size for row in rows]
        running = [any(map(self._is_running, row.lines)) for row in rows]
        words = FULL_WORDS if self.tables else sum([len(line.words) for line in self.lines[:FULL_WORDS]])
        fullness = FULL_LINES if self.tables else min(len(self.lines), FULL_LINES), min(words, FULL_WORDS)
        described: list[tuple[float, ...]] = []
        for at, row in enumerate(rows):
            box, widest = Box.around([line.box for line in row.lines]), max(range(at, len(rows)), key=gaps.__getitem__)
            place = self.on_top, at, len(row.lines), row.far / page.height, row.near, sizes[at], box.width / page.width
            spaces = gaps[at], gaps[at - 1] if at else -1, gaps[widest], rows[widest].far / page.height
            rules = ruled[at], max(ruled[at:]), max([0, *ruled[:at]])
            counted = numbers[at], max([0, *numbers[:at]]), max([0, *numbers[at + 1 :]])
            worded = running[at], any(running[at + 1 :]), any(map(_is_sentence, row.lines))
            rest = max([0, *sizes[:at]]), row.near > wall, stops[at] == wall < page.height, *fullness
            described.append((*place, *spaces, *rules, *counted, *worded, *rest))
        return described

    def _describe_line(self, line: Line, inner: list[Line]) -> tuple[float, ...]:
        (x0, _, x1, _), text, width, size = line.box, line.text, self.setting.page.width, max(line.size, 0.1)
        place = (x1 - x0) / size, x0 / width, 1 - x1 / width, abs(x0 + x1 - width) / width
        marks = _page_number(line), self._is_running(line), bool(_YEAR.search(text)), text.count(" | ")
        own = *place, *marks, tab_stops(line), line.words[0].size < 0.85 * size
        after = next((other for other in inner if other.box.x0 < x1 and other.box.x1 > x0), None)
        if after is None:
            return *own, FAR, 0, 0, FAR, 0, 0, 0, 0
        gap = min((self._depths(after.box)[0] - self._depths(line.box)[1]) / size, FAR)
        shift, wide = min(abs(after.box.x0 - x0) / size, FAR), after.box.width / size
        worded = after.text[0].islower(), _is_sentence(after), self._is_running(after)
        return *own, gap, after.size / size, after.style == line.style, shift, wide, *worded

    def _is_running(self, line: Line) -> bool:
        """Whether the line is worded like a running head. "Contents" is one only as a link, in the body's type."""
        is_link = line.text.endswith(("Contents", "contents")) and line.size < LINK * self.setting.body.size
        return is_link or _has_running_words(line.text)

    def taken(self, chances: dict[Line, float]) -> list[Line]:
        """The lines outside the likeliest border of the body, but for those that plainly belong to it."""
        gains = [0.0, *accumulate(sum(chances[line] - LIKELY for line in row.lines) for row in self.tried)]
        rows = self.tried[: gains.index(max(gains))]
        return [line for row in rows for line in row.lines if chances[line] > POSSIBLE]


def margins_of(lines: list[Line], tables: list[Box], rules: list[Rule], setting: Setting) -> tuple[Margin, Margin]:
    return Margin(True, lines, tables, rules, setting), Margin(False, lines, tables, rules, setting)


def describe_margins(margins: tuple[Margin, Margin]) -> tuple[list[Line], Columns]:
    lines = [line for margin in margins for row in margin.tried for line in row.lines]
    return lines, columns(ROW + LINE + TYPE + WORDING, margins[0].describe() + margins[1].describe())


def find_furniture(margins: tuple[Margin, Margin], marked: list[Line], roles: dict[Line, str]) -> Furniture:
    """`marked` lines are those that the file itself calls artifacts, and `roles` are the layout model's, if any."""
    top, bottom = margins
    tried, features = describe_margins(margins)
    votes = [NAMED * roles.get(line, "").startswith("page-") for line in tried]
    chances = dict(zip(tried, sigmoid(predict(MODEL, features) + votes).tolist(), strict=True)) if tried else {}
    middle, largest = top.setting.page.height / 2, TITLE * top.setting.body.size
    title = min((line.middle for line in marked if line.size > largest), default=middle)
    marked = [line for line in marked if line.size <= largest and not title < line.middle < middle]
    header = dict.fromkeys(top.taken(chances) + [line for line in marked if line.middle < middle])
    footer = [line for line in dict.fromkeys(bottom.taken(chances) + marked) if line not in header]
    return Furniture(list(header), footer)


def _page_number(line: Line) -> int:
    """3 for a page number alone, 2 for one set apart at either end of a line, and 1 for any number at an end."""
    if PAGE_NUMBER.fullmatch(line.text):
        return 3
    words = line.words
    ends = [(words[0], *words[:2]), (words[-1], *words[-2:])] if len(words) > 1 else []
    gaps = [b.box.x0 - a.box.x1 for end, a, b in ends if end.text.isdigit() and len(end.text) < 4]
    return 2 if _NUMBERED_EDGE.search(line.text) or any(gap > 0.7 * line.size for gap in gaps) else bool(gaps)


@functools.lru_cache(maxsize=256)
def _has_running_words(text: str) -> bool:
    return bool(RUNNING.search(text))


def _is_sentence(line: Line) -> bool:
    return line.box.width > 10 * line.size and ends_sentence(line.text)
