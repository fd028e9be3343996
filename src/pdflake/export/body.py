"""A document's body as a reader meets it: no furniture, each paragraph whole, and each table once."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from pdflake.core.text.lines import join_lines
from pdflake.core.text.marks import PLAIN_BULLETS
from pdflake.core.types import FURNITURE, Block, Box, Cell, Document, Page, Table

# What would drive a terminal, end a line unseen, or not be stored as UTF-8 or XML.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_BULLET = re.compile(rf"[{PLAIN_BULLETS}]\s*|[*–—-]\s+")


@dataclass(slots=True)
class Passage:
    """A block, with any that go on from it on later pages."""

    block: Block
    text: str
    places: list[tuple[Page, Box]]


def passages(document: Document) -> list[Passage]:
    found: list[Passage] = []
    prose: Passage | None = None
    shown: set[int] = set()
    for page in document.pages:
        for block in page.blocks:
            if block.kind in FURNITURE or (block.table and id(block.table) in shown):
                continue
            if block.continues and prose:
                is_hyphenated = prose.text[-1:] == "-" and prose.text[-2:-1].isalpha()
                prose.text = prose.text + block.text if is_hyphenated else join_lines([prose.text, block.text])
                prose.places.append((page, block.box))
                continue
            found.append(Passage(block, block.text, [(page, block.box)]))
            shown.add(id(block.table))
            if block.kind in ("paragraph", "list_item", "heading"):
                prose = None if block.kind == "heading" else found[-1]
    return found


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def without_bullet(text: str) -> str | None:
    """The text of a list's item, or None if it has no bullet. A number or a letter is part of what it says."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else None


def rows_of(table: Table) -> list[list[Cell]]:
    """The cells that begin in each row. The headers that later pages repeat are left out, and the rest renumbered."""
    cells = table.without_reprints()
    repeated = {cell.row for cell in table.cells} - {cell.row for cell in cells}
    kept = sorted(set(range(table.n_rows)) - repeated)
    place = {row: index for index, row in enumerate(kept)}
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if repeated:
            span = sum(row in place for row in range(cell.row, cell.row + cell.row_span))
            cell = replace(cell, row=place[cell.row], row_span=span)
        rows[cell.row].append(cell)
    return [rows[index] for index in range(len(kept))]


def grid_of(table: Table) -> list[list[str]]:
    """The text by row and column. That of a merged cell is at its top left."""
    width, grid = table.n_cols, []
    for row in filter(None, rows_of(table)):
        grid.append([""] * width)
        for cell in row:
            grid[-1][cell.col] = cell.text
    return grid


def header_height(rows: list[list[Cell]]) -> int:
    """The number of rows before the first with a cell of the body."""
    return next((at for at, row in enumerate(rows) if any(cell.role == "body" for cell in row)), len(rows))
