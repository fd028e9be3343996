"""The lines of an income statement that a label alone does not settle."""

from collections.abc import Sequence
from itertools import product, takewhile

from pdflake.engine.facts.filings.arithmetic import adds_up
from pdflake.engine.facts.filings.lines import Line, best_lines, columns_of, have_same_values

PROFITS = ("net_income", "net_income_including_minorities", "net_income_to_common")
# Results that come after revenue.
RESULTS = ("gross_profit", "pretax_income", "income_tax", *PROFITS)
# Equity income or discontinued operations may stand between the tax and the results on either side: so many lines.
LINES_AROUND_TAX = 3


def money_lines(lines: Sequence[Line]) -> list[Line]:
    """Without amounts per share and other comprehensive income, which both repeat the labels of net income."""
    below = _from_profit(lines)
    above = takewhile(lambda line: not line.has("comprehensive") or line.fits("net_income_including_minorities"), below)
    kept = [*lines[: len(lines) - len(below)], *above]
    # Under IFRS, the profit is shared out after comprehensive income.
    kept += [
        line
        for line in lines[len(kept) :]
        if (line.fits("net_income", "net_income_to_common") or _is_minorities(line))
        and (line.has("profit") or line.has("loss"))
        and not line.has("comprehensive")
    ]
    return [line for line in kept if not _is_per_share(line)]


def income_lines(lines: Sequence[Line]) -> dict[str, Line | None]:
    money = money_lines(lines)
    revenue, (total, parent) = _revenue(money), _net_income(money)
    return {
        "revenue": revenue,
        "cost_of_revenue": _cost_of_revenue(money),
        "gross_profit": _last(best_lines(money, "gross_profit")) or _bare_gross_profit(money, revenue),
        "operating_income": _operating_income(money),
        "pretax_income": _last(best_lines(money, "pretax_income")),
        "income_tax": _income_tax(money),
        "net_income_including_minorities": total,
        "net_income": parent,
        "eps_basic": _eps(lines, "eps_basic", "basic"),
        "eps_diluted": _eps(lines, "eps_diluted", "diluted"),
    }


def opening_profit(lines: Sequence[Line]) -> Line | None:
    """The net income with which another statement begins. Opening cash may stand before it."""
    return next((line for line in lines[:2] if line.fits(*PROFITS)), None)


def tax_sign(lines: Sequence[Line], tax: Line) -> int | None:
    """1 if an expense is printed as positive, and -1 if as negative. None if nothing shows which."""
    signs = [sign for sign in (1, -1) if _leads_to_a_result(lines, tax, sign)]
    if len(signs) == 1:
        return signs[0]
    if tax.label.has("benefit_first"):
        return -1
    costs = [line for line in lines if line.fits("cost_of_revenue", "administrative_expenses")]
    if costs and all(fact.value <= 0 for line in costs for fact in line.facts.values()):
        return -1
    return 1 if signs or costs else None


def _leads_to_a_result(lines: Sequence[Line], tax: Line, sign: int) -> bool:
    """Whether a line above, less the tax, gives a line below, in every column. Lines between may count either way."""
    at = lines.index(tax)
    starts = [start for start in range(at) if start >= at - LINES_AROUND_TAX or lines[start].fits("pretax_income")]
    for start, end in product(starts, range(at + 1, min(at + 2 + LINES_AROUND_TAX, len(lines)))):
        between = [line for line in lines[start + 1 : end] if line is not tax]
        signs = product((0, 1, -1), repeat=len(between)) if len(between) <= LINES_AROUND_TAX + 1 else ()
        if any(_is_sum(lines[end], [lines[start], tax, *between], (1, -sign, *each)) for each in signs):
            return True
    return False


def _from_profit(lines: Sequence[Line]) -> Sequence[Line]:
    """Above net income, "comprehensive" is part of another name, such as gains reclassified from it."""
    return lines[next((at for at, line in enumerate(lines) if line.fits(*PROFITS)), len(lines)) :]


def _last(lines: Sequence[Line]) -> Line | None:
    return lines[-1] if lines else None


def _revenue(lines: Sequence[Line]) -> Line | None:
    """Of several totals the last, which has all the kinds of revenue, and for a bank is net of interest."""
    top = [line for line in takewhile(lambda line: not line.fits(*RESULTS), lines) if not _is_under_costs(line)]
    if not (fitting := best_lines(top, "revenue")):
        return _only_revenue(lines)
    found = fitting[-1] if any(line.label.has("total") for line in fitting) else fitting[0]
    if found.code or found.label.language.name == "zh":
        return found  # the form prescribes the line
    if found.label.has("part_of_revenue") and any(line.fits("net_interest_income") for line in lines):
        return None
    # Sales may be only the first of several revenues, whose total has no label.
    parts = list(takewhile(lambda line: not line.label.has("cost"), lines[lines.index(found) :]))
    totals = (total for at, total in enumerate(parts) if at > 1 and total.is_unlabelled and _is_sum(total, parts[:at]))
    return next(totals, found)


def _only_revenue(lines: Sequence[Line]) -> Line | None:
    """A company with one kind of revenue names the kind, as in "Product sales", and goes straight on to its costs."""
    is_alone = len(lines) > 1 and lines[0].label.has("sales") and not lines[0].has("cost") and lines[1].has("cost")
    return lines[0] if is_alone else None


def _is_sum(total: Line, parts: Sequence[Line], signs: Sequence[int] | None = None) -> bool:
    terms = [(part, sign) for part, sign in zip(parts, signs or [1] * len(parts), strict=True) if sign]
    columns = columns_of([total, *parts])
    return all(adds_up(total.value(each), [part.value(each) * sign for part, sign in terms]) for each in columns)


def _is_under_costs(line: Line) -> bool:
    heading = line.headings[-1] if line.headings else None
    return bool(heading and heading.has("cost") and heading.rank_as("revenue") is None and not line.label.has("total"))


def _cost_of_revenue(lines: Sequence[Line]) -> Line | None:
    """The cost of products is only a part where there is also one of services."""
    found = next(iter(best_lines(lines, "cost_of_revenue")), None)
    is_part = found and not found.label.has("total") and sum(line.label.has("cost_of") for line in lines) > 1
    return None if is_part else found


def _bare_gross_profit(lines: Sequence[Line], revenue: Line | None) -> Line | None:
    """A line with no label, which is what is left of revenue after the costs of sales and nothing else."""
    below = lines[lines.index(revenue) + 1 :] if revenue else []
    costs = list(takewhile(lambda line: line.label.has("cost_of") or line.label.has("total_cost"), below))
    if not (revenue and costs and costs[0].label.has("cost_of") and (rest := below[len(costs) :])):
        return None
    is_left = all(adds_up(rest[0].value(c), [revenue.value(c), -abs(costs[-1].value(c))]) for c in revenue.facts)
    return rest[0] if rest[0].is_unlabelled and is_left else None


def _operating_income(lines: Sequence[Line]) -> Line | None:
    """A bank's "operating income" may be its revenue, from which the operating expenses are still to be taken."""
    found = _last(best_lines(lines, "operating_income"))
    is_revenue = found and any(line.label.has("operating_expenses") for line in lines[lines.index(found) :])
    return None if is_revenue else found


def _income_tax(lines: Sequence[Line]) -> Line | None:
    """Taxes among the operating costs are other taxes, and those under net income are on something else."""
    start = next((at for at, line in enumerate(lines) if line.fits("pretax_income")), 0)
    below = takewhile(lambda line: not line.fits(*PROFITS), lines[start:])
    fitting = best_lines((line for line in below if not line.has("discontinued")), "income_tax")
    return fitting[0] if len(fitting) == 1 else None  # federal and state taxes with no total


def _net_income(lines: Sequence[Line]) -> tuple[Line | None, Line | None]:
    """The total with minorities, and the parent's part. A plain "net income" is either, by where the minorities are."""
    whole = [line for line in lines if not (line.label.has("continuing") or line.label.has("discontinued"))]
    plain = [line for line in whole if line.fits("net_income_including_minorities")]
    named = next((line for line in whole if line.fits("net_income") and not _is_of_a_part(line)), None)
    common = _without_preferred(lines, next((line for line in whole if line.fits("net_income_to_common")), None))
    minorities = [line for line in lines if _is_minorities(line) and not line.is_nil]
    if not minorities:
        only = next(iter(plain), None)
        return only, named or only or common
    first, last = lines.index(minorities[0]), lines.index(minorities[-1])
    total = next((line for line in plain if lines.index(line) < last), None)
    # The total may be printed again, under its two parts.
    rest = [line for line in lines[first + 1 :] if line in whole and not (total and have_same_values(line, total))]
    below = next((line for line in rest if line in plain), None)
    return total, named or below or _remainder(total, minorities, rest) or common


def _remainder(total: Line | None, minorities: Sequence[Line], below: Sequence[Line]) -> Line | None:
    """The line that is the total less the minorities, whatever it is called."""
    ways = [[1, *[sign] * len(minorities)] for sign in (1, -1)] if total else []
    others = (line for line in below if line not in minorities)
    return next(
        (line for line in others for signs in ways if total and _is_sum(line, [total, *minorities], signs)), None
    )


def _is_minorities(line: Line) -> bool:
    return line.label.has("minorities")


def _is_of_a_part(line: Line) -> bool:
    """A bare "Owners of the parent" under a heading about continuing operations is not their whole share."""
    return bool(line.rank_as("net_income")) and (line.has("continuing") or line.has("discontinued"))


def _without_preferred(lines: Sequence[Line], common: Line | None) -> Line | None:
    """What is left for common shares is all of the parent's part, unless others have had some first."""
    above = _from_profit(lines[: lines.index(common)]) if common else []
    return (
        None
        if any(line.label.has("preferred") and not (_is_minorities(line) or line.is_nil) for line in above)
        else common
    )


def _is_per_share(line: Line) -> bool:
    if line.label.has("per_share"):
        return True
    return any(heading.has("per_share") for heading in line.headings) and all(
        fact.scale in (1, None) for fact in line.facts.values()
    )


def _eps(lines: Sequence[Line], concept: str, kind: str) -> Line | None:
    """Of all operations. One for continuing operations will do if none were discontinued."""
    if coded := best_lines(lines, concept):
        return coded[0]
    own = [line for line in lines if _is_eps(line) and not line.has("discontinued")]
    marked = [line for line in own if kind in _dilution(line)]
    # An amount that says neither is the basic one, and also the diluted one if there is one count of shares for both.
    if not marked and (kind == "basic" or any(len(_dilution(line)) > 1 for line in lines)):
        marked = [line for line in own if not _dilution(line) and (line.label.has("profit") or line.label.has("loss"))]
    whole = [line for line in marked if not line.has("continuing")]
    is_all_continuing = not any(line.has("discontinued") for line in lines)
    return next(iter(whole or (marked if is_all_continuing else [])), None)


def _is_eps(line: Line) -> bool:
    if line.label.has("not_eps") or any(fact.unit == "shares" for fact in line.facts.values()):
        return False
    if line.label.has("per_share"):
        return line.label.has("profit") or line.label.has("loss") or bool(_dilution(line))
    for heading in reversed(line.headings):
        if heading.has("not_eps") or heading.has("per_share"):
            return not heading.has("not_eps")
    # With no heading to say so, a bare "Basic" is an amount per share if it is in cents.
    return (
        bool(_dilution(line))
        and all(fact.scale == 1 for fact in line.facts.values())
        and any(fact.value % 1 for fact in line.facts.values())
    )


def _dilution(line: Line) -> set[str]:
    """Which of "basic" and "diluted" its label says, or else the nearest heading that says either."""
    found = ({kind for kind in ("basic", "diluted") if each.has(kind)} for each in (line.label, *line.headings[::-1]))
    return next(filter(None, found), set())
