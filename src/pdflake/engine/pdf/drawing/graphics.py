"""Sorting a page's paths into rules, fills and everything else."""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from pymupdf import mupdf

from pdflake.core.arrays import Array
from pdflake.core.types import Box, Drawing, Fill, Rule
from pdflake.engine.pdf.drawing.text_page import VECTOR_BLOCK, TextPage

# A shape no thicker than this, in points, is seen as a line.
RULE_THICKNESS = 3.2
# The text page pads a stroke by its width on every side, so a line's bounds are twice as thick as the line.
STROKE_THICKNESS = 2 * RULE_THICKNESS
# A segment whose ends differ by less than this across its length, in points, is level or upright.
SLANT = 1.5
# In points: the side of a shape that may be a bullet.
SMALLEST_DOT, LARGEST_DOT = 1.6, 12.0


class Paths:
    """The bounds and paint of the paths that are on a page, with an entry for each in every array."""

    def __init__(self, page: Any, text_page: TextPage) -> None:
        self.page = page
        blocks, sheet = text_page.blocks, text_page.raw.m_internal.mediabox
        x0, y0, x1, y1 = sides = blocks["box"].T.astype(float)
        on_page = (x1 > sheet.x0) & (x0 < sheet.x1) & (y1 > sheet.y0) & (y0 < sheet.y1) & (x1 > x0) & (y1 > y0)
        self.order = at = np.flatnonzero(on_page & (blocks["type"] == VECTOR_BLOCK))
        self.sides = x0, y0, x1, y1 = sides[:, at]
        self.width, self.height = x1 - x0, y1 - y0
        flags, argb = blocks["flags"][at], blocks["argb"][at]
        self.color, self.alpha = argb & 0xFFFFFF, argb >> 24
        self.stroked = flags & mupdf.FZ_STEXT_VECTOR_IS_STROKED > 0
        self.is_rectangle = flags & mupdf.FZ_STEXT_VECTOR_IS_RECTANGLE > 0

    def boxes(self, chosen: Array) -> list[Box]:
        return list(_tuples(Box, *self.sides[:, chosen].tolist()))

    @cached_property
    def segments(self) -> list[dict[str, Any]]:
        """Each path whole, which takes a second reading of the page."""
        return list(self.page.get_cdrawings())


def read_graphics(paths: Paths, drawing: Drawing) -> None:
    if not len(paths.order):
        return
    width, height, painted = paths.width, paths.height, paths.alpha > 0
    filled, stroked, thickness = painted & ~paths.stroked, painted & paths.stroked, np.minimum(width, height)
    thin = filled & (thickness <= RULE_THICKNESS)
    lines = stroked & paths.is_rectangle & (thickness <= STROKE_THICKNESS)
    x0, y0, x1, y1 = paths.sides
    # A square dot is a joint between rules, or part of a dotted rule that may run either way.
    level, upright = thin & (width >= 0.7 * height), thin & (height >= 0.7 * width)
    padding = lines * thickness / 2
    for is_level, chosen, middle, start, end in (
        (True, level | lines & (width >= height), (y0 + y1) / 2, x0, x1),
        (False, upright | lines & (width < height), (x0 + x1) / 2, y0, y1),
    ):
        columns = np.array([middle, start + padding, end - padding])[:, chosen].tolist()
        drawing.rules += _tuples(Rule, repeat(is_level), *columns)
    shapes = filled & ~thin
    fills = shapes & paths.is_rectangle
    drawing.fills = list(map(Fill, paths.boxes(fills), paths.color[fills].tolist()))
    drawing.curves = paths.boxes(shapes & ~fills)
    drawing.dots = paths.boxes(filled & _is_dot(width, height))
    if (stroked & ~lines).any():
        _read_outlines(paths, drawing)


def _tuples(kind: Any, *columns: Any) -> Iterator[Any]:
    """A page has hundreds of rules, and this is a third of the cost of calling their class."""
    return map(tuple.__new__, repeat(kind), zip(*columns, strict=False))


def _is_dot(width: Any, height: Any) -> Any:
    return (height > SMALLEST_DOT) & (height < LARGEST_DOT) & (width > 0.85 * height) & (width < 1.18 * height)


def _read_outlines(paths: Paths, drawing: Drawing) -> None:
    """The text page keeps only the padded bounds of a stroked shape, so its segments are read apart."""
    a, b, c, d, e, f = paths.page.rotation_matrix
    for path in paths.segments:
        if "s" not in path["type"] or not path.get("stroke_opacity", 1):
            continue
        x0, y0, x1, y1 = path["rect"]
        if _is_dot(x1 - x0, y1 - y0) and all(item[0] == "c" for item in path["items"]):
            drawing.dots.append(
                Box.around([(x * a + y * c + e, x * b + y * d + f) * 2 for x, y in ((x0, y0), (x1, y1))])
            )
        for kind, *shape in path["items"]:
            points = shape[0] if kind == "qu" else [shape[0][:2], shape[0][2:]] if kind == "re" else shape
            xs = [x * a + y * c + e for x, y in points]
            ys = [x * b + y * d + f for x, y in points]
            box = x0, y0, x1, y1 = Box(min(xs), min(ys), max(xs), max(ys))
            if kind == "re" or (kind == "qu" and all(min(x - x0, x1 - x) < SLANT for x in xs)):
                drawing.rules += [Rule(True, y0, x0, x1), Rule(True, y1, x0, x1)]
                drawing.rules += [Rule(False, x0, y0, y1), Rule(False, x1, y0, y1)]
            elif kind == "l" and box.height <= min(SLANT, box.width / 10):
                drawing.rules.append(Rule(True, (y0 + y1) / 2, x0, x1))
            elif kind == "l" and box.width <= min(SLANT, box.height / 10):
                drawing.rules.append(Rule(False, (x0 + x1) / 2, y0, y1))
            else:
                drawing.curves.append(box)
