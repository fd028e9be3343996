"""What the lines above a table call it."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from pdflake.core.types import FURNITURE, Block, Document, Scope, Statement, Table
from pdflake.engine.document.vocabulary import Wording, may_be_title, wording

# A statement's title, company, date, unit line and "unaudited" take at most this many blocks. A Russian form, more.
BLOCKS_ABOVE, BLOCKS_ABOVE_FORM = 7, 40
# In characters: a longer block is a paragraph.
LONGEST_TITLE = 300
# A statement has at least this many numbers.
FEWEST_FACTS = 4
SUMMARY_HINT = re.compile(r"financial|summary|figures|主要|摘要|概要|показатели", re.I)
# An analyst's estimates are laid out like statements, under years such as 2025E.
FORECAST = re.compile(r"\d\d[EF]\b")
# The anchor of a link may part a title's last letter from its word, as in "Balance Shee t".
PARTED_LETTER = re.compile(r"(?<=[a-zA-Z]{4}) (?=[b-zB-Z]\b)")
# A Russian form has boxes for its codes between its title and its table.
FORM_FIELD = "по ОК"


class Title(NamedTuple):
    statement: Statement | None = None
    scope: Scope | None = None  # if it names one
    is_derived: bool = False  # it heads a summary, a note or an analysis, or is a sentence about a statement
    is_summary: bool = False  # of the whole company's key figures


def titled_tables(document: Document, *, has_cover: bool) -> list[tuple[Table, Title]]:
    """Each table of figures once, in reading order. Empty if nothing suggests that the document has statements."""
    tables = list(_with_lines(document))
    if not (has_cover or any(may_be_title(line) for _, lines, running in tables for line in (*lines, *running))):
        return []
    return [
        (table, Title(is_derived=True) if any(map(FORECAST.search, _own_lines(table))) else _title(lines, running))
        for table, lines, running in tables
    ]


def title_in(line: str) -> Title:
    return _title([line], []) if may_be_title(line) else Title()


def _with_lines(document: Document) -> Iterator[tuple[Table, list[str], list[str]]]:
    """Each table with the lines that may be its title, the nearest first, and with any running headers over it."""
    seen: set[int] = set()
    above: list[Block] = []
    for page in document.pages:
        running = [block.text for block in page.blocks if block.kind == "header"]
        for block in page.blocks:
            table = block.table
            if table and len(table.facts) >= FEWEST_FACTS and FORM_FIELD not in block.text:
                if id(table) not in seen:
                    seen.add(id(table))
                    is_form = any(FORM_FIELD in each.text for each in above[-BLOCKS_ABOVE_FORM:])
                    lead = _lead(above[-(BLOCKS_ABOVE_FORM if is_form else BLOCKS_ABOVE) :])
                    yield table, [*_own_lines(table)[:BLOCKS_ABOVE], *lead, table.caption or ""], running
                above, running = [], []
            elif block.text and block.kind not in FURNITURE:
                above.append(block)


def _own_lines(table: Table) -> list[str]:
    """The text over its first figure. A title may have been read as part of the table."""
    first = table.facts[0].row
    return [cell.text for cell in takewhile(lambda cell: cell.row < first, table.cells) if cell.text]


def _lead(above: list[Block]) -> Iterator[str]:
    """The nearest first."""
    for block in reversed(above):
        if block.table:
            yield from (cell.text for cell in reversed(block.table.cells) if cell.text)
        elif len(block.text) > LONGEST_TITLE:
            return
        else:
            yield block.text


def _title(lines: list[str], running: list[str]) -> Title:
    """A running header counts if no line does: a title may recur on enough pages to be taken for one."""
    hinted = [
        wording(PARTED_LETTER.sub("", line))
        for line in (*lines, *running)
        if len(line) <= LONGEST_TITLE and (may_be_title(line) or SUMMARY_HINT.search(line))
    ]
    for line in hinted:
        if line.has("summary"):
            return Title(is_derived=True, is_summary=True)
        if statement := line.statement():
            return Title(statement, _scope(line, [wording(each) for each in lines]), line.has("no_title"))
    return Title()


def _scope(title: Wording, lines: list[Wording]) -> Scope | None:
    """By the title, or else by the lines around it. Where both scopes are named, there are columns for each."""
    for some in ([title], lines):
        if any(line.has("parent") for line in some):
            return "consolidated" if any(line.has("consolidated") for line in some) else "parent"
        if title.has("consolidated"):
            return "consolidated"
    return None
