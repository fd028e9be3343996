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
CHUNK = 128

_COLUMNS = frozenset({np.ndarray, list})


def matrix(features: Features, names: list[str]) -> Array:
    """One row for each name, and one column for each thing described."""
    columns = [features[name] for name in names]
    if _COLUMNS.isdisjoint(map(type, columns)):
        return np.array(columns, np.float32)[:, None]
    count = next(len(column) for column in columns if isinstance(column, (np.ndarray, list)))
    table = np.empty((len(names), count), np.float32)
    for index, column in enumerate(columns):
        table[index] = column
    return table


def predict(model: str, features: Features) -> Array:
    """The model's sum for each row: a number, or one for each class."""
    weights = load_weights(model)
    return evaluate(weights, matrix(features, weights["names"].tolist()))


def probability(model: str, features: Features) -> Array:
    """Of the positive class for each row, or of each class if there are several."""
    sums = predict(model, features)
    if sums.ndim == 1:
        return sigmoid(sums)
    odds = np.exp(sums - sums.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def evaluate(weights: Mapping[str, Array], table: Array) -> Array:
    asked, limits, leaves = weights["asked"], weights["limits"], weights["leaves"]
    depth, n_trees = asked.shape
    first_leaf = (np.arange(n_trees) << depth)[:, None]
    sums = np.empty((table.shape[1], *leaves.shape[1:]), np.float32)
    for start in range(0, table.shape[1], CHUNK):
        answers = (table[:, start : start + CHUNK].take(asked, axis=0) > limits[:, :, None]).view(np.uint8)
        leaf = answers[-1]
        for level in range(depth - 2, -1, -1):
            leaf += leaf
            leaf += answers[level]
        reached = leaves.take(first_leaf + leaf, axis=0)
        sums[start : start + CHUNK] = np.einsum("t...->...", reached)
    return np.asarray(sums + weights["bias"])
