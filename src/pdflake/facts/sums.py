"""Testing a table's subtotals, down and across. A sum that holds is evidence that the grid was read rightly."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from pdflake.facts.hierarchy import find_parts
from pdflake.facts.lines import Line, Panel, Wording, panels_of, wording
from pdflake.facts.measures import kind_of_column, kind_of_label
from pdflake.model import Cell, Table
from pdflake.text.numbers import MAX_DECIMALS

# A row that does not call itself a total is tried against at most this many rows above it.
UNLABELLED_REACH = 12
# Such a row is a total if the odds against its figures agreeing by chance are at least this.
UNLABELLED_ODDS = 20_000
# One column's sum puts its neighbour's in doubt only at these odds.
WITNESS_ODDS = 4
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


@dataclass(slots=True)
class Sums:
    held: list[Sum] = field(default_factory=list)
    failed: list[Sum] = field(default_factory=list)


@dataclass(slots=True)
class Term:
    """A row or a column of figures, each under the number of the column or row that crosses it."""

    figures: dict[int, Cell]
    says: Wording
    is_total: bool = False
    has_parts: bool = False  # "of which" rows follow it, and where those end may not show


class Trial(NamedTuple):
    """A total against the last `count` terms before it."""

    count: int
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
    used = sorted({col for line in lines for col in line.figures})
    columns = [col for col in used if kind_of_column(panel.paths.get(col, ())) not in NOT_ADDITIVE]
    for parent, parts in find_parts(panel.lines):
        _check_parts(parent, parts, columns, sums)
    _check_down([line for line in lines if not line.parent], lines, columns, sums)
    if len(columns) > 2 and any(wording(panel.paths[col][-1]).is_total for col in columns if panel.paths.get(col)):
        _check_across(panel, lines, columns, sums)


def _check_parts(parent: Line, parts: list[Line], columns: list[int], sums: Sums) -> None:
    """Indented rows that add up to the row above them are its parts. They need not, so nothing fails here."""
    total, terms = _term(parent, columns), [_term(line, columns) for line in parts]
    trial = _trial(total, terms, {key: sum(_values(terms, key), ZERO) for key in total.figures})
    if len(parts) > 1 and len(trial.agreeing) == len(total.figures) and trial.odds >= UNLABELLED_ODDS:
        parent.is_total = True
        for line in parts:
            line.parent = parent
        sums.held += [Sum(total.figures[key], trial.parts[key], "down") for key in trial.agreeing]


def _check_down(lines: list[Line], every: list[Line], columns: list[int], sums: Sums) -> None:
    parents = {id(line.parent) for line in every if line.parent and not line.parent.is_total}
    terms = [_term(line, columns, has_parts=id(line) in parents) for line in lines]
    _check_terms([term for term in terms if term.figures], "down", sums)
    for line, term in zip(lines, terms, strict=True):
        line.is_total = line.is_total or term.is_total


def _check_across(panel: Panel, lines: list[Line], columns: list[int], sums: Sums) -> None:
    rows = [line for line in lines if kind_of_label(line.label) not in NOT_ADDITIVE]
    by_kind: dict[bool, list[Term]] = {}
    for col in columns:
        path = panel.paths.get(col) or ("",)
        figures = {at: line.figures[col] for at, line in enumerate(rows) if col in line.figures}
        if not (says := wording(path[-1])).is_part:
            by_kind.setdefault(kind_of_column(path) in ("shares", "count"), []).append(Term(figures, says))
    for terms in by_kind.values():
        _check_terms(terms, "across", sums)


def _term(line: Line, columns: list[int], *, has_parts: bool = False) -> Term:
    figures = line.figures
    kept = figures if len(figures) == len(columns) and columns[0] in figures else None
    kept = kept or {col: figures[col] for col in columns if col in figures}
    return Term(kept, wording(line.label), has_parts=has_parts)


def _check_terms(terms: list[Term], direction: Direction, sums: Sums) -> None:
    """A total that is confirmed takes the place of its parts, so that a grand total is a sum of subtotals."""
    pending: list[Term] = []
    for index, term in enumerate(terms):
        if term.says.is_total:
            term.is_total = True
            del pending[len(pending) - _check_labelled(term, pending, terms[:index], direction, sums) :]
        elif direction == "down" and (trial := _unlabelled(term, pending[-UNLABELLED_REACH:])):
            term.is_total = True
            sums.held += [Sum(term.figures[key], trial.parts[key], direction) for key in trial.agreeing]
            del pending[-trial.count :]
        pending.append(term)


def _check_labelled(total: Term, pending: list[Term], before: list[Term], direction: Direction, sums: Sums) -> int:
    """Gives how many of the pending terms the total closes."""
    best = None
    for trial in _trials(total, pending):
        if not best or (len(trial.agreeing), trial.odds) > (len(best.agreeing), best.odds):
            best = trial
        if len(best.agreeing) == len(total.figures):
            break
    if best and best.agreeing:
        terms = pending[-best.count :]
        sums.held += [Sum(total.figures[key], best.parts[key], direction) for key in best.agreeing]
        sums.failed += [Sum(total.figures[key], best.parts[key], direction) for key in _off(total, terms, best)]
        return best.count
    count = next((at for at, term in enumerate(reversed(pending)) if term.is_total), len(pending))
    if total.says.is_bare_total and direction == "down" and count > 1:
        sums.failed += _too_large(total, pending[-count:], before)
    return count


def _unlabelled(total: Term, pending: list[Term]) -> Trial | None:
    """One column is tried first, since nearly every row is no total."""
    key, cell = next(iter(total.figures.items()))
    if not (value := cell.value):
        return None
    slack, rest = _unit(value) * len(pending), ZERO
    for count, term in enumerate(reversed(pending), 1):
        first = (term.figures[key].value or ZERO) if key in term.figures else ZERO
        if count > 1 and min(abs(first + rest - value), abs(first - rest - value)) <= slack:
            for trial in _trials(total, pending[-count:]):
                if len(trial.agreeing) == len(total.figures) and trial.odds >= UNLABELLED_ODDS:
                    return trial
        rest += first
    return None


def _trials(total: Term, pending: list[Term]) -> Iterator[Trial]:
    """Against the last term, the last two and so on: all added, with the "less" ones taken away, and as the first less
    the others."""
    plain = dict.fromkeys(total.figures, ZERO)
    deducted, has_totals = plain, False
    for count, term in enumerate(reversed(pending), 1):
        own = {key: (term.figures[key].value or ZERO) if key in term.figures else ZERO for key in plain}
        difference = {key: own[key] - plain[key] for key in plain}
        plain = {key: own[key] + plain[key] for key in plain}
        if term.says.is_deducted:
            deducted = {key: own[key] + deducted[key] for key in plain}
        signed = {key: plain[key] - 2 * deducted[key] for key in plain} if any(deducted.values()) else None
        # Assets less liabilities less all but the last part of equity is that part, which is no total.
        may_differ = count == 2 or (count <= UNLABELLED_REACH and (total.says.is_result or not has_totals))
        may_differ = may_differ and (total.says.may_be_difference or total.says.is_total)
        has_totals = has_totals or term.is_total
        for parts in (plain, signed, difference if count > 1 and may_differ else None):
            if parts and any(abs(parts[key] - (cell.value or ZERO)) <= count for key, cell in total.figures.items()):
                yield _trial(total, pending[-count:], parts)


def _trial(total: Term, terms: list[Term], parts: dict[int, Decimal]) -> Trial:
    """Each printed figure may be off by half a unit of its last digit."""
    agreeing, odds = [], 1.0
    for key, cell in total.figures.items():
        value, values = cell.value or ZERO, [each for each in _values(terms, key) if each]
        slack = HALF * (_unit(value) + sum(map(_unit, values))) if len(values) > 1 else ZERO
        if abs(parts[key] - value) <= slack:
            agreeing.append(key)
            if len(values) > 1:
                odds *= max(1.0, float(abs(value) / (2 * abs(parts[key] - value) + _unit(value))))
    is_empty = not any(total.figures[key].value for key in agreeing)
    return Trial(len(terms), parts, [] if is_empty else agreeing, odds)


def _off(total: Term, terms: list[Term], trial: Trial) -> Iterator[int]:
    """Where a total misses, though the same terms add up elsewhere."""
    if trial.odds < WITNESS_ODDS or 2 * len(trial.agreeing) < len(total.figures):
        return
    if any(term.has_parts or term.says.is_deducted for term in terms):
        return
    for key, cell in total.figures.items():
        values = _values(terms, key)
        is_mean = len(values) < 2 or min(values) <= (cell.value or ZERO) <= max(values)
        # Eliminations and allowances are often printed without their minus.
        is_deduction = trial.parts[key] - (cell.value or ZERO) in [2 * value for value in values]
        if key not in trial.agreeing and not (is_mean or is_deduction) and cell.value and "%" not in cell.text:
            yield key


def _too_large(total: Term, terms: list[Term], before: list[Term]) -> Iterator[Sum]:
    for key, cell in total.figures.items():
        value, values = cell.value or ZERO, _values(terms, key)
        slack = _unit(value) * len(before)
        if len(values) > 1 and "%" not in cell.text and abs(value) > sum(map(abs, _values(before, key))) + slack:
            yield Sum(cell, sum(values, ZERO), "down")


def _values(terms: list[Term], key: int) -> list[Decimal]:
    return [term.figures[key].value or ZERO for term in terms if key in term.figures]


def _unit(value: Decimal) -> Decimal:
    """One in the last printed digit."""
    return UNITS[min(len(str(value).partition(".")[2]), MAX_DECIMALS)]
