"""The scale and unit of each figure. What the page does not settle stays None."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from pdflake.facts.context import Conventions
from pdflake.facts.lines import Line, Panel, Path
from pdflake.facts.periods import read_clues
from pdflake.facts.units import BRACKETS, Units, currencies_in, read_units
from pdflake.facts.vocabulary import meaning, meanings, words
from pdflake.model import Cell
from pdflake.text.currencies import SHARED, currency_code
from pdflake.text.dates import fold
from pdflake.text.numbers import Mark, currency_sign, parse_number

# No company has more shares, so a count that would pass this was printed in ones whatever the unit line says.
MOST_SHARES = 2 * 10**12
# In characters: a longer cell is not a figure with its unit.
LONGEST_FIGURE = 32

# A price named in a label, as in "Dividends, $0.40 per share", says nothing of the row's own figures.
QUOTED_PRICE = re.compile(r"(?:[$€£¥] ?[\d.,]+|\d[\d.,]*(?: cents|p)?|par value) (?:par value )?per (?:\w+ )?share")
REMARK = re.compile(r"\([^()]*\)|[:*†]|^[\d(]+[.)、] ?|^.、")
SUFFIXED = re.compile(
    r"(?P<open>\(?)(?P<number>[^\d]{0,6}\d[\d.,' ]*?) ?(?P<suffix>[^\d\s.,'()][^\d()]*)(?P<close>\)?)"
)


class Measure(NamedTuple):
    scale: int | None = None
    unit: str | None = None


UNSETTLED, PERCENT = Measure(), Measure(1, "percent")


class Column(NamedTuple):
    kind: str | None
    units: Units | None
    sign: str | None  # the one currency sign that its cells have
    is_signed: bool
    is_amounts: bool  # its header says so, or names a period
    opens_with_percent: bool


@lru_cache(maxsize=8192)
def kind_of_label(label: str) -> str | None:
    """A key of [kinds]. A unit in brackets counts, but other remarks do not."""
    folded = QUOTED_PRICE.sub("", fold(label))
    for remark in BRACKETS.findall(folded):
        if (kind := meaning("kinds", remark[1:-1])) in ("percent", "per_share") and len(remark) < 30:
            return kind if not words("exception").search(remark) else None
    bare = words("exception").split(REMARK.sub("", folded))[0].strip()
    return meaning("kinds", bare) if bare else None


def kind_of_column(path: Path) -> str | None:
    kind = next(filter(None, map(kind_of_label, reversed(path))), None)
    return None if kind in ("money", "numerator", "variant") else kind


def read_suffixed(text: str, mark: Mark | None) -> tuple[Decimal, Units] | None:
    """A figure that has its own scale or unit, such as $5.2 million or 3.5亿元."""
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
    for pattern, scale in _suffixes(has_sign):
        if found := pattern.match(suffix):
            return scale, suffix[found.end() :].strip()
    return None, suffix


@cache
def _suffixes(has_sign: bool) -> list[tuple[re.Pattern[str], int]]:
    listed = [*meanings("suffixes").items(), *(meanings("money_suffixes").items() if has_sign else ())]
    return [(re.compile(rf"(?:{pattern.pattern})(?![a-zа-я])"), int(scale)) for scale, pattern in listed]


class Measurer:
    """Gives the measure of each figure in one panel.

    The nearest statement wins: the cell, its row's label, its column's header, its sections, then the table's own.
    """

    def __init__(self, panel: Panel, own: Sequence[Units], standing: Units | None, conventions: Conventions) -> None:
        self._panel, self._own, self._standing, self._conventions = panel, tuple(own), standing, conventions
        cells: dict[int, list[Cell]] = {}
        for line in panel.lines:
            for col, cell in line.figures.items():
                cells.setdefault(col, []).append(cell)
        self._columns = {col: _column(panel.paths.get(col, ()), each) for col, each in cells.items()}
        signs = {column.sign for column in self._columns.values() if column.is_signed}
        self._is_signed, self._sign = bool(signs), signs.pop() if len(signs) == 1 else None

    def of_suffixed(self, units: Units) -> Measure:
        return Measure(units.scale, units.unit or self._code([units.currency]))

    def of(self, line: Line, cell: Cell) -> Measure:
        if "%" in cell.text or "％" in cell.text:
            return PERCENT
        if "‰" in cell.text:
            return Measure(1, "permille")
        column, sign = self._columns[cell.col], currency_sign(cell.text)
        kind = self._kind(line, column, cell, has_sign=bool(sign))
        if kind == "percent":
            return PERCENT
        near = [units for units in (_label_units(line.label), column.units) if units]
        if kind in ("reference", "other", "count"):
            stated = next((units for units in (*near, *(self._own if kind == "count" else ())) if units.unit), None)
            return Measure(stated.scale, stated.unit) if stated else UNSETTLED
        near += [units for label in reversed(line.sections) if (units := _label_units(label))]
        if kind == "shares":
            return self._of_shares([*near, *self._own, *filter(None, [self._standing])], cell)
        if kind == "per_share":
            return self._of_price(near, column, sign)
        return self._of_amount(near, column, cell, sign)

    def _kind(self, line: Line, column: Column, cell: Cell, *, has_sign: bool) -> str | None:
        own = kind_of_label(line.label)
        kind = column.kind or (own if own not in ("variant", "reference") else None)
        if (kind is None and not line.is_total) or (own == "variant" and kind is None):
            kind = self._inherited_kind(line, cell, is_variant=own == "variant")
        if kind is None and column.opens_with_percent and abs(cell.value or 0) <= 100 and not column.units:
            kind = "percent"
        return None if has_sign and kind != "per_share" and own != "variant" else kind

    def _inherited_kind(self, line: Line, cell: Cell, *, is_variant: bool) -> str | None:
        """A section's end may not show, so a row is taken as per share only if its figure looks like a price."""
        above = (kind_of_label(label) for label in (*reversed(line.sections), *self._panel.titles))
        kind = next((kind for kind in above if kind not in (None, "reference", "money", "variant")), None)
        if kind == "per_share" and not is_variant and cell.value and _decimals(cell) < 2:
            return "other"
        if kind is None and is_variant:
            return "per_share" if _decimals(cell) >= 2 else "other"
        return kind

    def _of_shares(self, statements: list[Units], cell: Cell) -> Measure:
        scale = next((units.share_scale for units in statements if units.is_final), None)
        return Measure(None if scale and abs(cell.value or 0) * scale > MOST_SHARES else scale, "shares")

    def _of_price(self, near: list[Units], column: Column, sign: str | None) -> Measure:
        if stated := next((units for units in near if units.unit in ("cents", "pence")), None):
            return Measure(1, stated.unit)
        statements = [*near, *self._own, *filter(None, [self._standing])]
        return Measure(1, self._code([sign, *(units.currency for units in statements), column.sign, self._sign]))

    def _of_amount(self, near: list[Units], column: Column, cell: Cell, sign: str | None) -> Measure:
        if self._is_signed and not (column.is_signed or column.is_amounts or near):
            return UNSETTLED  # a column with no currency beside some that have one
        statements = [*near, *self._own]
        if self._standing and (column.is_signed or column.is_amounts):
            statements.append(self._standing)
        stated = next((units for units in statements if units.is_final), None)
        if stated and stated.unit and not sign:
            return Measure(stated.scale, stated.unit)
        signs = [sign, *(units.currency for units in near), column.sign, *(units.currency for units in statements)]
        currency = self._code([*signs, self._sign])
        if not stated:
            is_price = currency and (_decimals(cell) == 2 or near) and not self._conventions.states_scales
            return Measure(1 if is_price else None, currency)
        if stated.scale and stated.scale > 1 and stated not in near and self._is_out_of_place(cell):
            return Measure(None, currency if sign else None)
        return Measure(
            stated.scale, currency or (self._conventions.currency if stated.scale and column.is_amounts else None)
        )

    def _is_out_of_place(self, cell: Cell) -> bool:
        """A small figure with cents among rounded thousands is a price or a ratio that no label owns up to."""
        return _decimals(cell) >= 2 > self._usual_decimals and abs(cell.value or 0) < 1000

    @cached_property
    def _usual_decimals(self) -> int:
        cells = (cell for line in self._panel.lines for cell in line.figures.values() if cell.value)
        return max(Counter(map(_decimals, cells)).items(), key=lambda item: item[1], default=(0, 0))[0]

    def _code(self, signs: Sequence[str | None]) -> str | None:
        """The nearest sign's currency. The others, and then the document, say which one a shared sign is."""
        if (sign := next(filter(None, signs), None)) not in SHARED:
            return currency_code(sign)
        assert sign
        named = next((each for each in signs if each in SHARED[sign]), None)
        return named or currency_code(sign, [self._conventions.declared_for(sign)])


@lru_cache(maxsize=8192)
def _label_units(label: str) -> Units | None:
    """A row may be named for a currency, as in a list of holdings, so only a bracket or a closing phrase counts."""
    return read_units(label) if any(mark in label for mark in "(（,") else None


def _column(path: Path, cells: list[Cell]) -> Column:
    signs = {sign for cell in cells if (sign := currency_sign(cell.text))}
    stated = [units for text in reversed(path) if (units := read_units(text))]
    units = next((each for each in stated if each.is_final), stated[0] if stated else None)
    if units and not units.currency and not units.unit:
        units = units._replace(currency=next((each.currency for each in stated if each.currency), None))
    whole = " ".join(path)
    is_amounts = bool(words("amount").search(fold(whole))) or read_clues(whole).names_a_time
    opens_with_percent = not signs and "%" in cells[0].text and not is_amounts
    sign = next(iter(signs)) if len(signs) == 1 else None
    return Column(kind_of_column(path), units, sign, bool(signs), is_amounts, opens_with_percent)


def _decimals(cell: Cell) -> int:
    return -int(cell.value.as_tuple().exponent) if cell.value is not None else 0
