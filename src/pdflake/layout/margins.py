"""Running headers and footers, as far as one page can show them. Cleaning checks them against the other pages."""

import re
from dataclasses import dataclass

from pdflake.layout.lines import Line, Style
from pdflake.layout.patterns import BULLET, CAPTION, NOTE_MARK, PAGE_NUMBER, SECTION_NUMBER, SOURCE, ends_sentence
from pdflake.model import Box, Rule

# Shares of the page's height from its edge. Only furniture is printed within the first; furniture is usual within
# the second; and with a page number or the words of a running head, it is found within the third.
EDGE = 0.065
MARGIN = 0.1
DEEP_MARGIN = 0.16
MOST_ROWS = 4
# In body font sizes: the white space that parts furniture from the body.
CLEARANCE = 1.1

# What running heads and feet say, and headings seldom do.
RUNNING = re.compile(
    r"(?i)\b(?:annual|interim|quarterly)\s+report\b|\bcontinued\)?$|\(cont(?:inued|'d|\.|d\.?)\)|©|\bcopyright\b|\bwww\."
    r"|\bdoi\b|\bissn\b|\bvol(?:\.|ume)\s*\d|\bpage\s+\d+|\bback to\b|年度报告|季度报告|годовой\s+отч[её]т"
    r"|\b(?:limited|ltd|inc|plc|llc|corporation|gmbh|[оп]ао|ооо)\b|有限公司"
)
NUMBERED_EDGE = re.compile(r"^\d{1,4}\s*[|/•·]\s|\s[|/•·]\s*\d{1,4}$")


@dataclass(slots=True)
class Margin:
    """The top or the bottom of a page. Depths are measured from that edge."""

    page: Box
    on_top: bool
    body: Style
    rules: list[Rule]

    def furniture(self, lines: list[Line], tables: list[Box]) -> list[Line]:
        rows = self._rows(lines)
        wall = min((self._depths(box)[0] for box in tables), default=self.page.height)
        found, first = 0, 0
        for index, row in enumerate(rows[:MOST_ROWS]):
            depth = max(self._depths(line.box)[1] for line in row)
            if depth > wall + self.body.size / 2:
                break
            after = (
                min(self._depths(line.box)[0] for line in rows[index + 1])
                if index + 1 < len(rows)
                else self.page.height
            )
            gap = (min(after, wall) - depth) / self.body.size
            ruled = self._ruled(depth, min(after, wall - self.body.size / 3))
            alone = len(rows) == 1 and not tables
            if self._is_furniture(rows[first : index + 1], depth / self.page.height, gap, ruled, found > 0, alone):
                found = first = index + 1
            elif gap > CLEARANCE and not ruled and depth > MARGIN * self.page.height:
                break
        return [line for row in rows[:found] for line in row]

    def _depths(self, box: Box) -> tuple[float, float]:
        return (box.y0, box.y1) if self.on_top else (self.page.height - box.y1, self.page.height - box.y0)

    def _rows(self, lines: list[Line]) -> list[list[Line]]:
        rows: list[list[Line]] = []
        edge = float("-inf")
        for line in lines if self.on_top else reversed(lines):
            near, far = self._depths(line.box)
            if (near + far) / 2 > edge:
                if len(rows) > MOST_ROWS:
                    break
                rows.append([])
                edge = far
            rows[-1].append(line)
        return rows

    def _ruled(self, near: float, far: float) -> bool:
        return any(
            near - 2 < (rule.at if self.on_top else self.page.height - rule.at) < far
            and rule.end - rule.start > self.page.width / 2
            for rule in self.rules
        )

    def _is_furniture(
        self, rows: list[list[Line]], depth: float, gap: float, ruled: bool, inner: bool, alone: bool
    ) -> bool:
        """`inner` rows lie between the body and furniture that is already found."""
        lines = [line for row in rows for line in row]
        texts = [line.text for line in lines]
        size = max(line.size for line in lines) / self.body.size
        numbered = any(PAGE_NUMBER.fullmatch(text) or NUMBERED_EDGE.search(text) for text in texts)
        if len(lines) == 1 and PAGE_NUMBER.fullmatch(texts[0]) and not inner:
            return size < 1.5 and (depth < MARGIN or (gap > CLEARANCE and (depth < DEEP_MARGIN or not self.on_top)))
        if alone or depth > DEEP_MARGIN or any(len(row) > 4 for row in rows):
            return False
        if any(CAPTION.match(text) or SOURCE.match(text) or BULLET.match(text) for text in texts) and not numbered:
            return False
        running = any(RUNNING.search(text) for text in texts)
        prose = any(len(text) > 25 and (ends_sentence(text) or (self.on_top and text[0].islower())) for text in texts)
        if not self.on_top and not numbered and NOTE_MARK.match(texts[-1]) and (prose or len(rows) > 1):
            return False
        clear = gap > CLEARANCE or ruled
        if numbered and not inner:
            return clear or (depth < MARGIN and gap > CLEARANCE / 2)
        if running and not (prose and depth > EDGE + 0.02):
            return clear and (not inner or depth < MARGIN + 0.02)
        if prose and depth > EDGE:
            return False
        plain = size < 1.05 and not (self.on_top and any(line.style.bold for line in lines) and size > 0.95)
        if self.on_top and any(SECTION_NUMBER.match(text) for text in texts) and size > 0.95:
            return False
        if depth < EDGE:
            return (clear and size < 1.4) or (plain and gap > CLEARANCE / 2)
        if inner:
            return depth < MARGIN and size < 0.95 and clear
        return depth < MARGIN + 0.02 * (ruled or size < 0.95) and (plain and clear)
