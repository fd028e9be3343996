"""What a reading's spelling says of it before its picture is seen: whether the dictionary or the page has the word."""

import functools
import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pdflake.core.text.numbers import is_number
from pdflake.core.text.wordlists import known_words

# In log odds: what a text gains for being a known word or a well-formed number, and loses for an odd spelling.
KNOWN, WELL_FORMED, ODD = 3.5, 1.5, 1.5
LEAST_LETTERS = 3  # nearly any two are in the dictionary
SAMPLE_WORDS = 200  # enough to tell whether a page is in English
MOST_EDITS, MOST_NEAR = 2, 6  # between a reading and the known words that are offered for it, and how many are
SPELLED = re.compile(r"(\W*)([A-Za-z]+(?:[-/'][A-Za-z]+)*)(\W*)")
# A capital after a small letter, an accent, or a digit in place of l or O.
ODD_SPELLING = re.compile(r"[A-Z]{2}[a-z]+[A-Z]|[a-z][A-Z]{2}|[A-Z][a-z]+[A-Z]\b|[À-ɏ]|1bs?\b|^0[A-Za-z]{3}")
AS_LETTERS = str.maketrans("0158", "oisb")
PARTS = re.compile(r"(\W*)(\w{4,})(\W*)")


class Spelling:
    """`sure` are the words of a page that were read with no doubt."""

    def __init__(self, sure: Iterable[str] = ()) -> None:
        words = [found[2] for word in sure if (found := SPELLED.fullmatch(word)) and len(word) > LEAST_LETTERS]
        sample = words[:: len(words) // SAMPLE_WORDS + 1]
        self._is_english = 2 * sum(map(is_spelled, sample)) > len(sample)
        self._own = {word.lower() for word in words}

    def is_known(self, text: str) -> bool:
        found = SPELLED.fullmatch(text)
        is_own = found is not None and found[2].lower() in self._own and _is_cased(found[2])
        return is_own or (self._is_english and is_spelled(text))

    def gain(self, text: str) -> float:
        """How much likelier a text is than another of its length, in log odds."""
        if is_number(text.rstrip(".,;:*")):
            return WELL_FORMED
        return KNOWN if self.is_known(text) else -ODD * bool(self._is_english and ODD_SPELLING.search(text))

    def near(self, text: str) -> list[str]:
        """Known words that are spelled nearly like an unknown one, in its case and with its marks."""
        if self.is_known(text) or not (found := PARTS.fullmatch(text)) or not any(map(str.isalpha, text)):
            return []
        before, word, after = found.groups()
        plain = word.lower().translate(AS_LETTERS)
        choices = [*sorted(self._own), *(_of_length(len(word)) if self._is_english else ())]
        nearest = process.extract(plain, choices, scorer=Levenshtein.distance, score_cutoff=MOST_EDITS, limit=MOST_NEAR)
        is_capitals = sum(map(str.islower, word)) <= len(word) / 3
        cased = str.upper if is_capitals else str.capitalize if not word[0].islower() else str.lower
        return [before + cased(other) + after for other, _, _ in nearest]


def is_spelled(text: str) -> bool:
    """Whether a text is an English word, or several with hyphens, with any marks around it."""
    if not (found := SPELLED.fullmatch(text)) or len(found[2]) < LEAST_LETTERS:
        return False
    return all(word.lower() in known_words("en") and _is_cased(word) for word in re.split("[-/]", found[2]))


def _is_cased(word: str) -> bool:
    return word.isupper() or word[1:] == word[1:].lower()


@functools.cache
def _of_length(length: int) -> list[str]:
    return sorted(word for word in known_words("en") if len(word) == length and word.isalpha())
