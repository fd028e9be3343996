"""The lines that may be headings."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pdflake.core.text.lines import printed_length
from pdflake.core.types import FURNITURE, Block, Box, Document, Page
from pdflake.engine.document.sections.contents import LONGEST_TITLE, Contents
from pdflake.engine.document.sections.schemes import Number, keys_of, number_of

# The kinds that layout may have given to a heading.
MISTAKEN = frozenset({"heading", "paragraph", "list_item", "header", "caption"})
# Sizes within this ratio of each other are one size. Those from OCR, which names no font, are only estimates.
SAME_SIZE, SAME_SCANNED_SIZE = 1.06, 1.22
# In Latin characters: a title is no longer than this, or than this if it has a name such as "Item 2".
SHORT_TITLE, NAMED_TITLE = 80, 160
# The most characters in a chapter's name. In font sizes: how far beside it and under it its title may be.
LONGEST_NAME, TAB, DROP = 20, 15.0, 3.0
# As shares of the page's width: a centred heading is this near the middle, and this far from the left edge.
OFF_CENTRE, INSET = 0.04, 0.2
# A block's first line was not wrapped if it is shorter than this share of the longest.
UNWRAPPED = 0.7
# What opens a line of answers under a heading of a form.
TICKS = frozenset("√✓✔□☐☑☒")

# As an entry of a table of contents does.
_ENDS_IN_PAGE = re.compile(r"[\s.…]\d{1,3}$")
_AFTER_NUMBER = re.compile(r"(\d\.?\s+)[a-zа-я/.]")
_SENTENCE = re.compile(r"[。；;!?！？]|[.,，]$|[a-zа-я]{3}\. \w")


@dataclass(slots=True, eq=False)
class Heading:
    """A heading, or a line that may yet prove to be one."""

    block: Block
    page: Page
    place: int  # among the blocks of the document's body
    number: Number | None
    declared: int | None = None  # its level in the outline, the tags or a user's strategy
    listed: bool = False  # in the outline or the printed contents
    prose: int = 0  # the blocks of the body before it that are no list items
    series: list["Heading"] = field(default_factory=list, repr=False)  # all that are numbered in turn with it
    parent: "Heading | None" = field(default=None, repr=False)

    @property
    def is_named(self) -> bool:
        return bool(self.number and self.number.is_named)

    @property
    def is_title_like(self) -> bool:
        title = self.block.text[self.number.end if self.number else 0 :].strip()
        if _ENDS_IN_PAGE.search(title):
            return False
        if self.is_named:
            return printed_length(title.partition(" (")[0]) <= NAMED_TITLE and not _SENTENCE.search(
                title.removesuffix(".")
            )
        is_short = printed_length(title) <= SHORT_TITLE and not _SENTENCE.search(title)
        return is_short and any(map(str.isalpha, title)) and not title[0].islower()


def same_size(a: Block, b: Block) -> bool:
    return max(a.size, b.size) <= (SAME_SIZE if a.font else SAME_SCANNED_SIZE) * min(a.size, b.size)


def is_centred(block: Block, page: Page) -> bool:
    x0, _, x1, _ = block.box
    return abs(x0 + x1 - page.width) < 2 * OFF_CENTRE * page.width and x0 > INSET * page.width


def lift_centred_titles(page: Page) -> None:
    """A centred chapter title over short lines can pass for a second column, and be read after them."""
    for title in [block for block in page.blocks if block.kind == "heading" and is_centred(block, page)]:
        number, at = number_of(title.text), next(at for at, block in enumerate(page.blocks) if block is title)
        if number and number.is_named and not page.angle and page.width < page.height:
            before = page.blocks[:at]
            under = [block for block in before if block.box.y0 > title.box.y1 and block.kind not in FURNITURE]
            moved = set(map(id, under))
            page.blocks[: at + 1] = [*(block for block in before if id(block) not in moved), title, *under]


def join_parted_headings(page: Page, running: set[str]) -> None:
    """Give a chapter's name, such as "Chapter 3", the title that stands beside it or right under it.

    `running` are the texts that head several pages.
    """
    for label in [block for block in page.blocks if len(block.text) < LONGEST_NAME and block.kind in MISTAKEN]:
        number = None if label.kind == "header" and label.text in running else number_of(label.text)
        is_name = number and number.is_named and number.end == len(label.text)
        if (is_name or _is_chapter_number(label, page)) and (title := _title_of(label, page.blocks)):
            label.text += " " + title.text
            label.box = Box.around([label.box, title.box])
            if title.kind == "heading":
                label.kind, label.level = "heading", label.level or title.level
                label.font, label.size, label.bold = title.font, title.size, title.bold
            page.blocks = [block for block in page.blocks if block is not title]


def _is_chapter_number(block: Block, page: Page) -> bool:
    """A number by itself that opens the page, in its largest type."""
    if len(block.text) > 2 or not block.text.isdecimal() or block.kind == "header":
        return False
    others = [other for other in page.blocks if other is not block and other.text and other.kind not in FURNITURE]
    return all(other.size < block.size and other.box.y0 >= block.box.y0 for other in others)


def _title_of(label: Block, blocks: list[Block]) -> Block | None:
    others = [b for b in blocks if b.kind in MISTAKEN and 0 < len(b.text) < NAMED_TITLE and not number_of(b.text)]
    beside = [b for b in others if abs(b.box.y0 - label.box.y0) < label.size / 2 and b.box.x0 > label.box.x1]
    if title := next((b for b in beside if same_size(b, label) and b.box.x0 - label.box.x1 < TAB * label.size), None):
        return title
    under = [b for b in others if b.kind == "heading" and 0 <= b.box.y0 - label.box.y1 < DROP * b.size]
    aligned = [b for b in under if b.box.x0 < label.box.x1 and b.box.x1 > label.box.x0]
    return next((b for b in aligned if b.size > label.size or same_size(b, label) or label.text.isdecimal()), None)


def part_stacked_headings(page: Page) -> None:
    """Cut a chapter's title from the lines that were set close around it. Blocks must still have their line breaks."""
    page.blocks = [part for block in page.blocks for part in _parts(block)]


def _parts(block: Block) -> list[Block]:
    if block.kind not in MISTAKEN or "\n" not in block.text:
        return [block]
    lines = block.text.split("\n")
    cuts = sorted({cut for at in range(len(lines)) if _stands_alone(lines, at) for cut in (at, at + 1)})
    if not cuts:
        return [block]
    parts, pitch = [], block.box.height / len(lines)
    for start, stop in pairwise(sorted({0, *cuts, len(lines)})):
        box = block.box._replace(y0=block.box.y0 + pitch * start, y1=block.box.y0 + pitch * stop)
        parts.append(replace(block, text="\n".join(lines[start:stop]), box=box))
        if start and not (block.kind == "heading" and number_of(lines[start])):
            parts[-1].kind, parts[-1].level = "paragraph", None
    return parts


def _stands_alone(lines: list[str], at: int) -> bool:
    """Whether a line is a numbered title that neither goes on from the line before nor into the next."""
    number = number_of(lines[at])
    if not number or not (number.is_named or number.scheme == "一、") or _SENTENCE.search(lines[at][number.end :]):
        return False
    longest = max(map(printed_length, lines))
    before, after = lines[at - 1] if at else "", lines[at + 1] if at + 1 < len(lines) else ""
    opens = not before or _opens_block(before) or printed_length(before) < UNWRAPPED * longest
    opens |= lines[at].isupper() and number.end == len(lines[at]) and not before[-1:].islower()
    is_short = printed_length(lines[at]) < UNWRAPPED * longest and len(lines) > 2 and number.end < len(lines[at])
    return opens and (not after or _opens_block(after) or is_short)


def _opens_block(line: str) -> bool:
    return line[:1] in TICKS or bool(number_of(line))


def find_candidates(document: Document, contents: Contents) -> list[Heading]:
    """The headings that layout found, and every short block that has a number or that the contents list."""
    entries = set(map(id, contents.entries))
    printed = Counter(block.text for block in document.blocks)
    candidates, place, prose = [], 0, 0
    for page in document.pages:
        for block in page.blocks:
            place += block.kind not in FURNITURE
            if id(block) not in entries and _may_be_heading(block, printed):
                number = number_of(block.text) or _number_before_name(block)
                listed = bool(contents.keys) and keys_of(block.text)[0] in contents.keys
                if number or listed or block.kind == "heading":
                    candidates.append(Heading(block, page, place, number, listed=listed, prose=prose))
            prose += block.kind not in FURNITURE and block.kind != "list_item"
    return candidates


def _number_before_name(block: Block) -> Number | None:
    """In a paragraph, "4.1 control" is a quantity. In a heading it is a section, named in small letters."""
    number = number_of(_AFTER_NUMBER.sub(r"\1X", block.text, count=1)) if block.kind == "heading" else None
    return number if number and (number.is_named or len(number.values) > 1) else None


def _may_be_heading(block: Block, printed: Counter[str]) -> bool:
    if block.kind == "header":
        # A title at the very top of its page can pass for a running head, but it is printed once, with no page number.
        return printed[block.text] == 1 and not (block.text[:1].isdigit() or block.text[-1:].isdigit())
    return block.kind in MISTAKEN and 0 < len(block.text) < (math.inf if block.kind == "heading" else LONGEST_TITLE)
