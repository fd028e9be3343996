"""Headings that stand unboxed above a ruled grid of figures."""

from dataclasses import replace

from pdflake.core.text.lines import group_lines
from pdflake.core.types import Box, Word
from pdflake.engine.tables.features import phrase_extents
from pdflake.engine.tables.grid import Grid, Slot, tile
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.wording import is_amount

# In font sizes: how tall such a header may be, and the widest gap under one of its lines.
TALLEST, GAP = 6.0, 1.2


def with_headings(grid: Grid, page: PageWords) -> Grid:
    """The grid under a header of the lines above it that keep to its columns, if they head nearly all of those."""
    if not any(is_amount(slot.text) for slot in grid.slots[1 : grid.n_cols] if not slot.row):
        return grid
    (x0, top, x1, _), size = grid.box, grid.words[0].size
    columns: dict[int, list[Word]] = {}
    for line in reversed(group_lines(page.within(Box(x0, top - TALLEST * size, x1, top - 0.1)))):
        fits = all(grid.col_at(a + 1) == grid.col_at(b - 1) for a, b in phrase_extents(line))
        if not fits or top - line[0].box.y1 > GAP * size or any(is_amount(word.text) for word in line):
            break
        top = line[0].box.y0
        for word in line:
            columns.setdefault(grid.col_at((word.box.x0 + word.box.x1) / 2), []).append(word)
    if len(columns) < max(grid.n_cols - 1, 3):
        return grid
    slots = [Slot(0, col, 1, col + 1, words) for col, words in columns.items()]
    slots += [replace(slot, row=slot.row + 1, bottom=slot.bottom + 1) for slot in grid.slots]
    whole = tile(grid.xs, [top, *grid.ys], slots, grid.method)
    whole.closed, whole.header_rows = grid.closed, 1
    whole.words = [word for words in columns.values() for word in words] + grid.words
    return whole
