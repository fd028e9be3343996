"""What holds throughout a document: its reporting period and fiscal calendar, and its currency."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import fold
from pdflake.core.types import Block, Document
from pdflake.engine.facts.currencies import currencies_in
from pdflake.engine.facts.fiscal_calendar import UNKNOWN, FiscalCalendar, Period, is_month_end
from pdflake.engine.facts.lines import Panel
from pdflake.engine.facts.periods import DATELIKE, Clues, read_clues, resolve
from pdflake.engine.facts.vocabulary import listed, meaning, words

# A document says which period it reports on within this many pages, and this many characters of each.
COVER_PAGES, COVER_TEXT = 3, 2500
# In a document of this many pages or fewer, such as an invoice, to name a currency is to declare it.
SHORT_DOCUMENT = 3
# In characters: the room for a currency's name after the words that declare it.
NAME_REACH = 24
# In characters: how much of a document is searched for the names of currencies.
NAMES_SAMPLE = 200_000
# With no cover, the latest date that heads this many columns is the one reported on.
FEWEST_COLUMNS = 3
# Periods are counted in weeks if this share of the dated columns end on the report's weekday and not with a month.
WEEKLY_SHARE = 0.15
# A financial year that ends in this month or later is named for the year in which it ends.
NAMING_MONTH = 7


class Profile:
    """Each thing is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._declared: dict[str, str | None] = {}

    def calendar(self, panels: list[Panel], titles: Iterable[str]) -> FiscalCalendar:
        """From the cover, and from the dates that the tables print."""
        tables = [[read_clues(" ".join(path)) for path in panel.paths.values()] for panel in panels]
        titled = [read_clues(text) for text in (*titles, *(text for panel in panels for text in panel.titles))]
        headers = [clues for each in tables for clues in each]
        headed = Counter(day for clues in headers for day in clues.dates)
        report = self._cover_period()
        if not report.end:
            report = Period(max((day for day, count in headed.items() if count >= FEWEST_COLUMNS), default=None))
        if not (end := report.end):
            return FiscalCalendar()
        is_weekly = not is_month_end(end) or _is_weekly(end, headed)
        if is_weekly:
            texts = [line.stub for panel in panels for line in panel.lines if DATELIKE.search(line.stub)]
            texts += [text for text in self._hinted if "week" in text]
            headed.update(day for clues in (*titled, *map(read_clues, texts)) for day in clues.dates)
            headed = Counter({day: count for day, count in headed.items() if day.weekday() == end.weekday()}) or headed
        report = _with_length(report, headers + titled)
        is_named_freely = report.months == 12 and end.month < NAMING_MONTH
        ends = {day: count for day, count in (headed + Counter([end])).items() if day <= end}
        return FiscalCalendar(report, ends, is_weekly, _year_name(end, tables) if is_named_freely else None)

    def _cover_period(self) -> Period:
        for page in self._document.pages[:COVER_PAGES]:
            text = fold(" ".join(block.text for block in page.blocks)[:COVER_TEXT])
            for title in words("report_title").finditer(text):
                clues = read_clues(title[0])
                period = resolve(clues, (), FiscalCalendar())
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


def _is_weekly(end: date, headed: Counter[date]) -> bool:
    """A calendar year mostly begins and ends on the same weekday, which shows nothing."""
    telling = (day for day in headed if not is_month_end(day) and day != date(end.year, 1, 1))
    count = sum(headed[day] for day in telling if day.weekday() == end.weekday())
    return count >= FEWEST_COLUMNS and count > WEEKLY_SHARE * headed.total()


def _with_length(report: Period, headers: list[Clues]) -> Period:
    """An interim report runs from the start of the financial year, which is the longest period up to its date."""
    if not (end := report.end) or report.months == 12:
        return report
    ending = (
        clues
        for clues in headers
        if len(clues.lengths) == 1
        and (end in clues.dates or ((end.month, end.day) in clues.days and end.year in clues.years))
    )
    lengths = Counter(clues.lengths[0] for clues in ending)
    usual = [months for months, count in lengths.items() if 10 * count >= lengths.total()]
    return Period(end, max([*usual, report.months or 0]) or None)


def _year_name(last: date, tables: list[list[Clues]]) -> int | None:
    """The latest of the years that head a table's columns, by the vote of the tables."""
    votes: Counter[int] = Counter()
    for headers in tables:
        years = {clues.years[0] for clues in headers if len(clues.years) == 1 and not (clues.dates or clues.days)}
        if years and max(years) - 1 in years and last.year - 1 <= max(years) <= last.year:
            votes[max(years)] += 1
    return votes.most_common(1)[0][0] if votes else None


def _has_hint(text: str) -> bool:
    return any(map(text.lower().__contains__, listed("hints")))
