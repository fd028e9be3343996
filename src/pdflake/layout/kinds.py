"""What each paragraph is: a heading, a list item, a caption or a footnote."""

import re
from itertools import pairwise

from pdflake.layout.lines import Line, Style, same_size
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
from pdflake.model import Block, BlockKind, Box, Rule
from pdflake.text.lines import printed_length

# Times the size of the body: text that is set for display, plainly larger, and plainly smaller.
DISPLAY = 1.35
LARGER = 1.12
SMALLER = 0.94
# A heading has no more lines or characters than these. A Chinese character counts as two.
HEADING_LINES = 3
HEADING_CHARS = 160
# The evidence, as `heading_score` adds it up, that makes a heading.
HEADING = 2.0
NEVER = -10.0
# Lists are numbered in these ways too, so they say less than "2.1" or "Chapter 2" does.
NUMBER_VOTES = {"plain": 0.4, "bracket": 0.2, "roman": 0.8}
MODEL_VOTES = {"title": 1.2, "section-header": 1.2, "text": -0.8, "list-item": -0.8, "caption": -0.8, "formula": -2.0}
TAGGED_KINDS: dict[str, BlockKind] = {"Caption": "caption", "Note": "footnote", "FENote": "footnote"}
# Colours whose channels are all this close, out of 255, look alike.
SHADE = 40
# Footnotes start below this share of the page's height.
FOOT = 0.45

_FORMULA = re.compile(r"[=<>≤≥∑∫±@]|://")

Item = Paragraph | Block


def label(items: list[Item], body: Style, page: Box, rules: list[Rule], roles: dict[Line, str]) -> None:
    """`roles` are what the file's tags or the layout model call some of the lines."""
    for index, item in enumerate(items):
        if isinstance(item, Block):
            continue
        before = items[index - 1] if index else None
        after = items[index + 1] if index + 1 < len(items) else None
        role = roles.get(item.lines[0], "")
        if (CAPTION.match(item.text) and not LEADER.search(item.text)) or _is_caption_title(item, before):
            item.kind = "caption"
        elif role in TAGGED_KINDS:
            item.kind = TAGGED_KINDS[role]
        elif role[:1] == "H" or role == "Title":
            if len(item.text) < 2 * HEADING_CHARS and roles.get(item.lines[-1]) == role:
                item.kind, item.level = "heading", int(role[1]) if role[1:].isdigit() else None
        elif heading_score(item, before, after, body) + MODEL_VOTES.get(role, 0) >= HEADING:
            item.kind = "heading"
        elif role == "LI" or BULLET.match(item.text) or ENUMERATOR.match(item.text):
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
    """The evidence that `item` is a heading: how it is set, what it says, and what stands around it."""
    text, style = item.text, item.style
    ratio = style.size / body.size
    heads_small_print = isinstance(after, Paragraph) and len(after.lines) > 1 and after.style.size < 1.06 * style.size
    if (not style.font and same_size(style, body)) or (0.75 < ratio < 1 and style.bold and heads_small_print):
        ratio = 1.0
    room = 1.5 if ratio > DISPLAY else 1
    if len(item.lines) > HEADING_LINES * room or len(text) > HEADING_CHARS * room or ratio < 0.85:
        return NEVER
    length = printed_length(text)
    if (
        BULLET.match(text)
        or SOURCE.match(text)
        or _FORMULA.search(text)
        or _is_entry(item)
        or length > HEADING_CHARS * room
    ):
        return NEVER
    if is_numeric(text) and ratio < 1.6:
        return NEVER
    number = SECTION_NUMBER.match(text)
    score = 3.0 if ratio > DISPLAY else 2.0 if ratio > LARGER else 0.7 if ratio > 1.04 else -0.6 * (ratio < SMALLER)
    if number or all(line.uniform or all(word.bold for word in line.words) for line in item.lines):
        score += 2.0 * (style.bold and not body.bold)
        score += 0.7 * (style.italic and not body.italic)
        score += 1.5 * _differs(style.color, body.color)
        score += 0.6 * (_family(style.font) != _family(body.font))
    score += 1.0 * (text.isupper() and length > 4)
    if number:
        scheme = number.lastgroup or ""
        score += NUMBER_VOTES.get(scheme, 2.0 if length < 60 and not text.isascii() else 1.3)

    counter = ENUMERATOR.match(text)
    if text[counter.end() if counter and style.bold else 0 :][:1].islower():
        score -= 2.0 + 2.0 * (text[-1] == ".")
    if text[-1] in ".,;。，；":
        score -= 1.5 if length > 50 or text[-1] != "." else 0.7
    elif text[-1] in ":：" and not style.bold:
        score -= 0.4
    score -= 0.6 * (length > 90) + 1.5 * (_tab_stops(item) > 1 + bool(number))

    above, below = _gap(before, item) / body.size, _gap(item, after) / body.size
    score += 0.5 if above > max(0.9, 1.2 * below) else -0.6 * (above < 0.35 and not (number and style.bold))
    if before is not None and before.kind == "caption" and above < 0.5:
        score -= 1.5
    if after is None:
        score -= 1.0
    elif isinstance(after, Paragraph):
        if ratio < DISPLAY and _is_entry(after) and (number or _is_entry(before)):
            return NEVER  # a chapter's line in the contents
        if len(after.lines) > 1 and after.style.size < LARGER * style.size:
            score += 0.5 * (length < 60 and above > 0.9 and text[-1].isalnum())
        elif not number and after.style == style and ratio < DISPLAY:
            score -= 1.0
        elif not number and after.style.size > LARGER * style.size and below < 3:
            score -= 1.2 * (2 if after.style.size > DISPLAY * style.size else 1)
    return score


def _is_entry(item: Item | None) -> bool:
    """Whether `item` ends like a line of a table of contents or of a ledger."""
    if not isinstance(item, Paragraph):
        return False
    last = item.lines[-1]
    if LEADER.search(last.text) or len(last.words) < 2:
        return len(last.words) > 1 or bool(LEADER.search(last.text))
    return is_numeric(last.words[-1].text) and last.words[-1].box.x0 - last.words[-2].box.x1 > last.size


def _tab_stops(item: Paragraph) -> int:
    """The wide gaps in the first line, unless it wraps and they are all alike, as when it is justified."""
    line = item.lines[0]
    gaps = [b.box.x0 - a.box.x1 for a, b in pairwise(line.words) if len(a.text) > 1]
    justified = len(item.lines) > 1 and len(gaps) > 1 and max(gaps) < 1.1 * min(gaps)
    return 0 if justified else sum(gap > 0.9 * line.size for gap in gaps)


def _differs(color: int, other: int) -> bool:
    return color != other and max(abs((color >> s & 255) - (other >> s & 255)) for s in (0, 8, 16)) > SHADE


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
    for index, item in enumerate(items[1:], 1):
        if isinstance(item, Block) or item.box.y0 < FOOT * page.height or item.kind in ("caption", "heading"):
            tail = []
        elif (tail and same_size(item.style, tail[0].style)) or _starts_notes(item, items[index - 1], body, rules):
            tail.append(item)
        else:
            tail = []
        if tail and (index + 1 == len(items) or items[index + 1].box.y0 < item.box.y0):
            x0, _, x1, y1 = item.box
            if not any(other.box.y0 > y1 and other.box.x0 < x1 and other.box.x1 > x0 for other in items):
                for note in tail:
                    note.kind = "footnote"
            tail = []


def _starts_notes(item: Paragraph, before: Item, body: Style, rules: list[Rule]) -> bool:
    x0, y0, _, _ = item.box
    size, larger = item.style.size, body.size
    marked = bool(NOTE_MARK.match(item.text))
    raised = marked and item.lines[0].words[0].size < 0.85 * size
    if before.box.y0 > y0 or before.kind == "heading":
        return False
    if isinstance(before, Paragraph):
        if same_size(before.style, item.style) and not raised and _gap(before, item) < size:
            return False
        larger = max(larger, before.style.size if len(before.lines) > 2 else 0)
    top = max(before.box.y1, y0 - 2 * size)
    ruled = any(top < rule.at < y0 + 2 and abs(rule.start - x0) < 4 * size for rule in rules)
    return (size < SMALLER * larger) + marked + raised + ruled >= 2
