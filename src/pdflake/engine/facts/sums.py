"""Testing a table's subtotals, down and across. A sum that holds is evidence that the grid was read rightly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import add, sub
from typing import Literal, NamedTuple

from pdflake.core.text.numbers import MAX_DECIMALS
from pdflake.core.types import Cell, Table
from pdflake.engine.facts.hierarchy import find_parts
from pdflake.engine.facts.labels import kind_of_column, kind_of_label
from pdflake.engine.facts.lines import Line, Panel, Wording, panels_of, wording

# A row that does not call itself a total is tried against at most this many rows above it.
UNLABELLED_REACH = 12
# Such a row is a total if the odds against its figures agreeing by chance are at least this.
UNLABELLED_ODDS = 20_000
# One column's sum puts its neighbour's in doubt only at these odds.
WITNESS_ODDS = 4
# A grand total is tried against at most this many subtotals, which keeps the work linear.
MOST_SUBTOTALS = 60
# Kinds of figure that nobody adds up.
NOT_ADDITIVE = ("reference", "per_share", "percent", "other")

ZERO, HALF = Decimal(0), Decimal("0.5")
UNITS = [Decimal(1).scaleb(-places) for places in range(MAX_DECIMALS + 1)]

Direction = Literal["down", "across"]


class Sum(NamedTuple):
    """A total's cell, and what its parts add up to."""

    cell: Cell
    parts: Decimal
    direction: Direction
    terms: Sequence[Cell] = ()  # of a sum that holds


@dataclass(slots=True)
class Sums:
    held: list[Sum] = field(default_factory=list)
    failed: list[Sum] = field(default_factory=list)


@dataclass(slots=True)
class Term:
    """A row or a column of figures, each under the number of the column or row that crosses it."""

    figures: dict[int, Cell]
    says: Wording
    has_parts: bool = False  # "of which" rows follow it, and where those end may not show
    is_total: bool = False
    values: dict[int, Decimal] = field(init=False)

    def __post_init__(self) -> None:
        self.values = {key: cell.value or ZERO for key, cell in self.figures.items()}


class Trial(NamedTuple):
    """A total against the last terms before it, as many as `length`."""

    length: int
    parts: dict[int, Decimal]
    agreeing: list[int]
    odds: float


def check_sums(table: Table) -> Sums:
    """The totals that are the sum of their parts, and those that should be and are not. The cells need their values.

    A total fails only where it is plainly meant as a sum: the same rows add up in another column, or it is labelled
    just "Total" and is more than everything above it. Means, rates and partial lists are left alone.
    """
    sums = Sums()
    for panel in panels_of(table):
        check_panel(panel, sums)
    return sums


def check_panel(panel: Panel, sums: Sums) -> None:
    """Adds to `sums`, and marks the lines that are totals or parts."""
    lines = [line for line in panel.lines if line.figures]
    if not lines:
        return
    used = set[int]().union(*(line.figures for line in lines))
    columns = {col for col in used if kind_of_column(panel.paths.get(col, ())) not in NOT_ADDITIVE}
    for parent, parts in find_parts(panel.lines):
        _check_parts(parent, parts, columns, sums)
    _check_down([line for line in lines if not line.parent], lines, columns, sums)
    if len(columns) > 2 and any(wording(panel.paths[col][-1]).is_total for col in columns if panel.paths.get(col)):
        _check_across(panel, lines, columns, sums)


def _check_parts(parent: Line, parts: list[Line], columns: set[int], sums: Sums) -> None:
    """Indented rows that add up to the row above them are its parts. They need not, so nothing fails here."""
    if len(parts) < 2:
        return
    total, terms = _term(parent, columns), [_term(line, columns) for line in parts]
    trial = _trial(total, terms, {key: sum(_values(terms, key), ZERO) for key in total.figures})
    if len(trial.agreeing) == len(total.figures) and trial.odds >= UNLABELLED_ODDS:
        parent.is_total = True
        for line in parts:
            line.parent = parent
        sums.held += _held(total, terms, trial, "down")


def _check_down(lines: list[Line], every: list[Line], columns: set[int], sums: Sums) -> None:
    parents = {id(line.parent) for line in every if line.parent and not line.parent.is_total}
    terms = [_term(line, columns, has_parts=id(line) in parents) for line in lines]
    _check_terms([term for term in terms if term.figures], "down", sums)
    for line, term in zip(lines, terms, strict=True):
        line.is_total = line.is_total or term.is_total


def _check_across(panel: Panel, lines: list[Line], columns: set[int], sums: Sums) -> None:
    rows = [line for line in lines if kind_of_label(line.label) not in NOT_ADDITIVE]
    by_kind: dict[bool, list[Term]] = {}
    for col in sorted(columns):
        path = panel.paths.get(col) or ("",)
        figures = {at: line.figures[col] for at, line in enumerate(rows) if col in line.figures}
        if not (says := wording(path[-1])).is_part:
            by_kind.setdefault(kind_of_column(path) in ("shares", "count"), []).append(Term(figures, says))
    for terms in by_kind.values():
        _check_terms(terms, "across", sums)


def _term(line: Line, columns: set[int], *, has_parts: bool = False) -> Term:
    figures = line.figures
    kept = figures if figures.keys() <= columns else {col: cell for col, cell in figures.items() if col in columns}
    return Term(kept, wording(line.label), has_parts)


def _check_terms(terms: list[Term], direction: Direction, sums: Sums) -> None:
    """A total that is confirmed takes the place of its parts, so that a grand total is a sum of subtotals."""
    pending: list[Term] = []
    sizes = Sizes(terms)
    for index, term in enumerate(terms):
        if term.says.is_total:
            term.is_total = True
            if not (closed := _check_labelled(term, pending, direction, sums)):
                closed = next((at for at, each in enumerate(reversed(pending)) if each.is_total), len(pending))
                if term.says.is_bare_total and direction == "down" and closed > 1:
                    sums.failed += _too_large(term, pending[-closed:], sizes.before(index))
            del pending[len(pending) - closed :]
        elif direction == "down" and index > 1 and (trial := _unlabelled(term, pending[-UNLABELLED_REACH:])):
            term.is_total = True
            sums.held += _held(term, pending, trial, direction)
            del pending[-trial.length :]
        pending.append(term)


def _held(total: Term, pending: list[Term], trial: Trial, direction: Direction) -> Iterator[Sum]:
    figures = [term.figures for term in pending[-trial.length :]]
    for key in trial.agreeing:
        yield Sum(total.figures[key], trial.parts[key], direction, [each[key] for each in figures if key in each])


class Sizes:
    """The most that the terms so far could add up to, with their rounding. It is summed only as far as it is asked."""

    def __init__(self, terms: list[Term]) -> None:
        self._terms, self._done = terms, 0
        self._sums: defaultdict[int, Decimal] = defaultdict(Decimal)

    def before(self, index: int) -> dict[int, Decimal]:
        for term in self._terms[self._done : index]:
            for key, value in term.values.items():
                self._sums[key] += abs(value) + _unit(value)
        self._done = index
        return self._sums


def _check_labelled(total: Term, pending: list[Term], direction: Direction, sums: Sums) -> int:
    """Gives how many of the pending terms the total is the sum of, in some column at least."""
    best = None
    for trial in _trials(total, pending):
        if not best or (len(trial.agreeing), trial.odds) > (len(best.agreeing), best.odds):
            best = trial
        if len(best.agreeing) == len(total.figures):
            break
    if not (best and best.agreeing):
        return 0
    sums.held += _held(total, pending, best, direction)
    if len(best.agreeing) < len(total.figures):
        off = _off(total, pending[-best.length :], best)
        sums.failed += [Sum(total.figures[key], best.parts[key], direction) for key in off]
    return best.length


def _unlabelled(total: Term, pending: list[Term]) -> Trial | None:
    """One column is tried first, since nearly every row is no total."""
    key, value = next(iter(total.values.items()))
    if not value:
        return None
    slack = _unit(value) * len(pending)
    low, high, rest = value - slack, value + slack, ZERO
    for count, term in enumerate(reversed(pending), 1):
        first = term.values.get(key, ZERO)
        if count > 1 and first and (low <= first + rest <= high or low <= first - rest <= high):
            for trial in _trials(total, pending[-count:], shortest=count):
                if len(trial.agreeing) == len(total.figures) and trial.odds >= UNLABELLED_ODDS:
                    return trial
        rest += first
    return None


def _trials(total: Term, pending: list[Term], shortest: int = 1) -> Iterator[Trial]:
    """Against the last term, the last two and so on: added, the "less" ones deducted, or the first less the rest."""
    keys, wanted = list(total.values), list(total.values.values())
    plain = deducted = [ZERO] * len(keys)
    subtotals, has_deductions = 0, False
    for count, term in enumerate(reversed(pending), 1):
        own, rest = [term.values.get(key, ZERO) for key in keys], plain
        plain = list(map(add, own, rest))
        ways = [plain]
        if term.says.is_deducted:
            deducted, has_deductions = list(map(add, own, deducted)), True
        if has_deductions:
            ways.append([whole - 2 * part for whole, part in zip(plain, deducted, strict=True)])
        if _may_be_difference(total.says, count, subtotals):
            ways.append(list(map(sub, own, rest)))
        for parts in ways if count >= shortest else ():
            if min(map(abs, map(sub, parts, wanted))) <= count:
                yield _trial(total, pending[-count:], dict(zip(keys, parts, strict=True)))
        subtotals += term.is_total
        if subtotals > MOST_SUBTOTALS:
            return


def _may_be_difference(says: Wording, count: int, subtotals: int) -> bool:
    """Assets less liabilities less all but the last part of equity is that part, which is no total."""
    if not (1 < count <= UNLABELLED_REACH and (says.may_be_difference or (says.is_total and not says.is_bare_total))):
        return False
    return count == 2 or says.is_result or not subtotals


def _trial(total: Term, terms: list[Term], parts: dict[int, Decimal]) -> Trial:
    """Each printed figure may be off by half a unit of its last digit."""
    agreeing, odds = [], 1.0
    for key, value in total.values.items():
        gap = abs(parts[key] - value)
        if gap > len(terms):
            continue
        values = [each for each in _values(terms, key) if each]
        if len(values) > 1 and (not gap or gap <= HALF * (_unit(value) + sum(map(_unit, values)))):
            agreeing.append(key)
            odds *= max(1.0, float(abs(value) / (2 * gap + _unit(value))))
        elif not gap:
            agreeing.append(key)
    is_empty = not any(total.values[key] for key in agreeing)
    return Trial(len(terms), parts, [] if is_empty else agreeing, odds)


def _off(total: Term, terms: list[Term], trial: Trial) -> Iterator[int]:
    """Where a total misses, though the same terms add up elsewhere."""
    if trial.odds < WITNESS_ODDS or 2 * len(trial.agreeing) < len(total.figures):
        return
    if any(term.has_parts or term.says.is_deducted for term in terms):
        return
    for key in sorted(total.values.keys() - set(trial.agreeing)):
        value, values = total.values[key], _values(terms, key)
        is_mean = len(values) < 2 or min(values) <= value <= max(values)
        # Eliminations and allowances are often printed without their minus.
        is_deduction = trial.parts[key] - value in [2 * each for each in values]
        if value and not (is_mean or is_deduction) and "%" not in total.figures[key].text:
            yield key


def _too_large(total: Term, terms: list[Term], most: dict[int, Decimal]) -> Iterator[Sum]:
    for key, cell in total.figures.items():
        values = _values(terms, key)
        if len(values) > 1 and "%" not in cell.text and abs(total.values[key]) > most[key]:
            yield Sum(cell, sum(values, ZERO), "down")


def _values(terms: list[Term], key: int) -> list[Decimal]:
    return [term.values[key] for term in terms if key in term.values]


def _unit(value: Decimal) -> Decimal:
    """One in the last printed digit."""
    return UNITS[min(len(str(value).partition(".")[2]), MAX_DECIMALS)]
