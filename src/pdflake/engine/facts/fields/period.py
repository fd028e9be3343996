"""The candidates for the end of each figure's period, as an ordinal, and for its length in months."""

from itertools import pairwise

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.fields.choosing import Question
from pdflake.engine.facts.fields.kinds import KINDS, nearest
from pdflake.engine.facts.fields.stated_periods import OPENING, StatedPeriods, on_day
from pdflake.engine.facts.figures import Columns, Figures, max_by, mean_by, one_hot, spread
from pdflake.engine.facts.witnesses import Witnesses

# The length of a balance.
INSTANT = -1
DAYS_IN_YEAR = 365.2425

ENDS = """column_end column_same_day column_year_end column_listed column_evenly column_left column_right row_end
    row_heading row_above row_below table_title table_lead table_lead_first table_earlier table_event""".split()  # noqa: SIM905
OPENINGS = ["column_opening", "column_opening_of_year", "row_opening", "row_heading_opening", "table_opening"]
LENGTHS = """column_months column_lent_months column_left_months column_right_months row_months row_heading_months
    row_between_months table_title_months table_lead_months table_lead_shortest table_lead_longest table_header_months
    table_earlier_months""".split()  # noqa: SIM905
# What the words of the labels and the sums say of a period, among the features of a figure's kind.
WORDED = (
    "row_nature",
    "row_section_nature",
    "column_nature",
    "table_nature",
    "row_is_total",
    "has_report",
    "rows_flow",
)


class Dating:
    """The questions of period for all the figures of a document."""

    def __init__(self, figures: Figures, witnesses: Witnesses, kind: Array, features: Columns) -> None:
        self._figures, self._witnesses = figures, witnesses
        self._calendar = calendar = figures.calendar
        parts = [StatedPeriods(part, before, calendar) for before, part in pairwise([figures.parts[0], *figures.parts])]
        said = spread("table", [part.of_table() for part in parts], figures.part)
        said |= spread("column", [each for part in parts for each in part.of_columns()], figures.column)
        said |= spread("row", [each for part in parts for each in part.of_lines()], figures.line)
        self._said, self._is_asked = said, said.pop("column_has_none") + said.pop("row_has_none") == 0
        self._report = calendar.report.end.toordinal() if calendar.report.end else 0
        self._day = said.pop("row_day")
        years = [said.pop(name) for name in ("column_year", "row_year")]
        said |= {"column_is_year": years[0] > 0, "row_is_year": years[1] > 0}
        self._year = nearest([years[0], years[1] * said["row_stands_for_time"]])

        is_dated, row_is_dated = said["column_end"] + said["column_same_day"] > 0, said["row_stands_for_time"] > 0
        latest = self._report or np.inf
        given = {*ENDS, *OPENINGS, *LENGTHS}
        self._context = {name: column for name, column in said.items() if name not in given}
        self._context |= {name: column for name, column in features.items() if name.startswith(WORDED)}
        self._context |= one_hot("is", kind, KINDS) | {
            "columns_dated": np.ceil(2 * mean_by(figures.part, is_dated)) + (mean_by(figures.part, is_dated) == 1),
            "rows_dated": np.ceil(2 * mean_by(figures.part, row_is_dated)),
            "future_columns": max_by(figures.part, np.maximum(said["column_end"], said["column_same_day"])) > latest,
            "future_rows": max_by(figures.part, said["row_end"] * row_is_dated) > latest,
            "rows_due": mean_by(figures.part, said["row_says_due"]) > 0,
            "edge_columns": mean_by(figures.part, said["column_edge"] != 0) > 0,
            "summed_across": mean_by(figures.column, witnesses.is_summed_across) > 0,
            "summed": mean_by(figures.line, witnesses.is_summed) > 0,
            "has_one_year": (years[0] > 0)
            & (mean_by(figures.part, years[0], years[0] > 0) == years[0])
            & (max_by(figures.part, years[0]) == years[0]),
            "is_interim": np.full(len(figures), calendar.report.months != 12),
        }
        # Rows under one heading, or between the same two balances, share a period.
        self._block = np.unique(
            figures.column * 1e7 + said["row_heading"] + 3 * said["row_below"], return_inverse=True
        )[1]
        self._row_is_dated = row_is_dated

    def end_question(self) -> Question:
        said, calendar, count = self._said, self._calendar, len(self._figures)
        sources = {name: said[name] for name in ENDS}
        # Of several dates in a line, the first is a candidate only where the cover says which is the current one.
        sources["table_lead_first"] = sources["table_lead_first"] * (self._report > 0)
        opening = calendar.opening(calendar.report)
        is_opening = (said["row_edge"] == OPENING) | (said["column_edge"] == OPENING) & (said["column_end"] == 0)
        sources |= {name: said[name] * is_opening for name in OPENINGS}
        sources["report"] = np.full(count, self._report)
        sources["report_opening"] = (opening.toordinal() if opening else 0) * is_opening
        own = nearest([said[name] for name in ("column_end", "row_heading", "table_title", "column_same_day")])
        sources["row_day"], within = np.zeros(count), nearest([own, said["table_lead"], sources["report"]])
        for at in np.flatnonzero((self._day > 0) & (within > 0)).tolist():
            sources["row_day"][at] = on_day(int(self._day[at]), int(within[at]), calendar)

        # A witness is a figure whose own row or column leaves no choice.
        of_row = nearest([said["row_end"], sources["row_day"]]) * self._row_is_dated
        plain = nearest(
            [of_row, np.where(is_opening, said["column_opening"], nearest([said["column_end"], said["row_heading"]]))]
        )
        between = said["row_below"] * (said["row_between_months"] > 0)
        sources["nearest"] = nearest(
            [plain, *(each * ~is_opening for each in (between, said["table_title"], said["table_lead"]))]
        )
        sources["repeat"] = repeat = self._witnesses.elsewhere(plain * (plain <= (self._report or np.inf)))
        is_plain = ~is_opening & ~self._row_is_dated
        sources["column_vote"], lead = self._witnesses.vote(self._block, repeat * is_plain)
        context = self._context | {
            "vote_lead": lead,
            "repeat_digits": self._witnesses.digits * (repeat > 0),
            "year_gap": self._year,
        }
        known = [day.toordinal() for day in calendar.ends]

        def of_value(figure: Array, value: Array) -> Columns:
            # In quarters, from the start of the year that its column or row prints.
            gap = np.clip(np.floor(4 * ((value - 5) / DAYS_IN_YEAR + 1 - self._year[figure])), -4, 8)
            return {
                "is_future": value > (self._report or np.inf),
                "is_known": np.isin(value, known),
                "year_gap": np.where(self._year[figure] > 0, gap, 2),
            }

        return Question("fact_end", self._asked(sources), context, of_value)

    def length_question(self, end: Array) -> Question:
        """Given the end of each period. One that has none has no length."""
        said, count, report = self._said, len(self._figures), self._calendar.report
        sources = {name: said[name] for name in LENGTHS}
        sources |= {"report": np.full(count, report.months or 0), "instant": np.full(count, INSTANT)}
        sources["year"] = 12 * np.maximum(said["column_is_year"], said["row_is_year"])

        is_balance = (
            (said["row_edge"] != 0) | self._row_is_dated & (said["row_months"] == 0) | (said["column_edge"] != 0)
        )
        months = nearest(
            [
                said[name]
                for name in (
                    "row_months",
                    "column_months",
                    "row_between_months",
                    "row_heading_months",
                    "column_lent_months",
                    "table_title_months",
                )
            ]
        )
        is_balance |= (months == 0) & (
            said["table_says_balance_sheet"] + said["column_says_instant"] + said["column_is_date"] > 0
        )
        sources["nearest"] = plain = np.where(is_balance, INSTANT, months)
        # Only the same number at the same date is a witness of its length.
        both = self._witnesses.elsewhere((end * 100 + plain % 100) * (plain != 0) * (end > 0)).astype(int)
        sources["repeat"] = repeat = np.where(both // 100 == end, (both % 100 + 1) % 100 - 1, 0)
        sources["column_vote"], column_lead = self._witnesses.vote(self._block, repeat * ~is_balance)
        is_flow, row_lead = self._witnesses.vote(self._figures.line, np.sign(repeat))
        context = self._context | {
            "column_lead": column_lead,
            "row_is_flow": is_flow * row_lead,
            "table_is_flow": np.prod(self._witnesses.vote(self._figures.part, np.sign(repeat) * ~is_balance), axis=0),
            "ends_as_column": np.where(said["column_end"] > 0, 2 * (said["column_end"] == end) - 1, 0),
            "ends_as_report": end == self._report,
            "table_has_lengths": mean_by(self._figures.part, months > 0) > 0,
            "end": end,
        }
        stated = np.unique(
            (said["column_end"].astype(int) * 100 + said["column_lent_months"].astype(int))[
                said["column_lent_months"] > 0
            ]
        )

        def of_value(figure: Array, value: Array) -> Columns:
            # The end itself is no feature; it only tells figures apart.
            return {"is_known": np.isin(end[figure] * 100 + value, stated), "end": np.zeros(len(figure))}

        return Question("fact_length", self._asked(sources, end > 0), context, of_value)

    def _asked(self, sources: Columns, where: Array | bool = True) -> Columns:
        return {name: source * (self._is_asked & where) for name, source in sources.items()}
