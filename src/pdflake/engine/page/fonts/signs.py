"""The signs in and beside numbers, judged by their shapes. Symbol fonts call a minus "2", and a bracket "ð"."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice, pairwise
from string import ascii_letters, digits

from pdflake.core.text.numbers import DASHES
from pdflake.core.types import Page, TextRun
from pdflake.engine.page.fonts.nonwords import UNDECODED
from pdflake.engine.page.fonts.shapes import likeness, most_alike
from pdflake.engine.pdf.faces import Face, Picture

SIGNS = "−–-—+±×=<>≤≥().,%/°"
# A glyph that is more like one of these than like any sign is left alone.
OTHERS = ascii_letters + digits + "•·■□*~≈≠÷¬→←↑↓[]{}|\\'\"^_:;†‡§«»‹›"
# What stands in for a sign: a code with no meaning, or one of the first 256 characters that is no dash.
STAND_IN = re.compile(f"{UNDECODED.pattern}|[!-,.-^`-~¡-¬®°-ÿ]")
NUMBER_START = re.compile(r" ?[.,$€£]?\d")
LOST_SIGN = re.compile(rf"({UNDECODED.pattern})[.,$€£]?\d")
# In likeness: a sign is at least this like its own kind, and this much more than like a character that it is not.
ALIKE, LEAD = 0.75, 0.3
SIGN_FONT_CHARS = 24  # different ones; a font with more is not there for its signs alone
WORD = re.compile(r"\w{3}")
SAMPLE, SAMPLE_PAGES = 200, 4  # characters of a page, and pages, that show what a font is for
REACH = 1.6  # font sizes from the start of a sign to that of its number
HYPHEN, EM_DASH = 0.4, 0.85  # ems; a hyphen is narrower than the first, and an em dash wider than the second
MINUS_FILL = 0.9  # of its advance; a minus has room at its sides, and a dash has none


def possible_signs(pages: list[Page], texts: Mapping[str, Mapping[int, str]]) -> dict[str, dict[str, int]]:
    """By font, the characters that are placed as a sign is, each with a page that has it.

    `texts` has the text of each font, by page.
    """
    found: dict[str, dict[str, int]] = defaultdict(dict)
    sign_fonts = {name for name, by_page in texts.items() if _is_sign_font(by_page)}
    for name, by_page in texts.items():
        for number, text in by_page.items():
            for char in LOST_SIGN.findall(text) if UNDECODED.search(text) else ():
                found[name].setdefault(char, number)
            if name in sign_fonts and len(chars := set(words := text.split())) == 1 < len(words):
                found[name].setdefault(chars.pop(), number)  # signs may be drawn apart from their numbers
    for page in pages:
        for run, following in pairwise(page.drawing.runs):
            if len(run.text) <= 2 and NUMBER_START.match(following.text) and (char := run.text.strip()[-1:]):
                is_odd = run.font in sign_fonts or not (char.isascii() and char.isprintable())
                if is_odd and char not in found[run.font] and _leads(run, following):
                    found[run.font][char] = page.number
    kept = {name: {char: at for char, at in its.items() if STAND_IN.fullmatch(char)} for name, its in found.items()}
    return {name: its for name, its in kept.items() if its}


def _is_sign_font(by_page: Mapping[int, str]) -> bool:
    """Whether a font prints few different characters, and no word."""
    sample = " ".join(text[:SAMPLE] for text in islice(by_page.values(), SAMPLE_PAGES))
    return len(set(sample)) <= SIGN_FONT_CHARS and not WORD.search(sample)


def _leads(run: TextRun, number: TextRun) -> bool:
    """Whether a run stands right before a number in another font, and is no footnote mark."""
    (x, y), (next_x, next_y) = run.origins[-1], number.origins[0]
    is_near = math.hypot(next_x - x, next_y - y) < REACH * number.size
    return run.font != number.font and run.size > 0.8 * number.size and is_near


def true_signs(face: Face, claims: Mapping[int, str]) -> dict[int, str]:
    """The sign that each glyph plainly is, for those that the file says are something else."""
    if face.substitute:
        return {}
    pictures = {gid: face.picture(gid) for gid, text in claims.items() if gid > 0 and STAND_IN.fullmatch(text)}
    return {gid: sign for gid, picture in pictures.items() if picture and (sign := _sign(picture, claims[gid]))}


def _sign(picture: Picture, claim: str) -> str | None:
    claimed = 0.0 if UNDECODED.match(claim) else likeness(picture, claim) or 0.0
    if claimed > 1 - LEAD:
        return None
    ((sign, alike),) = most_alike(picture, SIGNS, 1).items()
    if alike < max(ALIKE, claimed + LEAD) or alike < max(most_alike(picture, OTHERS, 1).values()):
        return None
    return _dash(picture) if sign in DASHES else sign


def _dash(picture: Picture) -> str:
    if not HYPHEN <= picture.width <= EM_DASH:
        return "-" if picture.width < HYPHEN else "—"
    return "−" if picture.width < MINUS_FILL * picture.advance else "–"
