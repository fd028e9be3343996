"""The step that gives a filing its cover, its statements and its financials."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pdflake.core.settings.concepts import Concepts
from pdflake.core.types import Document, Fact, Filing, Financial, Table
from pdflake.engine.document.vocabulary import built_in_concepts
from pdflake.engine.facts.filings.cover import is_official, read_cover
from pdflake.engine.facts.filings.figures import ReadStatement, from_cash_flows, read_statement
from pdflake.engine.facts.filings.identities import Identity, identities
from pdflake.engine.facts.filings.statements import find_statements
from pdflake.engine.facts.filings.titles import titled_tables

WITNESS = "identity"
PER_SHARE = ("eps_basic", "eps_diluted")
DOUBTS = {
    "balance_sheet_balances": "assets are not liabilities plus equity",
    "cash_rolls_forward": "the cash flows do not lead from opening to closing cash",
    "net_income_agrees": "another statement gives another net income",
    "summary_agrees": "the summary gives another amount",
}

Place = tuple[int, int, int]  # the `id` of a table, a row and a column


def describe_filing(document: Document, concepts: Concepts) -> None:
    """Call it when every table has its facts, and again after a correction."""
    cover = read_cover(document)
    titled = titled_tables(document, has_cover=cover is not None)
    found = find_statements(titled, cover.period_end if cover else None)
    for table in document.tables:
        table.statement = table.scope = None
    for each in found:
        for table in each.tables:
            table.statement, table.scope = each.kind, each.scope
    statements = [read_statement(each, concepts) for each in found]
    checked = list(identities(statements, [table for table, title in titled if title.is_summary and found]))
    failed = [identity for identity in checked if identity.discrepancy]
    # A figure that fails its sum, or another identity, is confirmed by none.
    held = {_place(table, fact) for identity in checked for table, fact in identity.facts if not fact.discrepancy}
    held -= {_place(*cited) for identity in failed for cited in identity.facts}
    for table in document.tables if cover or found else ():
        table.facts = [_witnessed(fact, _place(table, fact) in held) for fact in table.facts]
    document.financials = _financials([*statements, *from_cash_flows(statements)], held, failed)
    document.filing = _with_period(cover, document.financials) if cover and (found or is_official(cover)) else None


def _place(table: Table, fact: Fact) -> Place:
    return id(table), fact.row, fact.col


def _witnessed(fact: Fact, holds: bool) -> Fact:
    if holds == (WITNESS in (fact.verified_by or "")):
        return fact
    others = [name for name in (fact.verified_by or "").split(",") if name and name != WITNESS]
    return fact._replace(verified_by=",".join(others + [WITNESS] * holds) or None)


def _financials(statements: Sequence[ReadStatement], held: set[Place], failed: Sequence[Identity]) -> list[Financial]:
    """The first statement to give a concept for a period counts."""
    failures = {_place(*cited): identity for identity in reversed(failed) for cited in identity.facts}
    figures: dict[tuple[object, ...], Financial] = {}
    for statement in statements:
        for figure, table, fact in _figures(statement):
            place = _place(table, fact)
            figure = figure._replace(verified_by=_witnessed(fact, place in held).verified_by)
            if identity := failures.get(place):
                figure = figure._replace(flagged=True, doubt=DOUBTS[identity.name])
                if place == _place(*identity.facts[0]):
                    figure = figure._replace(failed_check=identity.name, discrepancy=identity.discrepancy)
            figures.setdefault((figure.scope, figure.concept, figure.period_end, figure.period_months), figure)
    return list(figures.values())


def _figures(statement: ReadStatement) -> Iterator[tuple[Financial, Table, Fact]]:
    """A fact that lacks a scale or a period, or whose scale or period is not that of its neighbours, is left out."""
    found = statement.found
    scales = Counter(fact.scale for line in found.lines for fact in line.facts.values() if fact.scale)
    for name, match in statement.matches.items():
        line, kind = match.line, match.concept.statement
        is_money = name in built_in_concepts() and name not in PER_SHARE
        for column, fact in line.facts.items():
            months = None if kind == "balance" else fact.period_months
            is_dated = fact.period_end == column.period_end and (
                kind == "balance" or (months and months == column.period_months)
            )
            if fact.amount is None or not fact.scale or not is_dated or fact.unit == "percent":
                continue
            if (is_money and fact.scale != scales.most_common(1)[0][0]) or (name in PER_SHARE and fact.scale > 1):
                continue
            amount = fact.amount.copy_negate() if match.sign < 0 and fact.amount else fact.amount
            figure = Financial(
                column.scope or found.scope, name, column.period_end, months, amount, fact.unit, fact.confidence,
                bool(fact.flagged), line.table.table_id, fact.page, fact.row, fact.col, kind, fact.row_label,
                fact.scale, fact.doubt, fact.verified_by,
            )  # fmt: skip
            yield figure, line.table, fact


def _with_period(cover: Filing, figures: Sequence[Financial]) -> Filing:
    """A cover that says only "Annual Report 2023" leaves the day to the statements."""
    flows = [(figure.period_end, figure.period_months or 0) for figure in figures]
    if not flows or (cover.period_end and cover.period_months):
        return cover
    end, months = max((flow for flow in flows if cover.period_end in (None, flow[0])), default=(cover.period_end, 0))
    return cover._replace(period_end=end, period_months=cover.period_months or months or None)
