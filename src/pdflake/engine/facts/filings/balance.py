"""The lines of a balance sheet that a label alone does not settle."""

from collections.abc import Sequence

from pdflake.engine.facts.filings.arithmetic import adds_up
from pdflake.engine.facts.filings.lines import Line, best_lines, have_same_values


def balance_lines(lines: Sequence[Line]) -> dict[str, Line | None]:
    assets, other_side = _both_sides(lines)
    # Whatever follows the second total, such as the assets of variable interest entities, repeats the labels above.
    own = lines[: lines.index(other_side)] if other_side else lines
    liabilities = next(iter(best_lines(own, "total_liabilities")), None)
    found = {"total_assets": assets, "liabilities_and_equity": other_side, "total_liabilities": liabilities}
    if any(line.fits("current_liabilities") for line in own):
        found["deposits"] = None  # it is no bank, so these are its customers' advances
    return found | _equity(own, assets, liabilities)


def _both_sides(lines: Sequence[Line]) -> tuple[Line | None, Line | None]:
    """Either total may have no label. It is then known by being equal to the other."""
    labelled = [line for line in lines if not line.is_unlabelled or line.code]
    assets = next(iter(best_lines(labelled, "total_assets")), None)
    # "Total liabilities and temporary equity" may come before the total that has all of equity.
    sides = [line for line in labelled if line.fits("liabilities_and_equity")]
    other_side = next(
        (line for line in sides if assets and have_same_values(line, assets)), sides[-1] if sides else None
    )
    bare = [line for line in lines if line.is_unlabelled]
    if not other_side:
        equal = (
            line for line in reversed(bare) if line is not assets and (not assets or have_same_values(line, assets))
        )
        other_side = next(equal, None)
    if other_side and not assets:
        assets = next((line for line in bare if line is not other_side and have_same_values(line, other_side)), None)
        if not assets and other_side.is_unlabelled:
            return next(iter(best_lines(lines, "total_assets")[-1:]), None), None
    return assets, other_side


def _equity(lines: Sequence[Line], assets: Line | None, liabilities: Line | None) -> dict[str, Line | None]:
    """A total of equity is the parent's or includes the minorities by its place, since filers name both alike."""
    totals = [line for line in lines if line.fits("equity_including_minorities") and not line.has("redeemable")]
    named = next(iter(best_lines(lines, "equity")), None)
    outside = [line for line in lines if line.label.has("minorities") and not line.label.has("redeemable")]
    outside = [line for line in outside if line not in totals and not line.is_nil]
    if not outside:
        total = next(reversed(best_lines(totals, "equity_including_minorities")), None)
        return {"equity": named or total, "equity_including_minorities": total or named, "minority_interests": None}
    minorities = outside[-1]
    at = lines.index(minorities)
    total = next((line for line in lines[at + 1 :] if line in totals), None)
    if total and assets and liabilities and _is_sum(assets, [liabilities, minorities, total]):
        return {"equity": total, "equity_including_minorities": None, "minority_interests": minorities}
    total = total or next((line for line in lines[at + 1 : at + 2] if line.is_unlabelled), None)
    parent = named or next(
        (line for line in reversed(lines[:at]) if _is_parents(line, outside, total, line in totals)), None
    )
    is_plain = minorities.fits("minority_interests") and (
        len(outside) == 1 or minorities.label.text.startswith("total")
    )
    return {
        "equity": parent,
        "equity_including_minorities": total,
        "minority_interests": minorities if is_plain else None,
    }


def _is_parents(line: Line, minorities: Sequence[Line], total: Line | None, is_labelled: bool) -> bool:
    if total and (_is_sum(total, [line, minorities[-1]]) or _is_sum(total, [line, *minorities])):
        return True
    # "Net assets" stands above equity and equals all of it.
    is_total = line.rank_as("equity_including_minorities") == 0 and not (total and have_same_values(line, total))
    return is_labelled and is_total and not line.is_unlabelled


def _is_sum(total: Line, parts: Sequence[Line]) -> bool:
    """In every column, and with a last part that is more than rounding."""
    sums = [(total.value(column), [part.value(column) for part in parts]) for column in total.facts]
    return all(adds_up(*each) for each in sums) and not all(adds_up(whole, some[:1] + some[2:]) for whole, some in sums)
