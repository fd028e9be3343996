"""A spreadsheet clips a long cell where the next begins, so the two would read as one word."""

from bisect import bisect
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Run
from pdflake.engine.page.words.pieces import Piece

# A column begins where this many pieces do, each after a gap of this many font sizes.
FEWEST_ROWS, GUTTER = 3, 0.8
# In points: a glyph begins there too if it is this near, which one inside a word all but never is.
EXACT = 0.003
# In font sizes: a glyph is set anew if the gap before it differs this much from those beside it.
JUMP = 0.025


def part_clipped_cells(rows: list[list[Piece]]) -> None:
    """Cut each piece that runs on into another column's text, and end it short of that, as its cell would."""
    openings = [[b.start for a, b in pairwise(row) if b.start - a.end > GUTTER * b.size] for row in rows]
    counts = Counter([start for starts in openings for start in starts])
    if stops := sorted(start for start, count in counts.items() if count >= FEWEST_ROWS):
        for row, starts in zip(rows, openings, strict=True):
            if any(counts[start] >= FEWEST_ROWS for start in starts):
                row[:] = [part for piece in row for part in _parts(piece, stops)]


def _parts(piece: Piece, stops: list[float]) -> list[Piece]:
    run = piece.run
    for stop in stops[bisect(stops, piece.start + EXACT) : bisect(stops, piece.end - EXACT)]:
        first, at = bisect(run.origins, (piece.start - EXACT,)), bisect(run.origins, (stop - EXACT,))
        if not (1 < at - first < len(piece.text) and run.text.startswith(piece.text, first)):
            continue
        if abs(run.origins[at][0] - stop) < EXACT and _opens_cell(run, at):
            end = max(stop - GUTTER * piece.size, (piece.start + stop) / 2)
            left = replace(piece, text=piece.text[: at - first], end=end, before_space=True)
            return [left, *_parts(replace(piece, text=piece.text[at - first :], start=stop, after_space=True), stops)]
    return [piece]


def _opens_cell(run: Run, at: int) -> bool:
    """Figures that are flush right have digits exactly under the first of shorter ones, so a number is never cut."""
    pair = run.text[at - 1 : at + 1]
    if not (pair[1].isalnum() and any(map(str.isalpha, pair))) or is_cjk(max(pair)) or at + 1 == len(run.text):
        return False
    before, gap, after = (b[0] - a[2] for a, b in pairwise(run.boxes[at - 2 : at + 2]))
    return min(abs(gap - before), abs(gap - after)) > JUMP * run.size
