"""Labels from the typesetter: every cell and block is set in its own colour, which is read back from the PDF."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pdflake.core.types import Word
from pdflake.engine.page.words.building import build_words
from pdflake.engine.page.words.visible import visible_runs
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from training.generator.document import Document, Figure, Text
from training.generator.overlay import Overlay
from training.generator.tables.model import Cell, Table
from training.pages import LabelledBlock, LabelledCell, LabelledPage, LabelledTable

# Inks count up from here. No colour that a document asks for has so little red and is not black.
FIRST_INK = 0x010000


class Inked(NamedTuple):
    document: Document
    thing: Text | Figure | Cell
    table: Table | None


class Inks:
    """Gives out colours, in reading order."""

    def __init__(self) -> None:
        self.things: dict[int, Inked] = {}
        self.document: Document

    def of(self, thing: Text | Figure | Cell, table: Table | None = None) -> int:
        ink = FIRST_INK + len(self.things)
        self.things[ink] = Inked(self.document, thing, table)
        return ink


class ReadPage(NamedTuple):
    page: LabelledPage
    document: Document


def read_labelled(path: Path, inks: Inks, typesetter: str) -> list[LabelledPage]:
    """The pages of a PDF that was set with these inks, with their figures and furniture drawn in."""
    documents: dict[Document, list[LabelledPage]] = defaultdict(list)
    for page, document in _read(path, inks, typesetter):
        documents[document].append(page)
    for number, (document, pages) in enumerate(documents.items()):
        for at, page in enumerate(pages):
            page.group = f"{path.stem}-{number}-{document.genre}-{document.language}"
            if document.furnish:
                document.furnish(Overlay(page), at, len(pages))
            page.blocks.sort(key=lambda block: block.order)
    return [page for pages in documents.values() for page in pages]


def _read(path: Path, inks: Inks, typesetter: str) -> Iterator[ReadPage]:
    with Pdf(path) as pdf:
        for number in range(1, pdf.page_count + 1):
            read = read_page(pdf, number)
            drawing = read.drawing
            drawing.words, drawing.runs = build_words(visible_runs(drawing)), []
            page = LabelledPage(f"{path.stem}:{number}", "", typesetter, read.width, read.height, drawing)
            if document := _label(page, inks):
                _draw_figures(page, inks)
                yield ReadPage(page, document)


def _label(page: LabelledPage, inks: Inks) -> Document | None:
    by_ink: dict[int, list[int]] = defaultdict(list)
    for at, word in enumerate(page.drawing.words):
        inked = inks.things.get(word.color)
        if inked and not isinstance(inked.thing, Figure):
            by_ink[word.color].append(at)
            word.color = inked.thing.color
        else:
            word.color = 0
    tables: dict[Table, dict[Cell, list[int]]] = defaultdict(dict)
    document = None
    for ink, words in sorted(by_ink.items()):
        document, thing, table = inks.things[ink]
        if isinstance(thing, Text):
            page.blocks.append(LabelledBlock(thing.kind, ink - FIRST_INK, thing.level, words))
        elif table and isinstance(thing, Cell):
            tables[table].setdefault(thing, []).extend(words)
    for table, cells in tables.items():
        page.tables += [_table(table, part) for part in _parts(cells, page.drawing.words)]
    return document


def _parts(cells: dict[Cell, list[int]], words: list[Word]) -> list[dict[Cell, list[int]]]:
    """A table is cut wherever a row stands above the row before it: there it went on in the next column."""
    tops: dict[int, float] = {}
    for cell, indices in cells.items():
        if cell.row_span == 1:
            tops[cell.row] = min(tops.get(cell.row, 1e9), *(words[at].box.y0 for at in indices))
    rows = sorted(tops)
    cuts = [row for before, row in pairwise(rows) if tops[row] < tops[before] - 5]
    parts: list[dict[Cell, list[int]]] = [{} for _ in range(len(cuts) + 1)]
    for cell, indices in cells.items():
        parts[sum(cell.row >= cut for cut in cuts)][cell] = indices
    return parts


def _table(table: Table, cells: dict[Cell, list[int]]) -> LabelledTable:
    """Rows and columns in which no cell starts are left out."""
    rows, cols = sorted({cell.row for cell in cells}), sorted({cell.col for cell in cells})
    labelled = [
        LabelledCell(
            rows.index(cell.row),
            cols.index(cell.col),
            sum(cell.row <= row < cell.end_row for row in rows),
            sum(cell.col <= col < cell.end_col for col in cols),
            words,
        )
        for cell, words in cells.items()
    ]
    labelled.sort(key=lambda cell: (cell.row, cell.col))
    return LabelledTable(labelled, sum(row < table.header_rows for row in rows), table.family)


def _draw_figures(page: LabelledPage, inks: Inks) -> None:
    rooms = [fill for fill in page.drawing.fills if fill.color in inks.things]
    page.drawing.fills = [fill for fill in page.drawing.fills if fill.color not in inks.things]
    overlay = Overlay(page)
    for room in rooms:
        figure = inks.things[room.color].thing
        if isinstance(figure, Figure) and room.box.height > 0.9 * figure.height:
            overlay.order = room.color - FIRST_INK
            figure.draw(overlay, room.box)
