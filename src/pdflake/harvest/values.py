"""A cell's text as a value of its column's type."""

import unicodedata
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pdflake.harvest.recipe import Column, Recipe
from pdflake.harvest.wording import squash
from pdflake.text.numbers import Mark, parse_number

# What the lake's integers and decimals hold.
INTEGER_LIMIT, DECIMAL_LIMIT = 2**63, 10**26
# Only orders that cannot be mistaken; 01/02/2024 needs the column's `formats`.
DATES = (
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d.%m.%Y",
    "%d%B%Y",
    "%d%b%Y",
    "%B%d,%Y",
    "%b%d,%Y",
    "%d-%b-%Y",
)
TRUTHS = dict.fromkeys(("yes", "y", "true", "是", "有", "да", "√", "✓", "✔"), True) | dict.fromkeys(
    ("no", "n", "false", "否", "无", "нет", "×", "✗", "✘"), False
)


def read_value(text: str, number: Decimal | None, column: Column, recipe: Recipe) -> Any:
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
        return _date(bare, column.formats)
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


def _date(bare: str, formats: tuple[str, ...]) -> date:
    for form in ["".join(unicodedata.normalize("NFKC", form).split()) for form in formats] or DATES:
        try:
            return datetime.strptime(bare, form).date()
        except ValueError:
            continue
    raise ValueError("is not a date" + (" in the column's formats" if formats else "; give the column its formats"))
