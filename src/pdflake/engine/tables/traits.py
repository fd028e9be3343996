"""The kind of a piece of text, as numbers. The models see these, and never the words themselves."""

import functools
import math
import re

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import is_cjk
from pdflake.engine.tables.wording import BULLET, CAPTION, DATE, ENUMERATOR, FIGURE, NOTE, UNIT, YEAR, is_figure

CURRENCY_SIGNS = frozenset({"$", "€", "£", "¥", "₽", "US$", "HK$", "A$", "S$", "RMB", "($", "$("})
OPERATORS = frozenset("±=×<>≤≥→←/–-−+&~∼≈·:")
CLOSERS = ")]%*†‡"
_DIGITS = str.maketrans("", "", "0123456789")
_MATH = re.compile("[\u0370-\u03ff\u2200-\u22ff=+^|\U0001d400-\U0001d7ff]")
_CODE = re.compile(r"[{};_#\\]|\w\(")

TRAITS = [
    *("length", "spaces", "digits", "capitals", "figure", "amount", "date", "decimal", "currency", "signed_money"),
    *("lower", "upper", "opens", "unclosed", "hyphen", "comma", "colon", "stop", "short_end", "operator_first"),
    *("operator_last", "closer", "bullet", "enumerator", "cjk", "caption", "figure_caption", "note", "unit"),
    *("math", "code"),
]
TRAIT = {name: index for index, name in enumerate(TRAITS)}


@functools.lru_cache(maxsize=16384)
def traits_of(text: str) -> tuple[float, ...]:
    count, first, last = len(text), text[0], text[-1]
    digits = count - len(text.translate(_DIGITS))
    figure = is_figure(text)
    date = digits > 3 and bool(DATE.fullmatch(text) or YEAR.fullmatch(text) or YEAR.fullmatch(text[-4:]))
    end = text.rpartition(" ")[2]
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
        max(min(sum(map(text.count, "([（")) - sum(map(text.count, ")]）")), 1), -1),
        last in "-‐" and count > 1,
        last in ",;，、；",
        last in ":：",
        last in ".。?!",
        len(end) < 5 and end.islower(),
        first in OPERATORS,
        last in OPERATORS,
        not text.strip(CLOSERS),
        bool(BULLET.fullmatch(text.partition(" ")[0])),
        bool(ENUMERATOR.fullmatch(text.partition(" ")[0])),
        is_cjk(first) or is_cjk(last),
        worded and bool(CAPTION.match(text)),
        worded and bool(FIGURE.match(text)),
        worded and bool(NOTE.match(text)),
        worded and count > 4 and bool(UNIT.match(text)),
        worded and min(3 * len(_MATH.findall(text)) / count, 1),
        worded and min(5 * len(_CODE.findall(text)) / count, 1),
    )


def trait_table(texts: list[str]) -> Array:
    """One row for each text."""
    return np.array(list(map(traits_of, texts)), np.float32).reshape(len(texts), len(TRAITS))


def named(prefix: str, table: Array, names: str) -> dict[str, Array]:
    """Some columns of a table of traits, as features."""
    return {f"{prefix}_{name}": table[:, TRAIT[name]] for name in names.split()}
