"""The lines of an income statement that a label alone does not settle."""

from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from pdflake.engine.facts.filings.arithmetic import adds_up
from pdflake.engine.facts.filings.lines import Line, best_lines, columns_of, have_same_values

PROFITS = ("net_income", "net_income_including_minorities", "net_income_to_common")
# Results that come after revenue.
RESULTS = ("gross_profit", "pretax_income", "income_tax", *PROFITS)
# Equity income or discontinued operations may stand between the tax and the results on either side: so many lines.
LINES_AROUND_TAX = 3


def money_lines(lines: Sequence[Line]) -> list[Line]:
    """Those above other comprehensive income that are not amounts per share. Both repeat the labels of net income."""
    above = takewhile(lambda line: not line.has("comprehensive") or line.fits(*PROFITS[1:2]), _from_profit(lines))
    kept = [*lines[: len(lines) - len(_from_profit(lines))], *above]
    return [line for line in kept if not _is_per_share(line)]


def income_lines(lines: Sequence[Line]) -> dict[str, Line | None]:
    money = money_lines(lines)
    revenue, (total, parent) = _revenue(money), _net_income(money)
    return {
        "revenue": revenue,
        "gross_profit": _last(best_lines(money, "gross_profit")) or _bare_gross_profit(money, revenue),
        "operating_income": _operating_income(money),
        "pretax_income": _last(best_lines(money, "pretax_income")),
        "income_tax": _income_tax(money),
        "net_income_including_minorities": total,
        "net_income": parent,
        "eps_basic": _eps(lines, "eps_basic", "basic"),
        "eps_diluted": _eps(lines, "eps_diluted", "diluted"),
    }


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
    at, columns = lines.index(tax), list(tax.facts)
    starts = [start for start in range(at) if start >= at - LINES_AROUND_TAX or lines[start].fits("pretax_income")]
    for start in starts:
        for end in range(at + 1, min(at + 2 + LINES_AROUND_TAX, len(lines))):
            between = [line for line in lines[start + 1 : end] if line is not tax]
            for weights in _weights(len(between)):
                terms = [(lines[start], 1), (tax, -sign), *zip(between, weights, strict=True)]
                if all(adds_up(lines[end].value(c), [line.value(c) * by for line, by in terms if by]) for c in columns):
                    return True
    return False


def _weights(count: int) -> Iterator[tuple[int, ...]]:
    if count <= LINES_AROUND_TAX + 1:
        yield from product((0, 1, -1), repeat=count)


def _from_profit(lines: Sequence[Line]) -> Sequence[Line]:
    """Above net income, "comprehensive" is part of another name, such as gains reclassified from it."""
    return lines[next((at for at, line in enumerate(lines) if line.fits(*PROFITS)), len(lines)) :]


def _last(lines: Sequence[Line]) -> Line | None:
    return lines[-1] if lines else None


def _revenue(lines: Sequence[Line]) -> Line | None:
    top = [line for line in takewhile(lambda line: not line.fits(*RESULTS), lines) if not _is_under_costs(line)]
    if not (fitting := best_lines(top, "revenue")):
        return None
    found = fitting[-1] if fitting[-1].facts and next(iter(fitting[-1].facts.values())).is_total else fitting[0]
    if found.code or found.label.language.name == "zh":
        return found  # the form prescribes the line
    # Sales may be only the first of several revenues, whose total has no label.
    parts = list(takewhile(lambda line: not line.label.has("cost"), lines[lines.index(found) :]))
    for count in range(2, len(parts)):
        total, columns = parts[count], columns_of(parts)
        if total.is_unlabelled and all(adds_up(total.value(c), [p.value(c) for p in parts[:count]]) for c in columns):
            return total
    return found


def _is_under_costs(line: Line) -> bool:
    return any(heading.has("cost") and heading.rank_as("revenue") is None for heading in line.headings[-1:]) and (
        not line.label.text.startswith("total")
    )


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
    start = max((at for at, line in enumerate(lines) if line.fits("pretax_income")), default=0)
    below = takewhile(lambda line: not line.fits(*PROFITS), lines[start:])
    return next(iter(best_lines((line for line in below if not line.has("discontinued")), "income_tax")), None)


def _net_income(lines: Sequence[Line]) -> tuple[Line | None, Line | None]:
    """The total with minorities, and the parent's part. A plain "net income" is either, by where the minorities are."""
    whole = [line for line in lines if not (line.label.has("continuing") or line.label.has("discontinued"))]
    plain = [line for line in whole if line.fits("net_income_including_minorities")]
    named = next((line for line in whole if line.fits("net_income") and not _is_of_a_part(line)), None)
    common = next((line for line in whole if line.fits("net_income_to_common")), None)
    minorities = [
        at for at, line in enumerate(lines) if _is_minorities(line) and any(f.value for f in line.facts.values())
    ]
    if not minorities:
        only = next(iter(plain), None)
        return only, named or only or _without_preferred(lines, common)
    total = next((line for line in plain if lines.index(line) < minorities[-1]), None)
    below = next((line for line in plain if lines.index(line) > minorities[0] and line is not total), None)
    if below and total and have_same_values(below, total):
        below = None  # the total again, under its two parts
    return total, named or below or _without_preferred(lines, common)


def _is_minorities(line: Line) -> bool:
    return line.label.has("minorities")


def _is_of_a_part(line: Line) -> bool:
    """A bare "Owners of the parent" under a heading about continuing operations is not their whole share."""
    return bool(line.rank_as("net_income")) and (line.has("continuing") or line.has("discontinued"))


def _without_preferred(lines: Sequence[Line], common: Line | None) -> Line | None:
    """What is left for common shares is all of the parent's part, unless others have had some first."""
    above = _from_profit(lines[: lines.index(common)]) if common else []
    return None if any(line.label.has("preferred") and not _is_minorities(line) for line in above) else common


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
    return False


def _dilution(line: Line) -> set[str]:
    """Which of "basic" and "diluted" its label says, or else the nearest heading that says either."""
    found = ({kind for kind in ("basic", "diluted") if each.has(kind)} for each in (line.label, *line.headings[::-1]))
    return next(filter(None, found), set())
