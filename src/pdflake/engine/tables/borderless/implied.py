"""The answers that a grid implies to a reading's questions: to weigh that grid, or to learn from a true one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.tables.borderless.reading import Reading
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.grid import Grid

# In the vote on a stack's column, the weight of a piece that spans several.
SPANNING_VOTE = 0.01


@dataclass
class Implied:
    reading: Reading
    places: Array  # for each cell: its first row, the row after its last, and the same for columns
    cells_of: Callable[[Text], Array]

    @classmethod
    def by(cls, grid: Grid, reading: Reading) -> "Implied":
        owner = {id(word): index for index, slot in enumerate(grid.slots) for word in slot.words}
        places = np.array([at for slot in grid.slots for at in (slot.row, slot.bottom, slot.col, slot.right)]).reshape(
            -1, 4
        )

        def cells_of(text: Text) -> Array:
            cells = np.array([owner.get(id(words[0]), -1) for words in text.words])
            for index in (cells < 0).nonzero()[0]:  # a word that a rule cut in two is found by its place
                cells[index] = grid.slot_at(text.x0[index] + 1, text.y[index])
            return cells

        return cls(reading, places, cells_of)

    @cached_property
    def cell_of(self) -> Array:
        return self.cells_of(self.reading.pieces)

    @cached_property
    def word_cells(self) -> Array:
        return self.cells_of(self.reading.words)

    @cached_property
    def stack_columns(self) -> Array:
        """The column of each stack between gutters: that of most pieces that begin in it, and never a step back."""
        first, stop = self.places[self.cell_of, 2:].T
        gutters = self.reading.gutters
        votes = np.zeros((len(gutters) + 1, stop.max()))
        np.add.at(votes, (gutters.first, first), np.where(stop - first == 1, 1, SPANNING_VOTE))
        return np.maximum.accumulate(votes.argmax(axis=1))

    @cached_property
    def line_rows(self) -> Array:
        rows = np.zeros(self.reading.pieces.n_lines, np.intp)
        np.maximum.at(rows, self.reading.pieces.line, self.places[self.cell_of, 0])
        return np.maximum.accumulate(rows)

    def gaps(self) -> Array:
        words, cell = self.reading.words, self.word_cells
        return np.asarray(cell[words.pairs] != cell[words.pairs + 1])

    def columns(self) -> Array:
        return np.diff(self.stack_columns) > 0

    def wraps(self) -> Array:
        upper, lower = self.reading.links
        return np.asarray(self.cell_of[upper] == self.cell_of[lower])

    def rows(self) -> Array:
        return np.diff(self.line_rows) > 0

    @cached_property
    def certainty(self) -> dict[str, Array]:
        """The probability that the models give to each implied answer."""
        reading = self.reading
        steps = {"gaps": reading.parted, "columns": reading.bordered, "wraps": reading.linked, "rows": reading.broken}
        return {name: np.where(getattr(self, name)(), odds, 1 - odds) for name, odds in steps.items()}
