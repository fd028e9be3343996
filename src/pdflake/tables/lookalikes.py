"""The signs of things that look like tables and are not: charts, diagrams, formulas, lists and contents pages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from pdflake.model import Box
from pdflake.tables.grid import Grid, Slot
from pdflake.tables.sheet import Sheet
from pdflake.tables.wording import BULLET, CAPTION, ENUMERATOR, FIGURE, is_figure
from pdflake.text import group_lines, line_text

# In points: a curve smaller than this may be a tick, a bullet or a rounded corner.
MARK = 14.0
# In points: a fill no thicker than this is the margin of a shaded cell, and no bar of a chart.
BAR = 6
# In points: how far above a table or a figure its title may stand.
TITLE_REACH = 55.0
EQUATION_NUMBER = re.compile(r"\(\d{1,2}(?:\.\d{1,2})?[a-z]?\)$")
MATH = frozenset("=∑∫∂√≈≤≥×⋅∈→⎛⎝⎜⎞⎠⎟⎡⎣⎢⎤⎦⎥")


def has_bars(box: Box, sheet: Sheet) -> bool:
    """Whether fills of one thickness and several lengths stand side by side on one base in `box`."""
    fills = sheet.shades.within(box._replace(y1=box.y1 + box.height / 2))
    if len(fills) < 3:
        return False
    bars: dict[tuple[str, int, int], dict[int, int]] = defaultdict(dict)
    for left, top, right, bottom in fills:
        width, height = round(right - left), round(bottom - top)
        if width > BAR:
            bars["standing", width, round(bottom)][round(left)] = height
        if height > BAR:
            bars["lying", height, round(left)][round(top)] = width
    return any(len(lengths := set(group.values())) > 2 and 2 * len(lengths) > len(group) for group in bars.values())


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
    pages = [int(text) for text in columns[-1] if text.isdecimal() and len(text) < 4]
    if grid.n_cols > 4 or len(pages) < max(3, 0.7 * len(columns[-1])):
        return False
    titles = [text for column in columns[-2:-1] for text in column]
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.9 * (len(pages) - 1) and pages[0] < pages[-1]
    return rising and 2 * sum(map(is_figure, titles)) < len(titles)
