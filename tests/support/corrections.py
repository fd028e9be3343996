"""Documents to correct, built with no PDF, and the words that are printed on them."""

from dataclasses import replace
from uuid import uuid4

from pdflake.core.errors import UsageError
from pdflake.core.types import Block, Box, Cell, Document, Page, Table, Word
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.applying import apply
from pdflake.engine.document.corrections.drafting import draft
from pdflake.engine.document.corrections.edit import Edit

CELL_WIDTH, CELL_HEIGHT = 100, 30


def cells_of(rows, page=1, top=100, first_row=0, header=1):
    return [
        Cell(page, first_row + r, c, text, Box(x, y, x + CELL_WIDTH, y + CELL_HEIGHT),
             role="body" if r >= header else "repeated_header" if first_row else "header")
        for r, row in enumerate(rows) for c, text in enumerate(row)
        for x, y in [(50 + CELL_WIDTH * c, top + CELL_HEIGHT * r)]
    ]  # fmt: skip


def document_of(*grids, pages=2):
    """Each page has a heading, its parts of these tables, and a paragraph."""
    tables = [Table(cells, "rules", 0.5, f"table-{at}") for at, cells in enumerate(grids)]
    document = Document("d" * 64, pages, tables=tables)
    for number in range(1, pages + 1):
        title = f"Part {number}"
        blocks = [Block("heading", title, Box(50, 40, 200, 60), level=1)]
        for table in tables:
            if cells := grid.by_page(table.cells).get(number):
                box = Box.around(cell.box for cell in cells)
                blocks.append(Block("table", grid.as_text(cells), box, section=title, table=table))
        blocks.append(Block("paragraph", "The end.", Box(50, 760, 500, 780), section=title))
        document.pages.append(Page(number, 600, 800, blocks=blocks))
    return document


class Printed:
    """A source whose words stand in a line at the left of each cell, unless others are given."""

    def __init__(self, document=None, words=(), table=None):
        self.found, self.pages = table, {1: list(words)}
        for cell in [cell for each in (document.tables if document else ()) for cell in each.cells]:
            for at, text in enumerate(cell.text.split()):
                x, y = cell.box.x0 + 2 + 30 * at, cell.box.y0 + 2
                self.pages.setdefault(cell.page, []).append(Word(text, Box(x, y, x + 20, y + 10)))

    def words(self, page):
        return self.pages.get(page, [])

    def table(self, page, box):
        return self.found


def correct(document, kind, source=None, earlier=(), flagged=(), **fields):
    """Make a correction and apply it."""
    edit = Edit(kind=kind, **({"table_id": document.tables[0].table_id} if document.tables else {}) | fields)
    made = draft(document, edit, source or Printed(document), earlier, flagged)
    made = apply(document, replace(made, correction_id=uuid4().hex))
    if made.state != "applied":
        raise UsageError(f"it is {made.state}")
    return made


def comparable(document):
    """Findings have no order."""
    return replace(document, findings=sorted(document.findings, key=repr))


def texts(table):
    return [line.split("\t") for line in grid.as_text(table.cells).split("\n")]
