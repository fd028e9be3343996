"""What the lines above a table call it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pdflake.core.types import FURNITURE, Block, Document, Scope, Statement, Table
from pdflake.engine.facts.filings.vocabulary import Wording, wording

# In order of precedence: a "statement of operations and comprehensive income" is the income statement.
STATEMENTS: tuple[Statement, ...] = ("cash_flow", "income", "comprehensive_income", "equity", "balance")
# A statement's title, company, date, unit line and "unaudited" take at most this many blocks. A Russian form, more.
BLOCKS_ABOVE, BLOCKS_ABOVE_FORM = 7, 40
# In characters: a longer block is a paragraph.
LONGEST_TITLE = 300
# A statement has at least this many numbers.
FEWEST_FACTS = 4
# In every title of a statement or a summary. Other lines are not looked at, which spares documents that are no filings.
HINT = re.compile(
    r"statement|balance shee|loss account|financial|summary|figures|[表据要标]|отч[её]т|баланс|показатели", re.I
)
# The anchor of a link may part a title's last letter from its word, as in "Balance Shee t".
PARTED_LETTER = re.compile(r"(?<=[a-zA-Z]{4}) (?=[b-zB-Z]\b)")
FORM_FIELD = re.compile(r"\bпо ОК[А-Я]{2,3}\b")


class Title(NamedTuple):
    statement: Statement | None = None
    scope: Scope | None = None  # if it names one
    is_derived: bool = False  # it heads a summary, a note or an analysis, or is a sentence about a statement
    is_summary: bool = False  # of the whole company's key figures


def titled_tables(document: Document) -> Iterator[tuple[Table, Title]]:
    """Each table of figures once, in reading order."""
    seen: set[int] = set()
    above: list[Block] = []
    for page in document.pages:
        running = [block.text for block in page.blocks if block.kind == "header"]
        is_form = any(FORM_FIELD.search(block.text) for block in page.blocks)
        for block in page.blocks:
            table = block.table
            if (
                table
                and id(table) not in seen
                and len(table.facts) >= FEWEST_FACTS
                and not FORM_FIELD.search(block.text)
            ):
                lead = _lead(above[-(BLOCKS_ABOVE_FORM if is_form else BLOCKS_ABOVE) :])
                yield table, _title([*_own_lines(table), *lead, table.caption or ""], running)
                seen.add(id(table))
                above, running = [], []
            elif table and id(table) in seen:
                above, running = [], []
            elif block.text and block.kind not in FURNITURE:
                above.append(block)


def title_in(line: str) -> Title:
    return _title([line], []) if HINT.search(line) else Title()


def _own_lines(table: Table) -> list[str]:
    """A title may have been read as part of the table."""
    first = table.facts[0].row
    return [cell.text for cell in table.cells if cell.row < first and cell.text][:BLOCKS_ABOVE]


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
        if len(line) <= LONGEST_TITLE and HINT.search(line)
    ]
    for line in hinted:
        if line.has("summary"):
            return Title(is_derived=True, is_summary=True)
        if statement := next((each for each in STATEMENTS if line.is_title_of(each)), None):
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
