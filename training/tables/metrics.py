"""How near a grid is to the true one: the F1 of the pairs of cells that are neighbours, as in ICDAR 2013."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pdflake.engine.tables.wording import NOTE, UNIT

# A grid with a lower F1 than this has lost content, or has it under the wrong row or heading.
HARMED = 0.9


class TextCell(NamedTuple):
    row: int
    col: int
    row_span: int
    col_span: int
    text: str


Pairs = Counter[tuple[str, str, bool]]


@functools.lru_cache(maxsize=1 << 17)
def letters(text: str) -> str:
    """Letters and digits alone. Greek ones go too, since labels spell formulas in their own way."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in plain if char.isalnum() and not "ɐ" <= char <= "Ͽ")


@functools.lru_cache(maxsize=1 << 17)
def key(text: str) -> str:
    """In no order, for a raised and a lowered index may be read either way round."""
    return "".join(sorted(letters(text)))


def neighbour_pairs(cells: Iterable[TextCell]) -> Pairs:
    """A line that gives the unit, and a closing note, may be inside a table or beside it, so they do not count."""
    kept = [cell for cell in cells if key(cell.text) and not UNIT.fullmatch(cell.text)]
    closing = [cell for cell in kept if cell.row == max(other.row for other in kept[-3:] + kept[:1])] if kept else []
    if len(closing) == 1 and NOTE.match(closing[0].text):
        kept.remove(closing[0])
    pairs: Pairs = Counter()
    for down in (False, True):
        lanes: dict[int, list[tuple[int, int]]] = {}
        for index, (row, col, row_span, col_span, _) in enumerate(kept):
            for lane in range(col, col + col_span) if down else range(row, row + row_span):
                lanes.setdefault(lane, []).append((row if down else col, index))
        met = {(a, b) for lane in lanes.values() for (_, a), (_, b) in pairwise(sorted(lane))}
        pairs.update((key(kept[a].text), key(kept[b].text), down) for a, b in met)
    return pairs


def f1(ours: Pairs, theirs: Pairs) -> float:
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
