"""The period of each figure in a table, from its column, its row and the lines above the table."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from pdflake.core.text.dates import find_dates, fold
from pdflake.engine.facts.lines import Line, Panel, Path
from pdflake.engine.facts.measures import kind_of_column
from pdflake.engine.facts.periods import DATELIKE, NO_CLUES, UNKNOWN, Clues, Period, read_clues, resolve
from pdflake.engine.facts.vocabulary import words

# In characters: how much more than a date a label may have, and still be just that date.
DATE_SLACK = 4
# In characters: a longer label mentions a date, and does not stand for it.
LONGEST_DATED = 70


class Dater:
    """Gives the period of each figure in one panel."""

    def __init__(self, panel: Panel, lead: list[str], report: Period) -> None:
        self._panel, self._lead, self._stated_report = panel, lead, report
        self._known: dict[tuple[str | None, Clues, Clues], dict[int, Period]] = {}

    def of(self, line: Line, columns: Iterable[int]) -> dict[int, Period]:
        """By column. It may hold more columns than were asked for."""
        edge, row = _row_clues(line.label)
        section = _section_clues(line.sections)
        periods = self._known.setdefault((edge, row, section), {})
        for col in columns:
            if col not in periods:
                path = self._panel.paths.get(col, ())
                period = self._period(read_clues(" ".join(path)), row, section)
                period = self._at_edge(period, edge) if edge and not row.dates else period
                periods[col] = UNKNOWN if kind_of_column(path) == "reference" else period
        return periods

    def _at_edge(self, period: Period, edge: str) -> Period:
        if period.end is None and not self._panel_has_times:
            period = self._report
        return Period(period.end) if edge == "closing" else period.opening

    def _period(self, column: Clues, row: Clues, section: Clues) -> Period:
        if column.is_comparison:
            return UNKNOWN
        if row.dates and not row.lengths and (row.is_instant or not column.names_a_time):
            return resolve(row, [_title_clues(text) for text in self._panel.titles], self._report)
        chain = [clues for clues in (column, row, section) if clues != NO_CLUES]
        if own := next((clues for clues in chain if clues.names_a_time), None):
            if own.relative in ("opening", "closing") and not (own.years or own.dates or own.part):
                return resolve(own, (), self._report)
            others = [clues for clues in chain if clues is not own]
            lent = [self._shared] if self._shared != NO_CLUES and not own.dates else []
            return resolve(own, [*others, *lent, *self._around], self._report)
        return self._of_table if not self._panel_has_times else UNKNOWN

    @cached_property
    def _around(self) -> list[Clues]:
        texts = [*self._panel.titles, *self._lead]
        found = [clues for text in texts if (clues := _title_clues(text)) != NO_CLUES]
        is_balance_sheet = words("balance_sheet").search(" ".join(texts).lower())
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


@lru_cache(maxsize=1024)
def _title_clues(text: str) -> Clues:
    """A running title such as "2020 Annual Report" says nothing of one table."""
    clues = read_clues(text)
    if clues.years and not clues.dates and words("report_title").search(fold(text)):
        return NO_CLUES
    return clues._replace(is_comparison=False) if clues.is_comparison else clues


@lru_cache(maxsize=8192)
def _row_clues(label: str) -> tuple[str | None, Clues]:
    """Whether the row is the opening or the closing balance of its column's period, and what period it stands for."""
    folded = fold(label)
    edge = (
        "opening" if words("opening_row").search(folded) else "closing" if words("closing_row").search(folded) else None
    )
    if len(folded) > LONGEST_DATED or not DATELIKE.search(folded):
        return edge, NO_CLUES
    if words("dated_row").match(folded):
        clues = read_clues(label)
        return edge, clues._replace(is_instant=not (clues.lengths or clues.part) and bool(clues.dates))
    dates = find_dates(folded)
    is_date = len(dates) == 1 and len(folded) - (dates[0].end - dates[0].start) <= DATE_SLACK
    return edge, read_clues(label) if is_date or words("year_row").fullmatch(folded) else NO_CLUES


@lru_cache(maxsize=1024)
def _section_clues(sections: Path) -> Clues:
    """Of the innermost section that stands for a period."""
    for label in reversed(sections):
        if (clues := _row_clues(label)[1]) != NO_CLUES:
            return clues
        if words("dated_row").match(fold(label)) and (clues := read_clues(label)) != NO_CLUES:
            return clues
    return NO_CLUES
