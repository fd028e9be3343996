"""Giving cells their values, with the decimal mark settled by column, then table, then document."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, cast

from pdflake.core.text.currencies import SIGNS
from pdflake.core.text.numbers import DASHES, MAX_DECIMALS, NOT_A_NUMBER, Mark, Readings, is_number, readings
from pdflake.core.types import Cell, Document, Finding, Table
from pdflake.engine.facts.vocabulary import meanings, words

# One mark must have this share of the evidence, since a stray "1.2" may be a section number.
AGREEMENT = 0.9
# How much prose is searched for evidence, in characters.
PROSE_SAMPLE = 200_000
# This many common words of one language, or pairs of Chinese characters, show how the document writes numbers.
LANGUAGE_WORDS = 4
# This many kana show that a document is Japanese.
FEWEST_KANA = 5

PROSE_NUMBER = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:,\d{3})+[.,]\d+|\d{1,3}(?:\.\d{3})+,\d+|\d+[.,]\d\d?(?= ?%))")
TELEPHONE = re.compile(r"(?P<country>\+\d{1,3} )?\+?\d[\d ]{5,}")
KANA = re.compile("[ぁ-ゖァ-ヺ]")
NIL = re.compile(rf"(.{{0,8}}?) ?[{re.escape(''.join(sorted(DASHES)))}] ?(.{{0,8}})")
# A number and something in brackets: a note's mark as in 1,573 (1), or a second figure as in 88 (30).
BRACKETED = re.compile(r"(?P<number>.*?[\d)%]) ?(?P<marks>(?:[(\[][^()\[\]]{1,8}[)\]],? ?){1,3})")
NOTE_MARKS = re.compile(r"(?:[(\[](?:[1-9]|[a-hA-H]|\*{1,3}|(?i:note |注) ?\d{0,2})[)\]],? ?)+")
NOTE_START = re.compile(r"(?:^|\. )[(\[]([1-9])[)\]] ?\D")
ARROW = re.compile("[↑↓⬆⬇▲▼▴▾▽]")
# A laboratory marks a result that is outside its reference range with an arrow, or with H or L.
RANGE = re.compile(r"\d[\d.,]* ?(?:[-–—~～]|--|to) ?\d[\d.,]*(?: ?[^\d\s-]\S*)?|[<>≤≥＜＞] ?\d[\d.,]*")
OUT_OF_RANGE = re.compile(rf"{ARROW.pattern}|(?<=\d) ?\(?\*?[HL]\)?$")
FEWEST_RANGES = 2
FALL_AFTER = re.compile("(.*%) ?([↓⬇▼▾▽])")
BARE_FRACTION = re.compile(r"\d\d?/\d\d?")
MIXED_NUMBER = re.compile(r"\d+[ -]\d\d?/\d\d?")

Votes = Counter[Mark]


class Column(NamedTuple):
    marks: list[Mark]  # of the numbers that can be read in one way only
    unsettled: list[tuple[Cell, Readings]]


class Usage:
    """What a document's text shows about how it writes numbers. Each thing is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _prose(self) -> str:
        return " ".join(block.text for block in self._document.blocks)[:PROSE_SAMPLE]

    @cached_property
    def mark(self) -> Mark | None:
        if votes := Counter(mark for number in PROSE_NUMBER.findall(self._prose) if (mark := readings(number).mark)):
            return _winner(votes)
        text = self._prose.lower()
        votes = Counter({cast(Mark, mark): len(each.findall(text)) for mark, each in meanings("decimal_marks").items()})
        return _winner(votes) if votes.total() >= LANGUAGE_WORDS else None

    @cached_property
    def is_japanese(self) -> bool:
        return len(list(islice(KANA.finditer(self._prose), FEWEST_KANA))) == FEWEST_KANA

    @cached_property
    def notes(self) -> set[tuple[int, str]]:
        """The page and number of each note that starts like "(1)"."""
        blocks = ((page.number, block) for page in self._document.pages for block in page.blocks if not block.table)
        return {(page, mark) for page, block in blocks for mark in NOTE_START.findall(block.text)}


def read_values(document: Document) -> None:
    """Set `value` on every cell. Numbers that stay ambiguous are left null, and reported."""
    usage = Usage(document)
    tables = [(table, _read_columns(table, usage)) for table in document.tables]
    if not any(column.unsettled for _, columns in tables for column in columns):
        return
    everywhere = _tally(column for _, columns in tables for column in columns)
    usual = _winner(everywhere) if everywhere else usage.mark
    for table, columns in tables:
        if left := _settle(columns, usual):
            message = (
                f"{len(left)} of the table's numbers, such as {left[0].text}, have no value: "
                "nothing in the document shows whether their separator marks thousands or decimals"
            )
            document.findings.append(Finding("ambiguous_number", "info", message, left[0].page, table.table_id))


def reread_values(document: Document, table: Table, changed: Iterable[Cell]) -> None:
    """Set `value` on some cells of a table that has been read. The others keep theirs, and show the decimal mark."""
    usage, fresh = Usage(document), set(map(id, changed))
    kept = [(cell, as_printed(cell)) for cell in table.cells if id(cell) not in fresh]
    others = (cell for each in document.tables if each is not table for cell in each.cells)
    usual = shown_mark(cell for cell, _ in kept) or shown_mark(others) or usage.mark
    for cell in table.cells:
        cell.value = None
    _settle(_read_columns(table, usage), usual)
    for cell, value in kept:
        cell.value = value


def as_printed(cell: Cell) -> Decimal | None:
    """The cell's value with the decimals that its text has. The lake pads values with zeros."""
    if not cell.value:
        return cell.value if cell.value is None else Decimal(0)
    shortest = Decimal(f"{cell.value:.{MAX_DECIMALS}f}".rstrip("0"))
    return next((each for each in readings(cell.text) if each == cell.value), shortest)


def is_nil(text: str) -> bool:
    """Whether a cell has only a dash where its number would be."""
    found = NIL.fullmatch(text)
    return found is not None and (not found[1] or found[1] in SIGNS) and (found[2] in ("", "%") or found[2] in SIGNS)


def shown_mark(cells: Iterable[Cell]) -> Mark | None:
    read = ((cell.value, readings(cell.text)) for cell in cells if cell.value)
    return _winner(Counter("." if value == point else "," for value, (point, comma) in read if point != comma))


def _settle(columns: list[Column], usual: Mark | None) -> list[Cell]:
    """Set the values that needed a decimal mark, and give the cells for which there is none."""
    if not any(column.unsettled for column in columns):
        return []
    left, of_table = [], _settled(_tally(columns), usual)
    for marks, unsettled in columns:
        mark = _settled(Counter(marks), of_table) if unsettled else None
        for cell, found in unsettled:
            cell.value = found.value(mark)
        left += [] if mark else [cell for cell, _ in unsettled]
    return left


def _settled(votes: Votes, around: Mark | None) -> Mark | None:
    """The mark of a column or a table. One number alone does not overrule what is `around` it: it may be a misprint."""
    return (around or _winner(votes)) if votes.total() == 1 else (_winner(votes) or around)


def _tally(columns: Iterable[Column]) -> Votes:
    return Counter(chain.from_iterable(column.marks for column in columns))


def _winner(votes: Votes) -> Mark | None:
    return next((mark for mark, count in votes.items() if count and count >= AGREEMENT * votes.total()), None)


def _read_columns(table: Table, usage: Usage) -> list[Column]:
    columns: defaultdict[int, list[Cell]] = defaultdict(list)
    texts = "\n".join([cell.text for cell in table.cells]) + "\n"
    telephones = _telephones(table) if "\n+" in texts or words("telephone").search(texts.lower()) else set()
    for cell in table.cells:
        if cell.text and id(cell) not in telephones:
            columns[cell.col].append(cell)
    read = _reader(texts, usage)
    if not ("/" in texts or "H\n" in texts or "L\n" in texts or ARROW.search(texts)):
        return [_read_column(cells, read, usage) for cells in columns.values()]
    has_ranges = sum(bool(RANGE.fullmatch(cell.text)) for cell in table.cells if cell.role == "body") >= FEWEST_RANGES
    return [_read_column(cells, _column_reader(cells, read, has_ranges), usage) for cells in columns.values()]


def _telephones(table: Table) -> set[int]:
    """The `id` of each long number beside or under "Tel.", and of the likes of +7 495 123 with no amount to match."""
    named = [cell for cell in table.cells if words("telephone").fullmatch(cell.text.lower().strip(" .:："))]
    rows, cols = (
        {cell.row for cell in named if cell.role == "body"},
        {cell.col for cell in named if cell.role != "body"},
    )
    amounts = {
        cell.col
        for cell in table.cells
        if not cell.text.startswith("+") and is_number(cell.text) and cell.role == "body"
    }
    return {
        id(cell)
        for cell in table.cells
        if (match := TELEPHONE.fullmatch(cell.text))
        and (cell.row in rows or cell.col in cols or (match["country"] and cell.col not in amounts))
    }


def _column_reader(cells: list[Cell], read: Callable[[str], Readings], has_ranges: bool) -> Callable[[str], Readings]:
    """For what only a column settles: whether an arrow is a sign, and whether 3/4 is a fraction."""
    texts = [cell.text for cell in cells if cell.role == "body"]
    if any(MIXED_NUMBER.fullmatch(text) and any(read(text)) for text in texts):
        return lambda text: read(f"0 {text}" if BARE_FRACTION.fullmatch(text) else text)
    # Every change but 0 has its arrow, and only some results do.
    is_change = not any(any(read(text)) and not ARROW.search(text) for text in texts)
    if has_ranges and not is_change:
        return lambda text: read(OUT_OF_RANGE.sub("", text))
    if is_change and not has_ranges:
        return lambda text: read(FALL_AFTER.sub(r"\2\1", text))
    return read


def _reader(texts: str, usage: Usage) -> Callable[[str], Readings]:
    """An upward triangle is a rise where the table has downward ones too. Otherwise, in Japanese, it is a minus.

    Cr is a credit in a ledger, and elsewhere crores, which are read with the figures that have their own scale.
    """
    if " Cr" in texts and not words("ledger").search(texts.lower()):
        return lambda text: NOT_A_NUMBER if text.endswith((" Cr", " Cr.")) else readings(text)
    if "▼" in texts or "▽" in texts:
        return lambda text: readings(text.replace("△", "▲"))
    if "▲" in texts and usage.is_japanese:
        return lambda text: readings(text.replace("▲", "△"))
    return readings


def _read_column(cells: list[Cell], read: Callable[[str], Readings], usage: Usage) -> Column:
    """Set the values that need no more evidence."""
    numbers: list[tuple[Cell, Readings]] = []
    others = []
    for cell in cells:
        if (found := read(cell.text)) is not NOT_A_NUMBER:
            numbers.append((cell, found))
        elif cell.role == "body":
            others.append(cell)
    if not others:
        return _set_certain(numbers, set())
    numbers += _with_note_marks(others, len(numbers), read, usage)
    code_lengths = {len(cell.text) for cell in others if cell.text.isdecimal()}
    dashes = [cell for cell in others if is_nil(cell.text)]
    if dashes and len(others) - len(dashes) <= len(numbers) and (numbers or dashes[0].col) and not code_lengths:
        for cell in dashes:
            cell.value = Decimal(0)
    return _set_certain(numbers, code_lengths)


def _set_certain(numbers: list[tuple[Cell, Readings]], code_lengths: set[int]) -> Column:
    marks: list[Mark] = []
    unsettled = []
    for cell, found in numbers:
        point, comma = found
        if point is None or comma is None:
            cell.value = comma if point is None else point
            marks.append("," if point is None else ".")
        elif point != comma:
            unsettled.append((cell, found))
        elif not (len(cell.text) in code_lengths and len(cell.text) > 2):  # 600519 under 000059 is a code too
            cell.value = point
    return Column(marks, unsettled)


def _with_note_marks(
    cells: list[Cell], plain: int, read: Callable[[str], Readings], usage: Usage
) -> list[tuple[Cell, Readings]]:
    """The numbers among `cells` that have a note's mark after them. The column has `plain` numbers with none.

    A digit is a mark if the page has that note, or if few cells have one and the number is not a small count.
    """
    split = [(cell, BRACKETED.fullmatch(cell.text)) for cell in cells if cell.text[-1] in ")]" and len(cell.text) < 40]
    if not split:
        return []
    bracketed = [(cell, match) for cell, match in split if match and read(match["number"]) is not NOT_A_NUMBER]
    has_second_figures = not all(NOTE_MARKS.fullmatch(match["marks"]) for _, match in bracketed)

    def is_marked(cell: Cell, number: str, marks: str) -> bool:
        if not marks[1].isdigit():
            return NOTE_MARKS.fullmatch(marks) is not None
        is_noted = (cell.page, marks[1]) in usage.notes or (cell.page + 1, marks[1]) in usage.notes
        is_amount = plain > len(bracketed) and re.search(r"\d[,. ]\d{3}|[$€£¥]", number) is not None
        return not has_second_figures and (is_noted or is_amount)

    return [(cell, read(match["number"])) for cell, match in bracketed if is_marked(cell, *match.groups())]
