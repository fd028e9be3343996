"""Giving cells their values, with the decimal mark settled by column, then table, then document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from pdflake.model import Cell, Document, Finding, Table
from pdflake.text.numbers import DASHES, NOT_A_NUMBER, Mark, Readings, readings

# One mark must have this share of the evidence, since a stray "1.2" may be a section number.
AGREEMENT = 0.9
# How much prose is searched for evidence, in characters.
PROSE_SAMPLE = 200_000
# This many common words of one language, or pairs of Chinese characters, show how the document writes numbers.
LANGUAGE_WORDS = 12

PROSE_NUMBER = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:,\d{3})+[.,]\d+|\d{1,3}(?:\.\d{3})+,\d+|\d+[.,]\d\d?(?= ?%))")
LANGUAGES: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"\b(?:the|and|of|for|with|from|to|total)\b|[\u4e00-\u9fff]{2}", re.IGNORECASE),
    ",": re.compile(r"\b(?:и|в|на|по|для|der|und|les|des|del|los|het|och)\b", re.IGNORECASE),
}

Votes = Counter[Mark]


class Column(NamedTuple):
    votes: Votes  # of the numbers that can be read in one way only
    unsettled: list[Cell]


def read_values(document: Document) -> None:
    """Set `value` on every cell. Numbers that stay ambiguous are left null, and reported."""
    tables = [(table, _read_columns(table)) for table in document.tables]
    everywhere = _tally(column for _, columns in tables for column in columns)
    if not any(column.unsettled for _, columns in tables for column in columns):
        return
    usual = _winner(everywhere) if everywhere else _prose_mark(document)
    for table, columns in tables:
        left, of_table = [], _settled(_tally(columns), usual)
        for votes, cells in columns:
            mark = _settled(votes, of_table) if cells else None
            for cell in cells:
                cell.value = readings(cell.text).value(mark)
            left += [] if mark else cells
        if left:
            message = (
                f"{len(left)} of the table's numbers, such as {left[0].text}, have no value: "
                "nothing in the document shows whether their separator marks thousands or decimals"
            )
            document.findings.append(Finding("ambiguous_number", "info", message, left[0].page, table.table_id))


def _settled(votes: Votes, around: Mark | None) -> Mark | None:
    """The mark of a column or a table. One number alone does not overrule what is `around` it: it may be a misprint."""
    return (around or _winner(votes)) if votes.total() == 1 else (_winner(votes) or around)


def _tally(columns: Iterable[Column]) -> Votes:
    votes: Votes = Counter()
    for column in columns:
        votes.update(column.votes)
    return votes


def _read_columns(table: Table) -> list[Column]:
    columns: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in table.cells:
        if cell.text:
            columns[cell.col].append(cell)
    return [_read_column(cells) for cells in columns.values()]


def _read_column(cells: list[Cell]) -> Column:
    """Set the values that need no more evidence."""
    numbers: list[tuple[Cell, Readings]] = []
    dashes, code_lengths, words = [], set(), 0
    for cell in cells:
        if (found := readings(cell.text)) is not NOT_A_NUMBER:
            numbers.append((cell, found))
        elif cell.role != "body":
            continue
        elif cell.text.lstrip("$€£¥ ") in DASHES:
            dashes.append(cell)
        elif cell.text.isdecimal():
            code_lengths.add(len(cell.text))
        else:
            words += 1
    if dashes and words <= len(numbers) and (numbers or dashes[0].col) and not code_lengths:
        for cell in dashes:
            cell.value = Decimal(0)
    marks: list[Mark] = []
    unsettled = []
    for cell, (point, comma) in numbers:
        if point is None or comma is None:
            cell.value = comma if point is None else point
            marks.append("," if point is None else ".")
        elif point != comma:
            unsettled.append(cell)
        elif not (len(cell.text) in code_lengths and len(cell.text) > 2):  # 600519 under 000059 is a code too
            cell.value = point
    return Column(Counter(marks), unsettled)


def _winner(votes: Votes) -> Mark | None:
    return next((mark for mark, count in votes.items() if count and count >= AGREEMENT * votes.total()), None)


def _prose_mark(document: Document) -> Mark | None:
    text = " ".join(block.text for block in document.blocks)[:PROSE_SAMPLE]
    if votes := Counter(mark for number in PROSE_NUMBER.findall(text) if (mark := readings(number).mark)):
        return _winner(votes)
    votes = Counter({mark: len(words.findall(text)) for mark, words in LANGUAGES.items()})
    return _winner(votes) if votes.total() >= LANGUAGE_WORDS else None
