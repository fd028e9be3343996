"""Ticks and crosses that are drawn as shapes."""

import math
from collections.abc import Iterator
from itertools import pairwise

from pdflake.core.types import Box, Word
from pdflake.engine.pdf.drawing.graphics import Paths

Point = tuple[float, float]
Segment = tuple[Point, Point]

TICK, CROSS = "✓", "✗"
# In points: the sides of a mark. A stroke's bounds on the text page are padded for its corners by up to ten widths.
SMALLEST, LARGEST, PADDED = 3.3, 26.0, 90.0
# With more small shapes or more curves than this, the page holds a map, a plot or lettering in outlines.
MOST_SHAPES, MOST_CURVES = 150, 500
# Even a brush-drawn tick has no more segments than this.
MOST_SEGMENTS = 72
# As shares of a mark's side: how far its outline may lie from the ideal strokes, and its ends from the corners.
STRAY, CORNER = 0.24, 0.3
# A tick's left arm is at most this share of its right one. That of a V or an arrowhead is as long.
SHORT_ARM = 0.78


def read_ticks(paths: Paths) -> list[Word]:
    """The marks among the page's paths, whose bounds tell whether it is worth reading their segments at all."""
    shapes = ~paths.is_rectangle
    if not 0 < shapes.sum() <= MOST_CURVES:
        return []
    if not 0 < sum(map(_may_be_mark, paths.boxes(shapes), paths.stroked[shapes].tolist())) <= MOST_SHAPES:
        return []
    marks = []
    for segments in _shapes(paths):
        box = _bounds(segments)
        if len(segments) <= MOST_SEGMENTS and _is_mark_sized(box) and (text := _recognise(segments, box)):
            marks.append(Word(text, box))
    return marks


def _may_be_mark(box: Box, stroked: bool) -> bool:
    if stroked:
        return SMALLEST <= min(box.width, box.height) <= max(box.width, box.height) <= PADDED
    return _is_mark_sized(box)


def _is_mark_sized(box: Box) -> bool:
    short, long = sorted((box.width, box.height))
    return max(SMALLEST, long / 2.2) <= short and long <= LARGEST


def _bounds(segments: list[Segment]) -> Box:
    return Box.around((*point, *point) for segment in segments for point in segment)


def _shapes(paths: Paths) -> Iterator[list[Segment]]:
    """Each small path. Single strokes that are drawn one after the other, and touch, come in pairs."""
    a, b, c, d, e, f = paths.page.rotation_matrix
    waiting: list[Segment] = []
    for path in paths.segments:
        x0, y0, x1, y1 = path["rect"]
        if max(x1 - x0, y1 - y0) > LARGEST:
            continue
        segments = [
            segment
            for kind, *points in path["items"]
            if kind in ("l", "c")
            for segment in pairwise((x * a + y * c + e, x * b + y * d + f) for x, y in points)
        ]
        if len(segments) > 1:
            yield segments
        elif segments and waiting and _bounds(waiting).grown(1).overlap(_bounds(segments)):
            yield waiting + segments
            waiting = []
        elif segments:
            waiting = segments


def _recognise(segments: list[Segment], box: Box) -> str | None:
    points = [
        ((x - box.x0) / box.width, (y - box.y0) / box.height)
        for start, end in segments
        for x, y in (start, end, ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
    ]
    return CROSS if _is_cross(points) else TICK if _is_tick(points) else None


def _is_cross(points: list[Point]) -> bool:
    corners = [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0), (1.0, 0.0)]
    reached = all(any(math.dist(point, corner) < CORNER for point in points) for corner in corners)
    return reached and _follows(points, [(corners[0], corners[1]), (corners[2], corners[3])])


def _is_tick(points: list[Point]) -> bool:
    left, tip = min(points), max(points, key=lambda point: point[0] - point[1])
    foot = max(points, key=lambda point: point[1])
    if not 0.15 < foot[0] < 0.55 or not 0.25 < left[1] < 0.85 or math.dist(tip, (1, 0)) > CORNER:
        return False
    return math.dist(left, foot) < SHORT_ARM * math.dist(foot, tip) and _follows(points, [(left, foot), (foot, tip)])


def _follows(points: list[Point], strokes: list[Segment]) -> bool:
    return all(min(_distance(point, stroke) for stroke in strokes) <= STRAY for point in points)


def _distance(point: Point, stroke: Segment) -> float:
    (x0, y0), (x1, y1) = stroke
    along = ((point[0] - x0) * (x1 - x0) + (point[1] - y0) * (y1 - y0)) / math.dist(*stroke) ** 2
    along = min(max(along, 0), 1)
    return math.dist(point, (x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
