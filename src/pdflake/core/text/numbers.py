"""Reading one printed number exactly."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from pdflake.core.text.currencies import CURRENCY

Mark = Literal[".", ","]

# What the lake's decimal(38, 12) can hold.
MAX_WHOLE_DIGITS = 26
MAX_DECIMALS = 12
# No number with its signs and separators is longer, in characters.
MAX_LENGTH = 64

DASHES = frozenset("-‐‑‒–—―−－")
# Raised digits after a number are a footnote mark, and normalising would turn them into plain digits.
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"
# An arrow before a number gives a change's direction. A hollow upward triangle is the minus of East Asian accounts.
PLAIN = str.maketrans(
    dict.fromkeys([*DASHES, "△"], "-")
    | dict.fromkeys("▲▴↑⬆", "↑")
    | dict.fromkeys("▼▽▾↓⬇", "↓")
    | dict.fromkeys(RAISED, "^")
    | {"’": "'", "٪": "%", "٫": ".", "٬": ",", "،": ","}
    | dict.fromkeys("\u200e\u200f\u061c")
)
NUMBER = re.compile(
    rf"(?P<before>(?:[-+(↑↓] ?|%|{CURRENCY} ?){{0,3}})"
    r"(?P<digits>[.,]?[0-9](?:[0-9., ']*[0-9])?)(?:[eE](?P<power>[-+][0-9]{1,2})|(?:[.,]--?))?"
    rf"(?P<after>(?: ?[%‰)]| ?{CURRENCY}){{0,3}}(?:-| ?[CD][Rr]\.?|(?<=%) ?\+)?) ?[↑↓]{{0,2}} ?[*†‡^]{{0,5}}"
)
# The characters for fractions, such as ¾ and ¹⁄₄, and mixed numbers such as 1 1/4. A bare 3/4 may be a date or a score.
FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+")
FRACTION = re.compile(r"(?<![\d.,/])(?:(0|[1-9]\d{0,5})[ -]|(?=\d+⁄))([1-9]\d?)[⁄/]([1-9]\d?)(?![\d.,/])")
HAS_FRACTION = re.compile("[/⁄¼-¾⅐-⅞]")
DENOMINATORS = frozenset({2, 4, 5, 8, 10, 16, 32, 64})  # those in use that give an exact decimal
# A price tag's cents, as in $34⁴⁹.
RAISED_CENTS = re.compile(rf"({CURRENCY}?) ?([0-9]{{1,3}}(?:[,. ][0-9]{{3}})*)([⁰¹²³⁴-⁹]{{2}}) ?({CURRENCY}?)")
ANY_CURRENCY = re.compile(CURRENCY)
# The commonest amount that can be read in one way only, which is worth a short cut.
GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3}){0,7}\.[0-9]{1,2}")
DIGIT = re.compile(r"\d")
# Digits are grouped in threes or, in India, in twos before a last group of three.
WITH_POINT = re.compile(
    r"(?P<whole>0|[1-9]\d*|[1-9]\d{0,2}([, '])(?:\d{3}\2)*\d{3}|[1-9]\d{0,2}(?:,\d\d)+,\d{3}|)(?:\.(?P<part>\d+))?"
)
WITH_COMMA = re.compile(r"(?P<whole>0|[1-9]\d*|[1-9]\d{0,2}([. '])(?:\d{3}\2)*\d{3})(?:,(?P<part>\d+))?")
SEPARATORS = str.maketrans("", "", "., '")
NUMERIC = re.compile(r"[-−–(]?[\d.,]*[%)]?")


class Readings(NamedTuple):
    """What a text means if the decimal mark is a point, and if it is a comma."""

    point: Decimal | None = None
    comma: Decimal | None = None

    @property
    def mark(self) -> Mark | None:
        """The decimal mark that this text proves, if it can be read in one way only."""
        if (self.point is None) == (self.comma is None):
            return None
        return "." if self.comma is None else ","

    @property
    def ambiguous(self) -> bool:
        return self.point is not None and self.comma is not None and self.point != self.comma

    def value(self, mark: Mark | None) -> Decimal | None:
        if self.ambiguous:
            return {".": self.point, ",": self.comma, None: None}[mark]
        return self.comma if self.point is None else self.point


NOT_A_NUMBER = Readings()


def parse_number(text: str, mark: Mark | None = None) -> Decimal | None:
    """The number that `text` prints, or None. `mark` is the decimal mark, needed only for the likes of 1,234.

    A percentage gives the number before its sign. Digits with a leading zero are a code, and a dash is no number.
    """
    return readings(text).value(mark)


def is_number(text: str) -> bool:
    return readings(text) is not NOT_A_NUMBER


def currency_sign(text: str) -> str | None:
    """The currency's sign or code in a printed number."""
    if text[:1].isdigit() and text[-1].isdigit():
        return None
    found = ANY_CURRENCY.search(text if text.isascii() else unicodedata.normalize("NFKC", text))
    return found[0] if found else None


@lru_cache(maxsize=4096)
def readings(text: str) -> Readings:
    if len(text) > MAX_LENGTH:
        return NOT_A_NUMBER
    if GROUPED.fullmatch(text):
        return Readings(Decimal(text.replace(",", "")))
    if HAS_FRACTION.search(text) and (decimal := _without_fraction(text)) != text:
        return _certain(readings(decimal).point)
    if not text.isascii():
        if not DIGIT.search(text):
            return NOT_A_NUMBER
        if (price := RAISED_CENTS.fullmatch(text)) and (price[1] or price[4]):
            value = Decimal(f"{price[2].translate(SEPARATORS)}.{unicodedata.normalize('NFKC', price[3])}")
            return Readings(value, value)
        plain = DIGIT.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text.translate(PLAIN)))
        if "٫" in text or "٬" in text:  # Arabic has a separator of its own for each use
            return _certain(_read_plain(plain).point)
        text = plain
    return _read_plain(text)


def _certain(value: Decimal | None) -> Readings:
    return NOT_A_NUMBER if value is None else Readings(value, value)


def _without_fraction(text: str) -> str:
    """With 1.25 for 1 1/4."""

    def as_decimal(found: re.Match[str]) -> str:
        above, below = int(found[2]), int(found[3])
        is_proper = above < below and below in DENOMINATORS
        return str(int(found[1] or 0) + Decimal(above) / below) if is_proper else found[0]

    spelled = FRACTION_SIGN.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]).replace("/", "⁄"), text)
    spelled = " ".join(spelled.split())
    return text if (decimal := FRACTION.sub(as_decimal, spelled, 1)) == spelled else decimal


def _read_plain(text: str) -> Readings:
    if not (match := NUMBER.fullmatch(text.strip())):
        return NOT_A_NUMBER
    before, digits, power, after = match.groups()
    if digits == "10" and "^" in text:  # as likely a power as a mark
        return NOT_A_NUMBER
    if (sign := _sign(before, after) if before or after else "") is None:
        return NOT_A_NUMBER
    point = _decimal(WITH_POINT.fullmatch(digits), sign, power)
    comma = _decimal(WITH_COMMA.fullmatch(digits), sign, power)
    return NOT_A_NUMBER if point is None and comma is None else Readings(point, comma)


def _sign(before: str, after: str) -> str | None:
    """A minus or nothing, or None if what stands around the digits makes no sense. A debit is negative."""
    around = before + after
    minuses, brackets = around.count("-"), before.count("(")
    if brackets != after.count(")") or minuses > 1 or brackets > 1:
        return None
    is_debit = ANY_CURRENCY.sub("", after).rstrip(".").endswith(("DR", "Dr"))
    return "-" if minuses or is_debit or "↓" in before or (brackets and not {"+", "↑"} & set(before)) else ""


def _decimal(match: re.Match[str] | None, sign: str, power: str | None) -> Decimal | None:
    if not match:
        return None
    whole, part = match["whole"].translate(SEPARATORS), match["part"] or ""
    shift = int(power or 0)
    if len(whole) + shift > MAX_WHOLE_DIGITS or len(part) - shift > MAX_DECIMALS:
        return None
    value = Decimal(f"{sign}{whole}.{part}E{shift}")
    return value if value else value.copy_abs()


def is_cut_number(top: str, rest: str) -> bool:
    """Whether two texts are the halves of one number, and could not be two numbers of one column."""
    top, rest = top.replace("\n", ""), rest.replace("\n", "")
    if not (top.strip("-−–") and rest.strip("-−–") and NUMERIC.fullmatch(top) and NUMERIC.fullmatch(rest)):
        return False
    whole = top + rest
    if "," not in whole or readings(whole).point is None:
        return False
    ends_in_cents = len(rest) == 1 and whole[-3:-2] == "."
    grouped = "," in top and "." not in top and readings(top).point is None and "." in rest
    return ends_in_cents or grouped or rest[0] == "." or not (is_number(top) and is_number(rest))
