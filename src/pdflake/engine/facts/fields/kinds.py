"""What kind of number each figure is, and so its unit."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import fold
from pdflake.engine.facts.currencies import UNKNOWN_CURRENCY
from pdflake.engine.facts.fields.choosing import LEAST_PROBABILITY, Choice, Predictor, distinct
from pdflake.engine.facts.fields.stated_units import FAR, NEAR, OWN, StatedUnits
from pdflake.engine.facts.figures import Columns, Figures, Part, max_by, mean_by, one_hot, spread
from pdflake.engine.facts.labels import kind_of_column, kind_of_label, nature_of
from pdflake.engine.facts.lines import Path
from pdflake.engine.facts.periods import read_clues
from pdflake.engine.facts.profile import Profile
from pdflake.engine.facts.units import Units
from pdflake.engine.facts.vocabulary import meanings, words
from pdflake.engine.facts.witnesses import Witnesses

# `other` is a count, a ratio or a measure, which has a unit only where one is printed. 0 stands for none of these.
KINDS = ("money", "price", "shares", "percent", "other")
MONEY, PRICE, SHARES, PERCENT, OTHER = range(1, len(KINDS) + 1)
# A coin has the place of its currency.
COINS = ("cents", "pence")
# A currency is the document's if this many of its tables print it, and this share of those that print any.
FEWEST_TABLES, AGREEMENT = 3, 0.9
# What a unit statement is of.
SUBJECTS = ("currency", "shares", "percent", "measure", "scale", "coin")


class OfLine(NamedTuple):
    says: int  # a key of [kinds], by its number
    section: int
    outer_section: int
    nature: int  # likewise of [natures]
    section_nature: int
    is_total: bool
    names_shares: bool


class OfColumn(NamedTuple):
    says: int
    nature: int
    is_amounts: bool
    is_timed: bool
    is_comparison: bool
    is_headed: bool
    names_shares: bool
    says_itself: bool  # in its lowest header cell, and not in one that it shares


class OfPart(NamedTuple):
    says: int
    lead_says: int
    nature: int
    names_shares: bool


def kind_features(figures: Figures, stated: StatedUnits, witnesses: Witnesses) -> Columns:
    features = _of_words(figures) | _of_numbers(figures, witnesses)
    for name in ("row_says_shares", "row_says_per_share", "row_names_shares"):
        features[f"summed_with_{name}"] = witnesses.in_sum_with(features[name] > 0)
    subjects = [_subject(units) for units in stated.units]
    for place in ("row", "column", "section", "table"):
        features |= one_hot(f"{place}_states", stated.map(place, subjects), SUBJECTS)
    for name, places in (("near", (*NEAR, "table", "header", "earlier")), ("far", FAR[2:])):
        features |= one_hot(f"{name}_states", nearest([stated.map(place, subjects) for place in places]), SUBJECTS)
    is_money = features["near_states_currency"] | (mean_by(figures.part, figures.is_signed) > 0)
    return features | {
        "has_report": np.full(len(figures), bool(figures.calendar.report.end)),
        # Where tables of money print their sign, one with none is of something else.
        "tables": np.full(len(figures), min(len(figures.tables), 30)),
        "signs_are_usual": np.full(len(figures), mean_by(figures.table, figures.is_signed).astype(bool).mean() > 0.3),
        "money_is_usual": np.full(len(figures), is_money.mean() > 0.3),
    }


def choose_kinds(
    figures: Figures, stated: StatedUnits, witnesses: Witnesses, features: Columns, predict: Predictor
) -> Choice:
    """What is printed narrows the candidates: a currency sign to money, and "tonnes" with no sign to all but money."""
    examples, alike = distinct(features)
    each = predict("fact_kind", {name: column[examples] for name, column in features.items()})[alike]
    each[figures.is_percent] = np.arange(1, len(KINDS) + 1) == PERCENT
    each = witnesses.pooled(each)  # figures that add up are of one kind
    each[figures.is_signed & ~figures.is_percent, SHARES - 1 :] = 0
    is_stated = features["near_states_shares"] | features["near_states_measure"]
    each[is_stated & (features["table_signed"] == 0), MONEY - 1] = 0
    each /= each.sum(axis=1, keepdims=True)
    kind, chance = each.argmax(axis=1) + 1, each.max(axis=1)
    kind[chance < LEAST_PROBABILITY] = 0
    suffixes = (
        MONEY if units.currency else SHARES if units.unit == "shares" else OTHER * bool(units.unit)
        for units in stated.units
    )
    printed = np.where(figures.is_percent, PERCENT, stated.map("cell", suffixes))
    return Choice(np.where(printed, printed, kind), np.where((printed > 0) | (kind == 0), 1, chance))


def name_units(figures: Figures, stated: StatedUnits, kind: Array) -> list[str | None]:
    """Each figure's unit: that of its kind, or the nearest that is printed."""
    signs = list(dict.fromkeys([None, *figures.signs]))
    sign = np.array([signs.index(each) for each in figures.signs])
    columns = {"kind": kind, "sign": sign, **stated.at}
    columns |= {"column_sign": _only(figures.column, sign), "table_sign": _only(figures.table, sign)}
    examples, alike = distinct(columns)
    usual = _usual_currency(figures, stated)
    names: list[str | None] = []
    for row in np.array([column[examples] for column in columns.values()], int).T.tolist():
        said = dict(zip(columns, row, strict=True))
        near, own, far = ([stated.units[said[place]] for place in places] for places in (NEAR, OWN, FAR))
        if said["kind"] in (MONEY, PRICE):
            coin = next((units.unit for units in near if units.unit in COINS), None)
            named = [signs[said["sign"]], *(units.currency for units in near), signs[said["column_sign"]]]
            named += [own[-1].currency, signs[said["table_sign"]], *(units.currency for units in far[1:])]
            names.append(coin if coin and not said["sign"] else _code([*named, usual], figures.profile))
        elif said["kind"] == OTHER:
            first = next((units for units in own if units.is_final or units.unit), None)
            names.append(first.unit if first and first.unit not in ("percent", "shares") else None)
        else:
            names.append({SHARES: "shares", PERCENT: "percent"}.get(said["kind"]))
    units = [names[index] for index in alike.tolist()]
    for index in np.flatnonzero(figures.is_percent).tolist():
        units[index] = "permille" if "‰" in figures.cells[index].text else "percent"
    return units


def nearest(columns: Sequence[Array]) -> Array:
    """For each figure, the first of these that is not 0."""
    found = columns[-1]
    for column in columns[-2::-1]:
        found = np.where(column != 0, column, found)
    return found


def _code(signs: Sequence[str | None], profile: Profile) -> str | None:
    """The nearest sign's currency; the last is the document's own. The others say which one a shared sign is."""
    sign = next(filter(None, signs), None)
    if sign and sign in SHARED:
        named = next((each for each in signs[:-1] if each and each not in SHARED and _may_mean(sign, each)), None)
        sign = named or profile.declared_for(sign) or currency_code(sign)
    return None if sign == UNKNOWN_CURRENCY else currency_code(sign) or sign


def _usual_currency(figures: Figures, stated: StatedUnits) -> str | None:
    """The one that the document declares, or else the one that nearly all its tables of money print."""
    titled = [stated.units[index].currency for index in stated.at["table"].tolist()]
    tables = set(zip(figures.table.tolist() * 2, figures.signs + titled, strict=True))
    votes = Counter(_code([sign, None], figures.profile) for _, sign in tables if sign)
    common = (sign for sign, count in votes.items() if count >= max(FEWEST_TABLES, AGREEMENT * votes.total()))
    return figures.profile.currency or next(common, None)


def _may_mean(sign: str, code: str) -> bool:
    return code in SHARED[sign] or code == UNKNOWN_CURRENCY


def _only(group: Array, sign: Array) -> Array:
    """The one sign that a group's cells have, or 0."""
    highest = max_by(group, sign)
    return np.where(mean_by(group, (sign > 0) & (sign != highest)) > 0, 0, highest)


def _subject(units: Units) -> int:
    if units.unit in COINS:
        return 6
    if units.currency:
        return 1
    return {"shares": 2, "percent": 3}.get(units.unit, 4) if units.unit else 5 * units.is_final


def _of_words(figures: Figures) -> Columns:
    said = spread("row", [_of_line(line.label, line.sections, line.is_total) for line in figures.lines], figures.line)
    said |= spread("column", [_of_column(path) for part in figures.parts for path in part.paths], figures.column)
    said |= spread("table", [_of_part(part) for part in figures.parts], figures.part)
    # Rows of one kind come in runs, so what the last row to say anything said bears on the rows under it.
    saying = np.maximum.accumulate(np.where((said["row_says"] > 0) | figures.is_signed, np.arange(len(figures)), 0))
    said["above_says"] = said["row_says"][saying] * (figures.part[saying] == figures.part)
    said["nearest_says"] = nearest(
        [said[name] for name in ("column_says", "row_says", "row_section", "row_outer_section")]
    )
    for name in (
        "above_says",
        "nearest_says",
        "row_says",
        "row_section",
        "row_outer_section",
        "column_says",
        "table_says",
        "table_lead_says",
    ):
        said |= one_hot(name, said.pop(name), meanings("kinds"))
    for name in ("row_nature", "row_section_nature", "column_nature", "table_nature"):
        said |= one_hot(name, said.pop(name), meanings("natures"))
    is_named = said["row_nature_flow"] | said["row_nature_stock"] | said["row_nature_held"]
    return said | {
        "columns_name_shares": np.ceil(2 * mean_by(figures.part, said["column_names_shares"])),
        "rows_name_money": np.round(3 * mean_by(figures.part, is_named)),
        "rows_flow": np.round(4 * mean_by(figures.part, said["row_nature_flow"], is_named)),
        "some_row_is_shares": mean_by(figures.part, said["row_says_shares"]) > 0,
        "some_column_is_price": mean_by(figures.part, said["column_says_per_share"]) > 0,
    }


def _of_numbers(figures: Figures, witnesses: Witnesses) -> Columns:
    """Signs are printed on a column's first row and its totals, and figures of one kind are rounded alike."""
    signed, percent, decimals, digits = figures.is_signed, figures.is_percent, figures.decimals, figures.digits
    is_some = figures.size > 0
    features = {"signed": signed, "decimals": np.minimum(decimals, 4), "digits": np.minimum(digits, 8) - ~is_some}
    features["is_year"] = (
        (figures.size >= 1950) & (figures.size < 2100) & np.array([len(c.text) == 4 for c in figures.cells])
    )
    for name, group in (("row", figures.line), ("column", figures.column), ("table", figures.part)):
        features[f"{name}_signed"] = np.ceil(2 * mean_by(group, signed))
        features[f"{name}_percent"] = np.ceil(2 * mean_by(group, percent))
        features[f"{name}_decimals"] = np.floor(mean_by(group, decimals, is_some) + 0.25)
        features[f"{name}_digits"] = np.minimum(max_by(group, digits), 9)
    features["finer_than_column"] = np.where(is_some, decimals - features["column_decimals"], 0)
    alike = figures.column * 8 + np.minimum(decimals, 7)
    features["like_column"] = (
        np.round(
            3 * np.bincount(alike, is_some)[alike] / np.maximum(np.bincount(figures.column, is_some)[figures.column], 1)
        )
        * is_some
    )
    mark = signed * 1 - percent
    order = np.argsort(figures.column, kind="stable")
    for name, way in (("above", order), ("below", order[::-1])):
        last = way[np.maximum.accumulate(np.where(mark[way] != 0, np.arange(len(way)), 0))]
        features[f"mark_{name}"], features[f"like_mark_{name}"] = np.zeros(len(way)), np.zeros(len(way))
        features[f"mark_{name}"][way] = seen = mark[last] * (figures.column[last] == figures.column[way])
        features[f"like_mark_{name}"][way] = seen * (decimals[last] == decimals[way])
    hundred = witnesses.is_total & (np.abs(figures.size - 100) < 0.11)
    return features | {
        "summed": witnesses.is_summed,
        "summed_with_sign": witnesses.in_sum_with(signed),
        "summed_with_percent": witnesses.in_sum_with(percent),
        "sums_to_hundred": witnesses.in_sum_with(hundred),
        "mark_elsewhere": witnesses.elsewhere(mark) * (witnesses.digits - 2),
    }


@lru_cache(maxsize=8192)
def _of_line(label: str, sections: Path, is_total: bool) -> OfLine:
    above = [_number("kinds", kind_of_label(text)) for text in reversed(sections)]
    nature = next(filter(None, map(nature_of, reversed(sections))), None)
    return OfLine(
        _number("kinds", kind_of_label(label)),
        above[0] if above else 0,
        next(filter(None, above[1:]), 0),
        _number("natures", nature_of(label)),
        _number("natures", nature),
        is_total,
        _names_shares(label),
    )


@lru_cache(maxsize=4096)
def _of_column(path: Path) -> OfColumn:
    whole = " ".join(path)
    clues, kind = read_clues(whole), kind_of_column(path) or (kind_of_label(path[-1]) if path else None)
    is_amounts = words("amount").search(fold(whole)) is not None
    numbers = _number("kinds", kind), _number("natures", nature_of(path[-1]) if path else None)
    worded = is_amounts, clues.names_a_time, clues.is_comparison, bool(path), _names_shares(whole)
    return OfColumn(*numbers, *worded, bool(path and kind_of_label(path[-1])))


def _of_part(part: Part) -> OfPart:
    titles, lead = part.panel.titles, part.around.lead or part.around.earlier
    kind, lead_kind = (next(filter(None, map(kind_of_label, texts)), None) for texts in (titles, lead))
    nature = next(filter(None, map(nature_of, (*titles, *lead))), None)
    names_shares = any(map(_names_shares, (*titles, *lead)))
    return OfPart(_number("kinds", kind), _number("kinds", lead_kind), _number("natures", nature), names_shares)


def _names_shares(text: str) -> bool:
    return words("awards").search(text.lower()) is not None


@lru_cache
def _number(section: str, key: str | None) -> int:
    return list(meanings(section)).index(key) + 1 if key else 0
