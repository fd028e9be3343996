"""Running headers and footers, as far as one page can show them. Cleaning checks them against the other pages."""

import re
from dataclasses import dataclass

from pdflake.layout.lines import Line, Style
from pdflake.layout.patterns import BULLET, CAPTION, NOTE_MARK, PAGE_NUMBER, SECTION_NUMBER, SOURCE, ends_sentence
from pdflake.model import Box, Rule

# Shares of the page's height from its edge. Only furniture is printed within the first; furniture is usual within
# the second; and with a page number or the words of a running head, it is found within the third.
EDGE = 0.07
MARGIN = 0.1
DEEP_MARGIN = 0.16
MOST_ROWS = 4
# In body font sizes: the white space that parts furniture from the body.
CLEARANCE = 1.1
# Text this many times the size of the body is a title, unless its words say otherwise.
DISPLAY = 1.45
# And this many times is a title even if the file marks it as an artifact.
TITLE = 2.0
# In points: a page number of this size is no title, however small the rest of the page is printed.
TEXT_SIZE = 12.0

# What running heads and feet say, and headings seldom do.
RUNNING = re.compile(
    r"(?i)\b(?:annual|interim|quarterly)\s+report\b|\bcontinued\)?$|\(cont(?:inued|'d|\.|d\.?)\)|©|\bcopyright\b|\bwww\."
    r"|\bdoi\b|\bissn\b|\bvol(?:\.|ume)\s*\d|\bpage\s+\d+|\bback to\b|年度报告|季度报告|годовой\s+отч[её]т"
    r"|\b(?:limited|ltd|inc|plc|llc|corporation|gmbh|[оп]ао|ооо)\b|有限公司"
)
NUMBERED_EDGE = re.compile(r"^\d{1,4}\s*[|/•·]\s|\s[|/•·]\s*\d{1,4}$")
TYPED_RULE = re.compile(r"[_—=-]{20,}")
SPELLED_NUMBER = re.compile(r"(?i)page \d+(?: of \d+)?")
# In characters: a running head is shorter than the first, and a sentence is longer than the second.
LONGEST_HEAD = 110
SHORTEST_SENTENCE = 25


def find_furniture(
    lines: list[Line], marked: list[Line], tables: list[Box], page: Box, body: Style, rules: list[Rule]
) -> tuple[list[Line], list[Line]]:
    """The lines of the header and of the footer. `marked` lines are known to be one or the other."""
    title = min((line.middle for line in marked if line.size > TITLE * body.size), default=page.height)
    marked = [line for line in marked if line.size <= TITLE * body.size and not title < line.middle < page.height / 2]
    header = Margin(page, True, body, rules).furniture(lines, tables)
    header += [line for line in marked if line.middle < page.height / 2 and line not in header]
    footer = Margin(page, False, body, rules).furniture(lines, tables)
    # A link such as "Back to index" is printed both above and below the body.
    echoes = {line.text for line in header if len(line.words) > 1}
    last = [line for line in lines[-len(footer) - 1 :] if line.text in echoes and line.middle > page.height / 2]
    return header, [line for line in dict.fromkeys(footer + marked + last) if line not in header]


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
            ruled |= all(TYPED_RULE.fullmatch(line.text) for line in row)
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
        """`inner` rows lie between the body and furniture that is already found. A row `alone` is all the page has."""
        lines = [line for row in rows for line in row]
        texts = [line.text for line in lines]
        size = max(line.size for line in lines) / self.body.size
        clear = ruled or gap > CLEARANCE * (0.4 if depth < MARGIN else 1)
        numbers = sum(map(_has_page_number, lines))
        if len(lines) == 1 and PAGE_NUMBER.fullmatch(texts[0]) and not inner:
            # Web pages saved as PDF put the number right under the text, however early that ends.
            centred = abs(lines[0].box.x0 + lines[0].box.x1 - self.page.width) < self.page.width / 20
            apart = gap > CLEARANCE or (centred and gap > 0)
            placed = depth < MARGIN or (apart and (depth < DEEP_MARGIN or not self.on_top))
            return depth < EDGE or ((size < DISPLAY or lines[0].size <= TEXT_SIZE) and placed)
        if not self.on_top and not inner and any(SPELLED_NUMBER.fullmatch(text) for text in texts):
            return len(rows) == 1 and all(len(text) < LONGEST_HEAD for text in texts)
        if alone or depth > DEEP_MARGIN or any(len(row) > 4 for row in rows):
            return False
        noted = self._is_note(texts) and not NUMBERED_EDGE.search(texts[-1]) and (len(rows) > 1 or depth > EDGE)
        if any(CAPTION.match(text) for text in texts):
            return False
        if numbers == 1 and not inner and size < (DISPLAY if len(lines) > 1 or depth < EDGE else 1.1) and not noted:
            return clear and (depth < MARGIN or ruled or gap > 2 * CLEARANCE)
        if any(SOURCE.match(text) or BULLET.match(text) for text in texts):
            return False
        prose = any(len(text) > SHORTEST_SENTENCE and ends_sentence(text) for text in texts)
        small = size < 0.95
        if self._is_note(texts) and (prose or len(rows) > 1):
            return False
        if any(len(text) < LONGEST_HEAD and RUNNING.search(text) for text in texts):
            named = not any(len(line.words) > 8 and ends_sentence(line.text) for line in lines)
            return clear and (named or (small and depth < MARGIN)) and (not inner or depth < MARGIN + 0.02)
        if (prose or (self.on_top and texts[0][0].islower())) and not (small and depth < EDGE and gap > CLEARANCE):
            return False
        if self.on_top and not small and len(rows[0]) == 1 and any(SECTION_NUMBER.match(text) for text in texts):
            return False
        apart = ruled or gap > CLEARANCE
        plain = small or (size < 1.05 and not (self.on_top and any(line.style.bold for line in lines)))
        if len(rows) > 1 and not small and not self.on_top:
            return False  # the page's last paragraph
        # Entries at both ends of a ruled row are a running head in any weight.
        plain |= ruled and len(lines) == 2 and len(rows) == 1 and size < DISPLAY
        if depth < EDGE:
            return (apart and size < DISPLAY) or (plain and clear and not inner)
        if inner:
            return depth < MARGIN and small and apart
        return plain and apart and depth < MARGIN + (0.02 if ruled or small else -0.015 * self.on_top)

    def _is_note(self, texts: list[str]) -> bool:
        return not self.on_top and bool(NOTE_MARK.match(texts[-1]))


def _has_page_number(line: Line) -> bool:
    """Whether the line is a page number, or has one that a bar or a wide gap sets apart at either end."""
    if PAGE_NUMBER.fullmatch(line.text) or NUMBERED_EDGE.search(line.text):
        return True
    return len(line.words) > 2 and any(
        number.text.isdigit() and b.box.x0 - a.box.x1 > 0.9 * line.size and not line.style.bold
        for number, (a, b) in ((line.words[0], line.words[:2]), (line.words[-1], line.words[-2:]))
    )
