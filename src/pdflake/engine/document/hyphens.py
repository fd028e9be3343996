"""Joining a block's lines, and deciding whether a hyphen at the end of one belongs to the word."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from pdflake.core.text.lines import join_lines
from pdflake.core.text.wordlists import known_words

_BROKEN = re.compile(r"(?<![^\W_])([^\W_]+)[-‐\xad]\n(?=([^\W_]+)(-?))")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# A dash or a slash that touches the word before it also touches the word after.
_TOUCHING = re.compile(r"(?<=\w[–—/])\n(?=\w)")
_ADDRESS = re.compile(r"(?:://|www\.)\S*$")
# "Pre- and post-war" keeps both its hyphen and its space.
_CONJUNCTIONS = frozenset({"and", "or", "и", "или", "und", "oder"})
# Russian writes these with a hyphen, and its word list is too short to say so.
_RUSSIAN_FIRST = frozenset({"кое", "вице", "онлайн", "интернет", "бизнес", "северо", "юго"})
_RUSSIAN_SECOND = frozenset({"либо", "нибудь", "таки"})
_RUSSIAN_PAIR = re.compile(
    r"(?:кто|что|как\w{0,3}|где|когда|куда|кого|чего|кому|чем|почему)-то|из-(?:за|под)|во?-\w+[ыь]и?х"
)
# The first half of a compound adjective, such as "научно-технический", and the second.
_RUSSIAN_COMPOUND = re.compile(r"\w{3,}(?:но|ко|во)-\w{4,}(?:[ыио]й|[ая]я|[оеыи]е|[ое]го|[ыи]х|[ыи]ми?|[ое]му?|ую)")
# English builds so many words with these that the word list lacks most of them.
_PREFIX = re.compile(
    "anti|auto|bio|con?|de|dis|en|hyper|in|inter|intra|m[ai]cro|mis|mono|multi|nano|over|poly|pr[eo]|re|semi|sub|super"
    "|trans|un|under"
)
# These are written both ways, so the word list does not say what a cell means.
_HYPHENATED = frozenset({"anti", "co", "multi", "non", "post", "pre", "semi", "sub"})
_SUFFIX = re.compile("able|ability|ally|ate|(?:at)?ions?|[dt]?ing|ism|less|ment|ness|ted")


class Joiner:
    """Evidence comes first from the document's own spelling, then from a word list."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def _seen(self) -> Counter[str]:
        """Each word, and each pair that is joined by a hyphen within a line."""
        seen = Counter(_WORD.findall("\n".join(self._texts).lower()))
        for word in [word for word in seen if word.count("-") > 1]:
            parts = word.split("-")
            seen.update(f"{a}-{b}" for a, b in pairwise(parts))
        return seen

    def join(self, text: str) -> str:
        if "\n" not in text:
            return text
        if "-\n" in text or "‐\n" in text or "\xad\n" in text:
            text = _BROKEN.sub(self._mend, text)
        return join_lines(_TOUCHING.sub("", text).split("\n"))

    def mend_cell(self, text: str) -> str:
        """Join the words that a cell's lines cut. Cells are seldom hyphenated, so in doubt the hyphen stays."""
        return _BROKEN.sub(self._mend_in_cell, text)

    def _mend_in_cell(self, match: re.Match[str]) -> str:
        head, tail = match[1], match[2]
        if not (head.isalpha() or tail.isalpha()):
            return match[0]  # figures are read with their line breaks
        mended, whole = self._mend(match), (head + tail).lower()
        is_known = whole in self._seen if head.lower() in _HYPHENATED else self._is_word(whole)
        return mended if mended != head or is_known else head + "-"

    def _mend(self, match: re.Match[str]) -> str:
        head, tail = match[1], match[2]
        if _ADDRESS.search(match.string, max(match.start() - 100, 0), match.start()):
            return head + "-"
        if tail in _CONJUNCTIONS and not match[3] and not self._is_word((head + tail).lower()):
            return head + "- "
        return head + "-" if self._keeps_hyphen(head, tail) else head

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        if not (head + tail).isalpha() or head[-1] > "\u0530" or head[-1].isupper() != tail[0].isupper():
            return True
        head, tail = head.lower(), tail.lower()
        whole, parted = self._seen[head + tail], self._seen[f"{head}-{tail}"]
        if whole or parted:
            return parted > whole
        if "а" <= tail[0] <= "ё":
            return _keeps_russian_hyphen(head, tail)
        if len(head) == 1:
            return True
        if self._is_word(head + tail) or _PREFIX.fullmatch(head) or _SUFFIX.fullmatch(tail):
            return False
        english = known_words("en")
        return len(head + tail) > 5 and len(tail) > 2 and head in english and tail in english and self._is_english

    def _is_word(self, word: str) -> bool:
        return word in self._seen or word in known_words("en" if word.isascii() else "ru")

    @cached_property
    def _is_english(self) -> bool:
        """Other languages' syllables often look like two English words."""
        common = [word for word, _ in self._seen.most_common(200) if len(word) > 3 and word.isascii()]
        return sum(word in known_words("en") for word in common) >= 0.6 * len(common)


def _keeps_russian_hyphen(head: str, tail: str) -> bool:
    pair = f"{head}-{tail}"
    if head in _RUSSIAN_FIRST or tail in _RUSSIAN_SECOND or _RUSSIAN_PAIR.fullmatch(pair):
        return True
    if head + tail in known_words("ru"):
        return False
    return bool(_RUSSIAN_COMPOUND.fullmatch(pair)) and len(tail) > 7
