"""The lines that stand over a table: its title, the company's name, and those that only qualify the title."""

import functools
import re
from dataclasses import replace
from itertools import groupby
from typing import Literal

from pdflake.core.types import Block, Box, Page
from pdflake.engine.tables.wording import CONTINUED, TICK_BOX, UNIT

LineKind = Literal["statement", "company", "qualifier", "other"]

# In characters: a longer line is prose.
LONGEST_LINE = 130
# A company, a title of two lines, a date, a unit and "unaudited" take at most this many lines.
MOST_LINES = 7
# In points: a statement begins at most this far under the block that holds its title.
STATEMENT_REACH = 110.0

_SUBJECT = r"(?:income|earnings|loss|operations|cash|equity|financial (?:position|condition)|changes|results|profit)"
_STATEMENT = re.compile(
    rf"(?!.*\b(?:notes?|see|in|on|to|of|from|following|our)\b.*\b(?:statements?|sheets?)\b)(?:\S+ ){{0,9}}?"
    rf"(?:statements? of (?:\S+ ){{0,3}}?\(?{_SUBJECT}\b[^.:]{{0,70}}"
    r"(?<!location)(?<!classification)(?<!item)(?<!items)|balance sheets?|profit (?:and|&) loss account"
    rf"|\(?{_SUBJECT}\)?(?: flows?)? statements?)(?: (?:as of|as at|at|for the) .*)?"
    r"|.{0,14}(?:资产负债|資產負債|利润|损益|損益|现金流量|現金流量|权益变动|權益變動|[综綜]合收益)表"
    r"|(?:\w+ ){0,3}(?:бухгалтерский баланс|отч[её]т об? (?:финансов|прибыл|движении д|изменени|совокупн).*)"
    r"(?: на .*)?",
    re.IGNORECASE,
)
_STATEMENT_HINT = re.compile("(?i)statement|sheet|account|表|баланс|отч[её]т")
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
    r"|(?:янва|февра|март|апрел|ию[нл]|август|сентяб|октяб|нояб|декаб)\w*|мая)\b|[年月日度止至第季半截个]"
)
_YEAR_OR_DAY = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d)|[^\W\d]{3}\.? \d\d?\b")


def is_period(text: str) -> bool:
    """Whether all that `text` says is a date or a period, as "2020:" and "Year Ended December 31, 2022" do."""
    return bool(_YEAR_OR_DAY.search(text)) and not any(map(str.isalpha, _PERIOD_WORDS.sub("", _TRAILING.sub("", text))))


@functools.lru_cache(maxsize=4096)  # headings, captions and sections each ask
def kind_of_line(text: str) -> LineKind:
    if not 0 < len(text) <= LONGEST_LINE:
        return "other"
    if _STATEMENT_HINT.search(text) and not text[0].islower() and _STATEMENT.fullmatch(_TRAILING.sub("", text)):
        return "statement"
    is_unit = (unit := UNIT.search(text)) and unit.end() == len(text) and (not unit.start() or "单位" in unit[0])
    if is_unit or _QUALIFIER.fullmatch(text) or TICK_BOX.match(text) or is_period(text):
        return "qualifier"
    return "company" if _COMPANY.fullmatch(text) and not _NOT_COMPANY.search(text) else "other"


def mark_out_statement_titles(page: Page, before: Page | None) -> None:
    """Make a heading of each statement's title, and plain text of the company's name and the other lines beside it.

    Blocks must still have their line breaks.
    """
    tables = [block.box for block in page.blocks if block.table]
    if not tables:
        return
    blocks: list[Block] = []
    titles = []
    for block in page.blocks:
        parts = _parts(block) if _is_over(block, tables) else [block]
        if title := next((part for part in parts if _is_title(part, tables)), None):
            is_repeat = CONTINUED.search(title.text) or (before and any(title.text in b.text for b in before.blocks))
            if block.kind == "header" and is_repeat:
                parts = [block]
            else:
                titles.append(title)
                for part in parts:
                    part.kind, part.level = ("heading", block.level) if part is title else ("paragraph", None)
        blocks += parts if title else [block]
    page.blocks = blocks
    for block in blocks if titles else ():
        is_beside = any(abs(block.box.y0 - title.box.y0) < STATEMENT_REACH / 2 for title in titles)
        if block.kind == "heading" and is_beside and kind_of_line(_flat(block)) in ("company", "qualifier"):
            block.kind, block.level = "paragraph", None


def _flat(block: Block) -> str:
    return block.text.replace("\n", " ")


def _is_over(block: Block, tables: list[Box]) -> bool:
    return block.kind in ("heading", "paragraph", "list_item", "header") and any(
        -block.size < table.y0 - block.box.y1 < STATEMENT_REACH for table in tables
    )


def _is_title(block: Block, tables: list[Box]) -> bool:
    return kind_of_line(_flat(block)) == "statement" and _is_over(block, tables)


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
    if not 1 < len(lines) <= MOST_LINES or not _STATEMENT_HINT.search(text):
        return [lines]
    kinds = [kind_of_line(line) for line in lines]
    for at in range(len(lines) - 1):
        is_wrapped = kinds[at] in ("statement", "other") and kinds[at + 1] == "other"
        if is_wrapped and kind_of_line(" ".join(lines[at : at + 2])) == "statement":
            kinds[at] = kinds[at + 1] = "statement"
    if any(kind == "other" and line.endswith((".", ":")) for kind, line in zip(kinds, lines, strict=True)):
        return [lines]  # a sentence that names a statement
    groups = groupby(zip(kinds, lines, strict=True), lambda pair: pair[0] == "statement")
    return [[line for _, line in group] for _, group in groups]
