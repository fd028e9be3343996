"""The lines of a cash flow statement that a label alone does not settle."""

from collections.abc import Sequence
from itertools import takewhile

from pdflake.engine.facts.filings.lines import Line, best_lines

FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")


def cash_flow_lines(lines: Sequence[Line]) -> dict[str, Line | None]:
    flows = {concept: _net_flow(lines, concept) for concept in FLOWS}
    return flows | {"capital_expenditure": _capital_expenditure(lines, flows)}


def _net_flow(lines: Sequence[Line], concept: str) -> Line | None:
    """Of all operations if that is printed, and otherwise of those that continue.

    Only its first section counts: the same labels may come again at the end, for discontinued operations.
    """
    start = next((at for at, line in enumerate(lines) if line.fits(concept)), len(lines))
    section = takewhile(lambda line: line.fits(concept) or not line.fits(*FLOWS), lines[start:])
    fitting = [line for line in section if line.fits(concept)]
    totals = [line for line in fitting if not line.has("discontinued")] or fitting
    whole = [line for line in totals if not line.label.has("continuing")]
    return next(reversed(best_lines(whole or totals, concept)), None)


def _capital_expenditure(lines: Sequence[Line], flows: dict[str, Line | None]) -> Line | None:
    """Among the investing activities: purchases that were not paid for are listed at the end under like labels."""
    operating, investing = flows["operating_cash_flow"], flows["investing_cash_flow"]
    end = lines.index(investing) if investing else len(lines)
    start = at if operating and (at := lines.index(operating)) < end else 0
    return next(iter(best_lines(lines[start:end], "capital_expenditure")), None)
