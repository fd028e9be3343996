"""A spreadsheet clips a long cell where the next begins, so the two would read as one word."""

from dataclasses import replace

import numpy as np

from pdflake.engine.page.words.fragments import Fragment, Fragments

# A column begins where this many fragments do, each after a gap of this many font sizes.
FEWEST_ROWS, GUTTER = 3, 0.8
# In points: a glyph begins there too if it is this near, which one inside a word all but never is.
EXACT = 0.003
# In font sizes: a glyph is set anew if the gap before it differs this much from those beside it.
JUMP = 0.025


def clipped_cells(fragments: Fragments) -> dict[int, list[Fragment]]:
    """By index, each fragment that runs on into another column's text, cut short of that, as its cell would be."""
    glyphs = fragments.glyphs
    jumps = abs(np.diff(glyphs.x0[1:] - glyphs.x1[:-1])) > JUMP * glyphs.size[1:-1]
    inside = ~(glyphs.opens_run[1:-3] | glyphs.opens_run[2:-2] | glyphs.opens_run[3:-1])
    inside &= (glyphs.kind[1:-2] | glyphs.kind[2:-1]) == 0  # neither a space nor Chinese
    if not len(anew := np.flatnonzero(jumps[1:] & jumps[:-1] & inside) + 2):
        return {}
    openings = np.flatnonzero(np.isfinite(fragments.gap) & (fragments.gap > GUTTER * fragments.size[1:])) + 1
    starts, which, counts = np.unique(fragments.start[openings], return_inverse=True, return_counts=True)
    stops, rows = (
        np.append(starts[counts >= FEWEST_ROWS], np.inf),
        fragments.row[openings[counts[which] >= FEWEST_ROWS]],
    )
    x = glyphs.x0[anew]
    nearest = stops.take(np.searchsorted(stops, x - EXACT), mode="clip")
    is_stop = nearest < x + EXACT
    cells: dict[int, list[Fragment]] = {}
    for at, stop in zip(anew[is_stop].tolist(), nearest[is_stop].tolist(), strict=True):
        if not _opens_cell(glyphs.text[at - 1 : at + 1]):
            continue
        holder = np.flatnonzero((fragments.first < at - 1) & (at < fragments.stop))
        if len(holder) and fragments.row[index := int(holder[0])] in rows:
            *done, fragment = cells.get(index) or fragments.objects(holder)
            cut, end = at - fragments.stop[index], max(stop - GUTTER * fragment.size, (fragment.start + stop) / 2)
            left = replace(fragment, text=fragment.text[:cut], end=end, before_space=True)
            cells[index] = [*done, left, replace(fragment, text=fragment.text[cut:], start=stop, after_space=True)]
    return cells


def _opens_cell(pair: str) -> bool:
    """Figures that are flush right have digits exactly under the first of shorter ones, so a number is never cut."""
    return pair[1].isalnum() and any(map(str.isalpha, pair))
