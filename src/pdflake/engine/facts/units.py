"""What a unit line, a header or a label says about scale, currency and unit."""

import re
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from pdflake.core.text.currencies import CODES, SHARED, SIGNS
from pdflake.core.text.dates import YEAR, find_dates, fold
from pdflake.engine.facts.vocabulary import mask_currencies, meaning, meanings, sign_pattern, words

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


@lru_cache(maxsize=8192)
def read_units(text: str) -> Units | None:
    """From a header cell, a row's label or a unit line."""
    return _read(fold(text))


@lru_cache(maxsize=1024)
def unit_line(text: str) -> str | None:
    """The part of a title or a sentence that states units, as printed."""
    folded = fold(text)
    if len(folded) > SHORTEST_TITLE and not ("(" in folded or ":" in folded or _scale_words(folded)):
        return None
    bracketed = [found[0] for found in BRACKETS.finditer(text) if _states_units(found[0])]
    if scaled := [phrase for phrase in bracketed if _scale_words(fold(phrase))]:
        is_whole_line = len(text) <= LONGEST_LINE and _scale_words(BRACKETS.sub("", folded))
        return text if is_whole_line else scaled[-1]
    if label := words("unit_label").search(folded):
        tail = _printed_from(text, len(folded[: label.start()].replace(" ", "")))
        if len(tail) <= LONGEST_LINE and not bracketed and read_units(tail):
            return tail
    if bracketed:
        return bracketed[-1]
    return text if len(text) <= LONGEST_LINE and (_scale_words(folded) or _names_money(folded)) else None


def has_scale(folded: str) -> bool:
    return bool(_scale_words(folded))


def currencies_in(folded: str) -> list[str]:
    """The codes of the currencies that a text names, or else the shared signs in it."""
    found = []
    for code, pattern in meanings("currencies").items():
        folded, count = pattern.subn(" ", folded)
        found += [code] * count
    found += [_signs()[sign] for sign in _any_sign().findall(folded)]
    return [each for each in found if each not in SHARED] or found


def _names_money(folded: str) -> bool:
    return _any_money().search(folded) is not None and _named(folded) is not None


def _states_units(phrase: str) -> bool:
    """In a title, a bracket that only names a unit may as well be a part of a name."""
    units = read_units(phrase)
    return units is not None and bool(units.is_final or units.currency or units.unit == "percent")


def _printed_from(text: str, skipped: int) -> str:
    """The text after so many characters that are not spaces."""
    places = [at for at, char in enumerate(text) if not char.isspace()]
    return text[places[min(skipped, len(places) - 1)] :].strip()


def _read(folded: str) -> Units | None:
    bare = STRAY_YEAR.sub("", _without_dates(folded)).strip() if re.search(YEAR, folded) else folded
    if _scale_words(bare):
        return _scaled(bare)
    if label := words("unit_label").search(bare):
        rest = words("unit_label").sub(" ", bare[label.start() :]).split(")")[0].strip()
        return _named(rest, is_labelled=True) or (Units(is_final=True) if 0 < len(rest) <= LONGEST_UNKNOWN else None)
    for phrase in reversed(BRACKETS.findall(bare)):
        if units := _named(phrase[1:-1]):
            return units
    _, comma, tail = bare.rpartition(",")
    units = _named(tail)
    # A label such as "Euro" or "Employees" names a thing, and only a sign or a bracket gives its unit.
    return units if units and (comma or not tail.isalpha() or len(tail) <= 3) else None


def _without_dates(folded: str) -> str:
    for printed in reversed(find_dates(folded)):
        folded = folded[: printed.start] + folded[printed.end :]
    return folded


def _named(phrase: str, *, is_labelled: bool = False) -> Units | None:
    """From a phrase that names a currency or a unit and nothing else."""
    main = words("exception").split(phrase)[0].strip(PUNCTUATION)
    if not 0 < len(main) <= 2 * LONGEST_UNKNOWN or not _any_unit().search(main):
        return None
    rest = words("filler").sub("", _any_unit().sub("", main))
    if rest.strip(PUNCTUATION + "/、") and not is_labelled:
        return None
    currency, unit = _only(currencies_in(main)), meaning("units", main)
    if currency and unit not in ("cents", "pence"):
        is_whole = words("unscaled").search(main) is not None
        return Units(1 if is_whole else None, currency, None, 1 if unit == "shares" else None, is_whole)
    return Units(1, None, unit, 1 if unit == "shares" else None, True) if unit else None


def _scaled(folded: str) -> Units:
    """From a text with a scale in it, such as "(dollars in millions, except shares in thousands)"."""
    bracketed = (each for each in BRACKETS.findall(folded) if _scale_words(each))
    phrase = folded if _scale_words(BRACKETS.sub("", folded)) else next(bracketed, folded)
    cut = words("exception").search(phrase, _scale_words(phrase)[0][1])
    main, exceptions = (phrase[: cut.start()], phrase[cut.start() :]) if cut else (phrase, "")
    if words("unscaled").search(main) and "not in" in main:
        return Units(1, _only(currencies_in(main)), is_final=True)
    of_money, of_shares, unit = _subjects(main)
    if words("share_count").search(exceptions):
        of_shares = {scale for _, _, scale in _scale_words(exceptions)} or {1}
    currency = _only(currencies_in(main) or currencies_in(folded))
    if not of_money and not currency:
        of_money, unit = of_shares, "shares"
    elif not of_money and words("unscaled").search(main):
        of_money = {1}
    return Units(_only(of_money), currency, None if currency else unit, _only(of_shares), True)


def _subjects(text: str) -> tuple[set[int], set[int], str | None]:
    """The scales of amounts and of shares, and the unit of the amounts if it is not money."""
    of_money, of_shares, unit, last = set(), set(), None, 0
    for start, end, scale in _scale_words(text):
        after = CLAUSE.split(text[end : end + SUBJECT_REACH])[0]
        subject = text[start:end] + after if _any_unit().match(after.strip()) else text[last:end] + after
        is_shares, is_money = words("share_count").search(subject), currencies_in(subject)
        if is_shares or not is_money:
            of_shares.add(scale)
        if is_money or not is_shares or words("amount").search(subject):
            of_money.add(scale)
            unit = unit or (None if is_shares else meaning("units", text[start:end] + after))
        last = end + len(after)
    return of_money, of_shares, None if unit == "percent" else unit


@lru_cache(maxsize=1024)
def _scale_words(folded: str) -> list[tuple[int, int, int]]:
    """The start, end and scale of each word that gives one, from the left."""
    if not words("scale_root").search(folded):
        return []
    found: list[tuple[int, int, int]] = []
    masked = mask_currencies(folded)
    for scale, pattern in meanings("scales").items():
        for match in pattern.finditer(masked):
            if not any(start < match.end() and match.start() < end for start, end, _ in found):
                found.append((*match.span(), int(scale)))
    return sorted(found)


def _only(values: set[T] | list[T]) -> T | None:
    return next(iter(values)) if len(set(values)) == 1 else None


@cache
def _signs() -> dict[str, str]:
    return {fold(sign): CODES.get(sign, sign) for sign in SIGNS}


@cache
def _any_sign() -> re.Pattern[str]:
    return re.compile(sign_pattern())


@cache
def _any_money() -> re.Pattern[str]:
    return re.compile(f"{words('money').pattern}|[$€£¥]|\\bin [a-z]{{3}}$|percent")


@cache
def _any_unit() -> re.Pattern[str]:
    named = [*meanings("currencies").values(), words("money"), _any_sign(), *meanings("units").values()]
    return re.compile("|".join(pattern.pattern for pattern in named))
