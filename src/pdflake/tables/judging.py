"""How likely a grid is to be a table, and to be the right grid for it."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from pdflake.model import Box, Drawing, Rule
from pdflake.tables.aligned import floors_of, rules_near
from pdflake.tables.grid import Grid, Slot
from pdflake.tables.rules import is_tinted
from pdflake.tables.sheet import Sheet
from pdflake.tables.wording import BULLET, CAPTION, ENUMERATOR, FIGURE, is_figure
from pdflake.text import group_lines, line_text

# Under this a grid is no table, and from this up it needs no second opinion. Between the two it is in doubt.
UNLIKELY = 0.3
SURE = 0.7
# A grid in doubt is kept from this confidence up, when there is nobody to ask.
LIKELY = 0.5

# A cell with more words than this is prose.
SHORT_CELL = 6
# In points: a curve smaller than this may be a tick, a bullet or a rounded corner.
MARK = 14.0
# The share of a page's height in which a box of one row is a running header or footer.
MARGIN = 0.07
# A table that begins within this share of the page's top may go on from the page before.
CARRIED_OVER = 0.18
# In points: a fill no thicker than this is the margin of a shaded cell, and no bar of a chart.
BAR = 6
# In points: only the decoration of a page comes this near its side.
EDGE = 8.0
# In points: how far above a table or a figure its title may stand.
TITLE_REACH = 55.0

EQUATION_NUMBER = re.compile(r"\(\d{1,2}(?:\.\d{1,2})?[a-z]?\)$")
MATH = frozenset("=∑∫∂√≈≤≥×⋅∈→⎛⎝⎜⎞⎠⎟⎡⎣⎢⎤⎦⎥")


def judge_ruled(grid: Grid, sheet: Sheet, page_height: float) -> float:
    """How likely it is that rules enclose a table, and not a chart, a diagram or a page's decoration."""
    filled = [slot for slot in grid.slots if slot.words]
    box = grid.box
    # The rest of a table that a page break cut may be all but empty.
    carried_over = 0.04 < box.y0 / page_height < CARRIED_OVER and box.width > 0.45 * page_height and box.x0 > EDGE
    if grid.n_rows == 1:
        in_margin = box.y1 < MARGIN * page_height or box.y0 > (1 - MARGIN) * page_height
        if in_margin or FIGURE.match(filled[0].text) or CAPTION.match(filled[0].text):
            return 0.0
        if not carried_over and (len(filled) < max(2, min(3, len(grid.slots))) or box.width < 0.3 * page_height):
            return 0.0
    if len(filled) < 8 and any(word.box.x0 < box.x0 - 4 or word.box.x1 > box.x1 + 4 for word in grid.words):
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
    if (curves := _curves(box, sheet.drawing)) and share < 0.7:
        confidence *= 0.25 if curves > 2 else 0.8
    if (
        (min(regular, share) < 0.8 or grid.confidence < 1)
        and top < 0.8 + (grid.confidence < 1)
        and _has_bars(box, sheet.drawing)
    ):
        confidence *= 0.25
    if share < 0.8 and 4 * sum(_is_struck(slot, grid) for slot in filled) > len(filled):
        confidence *= 0.25
    if len(filled) < 6 and grid.n_rows > 1 and box.height > 0.7 * page_height and not carried_over:
        confidence *= 0.25  # the frame of a page
    if share < 0.8 and not carried_over and _title(box, sheet) is FIGURE:
        confidence *= 0.5
    return confidence


def _has_bars(box: Box, drawing: Drawing) -> bool:
    """Whether fills of one thickness and several lengths stand side by side on one base in `box`."""
    x0, y0, x1, y1 = box
    fills = [
        b for f in drawing.fills if (b := f.box)[1] < y1 and b[3] > y0 and b[0] < x1 and b[2] > x0 and is_tinted(f)
    ]
    if len(fills) < 3:
        return False
    bars = defaultdict(dict[int, int])
    for left, top, right, bottom in fills:
        width, height = round(right - left), round(bottom - top)
        if width > BAR:
            bars["standing", width, round(bottom)][round(left)] = height
        if height > BAR:
            bars["lying", height, round(left)][round(top)] = width
    return any(len(lengths := set(group.values())) > 2 and 2 * len(lengths) > len(group) for group in bars.values())


def _title(box: Box, sheet: Sheet) -> re.Pattern[str] | None:
    """Whether the nearest title above or under `box` names a table or a figure."""
    above = group_lines(sheet.within(Box(box.x0 - 100, box.y0 - TITLE_REACH, box.x1, box.y0)))[::-1]
    under = group_lines(sheet.within(Box(box.x0 - 100, box.y1, box.x1, box.y1 + TITLE_REACH / 2)))
    texts = [line_text(line[:3]) for line in above + under]
    return next((kind for text in texts for kind in (CAPTION, FIGURE) if kind.match(text)), None)


def _curves(box: Box, drawing: Drawing) -> int:
    """How many curves of some size lie inside `box`."""
    return sum(
        max(curve.width, curve.height) > MARK and box.holds(curve) and curve.area < 0.7 * box.area
        for curve in drawing.curves
    )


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
    if rows + bool(head) < 2 or not rows or not data or _is_list(columns, head):
        return 0.0
    box, size = grid.box, body[0][0].words[0].size
    near = rules_near(rules, box, 1.5 * size)
    floors = len(floors_of(near, box))
    title = _title(box, sheet)
    if title is not CAPTION and (floors < 2 or floors > rows / 2 > 4) and _is_contents(grid, columns):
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
    return max(evidence, 0.0) * _unlike_a_figure(grid, columns, sheet.drawing, rows) * _unlike_formulas(columns, rows)


def _unlike_a_figure(grid: Grid, columns: list[list[str]], drawing: Drawing, rows: int) -> float:
    """A factor that falls with each sign of a chart or a diagram."""
    box = grid.box
    factor = 0.3 if _has_bars(box, drawing) else 1.0
    if any(map(_is_axis, columns)):
        factor *= 0.55
    if curves := _curves(box, drawing):
        factor *= max(0.3, 0.75**curves)
    elif sum(map(box.holds, drawing.curves)) > rows:
        factor *= 0.75
    if sum(box.overlap(image) for image in drawing.images if image.area < box.area) > 0.2 * box.area:
        factor *= 0.6
    return factor


def _unlike_formulas(columns: list[list[str]], rows: int) -> float:
    signs = sum(not MATH.isdisjoint(text) and not is_figure(text) for column in columns for text in column)
    numbered = sum(bool(EQUATION_NUMBER.search(text)) for text in columns[-1])
    if signs > 1 and 2 * numbered > min(signs, rows):
        return 0.2
    figures = sum(is_figure(text) for column in columns for text in column)
    return 0.5 if signs > max(rows, figures) / 2 else 1.0


def _is_list(columns: list[list[str]], head: int) -> bool:
    marks = sum(bool(BULLET.fullmatch(text) or ENUMERATOR.fullmatch(text)) for text in columns[0])
    return len(columns) == 2 and 2 * marks > len(columns[0]) and not head


def _is_contents(grid: Grid, columns: list[list[str]]) -> bool:
    """Whether the last column is page numbers: whole, never falling, and beside titles."""
    pages = [int(text) for text in columns[-1] if text.isdecimal() and len(text) < 4]
    if grid.n_cols > 4 or len(pages) < max(3, 0.7 * len(columns[-1])):
        return False
    titles = [text for column in columns[-2:-1] for text in column]
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.9 * (len(pages) - 1) and pages[0] < pages[-1]
    return rising and 2 * sum(map(is_figure, titles)) < len(titles)


def _is_axis(column: list[str]) -> bool:
    """Whether a column counts down in even steps, as the labels on a chart's axis do."""
    numbers = [text.strip("%$").replace(",", "").replace("−", "-") for text in column if len(text) < 12]
    values = [float(text) for text in numbers if text.removeprefix("-").replace(".", "", 1).isdecimal()]
    steps = Counter(round(a - b, 6) for a, b in pairwise(values))
    step, count = steps.most_common(1)[0] if steps else (0, 0)
    return step > 0 and count >= max(3, 0.6 * (len(numbers) - 1)) and not 1900 < values[0] < 2100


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


def _is_struck(slot: Slot, grid: Grid) -> bool:
    """Whether a rule runs through the cell's text, as a chart's gridlines do through its labels."""
    _, y0, _, y1 = slot.words[0].box
    return min(y0 - grid.ys[slot.row], grid.ys[slot.bottom] - y1) < (y0 - y1) / 5
