"""A table's last rows, too few to be found as a table on their page, read in the columns of the page before."""

from bisect import bisect
from itertools import groupby

from pdflake.core.types import FURNITURE, Block, Box, Cell, Page
from pdflake.engine.document.tables.columns import edges_of, last_row
from pdflake.engine.layout.patterns import PAGE_NUMBER
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.wording import is_amount, is_figure

# Shares of the page's height: a table that may go on ends below the first, and its last rows above the second.
FOOT, TOP = 0.75, 0.25
# In font sizes: how far an entry may reach over its column's border, and the most white space between two rows.
OVERHANG, ROW_GAP = 1.0, 2.0

Entry = tuple[str, Box]


def take_last_rows(before: Page, page: Page) -> None:
    """Make a table's part of the page's first lines, if they fit the table that ends the page before."""
    ending = next((block for block in reversed(before.blocks) if block.kind not in FURNITURE), None)
    if not ending or not isinstance(part := ending.table, Part) or ending.box.y1 < FOOT * before.height:
        return
    if before.angle or page.angle or part.method == "rules":
        return
    xs = [ending.box.x0 + edge for edge in edges_of(part.cells)]
    running = [block.box.y1 for block in before.blocks if block.kind == "header"]
    cells: list[Cell] = []
    taken: list[Block] = []
    for blocks in _top_rows(page, max(running, default=0)):
        entries = [entry for block in blocks for entry in block.entries or [(block.text, block.box)]]
        box, size = Box.around(block.box for block in blocks), blocks[0].size
        is_near = not taken or box.y0 - taken[-1].box.y1 < ROW_GAP * size
        texts = _in_columns(entries, xs, size) if is_near and all(_is_line(block) for block in blocks) else None
        if texts and _is_row_of(part, texts):
            row = cells[-1].row + 1 if cells else 0
            boxes = [box._replace(x0=xs[col], x1=xs[col + 1]) for col in range(len(texts))]
            cells += [Cell(page.number, row, col, text, boxes[col]) for col, text in enumerate(texts)]
            taken += blocks
        elif taken or any(block.kind not in FURNITURE for block in blocks):
            break
    if any(is_amount(cell.text) for cell in cells):
        table = Part(cells, part.method, part.confidence, risk=part.risk, header_rows=0)
        rest = [block for block in page.blocks if not any(block is other for other in taken)]
        at = next((at for at, block in enumerate(rest) if block.kind != "header"), len(rest))
        page.blocks = [*rest[:at], Block("table", "", Box.around(cell.box for cell in cells), table=table), *rest[at:]]


def _top_rows(page: Page, running: float) -> list[list[Block]]:
    """The blocks that are level with each other, from the top down, below where the page before has its header."""
    blocks = [b for b in page.blocks if running <= b.box.y0 < TOP * page.height and b.kind != "watermark"]
    rows: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.box.y0):
        if not rows or block.box.y0 - rows[-1][0].box.y0 > block.size / 2:
            rows.append([])
        rows[-1].append(block)
    return rows


def _is_line(block: Block) -> bool:
    return bool(block.text) and "\n" not in block.text and not block.table


def _in_columns(entries: list[Entry], xs: list[float], size: float) -> list[str] | None:
    """The text in each column, or None if an entry fits none."""
    texts = [""] * (len(xs) - 1)
    placed = [(bisect(xs, (box.x0 + box.x1) / 2, 1, len(texts)) - 1, box, text) for text, box in entries]
    for col, own in groupby(sorted(placed), lambda entry: entry[0]):
        _, boxes, words = zip(*own, strict=True)
        if boxes[0].x0 < xs[col] - OVERHANG * size or boxes[-1].x1 > xs[col + 1] + OVERHANG * size:
            return None
        texts[col] = " ".join(words)
    return texts


def _is_row_of(part: Part, texts: list[str]) -> bool:
    """Whether it is the table's first row again, or has figures where its last row has, and is no running head."""
    if texts == [" ".join(cell.text.split()) for cell in part.cells if not cell.row]:
        return True
    filled = [text for text in texts if text]
    if len(filled) < 2 or (len(filled) == 2 and PAGE_NUMBER.fullmatch(filled[-1]) and len(filled[-1]) < 3):
        return False
    figures = [texts[cell.col] for cell in last_row(part) if cell.col and is_amount(cell.text)]
    return any(figures) and all(is_figure(text) for text in figures if text)
