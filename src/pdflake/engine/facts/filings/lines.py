"""A statement as lines, each with a label and one fact for each scope and period."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pdflake.core.types import Fact, Scope, Table
from pdflake.engine.document.vocabulary import Wording, built_in_concepts, wording

PATH_JOINER = " > "
LINE_CODE = re.compile(r"[1-6]\d{3}")
# A column with no header is one of line codes if it has this many that are known.
FEWEST_CODES = 4
# A column among the figures holds labels if it has this many texts. Fewer are remarks.
FEWEST_LABELS = 3


class Column(NamedTuple):
    scope: Scope | None  # if its header names one
    period_end: date
    period_months: int | None


@dataclass(slots=True, eq=False)
class Line:
    table: Table
    label: Wording  # of a total that has none, "total" and its heading
    headings: list[Wording]  # the nearest last
    is_unlabelled: bool
    code: str | None
    facts: dict[Column, Fact] = field(default_factory=dict)

    @property
    def is_nil(self) -> bool:
        return not any(fact.value for fact in self.facts.values())

    def rank_as(self, concept: str) -> int | None:
        """How well it fits a concept, from -1 for its line code. None if it does not."""
        known = built_in_concepts().get(concept)
        return -1 if known and self.code in known.codes else self.label.rank_as(concept)

    def fits(self, *concepts: str) -> bool:
        return any(self.rank_as(concept) is not None for concept in concepts)

    def has(self, words: str) -> bool:
        """Whether its label or its nearest heading has the words."""
        return self.label.has(words) or any(heading.has(words) for heading in self.headings[-1:])

    def value(self, column: Column) -> Decimal:
        return fact.value if (fact := self.facts.get(column)) else Decimal(0)


def lines_of(table: Table) -> list[Line]:
    """The rows that have figures. Those in a column with no period are left out of `facts`."""
    code_col, codes = _codes(table)
    columns = _columns([fact for fact in table.facts if fact.col != code_col])
    unit = _commonest(fact.unit for fact in table.facts if fact.col in columns)
    lines, totalled = [], set()
    for facts in _rows(table):
        row = facts[0].row
        label, path = wording(facts[0].row_label or ""), facts[0].row_path
        headings = [wording(heading) for heading in path.split(PATH_JOINER)] if path else []
        is_unlabelled = not label.text or label.has("bare_total")
        if is_unlabelled and headings and path not in totalled and (label.text or facts[0].is_total):
            totalled.add(path)
            label = Wording(headings[-1].language.total_of(headings[-1].text), headings[-1].language)
        lines.append(Line(table, label, headings, is_unlabelled, codes.get(row), _by_column(facts, columns, unit)))
    return lines


def best_lines(lines: Iterable[Line], concept: str) -> list[Line]:
    """Those that fit the concept best, in order."""
    ranked = [(rank, line) for line in lines if (rank := line.rank_as(concept)) is not None]
    best = min((rank for rank, _ in ranked), default=0)
    return [line for rank, line in ranked if rank == best]


def columns_of(lines: Iterable[Line]) -> list[Column]:
    return list(dict.fromkeys(column for line in lines for column in line.facts))


def have_same_values(one: Line, other: Line) -> bool:
    return bool(one.facts) and all(one.value(column) == other.value(column) for column in columns_of([one, other]))


def _rows(table: Table) -> list[list[Fact]]:
    """In reading order. Where liabilities are printed beside assets, the right half follows the left."""
    middle, labels = _second_labels(table)
    rows = defaultdict(list)
    for fact in table.facts:
        is_right = fact.col > middle
        rows[is_right, fact.row].append(
            fact._replace(row_label=labels.get(fact.row), row_path=None) if is_right else fact
        )
    return [rows[key] for key in sorted(rows)]


def _second_labels(table: Table) -> tuple[int, dict[int, str]]:
    """A column of labels between two groups of figures with the same periods, and its texts by row."""
    periods = {fact.col: fact.period_end for fact in table.facts if fact.period_end}
    for col in set(range(min(periods, default=0), max(periods, default=0))) - {fact.col for fact in table.facts}:
        if {end for at, end in periods.items() if at < col} == {end for at, end in periods.items() if at > col}:
            own = (cell for cell in table.cells if cell.col == col and cell.role == "body")
            labels = {cell.row: cell.text for cell in own if wording(cell.text).text}
            if len(labels) >= FEWEST_LABELS:
                return col, labels
    return table.n_cols, {}


def _commonest(values: Iterable[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _codes(table: Table) -> tuple[int | None, dict[int, str]]:
    """The column of line codes, and its codes by row."""
    found: dict[int, dict[int, str]] = defaultdict(dict)
    for cell in table.cells:
        if len(cell.text) == 4 and cell.role == "body" and LINE_CODE.fullmatch(cell.text):
            found[cell.col][cell.row] = cell.text
    if not found:
        return None, {}
    known = {code for concept in built_in_concepts().values() for code in concept.codes}
    headed = {cell.col for cell in table.cells if cell.role == "header" and wording(cell.text).has("code_column")}
    for col, codes in found.items():
        if col in headed or len(known.intersection(codes.values())) >= FEWEST_CODES:
            return col, codes
    return None, {}


def _columns(facts: Sequence[Fact]) -> dict[int, Column]:
    """A column's period is that of most of its facts: opening and closing balances have their own."""
    by_col = defaultdict(list)
    for fact in facts:
        by_col[fact.col].append(fact)
    columns = {}
    for col, own in by_col.items():
        headers = list(_headers(own[0]))
        (end, months), _ = Counter((fact.period_end, fact.period_months) for fact in own).most_common(1)[0]
        is_share = _commonest(fact.unit for fact in own) == "percent"
        if end and not is_share and not any(header.has("other_column") for header in headers[-1:]):
            columns[col] = Column(_scope(headers), end, months)
    return columns


def _headers(fact: Fact) -> Iterator[Wording]:
    return map(wording, fact.column_path.split(PATH_JOINER) if fact.column_path else ())


def _scope(headers: Sequence[Wording]) -> Scope | None:
    for header in reversed(headers):
        if header.has("parent") != header.has("consolidated"):
            return "parent" if header.has("parent") else "consolidated"
    return None


def _by_column(facts: Sequence[Fact], columns: dict[int, Column], unit: str | None) -> dict[Column, Fact]:
    """Where two columns have one period, the total or the restated one counts, and not a translation for convenience.

    If that does not decide, the line has no fact for the period.
    """
    rivals = defaultdict(list)
    for fact in facts:
        if fact.col in columns:
            rivals[columns[fact.col]].append(fact)
    chosen = {}
    for column, own in rivals.items():
        if len(own) > 1:
            own = [fact for fact in own if fact.unit == unit] or own
            own = [fact for fact in own if any(header.has("main_column") for header in _headers(fact))] or own
        if len({fact.value for fact in own}) == 1:
            chosen[column] = own[0]
    return chosen
