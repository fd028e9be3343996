"""Making a document's tables out of the parts on its pages."""

import re
from decimal import Decimal
from itertools import groupby

from pdflake.model import Document

NUMBER = re.compile(r"-?(0|[1-9]\d{0,2}(,\d{3}){1,6}|[1-9]\d{0,20})(\.\d{1,12})?")


def finish_tables(document: Document) -> None:
    """Fill `document.tables`, with ids, roles and values, and give each table block its text and its whole table."""
    for block in document.blocks:
        if table := block.table:
            table.table_id = f"{document.doc_id[:16]}-{len(document.tables):04}"
            header_rows = max(cell.row_span for cell in table.cells if cell.row == 0)
            for cell in table.cells:
                cell.role = "header" if cell.row < header_rows else "body"
                cell.value = Decimal(cell.text.replace(",", "")) if NUMBER.fullmatch(cell.text) else None
            rows = groupby(table.cells, lambda cell: cell.row)
            block.text = "\n".join("\t".join(cell.text for cell in row) for _, row in rows)
            document.tables.append(table)
