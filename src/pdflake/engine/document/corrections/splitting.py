"""Cutting rows, columns and merged cells, with each word going to the side where it is printed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from pdflake.core.errors import UsageError
from pdflake.core.frame import Frame
from pdflake.core.text.lines import group_lines, join_lines, line_text
from pdflake.core.types import Box, Cell, Word
from pdflake.engine.document.corrections import grid

Axis = Literal["row", "col"]
# A page's words. There are none once the source file has gone.
WordsOf = Callable[[int], Sequence[Word]]

# Gaps this near to the widest, as a share of it, are as good. The first is taken, so that a split can be repeated.
AS_WIDE = 0.8
# A row this many times as tall as the table's lowest has room for two lines.
TWO_LINES = 1.5


def split_rows(cells: Sequence[Cell], area: grid.Area, words_of: WordsOf) -> list[Cell]:
    """Each chosen row that has several lines is cut in two. Failing that, so are the cells that join chosen rows."""
    result = list(cells)
    for row in reversed(range(area.top, area.bottom)):
        own, parts = [cell for cell in cells if (cell.row, cell.row_span) == (row, 1)], grid.by_page(cells)
        if any(Cutter(parts[page], "row", words_of).has_lines(part) for page, part in grid.by_page(own).items()):
            result = _split_line(result, "row", row, words_of)
    if len(result) > len(cells):
        return result
    if any(cell.row_span > 1 and area.meets(cell) for cell in cells):
        return split_cells(cells, area, words_of, ["row"])
    raise UsageError("a row of one line cannot be split; insert a row instead")


def split_columns(cells: Sequence[Cell], area: grid.Area, words_of: WordsOf) -> list[Cell]:
    result = list(cells)
    for col in reversed(range(area.left, area.right)):
        result = _split_line(result, "col", col, words_of)
    return result


def split_cells(
    cells: Sequence[Cell], area: grid.Area, words_of: WordsOf, axes: Sequence[Axis] = ("col", "row")
) -> list[Cell]:
    """A cell for each position that the area's merged cells cover, with the role of its row."""
    result, parts = [cell for cell in cells if not area.meets(cell)], grid.by_page(cells)
    roles = {cell.row: cell.role for cell in cells}
    for page, pieces in grid.by_page(filter(area.meets, cells)).items():
        for axis in axes:
            cutter = Cutter(parts[page], axis, words_of)
            pieces = [piece for cell in pieces for piece in cutter.slices(cell)]
        result += [replace(piece, role=roles.get(piece.row, piece.role)) for piece in pieces]
    return grid.in_order(result)


def _split_line(cells: Sequence[Cell], axis: Axis, index: int, words_of: WordsOf) -> list[Cell]:
    """Two rows or columns in place of one, cut along the widest gap between its words."""
    span = f"{axis}_span"
    result, doomed = [], []
    for cell in cells:
        start, size = getattr(cell, axis), getattr(cell, span)
        if (start, size) == (index, 1):
            doomed.append(cell)
        else:
            result.append(_placed(cell, axis, start + (start > index), size + (start <= index < start + size)))
    parts = grid.by_page(cells)
    for page, own in grid.by_page(doomed).items():
        cutter = Cutter(parts[page], axis, words_of)
        at = cutter.widest_gap(own)
        for cell in own:
            first, second = cutter.halves(cell, at)
            result += [first, _placed(second, axis, index + 1, 1)]
    return grid.in_order(result)


class Cutter:
    """Cuts the cells of one page's part of a table across one axis. Distances are in the view where it is upright."""

    def __init__(self, part: Sequence[Cell], axis: Axis, words_of: WordsOf) -> None:
        self._part, self._axis, self._words_of = part, axis, words_of
        self._frame = Frame(0, 0, grid.angle_of(part))

    def widest_gap(self, cells: Iterable[Cell]) -> float | None:
        """The middle of the widest gap through all the cells or, if there is none, within any one of them."""
        each = [self._words_in(cell) or [] for cell in cells]
        gaps = self._gaps(word for words in each for word in words) or [g for words in each for g in self._gaps(words)]
        widest = max((end - start for start, end in gaps), default=0)
        return next(((start + end) / 2 for start, end in gaps if end - start >= AS_WIDE * widest), None)

    def has_lines(self, row: Sequence[Cell]) -> bool:
        """Whether a row's text stands on several lines. With no words to go by, its height says."""
        if self._words:
            return self.widest_gap(row) is not None
        heights = [self._frame.box(cell.box).height for cell in self._part if cell.text]
        return any(self._frame.box(cell.box).height >= TWO_LINES * min(heights) for cell in row if cell.text)

    def halves(self, cell: Cell, at: float | None) -> tuple[Cell, Cell]:
        box = self._frame.box(cell.box)
        low, high = self._reach(box)
        words = self._words_in(cell)
        if at is None or words is None:
            # On a page that has words, a text that they do not make up was typed, and no line runs through it.
            texts = (cell.text, "") if self._words and self._axis == "row" else self._guessed(cell.text)
        else:
            sides = [
                [word for word in words if (sum(self._reach(word.box)) < 2 * at) == side] for side in (True, False)
            ]
            texts = _text_of(sides[0]), _text_of(sides[1])
        at = at if at is not None and low < at < high else (low + high) / 2
        across = self._axis == "col"
        boxes = (box._replace(x1=at), box._replace(x0=at)) if across else (box._replace(y1=at), box._replace(y0=at))
        first, second = (
            replace(cell, text=text, box=self._frame.inverse.box(half)) for text, half in zip(texts, boxes, strict=True)
        )
        return first, second

    def slices(self, cell: Cell) -> list[Cell]:
        """The cell, cut at each border that it spans."""
        axis = self._axis
        start, size = getattr(cell, axis), getattr(cell, f"{axis}_span")
        if size == 1:
            return [cell]
        low, high = self._reach(self._frame.box(cell.box))
        edges = (
            self._reach(self._frame.box(other.box))[0] for other in self._part if getattr(other, axis) == start + 1
        )
        first, rest = self.halves(cell, next(edges, low + (high - low) / size))
        if self._words_in(cell) is None:
            first.text, rest.text = cell.text, ""
        return [_placed(first, axis, start, 1), *self.slices(_placed(rest, axis, start + 1, size - 1))]

    @cached_property
    def _words(self) -> list[Word]:
        return [self._frame.word(word) for word in self._words_of(self._part[0].page)]

    def _words_in(self, cell: Cell) -> list[Word] | None:
        """The words printed in the cell, with any that were typed over them; None if they are not its text."""
        box = self._frame.box(cell.box)
        words = [word for line in group_lines(word for word in self._words if box.holds(word.box)) for word in line]
        if _letters(_text_of(words)) == _letters(cell.text):
            return words
        typed = cell.text.split()
        if len(typed) != len(words):
            return None
        return [replace(word, text=text) for word, text in zip(words, typed, strict=True)]

    def _gaps(self, words: Iterable[Word]) -> list[tuple[float, float]]:
        spans = sorted(self._reach(word.box) for word in words)
        if self._axis == "row":  # the boxes of neighbouring lines may touch, so only their middles count
            spans = [((3 * low + high) / 4, (low + 3 * high) / 4) for low, high in spans]
        gaps, end = [], spans[0][1] if spans else 0
        for low, high in spans:
            if low > end:
                gaps.append((end, low))
            end = max(end, high)
        return gaps

    def _reach(self, box: Box) -> tuple[float, float]:
        return (box.x0, box.x1) if self._axis == "col" else (box.y0, box.y1)

    def _guessed(self, text: str) -> tuple[str, str]:
        """With no places to go by: a column gives up its last word, which is often a figure, and a row half of them."""
        words = text.split()
        kept = max(len(words) - 1 if self._axis == "col" else (len(words) + 1) // 2, 1)
        return " ".join(words[:kept]), " ".join(words[kept:])


def _placed(cell: Cell, axis: Axis, start: int, size: int) -> Cell:
    return replace(cell, row=start, row_span=size) if axis == "row" else replace(cell, col=start, col_span=size)


def _text_of(words: Iterable[Word]) -> str:
    return join_lines(map(line_text, group_lines(words)))


def _letters(text: str) -> list[str]:
    return sorted("".join(text.split()))
