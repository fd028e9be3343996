"""A spreadsheet clips a long cell where the next begins, so the two would read as one word."""

from dataclasses import replace

import numpy as np

from pdflake.core.text.lines import is_cjk
from pdflake.engine.page.words.pieces import Piece, Pieces

# A column begins where this many pieces do, each after a gap of this many font sizes.
FEWEST_ROWS, GUTTER = 3, 0.8
# In points: a glyph begins there too if it is this near, which one inside a word all but never is.
EXACT = 0.003
# In font sizes: a glyph is set anew if the gap before it differs this much from those beside it.
JUMP = 0.025


def clipped_cells(pieces: Pieces) -> dict[int, list[Piece]]:
    """By index, each piece that runs on into another column's text, cut short of that, as its cell would be."""
    glyphs = pieces.glyphs
    jumps = abs(np.diff(glyphs.x0[1:] - glyphs.x1[:-1])) > JUMP * glyphs.size[1:-1]
    inside = ~(glyphs.opens_run[1:-3] | glyphs.opens_run[2:-2] | glyphs.opens_run[3:-1])
    if not len(anew := np.flatnonzero(jumps[1:] & jumps[:-1] & inside) + 2):
        return {}
    openings = np.flatnonzero(np.isfinite(pieces.gap) & (pieces.gap > GUTTER * pieces.size[1:])) + 1
    starts, which, counts = np.unique(pieces.start[openings], return_inverse=True, return_counts=True)
    stops, rows = np.append(starts[counts >= FEWEST_ROWS], np.inf), pieces.row[openings[counts[which] >= FEWEST_ROWS]]
    x = glyphs.x0[anew]
    nearest = stops.take(np.searchsorted(stops, x - EXACT), mode="clip")
    is_stop = nearest < x + EXACT
    cells: dict[int, list[Piece]] = {}
    for at, stop in zip(anew[is_stop].tolist(), nearest[is_stop].tolist(), strict=True):
        if not _opens_cell(glyphs.text[at - 1 : at + 1]):
            continue
        holder = np.flatnonzero((pieces.first < at - 1) & (at < pieces.stop))
        if len(holder) and pieces.row[index := int(holder[0])] in rows:
            *done, piece = cells.get(index) or pieces.objects(holder)
            cut, end = at - pieces.stop[index], max(stop - GUTTER * piece.size, (piece.start + stop) / 2)
            left = replace(piece, text=piece.text[:cut], end=end, before_space=True)
            cells[index] = [*done, left, replace(piece, text=piece.text[cut:], start=stop, after_space=True)]
    return cells


def _opens_cell(pair: str) -> bool:
    """Figures that are flush right have digits exactly under the first of shorter ones, so a number is never cut."""
    return pair[1].isalnum() and any(map(str.isalpha, pair)) and not is_cjk(max(pair))
