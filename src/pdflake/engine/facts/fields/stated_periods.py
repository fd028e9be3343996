"""What each place around a figure says of its period: its column, its row, the rows around it and its table's titles.

A date is given as its ordinal, and 0 stands for nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pdflake.core.text.dates import find_dates, fold, valid_date
from pdflake.engine.facts.figures import Part
from pdflake.engine.facts.fiscal_calendar import FIRST_NAMING_MONTH, UNKNOWN, FiscalCalendar, Period, months_between
from pdflake.engine.facts.labels import kind_of_column
from pdflake.engine.facts.lines import Line, Path
from pdflake.engine.facts.periods import DATELIKE, NO_CLUES, Clues, read_clues, resolve
from pdflake.engine.facts.vocabulary import words

# In characters: how much more than a date a label may have, and still be just that date.
DATE_SLACK = 4
# In characters: a longer label mentions a date, and does not stand for it.
LONGEST_DATED = 90
# In characters: the room for a month or a quarter with its year, and nothing else.
LONGEST_BARE = 20
OPENING, CLOSING = -1, 1
EDGES = {"opening": OPENING, "closing": CLOSING, "prior_closing": CLOSING}


class OfTable(NamedTuple):
    title: int  # in its corner or a title inside it
    lead: int  # the one date of the lines above it
    lead_first: int  # the first of several
    earlier: int  # in the lines that lead to the table before
    event: int  # the first in the text above it, if its title speaks of one
    opening: int  # the day before the period of its titles
    title_months: int
    lead_months: int
    lead_shortest: int  # of several
    lead_longest: int
    header_months: int  # the one length in its header
    earlier_months: int
    says_instant: bool
    says_balance_sheet: bool
    says_due: bool
    says_event: bool
    is_sequel: bool


class OfColumn(NamedTuple):
    end: int = 0
    same_day: int = 0  # for a bare year, the day that is reported on
    year_end: int = 0  # for a bare year, the end of that financial year
    listed: int = 0  # by its place, among the periods that a line above the table lists
    evenly: int = 0  # by its place, had each date in the header as many columns
    opening: int = 0  # the day before its period
    opening_of_year: int = 0  # the same, had it the length of the reported period
    left: int = 0  # of the nearest dated column on that side
    right: int = 0
    months: int = 0  # as printed over it
    lent_months: int = 0  # with what stands around it
    left_months: int = 0
    right_months: int = 0
    says_instant: bool = False
    edge: int = 0
    is_date: bool = False
    year: int = 0
    is_relative: bool = False
    says_due: bool = False
    has_none: bool = False
    is_headed: bool = False
    has_twin: bool = False  # another column has the same header or none, so what tells them apart was not read


class OfLine(NamedTuple):
    end: int = 0
    opening: int = 0  # the day before its own period
    day: int = 0  # a day with no year, as 100 * month + day
    heading: int = 0  # of the last row above it that has a period and no figures
    heading_opening: int = 0
    above: int = 0  # of the nearest dated balance on that side
    below: int = 0
    months: int = 0
    heading_months: int = 0
    between_months: int = 0
    edge: int = 0
    stands_for_time: bool = False  # its label is the date or the period, and does not just mention it
    year: int = 0
    says_due: bool = False
    has_none: bool = False  # it stands for a period that the calendar does not give
    is_rolled: bool = False  # it stands between an opening balance and a closing one


class Label(NamedTuple):
    clues: Clues
    edge: int
    stands_for_time: bool
    says_due: bool


PLAIN_LABEL = Label(NO_CLUES, 0, False, False)


class StatedPeriods:
    """Of one part of a table."""

    def __init__(self, part: Part, before: Part, calendar: FiscalCalendar) -> None:
        self._part, self._calendar = part, calendar
        self._titles, self._lead, self._earlier = (
            [clues.in_order(calendar.is_day_first) for text in texts if (clues := _title_clues(text)) != NO_CLUES]
            for texts in (part.panel.titles, part.around.lead, part.around.earlier)
        )
        self._paths = part.paths
        self._has_headings = any(not line.figures and _read_label(line.stub).clues.dates for line in part.panel.lines)
        # With no header, a table of the same width as the one just before it goes on under that one's.
        is_next = len(before.columns) == len(part.columns) > 1 and part.table.page_start <= before.table.page_end + 1
        is_dated = self._has_headings or any(clues.names_a_time for clues in self._lead)
        if is_next and not any(self._paths) and not is_dated:
            self._paths = before.paths
        self._headers = [_header_clues(path).in_order(calendar.is_day_first) for path in self._paths]
        self._words = " ".join([*part.panel.titles, *(part.around.lead or part.around.earlier)]).lower()
        self._is_balance_sheet = words("balance_sheet").search(self._words) is not None
        self._around = [Clues(is_instant=True)] * self._is_balance_sheet + self._titles + self._lead + self._earlier
        self._shared = _shared([*self._headers, *(read_clues(" ".join(path)) for path in part.panel.paths.values())])
        if not calendar.report.end and (own := self._first(self._titles + self._lead)).end:
            # With no cover to go by, a statement's own date serves.
            is_calendar = any(clues.is_calendar for clues in self._around)
            self._calendar = FiscalCalendar(Period(own.end, own.months or (own.end.month if is_calendar else None)))

    def of_table(self) -> OfTable:
        title, lead, earlier = map(self._first, (self._titles, self._lead, self._earlier))
        listed = self._listed()
        lengths = next((clues.lengths for clues in self._lead if clues.lengths), (0,))
        says_event = words("event").search(self._words) is not None
        prose = self._part.around.prose if says_event else []
        event = next((day for text in prose for day in read_clues(text).dates), None)
        return OfTable(
            _ordinal(title.end),
            _ordinal(lead.end),
            _ordinal(listed[0] if listed else None),
            _ordinal(earlier.end),
            _ordinal(event),
            _ordinal(self._calendar.opening(title if title.end else lead)),
            title.months or _length(self._titles),
            lead.months or _length(self._lead),
            lengths[0] * (len(lengths) > 1),
            lengths[-1] * (len(lengths) > 1),
            _length([self._shared]),
            _length(self._earlier),
            any(clues.is_instant for clues in (*self._titles, *(self._lead or self._earlier))),
            self._is_balance_sheet,
            words("due").search(" ".join([self._words, *map(" ".join, self._part.paths)]).lower()) is not None,
            says_event,
            self._part.around.is_sequel,
        )

    def of_columns(self) -> Iterator[OfColumn]:
        calendar, listed = self._calendar, self._listed()
        periods = [_as_opening(self._resolved(clues), calendar) for clues in self._headers]
        left, right = _carried(periods), _carried(periods[::-1])[::-1]
        is_listed = len(listed) > 1 and len(periods) % len(listed) == 0 and not any(each.end for each in periods)
        dates = [end for end, _ in groupby(each.end for each in periods if each.end)]
        is_even = 1 < len(dates) < len(periods) and len(periods) % len(dates) == 0
        # In an interim report, one year with no other to compare may be a whole year or a part of it.
        is_lone_year = calendar.report.months != 12 and len({each.years for each in self._headers if each.years}) == 1
        alike = Counter(self._paths)
        for at, (path, clues, period) in enumerate(zip(self._paths, self._headers, periods, strict=True)):
            if _has_no_period(path, clues, calendar):
                # With no period among the columns, a change is one that is supposed, at a date that the rows give.
                yield OfColumn(has_none=not (clues.is_comparison and self._has_headings and not dates))
                continue
            label = _read_label(" ".join(path))
            year = clues.years[0] if len(clues.years) == 1 and not (clues.dates or clues.is_split_year) else None
            year = None if is_lone_year and not period.end else year
            same_day, year_end = (calendar.same_day(year), calendar.year_end(year)) if year else (None, None)
            end = period.end or (year_end if calendar.report.months == 12 else same_day)
            place = listed[at * len(listed) // len(periods)] if is_listed else None
            yield OfColumn(
                end=_ordinal(period.end),
                same_day=_ordinal(same_day),
                year_end=_ordinal(year_end),
                listed=_ordinal(place),
                evenly=_ordinal(dates[at * len(dates) // len(periods)] if is_even else None),
                opening=_ordinal(calendar.opening(Period(end or place, period.months))),
                opening_of_year=_ordinal(calendar.opening(Period(end or place, calendar.report.months))),
                left=_ordinal(left[at].end),
                right=_ordinal(right[at].end),
                months=_length([clues]),
                lent_months=period.months or 0,
                left_months=left[at].months or 0,
                right_months=right[at].months or 0,
                says_instant=clues.is_instant,
                edge=EDGES.get(clues.relative or "") or label.edge,
                is_date=bool(clues.dates),
                year=clues.years[0] if len(clues.years) == 1 and not clues.dates else 0,
                is_relative=bool(clues.relative),
                says_due=label.says_due,
                is_headed=bool(path),
                has_twin=alike[path] > 1,
            )

    def of_lines(self) -> list[OfLine]:
        found: list[OfLine] = []
        heading, opening = UNKNOWN, None
        plain = OfLine()
        loose = ""  # the label of the row above, if that has no figures
        for line in self._part.panel.lines:
            label = _read_label(line.stub)
            if loose and label.clues.years and len((whole := _read_label(f"{loose} {line.stub}")).clues.dates) == 1:
                label = label if _read_label(loose).clues.dates else whole
            label = (
                label._replace(clues=label.clues.in_order(self._calendar.is_day_first))
                if label.clues.printed
                else label
            )
            loose = "" if line.figures else line.stub
            if line.figures:
                found.append(plain if label is PLAIN_LABEL else self._of_line(line, label, plain))
            elif label.clues != NO_CLUES and not label.says_due and len(line.stub) <= LONGEST_DATED:
                period = self._resolved(label.clues)
                heading = (
                    Period(period.end, period.months or _length([label.clues]))
                    if period.end
                    else Period(
                        heading.end if not label.clues.names_a_time else None, _length([label.clues]) or heading.months
                    )
                )
                opening = self._calendar.opening(Period(heading.end, heading.months or self._calendar.report.months))
                plain = OfLine(
                    heading=_ordinal(heading.end), heading_opening=_ordinal(opening), heading_months=heading.months or 0
                )
        return _between_balances(found) if any(each.edge or each.stands_for_time for each in found) else found

    def _of_line(self, line: Line, label: Label, plain: OfLine) -> OfLine:
        clues = label.clues
        period = self._resolved(clues) if clues.dates or clues.years else UNKNOWN
        end = self._calendar.as_balance(period.end) if period.end and clues.dates and not clues.lengths else period.end
        month, day = clues.days[0] if len(clues.days) == 1 and not end else (0, 0)
        return plain._replace(
            end=_ordinal(end),
            opening=_ordinal(self._calendar.opening(Period(end, period.months or self._calendar.report.months))),
            day=100 * month + day,
            months=_length([clues]) or (period.months or 0) * (not clues.dates),
            edge=label.edge,
            stands_for_time=label.stands_for_time,
            year=clues.years[0] if len(clues.years) == 1 and not clues.dates else 0,
            says_due=label.says_due,
            has_none=label.stands_for_time and not end and bool((clues.part and clues.years) or clues.is_unclear),
        )

    def _resolved(self, clues: Clues) -> Period:
        if not clues.names_a_time:
            return Period(None, _length([clues]))
        if clues.relative in ("opening", "closing") and not (clues.years or clues.dates or clues.part):
            return resolve(clues, (), self._calendar)
        lent = [self._shared] if self._shared != NO_CLUES and not clues.dates else []
        return resolve(clues, [*lent, *self._around], self._calendar)

    def _first(self, texts: list[Clues]) -> Period:
        """The period that the nearest text to name one gives, if it gives one alone."""
        own = next((clues for clues in texts if clues.dates or clues.years), None)
        own = own or next((clues for clues in texts if clues.names_a_time), None)
        if own is None or (own.dates and own.years):
            return UNKNOWN
        return resolve(own, [clues for clues in self._around if clues != own], self._calendar)

    def _listed(self) -> list[date]:
        """The ends of the periods that one line lists, as "June 30, 2023 and 2022" does."""
        own = next((each for each in self._around if len(each.dates) + len(each.years) > 1), NO_CLUES)
        years = (resolve(Clues(years=(year,)), self._around, self._calendar).end for year in own.years)
        return [*own.dates, *filter(None, years)]


def _as_opening(period: Period, calendar: FiscalCalendar) -> Period:
    """A column at the first day of the reported period is its opening balance, which is dated the day before."""
    opening = calendar.opening(calendar.report)
    is_first_day = opening and period.end and not period.months and (period.end - opening).days == 1
    return Period(opening) if is_first_day else period


def _has_no_period(path: Path, clues: Clues, calendar: FiscalCalendar) -> bool:
    """It compares periods or numbers the notes, or has a date that was not understood or a year of two meanings."""
    end = calendar.report.end
    if end and calendar.report.months == 12 and clues.years and not (clues.dates or clues.days):
        is_named_freely = end.month < FIRST_NAMING_MONTH and not calendar.year_name and not clues.is_split_year
        if is_named_freely and 0 <= end.year - clues.years[0] <= 1 and 12 in clues.lengths:
            return True
    return clues.is_comparison or clues.is_unclear or kind_of_column(path) == "reference"


def on_day(day: int, end: int, calendar: FiscalCalendar) -> int:
    """The date of "Balance at January 1" in the period that has this end."""
    last = date.fromordinal(end)
    dates = (valid_date(year, *divmod(day, 100)) for year in (last.year, last.year - 1))
    return _ordinal(
        next((each if each == last else calendar.as_balance(each) for each in dates if each and each <= last), None)
    )


def _between_balances(lines: list[OfLine]) -> list[OfLine]:
    """An opening balance and a closing one date the movements between them."""
    ends = [
        each.end if each.stands_for_time and not (each.months or each.year or each.says_due) else 0 for each in lines
    ]
    marks = [at for at, each in enumerate(lines) if ends[at] or each.edge or (each.day and each.stands_for_time)]
    for first, last in zip([-1, *marks], [*marks, len(lines)], strict=True):
        above, below = ends[first] if first >= 0 else 0, ends[last] if last < len(lines) else 0
        months = months_between(date.fromordinal(above), date.fromordinal(below)) if above and below else None
        is_rolled = first >= 0 and last < len(lines)
        for at in range(first + 1, last):
            lines[at] = lines[at]._replace(above=above, below=below, between_months=months or 0, is_rolled=is_rolled)
    return lines


@lru_cache(maxsize=8192)
def _read_label(label: str) -> Label:
    folded = fold(label)
    edge = OPENING if words("opening_row").search(folded) else CLOSING * bool(words("closing_row").search(folded))
    clues, says_due = read_clues(label), words("due").search(folded) is not None
    clues = clues._replace(is_comparison=False, relative=None if edge else clues.relative)
    if not (clues.names_a_time or clues.days or clues.lengths):
        return Label(NO_CLUES, edge, False, says_due) if edge or says_due else PLAIN_LABEL
    dates = find_dates(folded) if DATELIKE.search(folded) else []
    rest = folded[: dates[0].start] + folded[dates[0].end :] if len(dates) == 1 else folded
    is_bare = len(dates) == 1 and (len(rest) <= DATE_SLACK or not any(map(str.isdigit, rest[:-3])))
    is_bare = is_bare or (bool(clues.is_whole_month or (clues.part and clues.years)) and len(folded) <= LONGEST_BARE)
    is_worded = words("dated_row").match(folded) or words("year_row").fullmatch(folded)
    return Label(clues, edge, len(folded) <= LONGEST_DATED and bool(is_bare or is_worded), says_due)


@lru_cache(maxsize=4096)
def _header_clues(path: Path) -> Clues:
    """Of two dates over one column, the lower is its own. A date under or over "Increase" is no second period."""
    clues = read_clues(" ".join(path))
    if clues.is_comparison and len(clues.dates) == 1:
        clues = clues._replace(is_comparison=any(each.is_comparison and each.dates for each in map(read_clues, path)))
    if len(clues.dates) > 1 and len(own := read_clues(path[-1]).dates) == 1:
        return clues._replace(dates=own)
    return clues


@lru_cache(maxsize=1024)
def _title_clues(text: str) -> Clues:
    """A running title such as "2020 Annual Report" says nothing of one table."""
    clues = read_clues(text)
    if clues.years and not clues.dates and words("report_title").search(fold(text)):
        return NO_CLUES
    return clues._replace(is_comparison=False) if clues.is_comparison else clues


def _shared(headers: list[Clues]) -> Clues:
    """The header's one length and one day, which may be printed over only the middle one of its years."""
    days, lengths = ({each for clues in headers for each in getattr(clues, name)} for name in ("days", "lengths"))
    days = days or {(each.month, each.day) for clues in headers if clues.lengths for each in clues.dates}
    return Clues(days=tuple(days) * (len(days) == 1), lengths=tuple(lengths) * (len(lengths) == 1))


def _carried(periods: Sequence[Period]) -> list[Period]:
    """For each, the nearest end and the nearest length before it, where it has none of its own."""
    carried, end, months = [], None, None
    for period in periods:
        carried.append(Period(None if period.end else end, None if period.months else months))
        end, months = period.end or end, period.months or months
    return carried


def _length(texts: list[Clues]) -> int:
    lengths = next((clues.lengths for clues in texts if clues.lengths), ())
    return lengths[0] if len(lengths) == 1 else 0


def _ordinal(day: date | None) -> int:
    return day.toordinal() if day else 0
