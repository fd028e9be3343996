"""The period of each figure in a table, from its column, its row and the lines above the table."""

from functools import cached_property, lru_cache

from pdflake.facts.lines import Line, Panel
from pdflake.facts.periods import NO_CLUES, UNKNOWN, Clues, Period, read_clues, resolve
from pdflake.facts.vocabulary import words
from pdflake.text.dates import find_dates, fold

# In characters: how much more than a date a label may have, and still be just that date.
DATE_SLACK = 4
# In characters: a longer label mentions a date, and does not stand for it.
LONGEST_DATED = 70


class Dater:
    """Gives the period of each figure in one panel."""

    def __init__(self, panel: Panel, lead: list[str], report: Period) -> None:
        self._panel, self._lead, self._stated_report = panel, lead, report
        self._known: dict[tuple[int, Clues, Clues], Period] = {}

    def of(self, line: Line, col: int) -> Period:
        edge, row = _row_clues(line.label)
        section = next((clues for label in reversed(line.sections) if (clues := _section_clues(label))), NO_CLUES)
        if (key := (col, row, section)) not in self._known:
            self._known[key] = self._period(read_clues(" ".join(self._panel.paths.get(col, ()))), row, section)
        period = self._known[key]
        if edge is None or row.dates:
            return period
        if period.end is None:
            period = self._report if not self._panel_has_times else UNKNOWN
        return Period(period.end) if edge == "closing" else period.opening

    def _period(self, column: Clues, row: Clues, section: Clues) -> Period:
        if column.is_comparison:
            return UNKNOWN
        if row.dates and not row.lengths and (row.is_instant or not column.names_a_time):
            return resolve(row, (), self._report)
        chain = [clues for clues in (column, row, section) if clues != NO_CLUES]
        if own := next((clues for clues in chain if clues.names_a_time), None):
            others = [clues for clues in chain if clues is not own]
            lent = [self._shared] if self._shared != NO_CLUES and not own.dates else []
            return resolve(own, [*others, *lent, *self._around], self._report)
        return self._of_table if not self._panel_has_times else UNKNOWN

    @cached_property
    def _around(self) -> list[Clues]:
        """A running title such as "2020 Annual Report" says nothing of one table."""
        texts = [*self._panel.titles, *(text for text in self._lead if not _is_report_title(text))]
        found = [clues for text in texts if (clues := read_clues(text)._replace(is_comparison=False)) != NO_CLUES]
        is_balance_sheet = any(words("balance_sheet").search(fold(text)) for text in texts)
        return [Clues(is_instant=True), *found] if is_balance_sheet else found

    @cached_property
    def _shared(self) -> Clues:
        """The header's one length and day, which may be printed over only the middle one of its years."""
        every = [read_clues(" ".join(path)) for path in self._panel.paths.values()]
        days, lengths = ({each for clues in every for each in getattr(clues, name)} for name in ("days", "lengths"))
        years = [year for clues in every for year in (*clues.years, *(each.year for each in clues.dates))]
        if len(lengths) > 1 or len(days) > 1 or len(set(years)) < len(years):
            return NO_CLUES
        dated = {(each.month, each.day) for clues in every if clues.lengths for each in clues.dates}
        return Clues(days=tuple(days or (dated if len(dated) == 1 else ())), lengths=tuple(lengths))

    @cached_property
    def _panel_has_times(self) -> bool:
        paths = (path for col, path in self._panel.paths.items() if col >= self._panel.first_figure)
        return any(read_clues(" ".join(path)).names_a_time for path in paths)

    @cached_property
    def _of_table(self) -> Period:
        """The period that the title gives. A year or a word such as "this period" in a sentence is too little."""
        titled = [clues for text in self._panel.titles if (clues := read_clues(text)).names_a_time]
        own = next((clues for clues in (*titled, *self._around) if clues.dates or (clues.years and clues.part)), None)
        own = own or next(iter(titled), None)
        if own is None or (own.dates and own.years):
            return UNKNOWN
        return resolve(own, [clues for clues in self._around if clues != own], self._stated_report)

    @cached_property
    def _report(self) -> Period:
        """With no cover to go by, a statement's own date serves."""
        if self._stated_report.end or not (end := self._of_table.end):
            return self._stated_report
        is_calendar = any(clues.is_calendar for clues in self._around)
        return Period(end, self._of_table.months or (end.month if is_calendar else None))


def _is_report_title(text: str) -> bool:
    return words("report_title").search(fold(text)) is not None and not read_clues(text).dates


@lru_cache(maxsize=8192)
def _row_clues(label: str) -> tuple[str | None, Clues]:
    """Whether the row is the opening or the closing balance of its column's period, and what period it stands for."""
    folded = fold(label)
    edge = next((edge for edge in ("opening", "closing") if words(f"{edge}_row").search(folded)), None)
    if len(folded) > LONGEST_DATED or not any(map(str.isdigit, folded)):
        return edge, NO_CLUES
    if words("dated_row").match(folded):
        clues = read_clues(label)
        return edge, clues._replace(is_instant=not (clues.lengths or clues.part) and bool(clues.dates))
    dates = find_dates(folded)
    is_date = len(dates) == 1 and len(folded) - (dates[0].end - dates[0].start) <= DATE_SLACK
    return edge, read_clues(label) if is_date or words("year_row").fullmatch(folded) else NO_CLUES


@lru_cache(maxsize=1024)
def _section_clues(label: str) -> Clues | None:
    folded, clues = fold(label), _row_clues(label)[1]
    if clues == NO_CLUES and words("dated_row").match(folded):
        clues = read_clues(label)
    return clues if clues != NO_CLUES else None
