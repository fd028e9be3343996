"""How likely a grid is to be a table, and to be the right grid for it."""

from collections import Counter
from itertools import pairwise

from pdflake.model import Box, Rule, Word
from pdflake.tables.aligned import floors_of, rules_near
from pdflake.tables.grid import Grid
from pdflake.tables.lookalikes import (
    count_curves,
    has_bars,
    is_contents,
    is_list,
    is_struck,
    nearest_title,
    unlike_a_figure,
    unlike_formulas,
)
from pdflake.tables.sheet import Sheet
from pdflake.tables.wording import CAPTION, FIGURE, is_figure
from pdflake.text.lines import is_cjk

# Under this a grid is no table, and from this up it needs no second opinion. Between the two it is in doubt.
UNLIKELY = 0.3
SURE = 0.7
# A grid in doubt is kept from this confidence up, when there is nobody to ask.
LIKELY = 0.5

# A cell with more words than this is prose.
SHORT_CELL = 6
# The share of a page's height in which a box of one row is a running header or footer.
MARGIN = 0.07
# A table that begins within this share of the page's top may go on from the page before.
CARRIED_OVER = 0.18
# One that ends below this share may go on to the next page.
CARRIES_ON = 0.87
# In points: only the decoration of a page comes this near its side.
EDGE = 8.0


def judge_ruled(grid: Grid, sheet: Sheet, page_height: float) -> float:
    """How likely it is that rules enclose a table, and not a chart, a diagram or a page's decoration."""
    filled = [slot for slot in grid.slots if slot.words]
    box = grid.box
    # Either part of a table that a page break cuts may be all but empty.
    carried_over = 0.04 < box.y0 / page_height < CARRIED_OVER and box.width > 0.45 * page_height and box.x0 > EDGE
    carried_over |= (
        CARRIES_ON < box.y1 / page_height < 1 - MARGIN
        and box.width > 0.45 * page_height
        and box.y0 > 0.7 * page_height
        and grid.n_rows > 1
    )
    if grid.n_rows == 1:
        in_margin = box.y1 < MARGIN * page_height or box.y0 > (1 - MARGIN) * page_height
        if in_margin or FIGURE.match(filled[0].text) or CAPTION.match(filled[0].text):
            return 0.0
        if not carried_over and (len(filled) < max(2, min(3, len(grid.slots))) or box.width < 0.3 * page_height):
            return 0.0
    if len(filled) < 8 and any(_sticks_out(word, box) for word in grid.words):
        return 0.0  # an ornament under running text
    if (
        grid.n_cols > 1
        and not carried_over
        and not any(a.row == b.row for a, b in pairwise(filled))
        and grid.n_rows < 4
    ):
        return 0.0  # boxes and arrows
    share = len(filled) / len(grid.slots)
    # In a table most borders are shared by several cells. In a chart or a diagram each box has its own.
    regular = len(grid.slots) / (grid.n_rows * grid.n_cols)
    confidence = 0.98 if grid.n_rows > 1 < grid.n_cols else 0.75
    top = sum(slot.right - slot.col for slot in filled if slot.row == 0) / grid.n_cols
    if share < 0.5 and not carried_over:
        rows, cols = Counter(slot.row for slot in filled), Counter(slot.col for slot in filled)
        if max(top, max(rows.values()) / grid.n_cols, cols[0] / grid.n_rows) < 0.6 or len(filled) < 3:
            confidence *= share
    if regular < 0.3 and share < 0.7 and top < 0.8 and not carried_over:
        confidence *= 0.25 + regular
    if (curves := count_curves(box, sheet)) and share < 0.7:
        confidence *= 0.25 if curves > 2 else 0.8
    if (
        (min(regular, share) < 0.8 or grid.confidence < 1)
        and top < 0.8 + (grid.confidence < 1)
        and has_bars(box, sheet)
    ):
        confidence *= 0.25
    if share < 0.8 and 4 * sum(is_struck(slot, grid) for slot in filled) > len(filled):
        confidence *= 0.25
    if len(filled) < 6 and grid.n_rows > 1 and box.height > 0.7 * page_height and not carried_over:
        confidence *= 0.25  # the frame of a page
    if share < 0.8 and not carried_over and nearest_title(box, sheet) is FIGURE:
        confidence *= 0.5
    return confidence


def _sticks_out(word: Word, box: Box) -> bool:
    """Chinese punctuation may hang past the end of a line."""
    return word.box.x0 < box.x0 - 4 or word.box.x1 > box.x1 + (word.size if is_cjk(word.text[-1]) else 4)


def judge_aligned(grid: Grid, sheet: Sheet, rules: list[Rule]) -> float:
    """Figures in columns make a table by themselves. Words need rules, or many short cells."""
    head = grid.header_rows or 0
    body = [(slot, slot.text) for slot in grid.slots if slot.words and slot.row >= head]
    per_row = Counter(slot.row for slot, _ in body)
    rows = sum(count > 1 for count in per_row.values())
    columns: list[list[str]] = [[] for _ in range(grid.n_cols)]
    for slot, text in body:
        columns[slot.col].append(text)
    data = [text for column in columns[1:] for text in column]
    if rows + bool(head) < 2 or not rows or not data or is_list(columns, head):
        return 0.0
    box, size = grid.box, body[0][0].words[0].size
    near = rules_near(rules, box, 1.5 * size)
    floors = len(floors_of(near, box))
    title = nearest_title(box, sheet)
    if title is not CAPTION and (floors < 2 or floors > rows / 2 > 4) and is_contents(grid, columns):
        return 0.0
    figures = sum(is_figure(text) or (text[0].isdigit() and len(text) < 8) for text in data) / len(data)
    numeric = sum(len(c) >= min(rows, 2) and 3 * sum(map(is_figure, c)) >= 2 * len(c) for c in columns[1:])
    short = sum(len(slot.words) <= SHORT_CELL and len(text) < 45 for slot, text in body) / len(body)
    density = sum(count for count in per_row.values() if count > 1) / (rows * grid.n_cols)

    evidence = 0.1 * min(rows, 5) + 0.07 * min(grid.n_cols - 2, 2) + 0.1 * bool(head)
    evidence += 0.1 * min(numeric, 2) + 0.15 * figures + 0.11 * min(floors, 3) + 0.35 * (short - 0.9)
    if not numeric and floors < 2 and grid.n_cols == 2 and all(len(text) < 3 for text in columns[0]):
        return 0.0  # numbered headings, or footnotes
    if not numeric and floors < 2:
        evidence -= 0.25 if grid.n_cols == 2 else 0.12
    if density < 0.6:
        evidence -= 1.5 * (0.6 - density)
    if rows < 0.5 * len(per_row):
        evidence -= 0.15
    evidence += {CAPTION: 0.2, FIGURE: -0.25, None: 0.0}[title]
    if not numeric and _is_keyed(columns[0]):
        evidence += 0.3
    if (
        sum(text.endswith((":", "：")) or text[0] in ":：" or "□" in text for _, text in body) > rows / 2
        and not numeric
    ):
        evidence -= 0.3  # a form
    evidence = min(evidence - 0.6 * _ragged(grid), 0.9 - 0.6 * _crowded(grid))
    if title is CAPTION:
        return max(evidence, 0.0)
    return max(evidence, 0.0) * unlike_a_figure(grid, columns, sheet, rows) * unlike_formulas(columns, rows)


def _ragged(grid: Grid) -> float:
    """The share of cells that line up with no other cell of their column, on the left, the right or the middle."""
    unit = max(grid.words[0].size, 1) * 0.6
    edges: list[tuple[tuple[int, int, int], ...]] = []
    for slot in grid.slots:
        if slot.words and slot.col and slot.row >= (grid.header_rows or 0) and slot.right - slot.col == 1:
            line = slot.lines[0]
            x0, x1 = line[0].box.x0, line[-1].box.x1
            edges.append(tuple((slot.col, side, round(x / unit)) for side, x in enumerate((x0, x1, (x0 + x1) / 2))))
    seen = Counter(edge for own in edges for edge in own)
    alone = sum(all(sum(seen[c, s, x + d] for d in (-1, 0, 1)) < 2 for c, s, x in own) for own in edges)
    return alone / len(edges) if len(edges) > grid.n_cols else 0.0


def _crowded(grid: Grid) -> float:
    """The share of rows with a cell that looks like two: figures side by side, or words across a gutter."""
    head = grid.header_rows or 0
    rows = {
        slot.row
        for slot in grid.slots
        if slot.row >= head
        and slot.col
        and slot.words
        and (
            slot.right - slot.col > 1
            or any(
                b.box.x0 - a.box.x1 > 1.5 * b.size and len(a.text) > 3 for line in slot.lines for a, b in pairwise(line)
            )
        )
    }
    return len(rows) / max(grid.n_rows - head, 1)


def _is_keyed(column: list[str]) -> bool:
    """Whether a column is codes, such as the numbers in an index of exhibits."""
    return len(column) > 2 and all(len(text) < 12 and text[0].isdigit() and not text.isdecimal() for text in column)
