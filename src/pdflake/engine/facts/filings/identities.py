"""What must hold between a filing's figures, whatever its standards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pdflake.core.types import Fact, Table
from pdflake.engine.facts.filings.arithmetic import adds_up, adds_up_with_some, last_digit
from pdflake.engine.facts.filings.cash_flow import FLOWS
from pdflake.engine.facts.filings.figures import ReadStatement
from pdflake.engine.facts.filings.income import PROFITS, opening_profit
from pdflake.engine.facts.filings.lines import Column, Line, best_lines, columns_of, lines_of

# The figures that summaries give under the statement's own definition.
SUMMARISED = ("revenue", "net_income", "total_assets", "equity", "operating_cash_flow")
# A table is a summary of these statements, and not of a subsidiary's, if this many of its figures agree with them.
FEWEST_AGREEING = 2
# So many of the lines that may explain a difference are tried. With more, some would do so by chance.
MOST_CANDIDATES = 8
# Whatever they are called, so many lines under the total of liabilities may be neither those nor equity.
LINES_BEFORE_EQUITY = 2

Cited = tuple[Table, Fact]


class Identity(NamedTuple):
    name: str  # of its check
    facts: list[Cited]  # the first answers for it
    discrepancy: Decimal  # in whole units; 0 if it holds


def identities(statements: Sequence[ReadStatement], summaries: Iterable[Table]) -> Iterator[Identity]:
    for statement in statements:
        for column in columns_of(statement.found.lines):
            if statement.found.kind == "balance":
                yield from _balance(statement, column)
            elif statement.found.kind == "cash_flow":
                yield from _cash(statement, column)
            elif statement.found.kind == "income":
                yield from _net_income(statement, column, statements)
    for table in summaries:
        yield from _summary(table, statements)


def _sum(
    name: str,
    column: Column,
    total: Line | None,
    parts: Sequence[Line | None],
    others: Sequence[Line] = (),
    unsigned: Sequence[Line | None] = (),
) -> Iterator[Identity]:
    """Nothing, if one of the lines is not printed. The `unsigned` may be printed as deductions."""
    lines = [line for line in (total, *parts) if line and column in line.facts]
    if len(lines) == 1 + len(parts):
        whole, *values = (abs(line.value(column)) if line in unsigned else line.value(column) for line in lines)
        extra = [line.value(column) for line in others if line not in lines and not line.is_nil][:MOST_CANDIDATES]
        gap = 0 if adds_up_with_some(whole, values, extra) else whole - sum(values)
        cited = [(line.table, line.facts[column]) for line in lines]
        yield Identity(name, cited, Decimal(gap) * (cited[0][1].scale or 1))


def _balance(sheet: ReadStatement, column: Column) -> Iterator[Identity]:
    """Redeemable shares and the like stand between liabilities and equity, in neither."""
    assets, lines = sheet.line("total_assets"), sheet.found.lines
    yield from _sum("balance_sheet_balances", column, assets, [sheet.line("liabilities_and_equity")])
    total = sheet.line("total_liabilities")
    liabilities = [total] if total else [sheet.line("noncurrent_liabilities"), sheet.line("current_liabilities")]
    equity = sheet.line("equity_including_minorities") or sheet.line("equity")
    if equity and (last := liabilities[-1]):
        after = lines[lines.index(last) + 1 :][:LINES_BEFORE_EQUITY]
        between = [
            line for line in lines if line in after or any(map(line.has, ("minorities", "redeemable", "preferred")))
        ]
        yield from _sum("balance_sheet_balances", column, assets, [*liabilities, equity], between, unsigned=liabilities)


def _cash(statement: ReadStatement, column: Column) -> Iterator[Identity]:
    """Exchange rates and discontinued operations move cash too, under many names."""
    lines, flows = statement.found.lines, [statement.line(concept) for concept in FLOWS]
    opening, closing = ([line for line in lines if line.fits(name)] for name in ("opening_cash", "closing_cash"))
    last = max((lines.index(line) for line in flows if line), default=0)
    stop = max((lines.index(line) for line in closing), default=0)
    others = [line for at, line in enumerate(lines) if last < at < stop or (at < last and line.has("discontinued"))]
    others = [line for line in others if not line.fits("opening_cash", "closing_cash")]
    tried = [
        identity
        for start in opening
        for end in closing
        for identity in _sum("cash_rolls_forward", column, end, [*flows, start], others)
    ]
    if tried:
        name, (end, *cited), gap = min(tried, key=lambda identity: abs(identity.discrepancy))
        yield Identity(name, [*cited, end], gap)


def _net_income(income: ReadStatement, column: Column, statements: Sequence[ReadStatement]) -> Iterator[Identity]:
    """The other statements start from net income, with or without minorities and discontinued operations."""
    own = [line for name in PROFITS if (line := income.line(name)) and column in line.facts]
    for other in statements if own else ():
        if other.found.scope != income.found.scope or other.found.kind not in ("cash_flow", "comprehensive_income"):
            continue
        start = opening_profit(other.found.lines)
        if not (start and column in start.facts):
            continue
        cited, value = (start.table, start.facts[column]), abs(start.value(column))
        equal = [line for line in income.found.lines if adds_up(value, [abs(line.value(column))])]
        agreeing = [(line.table, line.facts[column]) for line in own if line in equal]
        if agreeing:
            yield Identity("net_income_agrees", [*agreeing, cited], Decimal(0))
        elif not equal:
            fact = own[0].facts[column]
            yield Identity(
                "net_income_agrees", [(own[0].table, fact), cited], (fact.value - cited[1].value) * (fact.scale or 1)
            )


def _summary(table: Table, statements: Sequence[ReadStatement]) -> Iterator[Identity]:
    lines, found = lines_of(table), []
    for statement in (each for each in statements if each.found.scope == "consolidated"):
        for concept in statement.matches.keys() & SUMMARISED:
            own = statement.matches[concept].line
            repeats = [line for line in lines if line.label.text == own.label.text] or best_lines(lines, concept)
            for column, fact in own.facts.items():
                rivals = [each for line in repeats for each in line.facts.values() if _is_comparable(each, fact)]
                if rivals and column.scope != "parent":
                    repeat = min(rivals, key=lambda each: abs(_difference(fact, each)))
                    gap = _difference(fact, repeat)
                    found.append(Identity("summary_agrees", [(own.table, fact), (table, repeat)], gap))
    votes = Counter(not identity.discrepancy for identity in found)
    yield from found if votes[True] >= max(FEWEST_AGREEING, votes[False]) else ()


def _is_comparable(one: Fact, other: Fact) -> bool:
    is_same_period = (one.period_end, one.period_months) == (other.period_end, other.period_months)
    return is_same_period and one.unit == other.unit and None not in (one.amount, other.amount)


def _difference(fact: Fact, repeat: Fact) -> Decimal:
    """0 if it is within the last digit of the coarser, since summaries are often in larger units."""
    gap = (fact.amount or 0) - (repeat.amount or Decimal(0))
    rounding = max(last_digit(each.value) * (each.scale or 1) for each in (fact, repeat))
    return gap if abs(gap) > rounding else Decimal(0)
