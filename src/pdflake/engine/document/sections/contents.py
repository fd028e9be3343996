"""The printed table of contents. Its entries are not headings, but they say which later lines are."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pdflake.core.types import FURNITURE, Block, Page
from pdflake.engine.document.sections.schemes import NAMED, keys_of, number_of

# A contents page is among this many at the front, or in this share of a long document, and has this many entries.
FRONT_PAGES, FRONT_SHARE, FEWEST_ENTRIES = 8, 0.1, 3
# A line with more characters than this is neither an entry nor a heading.
LONGEST_TITLE = 300
# A list of parts or chapters has this many, in this share of its page's lines.
FEWEST_DIVISIONS, DIVISIONS_SHARE = 4, 0.2

TITLE = re.compile(
    r"(?i)(?:tableof)?contents?|index|目录|目錄|目次|содержание|оглавление|inhalt(?:sverzeichnis)?|sommaire"
)
_LEADER = re.compile(r"\s*(?:[.·…_-] ?){4,}\s*(?:\d{1,4}|[ivxl]+\b)?\s*")
# Dots also lead to the blanks of a form and to a statement's amounts, so a page's number must end the line.
_DOTS_TO_PAGE = re.compile(r"(?m)(?:[.·…_-] ?){4}\s*(?:\d{1,3}|[ivxl]+)$")
_PAGE = re.compile(r"\s+\d{1,4}$")

Recurs = Callable[[str], bool]


@dataclass(slots=True)
class Contents:
    title: Block | None = None
    entries: list[Block] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)  # of the titles that it lists


def find_contents(pages: list[Page]) -> Contents:
    contents = Contents()
    front = max(FRONT_PAGES, int(FRONT_SHARE * len(pages)))
    last_pages = functools.cache(lambda: _last_pages(pages))
    for at, page in enumerate(pages):
        body = [block for block in page.blocks if block.kind not in FURNITURE]
        title = _title(page, pages[at + 1 : at + 3]) if at < front else None

        def recurs(title: str, at: int = at) -> bool:
            return any(last_pages().get(key, 0) > at for key in keys_of(title))

        if title and not contents.entries:
            body = [block for block in body if block is not title and block.box.y1 > title.box.y0]
            entries = _entries(body, recurs) or _paged_entries(body)
        elif _lists_divisions(body, recurs):
            # A part may open with a list of its own chapters.
            opens = body[0].kind == "heading" and not recurs(body[0].text)
            title, entries = None, _entries(body[opens:], recurs)
        else:
            title, entries = None, _entries(body, None) if at < front else []
        if entries:
            contents.title = contents.title or title
            contents.entries += entries
        elif contents.entries:
            front = 0
    titles = [title for block in contents.entries for title in _titles(block)]
    contents.keys = {key for title in titles for key in keys_of(title)}
    return contents


def _title(page: Page, following: list[Page]) -> Block | None:
    """At the very top it can pass for a running header, but that one is a link, which the next pages have too."""
    titles = [block for block in page.blocks if TITLE.fullmatch("".join(block.text.split()))]
    links = {block.text for later in following for block in later.blocks if block.kind == "header"}
    stressed = (b for b in titles if b.kind == "header" and b.bold and b.text.isupper() and b.text not in links)
    return next((block for block in titles if block.kind not in FURNITURE), None) or next(stressed, None)


def _last_pages(pages: list[Page]) -> dict[str, int]:
    """The index of the last page on which each short text is a block of the body."""
    return {
        key: at
        for at, page in enumerate(pages)
        for block in page.blocks
        if 0 < len(block.text) < LONGEST_TITLE and block.kind not in FURNITURE
        for key in keys_of(block.text)
    }


def _lists_divisions(body: list[Block], recurs: Recurs) -> bool:
    """With no title and no dots, the contents are still a page that is mostly parts or chapters which come later."""
    if not any(NAMED.match(block.text) for block in body):
        return False
    lines = [line for block in body for line in _text(block).split("\n") if any(map(str.isalpha, line))]
    named = [line for line in lines if NAMED.match(line)]
    if len(named) < max(FEWEST_DIVISIONS, DIVISIONS_SHARE * len(lines)):
        return False
    return 2 * sum(recurs(_PAGE.sub("", line)) for line in named) >= len(named)


def _entries(body: list[Block], recurs: Recurs | None) -> list[Block]:
    """The blocks down to the last that lists a title: with dots and a page, or one that `recurs` later."""
    counts = [_count_entries(block, recurs) for block in body]
    listing = [block for block, count in zip(body, counts, strict=True) if count]
    if sum(counts) < FEWEST_ENTRIES:
        return []
    top, bottom = min(block.box.y0 for block in listing), max(block.box.y1 for block in listing)
    if recurs:
        return [block for block in body if block.box.y0 < bottom]
    # Chapters often go without dots, and may stand before the first entry that has them, or after the last.
    return [block for block in body if (block.box.y0 < bottom and block.box.y1 > top) or _PAGE.search(block.text)]


def _paged_entries(body: list[Block]) -> list[Block]:
    """With no dots and no later pages to go by, most blocks of the contents still end in pages that go up."""
    paged = [(at, int(end[0])) for at, block in enumerate(body) if (end := _PAGE.search(_text(block)))]
    rising = sum(a < b for (_, a), (_, b) in pairwise(paged))
    is_listing = rising >= max(FEWEST_ENTRIES, len(paged) / 2) and 2 * len(paged) > len(body)
    return body[: paged[-1][0] + 1] if is_listing else []


def _count_entries(block: Block, recurs: Recurs | None) -> int:
    if dotted := len(_DOTS_TO_PAGE.findall(_text(block))):
        return dotted
    return sum(map(recurs, _titles(block))) if recurs else 0


def _text(block: Block) -> str:
    if not block.table:
        return block.text
    rows = groupby(block.table.cells, lambda cell: cell.row)
    return "\n".join(" ".join(" ".join(cell.text for cell in row).split()) for _, row in rows)


def _titles(block: Block) -> list[str]:
    """Each entry without its page. An entry may be wrapped, so both lines and whole entries are given."""
    text = _text(block)
    parts = {*_LEADER.split(text), *_LEADER.sub("\n", text).split("\n")}
    titles = {_PAGE.sub("", " ".join(part.split())) for part in parts}
    return [title for title in titles if any(map(str.isalpha, title)) and not _is_bare_number(title)]


def _is_bare_number(title: str) -> bool:
    number = number_of(title)
    return bool(number and number.end == len(title))
