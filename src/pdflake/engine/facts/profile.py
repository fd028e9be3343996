"""What holds throughout a document: its currency, and the blocks that may state a convention."""

from collections import Counter
from functools import cached_property

from pdflake.core.text.currencies import SHARED, currency_code
from pdflake.core.text.dates import fold
from pdflake.core.types import Block, Document
from pdflake.engine.facts.currencies import currencies_in
from pdflake.engine.facts.vocabulary import listed, meaning, words

# In a document of this many pages or fewer, such as an invoice, to name a currency is to declare it.
SHORT_DOCUMENT = 3
# In characters: the room for a currency's name after the words that declare it.
NAME_REACH = 24
# In characters: how much of a document is searched for the names of currencies.
NAMES_SAMPLE = 200_000


class Profile:
    """Each thing is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._declared: dict[str, str | None] = {}

    @cached_property
    def currency(self) -> str | None:
        """The currency that the document says its figures are in."""
        votes = Counter(
            code
            for text in self._hinted
            for found in words("declares").finditer(text)
            for code in currencies_in(text[found.end() : found.end() + NAME_REACH])[:1]
            if code not in SHARED
        )
        ranked = votes.most_common(2)
        return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None

    def declared_for(self, sign: str) -> str | None:
        """What a shared sign stands for here, if the document shows it."""
        if sign not in self._declared:
            self._declared[sign] = self._find_declared(sign)
        return self._declared[sign]

    def _find_declared(self, sign: str) -> str | None:
        """A long report names many currencies, so there a sign leaves its usual meaning only if that is declared."""
        codes, usual = SHARED[sign], currency_code(sign)
        is_short = self._document.page_count <= SHORT_DOCUMENT
        if usual and not is_short and self.currency not in set(codes) - {usual}:
            return None
        text = fold(" ".join(block.text for block in self._document.blocks)[:NAMES_SAMPLE])
        named = Counter(code for code in currencies_in(text) if code in codes)
        if self.currency in codes and (not usual or named[self.currency] > named[usual]):
            return self.currency
        if len(named) == 1 and (is_short or not usual):
            return next(iter(named))
        return by_script if not (named or usual) and (by_script := meaning("scripts", text)) in codes else None

    @cached_property
    def hinted(self) -> dict[int, Block]:
        """The few blocks that may state a convention, by their `id`."""
        pages = (page for page in self._document.pages if _has_hint("\n".join([block.text for block in page.blocks])))
        return {id(block): block for page in pages for block in page.blocks if _has_hint(block.text)}

    @cached_property
    def _hinted(self) -> list[str]:
        return [fold(block.text) for block in self.hinted.values()]


def _has_hint(text: str) -> bool:
    return any(map(text.lower().__contains__, listed("hints")))
