"""Turning a page by quarter turns, so that layout and tables only ever see upright text."""

from dataclasses import dataclass, replace

from pdflake.core.types import Box, Drawing, Fill, Rule, Word


@dataclass(frozen=True, slots=True)
class Frame:
    """The view of a `width` by `height` page in which text printed at `angle` reads from left to right."""

    width: float
    height: float
    angle: int = 0
    window: Box | None = None  # the part of the turned page that is in view, where a sheet holds several pages

    @property
    def is_plain(self) -> bool:
        """Whether the view is the page as displayed."""
        return not (self.angle or self.window)

    def cut(self, window: Box) -> "Frame":
        return replace(self, window=window)

    @property
    def inverse(self) -> "Frame":
        """The frame that leads back. Its width and height are those of this view."""
        if self.window:
            back = Frame(self.window.width, self.window.height, -self.angle % 360)
            return back.cut(back.box(self.box(Box(0, 0, self.width, self.height))))
        width, height = (self.height, self.width) if self.angle % 180 else (self.width, self.height)
        return Frame(width, height, -self.angle % 360)

    def box(self, box: Box) -> Box:
        if not self.window:
            return self._turned(box)
        (x0, y0, x1, y1), (left, top, _, _) = self._turned(box), self.window
        return Box(x0 - left, y0 - top, x1 - left, y1 - top)

    def _turned(self, box: Box) -> Box:
        x0, y0, x1, y1 = box
        if self.angle == 90:
            return Box(self.height - y1, x0, self.height - y0, x1)
        if self.angle == 180:
            return Box(self.width - x1, self.height - y1, self.width - x0, self.height - y0)
        if self.angle == 270:
            return Box(y0, self.width - x1, y1, self.width - x0)
        return box

    def word(self, word: Word) -> Word:
        return replace(word, box=self.box(word.box), angle=(word.angle - self.angle) % 360)

    def rule(self, rule: Rule) -> Rule:
        x0, y0, x1, y1 = self.box(rule.box)
        return Rule(True, y0, x0, x1) if rule.level != bool(self.angle % 180) else Rule(False, x0, y0, y1)

    def drawing(self, drawing: Drawing) -> Drawing:
        """The words and graphics of `drawing` in this view."""
        if self.is_plain:
            return drawing
        return Drawing(
            words=[self.word(word) for word in drawing.words],
            rules=[self.rule(rule) for rule in drawing.rules],
            fills=[Fill(self.box(fill.box), fill.color) for fill in drawing.fills],
            curves=[self.box(box) for box in drawing.curves],
            images=[self.box(box) for box in drawing.images],
        )
