"""Names for tables and cells that come from page and place, so that they do not shift when a neighbour is found."""

import functools
from collections.abc import Container, Iterable

from pdflake.core.types import Box, Cell, Table

# In points. Coarse, so that another reading of the table, with edges a point or two away, seldom gets another name.
TABLE_STEP = 36
# In points. Just under the least height of a row, so that neighbours seldom share a place.
CELL_STEP = 6


def table_id(doc_id: str, table: Table, taken: Container[str]) -> str:
    """From the top left corner of its first page's part. Ids sort by page, then down the page, then across."""
    page = table.page_start
    corner = Box.around(cell.box for cell in table.cells if cell.page == page)
    top, left = _stepped(corner.y0, TABLE_STEP), _stepped(corner.x0, TABLE_STEP)
    name = plain = f"{table_id_prefix(doc_id)}p{page:05}-y{top}-x{left}"
    count = 1
    while name in taken:
        name = f"{plain}-{(count := count + 1)}"
    return name


def table_id_prefix(doc_id: str) -> str:
    return f"{doc_id[:16]}-"


def cell_ids(cells: Iterable[Cell]) -> list[str]:
    """An id for each of one table's cells, from its top left corner. It does not depend on the table's id."""
    seen: dict[str, int] = {}
    names = []
    for cell in cells:
        name = f"p{cell.page}-y{_stepped(cell.box[1], CELL_STEP)}-x{_stepped(cell.box[0], CELL_STEP)}"
        seen[name] = count = seen.get(name, 0) + 1
        names.append(name if count == 1 else f"{name}-{count}")
    return names


@functools.lru_cache(maxsize=1024)  # the cells of a table share a few edges
def _stepped(edge: float, step: int) -> str:
    # Rounded, not cut: typesetters put edges on multiples of these steps, which must not be where the name changes.
    return f"{max(round(edge / step), 0) * step:04}"
