"""Repairs to runs, glyph by glyph. They are slow, so each is made only where it is seen to be needed."""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace

from pdflake.model import Run

# Copies of a glyph closer than this, in font sizes, are one glyph: fake bold, an outline or a shadow.
OVERPRINT = 0.14

COMBINING = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}
COMBINING |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
ACCENT = re.compile(f"[{''.join(COMBINING)}]")


def without_overprints(runs: list[Run]) -> list[Run]:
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


def with_accents_placed(run: Run) -> Run:
    """TeX prints an accent as a glyph of its own, over its letter. The two become one character."""
    chars, keep = list(run.text), set(range(len(run.text)))
    for match in ACCENT.finditer(run.text):
        at = match.start()
        middle = (run.boxes[at][0] + run.boxes[at][2]) / 2
        for other in (at + 1, at - 1):
            if other in keep and run.boxes[other][0] < middle < run.boxes[other][2]:
                letter = unicodedata.normalize("NFC", chars[other].replace("ı", "i") + COMBINING[match[0]])
                if len(letter) == 1:
                    chars[other] = letter
                    keep.discard(at)
                    break
    return _picked(run, sorted(keep), "".join(chars))


def _picked(run: Run, indexes: list[int], text: str) -> Run:
    return replace(
        run,
        text="".join([text[index] for index in indexes]),
        boxes=[run.boxes[index] for index in indexes],
        origins=[run.origins[index] for index in indexes],
    )
