"""Joining the fragments of a word: across a change of font, between spaced letters, and to its superscripts."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import DROP_CAPITAL, is_cjk
from pdflake.engine.page.words.fragments import CJK_GAP, WORD_GAP, Fragment, Fragments

# All in font sizes.
# How near and how far a superscript or subscript may be from the baseline, and how large it may be.
LEAST_SHIFT = 0.07
SCRIPT_SHIFT = 0.6
SCRIPT_SIZE = 0.9
# A space character that leaves a gap smaller than this is hidden under a glyph, as after many ligatures.
HIDDEN_SPACE = 0.02
# Fragments of one word overlap by no more than this.
KERNING = 0.45
# Letters spaced more widely than this are not one word. It takes this many letters to tell spacing from short words.
LETTER_SPACING = 0.75
SPACED_LETTERS = 4
# With more pairs of fragments than this to compare, it takes less memory to look at each fragment in turn.
MOST_PAIRS = 500_000

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ENDS_IN_NUMBER = re.compile(r"[\d⁰¹²³⁴-⁹][.,⁻]?$")
_SCRIPT_NUMBER = re.compile(r"[-−–+(]?\d[\d,)–-]*|[-−–]")
# The last three characters of a word, and a superscript that is the power of a unit or the charge of an ion.
_POWER = re.compile(r".(?:[\W\d][mм]|[ckmкс][mм])[23]|...\d[+−]")
_BY_PLACE = attrgetter("start", "base", "end", "text", "size")


def may_join(fragments: Fragments) -> Array:
    """Whether each fragment and the next are near enough for `joined` to look at them."""
    gap = fragments.gap / np.maximum(fragments.size[1:], fragments.size[:-1])
    near = gap <= np.where(fragments.before_space[:-1] | fragments.after_space[1:], HIDDEN_SPACE, CJK_GAP)
    short = fragments.stop - fragments.first <= 2
    spaced = short[1:] & short[:-1] & (gap < 2 * LETTER_SPACING)
    middles = spaced[:-2] & spaced[1:-1] & spaced[2:]  # of the three gaps among SPACED_LETTERS fragments
    for shift in range(3) if middles.any() else ():
        near[shift : shift + len(middles)] |= middles
    return np.asarray(near)


def may_take_scripts(fragments: Fragments) -> Array:
    """Whether each fragment touches one on another baseline, so that `with_scripts` must look at it."""
    found = np.zeros(len(fragments), bool)
    by_start = np.argsort(fragments.start)
    heads, tails = by_start[fragments.after_space[by_start] == 0], np.flatnonzero(fragments.before_space == 0)
    start, end, reach = fragments.start[heads], fragments.end[tails], fragments.size.max()
    low, high = np.searchsorted(start, end - KERNING * reach), np.searchsorted(start, end + WORD_GAP * reach, "right")
    counts = high - low
    if counts.sum() > MOST_PAIRS:
        return ~found
    last = np.repeat(tails, counts)
    fragment = heads[np.arange(len(last)) + np.repeat(high - counts.cumsum(), counts)]
    size = np.maximum(fragments.size[last], fragments.size[fragment])
    gap, rise = (
        (fragments.start[fragment] - fragments.end[last]) / size,
        (fragments.base[last] - fragments.base[fragment]) / size,
    )
    touch = (
        (abs(rise) <= SCRIPT_SHIFT)
        & (gap > -KERNING)
        & (gap <= WORD_GAP)
        & (fragments.row[last] != fragments.row[fragment])
    )
    found[last[touch]] = found[fragment[touch]] = True
    return found


def joined(row: list[Fragment]) -> list[Fragment]:
    """`row` is fragments on one baseline, from left to right."""
    if len(row) == 1:
        return row
    spacing = _letter_spacing(row) if len(row) >= SPACED_LETTERS else {}
    words = [row[0]]
    for index in range(1, len(row)):
        last, fragment = words[-1], row[index]
        gap = (fragment.start - last.end) / max(fragment.size, last.size)
        if index in spacing:
            touches = gap < spacing[index]
        elif gap > CJK_GAP or (
            fragment.size != last.size and (_is_script(last, fragment) or _is_drop_capital(last, fragment))
        ):
            touches = False
        elif last.before_space or fragment.after_space:
            touches = abs(gap) < HIDDEN_SPACE and fragment.text[0].islower()
        else:
            touches = -KERNING < gap <= WORD_GAP or (gap > 0 and is_cjk(fragment.text[0]) and is_cjk(last.text[-1]))
        if touches:
            _extend(last, fragment, fragment.text)
        else:
            words.append(fragment)
    return words


def _is_drop_capital(last: Fragment, fragment: Fragment) -> bool:
    return last.size > DROP_CAPITAL * fragment.size and len(last.text) <= 2 and fragment.text[0].isalpha()


def _letter_spacing(row: list[Fragment]) -> dict[int, float]:
    """For the fragments of letter-spaced text, by index: the widest gap before each that is not a space."""
    limits: dict[int, float] = {}
    for first, stop in _short_chains(row):
        chain = row[first:stop]
        usual = median((b.start - a.end) / b.size for a, b in pairwise(chain))
        if 0 < usual < LETTER_SPACING and _is_spelled_out(chain):
            limits |= {first + at: usual + WORD_GAP for at in _inside_words(chain)}
    return limits


def _short_chains(row: list[Fragment]) -> Iterator[tuple[int, int]]:
    """Where several fragments of a character or two stand near one another."""
    first = 0
    for stop, fragment in enumerate(row):
        short = len(fragment.text) <= 2 and fragment.text < "\u0590"
        if short and (stop == first or fragment.start - row[stop - 1].end < 2 * LETTER_SPACING * fragment.size):
            continue
        if stop - first >= SPACED_LETTERS:
            yield first, stop
        first = stop if short else stop + 1
    if len(row) - first >= SPACED_LETTERS:
        yield first, len(row)


def _is_spelled_out(chain: list[Fragment]) -> bool:
    letters = sum(len(link.text) == 1 and link.text.isalpha() for link in chain)
    return letters >= 0.7 * len(chain) and len({link.run.font for link in chain}) == 1


def _inside_words(chain: list[Fragment]) -> list[int]:
    """The fragments that may go on from the one before. Past a typed space, only those of a title in capitals do."""
    typed = [a.before_space or b.after_space for a, b in pairwise(chain)]
    title = all(typed) and len(chain) > SPACED_LETTERS and "".join(link.text for link in chain).isupper()
    return [at for at, space in enumerate(typed, 1) if title or not space]


def _extend(last: Fragment, fragment: Fragment, text: str) -> None:
    if last.glyphs or fragment.glyphs:
        last.glyphs = last.glyphs or list(last.text)
        last.glyphs += fragment.glyphs or text
    if len(text) > len(last.text) and fragment.size >= last.size:
        last.run, last.size, last.base = fragment.run, fragment.size, fragment.base
    last.text += text
    last.end, last.before_space = max(last.end, fragment.end), fragment.before_space


def with_scripts(fragments: list[Fragment], band: float) -> list[Fragment]:
    """Join superscripts and subscripts to their words. Next to a number they become digits of their own kind.

    `band` is the usual font size.
    """
    latest: dict[int, Fragment] = {}  # the fragment furthest right so far, in each band of baselines
    kept = []
    for fragment in sorted(fragments, key=_BY_PLACE):
        at = int(fragment.base // band)
        for last in () if fragment.after_space else (latest.get(at), latest.get(at + 1), latest.get(at - 1)):
            if last and fragment.start - last.end < last.size and (text := _attached(last, fragment)):
                _extend(last, fragment, text)
                break
        else:
            latest[at] = fragment
            kept.append(fragment)
    return kept


def _is_script(last: Fragment, fragment: Fragment) -> bool:
    """Whether `fragment` is smaller than `last` and off its baseline. Small capitals are on it."""
    return fragment.size < SCRIPT_SIZE * last.size and abs(last.base - fragment.base) > LEAST_SHIFT * last.size


def _attached(last: Fragment, fragment: Fragment) -> str | None:
    """What `fragment` adds to the word `last`, if it is part of it."""
    size = max(last.size, fragment.size)
    rise = (last.base - fragment.base) / size
    touches = abs(rise) <= SCRIPT_SHIFT and -KERNING < (fragment.start - last.end) / size <= WORD_GAP
    if last.before_space or not touches or _is_drop_capital(last, fragment):
        return None
    if _is_script(fragment, last) and last.base < fragment.base:
        return None  # a footnote's mark stands apart from its first word
    if _is_script(fragment, last):
        return fragment.text if fragment.text[0] in ".,;:)]" else None
    if not _is_script(last, fragment):
        return fragment.text if abs(rise) < SCRIPT_SHIFT / 2 else None
    return _as_script(last, fragment, rise)


def _as_script(last: Fragment, fragment: Fragment, rise: float) -> str | None:
    """What a superscript or subscript adds to its word."""
    if (
        fragment.text[0].isalpha()
        and last.text[-1].isalpha()
        and (rise < 0 or (len(last.text) == 1 and last.run.italic))
    ):
        return None  # a symbol and its index would read as a word that was never printed
    is_power = rise > 0 and _POWER.fullmatch(last.text[-3:].rjust(3) + fragment.text)
    if is_power or (_ENDS_IN_NUMBER.search(last.text) and _SCRIPT_NUMBER.fullmatch(fragment.text)):
        return fragment.text.translate(_RAISED if rise > 0 else _LOWERED)
    return fragment.text
