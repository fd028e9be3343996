"""What a unit line, a header or a label says about scale, currency and unit."""

import re
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from pdflake.core.text.dates import YEAR, find_dates, fold
from pdflake.engine.facts.currencies import UNKNOWN_CURRENCY, currencies_in, find_currencies, mask_currencies
from pdflake.engine.facts.scales import UNREADABLE, find_scales
from pdflake.engine.facts.vocabulary import CURRENCY_MASK, meaning, meanings, words

# In characters: a longer text is prose, and only a phrase of it can be a unit line.
LONGEST_LINE = 130
# In characters: a longer line that has no bracket, label or scale is a title, not the name of a unit.
SHORTEST_TITLE = 28
# In characters: how far after a scale's word the thing that it counts is named.
SUBJECT_REACH = 28
# In characters: a label such as "Unit:" may be followed by a unit that no vocabulary has, if it is this short.
LONGEST_UNKNOWN = 24

BRACKETS = re.compile(r"[(（\[][^()（）\[\]]*(?:\([^()]*\)[^()（）\[\]]*)?[)）\]]")
CLAUSE = re.compile(r"[,;] | and (?=[\w$ ]+ in )|[,;](?=[^\x00-\x7f])")
STRAY_YEAR = re.compile(rf"\b{YEAR}(?:年|(?= |$))")
PUNCTUATION = " .,;:()[]'-–—*"

T = TypeVar("T")


class Units(NamedTuple):
    """`currency` is an ISO code, or a sign that several currencies share."""

    scale: int | None = None
    currency: str | None = None
    unit: str | None = None  # one that is not money
    share_scale: int | None = None
    is_final: bool = False  # it speaks of scale, so a statement further out cannot fill its gaps


# A unit line that is not understood.
UNCLEAR = Units(currency=UNKNOWN_CURRENCY, is_final=True)


@lru_cache(maxsize=8192)
def read_units(text: str, currency: str | None = None) -> Units | None:
    """From a header cell, a row's label or a unit line, in a document that is in `currency`."""
    folded = fold(text)
    bare = STRAY_YEAR.sub("", _without_dates(folded)).strip() if re.search(YEAR, folded) else folded
    if find_scales(bare):
        return _scaled(bare, currency)
    if label := words("unit_label").search(bare):
        rest = words("unit_label").sub(" ", bare[label.start() :]).split(")")[0].strip()
        return _named(rest, is_labelled=True) or (UNCLEAR if 0 < len(rest) <= LONGEST_UNKNOWN else None)
    for phrase in reversed(BRACKETS.findall(bare)):
        if units := _named(phrase[1:-1]):
            return units
    _, comma, tail = bare.rpartition(",")
    # A label such as "Euro" or "Employees" names a thing, and only a sign or a bracket gives its unit.
    return _named(tail) if comma or not tail.isalpha() or len(tail) <= 3 else None


@lru_cache(maxsize=1024)
def unit_line(text: str) -> str | None:
    """The part of a title or a sentence that states units, as printed."""
    folded = fold(text)
    if len(folded) > SHORTEST_TITLE and not ("(" in folded or ":" in folded or find_scales(folded)):
        return None
    bracketed = [found[0] for found in BRACKETS.finditer(text) if _states_units(found[0])]
    if scaled := [phrase for phrase in bracketed if find_scales(fold(phrase))]:
        is_whole_line = len(text) <= LONGEST_LINE and find_scales(BRACKETS.sub("", folded))
        return text if is_whole_line else scaled[-1]
    if label := words("unit_label").search(folded):
        tail = _printed_from(text, len(folded[: label.start()].replace(" ", "")))
        if len(tail) <= LONGEST_LINE and not bracketed and read_units(tail):
            return tail
    if bracketed:
        return bracketed[-1]
    return text if len(text) <= LONGEST_LINE and (find_scales(folded) or _names_money(folded)) else None


def _names_money(folded: str) -> bool:
    units = _named(folded)
    return units is not None and bool(units.currency or units.unit == "percent")


def _states_units(phrase: str) -> bool:
    """In a title, a bracket that only names a unit may as well be a part of a name."""
    units = read_units(phrase)
    return units is not None and bool(units.is_final or units.currency or units.unit == "percent")


def _printed_from(text: str, skipped: int) -> str:
    """The text after so many characters that are not spaces."""
    places = [at for at, char in enumerate(text) if not char.isspace()]
    return text[places[min(skipped, len(places) - 1)] :].strip()


def _without_dates(folded: str) -> str:
    for printed in reversed(find_dates(folded)):
        folded = folded[: printed.start] + folded[printed.end :]
    return folded


def _named(phrase: str, *, is_labelled: bool = False) -> Units | None:
    """From a phrase that names a currency or a unit and nothing else."""
    main = words("exception").split(phrase)[0].strip(PUNCTUATION)
    if not 0 < len(main) <= 2 * LONGEST_UNKNOWN or not (find_currencies(main) or _any_unit().search(main)):
        return None
    rest = words("filler").sub("", _any_unit().sub("", mask_currencies(main))).strip(PUNCTUATION + "/、")
    if rest and not is_labelled:
        return None
    currency, unit = _only(currencies_in(main)), meaning("units", main)
    if rest and currency == "元":  # it may be the end of another currency's name
        return UNCLEAR
    if words("scale_root").search(rest) or any(map(str.isdigit, rest)):  # a scale that was not understood
        return Units(currency=currency, is_final=True)
    if currency and unit not in ("cents", "pence"):
        is_whole = words("unscaled").search(main) is not None
        return Units(1 if is_whole else None, currency, None, 1 if unit == "shares" else None, is_whole)
    return Units(1, None, unit, 1 if unit == "shares" else None, True) if unit else None


def _scaled(folded: str, usual: str | None) -> Units:
    """From a text with a scale in it, such as "(dollars in millions, except shares in thousands)"."""
    bracketed = (each for each in BRACKETS.findall(folded) if find_scales(each))
    phrase = folded if find_scales(BRACKETS.sub("", folded)) else next(bracketed, folded)
    cut = words("exception").search(phrase, find_scales(phrase)[0][1])
    main, exceptions = (phrase[: cut.start()], phrase[cut.start() :]) if cut else (phrase, "")
    if words("unscaled").search(main) and "not in" in main:
        return Units(1, _only(currencies_in(main)), is_final=True)
    of_money, of_shares, unit = _subjects(main, usual)
    if words("share_count").search(exceptions):
        of_shares = {scale for _, _, scale in find_scales(exceptions)} or {1}
    currency = _only(currencies_in(main) or currencies_in(folded))
    if not of_money and not currency:
        of_money, unit = of_shares, "shares"
    elif not of_money and words("unscaled").search(main):
        of_money = {1}
    return Units(_only(of_money), currency, None if currency else unit, _only(of_shares), True)


def _subjects(text: str, usual: str | None) -> tuple[set[int], set[int], str | None]:
    """The scales of amounts and of shares, and the unit of the amounts if it is not money."""
    of_money, of_shares, of_all, unit, last = set(), set(), set(), None, 0
    for start, end, scale in find_scales(text, usual):
        after = CLAUSE.split(text[end : end + SUBJECT_REACH])[0]
        subject = (
            text[start:end] + after if _any_unit().match(mask_currencies(after.strip())) else text[last:end] + after
        )
        is_shares, is_money = words("share_count").search(subject), currencies_in(subject)
        if is_shares:
            of_shares.add(scale)
        elif not is_money:
            of_all.add(scale)
        if is_money or not is_shares or words("amount").search(subject):
            of_money.add(scale)
            unit = unit or (None if is_shares else meaning("units", text[start:end] + after))
        last = end + len(after)
    return of_money, of_shares or of_all, None if unit == "percent" else unit


def _only(values: set[T] | list[T]) -> T | None:
    return next(iter(values)) if len(set(values)) == 1 and UNREADABLE not in values else None


@cache
def _any_unit() -> re.Pattern[str]:
    """In a text whose currencies are masked."""
    return re.compile("|".join([f"{CURRENCY_MASK}+", *(pattern.pattern for pattern in meanings("units").values())]))
