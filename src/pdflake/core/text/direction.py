"""From the order in which right-to-left text is printed to the order in which it is read."""

import re
import unicodedata
from itertools import groupby, pairwise

# The scripts that files draw in either order. Their digits are among them, though those are read from the left.
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# What follows a number in a right-to-left line is printed on its left: a stop, and in Arabic a percent sign.
_NUMBER_LAST = re.compile(r"([.,:;]?[%٪‰]?)(\d(?:[\d.,٫٬/]*\d)?%?)")
_UNITS = frozenset("%٪‰°")
_BRACKET = re.compile(r"[()\[\]]")
_MIRRORED = str.maketrans("()[]", ")(][")


def is_right_to_left(text: str) -> bool:
    """Whether most of the letters of `text` are of a script that is read from the right."""
    return bool(_LETTER.search(text)) and 2 * len(_LETTER.findall(text)) >= sum(map(str.isalpha, text))


def logical(parts: list[str], joiner: str) -> str:
    """The text of glyphs or words that are given from left to right."""
    whole = "".join(parts)
    backwards = is_right_to_left(whole)
    if not joiner and whole[:1] in _UNITS and not _LETTER.search(whole):
        return _with_number_first(whole)
    if joiner and backwards:
        parts = list(map(_with_number_first, parts))
    ways = [
        False if part in _UNITS and before[-1:].isdecimal() and not joiner else _reads_backwards(part)
        for before, part in pairwise(["", *parts])
    ]
    # Punctuation follows its neighbours where they agree, and the whole line where they do not.
    stretches = [(way, len(list(group))) for way, group in groupby(ways)]
    settled: list[bool] = []
    for index, (way, count) in enumerate(stretches):
        if way is None:
            inner = 0 < index < len(stretches) - 1 and stretches[index - 1][0] == stretches[index + 1][0]
            way = bool(stretches[index - 1][0]) if inner else backwards
        settled += [way] * count
    groups = [
        [part for _, part in group][:: -1 if way else 1]
        for way, group in groupby(zip(settled, parts, strict=True), lambda pair: pair[0])
    ]
    return joiner.join(part for group in groups[:: -1 if backwards else 1] for part in group)


def with_brackets_facing(text: str) -> str:
    """Some files name a mirrored bracket by its shape, and others by its meaning."""
    brackets = _BRACKET.findall(text)
    return text.translate(_MIRRORED) if brackets and brackets[0] in ")]" and brackets[-1] in "([" else text


def _with_number_first(word: str) -> str:
    return found[2] + found[1][::-1] if (found := _NUMBER_LAST.fullmatch(word)) else word


def _reads_backwards(part: str) -> bool | None:
    if _LETTER.search(part):
        return True
    return False if any(unicodedata.category(char)[0] in "LN" for char in part) else None
