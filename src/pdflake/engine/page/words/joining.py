"""Joining the pieces of a word: across a change of font, between spaced letters, and to its superscripts."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import DROP_CAPITAL, is_cjk
from pdflake.engine.page.words.pieces import CJK_GAP, WORD_GAP, Piece, Pieces

# All in font sizes.
# How near and how far a superscript or subscript may be from the baseline, and how large it may be.
LEAST_SHIFT = 0.07
SCRIPT_SHIFT = 0.6
SCRIPT_SIZE = 0.9
# A space character that leaves a gap smaller than this is hidden under a glyph, as after many ligatures.
HIDDEN_SPACE = 0.02
# Pieces of one word overlap by no more than this.
KERNING = 0.45
# Letters spaced more widely than this are not one word. It takes this many letters to tell spacing from short words.
LETTER_SPACING = 0.75
SPACED_LETTERS = 4
# With more pairs of pieces than this to compare, it takes less memory to look at each piece in turn.
MOST_PAIRS = 500_000

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ENDS_IN_NUMBER = re.compile(r"[\d⁰¹²³⁴-⁹][.,⁻]?$")
_SCRIPT_NUMBER = re.compile(r"[-−–+(]?\d[\d,)–-]*|[-−–]")
# The last three characters of a word, and a superscript that is the power of a unit or the charge of an ion.
_POWER = re.compile(r".(?:[\W\d][mм]|[ckmкс][mм])[23]|...\d[+−]")
_BY_PLACE = attrgetter("start", "base", "end", "text", "size")


def may_join(pieces: Pieces) -> Array:
    """Whether each piece and the next are near enough for `joined` to look at them."""
    gap = pieces.gap / np.maximum(pieces.size[1:], pieces.size[:-1])
    near = gap <= np.where(pieces.before_space[:-1] | pieces.after_space[1:], HIDDEN_SPACE, CJK_GAP)
    short = pieces.stop - pieces.first <= 2
    spaced = short[1:] & short[:-1] & (gap < 2 * LETTER_SPACING)
    middles = spaced[:-2] & spaced[1:-1] & spaced[2:]  # of the three gaps among SPACED_LETTERS pieces
    for shift in range(3) if middles.any() else ():
        near[shift : shift + len(middles)] |= middles
    return np.asarray(near)


def may_take_scripts(pieces: Pieces) -> Array:
    """Whether each piece touches one on another baseline, so that `with_scripts` must look at it."""
    found = np.zeros(len(pieces), bool)
    by_start = np.argsort(pieces.start)
    heads, tails = by_start[pieces.after_space[by_start] == 0], np.flatnonzero(pieces.before_space == 0)
    start, end, reach = pieces.start[heads], pieces.end[tails], pieces.size.max()
    low, high = np.searchsorted(start, end - KERNING * reach), np.searchsorted(start, end + WORD_GAP * reach, "right")
    counts = high - low
    if counts.sum() > MOST_PAIRS:
        return ~found
    last = np.repeat(tails, counts)
    piece = heads[np.arange(len(last)) + np.repeat(high - counts.cumsum(), counts)]
    size = np.maximum(pieces.size[last], pieces.size[piece])
    gap, rise = (pieces.start[piece] - pieces.end[last]) / size, (pieces.base[last] - pieces.base[piece]) / size
    touch = (abs(rise) <= SCRIPT_SHIFT) & (gap > -KERNING) & (gap <= WORD_GAP) & (pieces.row[last] != pieces.row[piece])
    found[last[touch]] = found[piece[touch]] = True
    return found


def joined(row: list[Piece]) -> list[Piece]:
    """`row` is pieces on one baseline, from left to right."""
    if len(row) == 1:
        return row
    spacing = _letter_spacing(row) if len(row) >= SPACED_LETTERS else {}
    words = [row[0]]
    for index in range(1, len(row)):
        last, piece = words[-1], row[index]
        gap = (piece.start - last.end) / max(piece.size, last.size)
        if index in spacing:
            touches = gap < spacing[index]
        elif gap > CJK_GAP or (piece.size != last.size and (_is_script(last, piece) or _is_drop_capital(last, piece))):
            touches = False
        elif last.before_space or piece.after_space:
            touches = abs(gap) < HIDDEN_SPACE and piece.text[0].islower()
        else:
            touches = -KERNING < gap <= WORD_GAP or (gap > 0 and is_cjk(piece.text[0]) and is_cjk(last.text[-1]))
        if touches:
            _extend(last, piece, piece.text)
        else:
            words.append(piece)
    return words


def _is_drop_capital(last: Piece, piece: Piece) -> bool:
    return last.size > DROP_CAPITAL * piece.size and len(last.text) <= 2 and piece.text[0].isalpha()


def _letter_spacing(row: list[Piece]) -> dict[int, float]:
    """For the pieces of letter-spaced text, by index: the widest gap before each that is not a space."""
    limits: dict[int, float] = {}
    for first, stop in _short_chains(row):
        chain = row[first:stop]
        usual = median((b.start - a.end) / b.size for a, b in pairwise(chain))
        if 0 < usual < LETTER_SPACING and _is_spelled_out(chain):
            limits |= {first + at: usual + WORD_GAP for at in _inside_words(chain)}
    return limits


def _short_chains(row: list[Piece]) -> Iterator[tuple[int, int]]:
    """Where several pieces of a character or two stand near one another."""
    first = 0
    for stop, piece in enumerate(row):
        short = len(piece.text) <= 2 and piece.text < "\u0590"
        if short and (stop == first or piece.start - row[stop - 1].end < 2 * LETTER_SPACING * piece.size):
            continue
        if stop - first >= SPACED_LETTERS:
            yield first, stop
        first = stop if short else stop + 1
    if len(row) - first >= SPACED_LETTERS:
        yield first, len(row)


def _is_spelled_out(chain: list[Piece]) -> bool:
    letters = sum(len(link.text) == 1 and link.text.isalpha() for link in chain)
    return letters >= 0.7 * len(chain) and len({link.run.font for link in chain}) == 1


def _inside_words(chain: list[Piece]) -> list[int]:
    """The pieces that may go on from the one before. Past a typed space, only those of a title in capitals do."""
    typed = [a.before_space or b.after_space for a, b in pairwise(chain)]
    title = all(typed) and len(chain) > SPACED_LETTERS and "".join(link.text for link in chain).isupper()
    return [at for at, space in enumerate(typed, 1) if title or not space]


def _extend(last: Piece, piece: Piece, text: str) -> None:
    if last.glyphs or piece.glyphs:
        last.glyphs = last.glyphs or list(last.text)
        last.glyphs += piece.glyphs or text
    if len(text) > len(last.text) and piece.size >= last.size:
        last.run, last.size, last.base = piece.run, piece.size, piece.base
    last.text += text
    last.end, last.before_space = max(last.end, piece.end), piece.before_space


def with_scripts(pieces: list[Piece], band: float) -> list[Piece]:
    """Join superscripts and subscripts to their words. Next to a number they become digits of their own kind.

    `band` is the usual font size.
    """
    latest: dict[int, Piece] = {}  # the piece furthest right so far, in each band of baselines
    kept = []
    for piece in sorted(pieces, key=_BY_PLACE):
        at = int(piece.base // band)
        for last in () if piece.after_space else (latest.get(at), latest.get(at + 1), latest.get(at - 1)):
            if last and piece.start - last.end < last.size and (text := _attached(last, piece)):
                _extend(last, piece, text)
                break
        else:
            latest[at] = piece
            kept.append(piece)
    return kept


def _is_script(last: Piece, piece: Piece) -> bool:
    """Whether `piece` is smaller than `last` and off its baseline. Small capitals are on it."""
    return piece.size < SCRIPT_SIZE * last.size and abs(last.base - piece.base) > LEAST_SHIFT * last.size


def _attached(last: Piece, piece: Piece) -> str | None:
    """What `piece` adds to the word `last`, if it is part of it."""
    size = max(last.size, piece.size)
    rise = (last.base - piece.base) / size
    touches = abs(rise) <= SCRIPT_SHIFT and -KERNING < (piece.start - last.end) / size <= WORD_GAP
    if last.before_space or not touches or _is_drop_capital(last, piece):
        return None
    if _is_script(piece, last) and last.base < piece.base:
        return None  # a footnote's mark stands apart from its first word
    if _is_script(piece, last):
        return piece.text if piece.text[0] in ".,;:)]" else None
    if not _is_script(last, piece):
        return piece.text if abs(rise) < SCRIPT_SHIFT / 2 else None
    return _as_script(last, piece, rise)


def _as_script(last: Piece, piece: Piece, rise: float) -> str | None:
    """What a superscript or subscript adds to its word."""
    if piece.text[0].isalpha() and last.text[-1].isalpha() and (rise < 0 or (len(last.text) == 1 and last.run.italic)):
        return None  # a symbol and its index would read as a word that was never printed
    is_power = rise > 0 and _POWER.fullmatch(last.text[-3:].rjust(3) + piece.text)
    if is_power or (_ENDS_IN_NUMBER.search(last.text) and _SCRIPT_NUMBER.fullmatch(piece.text)):
        return piece.text.translate(_RAISED if rise > 0 else _LOWERED)
    return piece.text
