"""What stands around a table and bears on its figures: its title and unit line, and the document's own conventions."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import fold
from pdflake.core.types import FURNITURE, Block, Document, Page, Table
from pdflake.engine.facts.periods import UNKNOWN, Period, read_clues, resolve
from pdflake.engine.facts.units import currencies_in, has_scale, read_units, unit_line
from pdflake.engine.facts.vocabulary import listed, meaning, words

# A statement's title, date, company, unit line and "unaudited" take at most this many blocks.
BLOCKS_ABOVE = 7
# In characters: a longer block is a paragraph, of which only the last sentence leads to the table.
LONGEST_TITLE = 200
# A document says which period it reports on within this many pages, and this many characters of each.
COVER_PAGES, COVER_TEXT = 3, 2500
# In a document of this many pages or fewer, such as an invoice, to name a currency is to declare it.
SHORT_DOCUMENT = 3
# In characters: the room for a currency's name after the words that declare it.
NAME_REACH = 24
# In characters: how much of a document is searched for the names of currencies.
NAMES_SAMPLE = 200_000

SENTENCE_END = re.compile(r"(?<=[a-zа-я\d)]{2}\.) (?=[A-ZА-Я])|(?<=[。；])")
FULL_STOP = re.compile(r"(?:[a-zа-я\d)]{4}\.|。)$")


class Surroundings(NamedTuple):
    lead: list[str]  # the lines that lead to the table, the nearest first
    unit_line: str | None  # its own
    standing: str | None  # a unit statement for its whole page, or for all the tables that follow


class Conventions:
    """What holds throughout a document. Each thing is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._declared: dict[str, str | None] = {}

    @cached_property
    def report(self) -> Period:
        """The period that the document reports on, from the start of the financial year where that is known."""
        for page in self._document.pages[:COVER_PAGES]:
            text = fold(" ".join(block.text for block in page.blocks)[:COVER_TEXT])
            for title in words("report_title").finditer(text):
                clues = read_clues(title[0])
                period = resolve(clues, (), UNKNOWN)
                if period.end:
                    return Period(period.end, period.end.month if clues.is_calendar else period.months)
        return UNKNOWN

    @cached_property
    def currency(self) -> str | None:
        """The currency that the document says its figures are in."""
        votes = Counter(
            code
            for text in self._hinted
            for found in words("declares").finditer(text)
            for code in currencies_in(text[found.end() : found.end() + NAME_REACH])[:1]
            if code not in SHARED
        )
        ranked = votes.most_common(2)
        return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None

    @cached_property
    def states_scales(self) -> bool:
        return any(map(has_scale, self._hinted))

    def declared_for(self, sign: str) -> str | None:
        """What a shared sign stands for here, if the document shows it."""
        if sign not in self._declared:
            self._declared[sign] = self._find_declared(sign)
        return self._declared[sign]

    def _find_declared(self, sign: str) -> str | None:
        """A long report names many currencies, so there a sign leaves its usual meaning only if that is declared."""
        codes, usual = SHARED[sign], currency_code(sign)
        is_short = self._document.page_count <= SHORT_DOCUMENT
        if usual and not is_short and self.currency not in set(codes) - {usual}:
            return None
        text = fold(" ".join(block.text for block in self._document.blocks)[:NAMES_SAMPLE])
        named = Counter(code for code in currencies_in(text) if code in codes)
        if self.currency in codes and (not usual or named[self.currency] > named[usual]):
            return self.currency
        if len(named) == 1 and (is_short or not usual):
            return next(iter(named))
        return by_script if not (named or usual) and (by_script := meaning("scripts", text)) in codes else None

    @cached_property
    def hinted(self) -> dict[int, Block]:
        """The few blocks that may state a convention, by their `id`."""
        pages = (page for page in self._document.pages if _has_hint("\n".join([block.text for block in page.blocks])))
        return {id(block): block for page in pages for block in page.blocks if _has_hint(block.text)}

    @cached_property
    def _hinted(self) -> list[str]:
        return [fold(block.text) for block in self.hinted.values()]


def surroundings(document: Document, conventions: Conventions) -> Iterator[tuple[Table, Surroundings]]:
    """Each table once, in reading order."""
    seen: set[int] = set()
    standing = None
    above: list[Block] = []
    for page in document.pages:
        for block in page.blocks:
            if table := block.table:
                if id(table) not in seen:
                    seen.add(id(table))
                    lead = _lead(above, table)
                    own = _own_unit_line(lead, table)
                    yield table, Surroundings(lead, own, _page_unit_line(page) or standing)
                above = []
                continue
            if block.text and block.kind not in FURNITURE:
                above.append(block)
                standing = None if standing and words("scope_end").match(block.text[:20].lower()) else standing
            if id(block) in conventions.hinted:
                standing = _standing_statement(block.text) or standing


def _lead(above: list[Block], table: Table) -> list[str]:
    lead = []
    for block in reversed(above[-BLOCKS_ABOVE:]):
        text = " ".join(block.text.split())
        if len(text) <= LONGEST_TITLE and not FULL_STOP.search(text):
            lead.append(text)
            continue
        last = next((sentence for sentence in reversed(SENTENCE_END.split(text)) if sentence), "")
        if not FULL_STOP.search(last) or words("points_to_table").search(fold(last)):
            lead.append(last)
        break
    if table.caption and not any(text in table.caption for text in lead):
        lead.append(table.caption)
    return lead


def _own_unit_line(lead: list[str], table: Table) -> str | None:
    """A line with a scale wins over a nearer one that only names the currency."""
    lines = [line for text in lead if (line := unit_line(text))]
    for note in (table.notes or "").split("\n") if not lines and table.notes else ():
        if words("standing").search(fold(note)) and (line := unit_line(note)):
            lines.append(line)
    return next((line for line in lines if (units := read_units(line)) and units.is_final), lines[0] if lines else None)


def _page_unit_line(page: Page) -> str | None:
    """A scale in brackets in the page's running header or its title holds for all its tables."""
    for block in page.blocks[:BLOCKS_ABOVE]:
        if block.table or len(block.text) > LONGEST_TITLE or block.text.endswith((":", "：", ".")):
            break
        line = unit_line(block.text) if "(" in block.text or block.kind == "header" else None
        if line and has_scale(fold(line)):
            return line
    return None


def _standing_statement(text: str) -> str | None:
    """A unit statement that holds for all the tables after it, such as "(Tabular dollars in millions)"."""
    for sentence in SENTENCE_END.split(" ".join(text.split())):
        folded = fold(sentence)
        if words("standing").search(folded):
            line = unit_line(sentence) or (sentence if has_scale(folded) else "")
            if (units := read_units(line)) and units.scale:
                return line
    return None


def _has_hint(text: str) -> bool:
    return any(map(text.lower().__contains__, listed("hints")))
