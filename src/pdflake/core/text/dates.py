"""Finding printed dates. The months' names come from Babel."""

import re
import unicodedata
from datetime import date
from functools import cache
from typing import NamedTuple

LANGUAGES = ("en", "de", "fr", "nl", "ru", "es", "it")
# A year of two digits from this one on is of the last century, as with strptime.
CENTURY_PIVOT = 69

YEAR = r"(?:19|20)\d\d"
PADDING, MONTH = "\U000f0000", "[\U000f0001-\U000f000c]\U000f0000*"
WORD = re.compile("[a-zà-ÿа-я]{3,}")
RAISED_MARK = re.compile("[⁰¹²³⁴-⁹⁽⁾]+")
# Spaces mean nothing beside a Chinese character.
CJK_SPACE = re.compile(" (?:(?=[\u2e80-\u9fff])|(?<=[\u2e80-\u9fff] ))")


class Printed(NamedTuple):
    """A date in a text, as read with the day first and with the month first. They differ for the likes of 01/02/24."""

    start: int
    end: int
    day_first: date | None
    month_first: date | None

    @property
    def certain(self) -> date | None:
        if self.day_first and self.month_first and self.day_first != self.month_first:
            return None
        return self.day_first or self.month_first


def fold(text: str) -> str:
    """Text in the form that `find_dates` and the vocabularies expect: lower case, plain characters, single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    if not unicodedata.is_normalized("NFKC", text):
        text = unicodedata.normalize("NFKC", RAISED_MARK.sub("", text))
    text = " ".join(text.lower().split())
    return (CJK_SPACE.sub("", text) if " " in text else text).replace("ё", "е").replace("’", "'").replace("‘", "'")


def mask_months(folded: str) -> str:
    """The text with each month's name replaced by a token of the same length that `MONTH` matches.

    A pattern that listed every name would take longer to compile than a document takes to read.
    """
    return WORD.sub(_masked, folded)


def month_number(token: str) -> int:
    """Of digits, or of what `MONTH` matched."""
    return int(token) if token.isdigit() else ord(token[0]) - ord(PADDING)


def _masked(word: re.Match[str]) -> str:
    number = _month_numbers().get(word[0])
    return chr(ord(PADDING) + number).ljust(len(word[0]), PADDING) if number else word[0]


@cache
def _month_numbers() -> dict[str, int]:
    from babel import Locale

    numbers = {"sept": 9, "mrz": 3}
    for language in LANGUAGES:
        months = Locale(language).months
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                numbers |= {fold(name).rstrip("."): number for number, name in months[context][width].items()}
    return numbers


@cache
def _forms() -> list[re.Pattern[str]]:
    month, day = rf"(?P<m>{MONTH})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|er|-го)?"
    forms = (
        rf"(?P<y>{YEAR})(?P<s>[-/.])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
        rf"(?P<y>{YEAR})年(?P<m>\d\d?)月(?P<d>\d\d?)[日号]?",
        rf"(?P<d>\d\d?)(?P<s>[-/.]) ?(?P<m>\d\d?)(?P=s) ?(?P<y>{YEAR}|\d\d)",
        rf"{day}[.»\"]?[ -]?(?:of |de )?{month},?[ -]?(?:de )?(?P<y>{YEAR}|(?<=-)\d\d)",
        rf"{month} ?{day}(?:, ?| )(?P<y>{YEAR})",
    )
    return [re.compile(rf"(?<!\d)(?<!\d[/.]){form}(?![/.]?\d)") for form in forms]


def find_dates(folded: str) -> list[Printed]:
    """Every date in a folded text, from the left."""
    masked = mask_months(folded)
    found = [printed for form in _forms() for match in form.finditer(masked) if (printed := _read(match))]
    dates: list[Printed] = []
    for printed in sorted(found, key=lambda each: each.start):
        if not dates or printed.start >= dates[-1].end:
            dates.append(printed)
    return dates


def _read(match: re.Match[str]) -> Printed | None:
    year, day = int(match["y"]), int(match["d"])
    if len(match["y"]) == 2:
        year += 1900 if year >= CENTURY_PIVOT else 2000
    month = month_number(match["m"])
    as_read = swapped = valid_date(year, month, day)
    # Where dots part the numbers, the day comes first.
    if match.start("d") < match.start("m") and match.groupdict().get("s") in ("/", "-"):
        swapped = valid_date(year, day, month)
    return Printed(*match.span(), as_read, swapped) if as_read or swapped else None


def valid_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
