"""Figures that have their own scale or unit, such as $5.2 million or 3.5亿元."""

import re
from decimal import Decimal

from pdflake.core.text.dates import fold
from pdflake.core.text.numbers import Mark, currency_sign, parse_number
from pdflake.engine.facts.currencies import currencies_in
from pdflake.engine.facts.scales import leading_scale
from pdflake.engine.facts.units import Units, read_units
from pdflake.engine.facts.vocabulary import meanings

# In characters: a longer cell is not a figure with its unit.
LONGEST_FIGURE = 32
# Letters that are a scale only where the cell has a currency: 5m may be metres.
NEED_CURRENCY = ("b", "m", "mm", "k", "mil")

SUFFIXED = re.compile(
    r"(?P<open>\(?)(?P<number>[^\d]{0,6}\d[\d.,' ]*?) ?(?P<suffix>[^\d\s.,'()][^\d()]*)(?P<close>\)?)"
)


def read_suffixed(text: str, mark: Mark | None) -> tuple[Decimal, Units] | None:
    if len(text) > LONGEST_FIGURE or not (found := SUFFIXED.fullmatch(text)):
        return None
    suffix, sign = fold(found["suffix"]), currency_sign(found["number"])
    scale, rest = _scale_suffix(suffix, has_sign=bool(sign))
    units = read_units(f"({rest})") if rest else Units()
    if units is None or not (scale or units.currency or units.unit in ("shares", "cents", "pence")):
        return None
    value = parse_number(found["open"] + found["number"] + found["close"], mark)
    currency = currencies_in(fold(sign))[0] if sign else units.currency
    return None if value is None else (value, Units(scale or 1, currency, units.unit))


def _scale_suffix(suffix: str, *, has_sign: bool) -> tuple[int | None, str]:
    letters, _, rest = suffix.partition(" ")
    if letters[:1] != "t" and (has_sign or letters not in NEED_CURRENCY):
        for scale, pattern in meanings("abbreviations").items():
            if pattern.fullmatch(letters.rstrip(".")):
                return int(scale), rest
    scale_, rest = leading_scale(suffix)
    return scale_, rest.lstrip(". ")
