"""The candidates for each figure's scale. A scale is given as its number of digits, so 1 is 1 and 1000 is 4."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.fields.choosing import Choice, Question
from pdflake.engine.facts.fields.kinds import COINS, MONEY, OTHER, PERCENT, PRICE, SHARES, nearest
from pdflake.engine.facts.fields.stated_units import FAR, OWN, StatedUnits
from pdflake.engine.facts.figures import Figures, max_by, mean_by
from pdflake.engine.facts.scales import UNREADABLE
from pdflake.engine.facts.units import Units
from pdflake.engine.facts.witnesses import Witnesses


def scale_question(figures: Figures, stated: StatedUnits, witnesses: Witnesses, kind: Array) -> Question:
    """Of money and shares. A nearest statement that cannot be read leaves no candidate."""
    is_money, is_shares = kind == MONEY, kind == SHARES
    of_money, of_shares = list(map(_of_money, stated.units)), [_digits(units.share_scale) for units in stated.units]
    sources = {
        place: np.where(is_shares, stated.map(place, of_shares), stated.map(place, of_money)) for place in stated.at
    }
    own, far = nearest([sources[place] for place in OWN]), nearest([sources[place] for place in FAR])
    is_asked = (is_money | is_shares) & (own != UNREADABLE)
    sources = {place: np.maximum(source, 0) for place, source in sources.items()}
    own = np.maximum(own, 0) * is_asked

    money = np.maximum(nearest([stated.map(place, of_money) for place in (*OWN, *FAR)]), 0)
    usual, n_usual, share = _usual(figures, own * is_money)
    repeat = np.where(is_shares, witnesses.elsewhere(own * is_shares), witnesses.elsewhere(own * is_money))
    group = 2 * figures.part + is_shares
    vote, lead = witnesses.vote(group, repeat)
    before = np.maximum.accumulate(np.where(own * is_money > 0, np.arange(len(own)), 0))
    sources |= {
        "own": own,
        "far": np.maximum(far, 0),
        "money": money * is_shares,
        "usual": np.full(len(own), usual),
        "usual_shares": _usual(figures, own * is_shares)[0] * is_shares,
        "last": (own * is_money)[before],
        "vote": vote,
        "ones": np.ones(len(own)),
    }
    # Sizes tell scales apart: no note has more money than the statements, and no company a trillion shares.
    digits = max_by(group, figures.digits * is_asked)
    largest = np.max(figures.digits + own - 1, where=(own > 0) & is_money, initial=0)
    context = {
        "is_shares": is_shares,
        "digits": digits,
        "decimals": np.round(mean_by(group, figures.decimals, is_asked & (figures.size > 0))),
        "vote_lead": lead,
        "usual_tables": np.full(len(own), min(n_usual, 6)),
        "usual_share": np.full(len(own), share),
        "tables": np.full(len(own), min(len(figures.tables), 30)),
        "is_signed": mean_by(figures.column, figures.is_signed) > 0,
        "is_dated": np.full(len(own), bool(figures.calendar.report.end)),
        "has_silent_line": (own == 0)
        & (nearest([stated.map(place, (u.is_final for u in stated.units)) for place in OWN]) > 0),
    }

    def of_value(figure: Array, value: Array) -> dict[str, Array]:
        whole = digits[figure] + value - 1
        return {
            "is_scaled": value > 1,
            "share_digits": whole * is_shares[figure],
            "beyond_largest": np.where(is_shares[figure] | (largest == 0), -20, whole - largest),
        }

    return Question("fact_scale", {name: source * is_asked for name, source in sources.items()}, context, of_value)


def with_printed_scales(chosen: Choice, stated: StatedUnits, kind: Array, has_unit: Array) -> Choice:
    """Prices and percentages are never scaled. Other measures have the scale that is printed with their unit."""
    digits = [_digits(units.scale) for units in stated.units]
    measure = nearest([stated.map(place, np.array(digits) * [bool(u.unit) for u in stated.units]) for place in OWN])
    printed = np.where((kind == OTHER) & has_unit, measure, (kind == PRICE) | (kind == PERCENT))
    printed = nearest([stated.map("cell", digits), printed])
    return Choice(nearest([printed, chosen.value]), np.where(printed > 0, 1, chosen.probability))


def _of_money(units: Units) -> int:
    if (units.unit and units.unit not in COINS) or not units.is_final:
        return 0
    return _digits(units.scale) or UNREADABLE


def _digits(scale: int | None) -> int:
    return len(str(scale)) if scale else 0


def _usual(figures: Figures, stated: Array) -> tuple[int, int, float]:
    """The scale that most tables state, how many do, and their share of those that state any."""
    pairs = np.unique(figures.table[stated > 0] * 100 + stated[stated > 0].astype(int))
    counts = np.bincount(pairs % 100, minlength=1)
    return int(counts.argmax()), int(counts.max()), round(counts.max() / max(counts.sum(), 1), 1)
