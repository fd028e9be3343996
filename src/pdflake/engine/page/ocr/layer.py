"""A scan's hidden text layer: laid over the lines that were found, tested against them, and kept only if it holds."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from pdflake.core.types import Word
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.page.ocr.recognition import Reader, read_lines

LAYER = "layer"
TESTED_LINES = 8
# A layer is kept if it agrees with this share of the tested characters, and this share of its words lie on lines.
AGREEMENT, PLACED = 0.995, 0.97
SURE = 0.9  # the confidence at which a fresh reading may contradict the layer
# Where OCR goes wrong: letters among digits, a capital after a small letter, and symbols that prose does not use.
SUSPECT = re.compile(r"[A-Za-z][/.,]?\d|\d[/.,]?[A-Za-z]|[a-z][A-Z]|[~^|\\{}<>_■\ufffd]")
QUOTES = str.maketrans("‘’“”–—−\xad", "''\"\"----")


def with_layer(lines: list[Line], words: list[Word], reader: Reader) -> tuple[list[Line], bool]:
    """The lines with their text, and whether it is the layer's. Its words are in the picture's pixels.

    Lines that the layer leaves out, and those that look wrong in it, are read afresh; all are, if it fails its test.
    """
    lines = _lay_over(lines, words)
    if sum(len(line.tokens) for line in lines) < PLACED * len(words):
        return read_lines(lines, reader), False
    covered = [index for index, line in enumerate(lines) if line.tokens]
    by_digits = sorted(covered, key=lambda index: -sum(map(str.isdigit, lines[index].text)))
    spread = covered[:: max(2 * len(covered) // TESTED_LINES, 1)]
    tested = {*by_digits[: TESTED_LINES // 2], *spread}
    tested |= {index for index in covered if SUSPECT.search(lines[index].text) or _is_short(lines[index])}
    again = sorted(tested | (set(range(len(lines))) - set(covered)))
    errors = length = 0
    readings: dict[int, Line] = {}
    for index, fresh in zip(again, read_lines([lines[index] for index in again], reader), strict=True):
        readings[index] = fresh
        if index not in tested:
            lines[index] = fresh
        elif fresh.confidence > SURE:
            errors += Levenshtein.distance(_plain(fresh.text), _plain(lines[index].text))
            length += len(_plain(fresh.text))
            lines[index] = fresh
    if errors <= (1 - AGREEMENT) * length:
        return lines, True
    rest = [index for index in covered if index not in readings]
    readings.update(zip(rest, read_lines([lines[index] for index in rest], reader), strict=True))
    return [readings[index] for index in range(len(lines))], False


def _lay_over(lines: list[Line], words: list[Word]) -> list[Line]:
    x0, y0, x1, y1 = np.array([line.strip.box for line in lines]).T
    tokens: list[list[Token]] = [[] for _ in lines]
    for word in sorted(words, key=lambda word: word.box.x0):
        x, y = (word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2
        if len(over := np.flatnonzero((x0 < x) & (x < x1) & (y0 < y) & (y < y1))):
            index = over[abs(y0[over] + y1[over] - 2 * y).argmin()]
            left = x0[index] + lines[index].left
            tokens[index].append(Token(word.text, word.box.x0 - left, word.box.x1 - left, AGREEMENT))
    return [replace(line, tokens=its, engine=LAYER) for line, its in zip(lines, tokens, strict=True)]


def _is_short(line: Line) -> bool:
    """Whether the layer's words span much less than the line's ink."""
    return line.tokens[-1].x1 - line.tokens[0].x0 < line.pixels.shape[1] - 2 * line.pixels.shape[0]


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).translate(QUOTES).split())
