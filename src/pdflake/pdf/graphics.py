"""Sorting a page's paths into rules, fills and everything else."""

from typing import Any

from pdflake.model import Box, Drawing, Fill, Rule

# A shape no thicker than this, in points, is seen as a line.
RULE_THICKNESS = 3.0


def read_graphics(page: Any, vectors: list[dict[str, Any]], drawing: Drawing) -> None:
    """Add the text page's vector blocks to `drawing`."""
    has_strokes = False
    for vector in vectors:
        box = Box(*vector["bbox"])
        if vector["stroked"]:
            has_strokes = True
        elif min(box.width, box.height) <= RULE_THICKNESS:
            _add_rule(box, drawing)
        elif vector["isrect"]:
            drawing.fills.append(Fill(box, vector["color"]))
        else:
            drawing.curves.append(box)
    if has_strokes:
        _read_strokes(page, drawing)


def _read_strokes(page: Any, drawing: Drawing) -> None:
    """The text page keeps only the padded bounds of a stroked path, so its segments are read apart."""
    a, b, c, d, e, f = page.rotation_matrix
    for path in page.get_cdrawings():
        if "s" not in path["type"]:
            continue
        for kind, *shape in path["items"]:
            points = shape[0] if kind == "qu" else [shape[0][:2], shape[0][2:]] if kind == "re" else shape
            box = Box.around([(x * a + y * c + e, x * b + y * d + f) * 2 for x, y in points])
            if min(box.width, box.height) <= RULE_THICKNESS:
                _add_rule(box, drawing)
            elif kind in ("re", "qu"):
                drawing.rules += [Rule(True, y, box.x0, box.x1) for y in (box.y0, box.y1)]
                drawing.rules += [Rule(False, x, box.y0, box.y1) for x in (box.x0, box.x1)]
            else:
                drawing.curves.append(box)


def _add_rule(box: Box, drawing: Drawing) -> None:
    x0, y0, x1, y1 = box
    if x1 - x0 >= y1 - y0:
        drawing.rules.append(Rule(True, (y0 + y1) / 2, x0, x1))
    else:
        drawing.rules.append(Rule(False, (x0 + x1) / 2, y0, y1))
