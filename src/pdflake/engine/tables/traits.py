"""The kind of a piece of text, as numbers. The models see these, and never the words themselves."""

import functools
import math
import re
import struct

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import is_cjk
from pdflake.core.text.marks import FIGURE_CAPTION, TABLE_CAPTION
from pdflake.engine.tables.wording import BULLET, DATE, ENUMERATOR, NOTE, UNIT, YEAR, is_figure

CURRENCY_SIGNS = frozenset({"$", "€", "£", "¥", "₽", "US$", "HK$", "A$", "S$", "RMB", "($", "$("})
OPERATORS = frozenset("±=×<>≤≥→←/–-−+&~∼≈·:")
CLOSERS = ")]%*†‡"
_DIGIT = re.compile("[0-9]")
_OPENER, _CLOSER = re.compile(r"[(\[（]"), re.compile(r"[)\]）]")
_MATH = re.compile("[\u0370-\u03ff\u2200-\u22ff=+^|\U0001d400-\U0001d7ff]")
_CODE = re.compile(r"[{};_#\\]|\w\(")

TRAITS = (
    *("length", "spaces", "digits", "capitals", "figure", "amount", "date", "decimal", "currency", "signed_money"),
    *("lower", "upper", "opens", "unclosed", "hyphen", "comma", "colon", "stop", "short_end", "operator_first"),
    *("operator_last", "closer", "bullet", "enumerator", "cjk", "caption", "figure_caption", "note", "unit"),
    *("math", "code"),
)
TRAIT = {name: index for index, name in enumerate(TRAITS)}
_PACK = struct.Struct(f"{len(TRAITS)}f").pack
# A byte that UTF-8 never uses stands for the digits that may begin a year.
_CENTURY, _ONE_DIGIT = b"\xfe", bytes.maketrans(b"0123456789", b"3" * 10)


@functools.lru_cache(maxsize=4096)
def traits_of(text: str) -> tuple[float, ...]:
    count, first, last = len(text), text[0], text[-1]
    digits = len(_DIGIT.findall(text))
    figure = is_figure(text)
    date = digits > 3 and bool(DATE.fullmatch(text) or YEAR.fullmatch(text) or YEAR.fullmatch(text[-4:]))
    start, end = text.partition(" ")[0], text.rpartition(" ")[2]
    worded = not figure
    return (
        math.log(count) / 3,
        math.log1p(text.count(" ")) / 2,
        digits / count,
        text.isupper(),
        figure,
        figure and digits > 0 and not date,
        date,
        figure and digits > 0 and ("." in text or "," in text),
        text in CURRENCY_SIGNS,
        first in "$€£¥",
        first.islower(),
        first.isupper(),
        first in "([（",
        max(min(len(_OPENER.findall(text)) - len(_CLOSER.findall(text)), 1), -1),
        last in "-‐" and count > 1,
        last in ",;，、；",
        last in ":：",
        last in ".。?!",
        len(end) < 5 and end.islower(),
        first in OPERATORS,
        last in OPERATORS,
        not text.strip(CLOSERS),
        bool(BULLET.fullmatch(start)),
        bool(ENUMERATOR.fullmatch(start)),
        is_cjk(first) or is_cjk(last),
        worded and bool(TABLE_CAPTION.match(text)),
        worded and bool(FIGURE_CAPTION.match(text)),
        worded and bool(NOTE.match(text)),
        worded and count > 4 and bool(UNIT.match(text)),
        worded and min(3 * len(_MATH.findall(text)) / count, 1),
        worded and min(5 * len(_CODE.findall(text)) / count, 1),
    )


@functools.lru_cache(maxsize=16384)
def _packed(shape: bytes) -> bytes:
    return _PACK(*traits_of(shape.replace(_CENTURY, b"20").decode()))


def trait_table(texts: list[str]) -> Array:
    """One row for each text. Figures that differ only in their digits have one shape, which is worked out once."""
    joined = b"\xff".join([text.encode(errors="replace") for text in texts])
    shapes = joined.replace(b"19", _CENTURY).replace(b"20", _CENTURY).translate(_ONE_DIGIT).split(b"\xff")
    return np.frombuffer(b"".join(map(_packed, shapes)), np.float32).reshape(len(texts), len(TRAITS))
