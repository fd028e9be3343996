"""Finding a document's reporting period and fiscal calendar, from its cover and from the dates in its tables."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from pdflake.core.text.dates import fold
from pdflake.core.types import Block, Document
from pdflake.engine.facts.fiscal_calendar import UNKNOWN, FiscalCalendar, Period, is_month_end, months_between
from pdflake.engine.facts.lines import Panel
from pdflake.engine.facts.periods import DATELIKE, Clues, read_clues, resolve
from pdflake.engine.facts.vocabulary import words

# A document says which period it reports on within this many pages, and this many characters of each.
COVER_PAGES, COVER_TEXT = 3, 2500
# A date is one of the document's own if it heads this many columns.
FEWEST_COLUMNS = 3
# Periods are counted in weeks if this share of the dated columns end on the report's weekday and not with a month.
WEEKLY_SHARE = 0.15
# A financial year that ends in this month or later is named for the year in which it ends.
NAMING_MONTH = 7
# The text settles a year's name if it mentions the likely ones this often.
FEWEST_MENTIONS = 8


def find_calendar(
    document: Document, panels: list[Panel], titles: Iterable[str], hinted: Iterable[Block]
) -> FiscalCalendar:
    """`titles` are the lines above the tables, and `hinted` the blocks that may state a convention."""
    report = _cover_period(document)
    tables = [[read_clues(" ".join(path)) for path in panel.paths.values()] for panel in panels]
    titled = [read_clues(text) for text in (*titles, *(text for panel in panels for text in panel.titles))]
    is_day_first = _order([clues for each in (*tables, titled) for clues in each], report.end)
    tables = [[clues.in_order(is_day_first) for clues in each] for each in tables]
    headers = [clues for each in tables for clues in each]
    headed = Counter(day for clues in headers for day in clues.dates)
    if not report.end:
        report = Period(max((day for day, count in headed.items() if count >= FEWEST_COLUMNS), default=None))
    if not (end := report.end):
        return FiscalCalendar(is_day_first=is_day_first)

    if report.months != 12:
        report = Period(end, report.months if report.months == end.month else _year_to_date(report, headers, titled))
    if is_weekly := not is_month_end(end) or _is_weekly(end, headed):
        usual = {day for day, count in headed.items() if count >= FEWEST_COLUMNS}
        texts = [line.stub for panel in panels for line in panel.lines if DATELIKE.search(line.stub)]
        texts += [block.text for block in hinted if "week" in block.text]
        headed.update(day for clues in (*titled, *map(read_clues, texts)) for day in clues.in_order(is_day_first).dates)
        headed = Counter(
            {day: count for day, count in headed.items() if day.weekday() == end.weekday() or day in usual}
        )
    ends = {day: count for day, count in (headed + Counter([end])).items() if day <= end}
    name = _year_name(document, report, tables) if report.months else None
    return FiscalCalendar(report, ends, is_weekly, name, is_day_first)


def _cover_period(document: Document) -> Period:
    for page in document.pages[:COVER_PAGES]:
        text = fold(" ".join(block.text for block in page.blocks)[:COVER_TEXT])
        for title in words("report_title").finditer(text):
            clues = read_clues(title[0])
            period = resolve(clues, (), FiscalCalendar())
            if period.end:
                return Period(period.end, period.end.month if clues.is_calendar else period.months)
    return UNKNOWN


def _order(texts: list[Clues], report: date | None) -> bool | None:
    """Whether the day comes first, as shown by the dates that have one reading, or one that is the report's date."""
    shown = set()
    for printed in (each for clues in texts for each in clues.printed if each.day_first != each.month_first):
        if known := printed.certain or (report if report in printed[2:] else None):
            shown.add(known == printed.day_first)
    return shown.pop() if len(shown) == 1 else None


def _is_weekly(end: date, headed: Counter[date]) -> bool:
    """A calendar year mostly begins and ends on the same weekday, which shows nothing."""
    telling = (day for day in headed if not is_month_end(day) and day != date(end.year, 1, 1))
    count = sum(headed[day] for day in telling if day.weekday() == end.weekday())
    return count >= FEWEST_COLUMNS and count > WEEKLY_SHARE * headed.total()


def _year_to_date(report: Period, headers: list[Clues], titles: list[Clues]) -> int | None:
    """The months from the start of the financial year to an interim report's date.

    Its balances are compared with those at the last year's end. Failing that, it is the longest period to its date.
    """
    end = report.end
    assert end
    balances = Counter(day for clues in headers if not clues.lengths for day in clues.dates if day < end)
    for day, count in balances.most_common(2):
        if count >= FEWEST_COLUMNS and (months := months_between(day, end)) in (3, 6, 9):
            return months
    lengths = Counter(
        max(clues.lengths)
        for clues in (*headers, *titles)
        if clues.lengths and (end in clues.dates or ((end.month, end.day) in clues.days and end.year in clues.years))
    )
    return max((months for months, count in lengths.items() if 10 * count >= lengths.total()), default=report.months)


def _year_name(document: Document, report: Period, tables: list[list[Clues]]) -> int | None:
    """Of the last whole year, if it ends early in a calendar year and so may be named for the one before.

    The year that is reported on is the one that the text mentions most, and the latest that heads a table's columns.
    """
    assert report.end and report.months
    last, month = divmod(12 * report.end.year + report.end.month - 1 - report.months % 12, 12)
    if month + 1 >= NAMING_MONTH:
        return None
    is_interim = report.months < 12
    names = (last - 1 + is_interim, last + is_interim)
    text = " ".join(block.text for block in document.blocks).lower()
    votes = Counter(year for year in map(int, words("named_year").findall(text)) if year in names)
    if votes.total() < FEWEST_MENTIONS:
        votes.clear()
        for headers in tables:
            years = {each.years[0] for each in headers if len(each.years) == 1 and (each.part or not is_interim)}
            if not any(each.dates or each.days for each in headers) and years and max(years) - 1 in years:
                votes[max(years)] += max(years) in names
    return (+votes).most_common(1)[0][0] - is_interim if +votes else None
