"""The lines of a cash flow statement that a label alone does not settle."""

from collections.abc import Sequence

from pdflake.engine.facts.filings.lines import Line, best_lines

FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")


def cash_flow_lines(lines: Sequence[Line]) -> dict[str, Line | None]:
    flows = {concept: _net_flow(lines, concept) for concept in FLOWS}
    return flows | {"capital_expenditure": _capital_expenditure(lines, flows)}


def _net_flow(lines: Sequence[Line], concept: str) -> Line | None:
    """Of all operations if that is printed, and otherwise of those that continue."""
    fitting = [line for line in lines if line.fits(concept)]
    totals = [line for line in fitting if not line.has("discontinued")] or fitting
    whole = [line for line in totals if not line.label.has("continuing")]
    # After the continuing and the discontinued part comes their sum, which may still stand under the second's heading.
    sums = [line for line in fitting[2:] if line.label.text.startswith("total") and not line.label.has("continuing")]
    return next(reversed(best_lines(whole or sums or totals, concept)), None)


def _capital_expenditure(lines: Sequence[Line], flows: dict[str, Line | None]) -> Line | None:
    """Among the investing activities: purchases that were not paid for are listed at the end under like labels."""
    operating, investing = flows["operating_cash_flow"], flows["investing_cash_flow"]
    end = lines.index(investing) if investing else len(lines)
    start = at if operating and (at := lines.index(operating)) < end else 0
    return next(iter(best_lines(lines[start:end], "capital_expenditure")), None)
