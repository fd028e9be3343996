"""Wordings in a recipe, which match whatever the spaces, line breaks, letter case and character width."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

INVISIBLE = re.compile("[\\s\u00ad\u200b-\u200d\u2060\ufeff]+")
LOOK_ALIKES = (("‘", "'"), ("’", "'"), ("“", '"'), ("”", '"'), ("‐", "-"), ("–", "-"), ("—", "-"), ("ё", "е"))
REGEX_PIECE = re.compile(r"\\.|\[\^?\]?|.", re.DOTALL)


def squash(text: str) -> str:
    """Text in the form in which it is compared."""
    text = INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()
    for odd, plain in LOOK_ALIKES:
        text = text.replace(odd, plain)
    return text


@dataclass(frozen=True)
class Wordings:
    """Alternatives, already squashed. Each method takes squashed text."""

    texts: tuple[str, ...] = ()
    regexes: tuple[str, ...] = ()

    @classmethod
    def parse(cls, value: Any) -> "Wordings":
        """From TOML: text, `{ regex = '...' }`, or a list of them. Raises ValueError."""
        texts, regexes = [], []
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                if not squash(each):
                    raise ValueError("a wording cannot be empty")
                texts.append(squash(each))
            elif isinstance(each, dict) and list(each) == ["regex"] and isinstance(each["regex"], str):
                regexes.append(_squash_regex(each["regex"]))
            else:
                raise ValueError(f"should be text in quotes, {{ regex = '...' }} or a list of those, not {each!r}")
        return cls(tuple(texts), tuple(regexes))

    def __bool__(self) -> bool:
        return bool(self.texts or self.regexes)

    @cached_property
    def _regexes(self) -> list[re.Pattern[str]]:
        return [re.compile(regex, re.IGNORECASE) for regex in self.regexes]

    @cached_property
    def _all(self) -> list[re.Pattern[str]]:
        return [re.compile(re.escape(text)) for text in self.texts] + self._regexes

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where any wording occurs, from the left, and the longest first."""
        found = {match.span() for pattern in self._all for match in pattern.finditer(text) if match[0]}
        return sorted(found, key=lambda span: (span[0], -span[1]))

    def occurs_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._all)

    def regex_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._regexes)

    def names(self, cell: str) -> bool:
        """Whether a text is the whole of the cell, or a regular expression is found in it."""
        return cell in self.texts or cell.rstrip(":") in self.texts or self.regex_in(cell)

    def printed_spans(self, text: str) -> list[tuple[int, int]]:
        """As `spans`, for text as printed."""
        owners = [index for index, char in enumerate(text) for _ in squash(char)]
        return [(owners[start], owners[end - 1] + 1) for start, end in self.spans("".join(map(squash, text)))]

    def removed_from(self, text: str) -> str:
        """Text as printed, without the places where a wording occurs."""
        gone = {index for start, end in self.printed_spans(text) for index in range(start, end)}
        return "".join(char for index, char in enumerate(text) if index not in gone)


def _squash_regex(source: str) -> str:
    """The expression for squashed text: its spaces match nothing, and a full-width bracket stays a literal."""
    pieces, in_set = [], False
    for piece in REGEX_PIECE.findall(source):
        if piece[0] == "[" or piece == "]":
            in_set = piece != "]"
        elif piece.isspace() or piece in (r"\s", r"\n", "\\ "):
            piece = piece if in_set else "(?:)"
        elif not piece.isascii():
            piece = re.escape(squash(piece[-1]))
        pieces.append(piece)
    try:
        re.compile(source)
        compiled = re.compile("".join(pieces))
    except re.error as error:
        raise ValueError(f"{source!r} is not a valid regular expression: {error}") from None
    if compiled.search("") and compiled.search("\0"):
        raise ValueError(f"the regular expression {source!r} matches everything")
    return compiled.pattern
