"""What the models of text are told about any line or paragraph: kinds of text and of type, never words or fonts."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.marks import CAPTION
from pdflake.core.types import Box
from pdflake.engine.layout.lines import Line, Style, main_style
from pdflake.engine.layout.patterns import (
    BULLET,
    ENUMERATOR,
    LEADER,
    NOTE_MARK,
    SALUTATION,
    SECTION_NUMBER,
    SOURCE,
    ends_sentence,
)

Columns = dict[str, Array]

# Lines at least this many font sizes long show the style of the body better than labels do.
LONG_LINE = 12
# With fewer such lines than this, text that is smaller than the page's own, or this many times larger, is not its body.
FEW_LINES = 5
DISPLAY = 1.3
# If this share of the long lines is prose in a larger size, the commonest size is small print.
SMALL_PRINT = 0.25
# The start of a text shows its kinds of characters as well as the whole does.
SAMPLE = 60
# Ways to number a heading, from those that lists share to those that only sections use.
SCHEMES = {"bracket": 1, "plain": 2, "roman": 3, "dotted": 4, "cjk_bracket": 5, "cjk": 6, "part": 7}

_FORMULA = re.compile(r"[=<>≤≥∑∫±@]|://")
_MEDIUM = re.compile(r"(?i)medium|semi|[-_]md|[-_]med")
_LIGHT = re.compile(r"(?i)light|thin|[-_]lt")


class Setting(NamedTuple):
    """What a line is judged against."""

    page: Box
    body: Style
    shares: dict[Style, float]  # of the page's characters
    largest: float  # font size


def setting_of(lines: list[Line], page: Box, size: float) -> Setting:
    """`size` is the commonest on the page, its tables included."""
    counts: Counter[Style] = Counter()
    for line in lines:
        counts[line.style] += len(line.text)
    total = counts.total()
    shares = {style: count / total for style, count in counts.items()}
    return Setting(page, _body_style(lines, size), shares, max([0.1, *(style.size for style in counts)]))


def _body_style(lines: list[Line], size: float) -> Style:
    if not lines:
        return Style("", size, False, False, 0)
    long = [line for line in lines if line.box.width > LONG_LINE * line.size]
    style = main_style(long if len(long) > 2 else lines)
    # Notes, references and small print can outweigh the body, but the body still fills several lines.
    larger = [line for line in long if 1.05 * style.size < line.size < 1.45 * style.size and not line.style.bold]
    if len(larger) >= max(2, SMALL_PRINT * len(long)) and any(ends_sentence(line.text) for line in larger):
        style = main_style(larger)
    if len(long) < FEW_LINES and not size * 0.95 <= style.size <= DISPLAY * size:
        return style._replace(size=max(size, 0.1), bold=False)
    return style._replace(size=max(style.size, 0.1))


def columns(names: Sequence[str], rows: Sequence[Sequence[float]]) -> Columns:
    return dict(zip(names, np.array(rows, np.float32).reshape(-1, len(names)).T, strict=True))


TYPE = ("size", "points", "of_largest", "weight", "heavier", "italic", "tint", "other_font", "other_family", "share")


def describe_type(style: Style, setting: Setting) -> tuple[float, ...]:
    body = setting.body
    return (
        style.size / body.size,
        style.size,
        style.size / setting.largest,
        weight(style),
        weight(style) - weight(body),
        style.italic and not body.italic,
        tint(style.color, body.color),
        style.font != body.font if style.font else -1,
        _family(style.font) != _family(body.font),
        setting.shares.get(style, 0.0),
    )


WORDING = (
    *("length", "words", "letters", "digits", "capitals", "title_case", "ideographs", "starts_lower", "starts_digit"),
    *("ends_stop", "ends_colon", "ends_comma", "ends_word", "bracketed", "inner_colon", "inner_stops", "commas"),
    *("bullet", "enumerator", "scheme", "caption", "source", "note_mark", "leader", "formula", "salutation"),
)


@functools.lru_cache(maxsize=4096)  # running heads and stock phrases recur
def describe_wording(text: str) -> tuple[float, ...]:
    start, last = text[:SAMPLE], text[-1]
    words, letters = start.split(), sum(map(str.isalpha, start))
    long_words = [word for word in words if len(word) > 3]
    number, counter = SECTION_NUMBER.match(text), ENUMERATOR.match(text)
    ideographs = not start.isascii() and max(start) >= "\u3400"
    return (
        len(text) * (2 if ideographs else 1),
        len(words),
        letters / len(start),
        sum(map(str.isdigit, start)) / len(start),
        start.isupper() and not ideographs,
        sum([word[0].isupper() for word in long_words]) / max(len(long_words), 1),
        ideographs,
        text[counter.end() if counter else 0 :][:1].islower(),
        text[0].isdigit(),
        last in ".。",
        last in ":：",
        last in ",;，；-",
        last.isalpha(),
        text[0] in "([（" and last in ")]）",
        ":" in start[:-1] or "：" in start[:-1],
        text.count(". ", 6) + text.count("。", 0, -1),
        start.count(",") + start.count("，"),
        bool(BULLET.match(text)),
        bool(counter),
        SCHEMES.get(number.lastgroup or "", 0) if number else 0,
        bool(CAPTION.match(text)),
        bool(SOURCE.match(text)),
        bool(NOTE_MARK.match(text)),
        bool(LEADER.search(text[-SAMPLE:])),
        bool(_FORMULA.search(start)),
        last in ":,!：，" and bool(SALUTATION.match(text)),
    )


def tab_stops(line: Line) -> int:
    """The gaps in a line that are wider than its type is tall."""
    size = line.style.size
    return sum([b.box[0] - a.box[2] > size for a, b in pairwise(line.words)])


def weight(style: Style) -> float:
    """From 0 for light type to 3 for bold."""
    return 3 if style.bold else _named_weight(style.font)


@functools.lru_cache(maxsize=1024)
def _named_weight(font: str) -> int:
    return 2 if _MEDIUM.search(font) else 0 if _LIGHT.search(font) else 1


def tint(color: int, other: int) -> int:
    """How far apart two colours are in the channel where they differ most, out of 255."""
    return 0 if color == other else max(abs((color >> s & 255) - (other >> s & 255)) for s in (0, 8, 16))


@functools.lru_cache(maxsize=1024)
def _family(font: str) -> str:
    return re.split(r"[-,]", font.rpartition("+")[2])[0][:5]
