"""Running headers and footers, by what repeats from page to page."""

import re
from collections import defaultdict
from typing import NamedTuple

from pdflake.layout.patterns import CAPTION, PAGE_NUMBER
from pdflake.model import Block, Page

# Repeats are sought within this share of the page from an edge, and among this many blocks there.
MARGIN = 0.18
MOST_BLOCKS = 6
# Copies lie within this many points of the same depth.
DRIFT = 5.0
# Copies are this many pages apart at most, so that odd and even pages may differ and one may be missing.
PAGE_STEP = 4
# A text repeats if it is on this many such pages, or on every page of a shorter document.
REPEATS = 3
LONGEST = 200  # characters

_NUMBER = re.compile(r"\d+")


class Spot(NamedTuple):
    page: int
    depth: float
    block: Block


def label_furniture(pages: list[Page], body_size: float) -> None:
    """Add to what each page showed by itself, and give back to the body what the other pages do not bear out."""
    printed = [page for page in pages if page.blocks]
    if len(printed) < 2:
        return
    edges = [(on_top, _outermost(page, on_top)) for page in printed for on_top in (True, False)]
    alike = defaultdict(list)
    for on_top, spots in edges:
        for spot in spots:
            alike[on_top, _NUMBER.sub("#", "".join(spot.block.text.split()))].append(spot)
    repeated = {id(spot.block) for spots in alike.values() for spot in _repeats(spots, len(printed))}

    slots: dict[tuple[bool, int], set[int]] = defaultdict(set)
    for on_top, spots in edges:
        for spot in spots:
            if spot.block.kind in ("header", "footer"):
                slots[on_top, round(spot.depth / DRIFT)].add(spot.page)
    for on_top, spots in edges:
        wall = float("inf")  # furniture lies outside all of the body
        for spot in spots:
            block = spot.block
            if block.kind not in ("header", "footer"):
                if id(block) in repeated and spot.depth < wall + DRIFT:
                    block.kind, block.level = "header" if on_top else "footer", None
                else:
                    wall = min(wall, spot.depth)
            elif len(printed) >= REPEATS and id(block) not in repeated and not PAGE_NUMBER.fullmatch(block.text):
                at = round(spot.depth / DRIFT)
                held = max(len(slots[on_top, near]) for near in (at - 1, at, at + 1))
                if held < max(2, len(printed) / 4) and block.size > 0.95 * body_size:
                    block.kind = "heading" if block.bold or block.size > 1.15 * body_size else "paragraph"


def _outermost(page: Page, on_top: bool) -> list[Spot]:
    """The blocks near one edge, from the edge inwards, as far as the first table."""
    spots = []
    for block in page.blocks:
        near, far = (block.box.y0, block.box.y1) if on_top else (page.height - block.box.y1, page.height - block.box.y0)
        if block.table or (far < MARGIN * page.height and block.text and block.kind != "watermark"):
            spots.append(Spot(page.number, near, block))
    spots.sort(key=lambda spot: spot.depth)
    tables = [index for index, spot in enumerate(spots) if spot.block.table]
    return spots[: min([MOST_BLOCKS, *tables])]


def _repeats(spots: list[Spot], page_count: int) -> list[Spot]:
    """Those of `spots`, which have one wording and are in page order, that recur in one place on nearby pages."""
    text = spots[0].block.text
    if len(spots) < 2 or len(text) > LONGEST or CAPTION.match(text):
        return []
    chains: list[list[Spot]] = []
    for spot in spots:
        for chain in chains[-MOST_BLOCKS:]:
            last = chain[-1]
            if (
                0 < spot.page - last.page <= PAGE_STEP
                and abs(spot.depth - last.depth) < DRIFT
                and _counts_pages(last, spot)
            ):
                chain.append(spot)
                break
        else:
            chains.append([spot])
    return [spot for chain in chains if len(chain) >= min(REPEATS, page_count) for spot in chain]


def _counts_pages(a: Spot, b: Spot) -> bool:
    """Whether each number in the two is the same, or goes up with the pages. A row of figures does neither."""
    pairs = zip(_NUMBER.findall(a.block.text), _NUMBER.findall(b.block.text), strict=False)
    step = b.page - a.page
    heading = a.block.kind == b.block.kind == "heading"
    return all(x == y or (not heading and int(y[-9:]) - int(x[-9:]) in (step, 2 * step)) for x, y in pairs)
