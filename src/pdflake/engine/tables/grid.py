"""A grid of words: what every way of finding a table gives, and how it becomes the table's part on one page."""

import math
import re
from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from pdflake.core.frame import Frame
from pdflake.core.text.lines import group_lines, is_cjk, line_text
from pdflake.core.text.numbers import DASHES, NUMERIC, is_number
from pdflake.core.types import Box, Cell, Table, Word

# In points: a word processor's usual margins inside a cell, left and right together.
PADDING = 11.0

# What did not decode. A private-use code by itself is a bullet or a tick, but in a number it is a digit or a sign.
LOST_CHARACTER = re.compile("\ufffd|[\ue000-\uf8ff][.,]?[\\d\ue000-\uf8ff]|\\d[.,]?[\ue000-\uf8ff]")
LEADERS = re.compile(r"(?<=[^.\s…])(?:\s*\.){4,}\s*$|\s*…{2,}\.*$")


@dataclass(slots=True)
class Slot:
    """Rows `row` up to `bottom` and columns `col` up to `right`, the ends not included."""

    row: int
    col: int
    bottom: int
    right: int
    words: list[Word] = field(default_factory=list)
    certainty: float = 1.0  # that its borders are right
    _lines: list[list[Word]] | None = None

    @property
    def lines(self) -> list[list[Word]]:
        """To be asked for only once the slot has all its words."""
        if self._lines is None:
            words = self.words
            if len(words) > 1 and words[0].angle in (90, 180, 270):  # a heading turned to save width
                words = list(map(Frame(0, 0, words[0].angle).word, words))
            if words and words[0].angle % 90:  # a slanted heading comes in reading order
                self._lines = [words]
                return self._lines
            self._lines = [words] if len(words) == 1 else group_lines(words) if words else []
        return self._lines

    @property
    def text(self) -> str:
        return " ".join(map(line_text, self.lines))


@dataclass
class Grid:
    """Slots in row order that tile the space between the lines `xs` and `ys`."""

    xs: list[float]
    ys: list[float]
    slots: list[Slot]
    method: str
    closed: float = -1.0  # the share of cells that drawn rules close; 1 less where only fills do, and -1 with neither
    header_rows: int | None = None  # where a model has counted them
    words: list[Word] = field(default_factory=list)  # the page's words that the table takes

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def n_rows(self) -> int:
        return len(self.ys) - 1

    @property
    def n_cols(self) -> int:
        return len(self.xs) - 1

    def col_at(self, x: float) -> int:
        return index_of(self.xs, x)

    def slot_at(self, x: float, y: float) -> int:
        row, col = index_of(self.ys, y), self.col_at(x)
        return next((i for i, s in enumerate(self.slots) if s.row <= row < s.bottom and s.col <= col < s.right), 0)

    @cached_property
    def neighbours(self) -> frozenset[tuple[object, ...]]:
        """Each filled cell, known by its words, with the next filled one to its right and the next one under it."""
        lanes: dict[tuple[bool, int], list[tuple[int, object]]] = {}
        for slot in self.slots:
            if words := [word for word in slot.words if word.text.strip(".·…_")]:
                key = min(map(id, words)), len(words)
                for row in range(slot.row, slot.bottom):
                    lanes.setdefault((False, row), []).append((slot.col, key))
                for col in range(slot.col, slot.right):
                    lanes.setdefault((True, col), []).append((slot.row, key))
        return frozenset((a, b, down) for (down, _), lane in lanes.items() for (_, a), (_, b) in pairwise(sorted(lane)))

    def agreement(self, other: "Grid") -> float:
        """The F1 of the two grids' pairs of neighbours."""
        if self.slots is other.slots:
            return 1.0
        ours, theirs = self.neighbours, other.neighbours
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0

    def keep(self, cols: list[bool], rows: list[bool]) -> None:
        """Drop the other columns and rows. Their space goes to a neighbour, and slots wholly in them go."""
        col_at, row_at = _ranks(cols), _ranks(rows)
        for slot in self.slots:
            slot.col, slot.right = col_at[slot.col], col_at[slot.right]
            slot.row, slot.bottom = row_at[slot.row], row_at[slot.bottom]
        self.slots = [slot for slot in self.slots if slot.col < slot.right and slot.row < slot.bottom]
        self.slots.sort(key=lambda slot: (slot.row, slot.col))
        self.xs = [self.xs[0], *[x for x, kept in zip(self.xs, cols, strict=False) if kept][1:], self.xs[-1]]
        self.ys = [self.ys[0], *[y for y, kept in zip(self.ys, rows, strict=False) if kept][1:], self.ys[-1]]


@dataclass(slots=True)
class Part(Table):
    """A table's part on one page, with what joining needs to know of its looks. Its texts keep their line breaks."""

    header_rows: int | None = None
    styled: bool = False  # its first row is bold or shaded, and its last rows are not
    room: dict[int, float] = field(default_factory=dict)  # by column: font sizes left on the last row's last line
    evidence: dict[str, float] = field(default_factory=dict)  # that its confidence rests on


def _ranks(kept: list[bool]) -> list[int]:
    ranks = [0]
    for flag in kept:
        ranks.append(ranks[-1] + flag)
    return ranks


def tile(xs: list[float], ys: list[float], slots: list[Slot], method: str) -> Grid:
    """The grid that holds `slots`, with empty ones in the gaps. A slot that runs into an earlier one gives way."""
    owners: list[list[Slot | None]] = [[None] * (len(xs) - 1) for _ in ys[1:]]
    for slot in slots:
        row, col = slot.row, slot.col
        if owner := owners[row][col]:
            owner.words, owner._lines = owner.words + slot.words, None
        elif slot.right - col + slot.bottom - row == 2:
            owners[row][col] = slot
        else:
            slot.right = next((c for c in range(col, slot.right) if owners[row][c]), slot.right)
            slot.bottom = next((r for r in range(row, slot.bottom) if any(owners[r][col : slot.right])), slot.bottom)
            for line in owners[row : slot.bottom]:
                line[col : slot.right] = [slot] * (slot.right - col)
    tiles = [
        slot or Slot(r, c, r + 1, c + 1)
        for r, line in enumerate(owners)
        for c, slot in enumerate(line)
        if not slot or (slot.row == r and slot.col == c)
    ]
    return Grid(xs, ys, tiles, method)


def index_of(edges: list[float], at: float) -> int:
    """The row or column in which `at` lies, or the nearest."""
    return bisect(edges, at, 1, len(edges) - 1) - 1


def to_part(grid: Grid, page: int) -> Part:
    xs, ys, last = grid.xs, grid.ys, grid.n_rows
    part = Part([], grid.method, 1.0, header_rows=grid.header_rows)
    margins = [slot.words[0].box[0] - xs[slot.col] for slot in grid.slots if slot.words]
    padding = min(PADDING, 2 * max(min(margins, default=0), 0))
    for slot in grid.slots:
        row, col, bottom, right, words = slot.row, slot.col, slot.bottom, slot.right, slot.words
        left, box = xs[col], Box(xs[col], ys[row], xs[right], ys[bottom])
        part.cells.append(cell := Cell(page, row, col, "", box, bottom - row, right - col))
        if not words:
            continue
        width = xs[right] - left - padding
        first, text = (words[0], words[0].text) if len(words) == 1 else (slot.lines[0][0], _text(slot.lines, width))
        cell.text = LEADERS.sub("", text) if text[-1] in ".…" else text
        if not text.isascii() and LOST_CHARACTER.search(text):
            cell.text_confidence = 0.0
        elif len(words) > 1 or first.confidence < 1:
            cell.text_confidence = math.prod([word.confidence for word in words])
        if bottom == last:
            part.room[col] = room(slot.lines[-1], width)
        if not words[0].angle:
            cell.indent = round(max(first.box[0] - left, 0) / max(first.size, 1) * 100) / 100
            cell.bold = first.bold and words[-1].bold
    return part


def room(line: list[Word], width: float) -> float:
    """How much more would fit on a line of a cell, in font sizes."""
    return (width - line[-1].box[2] + line[0].box[0]) / max(line[-1].size, 1)


def is_wrapped_number(lines: list[list[Word]], width: float) -> bool:
    """Whether the lines are one number that was too long for its cell."""
    if len(lines) < 2 or not NUMERIC.fullmatch(lines[0][0].text):
        return False
    if any(len(line) > 1 or not NUMERIC.fullmatch(line[0].text) for line in lines):
        return False
    texts = [line[0].text for line in lines]
    if not is_number(whole := "".join(texts)) or (len(lines) > 4 and "," not in whole):
        return False
    if texts[0] in DASHES:
        return room(lines[1], width) < 1 or len(lines) > 2
    return all(room(line, width) < 1 for line in lines[:-1]) or (
        "," in whole and not all(is_number(a) and is_number(b) and b[0] != "." for a, b in pairwise(texts))
    )


def plainly_wrapped(grid: Grid) -> list[Slot]:
    """The cells whose lines are one number, or Chinese that fills each line. Several rows would do neither."""
    found = []
    for slot in (slot for slot in grid.slots if len(slot.words) > 1 and len(slot.lines) > 1):
        width = grid.xs[slot.right] - grid.xs[slot.col] - PADDING
        chinese = all(is_cjk(line[-1].text[-1]) and room(line, width) < 1 for line in slot.lines[:-1])
        if chinese or ("," in slot.text and is_wrapped_number(slot.lines, width)):
            found.append(slot)
    return found


def _text(lines: list[list[Word]], width: float) -> str:
    if len(lines) == 1:
        return line_text(lines[0])
    return ("" if is_wrapped_number(lines, width) else "\n").join(map(line_text, lines))
