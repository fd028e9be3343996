"""Paragraphs that run on into the next column, past any figure, table or footnote in between."""

from pdflake.core.text.lines import is_cjk
from pdflake.engine.layout.kinds import Item
from pdflake.engine.layout.lines import same_size
from pdflake.engine.layout.paragraphs import Paragraph
from pdflake.engine.layout.patterns import ENUMERATOR, SECTION_NUMBER, ends_sentence

FLOATS = frozenset({"table", "figure", "caption", "footnote"})
# The most short lines of other text, such as a figure's labels, that may lie between the two halves.
MOST_SKIPPED = 3
# In font sizes: a heading shorter than this had no need of a second line.
LONG_HEADING = 18
# In font sizes: two headings are never as close as this, or twice this if they have one style.
CLOSE = 0.3


def rejoin(items: list[Item]) -> list[Item]:
    """The items with broken paragraphs whole again, and with the footnotes last."""
    result: list[Item] = []
    tables = [item.box for item in items if item.kind == "table"]
    open_at, tail, skipped = 0, None, 0
    for item in items:
        over = result[-1] if result else None
        if isinstance(over, Paragraph) and isinstance(item, Paragraph) and _one_heading(over, item):
            result[-1] = Paragraph(over.lines + item.lines, kind="heading", level=over.level)
            continue
        if item.kind == "code":  # a listing is part of the sentence around it, and must keep its place
            tail = None
        elif isinstance(item, Paragraph) and item.kind not in FLOATS:
            head = result[open_at] if tail else None
            if tail and isinstance(head, Paragraph) and _runs_on(tail, item, result[open_at + 1 :]):
                # What heads the next column, level with or above the paragraph's start, is read before it.
                passed = result[open_at + 1 :]
                earlier = [other for other in passed if other.kind in FLOATS and other.box.y1 <= head.box.y0]
                later = [other for other in passed if not any(other is one for one in earlier)]
                whole = Paragraph(head.lines + item.lines, item.full, head.kind)
                if any(whole.box.overlap(table) for table in tables):
                    whole.box = head.box
                result[open_at:] = [*earlier, whole, *later]
                open_at += len(earlier)
                tail, skipped = item, 0
                continue
            if tail and item.kind != "heading" and not same_size(tail.style, item.style) and skipped < MOST_SKIPPED:
                skipped += 1
            else:
                open_at, tail, skipped = len(result), item if item.kind != "heading" else None, 0
        result.append(item)
    return sorted(result, key=lambda item: item.kind == "footnote")


def _one_heading(over: Paragraph, under: Paragraph) -> bool:
    """A heading is often broken by hand, as two paragraphs: a long one, or one whose lines are set close."""
    gap = (under.box.y0 - over.box.y1) / over.style.size
    is_long = over.style == under.style and over.box.width > max(LONG_HEADING * over.style.size, under.box.width)
    return (
        over.kind == under.kind == "heading"
        and (over.style.size, over.level) == (under.style.size, under.level)
        and -CLOSE < gap < (1 if is_long else 2 * CLOSE if over.style == under.style else CLOSE)
        and not (ends_sentence(over.text) or SECTION_NUMBER.match(under.text) or ENUMERATOR.match(under.text))
    )


def _runs_on(before: Paragraph, after: Paragraph, passed: list[Item]) -> bool:
    last, first = before.lines[-1], after.lines[0]
    if after.kind != "paragraph" or last.tabbed or first.tabbed or not same_size(last.style, first.style):
        return False
    next_column = first.middle < last.middle - last.size
    # Within one column, what follows a table is its note or a new thought.
    interrupted = bool(passed) and not any(item.kind == "table" for item in passed)
    if not (next_column or interrupted) or ends_sentence(last.text) or last.box.width < 8 * last.size:
        return False
    if first.text[0].islower():
        return True
    indented = len(after.lines) > 1 and first.box.x0 > after.lines[1].box.x0 + first.size / 2
    prose = len(before.lines) > 1 and (len(after.lines) > 1 or ends_sentence(first.text) or is_cjk(first.text[0]))
    return next_column and before.full and prose and not indented and last.style[2:] == first.style[2:]
