"""Ruled tables as page breaks and careless drawing leave them, for the models that judge whole grids."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pdflake.core.types import Box, Drawing, Rule
from training.pages import LabelledCell, LabelledPage, LabelledTable
from training.tables.examples import Example

# The share of generated ruled tables that is also shown in each way.
LAST_ROW, BROKEN = 0.2, 0.5


def ruled_variants(examples: list[Example]) -> Iterator[Example]:
    for page in (example.page for example in examples if not example.is_real):
        rng = random.Random(f"{page.name}-ruled")
        for table in page.tables:
            box = _box(page, table.cells)
            walls = [rule for rule in page.drawing.rules if not rule.level and rule.box.grown(1).overlap(box)]
            if len({round(rule.at) for rule in walls}) < max(1, *(cell.col for cell in table.cells)):
                continue
            if rng.random() < LAST_ROW and (alone := _last_row_alone(page, table, rng)):
                yield Example(alone)
            if rng.random() < BROKEN:
                yield Example(_with_broken_wall(page, table, rng))


def _box(page: LabelledPage, cells: list[LabelledCell]) -> Box:
    return Box.around(page.drawing.words[index].box for cell in cells for index in cell.words)


def _last_row_alone(page: LabelledPage, table: LabelledTable, rng: random.Random) -> LabelledPage | None:
    """The table's last row, boxed, near the top of an otherwise empty page."""
    last = max(cell.row for cell in table.cells)
    cells = sorted((cell for cell in table.cells if cell.row == last), key=lambda cell: cell.col)
    boxes = [_box(page, [cell]) for cell in cells]
    if len(cells) < 2 or any(a.x1 + 6 > b.x0 for a, b in pairwise(boxes)):
        return None
    box, pad, top = Box.around(boxes), rng.uniform(2, 8), rng.uniform(50, 120)
    shift, bottom = top + pad - box.y0, top + box.height + 2 * pad
    xs = [box.x0 - 4, *(rng.uniform(a.x1 + 3, b.x0 - 3) for a, b in pairwise(boxes)), box.x1 + 4]
    drawing = Drawing(rules=[Rule(True, y, xs[0], xs[-1]) for y in (top, bottom)])
    drawing.rules += [Rule(False, x, top, bottom) for x in xs]
    row = []
    for col, cell in enumerate(cells):
        words = [page.drawing.words[index] for index in cell.words]
        row.append(LabelledCell(0, col, 1, 1, list(range(len(drawing.words), len(drawing.words) + len(words)))))
        drawing.words += [replace(w, box=w.box._replace(y0=w.box.y0 + shift, y1=w.box.y1 + shift)) for w in words]
    return replace(page, drawing=drawing, blocks=[], tables=[LabelledTable(row, 0, table.style)])


def _with_broken_wall(page: LabelledPage, table: LabelledTable, rng: random.Random) -> LabelledPage:
    """The rule on the right of a cell is missing, if possible beside an empty one, which then looks like a span."""
    filled = {(cell.row, col) for cell in table.cells for col in range(cell.col, cell.col + cell.col_span)}
    last = max(cell.col for cell in table.cells)
    body = [cell for cell in table.cells if cell.row >= table.header_rows and cell.col < last] or table.cells
    cell = rng.choice([cell for cell in body if (cell.row, cell.col + cell.col_span) not in filled] or body)
    box, row = _box(page, [cell]), _box(page, [other for other in table.cells if other.row == cell.row])
    beside = [
        r.at for r in page.drawing.rules if not r.level and r.at >= box.x1 and r.start < box.y1 and r.end > box.y0
    ]
    rules = []
    for rule in page.drawing.rules:
        if rule.level or not beside or abs(rule.at - min(beside)) > 1:
            rules.append(rule)
        else:
            parts = rule._replace(end=min(rule.end, row.y0 - 2)), rule._replace(start=max(rule.start, row.y1 + 2))
            rules += [part for part in parts if part.start < part.end]
    return replace(page, drawing=replace(page.drawing, rules=rules))
