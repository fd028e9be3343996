"""From read lines to words with the boxes, sizes and weights that a text layer would give them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Box, Word
from pdflake.engine.page.ocr.image.detection import SLANT
from pdflake.engine.page.ocr.image.lines import Line
from pdflake.engine.page.ocr.readers.tokens import Token, mean_confidence
from pdflake.engine.page.ocr.text.cyrillic import CASE_TWINS
from pdflake.engine.page.ocr.text.spacing import CHINESE_GAP, LEAST_SPACE, gaps_of, spaces

# In font sizes above the baseline: capitals and digits, small letters, Chinese characters, and a word's box.
CAPITAL, SMALL, CHINESE, ASCENT = 0.7, 0.48, 0.82, 0.8
DESCENT, CHINESE_DESCENT = 0.21, 0.1
FEW_TALL, TALLER = 0.35, 1.2  # with a smaller share of tall letters, they stand this many times as high as the rest
SHORT = frozenset("acegijmnopqrstuvwxyzавгдеёжзийклмнопрстухцчшщъыьэюя.,:;-_")
DESCENDING = frozenset("gjpqyQ()[]{}|руфдцщДЦЩ")
WORD_GAP = 0.6  # font sizes; the space of a line that has too few to measure
GROUPED_NUMBER = re.compile(r"\W*\d{1,3}(,\d{3})+(,\d{0,2}|\.\d*)?\W*")
# Sizes within this ratio of a common one are that size, measured badly.
SAME_SIZE = 1.13
BOLD = 1.15  # times the usual stroke, for the same size
RAISED, ABOVE = 0.2, 0.02  # font sizes by which a footnote mark clears the baseline, and the top of a digit
# In small print a comma loses its tail. A full stop among commas, with more groups after it, can only be one.
MISGROUPED = re.compile(r"\W*(?=.*\d,\d)\d{1,3}(?:[.,]\d{3})+(?:\.\d{1,2}|(?<=,\d{3}))\W*")
GROUP_STOP = re.compile(r"(?<=\d)\.(?=\d{3}[.,]\d)")


@dataclass(slots=True)
class ReadWord:
    """A word with what it was read from. `x0` and `x1` are its edges in the pixels of its line."""

    word: Word
    line: Line
    chars: list[Token]
    x0: float
    x1: float
    spacing: float  # the probability that it starts and ends where it should
    fits: bool | None = None  # whether it has the format of its column, if it is a number in one
    adds_up: bool = False


def page_words(lines: list[Line]) -> list[ReadWord]:
    """The words of every line, in the picture's pixels, with the even sizes that a text layer would have."""
    marks = [line for line in lines if line.text and not any(map(str.isalnum, line.text))]
    if not (lines := [line for line in lines if any(map(str.isalnum, line.text))]):
        return []
    _mend_case(lines)
    measures = [measure(line) for line in lines]
    # Dashes and dots have no height to measure, so they take the usual size and are centred in it.
    size = float(np.median([size for size, _ in measures]))
    measures += [(size, len(line.pixels) / 2 + (ASCENT - 0.5) * size) for line in marks]
    lines += marks
    sizes = _even_sizes([size for size, _ in measures], [len(line.text) for line in lines])
    styled = zip(lines, sizes, measures, _are_bold(lines, sizes), strict=True)
    words = [word for line, size, (_, baseline), bold in styled for word in _line_words(line, size, baseline, bold)]
    return [read for read in words if read.word.text != "|" or _is_between_words(read)]


def _is_between_words(read: ReadWord) -> bool:
    """Whether a bar has letters close on both sides, as a typed one has and what is left of a cell's wall has not."""
    gaps, reach = read.line.gaps, WORD_GAP * read.word.size
    beside = gaps[(gaps[:, 1] >= read.x0) & (gaps[:, 0] <= read.x1)]
    return read.line.is_by_char and len(beside) == 2 and bool((beside[:, 1] - beside[:, 0] < reach).all())


def _are_bold(lines: list[Line], sizes: list[float]) -> list[bool]:
    """Whether each line's strokes are thicker than is usual on the page for its size and script."""
    heaviness = np.array([line.stroke / size**0.7 for line, size in zip(lines, sizes, strict=True)])
    chinese, lengths = np.array([_is_chinese(line.text) for line in lines]), np.array([len(x.text) for x in lines])
    usual = {kind: np.median(np.repeat(heaviness[chinese == kind], lengths[chinese == kind])) for kind in set(chinese)}
    # A few letters are a poor measure, and wrong bold makes a wrong heading.
    letters = [sum(map(str.isalnum, line.text)) for line in lines]
    return [
        bool(count and heavy > (BOLD + 0.4 / count) * usual[kind])
        for count, heavy, kind in zip(letters, heaviness, chinese, strict=True)
    ]


def _line_words(line: Line, size: float, baseline: float, bold: bool) -> Iterator[ReadWord]:
    strip, top = line.strip, line.top + baseline - ASCENT * size
    angle = round(strip.angle)
    angle = (round(angle / 90) * 90 if abs((angle + 45) % 90 - 45) < SLANT else angle) % 360
    for word, chars, spacing in _split(line, size, baseline):
        text, (_, x0, x1, confidence, *_) = _in_its_case(word, line, size), word
        box = strip.part(line.left + x0, top, line.left + x1, top + size)
        if strip.level:
            middle = (box.y0 + box.y1) / 2
            box = Box(box.x0, middle - size / 2, box.x1, middle + size / 2)
        found = Word(text, box, "OCR-Bold" if bold else "OCR", size, angle, bold, confidence=confidence)
        yield ReadWord(found, line, chars, x0, x1, spacing)


def _mend_case(lines: list[Line]) -> None:
    """Most small Cyrillic letters are shaped like their capitals, so only size tells a line of them apart."""
    unsure = [line for line in lines if _has_twin_case(line.text)]
    if unsure and len(unsure) < len(lines) / 2:
        usual = float(np.median([measure(line)[0] for line in lines]))
        for line in unsure:
            if 1 / SAME_SIZE < measure(line)[0] * CAPITAL / SMALL / usual < SAME_SIZE * 1.05:
                line.tokens = [token._replace(text=token.text.lower()) for token in line.tokens]


def _has_twin_case(text: str) -> bool:
    return text.isupper() and set(filter(str.isalpha, text.lower())) <= CASE_TWINS


def _is_chinese(text: str) -> bool:
    return any(is_cjk(char) and char.isalpha() for char in text)


def measure(line: Line) -> tuple[float, float]:
    """The font size and the baseline, from the ink's height and the kinds of letter that made it."""
    text, found = line.text, line.blots
    tops, bottoms = found[:, 1], found[:, 1] + found[:, 3]
    if _is_chinese(text):
        size = float(np.percentile(bottoms, 95) - np.percentile(tops, 5)) / (CHINESE + CHINESE_DESCENT)
        return size, float(np.percentile(bottoms, 95)) - CHINESE_DESCENT * size
    letters = found[:, 3] > 0.4 * found[:, 3].max()
    chars = [char for char in text if char.isalnum() or char in DESCENDING]
    hanging = sum(char in DESCENDING for char in chars) / len(chars)
    tall = sum(char not in SHORT for char in chars) / len(chars)
    baseline = float(np.percentile(bottoms[letters], 50 * (1 - hanging)))
    rise = baseline - float(np.percentile(tops[letters], 40 * tall if tall else 50, method="lower"))
    if 0 < tall < FEW_TALL and rise < (least := TALLER * (baseline - float(np.median(tops[letters])))):
        # Small Cyrillic letters were taken for capitals, so the tallest letter is the measure, if any is tall.
        highest = baseline - float(tops[letters].min())
        rise, tall = (highest, tall) if highest >= least else (rise, 0)
    return max(rise, 1) / ((CAPITAL if tall else SMALL) + (DESCENT if hanging == 1 else 0)), baseline


def _even_sizes(sizes: list[float], weights: list[int]) -> list[float]:
    """Give lines of nearly one size exactly one, the commonest size first."""
    measured, weight = np.log(sizes), np.array(weights, float)
    even, reach = np.full(len(sizes), np.nan), np.log(SAME_SIZE)
    slack = np.where(weight < 8, 1.6 * reach, reach)  # a few characters are a poor measure
    while (unset := np.isnan(even)).any():
        steps = np.round(measured[unset] / (reach / 4)).astype(int)
        votes = np.convolve(np.bincount(steps - steps.min(), weight[unset]), (1, 2, 3, 2, 1))[2:-2]
        peak = (votes.argmax() + steps.min()) * reach / 4
        even[unset & (abs(measured - peak) <= slack)] = peak
    return np.exp(even).tolist()


def _split(line: Line, size: float, baseline: float) -> list[tuple[Token, list[Token], float]]:
    """The line's words, each reaching exactly as far as its ink, with its tokens and the confidence in its spacing."""
    gaps = gaps_of(line, size)
    chances = spaces(line, gaps, size) if line.is_by_char else [1.0] * len(gaps.read)
    if line.is_by_char and GROUPED_NUMBER.fullmatch(line.text.replace(" ", "")):
        # In Chinese fonts a comma leaves room enough to be read as a space.
        chances = [chance * (width > CHINESE_GAP) for chance, width in zip(chances, gaps.widths.tolist(), strict=True)]
    groups, lefts, rights, sure = [[gaps.tokens[0]]], [float(line.blots[0, 0])], [], [1.0]
    for (before, token), gap, chance in zip(pairwise(gaps.tokens), gaps.edges, chances, strict=True):
        sure[-1] = min(sure[-1], max(chance, 1 - chance))
        marked = gap and before.text.isdecimal() and token.text.isdigit() and _steps_up(line, gap, size, baseline)
        if marked or chance > 0.5:
            middle = (before.x1 + token.x0) / 2
            right, left = gap or (middle - size / 8, middle + size / 8)
            groups.append([])
            lefts.append(left)
            rights.append(right)
            sure.append(max(chance, 0.5))
        groups[-1].append(token)
    rights.append(float((line.blots[:, 0] + line.blots[:, 2]).max()))
    words = list(zip(map(_joined, groups, lefts, rights), groups, sure, strict=True))
    if line.engine != "tesseract":
        return words
    space = gaps.usual_space or WORD_GAP
    return [(part, [part], 1.0) for word, _, _ in words for part in _unglued(word, line.gaps, space, size)]


def _joined(group: list[Token], left: float, right: float) -> Token:
    text = unicodedata.normalize("NFC", "".join(token.text for token in group))
    if MISGROUPED.fullmatch(text) and (text.count(",") > 1 or text.rindex(",") < text.rfind(".")):
        text = GROUP_STOP.sub(",", text)
    # One wrong character spoils a word or a number, but a Chinese "word" is a whole clause.
    confidence = mean_confidence(group) if _is_chinese(text) else min(token.confidence for token in group)
    return Token(text, left, max(right, left + 1), max(confidence, 0.0))


def _steps_up(line: Line, gap: tuple[float, float], size: float, baseline: float) -> bool:
    """Whether the ink after a gap is raised and the ink before it is not. A footnote mark must not join a number."""
    left, top, width, height, _ = line.blots.T
    low = top + height >= baseline - RAISED * size
    before, after = (np.flatnonzero(side & (height > size / 4)) for side in (left < gap[1], left >= gap[1]))
    if not len(before) or not len(after) or not low[before[-1]]:
        return False
    # A faint digit falls into pieces, and its upper one is no higher than the digit before it.
    mark = after[0]
    beneath = (left < left[mark] + width[mark]) & (left + width > left[mark])
    return not low[beneath].any() and bool(top[mark] < top[before[-1]] - ABOVE * size)


def _unglued(word: Token, gaps: NDArray[Any], space: float, size: float) -> list[Token]:
    """Tesseract joins a word of one character to the next, though there is a full space between them."""
    text = word.text
    sign = text[0] == "№"  # twice as wide as a letter, and its space does not stretch with the line
    wide = gaps[:, 1] - gaps[:, 0] > (LEAST_SPACE if sign else max(0.85 * space, LEAST_SPACE)) * size
    inside = gaps[(gaps[:, 0] > word.x0) & (gaps[:, 1] < word.x1) & wide]
    if len(inside) and len(text) > 1 and (text[0].isalpha() or sign) and text[1].isalnum():
        right, left = inside[0].tolist()
        if right - word.x0 < (1.3 if sign else 0.85) * size:
            return [word._replace(text=text[0], x1=right), word._replace(text=text[1:], x0=left)]
    return [word]


def _in_its_case(word: Token, line: Line, size: float) -> str:
    if _has_twin_case(word.text):
        left, _, _, height, _ = line.blots.T
        own = height[(left >= word.x0) & (left < word.x1) & (height > size / 3)]
        if len(own) and np.median(own) < (CAPITAL + SMALL) / 2 * size:
            return word.text.lower()
    return word.text
