"""Reading a region as a table, one fitted decision after another: gaps, columns, wrapped cells, rows, header, spans."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.calibration import log_odds
from pdflake.engine.models.trees import Features, probability
from pdflake.engine.tables.borderless.cells import Cells, grid_of, make_cells
from pdflake.engine.tables.borderless.columns import Columns, Gutters, find_gutters, gutter_features, make_columns
from pdflake.engine.tables.borderless.constraints import (
    currency_lines,
    cut_numbers,
    parents_of_repeats,
    shared_openings,
)
from pdflake.engine.tables.borderless.gaps import gap_features
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.rows import (
    LineFacts,
    break_features,
    find_links,
    header_features,
    line_facts,
    link_features,
)
from pdflake.engine.tables.borderless.spans import Axis, Options, choose_spans, find_options, span_features
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.headers import MAX_HEADER_ROWS

# A cell goes on over the end of a row only if it is this likely to.
JOINED_OVER_ROWS = 0.6


@dataclass
class Reading:
    """Each step is worked out when it is first needed. To read otherwise, give a step's answer beforehand."""

    words: Text
    graphics: Graphics

    def ask(self, model: str, features: Callable[[], Features], count: int) -> Array:
        return probability(f"table_{model}", features()).astype(np.float64) if count else np.zeros(0)

    @cached_property
    def parted(self) -> Array:
        """For each gap between words, the probability that it parts two cells."""
        return self.ask("gaps", lambda: gap_features(self.words, self.graphics), len(self.words.pairs))

    @cached_property
    def pieces(self) -> Text:
        return self.words.joined(self.parted > 0.5)

    @cached_property
    def gutters(self) -> Gutters:
        return find_gutters(self.pieces)

    @cached_property
    def bordered(self) -> Array:
        """For each gutter, the probability that it parts two columns."""
        return self.ask("columns", lambda: gutter_features(self.pieces, self.gutters, self.graphics), len(self.gutters))

    @cached_property
    def columns(self) -> Columns:
        return make_columns(self.pieces, self.gutters, self.bordered > 0.5, self.graphics)

    @cached_property
    def lines(self) -> LineFacts:
        return line_facts(self.pieces, self.columns, self.graphics)

    @cached_property
    def links(self) -> tuple[Array, Array]:
        return find_links(self.pieces, self.columns)

    @cached_property
    def linked(self) -> Array:
        """For each link, the probability that its two pieces are lines of one cell."""
        arguments = self.pieces, self.columns, self.lines, self.links, self.graphics
        linked = self.ask("wraps", lambda: link_features(*arguments), len(self.links[0]))
        wrapped, parents = self._constraints
        linked[wrapped] = 1
        for line in parents.tolist():
            linked[self.pieces.line[self.links[0]] == line] = 0
        return linked

    @cached_property
    def _constraints(self) -> tuple[Array, Array]:
        joined = cut_numbers(self.pieces, self.links) | currency_lines(self.pieces, self.links)
        joined |= shared_openings(self.pieces, self.columns, self.links)
        return joined, parents_of_repeats(self.pieces, self.columns)

    @cached_property
    def broken(self) -> Array:
        """For each line but the last, the probability that a row ends with it."""
        arguments = self.pieces, self.columns, self.lines, self.links, self.linked
        broken = self.ask("rows", lambda: break_features(*arguments), self.pieces.n_lines - 1)
        wrapped, parents = self._constraints
        broken[self.pieces.line[self.links[1][wrapped]] - 1], broken[parents] = 0, 1
        return broken

    @cached_property
    def row_of_line(self) -> Array:
        return np.concatenate([[0], (self.broken > 0.5).cumsum()])

    @cached_property
    def header_rows(self) -> int:
        count = min(int(self.row_of_line[-1]) + 1, MAX_HEADER_ROWS)
        odds = self.ask("header", lambda: header_features(self.pieces, self.lines, self.row_of_line, count), count)
        sums = [0.0, *accumulate(map(log_odds, odds.tolist()))]
        return sums.index(max(sums))

    @cached_property
    def cells(self) -> Cells:
        upper, lower = self.links
        row = self.row_of_line[self.pieces.line]
        joined = self.linked > np.where(row[upper] == row[lower], 0.5, JOINED_OVER_ROWS)
        joins = upper[joined], lower[joined]
        return make_cells(self.pieces, self.columns, self.row_of_line, joins, self.graphics, self.header_rows)

    @cached_property
    def span_certainty(self) -> Array:
        """Spreads the cells, across and then down, and gives the probability that each was spread rightly."""
        return np.asarray(self._spread("col_spans", self.cells.across) * self._spread("row_spans", self.cells.down))

    def _spread(self, model: str, axis: Axis) -> Array:
        owners = axis.owners()
        options = find_options(axis, owners)
        if not len(options.cell):
            return np.ones(len(axis.first))
        return choose_spans(axis, owners, options, self.rate_spans(model, axis, owners, options) + 1e-6)

    def rate_spans(self, model: str, axis: Axis, owners: Array, options: Options) -> Array:
        arguments = axis, owners, options, self.cells.facts, self.pieces.em
        return self.ask(model, lambda: {**span_features(*arguments), **self.cells.whole}, len(options.cell))

    @cached_property
    def grid(self) -> Grid:
        grid = grid_of(self.pieces, self.cells, self.span_certainty)
        grid.header_rows = self.header_rows
        return grid

    def otherwise(self, step: str, answers: Array) -> "Reading":
        """The reading in which `step` has other answers. The steps before it are not worked out again."""
        other = Reading(self.words, self.graphics)
        steps = ("parted", "pieces", "gutters", "bordered", "columns", "lines", "links", "linked", "broken")
        vars(other).update({name: getattr(self, name) for name in steps[: steps.index(step)]}, **{step: answers})
        return other
