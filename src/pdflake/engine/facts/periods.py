"""From the words over a figure to the period that it covers."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from pdflake.core.text.dates import YEAR, Printed, find_dates, fold, mask_months, month_number, valid_date
from pdflake.engine.facts.fiscal_calendar import (
    OFTEN,
    UNKNOWN,
    YEAR_DRIFT,
    FiscalCalendar,
    Period,
    is_month_end,
    month_end,
)
from pdflake.engine.facts.vocabulary import meaning, meanings, words

WEEKS_IN_QUARTER = 13
# A third-quarter report's "this period" is three months in one table and nine in the next.
THIRD_QUARTER = 9

DATELIKE = re.compile(rf"{YEAR}|\d[-/.]\w+[-/.]\d")
TIMELIKE = re.compile(r"\d\d|[a-zа-я] ?\d|\d ?[a-zа-я]|\d/")
LONE_YEAR = re.compile(rf"(?<![\d.,]){YEAR}(?![.,]?\d)")
# Years and days in Chinese numerals, as Hong Kong prints them.
NUMERALS = re.compile("[二一][零〇○九][零〇○一二三四五六七八九]{2}(?=年)|[一二三四五六七八九十]{1,3}(?=月|日)")
DIGITS = str.maketrans("零〇○一二三四五六七八九", "000123456789")


class Clues(NamedTuple):
    """What one text says of a period."""

    dates: tuple[date, ...] = ()
    years: tuple[int, ...] = ()  # those that are in no date
    days: tuple[tuple[int, int], ...] = ()  # month and day, with no year
    lengths: tuple[int, ...] = ()  # in months
    part: tuple[int, int] | None = None  # the first and last month of a part of the financial year
    relative: str | None = None  # a key of [relative]
    is_instant: bool = False
    is_calendar: bool = False  # its years are calendar years
    is_comparison: bool = False
    is_split_year: bool = False  # its year is the second of two, as in 2023-24
    is_whole_month: bool = False  # its dates were printed with no day
    is_unclear: bool = False  # it has a date that was not understood
    printed: tuple[Printed, ...] = ()  # its dates in digits that may have the day or the month first

    def in_order(self, is_day_first: bool | None) -> "Clues":
        """With the likes of 9/3/2022 read in the order that the document uses, if that is known."""
        if is_day_first is None or not (self.is_unclear and self.printed):
            return self
        dates = (each.certain or (each.day_first if is_day_first else each.month_first) for each in self.printed)
        return self._replace(dates=tuple(dict.fromkeys(filter(None, dates))), is_unclear=False)

    @property
    def names_a_time(self) -> bool:
        return bool(self.dates or self.years or self.relative or self.part or self.is_comparison or self.is_unclear)


NO_CLUES = Clues()


@lru_cache(maxsize=4096)
def read_clues(text: str) -> Clues:
    folded = fold(text)
    if not (TIMELIKE.search(folded) or words("time_root").search(folded)):
        return NO_CLUES
    folded = NUMERALS.sub(_in_digits, folded)
    printed = find_dates(folded) if DATELIKE.search(folded) else []
    rest = masked = mask_months(folded)
    for each in reversed(printed):
        rest = f"{rest[: each.start]}|{rest[each.end :]}"
    dates = [each.certain for each in printed if each.certain]
    rest, n_split = words("split_year").subn(_second_year, rest) if _has_split_year(rest) else (rest, 0)
    days, part = _days(rest), _part(rest)
    whole_months = [] if days or part else _whole_months(rest)
    rest = words("month_of_year").sub("|", rest) if whole_months else rest
    years = tuple(dict.fromkeys(map(int, LONE_YEAR.findall(rest))))
    is_impossible = not days and bool(years) and words("day").search(rest) is not None
    is_run = len(dates) == len(printed) == 2 and words("until").fullmatch(
        folded[printed[0].end : printed[-1].start].strip()
    )
    months = _months_between(*dates) if is_run else None
    return Clues(
        dates=tuple(dict.fromkeys(dates[-1:] if months else dates + whole_months)),
        years=years,
        days=days,
        lengths=(months,) if months else _lengths(masked),
        part=part,
        relative=meaning("relative", folded),
        is_instant=bool(words("instant").search(folded)),
        is_calendar=bool(words("calendar_year").search(folded)),
        is_comparison=bool(words("comparison").search(folded)),
        is_split_year=bool(n_split),
        is_whole_month=bool(whole_months),
        is_unclear=len(dates) < len(printed) or is_impossible,
        printed=tuple(printed) if any(each.day_first != each.month_first for each in printed) else (),
    )


def resolve(own: Clues, around: Sequence[Clues], calendar: FiscalCalendar) -> Period:
    """The period that `own` names. Texts `around` it, the nearest first, and the calendar fill its gaps."""
    if own.is_comparison or own.is_unclear or len(own.dates) > 1 or (len(own.years) > 1 and not own.dates):
        return UNKNOWN
    if own.dates:
        end = own.dates[0]
        end = (calendar.nearest(end, YEAR_DRIFT, OFTEN) or end) if own.is_whole_month and calendar.is_weekly else end
        return Period(end, _length(own, around, end))
    if own.years:
        return _of_year(own.years[0], own, around, calendar)
    if own.part and (last := calendar.report.end) and last.month == 12 and own.relative in (None, "current"):
        return _of_year(last.year, own, around, calendar)
    return _relative(own, around, calendar) if own.relative else UNKNOWN


def _length(own: Clues, around: Sequence[Clues], end: date) -> int | None:
    """A text further out gives the length only if it speaks of this date, or of none."""
    if own.part and not own.lengths and not own.is_instant:
        return own.part[1] - own.part[0] + 1
    for clues in (own, *around):
        ends = [*clues.days, *((each.month, each.day) for each in clues.dates)]
        if clues.lengths and (clues is own or not ends or (end.month, end.day) in ends):
            return clues.lengths[0] if len(clues.lengths) == 1 else None
        if clues.is_instant:
            break
    return None


def _of_year(year: int, own: Clues, around: Sequence[Clues], calendar: FiscalCalendar) -> Period:
    is_named = calendar.year_name and own.lengths == (12,) and not (own.days or own.is_split_year or own.part)
    if is_named and (end := calendar.year_end(year)):
        return Period(end, 12)
    if not own.part and (end := _day_in(year, own, around)):
        return Period(end, _length(own, around, end))
    is_instant = own.is_instant or own.relative == "closing" or any(clues.is_instant for clues in around[:2])
    part = own.part or next((clues.part for clues in around if clues.part and not is_instant), None)
    if part and own.relative != "opening" and not own.is_split_year and (end := calendar.part_end(year, part[1])):
        return Period(end, None if is_instant and not own.part else part[1] - part[0] + 1)
    if not (year_end := _year_end(year, own, part, calendar)):
        return UNKNOWN
    if own.relative == "opening":
        return Period(calendar.before(year_end, 12))
    first, last = part or (1, 12)
    is_stated = bool(part or own.is_calendar or own.is_split_year) or any(12 in each.lengths for each in (own, *around))
    months = last - first + 1 if is_stated and not (is_instant and not own.part) else None
    return Period(calendar.before(year_end, 12 - last), months)


def _day_in(year: int, own: Clues, around: Sequence[Clues]) -> date | None:
    """The date for a bare year under "Year ended December 31," or "Years ended June 28, 2024 and June 30, 2023"."""
    for clues in (own, *around):
        same = [each for each in clues.dates if each.year == year]
        days = {*clues.days, *((each.month, each.day) for each in clues.dates)}
        if len(same) == 1 and not (own.is_calendar and not clues.lengths):
            return same[0]
        is_fixed = all(map(is_month_end, clues.dates)) or year in clues.years
        if len(days) == 1 and is_fixed and (clues.days or not own.is_calendar or clues.lengths):
            month, day = days.pop()
            return month_end(year, month) if (month, day) in ((2, 28), (2, 29)) else valid_date(year, month, day)
    return None


def _year_end(year: int, own: Clues, part: tuple[int, int] | None, calendar: FiscalCalendar) -> date | None:
    report = calendar.report
    # In an interim report, a bare year may head the interim period.
    if report.end and report.months != 12 and not (part or 12 in own.lengths or own.is_split_year):
        return date(year, 12, 31) if own.is_calendar and year != report.end.year else None
    end = calendar.year_end(year, is_split=own.is_split_year)
    if part and report.end and not (own.is_calendar or own.is_split_year):
        return None
    if own.is_split_year:
        return end if end and end.month < 12 else None
    return end or (date(year, 12, 31) if own.is_calendar else None)


def _relative(own: Clues, around: Sequence[Clues], calendar: FiscalCalendar) -> Period:
    report = calendar.report
    if not report.end:
        return UNKNOWN
    if own.relative == "closing":
        return Period(report.end)
    if own.relative == "opening":
        return Period(calendar.opening(report))
    is_prior = own.relative in ("prior", "prior_closing")
    if not (end := calendar.before(report.end, 12 * is_prior)):
        return UNKNOWN
    if own.relative == "prior_closing" or any(clues.is_instant and not clues.lengths for clues in around[:1]):
        return Period(end) if own.relative != "prior" or report.months == 12 else UNKNOWN
    stated = next((clues for clues in (own, *around) if clues.part or clues.relative == "year_to_date"), None)
    if stated and stated.part and stated.part[1] == end.month:
        return Period(end, stated.part[1] - stated.part[0] + 1)
    return Period(end, None if report.months == THIRD_QUARTER and not stated else report.months)


def _has_split_year(rest: str) -> bool:
    return any(map(_is_split, words("split_year").finditer(rest)))


def _is_split(found: re.Match[str]) -> bool:
    """Whether the second of two years follows the first. 2011-12 might be a month, but is likelier a year."""
    return (int(found[1]) + 1) % 10 ** len(found[2]) == int(found[2])


def _second_year(found: re.Match[str]) -> str:
    return str(int(found[1]) + 1) if _is_split(found) else found[0]


def _whole_months(rest: str) -> list[date]:
    named = map(_groups, words("month_of_year").finditer(rest))
    return [month_end(int(each["y"]), month_number(each["m"])) for each in named]


def _groups(found: re.Match[str]) -> dict[str, str]:
    """By the first letters of their names, since each language's pattern must name its groups differently."""
    return {name[0]: text for name, text in found.groupdict().items() if text}


def _days(rest: str) -> tuple[tuple[int, int], ...]:
    days = [(month_number(each["m"]), int(each["d"])) for each in map(_groups, words("day").finditer(rest))]
    return tuple(dict.fromkeys(day for day in days if valid_date(2000, *day)))


def _lengths(folded: str) -> tuple[int, ...]:
    months = [_number(found) for found in words("months").finditer(folded)]
    months += [3 * round(_number(found) / WEEKS_IN_QUARTER) for found in words("weeks").finditer(folded)]
    months += [int(length) for length, pattern in meanings("lengths").items() if pattern.search(folded)]
    return tuple(sorted(set(months) - {0}))


def _part(rest: str) -> tuple[int, int] | None:
    if found := words("month_range").search(rest):
        first, last = (month_number(text) for text in found.groups() if text)
        return (first, last) if 1 <= first <= last <= 12 else None
    first_last = meaning("year_parts", rest)
    return (int(first_last.split("-")[0]), int(first_last.split("-")[1])) if first_last else None


def _number(found: re.Match[str]) -> int:
    text = next(group for group in found.groups() if group)
    if text.isdigit():
        return int(text)
    return next(int(number) for number, pattern in meanings("numbers").items() if pattern.fullmatch(text))


def _months_between(first: date, last: date) -> int | None:
    is_whole = first.day == 1 and is_month_end(last) and first < last
    return 12 * (last.year - first.year) + last.month - first.month + 1 if is_whole else None


def _in_digits(found: re.Match[str]) -> str:
    tens, ten, ones = found[0].translate(DIGITS).partition("十")
    return f"{tens or 1}{ones or 0}" if ten else tens
