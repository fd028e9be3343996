"""The lines that stand over a table: its title, the company's name, and those that only qualify the title."""

import functools
import math
import re
from dataclasses import replace
from itertools import groupby, product
from typing import Literal

from pdflake.core.types import Block, BlockKind, Box, Page
from pdflake.engine.document.vocabulary import may_be_title, wording
from pdflake.engine.tables.wording import TICK_BOX, UNIT

LineKind = Literal["statement", "notes", "company", "qualifier", "other"]

# In characters: a longer line is prose.
LONGEST_LINE = 130
# A company, a title of two lines, a date, a unit and "unaudited" take at most this many lines.
MOST_LINES = 7
LONGEST_BLOCK = 320  # characters
# In points: a statement begins at most this far under the block that holds its title.
STATEMENT_REACH = 110.0
# The notes' title runs within this share of the page from its top, and is printed again within this many pages.
TOP, NOTES_STEP = 0.18, 20

_MISTAKEN = ("heading", "paragraph", "list_item", "header")
# Of a sentence or a list, and not of a title or its number.
_PUNCTUATION = re.compile(r"[.:：]$|[。；;]|\D{4}、")
_NOTES = re.compile(
    r"(?i)notes to (?:the )?(?:[\w()]+ ){0,4}(?:financial statements|accounts)|(?:合并)?财务报表附注"
    r"|(?:примечания|пояснения) к (?:\w+ ){1,5}отч[её]тности"
)
_TRAILING = re.compile(r"(?i)(?:[\s,–—-]*(?:[(（][^()（）]*[)）]|unaudited|continued))+$")
_COMPANY = re.compile(
    r"(?i)(?:[^\s:]+ ){1,7}(?:inc|incorporated|corp|corporation|co|company|companies|plc|ltd|limited|llc|l\.?p|ag|gmbh"
    r"|n\.v|s\.a|subsidiaries)\.?|(?:编制单位[:：])?\w{2,30}有限(?:责任)?公司|[опз]?ао [«\"].*|ооо [«\"].*"
)
_NOT_COMPANY = re.compile(r"(?i)\b(?:in|by|for|to|from|with|parent|total)\b|^\W*\d+[.)、]")
_QUALIFIER = re.compile(r"(?i)(?:[(（\[][^()（）]*[)）\]]\s*)+|(?:un|not )audited|编制单位.*")
# The words that a date or a period is made of, less the months' names.
_PERIOD_WORDS = re.compile(
    r"(?i)\b(?:for|the|as|of|at|and|to|from|through|end(?:ed|ing)|fiscal|financial|fy|years?|quarters?|months?|weeks?"
    r"|periods?|half|first|second|third|fourth|three|six|nine|twelve|thirteen|date|q[1-4]|h[12]"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?|за|на|по|состоянию|год[а]?|гг?|месяц\w*|квартал|полугодие|закончивш\w+"
    r"|(?:янва|февра|март|апрел|ию[нл]|август|сентяб|октяб|нояб|декаб)\w*|мая)\b|[年月日度止至第季半截个末初]"
)
_NO_DATE = re.compile(r"[^\W\d_]|\d,\d{3}\b|\d{5}|[$%]")
_YEAR_OR_DAY = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d)|[^\W\d]{3}\.? \d\d?\b")


def is_period(text: str) -> bool:
    """Whether all that `text` says is a date or a period, as "2020:" and "Year Ended December 31, 2022" do."""
    if len(text) > LONGEST_LINE or not _YEAR_OR_DAY.search(text):
        return False
    return not _NO_DATE.search(_PERIOD_WORDS.sub("", _TRAILING.sub("", text)))


@functools.lru_cache(maxsize=4096)  # headings, captions and sections each ask
def kind_of_line(text: str) -> LineKind:
    if not 0 < len(text) <= LONGEST_LINE:
        return "other"
    if may_be_title(text) and not text[0].islower():
        bare = _TRAILING.sub("", text)
        if _NOTES.fullmatch(bare):
            return "notes"
        if _is_statement_title(bare):
            return "statement"
    is_unit = (unit := UNIT.search(text)) and unit.end() == len(text) and (not unit.start() or "单位" in unit[0])
    if is_unit or _QUALIFIER.fullmatch(text) or TICK_BOX.match(text) or is_period(text):
        return "qualifier"
    return "company" if _COMPANY.fullmatch(text) and not _NOT_COMPANY.search(text) else "other"


def _is_statement_title(text: str) -> bool:
    line = wording(text)
    return bool(line.statement()) and not (
        line.has("no_title") or line.has("beyond_title") or _PUNCTUATION.search(text)
    )


def mark_out_statement_titles(pages: list[Page]) -> None:
    """Make a heading of the title of each statement and of the notes, and plain text of the lines that go with it.

    Where the notes' title is printed again, it is a running header. Blocks must still have their line breaks.
    """
    printed: dict[str, int] = {}  # the last page of each title
    for page in pages:
        tables = [block.box for block in page.blocks if block.table]
        blocks: list[Block] = []
        titles = []
        for block in page.blocks:
            if not (len(block.text) < LONGEST_BLOCK and block.kind in _MISTAKEN and may_be_title(block.text)):
                blocks.append(block)
                continue
            parts = _parts(block)
            title = next((part for part in parts if _is_title(part, tables, page)), None)
            blocks += parts if title else [block]
            if title:
                name, is_notes = _TRAILING.sub("", _flat(title)).casefold(), kind_of_line(_flat(title)) == "notes"
                is_again = page.number - printed.get(name, -math.inf) <= (NOTES_STEP if is_notes else 1)
                is_running = is_notes and title.box.y0 < TOP * page.height
                # A page by itself has no other to show that what looks like a running header is none.
                stays = block.kind == "header" and (is_again or len(pages) == 1)
                kind: BlockKind = "header" if stays or (is_again and is_running) else "heading"
                printed[name] = page.number
                for part in parts:
                    part.kind = kind if part is title else _beside(kind)
                    part.level = part.level if part.kind == "heading" else None
                titles.append(title)
        page.blocks = blocks
        for title, block in product(titles, blocks):
            is_beside = abs(block.box.y0 - title.box.y0) < STATEMENT_REACH / 2
            if block.kind == "heading" and is_beside and kind_of_line(_flat(block)) in ("company", "qualifier"):
                block.kind, block.level = _beside(title.kind), None


def _beside(title: BlockKind) -> BlockKind:
    return "header" if title == "header" else "paragraph"


def _flat(block: Block) -> str:
    return block.text.replace("\n", " ")


def _is_title(block: Block, tables: list[Box], page: Page) -> bool:
    kind = kind_of_line(_flat(block))
    if kind == "notes":
        return block.bold or block.kind in ("heading", "header") or block.box.y0 < TOP * page.height
    return kind == "statement" and any(-block.size < table.y0 - block.box.y1 < STATEMENT_REACH for table in tables)


def _parts(block: Block) -> list[Block]:
    groups = grouped_lines(block.text)
    if len(groups) == 1:
        return [block]
    parts, pitch, top = [], block.box.height / sum(map(len, groups)), block.box.y0
    for lines in groups:
        parts.append(replace(block, text="\n".join(lines), box=block.box._replace(y0=top, y1=top + pitch * len(lines))))
        top += pitch * len(lines)
    return parts


def grouped_lines(text: str) -> list[list[str]]:
    """The lines of a statement's title, which may take two, apart from those before and after it."""
    lines = text.split("\n")
    if not 1 < len(lines) <= MOST_LINES or not may_be_title(text):
        return [lines]
    kinds = [kind_of_line(line) for line in lines]
    for at in range(len(lines) - 1):
        is_wrapped = kinds[at] in ("statement", "other") and kinds[at + 1] == "other"
        if is_wrapped and kind_of_line(" ".join(lines[at : at + 2])) == "statement":
            kinds[at] = kinds[at + 1] = "statement"
    if any(kind == "other" and line.endswith((".", ":")) for kind, line in zip(kinds, lines, strict=True)):
        return [lines]  # a sentence that names a statement
    groups = groupby(zip(kinds, lines, strict=True), lambda pair: pair[0] in ("statement", "notes"))
    return [[line for _, line in group] for _, group in groups]
