"""How many of a table's first rows are its header."""

from itertools import groupby

from pdflake.core.types import Cell
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.wording import is_amount

# No real header has more rows.
MAX_HEADER_ROWS = 6


def by_row(cells: list[Cell]) -> dict[int, list[Cell]]:
    return {row: list(group) for row, group in groupby(cells, lambda cell: cell.row)}


def has_amounts(row: list[Cell]) -> bool:
    """Whether at least a third of what is printed beside the row's label is amounts."""
    texts = [cell.text for cell in row if cell.text and cell.col]
    return bool(texts) and 3 * sum(map(is_amount, texts)) >= len(texts)


def count_header_rows(cells: list[Cell], drawn: int | None, styled: bool) -> int:
    """`drawn` is the count that a model gave, if one did. A header goes on while it has spans to divide."""
    rows = by_row(cells)
    n_rows = max(cell.row + cell.row_span for cell in rows[max(rows)])
    if drawn is None and has_amounts(rows[0]) and not (styled or _names_numbers(rows)):
        return 0
    count = max(1, drawn or 0) if drawn != 0 else 0
    row = 0
    while row < count <= MAX_HEADER_ROWS:
        here, below = rows.get(row, []), rows.get(row + 1, [])
        count = max([count, *(cell.row + cell.row_span for cell in here)])
        if count == row + 1 and drawn is None and not has_amounts(below):
            starts = {cell.col for cell in below if cell.text}
            count += any(
                cell.text and len(starts.intersection(range(cell.col, cell.col + cell.col_span))) > 1 for cell in here
            )
        row += 1
    first_amounts = next((r for r in range(1, count) if has_amounts(rows.get(r, []))), None)
    if drawn is None and first_amounts and (count - first_amounts > 1 or count >= n_rows):
        return first_amounts
    return min(count, MAX_HEADER_ROWS)


def _names_numbers(rows: dict[int, list[Cell]]) -> bool:
    """Whether the first row numbers its columns 1, 2, 3."""
    texts = [cell.text.strip("()") for cell in rows[0] if cell.text and cell.col]
    return len(texts) > 2 and any(texts == [str(first + i) for i in range(len(texts))] for first in (1, 2))


def is_styled(grid: Grid, page: PageWords) -> bool:
    """Whether the first row is bold or shaded to its far end, and most rows after it are not."""
    ends = [slot for slot in grid.slots if slot.right == grid.n_cols]
    first = ends[0]
    others = [slot for slot in ends[1:][-5:] if slot.words]
    if not first.words:
        return False
    if first.words[0].bold and 2 * sum(slot.words[0].bold for slot in others) < len(others):
        return True
    x = grid.xs[-1] - (grid.xs[-1] - grid.xs[-2]) / 2
    shades = [box for box in page.shades.within(grid.box) if box[0] < x < box[2]]
    shaded = [any(box[1] < sum(slot.words[0].box[1::2]) / 2 < box[3] for box in shades) for slot in (first, *others)]
    return shaded[0] and 3 * sum(shaded[1:]) < max(len(others), 1)
