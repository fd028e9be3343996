"""One line of a scan: its cleaned picture, what an engine read in it, and the words that this gives."""

import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pdflake.model import Box, Word
from pdflake.ocr.detection import SLANT, Strip
from pdflake.ocr.tokens import Token, mean_confidence
from pdflake.pdf.render import Pixels
from pdflake.text import is_cjk

MIN_CONTRAST = 25  # grey levels between ink and paper, below which a strip is empty
MARGIN = 0.2  # of the ink's height, left all round it for the engines
# In font sizes above the baseline: capitals and digits, small letters, Chinese characters, and a word's box.
CAPITAL, SMALL, CHINESE, ASCENT = 0.7, 0.48, 0.82, 0.8
DESCENT, CHINESE_DESCENT = 0.21, 0.1
SHORT = frozenset("acegijmnopqrstuvwxyzавгдеёжзийклмнопрстухцчшщъыьэюя.,:;-_")
TWINS = frozenset("вгджзиклмнопстхцчшщъыьэюя")
DESCENDING = frozenset("gjpqyQ()[]{}|руфдцщДЦЩ")
# A gap in the ink wider than this, in font sizes, parts words even where the engine read no space.
WORD_GAP, CHINESE_GAP = 0.6, 0.75
# A gap narrower than this is the room between two letters, even where the engine read a space.
NO_GAP, LEAST_SPACE = 0.08, 0.24
OPENING = frozenset('"“‘(')
# Sizes within this ratio of a common one are that size, measured badly.
SAME_SIZE = 1.13
BOLD = 1.15  # times the usual stroke, for the same size


@dataclass(slots=True)
class Line:
    strip: Strip
    pixels: Pixels  # dark on light, trimmed to the ink and a margin
    left: int  # where `pixels` starts in the strip
    top: int
    blots: NDArray[Any]  # left, top, width, height and area of each piece of ink, in `pixels`
    stroke: float
    tokens: list[Token] = field(default_factory=list)
    engine: str = ""
    coverage: float = 1.0  # the share of the ink that the reading accounts for

    @property
    def text(self) -> str:
        return ("" if self.engine == "rapidocr" else " ").join(token.text for token in self.tokens).strip()

    @property
    def confidence(self) -> float:
        return self.coverage * mean_confidence([token for token in self.tokens if token.text != " "])

    @property
    def aspect(self) -> float:
        return self.pixels.shape[1] / self.pixels.shape[0]


def cut_line(pixels: Pixels, strip: Strip) -> Line | None:
    """The strip's own ink, without the tips of the lines above and below. None if it has no ink."""
    crop = strip.cut_out(pixels)
    darkest, paper, lightest = np.percentile(crop, (1, 50, 99))
    rim = np.median(np.concatenate((crop[0], crop[-1], crop[:, 0], crop[:, -1], crop[::3, ::3].ravel())))
    if lightest - rim > rim - darkest:
        crop, darkest, paper = 255 - crop, 255 - lightest, 255 - paper
    paper = max(paper, np.percentile(crop, 65))
    if paper - darkest < MIN_CONTRAST:
        return None
    darkest = np.percentile(crop[crop < (darkest + paper) / 2], 15)  # the same, however much of the strip is ink
    crop = np.clip((crop - darkest) * (255 / (paper - darkest)), 0, 255).astype(np.uint8)
    ink = (crop < 150).astype(np.uint8)
    _, labels, found, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    height, width = crop.shape
    foreign = _foreign(found, height, width)
    if foreign.any():
        stray = cv2.dilate(foreign[labels].astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
        crop[stray & (foreign[labels] | (labels == 0))] = 255
    own = found[1:][~foreign[1:] & (found[1:, 4] > height**2 / 700)]
    if not len(own):
        return None
    body = (
        own[own[:, 2:4].max(1) > own[:, 3].max() / 4] if len(own) > 12 else own
    )  # dots say little of a long line's height
    x0, y0, x1, y1 = own[:, 0].min(), body[:, 1].min(), (own[:, 0] + own[:, 2]).max(), (body[:, 1] + body[:, 3]).max()
    if y1 - y0 < height / 3:  # only a dash or dots, which say nothing of the letters' height
        y0, y1 = min(y0, height // 5), max(y1, height * 4 // 5)
    margin = round(MARGIN * (y1 - y0)) + 1
    padded = np.pad(crop, margin, constant_values=255)
    depth = cv2.distanceTransform(ink[y0:y1, x0:x1], cv2.DIST_L2, 3, dstType=cv2.CV_32F).clip(max=height)
    stroke = 4 * float(depth.sum()) / max(cv2.countNonZero(depth), 1)
    own[:, :2] -= (x0 - margin, y0 - margin)
    picture = np.ascontiguousarray(padded[y0 : y1 + 2 * margin, x0 : x1 + 2 * margin])
    return Line(strip, picture, int(x0 - margin), int(y0 - margin), own[np.argsort(own[:, 0])], stroke)


def _foreign(found: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    """Which blots of a strip belong to its neighbours. The first is the paper."""
    left, top, bottom = found[:, 0], found[:, 1], found[:, 1] + found[:, 3]
    crossing = (top < 0.56 * height) & (bottom > 0.44 * height)
    crossing[0] = False
    foreign = ~crossing & ((top == 0) | (bottom == height))
    foreign |= ((left == 0) | (left + found[:, 2] == width)) & (found[:, 2] < 0.12 * height)
    if (letters := crossing & ~foreign & (found[:, 3] > height / 5)).any():
        high, low = top[letters].min(), bottom[letters].max()
        foreign |= (bottom < high - 0.2 * (low - high)) | (top > low + 0.05 * (low - high))
        # What is left of a cell's wall is taller than any letter.
        foreign |= (found[:, 2] < found[:, 3] / 8) & (
            found[:, 3] > 1.45 * np.percentile(found[letters, 3], 60) + 0.1 * height
        )
    foreign[0] = False
    return foreign


def page_words(lines: list[Line]) -> list[Word]:
    """The words of every line, in the picture's pixels, with the even sizes that a text layer would have."""
    lines = [line for line in lines if line.text]
    _mend_case(lines)
    measures = [_measure(line) for line in lines]
    weights = [len(line.text) for line in lines]
    sizes = _even_sizes([size for size, _ in measures], weights)
    heaviness = [line.stroke / size**0.7 for line, size in zip(lines, sizes, strict=True)]
    usual: dict[bool, float] = {}
    for chinese in (False, True):
        alike = [index for index, line in enumerate(lines) if _is_chinese(line.text) == chinese]
        if alike:
            usual[chinese] = float(np.median(np.repeat([heaviness[i] for i in alike], [weights[i] for i in alike])))
    words = []
    for line, size, (_, baseline), heavy in zip(lines, sizes, measures, heaviness, strict=True):
        # A few letters are a poor measure, and wrong bold makes a wrong heading.
        bold = heavy > (BOLD + 0.4 / max(sum(map(str.isalnum, line.text)), 1)) * usual[_is_chinese(line.text)]
        strip, top = line.strip, line.top + baseline - ASCENT * size
        angle = round(strip.angle)
        angle = (round(angle / 90) * 90 if abs((angle + 45) % 90 - 45) < SLANT else angle) % 360
        for text, x0, x1, confidence in _split(line, size):
            box = strip.part(line.left + x0, top, line.left + x1, top + size)
            if strip.level:
                middle = (box.y0 + box.y1) / 2
                box = Box(box.x0, middle - size / 2, box.x1, middle + size / 2)
            words.append(Word(text, box, "OCR-Bold" if bold else "OCR", size, angle, bold, confidence=confidence))
    return [word for word in words if word.text != "|"]


def _mend_case(lines: list[Line]) -> None:
    """Most small Cyrillic letters are shaped like their capitals, so only the size tells a line of them apart."""
    unsure = [line for line in lines if line.text.isupper() and set(filter(str.isalpha, line.text.lower())) <= TWINS]
    if unsure and len(unsure) < len(lines) / 2:
        usual = float(np.median([_measure(line)[0] for line in lines]))
        for line in unsure:
            if 1 / SAME_SIZE < _measure(line)[0] * CAPITAL / SMALL / usual < SAME_SIZE * 1.05:
                line.tokens = [token._replace(text=token.text.lower()) for token in line.tokens]


def _is_chinese(text: str) -> bool:
    return any(is_cjk(char) and char.isalpha() for char in text)


def _measure(line: Line) -> tuple[float, float]:
    """The font size and the baseline, from the ink's height and the kinds of letter that made it."""
    text, found = line.text, line.blots
    tops, bottoms = found[:, 1], found[:, 1] + found[:, 3]
    if not any(map(str.isalnum, text)):
        return line.strip.height / 1.5, line.strip.height * 0.7 - line.top
    if _is_chinese(text):
        size = float(np.percentile(bottoms, 95) - np.percentile(tops, 5)) / (CHINESE + CHINESE_DESCENT)
        return size, float(np.percentile(bottoms, 95)) - CHINESE_DESCENT * size
    letters = found[:, 3] > 0.4 * found[:, 3].max()
    chars = [char for char in text if char.isalnum() or char in DESCENDING]
    hanging = sum(char in DESCENDING for char in chars) / len(chars)
    tall = sum(char not in SHORT for char in chars) / len(chars)
    baseline = float(np.percentile(bottoms[letters], 50 * (1 - hanging)))
    rise = baseline - float(np.percentile(tops[letters], 40 * tall if tall else 50, method="lower"))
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


def _split(line: Line, size: float) -> list[Token]:
    """The line's words, each reaching exactly as far as its ink."""
    starts = line.blots[:, 0]
    ends = np.maximum.accumulate(starts + line.blots[:, 2])
    # Each gap in the ink, as its left and right edge.
    gaps = np.column_stack((ends[:-1], starts[1:]))[starts[1:] > ends[:-1]]
    middles, widths = gaps.mean(1), gaps[:, 1] - gaps[:, 0]
    by_char = line.engine == "rapidocr"
    tokens = [(index, token) for index, token in enumerate(line.tokens) if token.text.strip()]
    spaces = np.sort(widths)[::-1][: len(line.tokens) - len(tokens)]
    space = float(np.median(spaces)) / size if len(spaces) >= 3 else WORD_GAP
    words, group, left = [], [tokens[0][1]], float(starts[0])

    def close(right: float) -> None:
        text = unicodedata.normalize("NFC", "".join(token.text for token in group))
        confidence = min(token.confidence for token in group) if len(group) < 12 else mean_confidence(group)
        words.append(Token(text, left, max(right, left + 1), max(confidence, 0.0)))

    pairs = list(pairwise(tokens))
    # Spaces claim their gaps first and look further, since a narrow letter may be seen a little after its ink.
    claimed: dict[int, Any] = {}
    free = widths.copy()
    for (index, before), (next_index, token) in sorted(pairs, key=lambda pair: pair[0][0] - pair[1][0]):
        slack = size / 5 if next_index > index + 1 else 0
        first, last = np.searchsorted(middles, ((before.x0 + before.x1) / 2 - slack, (token.x0 + token.x1) / 2 + slack))
        if last > first and free[first:last].any():
            claimed[index] = first + free[first:last].argmax()
            free[claimed[index]] = 0
    for (index, before), (next_index, token) in pairs:
        widest = claimed.get(index)
        gap = widths[widest] / size if widest is not None else 0.0
        if not by_char:
            parted = True
        elif is_cjk(before.text) or is_cjk(token.text):
            # Chinese punctuation fills only a corner of its square.
            plain = before.text.isalnum() and token.text.isalnum()
            parted = gap > (CHINESE_GAP if plain else 2 * CHINESE_GAP) or (
                next_index > index + 1 and gap > 0.3 and plain
            )
        else:
            # Digits and stops have wide sides, so only beside a letter or a quote is a usual space enough.
            lettered = token.text.isalpha() or token.text in OPENING
            parted = gap > (min(max(0.85 * space, LEAST_SPACE), WORD_GAP) if lettered else max(WORD_GAP, 0.9 * space))
            parted |= next_index > index + 1 and (gap > NO_GAP or before.text.isalpha())
        if parted:
            between = (before.x1 + token.x0) / 2
            right, start = gaps[widest].tolist() if widest is not None else (between - size / 8, between + size / 8)
            close(right)
            group, left = [], start
        group.append(token)
    close(float(ends[-1]))
    return words
