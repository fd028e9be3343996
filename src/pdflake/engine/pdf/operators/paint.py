"""One thing that is painted on a page, with its look and the operator that paints it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pdflake.core.types import Box

Point = tuple[float, float]


class Place(NamedTuple):
    """An operator: the object that holds its stream (a page, form or pattern), and its position there from 0."""

    owner: tuple[int, int]
    position: int


@dataclass(slots=True)
class Paint:
    """Text runs along its baseline from `origin` to `end`. Places and angles are those of the page as displayed."""

    kind: Literal["text", "image", "path"]
    box: Box
    color: int = 0
    opacity: float = 1.0
    angle: int = 0
    text: str = ""
    font: str = ""
    size: float = 0.0
    origin: Point = (0.0, 0.0)
    end: Point = (0.0, 0.0)

    # The rest is known only from the operators.
    operator: str = ""
    raw: bytes = b""
    advance: float = 0.0  # the number in a TJ array that moves the pen as far as this text does
    hollow: bool = False  # stroked and not filled
    image: int = 0  # its object number; 0 for an inline image
    masked: bool = False  # the image has an alpha channel
    place: Place | None = None
    callers: tuple[Place, ...] = ()  # the operators that draw the forms around it, from the page inwards
    annotation: int | None = None  # its position in the page's /Annots
    actual_text: Place | None = None  # the operator that gives readers other words in place of these
    in_pattern: bool = False
    declared: str = ""  # how the file itself calls it a watermark
    layer: str = ""

    def offset(self, point: Point) -> Point:
        """How far `point` is along the baseline from its start, and how far above it."""
        dx, dy = self.end[0] - self.origin[0], self.end[1] - self.origin[1]
        turn = math.atan2(-dy, dx) if dx or dy else math.radians(self.angle)
        x, y = point[0] - self.origin[0], point[1] - self.origin[1]
        return x * math.cos(turn) - y * math.sin(turn), -x * math.sin(turn) - y * math.cos(turn)

    @property
    def length(self) -> float:
        return math.dist(self.origin, self.end)


@dataclass(slots=True)
class Painting:
    """Text and images are all listed. Paths are only counted, unless they are translucent or declared watermarks."""

    paints: list[Paint] = field(default_factory=list)
    within: Counter[tuple[Place, ...]] = field(default_factory=Counter)  # things painted by each use of a form


class Tone(NamedTuple):
    """How an image looks. Each is a share, from 0 to 1."""

    opacity: float = 1.0  # of its more solid parts
    lightness: float = 0.0  # of its darker parts
    cover: float = 1.0  # of its box, that it paints
