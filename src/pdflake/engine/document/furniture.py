"""Running headers and footers, by what repeats from page to page."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from pdflake.core.text.marks import CAPTION
from pdflake.core.types import FURNITURE, Block, Page
from pdflake.engine.layout import patterns
from pdflake.engine.layout.patterns import PAGE_NUMBER, SECTION_NUMBER, ends_sentence

# Repeats are sought within this share of the page from an edge, and among this many blocks there.
MARGIN = 0.18
MOST_BLOCKS = 6
# Copies lie within this many points of the same depth.
DRIFT = 5.0
# Copies are this many pages apart at most, so that odd and even pages may differ and one may be missing.
PAGE_STEP = 4
# A text repeats if it is on this many such pages, or on every other page of a shorter document.
REPEATS = 3
LONGEST = 200  # characters
# In font sizes: the least white space between furniture and the body.
CLEARANCE = 0.8
# Times the size of the body: a line that is larger may be a title.
TITLE = 1.05
RUNNING = ("header", "footer")

_NUMBER = re.compile(r"\d+")
_FOLIO = re.compile("[0-9]{1,4}")
# "Exhibit 3" heads a page of its own, and so goes up with the pages just as a page number does.
_LABEL = re.compile(r"\w+ \d+(?:$|[.:])")


class Spot(NamedTuple):
    page: int
    depth: float
    block: Block


def label_furniture(pages: list[Page], body_size: float) -> None:
    """Add to what each page showed by itself, and give back to the body what the other pages do not bear out."""
    printed = [page for page in pages if page.blocks]
    if len(printed) < 2:
        return
    everywhere = Counter(block.text for page in printed for block in page.blocks)
    for on_top in (True, False):
        edges = [_outermost(page, on_top) for page in printed]
        spots = [spot for edge in edges for spot in edge]
        here = Counter(spot.block.text for spot in spots)
        alike = defaultdict(list)
        for spot in spots:
            # A stock phrase of the body now and then falls at the top of several pages in a row.
            if spot.block.kind in RUNNING or everywhere[spot.block.text] < 3 * here[spot.block.text]:
                alike[_wording(spot.block)].append(spot)
        repeated = {id(spot.block) for group in alike.values() for spot in _repeats(group, len(printed))}
        repeated |= {id(spot.block) for spot in _numbered_rows(edges, body_size)}
        if len(printed) >= REPEATS:
            _give_back(spots, repeated, len(printed), body_size)
            if on_top:
                _give_back_titles(printed, spots, repeated, body_size)
        for page, edge in zip(printed, edges, strict=True):
            for spot in _running(page, edge, repeated, on_top):
                spot.block.kind, spot.block.level = "header" if on_top else "footer", None
    _label_raised_footers(printed)


def _wording(block: Block) -> str:
    return _NUMBER.sub("#", "".join(block.text.split()))


def _label_raised_footers(pages: list[Page]) -> None:
    """A web page saved as PDF has its footer right under the text, wherever that ends."""
    footers = Counter(_wording(block) for page in pages for block in page.blocks if block.kind == "footer")
    for page in pages:
        if any(block.kind == "footer" for block in page.blocks):
            continue
        last = max(page.blocks, key=lambda block: block.box.y1)
        is_text = last.kind in ("paragraph", "heading", "list_item") and len(last.text) <= LONGEST
        if is_text and footers[wording := _wording(last)] > REPEATS and any(map(str.isalpha, wording)):
            last.kind, last.level = "footer", None


def _numbered_rows(edges: list[list[Spot]], body_size: float) -> list[Spot]:
    """The outermost rows that begin or end with the page's number. Their words may change with every page."""
    rows: dict[int, list[list[Spot]]] = defaultdict(list)  # by how far the number is ahead of the page
    for edge in filter(None, edges):
        row = [spot for spot in edge if spot.depth < edge[0].depth + DRIFT]
        if all(_is_plain_line(spot.block, body_size) for spot in row):
            ends = {word for spot in row for words in [spot.block.text.split()] for word in words[:1] + words[-1:]}
            for number in filter(_FOLIO.fullmatch, ends):
                rows[int(number) - edge[0].page].append(row)
    found = []
    for group in rows.values():
        for start in range(len(group) - REPEATS + 1):
            run = group[start : start + REPEATS]
            depths = [row[0].depth for row in run]
            if run[-1][0].page - run[0][0].page <= PAGE_STEP and max(depths) - min(depths) < DRIFT:
                found += [spot for row in run for spot in row]
    return found


def _is_plain_line(block: Block, body_size: float) -> bool:
    text = block.text
    labelled = block.kind in ("caption", "footnote") or (_LABEL.fullmatch(text) and block.bold)
    return not (labelled or "\n" in text or ends_sentence(text)) and block.size < 1.1 * body_size


def _give_back(spots: list[Spot], repeated: set[int], page_count: int, body_size: float) -> None:
    """Text is not furniture if neither its words nor its place recur, unless it is the first page's small print."""
    running = [spot for spot in spots if spot.block.kind in RUNNING]
    slots: dict[int, set[int]] = defaultdict(set)
    for spot in running:
        for shift in (-1, 0, 1):
            slots[round(spot.depth / DRIFT) + shift].add(spot.page)
    for page, depth, block in running:
        if id(block) in repeated or PAGE_NUMBER.fullmatch(block.text):
            continue
        shared = len(slots[round(depth / DRIFT)])
        if block.size > 0.95 * body_size:
            if shared < max(2, page_count / 4):
                block.kind = "heading" if block.bold or block.size > 1.15 * body_size else "paragraph"
        elif shared == 1 and page > 1 and not patterns.RUNNING.search(block.text):
            block.kind = "paragraph"


def _give_back_titles(pages: list[Page], spots: list[Spot], repeated: set[int], body_size: float) -> None:
    """Each slide has its title in one place. A running head that changes is no larger than the body, or quotes it."""
    titles = [
        block
        for _, _, block in spots
        if block.kind == "header" and id(block) not in repeated and block.size > TITLE * body_size
    ]
    if titles:
        headings = {_letters(block.text) for page in pages for block in page.blocks if block.kind == "heading"}
        for block in titles:
            if len(letters := _letters(block.text)) > 1 and letters not in headings and not _is_running(block.text):
                block.kind = "heading"


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()


def _is_running(text: str) -> bool:
    return bool(PAGE_NUMBER.fullmatch(text) or patterns.RUNNING.search(text))


def _running(page: Page, edge: list[Spot], repeated: set[int], on_top: bool) -> list[Spot]:
    """The repeated blocks that lie outside all of the body, and clear of it, as the head of a table does not."""
    outer: list[Spot] = []
    wall = float("inf")
    for spot in edge:
        if spot.block.kind not in RUNNING:
            if id(spot.block) in repeated and spot.depth < wall + DRIFT:
                outer.append(spot)
            else:
                wall = min(wall, spot.depth)
    while outer:
        taken = {id(spot.block) for spot in outer}
        body = [block.box for block in page.blocks if block.kind not in FURNITURE and id(block) not in taken]
        last = outer[-1].block
        gaps = [box.y0 - last.box.y1 if on_top else last.box.y0 - box.y1 for box in body]
        if not any(-DRIFT < gap < CLEARANCE * last.size for gap in gaps):
            break
        outer.pop()
    return outer


def _outermost(page: Page, on_top: bool) -> list[Spot]:
    """The blocks near one edge, from the edge inwards, as far as the first table."""
    spots = []
    for block in page.blocks:
        near, far = (block.box.y0, block.box.y1) if on_top else (page.height - block.box.y1, page.height - block.box.y0)
        if block.table or (far < MARGIN * page.height and block.text and block.kind not in ("watermark", "code")):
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
    steady = [chain for chain in chains if len(chain) > REPEATS + 1 or chain[-1].page - chain[0].page < 2 * len(chain)]
    return [spot for chain in steady if len(chain) >= min(REPEATS, max(2, page_count // 2)) for spot in chain]


def _counts_pages(a: Spot, b: Spot) -> bool:
    """Whether each number in the two is the same, or goes up with the pages. A row of figures does neither."""
    pairs = zip(_NUMBER.findall(a.block.text), _NUMBER.findall(b.block.text), strict=False)
    step = b.page - a.page
    heading = a.block.kind == "heading" and bool(SECTION_NUMBER.match(a.block.text) or _LABEL.match(a.block.text))
    return all(x == y or (not heading and int(y[-9:]) - int(x[-9:]) in (step, 2 * step)) for x, y in pairs)
