"""Naming the cell that a flag means, as a reader would: by its row's label and its column's heading."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.types import Box, Table
from pdflake.lake.documents import document_from_rows
from pdflake.lake.part_cache import PartCache
from pdflake.lake.reviews import Row, place_of
from pdflake.lake.schemas import BOX

# A flag's box points at cells only if it holds less than this share of those on its page.
PART_OF_TABLE = 0.8
# In characters, of a label, a heading or a cell's text.
LONGEST_QUOTE = 30


def with_cells(flags: Iterable[Row], tables: Iterable[Table]) -> list[Row]:
    """Each flag with its `cell`: the `row`, `col` and `name` of the first that it points at, or None."""
    by_id = {table.table_id: table for table in tables}
    return [flag | {"cell": _cell_of(flag, by_id.get(flag["table_id"]))} for flag in flags]


def with_stored_cells(cache: PartCache, flags: Sequence[Row], documents: Mapping[str, Row]) -> list[Row]:
    """The same for flags of several documents, whose tables are read from the lake."""
    boxed = [flag for flag in flags if flag["table_id"] and flag["x0"] is not None]
    wanted, tables = pc.field("table_id").isin(pa.array([flag["table_id"] for flag in boxed], pa.string())), []
    for status in {documents[flag["doc_id"]]["status"] for flag in boxed}:
        doc_ids = {flag["doc_id"] for flag in boxed if documents[flag["doc_id"]]["status"] == status}
        rows = {name: cache.lookup.rows(place_of(name, status), doc_ids).filter(wanted) for name in ("tables", "cells")}
        tables += document_from_rows("", 0, rows).tables
    return with_cells(flags, tables)


def _cell_of(flag: Row, table: Table | None) -> Row | None:
    if not table or flag["x0"] is None:
        return None
    box, here = Box(*(flag[edge] for edge in BOX)), [cell for cell in table.cells if cell.page == flag["page"]]
    meant = [cell for cell in here if box.holds(cell.box)] or [cell for cell in here if cell.box.holds(box)]
    if not meant or len(meant) >= PART_OF_TABLE * len(here):
        return None
    cell = next((cell for cell in meant if cell.text), meant[0])
    before = [c for c in table.cells if c.role == "body" and c.row == cell.row and c.col < cell.col]
    label = next((c.text for c in before if c.text), "")
    above = [c for c in table.cells if c.role == "header" and c.row < cell.row and 0 <= cell.col - c.col < c.col_span]
    heading = next((c.text for c in reversed(above) if c.text), "")
    row, col = (_quoted(text) if text else str(at) for text, at in ((label, cell.row), (heading, cell.col)))
    name = f"{_quoted(cell.text) if cell.text else 'the empty cell'} in row {row}, column {col}"
    return {"row": cell.row, "col": cell.col, "name": name + (f", and {len(meant) - 1} more" if meant[1:] else "")}


def _quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= LONGEST_QUOTE else f"'{text[:LONGEST_QUOTE]}…'"
