"""A page's words and graphics, kept so that those in a box are found quickly."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Box, Drawing, TextRun, Word
from pdflake.engine.tables.ruled.rules import is_tinted, merge_rules


class Shapes:
    """Boxes in order from the top down, so that those in a band of the page are found quickly."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._boxes = sorted(boxes, key=lambda box: box[1] + box[3])
        self._middles = [(box[1] + box[3]) / 2 for box in self._boxes]

    def within(self, box: Box) -> list[Box]:
        x0, y0, x1, y1 = box
        band = self._boxes[bisect_left(self._middles, y0) : bisect_right(self._middles, y1)]
        return [shape for shape in band if 2 * x0 <= shape[0] + shape[2] <= 2 * x1]


class PageWords:
    """The words that no table has taken yet, from the top down."""

    def __init__(self, drawing: Drawing, width: float, height: float) -> None:
        self.drawing, self.width, self.height = drawing, width, height
        self.drawn = merge_rules(drawing.rules)
        self._words = sorted(drawing.words, key=lambda word: word.box[1] + word.box[3])
        self._middles = [(word.box[1] + word.box[3]) / 2 for word in self._words]
        self._taken: set[int] = set()
        self._runs: dict[int, list[TextRun]] | None = None

    @cached_property
    def curves(self) -> Shapes:
        return Shapes(self.drawing.curves)

    @cached_property
    def shades(self) -> Shapes:
        return Shapes(fill.box for fill in self.drawing.fills if is_tinted(fill))

    def within(self, box: Box) -> list[Word]:
        x0, y0, x1, y1 = box
        x0, x1, taken = 2 * x0, 2 * x1, self._taken
        band = self._words[bisect_left(self._middles, y0) : bisect_right(self._middles, y1)]
        return [word for word in band if x0 <= word.box[0] + word.box[2] <= x1 and id(word) not in taken]

    def take(self, words: Iterable[Word]) -> None:
        self._taken.update(map(id, words))

    def give_back(self, words: Iterable[Word]) -> None:
        self._taken.difference_update(map(id, words))

    def has(self, words: Iterable[Word]) -> bool:
        return self._taken.isdisjoint(map(id, words))

    def rest(self) -> list[Word]:
        """In the order in which they came."""
        return [word for word in self.drawing.words if id(word) not in self._taken]

    def cut(self, word: Word, x: float) -> tuple[Word, Word] | None:
        """`word` in two at `x`, for the text of neighbouring cells may touch. None if all of it lies on one side."""
        x0, y0, x1, y1 = word.box
        middles = self._glyph_middles(word)
        if len(middles) != len(word.text):
            widths = [2 if is_cjk(char) else 0.5 if char in ".," else 1 for char in word.text]
            scale = (x1 - x0) / sum(widths)
            middles = [x0 + (end - width / 2) * scale for end, width in zip(accumulate(widths), widths, strict=True)]
        index = bisect_left(middles, x)
        if not 0 < index < len(word.text):
            return None
        left = replace(word, text=word.text[:index], box=Box(x0, y0, x, y1))
        return left, replace(word, text=word.text[index:], box=Box(x, y0, x1, y1))

    def _glyph_middles(self, word: Word) -> list[float]:
        if self._runs is None:
            self._runs = {}
            for run in self.drawing.runs:
                self._runs.setdefault(int(run.origins[0][1]), []).append(run)
        x0, y0, x1, y1 = word.box
        return sorted(
            middle
            for y in range(int((y0 + y1) / 2), int(y1) + 1)
            for run in self._runs.get(y, ())
            if run.boxes[0][0] < x1 and run.boxes[-1][2] > x0
            for char, box in zip(run.text, run.boxes, strict=False)
            if x0 < (middle := (box[0] + box[2]) / 2) < x1 and not char.isspace()
        )
