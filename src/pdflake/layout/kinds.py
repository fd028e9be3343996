"""What each paragraph is: a heading, a list item, a caption or a footnote."""

import re

from pdflake.layout.lines import Style, same_size
from pdflake.layout.paragraphs import Paragraph
from pdflake.layout.patterns import (
    BULLET,
    CAPTION,
    ENUMERATOR,
    LEADER,
    NOTE_MARK,
    SECTION_NUMBER,
    SOURCE,
    is_numeric,
)
from pdflake.model import Block, Box, Rule
from pdflake.text import is_cjk

# Times the size of the body: text that is plainly larger, and plainly smaller.
LARGER = 1.12
SMALLER = 0.94
# A heading has no more lines or characters than these. A Chinese character counts as two.
HEADING_LINES = 3
HEADING_CHARS = 160
# The evidence, as `heading_score` adds it up, that makes a heading.
HEADING = 2.0
# Footnotes start below this share of the page's height.
FOOT = 0.45

_FORMULA = re.compile(r"[=<>≤≥∑∫±@]|://")

Item = Paragraph | Block


def label(items: list[Item], body: Style, page: Box, rules: list[Rule]) -> None:
    for index, item in enumerate(items):
        if isinstance(item, Block):
            continue
        before = items[index - 1] if index else None
        after = items[index + 1] if index + 1 < len(items) else None
        if CAPTION.match(item.text) and not LEADER.search(item.text):
            item.kind = "caption"
        elif _is_caption_title(item, before):
            item.kind = "caption"
        elif heading_score(item, before, after, body) >= HEADING:
            item.kind = "heading"
        elif BULLET.match(item.text) or ENUMERATOR.match(item.text):
            item.kind = "list_item"
    _label_footnotes(items, body, page, rules)


def _is_caption_title(item: Paragraph, before: Item | None) -> bool:
    """The words of a caption whose number stands on a line of its own."""
    return (
        isinstance(before, Paragraph)
        and before.kind == "caption"
        and bool(CAPTION.fullmatch(before.text.rstrip(".: ")))
        and item.box.y0 - before.box.y1 < item.style.size
        and len(item.lines) <= HEADING_LINES
    )


def heading_score(item: Paragraph, before: Item | None, after: Item | None, body: Style) -> float:
    text, style = item.text, item.style
    length = len(text) + sum(map(is_cjk, text)) if len(text) < HEADING_CHARS else len(text)
    ratio = style.size / body.size
    if not style.font and same_size(style, body):
        ratio = 1.0
    if (
        len(item.lines) > HEADING_LINES + (ratio > 1.4)
        or length > HEADING_CHARS * (1.5 if ratio > 1.4 else 1)
        or ratio < 0.85
    ):
        return 0
    if BULLET.match(text) or SOURCE.match(text) or LEADER.search(text) or _FORMULA.search(text):
        return 0
    if (is_numeric(text) and ratio < 1.6) or (item.lines[0].tabbed and is_numeric(item.lines[0].words[-1].text)):
        return 0
    uniform = all(line.uniform for line in item.lines)
    number = SECTION_NUMBER.match(text)
    score = 3.0 if ratio > 1.35 else 2.0 if ratio > LARGER else 0.7 if ratio > 1.04 else -0.6 * (ratio < SMALLER)
    if uniform or number:
        score += 2.0 * (style.bold and not body.bold)
        score += 0.7 * (style.italic and not body.italic)
        score += 1.0 * (style.color != body.color)
        score += 0.6 * (_family(style.font) != _family(body.font))
    score += 1.0 * (text.isupper() and length > 4)
    if number:
        score += {"plain": 0.4, "bracket": 0.2, "roman": 0.8}.get(
            number.lastgroup or "", 2.0 if length < 60 and not text.isascii() else 1.3
        )
    above = _gap(before, item) / body.size
    below = _gap(item, after) / body.size
    if above > 0.9 and above > 1.2 * below:
        score += 0.5
    elif above < 0.35:
        score -= 0.6
    if text[0].islower():
        score -= 1.5
    if text[-1] in ".,;。，；":
        score -= 1.5 if length > 50 or text[-1] != "." else 0.7
    elif text[-1] in ":：":
        score -= 0.4
    if length > 90:
        score -= 0.6
    if after is None:
        score -= 1.0
    elif isinstance(after, Paragraph):
        if after.style == style and ratio < 1.35 and not number:
            score -= 1.0
        elif after.style.size > LARGER * style.size and not number:
            score -= 0.7
    return score


def _family(font: str) -> str:
    return re.split(r"[-,]", font.rpartition("+")[2])[0][:5]


def _gap(over: Item | None, under: Item | None) -> float:
    """The white space between two items; at the top or bottom of a column, there is plenty."""
    if over is None or under is None or under.box.y0 < over.box.y0:
        return 100.0 if over is None or under is not None else 0.0
    return under.box.y0 - over.box.y1


def _label_footnotes(items: list[Item], body: Style, page: Box, rules: list[Rule]) -> None:
    """Small text at the foot of a column, from the first paragraph that has a mark or a short rule over it."""
    tail: list[Paragraph] = []
    for index, item in enumerate(items):
        if isinstance(item, Paragraph) and item.box.y0 > FOOT * page.height and item.kind not in ("caption", "heading"):
            if (
                tail
                and same_size(item.style, tail[0].style)
                or _starts_notes(item, items[index - 1] if index else None, body, rules)
            ):
                tail.append(item)
            else:
                tail = []
        else:
            tail = []
        if tail and (index + 1 == len(items) or items[index + 1].box.y0 < item.box.y0):
            if not any(
                other.box.y0 > item.box.y1 and other.box.x0 < item.box.x1 and other.box.x1 > item.box.x0
                for other in items
            ):
                for note in tail:
                    note.kind = "footnote"
            tail = []


def _starts_notes(item: Paragraph, before: Item | None, body: Style, rules: list[Rule]) -> bool:
    if before is None or before.box.y0 > item.box.y0:
        return False
    x0, y0, _, _ = item.box
    size = item.style.size
    marked = bool(NOTE_MARK.match(item.text))
    raised = marked and item.lines[0].words[0].size < 0.85 * size
    small = size < SMALLER * max(
        body.size, before.style.size if isinstance(before, Paragraph) and len(before.lines) > 2 else 0
    )
    if isinstance(before, Paragraph) and (
        before.kind == "heading" or (same_size(before.style, item.style) and not raised and _gap(before, item) < size)
    ):
        return False
    ruled = any(
        max(before.box.y1, y0 - 2 * size) < rule.at < y0 + 2 and abs(rule.start - x0) < 2 * size for rule in rules
    )
    return small + marked + raised + ruled >= 2
