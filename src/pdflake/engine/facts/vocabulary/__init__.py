"""The words of each language, from the TOML files beside this one. en.toml says what each key means.

The languages are merged, so a document may mix them. Patterns are regular expressions over folded text.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pdflake.core.text.dates import MONTH, YEAR

CURRENCY_MASK = "¤"
MACRO = re.compile(r"\{([a-z_]+)\}")


@cache
def languages() -> list[dict[str, Any]]:
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(__file__).parent.glob("*.toml"))]


@cache
def words(name: str) -> re.Pattern[str]:
    """One pattern for every language's list `name` under [words]."""
    return _compile(listed(name))


@cache
def listed(name: str) -> list[str]:
    return [each for language in languages() for each in language.get("words", {}).get(name, [])]


@cache
def meanings(section: str) -> dict[str, re.Pattern[str]]:
    """A pattern for each key of a section, in the order of en.toml, which is that of precedence."""
    merged: dict[str, list[str]] = {}
    for language in sorted(languages(), key=lambda language: language["language"] != "en"):
        for key, patterns in language.get(section, {}).items():
            merged.setdefault(key, []).extend(patterns)
    return {key: _compile(patterns) for key, patterns in merged.items() if patterns}


def meaning(section: str, folded: str) -> str | None:
    """The first key of a section that has a pattern in the text."""
    for key, pattern in meanings(section).items():
        if pattern.search(folded):
            return key
    return None


@cache
def _macro(name: str) -> str:
    if name == "currency":
        return f"{CURRENCY_MASK}+"
    if name == "number":
        return rf"(?:\d\d?|{'|'.join(pattern.pattern for pattern in meanings('numbers').values())})"
    return YEAR if name == "year" else MONTH if name == "month" else f"(?:{words(name).pattern})"


def _compile(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(MACRO.sub(lambda macro: _macro(macro[1]), "|".join(patterns)))
