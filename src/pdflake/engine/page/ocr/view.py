"""Between a page and the level, upright picture of it that OCR reads. Light to import."""

import math
from dataclasses import dataclass

from pdflake.core.frame import Frame
from pdflake.core.types import Block, Box, Cell, Document, Drawing, Fill, Rule, Word


@dataclass(frozen=True, slots=True)
class View:
    """`region` of a page, drawn at `scale` pixels a point, turned level, given a `border`, and turned by `frame`."""

    region: Box
    scale: float
    skew: float
    border: int
    frame: Frame

    def to_picture(self, box: Box) -> Box:
        """Where a box of the page as displayed is in the picture."""
        x0, y0, x1, y1 = moved(box, -self.skew, self.region)
        left, top = self._origin
        return self.frame.box(
            Box(*((edge - start) * self.scale for edge, start in ((x0, left), (y0, top), (x1, left), (y1, top))))
        )

    def to_page(self, drawing: Drawing) -> Drawing:
        """What was found in the picture, in points. It stays level, for layout's sake, until `tilt_back`."""
        drawing = self.frame.inverse.drawing(drawing)
        left, top, scale = *self._origin, self.scale

        def box(old: Box) -> Box:
            return Box(left + old.x0 / scale, top + old.y0 / scale, left + old.x1 / scale, top + old.y1 / scale)

        def rule(old: Rule) -> Rule:
            across, along = (top, left) if old.level else (left, top)
            return Rule(old.level, across + old.at / scale, along + old.start / scale, along + old.end / scale)

        def word(old: Word) -> Word:
            return Word(
                old.text, box(old.box), old.font, old.size / scale, old.angle, old.bold, confidence=old.confidence
            )

        return Drawing(
            words=list(map(word, drawing.words)),
            rules=list(map(rule, drawing.rules)),
            fills=[Fill(box(fill.box), fill.color) for fill in drawing.fills],
            images=list(map(box, drawing.images)),
        )

    @property
    def _origin(self) -> tuple[float, float]:
        return self.region.x0 - self.border / self.scale, self.region.y0 - self.border / self.scale


def turned(x: float, y: float, degrees: float, about: Box) -> tuple[float, float]:
    """A point turned anticlockwise about the middle of a box."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    middle_x, middle_y = (about.x0 + about.x1) / 2, (about.y0 + about.y1) / 2
    x, y = x - middle_x, y - middle_y
    return middle_x + x * cos + y * sin, middle_y - x * sin + y * cos


def moved(box: Box, degrees: float, about: Box) -> Box:
    """A box of the same size, whose middle is turned."""
    x, y = turned((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, degrees, about)
    return Box(x - box.width / 2, y - box.height / 2, x + box.width / 2, y + box.height / 2)


def tilt_back(document: Document) -> None:
    """Put the boxes of skewed scans where their text is on the page as displayed."""
    pages = {page.number: page for page in document.pages if page.skew}
    if not pages:
        return
    items = [(number, block) for number, page in pages.items() for block in page.blocks if block.kind != "watermark"]
    tables = [*document.tables, *(block.table for _, block in items if block.table)]
    tables += [other for table in document.tables for other in table.alternatives]
    cells = {id(cell): (cell.page, cell) for table in tables for cell in table.cells if cell.page in pages}
    boxed: list[tuple[int, Block | Cell]] = [*items, *cells.values()]
    for number, item in boxed:
        page, (x0, y0, x1, y1) = pages[number], item.box
        paper = Box(0, 0, page.width, page.height)
        corners = [turned(x, y, page.skew, paper) for x in (x0, x1) for y in (y0, y1)]
        item.box = Box.around([(min(max(x, 0), page.width), min(max(y, 0), page.height)) * 2 for x, y in corners])
