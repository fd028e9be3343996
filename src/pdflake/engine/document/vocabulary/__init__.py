"""Each language's words for statements and concepts, from the TOML files here. en.toml explains the keys."""

import re
import tomllib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pdflake.core.text.dates import fold
from pdflake.core.types import Statement

# In order of precedence: a "statement of operations and comprehensive income" is the income statement.
STATEMENTS: tuple[Statement, ...] = ("cash_flow", "income", "comprehensive_income", "equity", "balance")
# In the title of every statement and of the notes, in lower case.
TITLE_HINT = re.compile(r"statement|balance shee|loss account|accounts\b|[债債润潤益量动動况況报]表|отч[её]т|баланс")
MACRO = re.compile(r"\{([a-z_]+)\}")
CHINESE, CYRILLIC = re.compile("[\u4e00-\u9fff]"), re.compile("[а-яА-Я]")
# The last may have been cut off by the end of a page.
BRACKETS = re.compile(r"[(\[]([^()\[\]]*)(?:[)\]]|$)")
NO_WORD, NO_CHINESE = re.compile(r"[\W_]+"), re.compile("[^\u4e00-\u9fff]+")
NOTE_MARK = re.compile(r"(?<=[a-zа-я]{3})\d{1,2}\b")
# In characters. A longer label goes on to list shares or allowances, and would make the patterns slow.
LONGEST_LABEL = 240


class Concept(NamedTuple):
    name: str
    statement: Statement
    sign: str = "printed"
    codes: tuple[str, ...] = ()
    first: bool = False


class Language:
    """A pattern is compiled when it is first used, so a document pays only for its own language."""

    def __init__(self, name: str) -> None:
        self.name, self._entries = name, _read(name)
        self._patterns: dict[tuple[str, str], re.Pattern[str] | None] = {}

    def plain(self, text: str) -> str:
        text = fold(text[:LONGEST_LABEL]).replace("'", "")
        if self.name == "zh":
            text = text.translate(self._variants)
        for _ in range(2):  # brackets may nest
            text = BRACKETS.sub(self._unbracketed, text)
        if self.name == "zh":
            return self._suffix.sub("", NO_CHINESE.sub("", self._prefix.sub("", text.replace(" ", ""))))
        text = NO_WORD.sub(" ", NOTE_MARK.sub("", text.replace("&", " and "))).strip()
        return self._suffix.sub("", self._prefix.sub("", text))

    def total_of(self, heading: str) -> str:
        return str(self._entries["total"].format(heading))

    def pattern(self, section: str, key: str) -> re.Pattern[str] | None:
        """A list becomes alternatives, each in a group that is named for its place."""
        if (section, key) not in self._patterns:
            entry = self._entries[section].get(key)
            if isinstance(entry, list):
                entry = "|".join(f"(?P<_{rank}>{each})" for rank, each in enumerate(entry))
            self._patterns[section, key] = re.compile(self._expanded(entry)) if entry else None
        return self._patterns[section, key]

    def _expanded(self, pattern: str) -> str:
        pattern = re.sub(r"\n *", "", pattern)
        return MACRO.sub(lambda macro: f"(?:{self._expanded(self._entries['macros'][macro[1]])})", pattern)

    def _unbracketed(self, found: re.Match[str]) -> str:
        return f" {found[1]} " if self._bracketed.fullmatch(found[1]) else " "

    @cached_property
    def _bracketed(self) -> re.Pattern[str]:
        return re.compile(rf"(?:(?:{self._entries['bracketed']})\W*)+")

    @cached_property
    def _prefix(self) -> re.Pattern[str]:
        return re.compile(f"^(?:{self._entries['prefix']})+")

    @cached_property
    def _suffix(self) -> re.Pattern[str]:
        return re.compile(self._entries["suffix"])

    @cached_property
    def _variants(self) -> dict[int, int]:
        traditional, simplified = self._entries["variants"]
        return str.maketrans(traditional, simplified)


class Wording(NamedTuple):
    """A label, heading or title as plain text, in the language of its script."""

    text: str
    language: Language

    def has(self, words: str) -> bool:
        return bool(self.text and (pattern := self.language.pattern("words", words)) and pattern.search(self.text))

    def statement(self) -> Statement | None:
        """The one that it names, whether or not it is that one's title."""
        patterns = ((each, self.language.pattern("titles", each)) for each in STATEMENTS)
        return next((each for each, pattern in patterns if pattern and pattern.search(self.text)), None)

    def rank_as(self, concept: str) -> int | None:
        """Which of the concept's labels this is, from 0 for the best."""
        found = (pattern := self.language.pattern("labels", concept)) and pattern.fullmatch(self.text)
        return int((found.lastgroup or "")[1:]) if found else None


def may_be_title(text: str) -> bool:
    """A quick test that spares nearly every line the patterns of titles."""
    return bool(TITLE_HINT.search(text.lower()))


@lru_cache(maxsize=4096)
def wording(text: str) -> Wording:
    language = _language("zh" if CHINESE.search(text) else "ru" if CYRILLIC.search(text) else "en")
    return Wording(language.plain(text), language)


@cache
def built_in_concepts() -> dict[str, Concept]:
    groups: dict[Any, dict[str, Any]] = _read("concepts")
    return {
        name: Concept(name, statement, **keys | {"codes": tuple(keys.get("codes", ()))})
        for statement, concepts in groups.items()
        for name, keys in concepts.items()
    }


@cache
def _language(name: str) -> Language:
    return Language(name)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
