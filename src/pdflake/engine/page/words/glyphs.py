"""Repairs to runs, glyph by glyph. They are slow, so each is made only where it is seen to be needed."""

import math
import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pdflake.core.types import TextRun

# Copies of a glyph closer than this, in font sizes, are one glyph: fake bold, an outline or a shadow.
OVERPRINT = 0.14

COMBINING = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}
COMBINING |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c", "^": "\u0302", "~": "\u0303"}
# TeX draws these two signs as a letter and a ring.
RING, RINGED = "\u20dd", {"c": "©", "C": "©", "r": "®", "R": "®"}
COMBINING[RING] = RING
ACCENT = re.compile(f"[{re.escape(''.join(COMBINING))}\u0300-\u036f]")
# In font sizes: how far from its letter's baseline an accent is drawn.
ACCENT_SHIFT = 0.55
DOTTED = str.maketrans("ıȷ", "ij")


def without_overprints(runs: list[TextRun]) -> list[TextRun]:
    """The runs with one copy of each glyph that is drawn several times in one place."""
    seen: dict[tuple[str, int, int, int], list[tuple[float, float]]] = defaultdict(list)
    kept = []
    for run in sorted(runs, key=lambda run: (-len(run.text.strip()), run.origins[0], run.text, run.font)):
        scale = round(math.log2(max(run.size, 1)))
        cell = 2.0**scale
        fresh = []
        for index, (char, (x, y), box) in enumerate(zip(run.text, run.origins, run.boxes, strict=True)):
            reach = min(OVERPRINT * run.size, (box[2] - box[0]) / 2, (box[3] - box[1]) / 2)
            cells = {(int((x + dx) // cell), int((y + dy) // cell)) for dx in (-reach, reach) for dy in (-reach, reach)}
            near = [point for at in cells for point in seen.get((char, scale, *at), ())]
            if char == " " or not any(abs(x - u) < reach and abs(y - v) < reach for u, v in near):
                fresh.append(index)
                if char != " " and reach > 0:
                    seen[char, scale, int(x // cell), int(y // cell)].append((x, y))
        if fresh:
            kept.append(_picked(run, fresh, run.text))
    return kept


def with_accents_placed(runs: list[TextRun]) -> list[TextRun]:
    """TeX prints an accent as a glyph of its own, over its letter and raised for a capital. The two become one."""
    if not ACCENT.search("".join([run.text for run in runs])):
        return runs
    by_base = sorted((run for run in runs if not run.angle), key=_base)
    chars: dict[int, list[str]] = {}
    for run in by_base:
        for match in ACCENT.finditer(run.text):
            # A combining accent is loose only if it opens its run.
            if match[0] in COMBINING or not match.start():
                _place(run, match.start(), by_base, chars)
    placed = [_respelled(run, chars[id(run)]) if id(run) in chars else run for run in runs]
    return [run for run in placed if run.text]


def _place(run: TextRun, at: int, by_base: list[TextRun], chars: dict[int, list[str]]) -> None:
    """Move one accent to its letter. `chars` holds the new spelling of each run that has changed."""
    low, high = (bisect(by_base, _base(run) + side * ACCENT_SHIFT * run.size, key=_base) for side in (-1, 1))
    accent = COMBINING.get(run.text[at], run.text[at])
    for other, index in _glyphs_under(run, at, by_base[low:high]):
        text = chars.get(id(other)) or list(other.text)
        letter = unicodedata.normalize("NFC", text[index].translate(DOTTED) + accent)
        letter = RINGED.get(text[index], letter) if accent == RING else letter
        if len(letter) == 1 and (letter.isalpha() or accent == RING):
            text[index], chars[id(other)] = letter, text
            chars.setdefault(id(run), list(run.text))[at] = ""
            return


def parts_of(run: TextRun, *, without: Collection[int]) -> list[TextRun]:
    """What is left of a run when the glyphs at some indexes are taken out."""
    if not without:
        return [run]
    groups = groupby(range(len(run.text)), lambda index: index in without)
    return [_picked(run, list(indexes), run.text) for is_out, indexes in groups if not is_out]


def _base(run: TextRun) -> float:
    return run.origins[0][1]


def _glyphs_under(run: TextRun, at: int, near: list[TextRun]) -> Iterator[tuple[TextRun, int]]:
    """The glyphs that an accent stands over. One of no width is drawn to the left of its place."""
    x0, _, x1, _ = run.boxes[at]
    middle = (x0 + x1) / 2 if x1 > x0 else x0 - run.size / 10
    for other in near:
        if other is run:
            indexes = [index for index in (at + 1, at - 1) if 0 <= index < len(run.text)]
        else:
            indexes = list(range(len(other.text))) if other.boxes[0][0] < middle < other.boxes[-1][2] else []
        yield from ((other, index) for index in indexes if other.boxes[index][0] < middle < other.boxes[index][2])


def _respelled(run: TextRun, chars: list[str]) -> TextRun:
    return _picked(run, [index for index, char in enumerate(chars) if char], chars)


def _picked(run: TextRun, indexes: list[int], text: Sequence[str]) -> TextRun:
    return replace(
        run,
        text="".join([text[index] for index in indexes]),
        boxes=[run.boxes[index] for index in indexes],
        origins=[run.origins[index] for index in indexes],
    )
