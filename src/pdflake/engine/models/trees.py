"""Boosted trees on NumPy.

The trees are symmetric: all nodes at one depth ask the same question. So a whole forest is a few comparisons of
arrays and one look-up, with no walk from node to node and no runtime to import.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from pdflake.core.arrays import Array
from pdflake.core.calibration import sigmoid
from pdflake.engine.models.store import load_weights

# Named columns of equal length. A single number stands for a column that has it in every row.
Features = Mapping[str, ArrayLike]

# Rows scored at once, so that the working arrays stay in the processor's cache.
CHUNK = 256

_COLUMNS = frozenset({np.ndarray, list})


def matrix(features: Features, names: list[str]) -> Array:
    """One row for each name, and one column for each thing described."""
    columns = list(map(features.__getitem__, names))
    kinds = set(map(type, columns))
    if _COLUMNS.isdisjoint(kinds):
        return np.array(columns, np.float32)[:, None]
    if kinds <= _COLUMNS:
        return np.array(columns, np.float32)
    count = next(len(column) for column in columns if isinstance(column, (np.ndarray, list)))
    table = np.empty((len(names), count), np.float32)
    for index, column in enumerate(columns):
        table[index] = column
    return table


def predict(model: str, features: Features) -> Array:
    """The model's sum for each row: a number, or one for each class."""
    weights = load_weights(model)
    if (forest := _forests.get(model)) is None or forest.weights is not weights:  # training loads new ones
        forest = _forests[model] = Forest(weights)
    return forest.sums(matrix(features, forest.names))


def probability(model: str, features: Features) -> Array:
    """Of the positive class for each row, or of each class if there are several."""
    return to_probability(predict(model, features))


def to_probability(sums: Array) -> Array:
    if sums.ndim == 1:
        return sigmoid(sums)
    odds = np.exp(sums - sums.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def evaluate(weights: Mapping[str, Array], table: Array) -> Array:
    return Forest(weights).sums(table)


class Forest:
    """Weights arranged for scoring. Many trees ask the same question, and it is answered once."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self.names: list[str] = weights["names"].tolist() if "names" in weights else []
        depth, n_trees = weights["asked"].shape
        asked = np.array([weights["asked"].ravel(), weights["limits"].ravel()], np.float32)
        (features, limits), asks = np.unique(asked, axis=1, return_inverse=True)
        self._features, self._limits = features.astype(np.intp), limits[:, None]
        self._asks = asks.reshape(depth, n_trees)
        self._levels = np.arange(depth, dtype=np.uint64)[:, None, None]
        self._first_leaf = (np.arange(n_trees) << depth)[:, None]
        self._ones = np.ones(n_trees, np.float32)

    def sums(self, table: Array) -> Array:
        count, leaves = table.shape[1], self.weights["leaves"]
        if count > CHUNK:
            return np.concatenate([self.sums(table[:, start : start + CHUNK]) for start in range(0, count, CHUNK)])
        # An answer is a byte, so eight rows are shifted into their leaves' numbers as one 64-bit word.
        answers = np.zeros((len(self._features), -(-count // 8) * 8), bool)
        np.greater(table.take(self._features, axis=0), self._limits, out=answers[:, :count])
        bits = answers.view(np.uint64).take(self._asks, axis=0)
        bits <<= self._levels
        leaf = np.bitwise_or.reduce(bits, axis=0).view(np.uint8)[:, :count]
        reached = leaves.take(self._first_leaf + leaf, axis=0)
        sums = self._ones @ reached.reshape(len(reached), -1)
        return np.asarray(sums.reshape(reached.shape[1:]) + self.weights["bias"])


_forests: dict[str, Forest] = {}
