"""Whether glyphs look like the characters that they are said to be. It needs no OCR engine."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from string import digits

import numpy as np
from numpy.typing import NDArray

from pdflake.engine.page.fonts.letters import FALSE_LIGATURES
from pdflake.engine.page.fonts.nonwords import UNDECODED
from pdflake.engine.pdf.faces import BASELINE, EM, Face, Picture, known_pictures

Shape = NDArray[np.float32]

GRID = 14  # cells a side: enough to tell Chinese characters apart, and too few to show a typeface's details
BLUR = 0.8  # cells
MIN_ASPECT = 0.4  # a thinner glyph is not stretched to fill the grid
PLACE_WEIGHT = 0.6  # likeness lost for each em by which top, bottom and width differ
# A glyph fits a character if at most one of these others is more like it. One in eight would, by chance.
RIVALS = {False: "aeghkmrstxAEHKS47,", True: "的国司为年在资理量上业会公务期大"}
RIVALS_AHEAD = 1
FIT_SHARE = 0.55  # of a font's glyphs; a true map fits nine in ten
INK_SAMPLE, MAX_SPACES = 10, 2  # glyphs; a font has a space or two among its most used
# In likeness: a digit is at least this like its own kind, and this much more than like a character that it is not.
DIGIT_ALIKE, DIGIT_LEAD = 0.7, 0.15
FALSE_DIGITS = 3  # fewer may be an odd O, l or S
MIN_GROUP = 5  # digits or letters that are enough to be judged apart from the rest


def likeness(picture: Picture, char: str) -> float | None:
    """Up to 1; None for a character that no known typeface has."""
    known = _known(char)
    return None if known is None else float(_compare(_shape(picture), known).max())


def most_alike(picture: Picture, chars: str, count: int) -> dict[str, float]:
    """The `count` of `chars` that the glyph is most like, best first, with their likeness."""
    found = _likenesses(_shape(picture), chars)
    return {chars[index]: float(found[index]) for index in np.argsort(-found, kind="stable")[:count]}


def fits(face: Face, claims: Mapping[int, str], limit: int) -> dict[int, bool]:
    """For up to `limit` glyphs that can be judged, whether each looks like the text that is claimed for it."""
    verdicts: dict[int, bool] = {}
    if is_inkless(face, claims):
        return verdicts
    for gid, text in claims.items():
        if len(verdicts) >= limit:
            break
        if len(text) != 1 or UNDECODED.match(text) or _changes_shape(text):
            continue
        picture = face.picture(gid)
        if picture is None or text.isspace():
            if (picture is None) != text.isspace() and gid:
                verdicts[gid] = False
        elif (known := _known(text)) is not None:
            shape = _shape(picture)
            rivals = _likenesses(shape, RIVALS["\u2e80" <= text <= "\ud7a3"])
            ahead = rivals > _compare(shape, known).max() + 1e-4
            verdicts[gid] = int(ahead.sum()) <= RIVALS_AHEAD
    return verdicts


def verified(face: Face, claims: Mapping[int, str], limit: int = 120) -> dict[int, str]:
    """The claims that hold: all or none of the digits, of the Latin letters, and of the rest."""
    groups: dict[int, dict[int, str]] = defaultdict(dict)
    for gid, text in claims.items():
        if not is_lost(face, gid, text):
            groups[0 if text.isdecimal() else 1 if text.isascii() else 2][gid] = text
    verdicts = {kind: list(fits(face, group, limit // 3).values()) for kind, group in groups.items()}
    every = [verdict for group in verdicts.values() for verdict in group]
    if sum(every) < FIT_SHARE * len(every):
        return {}
    return {
        gid: text
        for kind, group in groups.items()
        if len(verdicts[kind]) < MIN_GROUP or sum(verdicts[kind]) >= FIT_SHARE * len(verdicts[kind])
        for gid, text in group.items()
    }


def false_digits(face: Face, claims: Mapping[int, str]) -> set[int]:
    """The glyphs that look like digits and are said to be something else, if there are enough to be no accident."""
    found = set()
    for gid, text in () if face.substitute else claims.items():
        is_undecoded = bool(UNDECODED.match(text))
        if (is_undecoded or (len(text) == 1 and text < "\u0100" and not text.isdigit())) and (
            shown := face.picture(gid)
        ):
            claimed = 0.0 if is_undecoded else likeness(shown, text) or 0.0
            if _likenesses(_shape(shown), digits).max() > max(DIGIT_ALIKE, claimed + DIGIT_LEAD):
                found.add(gid)
    return found if len(found) >= FALSE_DIGITS else set()


def is_inkless(face: Face, gids: Iterable[int]) -> bool:
    """Whether a font draws nothing, as an overlay's or a damaged one does. Its empty glyphs are then no spaces."""
    blank = [face.picture(gid) is None for gid in islice(gids, INK_SAMPLE)]
    return sum(blank) > max(MAX_SPACES, len(blank) / 2)


def is_lost(face: Face, gid: int, text: str) -> bool:
    """Whether `text` says nothing of what the glyph means."""
    return bool(UNDECODED.search(text)) or (text in FALSE_LIGATURES and not fits(face, {gid: text}, 1).get(gid))


def _changes_shape(char: str) -> bool:
    """Marks, and the scripts of the Middle East and South Asia, whose glyphs depend on their neighbours."""
    return "\u0590" <= char <= "\u109f" or "\ufb1d" <= char <= "\ufeff" or unicodedata.category(char) in ("Mn", "Cf")


def _compare(shape: Shape, known: Shape) -> Shape:
    return known[:, 3:] @ shape[3:] - PLACE_WEIGHT * np.abs(known[:, :3] - shape[:3]).sum(1)


@functools.lru_cache(maxsize=8192)
def _known(char: str) -> Shape | None:
    pictures = known_pictures(char)
    return np.stack([_shape(picture) for picture in pictures]) if pictures else None


def _likenesses(shape: Shape, chars: str) -> Shape:
    shapes, starts = _stack(chars)
    return np.maximum.reduceat(_compare(shape, shapes), starts)


@functools.cache
def _stack(chars: str) -> tuple[Shape, list[int]]:
    """The shapes of all these characters in one array, and the row at which those of each start."""
    shapes = [np.zeros((1, 3 + GRID**2), np.float32) if (known := _known(char)) is None else known for char in chars]
    return np.concatenate(shapes), np.cumsum([0, *map(len, shapes[:-1])]).tolist()


def _shape(picture: Picture) -> Shape:
    """Top, bottom and width, then the blurred ink as a unit vector."""
    ink = picture.ink[round(BASELINE - picture.top * EM) : round(BASELINE - picture.bottom * EM)]
    height, width = ink.shape
    least = round(MIN_ASPECT * max(height, width))
    grid = (_blur(height, max(height, least)) @ ink @ _blur(width, max(width, least)).T).ravel()
    grid -= grid.mean()
    grid /= np.linalg.norm(grid) + 1e-6
    return np.concatenate(([picture.top, picture.bottom, picture.width], grid), dtype=np.float32)


@functools.cache
def _blur(pixels: int, span: int) -> Shape:
    """Weights from `pixels`, centred in `span`, to the cells of the grid, which has an empty cell at either end."""
    places = (np.arange(pixels) + 0.5 - pixels / 2) / span * (GRID - 2) + GRID / 2
    return np.exp(-0.5 * ((np.arange(GRID)[:, None] + 0.5 - places) / BLUR) ** 2).astype(np.float32)
