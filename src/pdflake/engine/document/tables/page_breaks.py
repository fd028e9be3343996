"""Where a table meets a page break: whether it goes on, repeats its header, or is cut in the middle of a row."""

import re
from bisect import bisect_left
from itertools import pairwise

from pdflake.core.text.lines import is_cjk
from pdflake.core.text.numbers import NUMERIC, is_cut_number, is_number
from pdflake.core.types import Cell
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.headers import by_row, has_amounts
from pdflake.engine.tables.wording import is_amount, is_figure

# In points: how far a ruled column's border may move from one page to the next.
DRIFT = 3.0
# In font sizes: the mean width of a Latin letter, and the error in the room measured on a line.
LETTER = 0.55
SLACK = 0.35
# How many rows on each side of the break show what the columns hold.
SAMPLE_ROWS = 6

FIRST_WORD = re.compile(r"[^\s\u2e80-\u9fff\uff00-\uffef]+|.[，。、；：）]?")
NUMBERED = re.compile(r"(?:\d{1,2}|[一二三四五六七八九十]{1,2})[．、]|[（(][一二三四五六七八九十\d][)）]")
SENTENCE_ENDS = tuple("。；：.;:")


def edges_of(cells: list[Cell]) -> list[float]:
    """The borders of the columns, measured from the table's left side."""
    widths = {(cell.col, cell.col + cell.col_span): cell.box for cell in cells}
    # On a page printed sideways, the columns follow one another up or down the page.
    axis = int(is_sideways(cells))
    edges = {0: 0.0}
    for (col, right), box in sorted(widths.items()):
        edges.setdefault(right, edges[col] + box[axis + 2] - box[axis])
    return [edges[col] for col in sorted(edges)]


def last_row(part: Part) -> list[Cell]:
    """The cells that reach the part's bottom, from left to right."""
    n_rows = part.n_rows
    return sorted((cell for cell in part.cells if cell.row + cell.row_span == n_rows), key=lambda cell: cell.col)


def is_sideways(cells: list[Cell]) -> bool:
    for a, b in pairwise(cells):
        if a.row == b.row:
            return min(a.box.x1, b.box.x1) - max(a.box.x0, b.box.x0) > 1
    return False


def same_columns(before: Part, after: Part, repeated: bool) -> bool:
    ours, theirs = edges_of(before.cells), edges_of(after.cells)
    if len(ours) == len(theirs):
        if repeated or all(abs(a - b) <= DRIFT for a, b in zip(ours, theirs, strict=True)):
            return True
        if not before.method == after.method == "rules":
            # Unruled columns have no fixed borders, but each one's middle stays within it.
            return all(
                low < (a + b) / 2 < high for (low, high), (a, b) in zip(*map(pairwise, (ours, theirs)), strict=True)
            )
    if abs(ours[-1] - theirs[-1]) > DRIFT or not before.method == after.method == "rules":
        return False
    # Merged cells hide some borders, so the rows at the break may show all that the two parts share.
    seam = edges_of(last_row(before))
    next_seam = edges_of([cell for cell in after.cells if cell.row == 0])
    pairs = [(ours, theirs), (theirs, ours), (seam, next_seam), (next_seam, seam)]
    return any(
        _among(some, others) for some, others in pairs if len(some) > 2 or len(before.cells) < 3 or len(after.cells) < 3
    )


def _among(some: list[float], others: list[float]) -> bool:
    return all(abs(others[nearest(others, at)] - at) <= DRIFT for at in some)


def nearest(edges: list[float], at: float) -> int:
    index = bisect_left(edges, at, 1, len(edges) - 1)
    return index if edges[index] - at < at - edges[index - 1] else index - 1


def repeated_rows(first: Part, after: Part, limit: int) -> int:
    """How many of the first part's first `limit` rows are printed again at the top of `after`."""
    ours, theirs = by_row(first.cells), by_row(after.cells)
    count = 0
    while count < limit and count in theirs and any(key := _key(ours.get(count, []))) and key == _key(theirs[count]):
        count += 1
    return count


def _key(row: list[Cell]) -> list[str]:
    return ["".join(cell.text.split()) for cell in row if cell.text]


def starts_afresh(before: Part, after: Part) -> bool:
    """Whether `after` opens with a header of its own: names where `before` ended with amounts, or a header's looks."""
    rows = by_row(after.cells)
    names = [cell for cell in rows[0] if cell.text]
    if has_amounts(rows[0]) or len(names) < 2:
        return False
    if ends_in_header(before):
        return False
    if after.styled and 2 * len(names) > len(rows[0]):
        return True
    start = max(before.n_rows - SAMPLE_ROWS, 1)
    sample = [c for c in before.cells if c.row >= start] + [c for c in after.cells if 0 < c.row <= SAMPLE_ROWS]
    amounts: dict[int, list[bool]] = {}
    for cell in sample:
        if cell.text and cell.col:
            amounts.setdefault(cell.col, []).append(is_figure(cell.text) or is_figure(cell.text.replace("\n", "")))
    numeric = {col for col, flags in amounts.items() if sum(flags) >= 0.75 * len(flags)}
    over = [cell.text for cell in names if cell.col in numeric and (not is_figure(cell.text) or cell.text[0].isdigit())]
    # One filler such as "not applicable", printed across the row, names nothing.
    if any(is_amount(cell.text) for cell in names if cell.col in numeric):
        return False
    return 2 * len(over) > len(numeric) and (len(over) == 1 or len(set(over)) > 1)


def is_cut(before: Part, after: Part, row: int, in_header: bool) -> bool:
    """Whether `row` of `after` is the rest of the last row of `before`."""
    tops = last_row(before)
    rests = [cell for cell in after.cells if cell.row == row]
    if len(tops) != len(rests) or not any(cell.text for cell in rests):
        return False
    if sum(cell.col_span for cell in rests) < after.n_cols:
        return False
    if before.method == "rules" and not _among(edges_of(tops), edges_of(rests)):
        return False
    if any(is_cut_number(top.text, rest.text) for top, rest in zip(tops, rests, strict=True)):
        return True
    wraps = ended = 0
    for top, rest in zip(tops, rests, strict=True):
        if not rest.text:
            ended += bool(top.text)
        elif not top.text:
            if is_amount(rest.text) and not ended and top.col < 2:
                return False
        elif (is_amount(rest.text) and (in_header or is_figure(top.text))) or (
            NUMBERED.match(rest.text) and not rest.col
        ):
            return False
        elif before.room.get(top.col, float("inf")) < _first_word(rest.text) + SLACK:
            wraps += 1
        elif "\n" in top.text and top.text.endswith(SENTENCE_ENDS) and not rests[0].text:
            wraps += 1  # a long cell, cut between two of its paragraphs
        else:
            return False
    return bool(wraps) and (bool(ended) or in_header)


def mended(top: str, rest: str, full: bool) -> str:
    """The text of a cell that a page break cuts. `full` says that the last line of `top` had no room left."""
    whole = (top + rest).replace("\n", "")
    if is_cut_number(top, rest) or (full and rest[:1].isdigit() and NUMERIC.fullmatch(whole) and is_number(whole)):
        return whole
    return "\n".join(filter(None, (top, rest)))


def _first_word(text: str) -> float:
    """The room that the first word of `text` needs, in font sizes."""
    match = FIRST_WORD.match(text)
    word = match[0] if match else " "
    return len(word) if is_cjk(word[0]) else (len(word) + 1) * LETTER


def ends_in_header(part: Part) -> bool:
    """Whether a table of figures ends with a row of names, so that the rows under them are still to come."""
    last = [cell.text for cell in last_row(part)]
    return (
        all(last)
        and not any(char.isdigit() for text in last for char in text)
        and any(is_amount(cell.text) for cell in part.cells)
        and len(last) > 2
    )
