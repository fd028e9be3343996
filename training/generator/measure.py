"""Estimates of how wide text is, good enough to choose widths before a typesetter runs."""

import functools
import re

import pymupdf

from training.generator.document import Face, plain

SERIFS = (
    Face("Liberation Serif", "ptm", 0.92),
    Face("Liberation Serif", "ptm", 0.92),
    Face("FreeSerif", "ptm", 0.92),
    Face("Caladea", "bch", 1.0),
    Face("PT Serif", "ppl", 1.02),
)
MODERN = Face("Liberation Serif", "lmr", 1.0)
SANS = (
    Face("Liberation Sans", "phv", 1.0),
    Face("Liberation Sans", "phv", 1.0),
    Face("Carlito", "lmss", 0.95),
    Face("Open Sans", "phv", 1.09),
    Face("PT Sans", "lmss", 0.98),
    Face("DejaVu Sans", "pag", 1.16),
)
MONOS = (Face("Liberation Mono", "pcr", 1.3), Face("DejaVu Sans Mono", "lmtt", 1.3))
BOLD_WIDTH = 1.1
_HELVETICA = pymupdf.Font("helv")
# A mark and its text, a Chinese character, or anything else up to a space.
UNBROKEN = re.compile(r"(?:⟦.*?⟧|[^ \u2e80-\uffef])+ *|[\u2e80-\uffef] *")


@functools.cache
def _advance(char: str) -> float:
    return _HELVETICA.glyph_advance(ord(char)) or 0.8


@functools.lru_cache(maxsize=65536)
def ems(text: str, scale: float = 1.0) -> float:
    """The width of the longest line, in a face that is `scale` times as wide as Helvetica."""
    lines = plain(text).split("\n")
    return max(sum(1.0 if char >= "\u2e80" else _advance(char) * scale for char in line) for line in lines)


def longest_word(text: str, scale: float) -> float:
    return max((ems(word, scale) for word in UNBROKEN.findall(text.replace("\n", " "))), default=0.0)


def wrapped(text: str, width: float, scale: float = 1.0) -> list[str]:
    """The text in lines of at most `width` ems."""
    lines = []
    for part in text.split("\n"):
        line, used = "", 0.0
        for word in UNBROKEN.findall(part):
            if line and used + ems(word.rstrip(), scale) > width + 0.01:
                lines.append(line.rstrip())
                line, used = "", 0.0
            line, used = line + word, used + ems(word, scale)
        lines.append(line.rstrip())
    return lines


def line_count(text: str, width: float, scale: float) -> int:
    return sum(1 + int(1.06 * ems(line, scale) / max(width * 1.061, 1)) for line in text.split("\n"))
