"""Columns from the way phrases line up."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from pdflake.tables.sheet import Line, Phrase, make_phrase

Span = tuple[float, float]

# A gutter may be crossed by at most this share of the phrases in the thinner column beside it: the spanning ones.
CROSSED = 0.4
# In points: boxes are trimmed by this much, so that phrases which only touch do not overlap.
TRIM = 0.5
# In font sizes: a gap this wide, in a gutter, parts a phrase that is really two.
TIGHT_GUTTER = 0.38


def find_columns(lines: list[Line], walls: Sequence[float] = ()) -> list[Span]:
    """The extent of the text in each column, from left to right. `walls` are borders that are known."""
    rows = [line.phrases for line in lines if len(line.phrases) > 1]
    if not rows:
        return [(min(line.x0 for line in lines), max(line.x1 for line in lines))]
    cuts = sorted({*_gutters(rows), *walls})
    extents: dict[int, Span] = {}
    users: dict[int, set[int]] = {}
    for index, phrases in enumerate(rows):
        for phrase in phrases:
            col = bisect(cuts, phrase.x0 + TRIM)
            if col == bisect(cuts, phrase.x1 - TRIM):
                x0, x1 = extents.get(col, (phrase.x0, phrase.x1))
                extents[col] = min(x0, phrase.x0), max(x1, phrase.x1)
                users.setdefault(col, set()).add(index)
    if not extents:
        return [(min(line.x0 for line in lines), max(line.x1 for line in lines))]
    return _merge_staggered([(extents[col], users[col]) for col in sorted(extents)], walls)


def _gutters(rows: list[list[Phrase]]) -> list[float]:
    """The middles of the valleys in the count of phrases over each x."""
    changes: Counter[float] = Counter()
    for phrases in rows:
        for phrase in phrases:
            changes[phrase.x0 + TRIM] += 1
            changes[max(phrase.x1 - TRIM, phrase.x0 + 2 * TRIM)] -= 1
    places = sorted(changes)
    depths = list(accumulate(changes[x] for x in places))[:-1]
    gutters = []
    peak, low = depths[0], None
    for index, depth in enumerate(depths):
        if low is not None and depth > depths[low] and depths[low] <= CROSSED * min(peak, depth):
            gutters.append((places[low] + places[low + 1]) / 2)
            peak, low = depth, None
        elif depth >= peak:
            peak, low = depth, None
        elif low is None or depth < depths[low]:
            low = index
    return gutters


def _merge_staggered(columns: list[tuple[Span, set[int]]], walls: Sequence[float]) -> list[Span]:
    """Neighbours that no line uses together are one column: a heading set left over figures set right, or an indent."""
    while True:
        gaps = [
            (b[0] - a[1], index)
            for index, ((a, ours), (b, theirs)) in enumerate(pairwise(columns))
            if not ours & theirs and bisect(walls, a[1] - TRIM) == bisect(walls, b[0] + TRIM)
        ]
        if not gaps:
            return [span for span, _ in columns]
        index = min(gaps)[1]
        (a, ours), (b, theirs) = columns[index : index + 2]
        columns[index : index + 2] = [((a[0], b[1]), ours | theirs)]


def borders(columns: list[Span]) -> list[float]:
    return [(a[1] + b[0]) / 2 for a, b in pairwise(columns)]


def place(lines: list[Line], columns: list[Span]) -> None:
    """Give each phrase its first and last column, and leave no two phrases of a line in one column."""
    cuts = borders(columns)
    for line in lines:
        placed: list[Phrase] = []
        for whole in line.phrases:
            for phrase in _parts(whole, columns, cuts, line):
                phrase.first, phrase.last = _reach(phrase, columns, cuts)
                if placed and placed[-1].first < placed[-1].last == phrase.first:
                    placed[-1].last -= 1
                elif placed and placed[-1].last == phrase.first < phrase.last:
                    phrase.first += 1
                if placed and phrase.first <= placed[-1].last:
                    before = placed.pop()
                    joined = make_phrase(before.words + phrase.words)
                    joined.first, joined.last = before.first, max(before.last, phrase.last)
                    placed.append(joined)
                else:
                    placed.append(phrase)
        line.phrases = placed


def _reach(phrase: Phrase, columns: list[Span], cuts: list[float]) -> tuple[int, int]:
    first, last = bisect(cuts, phrase.x0), bisect(cuts, phrase.x1)
    if first == last:
        return first, last
    touched = [c for c in range(first, last + 1) if min(phrase.x1, columns[c][1]) - max(phrase.x0, columns[c][0]) > 1]
    if phrase.figure and len(phrase.words) == 1 and len(touched) > 1:
        return (bisect(cuts, (phrase.x0 + phrase.x1) / 2),) * 2
    return (touched[0], touched[-1]) if touched else (first, last)


def _parts(phrase: Phrase, columns: list[Span], cuts: list[float], line: Line) -> list[Phrase]:
    """A phrase that crosses a gutter, parted there if it has a gap that is no ordinary space."""
    if len(phrase.words) == 1 or bisect(cuts, phrase.x0) == bisect(cuts, phrase.x1):
        return [phrase]
    words = phrase.words
    gaps = [b.box[0] - a.box[2] for a, b in pairwise(words)]
    sides = [bisect(cuts, (word.box[0] + word.box[2]) / 2) for word in words]
    spaces = [gap for gap, (a, b) in zip(gaps, pairwise(sides), strict=True) if a == b]
    widest = max(spaces, default=0.0)
    starts = sum(
        any(abs(word.box[0] - x0) < 1 and not word.text[0].islower() for word in line.words) for x0, _ in columns[1:]
    )
    tabular = 2 * len(line.phrases) >= max(len(columns), 3) or starts >= max(2, len(columns) / 2)
    parts, start = [], 0
    for index, gap in enumerate(gaps):
        left, right = sides[index : index + 2]
        if left == right:
            continue
        slack = 0.3 * line.size
        in_gutter = (
            words[index].box[2] < columns[right][0] + slack and words[index + 1].box[0] > columns[left][1] - slack
        )
        exact = abs(words[index + 1].box[0] - columns[right][0]) < 1 or abs(words[-1].box[2] - columns[right][1]) < 1
        wide = gap > max(TIGHT_GUTTER * line.size, 1.3 * widest)
        if in_gutter and (wide or (exact and tabular)):
            parts.append(make_phrase(words[start : index + 1]))
            start = index + 1
    return [*parts, make_phrase(words[start:])] if parts else [phrase]
