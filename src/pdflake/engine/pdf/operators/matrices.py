"""PDF's transformation matrices, as six numbers."""

import math
from typing import Any

from pdflake.core.types import Box

Matrix = tuple[float, float, float, float, float, float]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


def matrix_of(values: Any) -> Matrix:
    a, b, c, d, e, f = IDENTITY if values is None else map(float, values)
    return a, b, c, d, e, f


def multiply(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def bounds(rect: Any, matrix: Matrix) -> Box:
    x0, y0, x1, y1 = map(float, rect)
    xs, ys = zip(*[moved_to(corner, matrix) for corner in ((x0, y0), (x1, y0), (x0, y1), (x1, y1))], strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def moved_to(point: tuple[float, float], m: Matrix) -> tuple[float, float]:
    return point[0] * m[0] + point[1] * m[2] + m[4], point[0] * m[1] + point[1] * m[3] + m[5]


def angle_of(matrix: Matrix, sign: float) -> int:
    return (round(math.degrees(math.atan2(-matrix[1], matrix[0]))) + 180 * (sign < 0)) % 360
