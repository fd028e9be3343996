"""Running headers and footers that are drawn as tables: letterheads, document control boxes and title blocks."""

import re
from collections import defaultdict
from itertools import groupby, zip_longest
from typing import NamedTuple

from pdflake.core.types import FURNITURE, Block, Box, Page, Table

# Such a table ends within this share of the page from its edge, and has at most this many cells.
MARGIN, MOST_CELLS = 0.22, 60
# In points: its copies agree in place this well.
DRIFT = 5.0
# It is on this many pages, each at most this many after the last, or it counts the pages of a document of two.
REPEATS, PAGE_STEP = 3, 2
# Or its words are furniture on two pages that are at most this many away.
NEAR = 5
# A page's number is at most this far from its place in the file, as it is after a cover and contents.
FOLIO_SHIFT = 30
# No more of the body lies between it and the edge than a logo and this many characters.
FEW_CHARACTERS = 40

_NUMBER = re.compile(r"\d+")


class Copy(NamedTuple):
    page: Page
    block: Block
    text: str


def label_letterheads(pages: list[Page]) -> None:
    """Make furniture of the tables that recur in a margin. The first at the top stays, as it describes the document."""
    numbered = {page.number: page for page in pages}
    for on_top in (True, False):
        alike = defaultdict(list)
        for page in pages:
            if (block := _outermost_table(page, on_top)) and block.table:
                text = _text(block.table)
                alike[_letters(text)].append(Copy(page, block, text))
        for letters, copies in alike.items():
            # On some pages such a box is no table, and its words have been taken for furniture already.
            page, block, _ = copies[0]
            near = [numbered[n] for n in range(page.number - NEAR, page.number + NEAR + 1) if n in numbered]
            is_known = bool(letters) and sum(_furniture_in(block.box, other) == letters for other in near) > 1
            for run in _runs(copies):
                if is_known or len(run) >= REPEATS or (len(run) == len(pages) == 2 and run[0].text != run[1].text):
                    for _, block, text in run[on_top and not is_known and run[0] is copies[0] :]:
                        block.kind, block.text, block.table = "header" if on_top else "footer", text, None


def _letters(text: str) -> str:
    """In an order that does not depend on how the cells were cut."""
    return "".join(sorted(filter(str.isalpha, text)))


def _furniture_in(box: Box, page: Page) -> str:
    return _letters("".join(block.text for block in page.blocks if block.kind in FURNITURE and box.holds(block.box)))


def _outermost_table(page: Page, on_top: bool) -> Block | None:
    """The small table at one edge, if the page has a body further in."""

    def depth(block: Block) -> float:
        return block.box.y1 if on_top else page.height - block.box.y0

    table = min((block for block in page.blocks if block.table), key=depth, default=None)
    if not (table and table.table) or depth(table) > MARGIN * page.height or len(table.table.cells) > MOST_CELLS:
        return None
    body = [block for block in page.blocks if block.kind not in FURNITURE and block is not table]
    outside = [block for block in body if depth(block) <= depth(table)]
    return table if len(outside) < len(body) and sum(len(block.text) for block in outside) <= FEW_CHARACTERS else None


def _text(table: Table) -> str:
    rows = groupby((cell for cell in table.cells if cell.text), lambda cell: cell.row)
    return "\n".join(" ".join(cell.text for cell in row) for _, row in rows)


def _runs(copies: list[Copy]) -> list[list[Copy]]:
    """The copies, which are in page order, cut wherever one does not follow from the last."""
    runs = [[copies[0]]]
    for copy in copies[1:]:
        if not _follows(runs[-1][-1], copy):
            runs.append([])
        runs[-1].append(copy)
    return runs


def _follows(last: Copy, copy: Copy) -> bool:
    """Whether it is in the same place and differs only in the page's number. A form's own number is data."""
    step = copy.page.number - last.page.number
    numbers = zip_longest(_NUMBER.findall(last.text), _NUMBER.findall(copy.text), fillvalue="0")
    changed = [(int(a[-9:]), int(b[-9:]), b[0] != "0") for a, b in numbers if a != b]
    counts_pages = all(b - a == step and plain and abs(b - copy.page.number) <= FOLIO_SHIFT for a, b, plain in changed)
    in_place = abs(last.block.box.y0 - copy.block.box.y0) < DRIFT and abs(last.block.box.y1 - copy.block.box.y1) < DRIFT
    return step <= PAGE_STEP and in_place and len(changed) < 2 and counts_pages
