"""The document as its own witness: a figure that is printed twice, and figures that add up."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.figures import Figures

# Two numbers with fewer significant digits than this are equal by chance too often.
FEWEST_DIGITS = 3


class Witnesses:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        whole = np.round(figures.size * 10.0**figures.decimals)
        zeros = sum(whole % 10**power == 0 for power in (2, 3, 4, 5, 6))
        self.digits = np.clip(np.floor(np.log10(np.maximum(whole, 1))) + 1 - zeros, 0, 6)  # significant ones
        self._number = np.unique(figures.size, return_inverse=True)[1]

        # A total that only repeats its one part is no witness.
        sums = [each for each in figures.sums.held if sum(bool(cell.value) for cell in each.terms) > 1]
        members = [[figures.index[id(cell)] for cell in (each.cell, *each.terms)] for each in sums]
        self._member = np.array([index for each in members for index in each], int)
        self._sum = np.repeat(np.arange(len(members)), list(map(len, members)))
        self.is_summed = self.in_sum_with(np.ones(len(figures), bool))
        self.fails_sum = np.zeros(len(figures), bool)
        self.fails_sum[[figures.index[id(each.cell)] for each in figures.sums.failed]] = True
        self.is_total = np.zeros(len(figures), bool)
        self.is_total[[each[0] for each in members]] = True
        self.is_summed_across = np.zeros(len(figures), bool)
        self.is_summed_across[
            self._member[np.array([each.direction == "across" for each in sums], bool)[self._sum]]
        ] = True

    def in_sum_with(self, marked: Array) -> Array:
        """Whether each figure is in a sum that holds, with one that is `marked`."""
        found = np.zeros(len(marked), bool)
        if len(self._member):
            found[self._member[np.bincount(self._sum, marked[self._member])[self._sum] > 0]] = True
        return found

    def pooled(self, chances: Array) -> Array:
        """Each figure's row of `chances`, averaged with those of the figures that it is summed with."""
        if not len(self._member):
            return chances
        starts = np.flatnonzero(np.diff(self._sum, prepend=-1))
        means = np.add.reduceat(chances[self._member], starts) / np.bincount(self._sum)[:, None]
        pooled = chances.copy()
        np.add.at(pooled, self._member, 2 * means[self._sum])
        return np.asarray(pooled / pooled.sum(axis=1, keepdims=True))

    def elsewhere(self, stated: Array) -> Array:
        """For each figure, what is stated of the same number in another table. 0 stands for nothing."""
        table, telling = self._figures.table, self.digits >= FEWEST_DIGITS
        first = self._first(telling & (stated != 0))
        is_own = (first >= 0) & (table[first] == table)
        other = np.where(is_own, self._first(telling & (stated != 0) & ~is_own), first)
        return np.where(telling & (other >= 0), stated[other], 0)

    def repeats(self, *fields: Array) -> Array:
        """Whether another table has the same number, with all these fields the same."""
        key = self._number
        for field in fields:
            key = np.unique(key * len(key) + np.unique(field, return_inverse=True)[1], return_inverse=True)[1]
        table = self._figures.table
        lowest, highest = np.full(len(key), table.max()), np.zeros(len(key), int)
        np.minimum.at(lowest, key, table)
        np.maximum.at(highest, key, table)
        return np.asarray((lowest[key] < highest[key]) & (self.digits >= FEWEST_DIGITS))

    def vote(self, group: Array, witnessed: Array) -> tuple[Array, Array]:
        """For each figure, what most of its group's witnesses say, and by how many digits that leads the rest."""
        if not len(voters := np.flatnonzero(witnessed)):
            return np.zeros(len(group)), np.zeros(len(group))
        options, option = np.unique(witnessed[voters], return_inverse=True)
        tally = np.zeros((group.max() + 1, len(options)))
        np.add.at(tally, (group[voters], option), self.digits[voters] - FEWEST_DIGITS + 1)
        best = tally.max(axis=1)
        lead = np.sign(margin := 2 * best - tally.sum(axis=1)) * np.round(np.log2(1 + np.abs(margin)))
        return np.where(best > 0, options[tally.argmax(axis=1)], 0)[group], lead[group]

    def _first(self, among: Array) -> Array:
        """For each figure, the first of `among` that has its number, or -1."""
        first = np.full(self._number.max() + 1, -1)
        found = np.flatnonzero(among)[::-1]
        first[self._number[found]] = found
        return np.asarray(first[self._number])
