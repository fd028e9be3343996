"""Documents built from blocks and cells, with no PDF."""

from pdflake.core.types import Block, Box, Cell, Page, Table
from pdflake.export.document import Document

BOX = Box(50, 100, 500, 120)


def block(kind, text, **more):
    return Block(kind, text, BOX, **more)


def table_of(rows, pages=None, **more):
    """The first row is the header. `pages` gives the page of each row."""
    cells = [
        Cell(
            pages[r] if pages else 1,
            r,
            c,
            text,
            Box(50 * c, 20 * r, 50 * c + 50, 20 * r + 20),
            role="body" if r else "header",
        )
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    ]
    return Table(cells, "rules", 0.9, "t1", **more)


def document_of(*pages):
    pages = [Page(number, 600, 800, blocks=list(blocks)) for number, blocks in enumerate(pages, 1)]
    document = Document("ab" * 32, len(pages), pages=pages)
    document.tables = list({id(each.table): each.table for each in document.blocks if each.table}.values())
    return document
