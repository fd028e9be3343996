"""The probability that a page's text is whole and in the right order, from the signs that it is not."""

import math
from itertools import combinations, pairwise

from pdflake.core.types import FURNITURE, Block, Box
from pdflake.engine.layout.patterns import ends_sentence
from pdflake.engine.models.store import load_weights

MODEL = "text_confidence"
# In characters: a shorter paragraph is a label, which need not begin or end as a sentence does.
PROSE = 100
# Overlaps are counted among no more blocks than this, to keep dense pages quick.
MOST_BLOCKS = 60
# Blocks overlap if they share this much of the smaller.
OVERLAP = 0.2


def page_confidence(blocks: list[Block]) -> float:
    model = load_weights(MODEL)
    odds = float(model["bias"]) + sum(a * b for a, b in zip(model["weights"].tolist(), evidence(blocks), strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)


def evidence(blocks: list[Block]) -> list[float]:
    """Logarithms of the counts of paragraphs that are headless, tailless and both, of moves up the page, of overlaps,
    and of the text in figures."""
    body = [block for block in blocks if block.kind not in FURNITURE and block.kind != "footnote"]
    prose = [block for block in body if block.kind == "paragraph" and len(block.text) > PROSE]
    boxes = [block.box for block in body if block.kind != "figure"][:MOST_BLOCKS]
    climbs = sum(b.box.y1 <= a.box.y0 or b.box.x0 >= a.box.x1 for a, b in pairwise(body))
    headless = {id(block) for block in prose if block.text[0].islower() and block is not body[0]}
    tailless = {id(block) for block in prose if not ends_sentence(block.text) and block is not body[-1]}
    counts = (
        len(headless),
        len(tailless),
        len(headless & tailless),
        climbs,
        _overlaps(boxes) if climbs else 0,
        sum(len(block.text) for block in body if block.kind == "figure") / PROSE,
    )
    return [math.log1p(count) for count in counts]


def _overlaps(boxes: list[Box]) -> int:
    level = [(a, b) for a, b in combinations(boxes, 2) if a[1] < b[3] and b[1] < a[3]]
    return sum(a.overlap(b) > OVERLAP * min(a.area, b.area) for a, b in level)
