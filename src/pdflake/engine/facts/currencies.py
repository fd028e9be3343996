"""Finding currencies in a text, by sign, code or name. The names come from Babel."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from pdflake.core.text.currencies import CODES, SHARED, SIGNS
from pdflake.core.text.dates import fold
from pdflake.engine.facts.vocabulary import CURRENCY_MASK, meanings, words

# ISO 4217's code for no currency. Here it stands for one that is named and not understood, which nothing may replace.
UNKNOWN_CURRENCY = "XXX"
# Words are compared by so many first letters, which leaves out endings: Pakistan and Pakistani, рубль and рублей.
STEM = 4
COUNTRY_STEM = 5
LETTER = "[a-zа-я]"
WORD = re.compile("[a-zà-ÿа-я]+")
HAN = re.compile("[\u4e00-\u9fff]{2,}")
# In characters: the longest Chinese name of a currency.
LONGEST_NAME = 9
# In characters: the room for a country's name before the noun.
NAME_REACH = 30

Found = tuple[int, int, str]


def currencies_in(folded: str) -> list[str]:
    """The codes of the currencies that a text names, or else the shared signs in it."""
    found = [code for _, _, code in find_currencies(folded)]
    return [each for each in found if each not in SHARED] or found


def mask_currencies(folded: str) -> str:
    """The text with each currency replaced by a token of the same length, which is what {currency} matches."""
    for start, end, _ in find_currencies(folded):
        folded = folded[:start] + CURRENCY_MASK * (end - start) + folded[end:]
    return folded


@lru_cache(maxsize=2048)
def find_currencies(folded: str) -> list[Found]:
    """The start, end and code of each, from the left. Of two that overlap, the longer counts."""
    found: list[Found] = []
    for code, pattern in meanings("currencies").items() if _any_listed().search(folded) else ():
        for match in pattern.finditer(folded):
            is_foreign = words("nationality").search(folded, max(match.start() - 20, 0), match.start())
            found.append((*match.span(), UNKNOWN_CURRENCY if is_foreign else code))
    found += [*_named(folded), *_named_in_chinese(folded)]
    found += [(*match.span(), _signs()[match[0]]) for match in _any_sign().finditer(folded)]
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: each[0] - each[1]):
        if not any(each[0] < other[1] and other[0] < each[1] for other in kept):
            kept.append(each)
    return sorted(kept)


def _named(folded: str) -> Iterator[Found]:
    """Names of two words or more: one alone, such as real or won, is as likely a common word."""
    names, nouns = _names()
    for noun in nouns.finditer(folded):
        tokens = list(WORD.finditer(folded, max(noun.start() - NAME_REACH, 0), noun.end()))
        for part in (tokens[-3:], tokens[-2:]) if len(tokens) > 1 else ():
            if code := names.get(_key([each[0] for each in part])):
                yield part[0].start(), part[-1].end(), code


def _named_in_chinese(folded: str) -> Iterator[Found]:
    for run in () if folded.isascii() else HAN.finditer(folded):
        names, endings = _chinese_names()
        for last in endings.finditer(folded, *run.span()):
            for start in range(max(run.start(), last.end() - LONGEST_NAME), last.start()):
                if code := names.get(folded[start : last.end()]):
                    yield start, last.end(), code


def _key(name: list[str]) -> str:
    return " ".join([*(word[:COUNTRY_STEM] for word in name[:-1]), name[-1].removesuffix("s")[:STEM]])


@cache
def _names() -> tuple[dict[str, str], re.Pattern[str]]:
    """The code for each name's stems, and a pattern for their last words."""
    names: dict[str, str] = {}
    for name, code in (*_in_use("en"), *_in_use("ru")):
        if len(parts := WORD.findall(name)[-3:]) > 1:
            for key in {_key(parts), _key(parts[-2:])}:
                names[key] = code if names.get(key, code) == code else UNKNOWN_CURRENCY
    return names, re.compile(rf"\b(?:{'|'.join(sorted({key.rpartition(' ')[2] for key in names}))})\w*")


@cache
def _chinese_names() -> tuple[dict[str, str], re.Pattern[str]]:
    names = {name: code for name, code in (*_in_use("zh"), *_in_use("zh_Hant")) if HAN.fullmatch(name)}
    return names, re.compile(f"[{''.join({name[-1] for name in names})}]")


def _in_use(language: str) -> Iterator[tuple[str, str]]:
    from babel import Locale
    from babel.core import get_global

    tender = {code for each in get_global("territory_currencies").values() for code, _, end, legal in each
              if legal and not end}  # fmt: skip
    return ((fold(name), code) for code, name in Locale.parse(language).currencies.items() if code in tender)


@cache
def _any_listed() -> re.Pattern[str]:
    return re.compile("|".join(pattern.pattern for pattern in meanings("currencies").values()))


@cache
def _signs() -> dict[str, str]:
    return {fold(sign): CODES.get(sign, sign) for sign in SIGNS}


@cache
def _any_sign() -> re.Pattern[str]:
    """A code may not touch a letter, as `eur` does in `entrepreneur`, unless that letter is a scale: TEUR, USDm."""
    lettered = "|".join(re.escape(sign) for sign in _signs() if re.match(LETTER, sign))
    others = "|".join(re.escape(sign) for sign in _signs() if not re.match(LETTER, sign))
    scaled = "usd|eur|gbp|chf|rmb|sek|nok|dkk|us\\$"
    alone = rf"(?<!{LETTER})(?:{lettered})(?:(?<!{LETTER})|(?!{LETTER}))"
    return re.compile(
        rf"{alone}|(?:(?<=\b[kmt])|(?<=\bth))(?:{scaled})(?!{LETTER})|\b(?:{scaled})(?=(?:mn?|bn)\b)|{others}"
    )
