"""Choosing each concept's line in a statement, and giving its facts XBRL's sign."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pdflake.core.settings.concepts import Concepts, ConceptSettings
from pdflake.core.types import Statement
from pdflake.engine.document.vocabulary import Concept, built_in_concepts, wording
from pdflake.engine.facts.filings.balance import balance_lines
from pdflake.engine.facts.filings.cash_flow import cash_flow_lines
from pdflake.engine.facts.filings.income import PROFITS, income_lines, money_lines, opening_profit, tax_sign
from pdflake.engine.facts.filings.lines import Line, best_lines, have_same_values
from pdflake.engine.facts.filings.statements import FoundStatement

BY_POSITION = {"income": income_lines, "balance": balance_lines, "cash_flow": cash_flow_lines}
# A label that says only "loss" may head figures that are printed with no sign.
RESULTS = (*PROFITS, "operating_income", "pretax_income", "eps_basic", "eps_diluted")


@dataclass(slots=True)
class Match:
    concept: Concept
    line: Line
    sign: int


@dataclass(slots=True)
class ReadStatement:
    found: FoundStatement
    matches: dict[str, Match] = field(default_factory=dict)

    def line(self, concept: str) -> Line | None:
        return match.line if (match := self.matches.get(concept)) else None


def read_statement(found: FoundStatement, own: Concepts) -> ReadStatement:
    """The user's labels and codes win over the built-in ones."""
    lines, read = found.lines, ReadStatement(found)
    placed = BY_POSITION[found.kind](lines) if found.kind in BY_POSITION else {}
    money = money_lines(lines) if found.kind == "income" else lines
    for concept in _concepts_of(found.kind, own):
        line = _users_line(lines, own[concept.name]) if concept.name in own else None
        if not line and concept.name in built_in_concepts():
            among = money if concept.statement == "income" else lines
            line = placed[concept.name] if concept.name in placed else _labelled_line(among, concept)
        if line and (sign := _sign(concept, line, money)):
            read.matches[concept.name] = Match(concept, line, sign)
    return read


def from_cash_flows(statements: Sequence[ReadStatement]) -> Iterator[ReadStatement]:
    """What a cash flow statement adds to the other statements' concepts.

    Banks and Chinese companies show cash and equivalents only there. It may also give net income for more periods.
    """
    for statement in (each for each in statements if each.found.kind == "cash_flow"):
        lines, others = (
            statement.found.lines,
            [each for each in statements if each.found.scope == statement.found.scope],
        )
        found = {}
        closing = [line for line in lines if line.rank_as("closing_cash") == 0]
        if closing and not any(each.line("cash") for each in others):
            found["cash"] = closing[-1]
        start = opening_profit(lines)
        if start and any((line := each.line("net_income")) and _is_repeat(start, line) for each in others):
            found["net_income"] = start
        yield ReadStatement(
            statement.found, {name: Match(built_in_concepts()[name], line, 1) for name, line in found.items()}
        )


def _is_repeat(line: Line, profit: Line) -> bool:
    shared = line.facts.keys() & profit.facts.keys()
    return (
        bool(shared) and line.label == profit.label and all(line.value(each) == profit.value(each) for each in shared)
    )


def _concepts_of(kind: Statement, own: Concepts) -> Iterator[Concept]:
    """Comprehensive income may be the end of the income statement. A new concept that names none is sought in each."""
    concepts = dict(built_in_concepts())
    for name, each in own.items():
        concept = concepts.get(name) or Concept(name, kind)
        concepts[name] = concept._replace(statement=each.statement or concept.statement, sign=each.sign or concept.sign)
    kinds = (kind, "comprehensive_income") if kind == "income" else (kind,)
    return (concept for concept in concepts.values() if concept.statement in kinds and kind != "equity")


def _users_line(lines: Sequence[Line], own: ConceptSettings) -> Line | None:
    """A label may have its heading before it, as in "Revenues > Services"."""
    for label in own.labels:
        *headings, text = (wording(part).text for part in label.split(">"))
        for line in lines:
            if line.label.text == text and {heading.text for heading in line.headings}.issuperset(headings):
                return line
    return next((line for line in lines if line.code in own.codes), None)


def _labelled_line(lines: Sequence[Line], concept: Concept) -> Line | None:
    fitting = best_lines(lines, concept.name)
    is_clear = concept.first or all(have_same_values(line, fitting[0]) for line in fitting[1:])
    return fitting[0] if fitting and is_clear else None


def _sign(concept: Concept, line: Line, lines: Sequence[Line]) -> int | None:
    """What its printed figures are multiplied by. None if that cannot be told."""
    values = [fact.value for fact in line.facts.values()]
    if concept.sign == "positive":
        return -1 if sum(values) < 0 else 1
    if concept.name == "income_tax" and line in lines:
        return tax_sign(lines, line)
    is_loss = concept.name in RESULTS and line.label.has("loss") and not line.label.has("profit")
    return -1 if is_loss and all(value >= 0 for value in values) else 1
