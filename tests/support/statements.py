"""Documents made of text and tables, with no PDF behind them."""

from pdflake.core.types import Block, Box, Cell, Document, Page, Table
from pdflake.engine.facts.reading import add_facts, read_figures

BOX = Box(0, 0, 1, 1)


def table_of(text):
    """Rows of cells parted by `|`, with `---` under the header. `<` goes on with the cell to its left, two spaces
    before a label are one font size of indent, and `*` before it is bold."""
    header, _, body = text.strip("\n").rpartition("---\n")
    rows = [(role, line) for role, part in (("header", header), ("body", body)) for line in part.splitlines()]
    cells = []
    for row, (role, line) in enumerate(rows):
        for col, raw in enumerate(line.split("|")):
            if raw.strip() == "<":
                cells[-1].col_span += 1
                continue
            cell = Cell(1, row, col, raw.strip().removeprefix("*"), BOX, role=role, bold=raw.strip().startswith("*"))
            cell.indent = (len(raw) - len(raw.lstrip())) / 2 if not col else 0
            cells.append(cell)
    return Table(cells, "rules", 1.0)


def document_of(*pages):
    """Each page is a list of texts, of which those with a `|` are tables."""
    document = Document("0" * 64, len(pages))
    for number, texts in enumerate(pages, 1):
        blocks = [Block("table" if "|" in text else "paragraph", text, BOX) for text in texts]
        document.pages.append(Page(number, 595, 842, blocks=blocks))
        for block in blocks:
            if block.kind == "table":
                block.table = table_of(block.text)
                document.tables.append(block.table)
                for cell in block.table.cells:
                    cell.page = number
    add_facts(read_figures(document), document.tables)
    return document


def facts_of(*texts):
    """The facts of the last table on a page of these texts."""
    return document_of(texts).tables[-1].facts
