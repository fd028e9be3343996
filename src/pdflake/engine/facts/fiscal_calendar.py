"""Periods, and the calendar by which a document counts them."""

import calendar
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

DAYS_IN_MONTH = 30.44
# In days: how far from the same day of its month a quarter that is counted in weeks may end. 36 weeks are 9 months.
WEEKS_DRIFT = 26
# In days: the same for a year of 52 or 53 weeks.
YEAR_DRIFT = 8
# A date that is further off must be printed this often, since any event may fall on the same weekday.
OFTEN = 2
# A financial year that ends before this month may be named for either of its calendar years.
FIRST_NAMING_MONTH = 3


class Period(NamedTuple):
    """`months` is None for an instant, and where the length is not stated."""

    end: date | None = None
    months: int | None = None


UNKNOWN = Period()


@dataclass(frozen=True, eq=False)
class FiscalCalendar:
    report: Period = UNKNOWN  # the period that is reported on, from the start of the financial year where known
    ends: dict[date, int] = field(default_factory=dict)  # the dates that head its figures, and how often each does
    is_weekly: bool = False  # its periods end on a weekday, and not with their month
    year_name: int | None = None  # what it calls its last whole financial year
    is_day_first: bool | None = None  # in dates such as 9/3/2022

    def before(self, end: date, months: int) -> date | None:
        """The end of the period that ended so many months earlier. In weeks, only the document can show that."""
        if not months:
            return end
        if is_month_end(end) and not self.is_weekly:
            return month_end(end.year, end.month - months)
        near = end - timedelta(round(months * DAYS_IN_MONTH))
        return self.nearest(near, YEAR_DRIFT) or (self.nearest(near, WEEKS_DRIFT, OFTEN) if months % 12 else None)

    def nearest(self, day: date, reach: int, least: int = 1) -> date | None:
        """The commonest of the document's own dates within so many days, if it is printed at `least` so often."""
        found = [
            (count, each) for each, count in self.ends.items() if abs((each - day).days) <= reach and count >= least
        ]
        return max(found)[1] if found else None

    def opening(self, period: Period) -> date | None:
        """The day before a period begins."""
        return self.before(period.end, period.months) if period.end and period.months else None

    def as_balance(self, day: date) -> date:
        """A balance at the first day of a period is dated the day before."""
        eve = day - timedelta(1)
        if self.is_weekly:
            assert self.report.end
            return eve if eve.weekday() == self.report.end.weekday() else day
        return eve if day.day == 1 else day

    def year_end(self, year: int, *, is_split: bool = False) -> date | None:
        """Of the financial year with this name. A split one, such as 2023-24, is given by the year in which it ends."""
        last = self._last_year_end
        name = last and (last.year if is_split else self._last_name)
        return self.before(last, 12 * (name - year)) if last and name else None

    def part_end(self, year: int, month: int) -> date | None:
        """Of the quarter or half that ends so many months into the financial year with this name."""
        end, months = self.report
        if not (end and months and (name := self._last_name)):
            return None
        return self.before(end, 12 * (name + (months < 12) - year) + months - month)

    @property
    def _last_year_end(self) -> date | None:
        return self.report.end if self.report.months == 12 else self.opening(self.report)

    @property
    def _last_name(self) -> int | None:
        last = self._last_year_end
        return self.year_name or (last.year if last and last.month >= FIRST_NAMING_MONTH else None)

    def same_day(self, year: int) -> date | None:
        """The end of the period that stands for the reported one in another year."""
        end = self.report.end
        return self.before(end, 12 * (end.year - year)) if end and end.month >= FIRST_NAMING_MONTH else None


def month_end(year: int, month: int) -> date:
    """`month` may lie outside 1 to 12, and then counts on into another year."""
    year, index = divmod(12 * year + month - 1, 12)
    return date(year, index + 1, calendar.monthrange(year, index + 1)[1])


def is_month_end(day: date) -> bool:
    return (day + timedelta(days=1)).day == 1


def months_between(first: date, last: date) -> int | None:
    """From one period's end to another's. Weeks count as the quarters that they stand for."""
    months = (last - first).days / DAYS_IN_MONTH
    whole = round(months) if is_month_end(first) and is_month_end(last) else 3 * round(months / 3)
    return whole if 0 < whole <= 12 else None
