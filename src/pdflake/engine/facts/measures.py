"""The scale and unit of each figure. What the page does not settle stays None."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import fold
from pdflake.core.text.numbers import Mark, currency_sign, parse_number
from pdflake.core.types import Cell
from pdflake.engine.facts.context import Conventions
from pdflake.engine.facts.lines import Line, Panel, Path, wording
from pdflake.engine.facts.periods import read_clues
from pdflake.engine.facts.units import BRACKETS, Units, currencies_in, read_units
from pdflake.engine.facts.vocabulary import meaning, meanings, words

# No company has more shares, so a count that would pass this was printed in ones whatever the unit line says.
MOST_SHARES = 2 * 10**12
# In characters: a longer cell is not a figure with its unit.
LONGEST_FIGURE = 32
# This many of a column's figures show how it is rounded.
SAMPLE = 9

# A price named in a label, as in "Dividends, $0.40 per share", says nothing of the row's own figures.
QUOTED_PRICE = re.compile(r"(?:[$€£¥] ?[\d.,]+|\d[\d.,]*(?: cents|p)?|par value) (?:par value )?per (?:\w+ )?share")
REMARK = re.compile(r"\([^()]*\)|[:*†]|^[\d(]+[.)、] ?|^.、")
SUFFIXED = re.compile(
    r"(?P<open>\(?)(?P<number>[^\d]{0,6}\d[\d.,' ]*?) ?(?P<suffix>[^\d\s.,'()][^\d()]*)(?P<close>\)?)"
)


class Measure(NamedTuple):
    scale: int | None = None
    unit: str | None = None


UNSETTLED, PERCENT, PERMILLE = Measure(), Measure(1, "percent"), Measure(1, "permille")
ZERO = Decimal(0)


class Column(NamedTuple):
    kind: str | None
    units: Units | None
    is_amounts: bool  # its header says so, or names a period
    sign: str | None = None  # the one currency sign that its cells have
    is_signed: bool = False
    opens_with_percent: bool = False
    is_rounded: bool = False  # most of its figures have at most one decimal


class Row(NamedTuple):
    """What a line's label and its sections say. Most lines of a table say the same: nothing."""

    kind: str | None
    inherited_kind: str | None
    units: Units | None
    section_units: tuple[Units, ...]


class Figure(NamedTuple):
    """All that a cell's own text adds."""

    sign: str | None
    decimals: int
    digits: int  # before the decimal mark, up to four; -1 for a zero


@lru_cache(maxsize=8192)
def kind_of_label(label: str) -> str | None:
    """A key of [kinds]. A unit in brackets counts, but other remarks do not."""
    folded = QUOTED_PRICE.sub("", fold(label))
    for remark in BRACKETS.findall(folded) if "(" in folded else ():
        if (kind := meaning("kinds", remark[1:-1])) in ("percent", "per_share") and len(remark) < 30:
            return kind if not words("exception").search(remark) else None
    bare = words("exception").split(REMARK.sub("", folded))[0].strip()
    return meaning("kinds", bare) if bare else None


@lru_cache(maxsize=4096)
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
        self._own, self._standing, self._conventions = tuple(own), standing, conventions
        self._titles = tuple(panel.titles)
        self._known: dict[Row, dict[tuple[int, str | None, int, int], Measure]] = {}
        cells: dict[int, list[Cell]] = {}
        for line in panel.lines:
            for col, cell in line.figures.items():
                cells.setdefault(col, []).append(cell)
        self._columns = {col: _column(panel.paths.get(col, ()), each) for col, each in cells.items()}
        signs = {column.sign for column in self._columns.values() if column.is_signed}
        self._is_signed, self._sign = bool(signs), signs.pop() if len(signs) == 1 else None

    def of_suffixed(self, units: Units) -> Measure:
        return Measure(units.scale, units.unit or self._code([units.currency]))

    def of(self, line: Line) -> dict[int, Measure]:
        """By column."""
        row = _row(line.label, line.sections, self._titles, line.is_total)
        known = self._known.setdefault(row, {})
        measures = {}
        for col, cell in line.figures.items():
            text, value = cell.text, cell.value or ZERO
            if "%" in text or "％" in text or "‰" in text:
                measures[col] = PERMILLE if "‰" in text else PERCENT
                continue
            key = col, currency_sign(text), _decimals(value), max(0, min(value.adjusted() + 1, 4)) if value else -1
            if not (measure := known.get(key)):
                measure = known[key] = self._measure(row, self._columns[col], Figure(*key[1:]))
            if measure.unit == "shares" and abs(value) * (measure.scale or 0) > MOST_SHARES:
                measure = Measure(None, "shares")
            measures[col] = measure
        return measures

    def _measure(self, row: Row, column: Column, figure: Figure) -> Measure:
        kind = _kind(row, column, figure)
        if kind == "percent":
            return PERCENT
        near = [units for units in (row.units, column.units) if units]
        if kind in ("reference", "other", "count"):
            stated = next((units for units in (*near, *(self._own if kind == "count" else ())) if units.unit), None)
            return Measure(stated.scale, stated.unit) if stated else UNSETTLED
        near += row.section_units
        every = [*near, *self._own, *filter(None, [self._standing])]
        if kind == "shares":
            return Measure(next((units.share_scale for units in every if units.is_final), None), "shares")
        if kind == "per_share":
            minor = next((units.unit for units in near if units.unit in ("cents", "pence")), None)
            signs = [figure.sign, *(units.currency for units in every), column.sign, self._sign]
            return Measure(1, minor or self._code(signs))
        if self._is_signed and not (column.is_signed or column.is_amounts or near):
            return UNSETTLED  # a column with no currency beside some that have one
        statements = [*near, *self._own, *([self._standing] if self._standing and self._is_money(column) else [])]
        return self._of_amount(row, near, statements, column, figure)

    def _is_money(self, column: Column) -> bool:
        """Whether a standing statement covers the column. Tables of dollars print the sign, and others need not."""
        is_sign_expected = not self._standing or self._standing.currency in (None, "$", "USD")
        return column.is_signed or (column.is_amounts and (self._is_signed or not is_sign_expected))

    def _of_amount(
        self, row: Row, near: list[Units], statements: list[Units], column: Column, figure: Figure
    ) -> Measure:
        is_money = figure.sign or column.is_signed
        stated = next(
            (each for each in statements if each.is_final and not (is_money and each.unit == "percent")), None
        )
        if stated and stated.unit and not figure.sign:
            return Measure(stated.scale, stated.unit)
        own = [figure.sign, *(units.currency for units in near), column.sign]
        currency = self._code([*own, *(units.currency for units in statements), self._sign])
        if not stated:
            is_price = currency and (figure.decimals == 2 or near) and not self._conventions.states_scales
            return Measure(1 if is_price else None, currency)
        if (stated.scale or 1) > 1 and stated != row.units and _is_out_of_place(figure, column):
            return Measure(None, currency if figure.sign else None)
        if not currency and stated.scale and column.is_amounts:
            currency = self._conventions.currency
        return Measure(stated.scale, currency)

    def _code(self, signs: Sequence[str | None]) -> str | None:
        """The nearest sign's currency. The others, and then the document, say which one a shared sign is."""
        if (sign := next(filter(None, signs), None)) not in SHARED:
            return currency_code(sign)
        assert sign
        named = next((each for each in signs if each in SHARED[sign]), None)
        return named or self._conventions.declared_for(sign) or currency_code(sign)


def _is_out_of_place(figure: Figure, column: Column) -> bool:
    """A small figure with cents among rounded thousands is a price or a ratio that no label owns up to."""
    return figure.decimals >= 2 and figure.digits <= 3 and column.is_rounded


def _kind(row: Row, column: Column, figure: Figure) -> str | None:
    """A section's end may not show, so a row under "per share" is a price only if its figure looks like one."""
    is_misnamed = column.kind == "percent" and column.is_signed  # under a header that reaches too far
    kind = (None if is_misnamed else column.kind) or row.kind or row.inherited_kind
    if kind == "variant":
        kind = row.inherited_kind or ("per_share" if figure.decimals >= 2 else "other")
        return "other" if figure.sign and kind != "per_share" else kind
    if kind == "per_share" and not (column.kind or row.kind) and figure.decimals < 2 and figure.digits >= 0:
        return "other"
    if kind is None and column.opens_with_percent and figure.digits <= 3 and not column.units:
        kind = "percent"
    return None if figure.sign and kind != "per_share" else kind


@lru_cache(maxsize=8192)
def _row(label: str, sections: Path, titles: Path, is_total: bool) -> Row:
    kind = kind_of_label(label)
    above = (kind_of_label(text) for text in (*reversed(sections), *titles))
    inherited = next((each for each in above if each not in (None, "reference", "money", "variant")), None)
    if is_total and inherited in ("other", "count", "percent") and wording(label).is_result:
        inherited = None
    section_units = tuple(units for text in reversed(sections) if (units := _label_units(text)))
    return Row(None if kind == "reference" else kind, inherited, _label_units(label), section_units)


def _label_units(label: str) -> Units | None:
    """A row may be named for a currency, as in a list of holdings, so only a bracket or a closing phrase counts."""
    return read_units(label) if "(" in label or "（" in label or "," in label else None


def _column(path: Path, cells: list[Cell]) -> Column:
    column = _headed(path)
    sample = [_decimals(cell.value) < 2 for cell in cells[:SAMPLE] if cell.value]
    column = column._replace(is_rounded=True) if 2 * sum(sample) > len(sample) else column
    signs = {sign for cell in cells if (sign := currency_sign(cell.text))}
    if signs:
        return column._replace(sign=signs.pop() if len(signs) == 1 else None, is_signed=True)
    return column._replace(opens_with_percent=True) if "%" in cells[0].text and not column.is_amounts else column


@lru_cache(maxsize=4096)
def _headed(path: Path) -> Column:
    stated = [units for text in reversed(path) if (units := read_units(text))]
    units = next((each for each in stated if each.is_final), stated[0] if stated else None)
    if units and not units.currency and not units.unit:
        units = units._replace(currency=next((each.currency for each in stated if each.currency), None))
    whole = " ".join(path)
    is_amounts = bool(words("amount").search(fold(whole))) or read_clues(whole).names_a_time
    return Column(kind_of_column(path), units, is_amounts)


def _decimals(value: Decimal) -> int:
    return len(str(value).partition(".")[2])
