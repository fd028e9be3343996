"""Putting words together into lines, and lines into text. Shared by layout and tables."""

import re
from collections.abc import Iterable
from itertools import pairwise

from pdflake.core.text.direction import RIGHT_TO_LEFT, logical, with_brackets_facing
from pdflake.core.types import Word

# A letter this many times the size of the text beside it is a drop capital.
DROP_CAPITAL = 1.9
# Words whose middles are closer than this, in font sizes, share a line.
SAME_LINE = 0.5
# A gap between Chinese characters wider than this, in font sizes, is a space that the author meant.
CJK_SPACE = 0.8

CJK_RANGES = (("\u2e80", "\u9fff"), ("\uf900", "\ufaff"), ("\uff00", "\uffef"))
_CJK = re.compile(f"[{''.join(map('-'.join, CJK_RANGES))}]+")
_THAI = re.compile("[\u0e00-\u0eff]+")


def is_cjk(char: str) -> bool:
    """Whether `char` belongs to a script that is written without spaces."""
    return "\u2e80" <= char <= "\u9fff" or "\uf900" <= char <= "\ufaff" or "\uff00" <= char <= "\uffef"


def printed_length(text: str) -> int:
    """The number of characters, with a Chinese one counted as two."""
    return 2 * len(text) - len(_CJK.sub("", text))


def group_lines(words: Iterable[Word]) -> list[list[Word]]:
    """Upright words as lines from the top down, each from left to right."""
    lines: list[list[Word]] = []
    middle = size = 0.0
    for word in sorted(words, key=lambda word: word.box[1] + word.box[3]):
        here = (word.box[1] + word.box[3]) / 2
        if lines and here - middle < SAME_LINE * max(size, word.size):
            lines[-1].append(word)
        else:
            lines.append([word])
            size = 0.0
        if word.size > size:
            middle, size = here, word.size
    for line in lines:
        line.sort(key=lambda word: word.box[0])
    return lines


def line_text(line: list[Word]) -> str:
    """The text of one line's words, which are in order from left to right. Right-to-left text is in reading order."""
    text = " ".join([word.text for word in line])
    if len(line) == 1 or text.isascii():
        return text
    if RIGHT_TO_LEFT.search(text):
        return with_brackets_facing(logical([word.text for word in line], " "))
    parts = [line[0].text]
    for before, word in pairwise(line):
        close = word.box[0] - before.box[2] < CJK_SPACE * word.size
        if not (close and is_cjk(before.text[-1]) and is_cjk(word.text[0])):
            parts.append(" ")
        parts.append(word.text)
    return "".join(parts)


def join_lines(lines: Iterable[str]) -> str:
    """Wrapped lines as one line, with no space put beside a Chinese character or between two Thai ones."""
    parts: list[str] = []
    for line in filter(None, lines):
        if parts and not (is_cjk(parts[-1][-1]) or is_cjk(line[0]) or _THAI.fullmatch(parts[-1][-1] + line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)
