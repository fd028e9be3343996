"""Sorting a page's paths into rules, fills and everything else."""

from typing import Any

from pdflake.core.types import Box, Drawing, Fill, Rule

# A shape no thicker than this, in points, is seen as a line.
RULE_THICKNESS = 3.2
# The text page pads a stroke by its width on every side, so a line's bounds are twice as thick as the line.
STROKE_THICKNESS = 2 * RULE_THICKNESS
# A segment whose ends differ by less than this across its length, in points, is level or upright.
SLANT = 1.5
# In points: the side of a shape that may be a bullet.
SMALLEST_DOT, LARGEST_DOT = 1.6, 12.0


def read_graphics(page: Any, vectors: list[dict[str, Any]], drawing: Drawing) -> None:
    """Add the text page's vector blocks to `drawing`."""
    rules, make = drawing.rules, tuple.__new__  # a page has hundreds of rules, and this halves the cost of each
    outlines = False
    for vector in vectors:
        x0, y0, x1, y1 = vector["bbox"]
        width, height = x1 - x0, y1 - y0
        if not vector["alpha"] or width < 0 or height < 0:
            continue
        if height > SMALLEST_DOT and not vector["stroked"] and _is_dot(width, height):
            drawing.dots.append(Box(x0, y0, x1, y1))
        if vector["stroked"]:
            if not vector["isrect"] or min(width, height) > STROKE_THICKNESS:
                outlines = True
            elif width >= height:
                rules.append(make(Rule, (True, (y0 + y1) / 2, x0 + height / 2, x1 - height / 2)))
            else:
                rules.append(make(Rule, (False, (x0 + x1) / 2, y0 + width / 2, y1 - width / 2)))
        elif height <= RULE_THICKNESS or width <= RULE_THICKNESS:
            # A square dot is a joint between rules, or part of a dotted rule that may run either way.
            if width >= 0.7 * height:
                rules.append(make(Rule, (True, (y0 + y1) / 2, x0, x1)))
            if height >= 0.7 * width:
                rules.append(make(Rule, (False, (x0 + x1) / 2, y0, y1)))
        elif vector["isrect"]:
            drawing.fills.append(Fill(make(Box, (x0, y0, x1, y1)), vector["color"]))
        else:
            drawing.curves.append(Box(x0, y0, x1, y1))
    if outlines:
        _read_outlines(page, drawing)


def _is_dot(width: float, height: float) -> bool:
    return SMALLEST_DOT < height < LARGEST_DOT and 0.85 < width / height < 1.18


def _read_outlines(page: Any, drawing: Drawing) -> None:
    """The text page keeps only the padded bounds of a stroked shape, so its segments are read apart."""
    a, b, c, d, e, f = page.rotation_matrix
    for path in page.get_cdrawings():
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
