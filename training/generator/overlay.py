"""Adding words and shapes to a page that is already set and read: its figures and what stands in its margins."""

from collections import Counter
from typing import NamedTuple

from pdflake.core.types import Box, Fill, Rule, Word
from pdflake.engine.page.words.glyph_table import ASCENT
from training.generator.document import plain
from training.generator.measure import ems
from training.pages import LabelledBlock, LabelledPage

MONO_ADVANCE = 0.6  # ems


class Pen(NamedTuple):
    kind: str
    size: float
    bold: bool = False
    italic: bool = False
    color: int = 0
    font: str = ""  # the page's own if empty


class Overlay:
    def __init__(self, page: LabelledPage) -> None:
        self.page, self.drawing, self.order = page, page.drawing, 0
        fonts = Counter(word.font for word in page.drawing.words if not word.bold and not word.italic)
        self.font = fonts.most_common(1)[0][0] if fonts else "Body"

    def width(self, text: str, pen: Pen) -> float:
        is_mono = self.page.typesetter == "monospace"
        return pen.size * (MONO_ADVANCE * len(plain(text)) if is_mono else ems(text, 1.02 if pen.bold else 0.96))

    def write(self, text: str, x: float, top: float, pen: Pen, align: float = 0.0, *, turned: bool = False) -> None:
        """Write a block. `align` is the share of each line that lies before x: 0, 0.5 or 1."""
        block = LabelledBlock(pen.kind, self.order, None, [])
        font = (pen.font or self.font) + "-Bold" * pen.bold + "-Italic" * pen.italic
        for number, line in enumerate(plain(text).split("\n")):
            along, down = -align * self.width(line, pen), (1.2 * number + 0.8 - ASCENT) * pen.size
            for part in line.replace("\xa0", " ").split(" "):
                end = along + self.width(part, pen)
                box = Box(x + along, top + down, x + end, top + down + pen.size)
                if turned:
                    box = Box(x + down, top - end, x + down + pen.size, top - along)
                if part:
                    block.words.append(len(self.drawing.words))
                    self.drawing.words.append(Word(part, box, font, pen.size, 90 * turned, *pen[2:5]))
                along = end + self.width(" ", pen)
        if block.words:
            self.page.blocks.append(block)

    def line(self, x0: float, y0: float, x1: float, y1: float) -> None:
        box = Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        if not box.height:
            self.drawing.rules.append(Rule(True, y0, box.x0, box.x1))
        elif not box.width:
            self.drawing.rules.append(Rule(False, x0, box.y0, box.y1))
        else:
            self.drawing.curves.append(box)

    def frame(self, box: Box) -> None:
        x0, y0, x1, y1 = box
        for ends in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
            self.line(*ends)

    def fill(self, box: Box, color: int) -> None:
        self.drawing.fills.append(Fill(box, color))
