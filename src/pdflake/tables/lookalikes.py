"""The signs of what looks like a table and is not: charts, diagrams, formulas, lists, contents and running heads."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from pdflake.model import Box
from pdflake.tables.grid import Grid, Slot
from pdflake.tables.sheet import Line, Sheet
from pdflake.tables.wording import BULLET, CAPTION, ENUMERATOR, FIGURE, is_figure
from pdflake.text.lines import group_lines, line_text

# In points: a curve smaller than this may be a tick, a bullet or a rounded corner.
MARK = 14.0
# In points: a fill no thicker than this is the margin of a shaded cell, and no bar of a chart.
BAR = 6
# In points: shaded cells are no further apart than the rule between them is thick.
RULE_WIDTH = 1.0
# This many bars are enough to tell a chart from shading.
SAMPLE_BARS = 8
# In points: how far above a table or a figure its title may stand.
TITLE_REACH = 55.0
# The share of a page's height, from its top or bottom, in which a line may be a running head.
MARGIN = 0.14
# In font sizes: the least space that parts one from the text. And how many times larger than the text a large one is.
CLEARANCE = 0.8
LARGE = 1.25
PAGE_NUMBER = re.compile(r"(?:[Pp]age )?(?:\d{1,3}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?")
EQUATION_NUMBER = re.compile(r"\(\d{1,2}(?:\.\d{1,2})?[a-z]?\)$")
MATH = frozenset("=∑∫∂√≈≤≥×⋅∈→⎛⎝⎜⎞⎠⎟⎡⎣⎢⎤⎦⎥")


def has_bars(box: Box, sheet: Sheet) -> bool:
    """Whether fills of one thickness and several lengths stand side by side on one base in `box`."""
    # Bars reach down from their labels, but the shading of the next table begins further off.
    fills = [f for f in sheet.shades.within(box._replace(y1=box.y1 + box.height / 2)) if f.y0 < box.y1 + MARK]
    if len(fills) < 3:
        return False
    bars: dict[tuple[str, int, int], dict[int, tuple[int, Box]]] = defaultdict(dict)
    for fill in fills:
        left, top, right, bottom = fill
        width, height = round(right - left), round(bottom - top)
        if width > BAR:
            bars["standing", width, round(bottom)][round(left)] = height, fill
        if height > BAR:
            bars["lying", height, round(left)][round(top)] = width, fill
    for group in bars.values():
        lengths, boxes = zip(*group.values(), strict=True)
        if len(set(lengths)) > max(2, len(group) / 2) and not _is_shading(boxes, sheet):
            return True
    return False


def _is_shading(boxes: tuple[Box, ...], sheet: Sheet) -> bool:
    """Whether most of the fills go on above or below in their own colour, as when a cell is shaded line by line."""
    fills = sheet.drawing.fills
    own = [fill for fill in fills if fill.box in boxes[:SAMPLE_BARS]]
    continued = sum(
        any(other.color == color and other.box != box and _meets(other.box, box) for other in fills)
        for box, color in ((fill.box, fill.color) for fill in own)
    )
    return 2 * continued > len(own)


def _meets(a: Box, b: Box) -> bool:
    return min(a.x1, b.x1) - max(a.x0, b.x0) > BAR and min(abs(a.y0 - b.y1), abs(a.y1 - b.y0)) < RULE_WIDTH


def nearest_title(box: Box, sheet: Sheet) -> re.Pattern[str] | None:
    """Whether the nearest title above or under `box` names a table or a figure."""
    above = group_lines(sheet.within(Box(box.x0 - 100, box.y0 - TITLE_REACH, box.x1, box.y0)))[::-1]
    under = group_lines(sheet.within(Box(box.x0 - 100, box.y1, box.x1, box.y1 + TITLE_REACH / 2)))
    texts = [line_text(line[:3]) for line in above + under]
    return next((kind for text in texts for kind in (CAPTION, FIGURE) if kind.match(text)), None)


def count_curves(box: Box, sheet: Sheet) -> int:
    """How many curves of some size lie inside `box`."""
    return sum(
        max(curve.width, curve.height) > MARK and curve.area < 0.7 * box.area for curve in sheet.curves.within(box)
    )


def is_struck(slot: Slot, grid: Grid) -> bool:
    """Whether a rule runs through the cell's text, as a chart's gridlines do through its labels."""
    _, y0, _, y1 = slot.words[0].box
    return min(y0 - grid.ys[slot.row], grid.ys[slot.bottom] - y1) < (y0 - y1) / 5


def is_axis(column: list[str]) -> bool:
    """Whether a column counts down in even steps, as the labels on a chart's axis do."""
    numbers = [text.strip("%$").replace(",", "").replace("−", "-") for text in column if len(text) < 12]
    values = [float(text) for text in numbers if text.removeprefix("-").replace(".", "", 1).isdecimal()]
    steps = Counter(round(a - b, 6) for a, b in pairwise(values))
    step, count = steps.most_common(1)[0] if steps else (0, 0)
    return step > 0 and count >= max(3, 0.6 * (len(numbers) - 1)) and not 1900 < values[0] < 2100


def unlike_a_figure(grid: Grid, columns: list[list[str]], sheet: Sheet, rows: int) -> float:
    """A factor that falls with each sign of a chart or a diagram."""
    box = grid.box
    factor = 0.3 if has_bars(box, sheet) else 1.0
    if any(map(is_axis, columns)):
        factor *= 0.55
    if curves := count_curves(box, sheet):
        factor *= max(0.3, 0.75**curves)
    elif len(sheet.curves.within(box)) > rows:
        factor *= 0.75
    if sum(box.overlap(image) for image in sheet.drawing.images if image.area < box.area) > 0.2 * box.area:
        factor *= 0.6
    return factor


def unlike_formulas(columns: list[list[str]], rows: int) -> float:
    signs = sum(not MATH.isdisjoint(text) and not is_figure(text) for column in columns for text in column)
    numbered = sum(bool(EQUATION_NUMBER.search(text)) for text in columns[-1])
    if signs > 1 and 2 * numbered > min(signs, rows):
        return 0.2
    figures = sum(is_figure(text) for column in columns for text in column)
    return 0.5 if signs > max(rows, figures) / 2 else 1.0


def is_list(columns: list[list[str]], head: int) -> bool:
    marks = sum(bool(BULLET.fullmatch(text) or ENUMERATOR.fullmatch(text)) for text in columns[0])
    return len(columns) == 2 and 2 * marks > len(columns[0]) and not head


def is_contents(grid: Grid, columns: list[list[str]]) -> bool:
    """Whether the last column is page numbers: whole, never falling, and beside titles."""
    dotted = sum(word.text.endswith(".") for word in grid.words) > 4 * grid.n_rows  # or four digits may be a year
    pages = [int(text) for text in columns[-1] if text.isdecimal() and len(text) < 4 + dotted]
    if grid.n_cols > 4 or len(pages) < max(3, 0.7 * len(columns[-1])):
        return False
    titles = [text for column in columns[-2:-1] for text in column]
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.9 * (len(pages) - 1) and pages[0] < pages[-1]
    return rising and 2 * sum(map(is_figure, titles)) < len(titles)


def without_running_heads(lines: list[Line], page_height: float) -> list[Line]:
    """A title at one side of the page and a page number at the other look like a row of the table beside them."""
    if len(lines) < 4:
        return lines
    top = lines[0].y1 < MARGIN * page_height and _is_running(*lines[:3])
    bottom = lines[-1].y0 > (1 - MARGIN) * page_height and _is_running(*lines[:-4:-1])
    return lines[top : len(lines) - bottom]


def _is_running(line: Line, near: Line, further: Line) -> bool:
    """The three lines are in order from the page's edge."""
    gap, usual = (max(a.y0, b.y0) - min(a.y1, b.y1) for a, b in ((line, near), (near, further)))
    if len(line.phrases) != 2 or gap < CLEARANCE * near.size:
        return False
    numbered = sum(bool(PAGE_NUMBER.fullmatch(phrase.text)) for phrase in line.phrases) == 1
    is_row = len(near.phrases) == 2 and near.phrases[1].figure and gap < usual + near.size / 2
    return not is_row if numbered else line.size > LARGE * near.size and not any(p.figure for p in line.phrases)
