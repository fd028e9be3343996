"""The tables that a tagged file declares on a page."""

from collections.abc import Iterator
from typing import Any

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.text_page import TEXT_BLOCK
from pdflake.engine.pdf.evidence.tags import read_structure


def read_table_tags(pdf: Pdf, number: int) -> list[list[tuple[int, Box]]]:
    """For each table, the row and the box of each cell that has text."""
    tables = []
    for table in _named(read_structure(pdf, number), {"Table"}):
        rows = [_named(row["blocks"], {"TD", "TH"}) for row in _named(table["blocks"], {"TR"})]
        lines = [(index, list(_lines(cell["blocks"]))) for index, row in enumerate(rows) for cell in row]
        if cells := [(index, Box.around(boxes)) for index, boxes in lines if boxes]:
            tables.append(cells)
    return tables


def _named(blocks: list[dict[str, Any]], roles: set[str]) -> Iterator[dict[str, Any]]:
    """The outermost elements that have one of the roles."""
    for block in blocks:
        if block.get("std") in roles and "blocks" in block:
            yield block
        else:
            yield from _named(block.get("blocks", []), roles)


def _lines(blocks: list[dict[str, Any]]) -> Iterator[Box]:
    for block in blocks:
        if block["type"] == TEXT_BLOCK:
            for line in block["lines"]:
                yield from (Box(*span["bbox"]) for span in line["spans"] if span["text"].strip())
        else:
            yield from _lines(block.get("blocks", []))
