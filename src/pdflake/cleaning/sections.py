"""The levels of headings, and the path of headings above each block."""

import re
from collections import defaultdict

from pdflake.layout.patterns import SECTION_NUMBER
from pdflake.model import Block, Bookmark, Document

DEEPEST = 6
# Sizes within this ratio of each other are one size of heading.
SAME_SIZE = 1.06
# How numbering schemes nest where size does not tell.
SCHEMES = {"part": 0, "roman": 1, "cjk": 1, "cjk_bracket": 2, "plain": 3, "dotted": 3, "bracket": 8}
UNNUMBERED = 3
LONGEST_TITLE = 300  # characters

_NOT_LETTERS = re.compile(r"[\W_]+")

Look = tuple[int, int, bool]


def set_sections(document: Document) -> None:
    _follow_outline(document)
    _set_levels([block for block in document.blocks if block.kind == "heading"])
    path: list[Block] = []
    section = ""
    for block in document.blocks:
        if block.kind == "heading":
            path = [above for above in path if (above.level or 0) < (block.level or 0)]
            block.section = " > ".join(above.text for above in path)
            path.append(block)
            section = " > ".join(above.text for above in path)
        elif block.kind not in ("header", "footer", "watermark"):
            block.section = section


def _follow_outline(document: Document) -> None:
    """A block that a bookmark names is a heading of the bookmark's level, whatever it looks like."""
    marks: dict[int | None, list[Bookmark]] = defaultdict(list)
    for mark in document.outline:
        marks[mark.page].append(mark)
    for page in document.pages:
        if page.number not in marks:
            continue
        levels = {key: mark.level for mark in marks[page.number] for key in _keys(mark.title)}
        for block in page.blocks:
            if block.kind in ("heading", "paragraph", "list_item") and len(block.text) < LONGEST_TITLE:
                whole, bare = _keys(block.text)
                if level := levels.get(whole) or (levels.get(bare) if block.kind == "heading" else None):
                    block.kind, block.level = "heading", level


def _keys(title: str) -> tuple[str, str]:
    """A title's letters and digits, with and without its number."""
    number = SECTION_NUMBER.match(title)
    whole = _NOT_LETTERS.sub("", title).casefold() or title
    return whole, (number and _NOT_LETTERS.sub("", title[number.end() :]).casefold()) or whole


def _set_levels(headings: list[Block]) -> None:
    """A heading with no level takes that of others that look like it, or the next below those that outrank it."""
    ranks, rank, top = {}, 0, float("inf")
    for size in sorted({block.size for block in headings}, reverse=True):
        if size * SAME_SIZE < top:
            rank, top = rank + 1, size
        ranks[size] = rank
    looks = [(ranks[block.size], _scheme(block.text), not block.bold) for block in headings]
    known = defaultdict(list)
    for block, look in zip(headings, looks, strict=True):
        if block.level:
            known[look].append(block.level)
    levels: dict[Look, int] = {}
    level = 0
    for look in sorted(set(looks)):
        level = max(set(known[look]), key=known[look].count) if known[look] else min(level + 1, DEEPEST)
        levels[look] = level
    for block, look in zip(headings, looks, strict=True):
        block.level = block.level or levels[look]


def _scheme(text: str) -> int:
    number = SECTION_NUMBER.match(text)
    if not number or not number.lastgroup:
        return UNNUMBERED
    return SCHEMES[number.lastgroup] + (number["dotted"] or "").count(".")
