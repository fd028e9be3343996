"""Where a table meets a page break: whether it goes on, repeats its header, or is cut in the middle of a row."""

import re
from collections import Counter
from itertools import takewhile
from math import inf

from pdflake.core.text.lines import is_cjk
from pdflake.core.text.numbers import NUMERIC, is_cut_number, is_number
from pdflake.core.types import Cell
from pdflake.engine.document.tables.columns import among, edges_of, last_row
from pdflake.engine.document.tables.titles import is_period
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.headers import by_row, has_amounts
from pdflake.engine.tables.wording import CONTINUED, UNIT, is_amount, is_figure

# In font sizes: the mean width of a Latin letter, and the error in the room measured on a line.
LETTER = 0.55
SLACK = 0.35
# In font sizes: a cell's own margin, which is no part of its text's indent.
CELL_MARGIN = 0.6
# The most rows over the first amount, with the labels of sections among them.
TALLEST_HEADER = 10
# How many rows on each side of the break show what the columns hold.
SAMPLE_ROWS = 6

FIRST_WORD = re.compile(r"[^\s\u2e80-\u9fff\uff00-\uffef]+|.[，。、；：）]?")
WORD = re.compile(r"\d+|[\u2e80-\u9fff]|[^\W\d\u2e80-\u9fff]+")
NUMBERED = re.compile(
    r"(?:\d{1,2}|[一二三四五六七八九十]{1,2})[．、]|\d{1,2}\.(?!\d)|[（(][一二三四五六七八九十\d][)）]"
)
SENTENCE_ENDS = tuple("。；：.;:")


def repeated_rows(first: Part, after: Part, limit: int) -> int:
    """How many of the first part's first `limit` rows are printed again at the top of `after`."""
    ours, theirs = by_row(first.cells), by_row(after.cells)
    count = 0
    while count < limit and count in theirs and any(key := _key(ours.get(count, []))) and key == _key(theirs[count]):
        count += 1
    return count


def _key(row: list[Cell]) -> list[str]:
    return ["".join(cell.text.split()) for cell in row if cell.text]


def own_header(part: Part) -> list[Cell]:
    """In a table of figures, the cells of the rows at the top that name its columns."""
    top = list(takewhile(lambda cell: cell.row <= TALLEST_HEADER, part.cells))
    first = next((cell.row for cell in top if cell.col and is_amount(cell.text)), 0)
    names = [cell for cell in top if cell.row < first and cell.col and cell.text and not _is_filler(cell.text)]
    end = max((cell.row + cell.row_span for cell in names), default=0)
    return [cell for cell in top if cell.row < min(end, first)]


def _is_filler(text: str) -> bool:
    return is_figure(text) and not any(map(str.isdigit, text))


def restates(header: list[Cell], again: list[Cell]) -> bool:
    """Whether `again` has the numbers of `header` and no word of its own, however the two were cut into cells."""
    ours, theirs = (
        Counter(WORD.findall(" ".join(CONTINUED.sub("", c.text) for c in cells if not UNIT.match(c.text)).lower()))
        for cells in (header, again)
    )
    missing = ours - theirs
    return theirs <= ours and not any(map(str.isdigit, missing)) and 2 * missing.total() < ours.total()


def starts_afresh(before: Part, after: Part, own: list[Cell], repeated: int, header_rows: int) -> bool:
    """Whether `after` opens with a header of its own: other dates, names over amounts, or a header's looks.

    `own` is what heads its columns, if that is not the table's header again, of which it has `repeated` rows.
    """
    new = [cell for cell in own if cell.row >= repeated and cell.text]
    last = last_row(before)
    if any(is_period(cell.text) for cell in new) and has_amounts(last) and not any(is_period(c.text) for c in last):
        return True
    if repeated == header_rows > 0:
        return False
    if new and after.header_rows and after.method != "rules" and not ends_in_header(before):
        return True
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
    if before.method == "rules" and not among(edges_of(tops), edges_of(rests)):
        return False
    if any(is_cut_number(top.text, rest.text) for top, rest in zip(tops, rests, strict=True)):
        return True
    is_ruled = before.method == "rules"
    label = _label_goes_on(tops[0], rests[0], before.room.get(0, inf) if is_ruled else inf)
    wraps = ended = 0
    for top, rest in zip(tops, rests, strict=True):
        if not rest.text:
            ended += bool(top.text)
        elif not top.text:
            if is_amount(rest.text) and not ended and top.col < 2 and not label:
                return False
        elif _is_new_text(top, rest, in_header=in_header, is_ruled=is_ruled):
            return False
        elif (label and not top.col) or before.room.get(top.col, inf) < _first_word(rest.text) + SLACK:
            wraps += 1
        elif "\n" in top.text and top.text.endswith(SENTENCE_ENDS) and not rests[0].text:
            wraps += 1  # a long cell, cut between two of its paragraphs
        else:
            return False
    return bool(wraps) and (bool(ended) or in_header or (label and not any(top.text for top in tops[1:])))


def _is_new_text(top: Cell, rest: Cell, *, in_header: bool, is_ruled: bool) -> bool:
    """An amount under a figure or a header, anything under an unruled amount, or a numbered label."""
    if is_amount(rest.text) and (in_header or is_figure(top.text)):
        return True
    return (is_amount(top.text) and not is_ruled) or bool(NUMBERED.match(rest.text) and not rest.col)


def _label_goes_on(top: Cell, rest: Cell, room: float) -> bool:
    """Whether a row's label stops in the middle: the rest is in small letters, or had no room on an indented line."""
    if not (top.text and rest.text) or top.text.endswith(SENTENCE_ENDS) or NUMBERED.match(rest.text):
        return False
    if rest.text[0].islower():
        return not top.text[0].islower()
    indent = 0 if "\n" in top.text else max(top.indent - CELL_MARGIN, 0)
    return room - indent < _first_word(rest.text) + SLACK and rest.indent < top.indent + SLACK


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
