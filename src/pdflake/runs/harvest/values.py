"""A cell's text as a value of its column's or field's type."""

import unicodedata
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pdflake.core.text.currencies import currency_code
from pdflake.core.text.dates import find_dates, fold
from pdflake.core.text.numbers import Mark, parse_number
from pdflake.engine.facts.currencies import currencies_in
from pdflake.runs.harvest.recipe import Recipe, Value
from pdflake.runs.harvest.wording import squash

# What the lake's integers and decimals hold.
INTEGER_LIMIT, DECIMAL_LIMIT = 2**63, 10**26
# What may follow a date: the word for "year" in Russian.
AFTER_DATE = ("", ".", "г.", "г", "года")
TRUTHS = dict.fromkeys(("yes", "y", "true", "是", "有", "да", "√", "✓", "✔"), True) | dict.fromkeys(
    ("no", "n", "false", "否", "无", "нет", "×", "✗", "✘"), False
)


def read_value(text: str, number: Decimal | None, column: Value, recipe: Recipe) -> Any:
    """`number` is what the table's own reading made of the text. Raises ValueError, saying what the text is not."""
    if "\ufffd" in text:
        raise ValueError("has characters that do not decode")
    if column.remove and (shorter := column.remove.removed_from(text)) != text:
        text, number = shorter, None
    if column.type == "text":
        return " ".join(text.split()) or None
    if not (bare := squash(text)) or recipe.nulls.names(bare):
        return None
    if column.type == "date":
        return _date(text, column.formats)
    if column.type == "currency":
        return _currency(text)
    if column.type == "boolean":
        if bare not in TRUTHS:
            raise ValueError("is not yes or no")
        return TRUTHS[bare]
    if recipe.decimal_mark or number is None or not any(map(str.isdigit, text)):
        number = _number(text, recipe.decimal_mark)
    if abs(number) >= (INTEGER_LIMIT if column.type == "integer" else DECIMAL_LIMIT):
        raise ValueError("has more digits than the column holds")
    if column.type == "integer" and number != int(number):
        raise ValueError("is not an integer")
    return int(number) if column.type == "integer" else number


def _number(text: str, mark: Mark | None) -> Decimal:
    """A column of numbers has no codes, so 007 is 7 here."""
    number = Decimal(text) if text.strip().isdecimal() else parse_number(text, mark)
    if number is None:
        is_ambiguous = parse_number(text, ".") is not None
        raise ValueError("could have either decimal mark; set decimal_mark" if is_ambiguous else "is not a number")
    return number


def _date(text: str, formats: tuple[str, ...]) -> date:
    """Without `formats`, only an order that cannot be mistaken is read."""
    for form in formats:
        try:
            return datetime.strptime(squash(text), "".join(unicodedata.normalize("NFKC", form).split())).date()
        except ValueError:
            continue
    if formats:
        raise ValueError("is not a date in the column's formats")
    for spelling in (fold(text).replace(" ,", ",").lstrip('«"'), squash(text)):
        for found in find_dates(spelling)[:1]:
            if not found.start and spelling[found.end :].strip() in AFTER_DATE and found.certain:
                return found.certain
    raise ValueError("is not a date that can be read in one way; give the column its formats")


def _currency(text: str) -> str:
    codes = set(map(currency_code, currencies_in(fold(text))))
    if len(codes) != 1 or not (code := codes.pop()):
        raise ValueError("is not the code, name or sign of one currency")
    return code
