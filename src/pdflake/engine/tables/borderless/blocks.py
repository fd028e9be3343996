"""Features in blocks. On a table's few rows a call to NumPy costs more than its work, so each call serves many."""

import functools

import numpy as np

from pdflake.core.arrays import Array

# In points: further than anything on a page.
FAR = 1e6


@functools.cache
def _keys(pattern: str, names: tuple[str, ...]) -> list[str]:
    return list(map(pattern.format, names))


def named(pattern: str, names: tuple[str, ...], block: Array) -> dict[str, Array]:
    """Each row of the block, under its name put into the pattern."""
    return dict(zip(_keys(pattern, names), block, strict=False))


def beside(before: str, after: str, names: tuple[str, ...], block: Array, skip: int = 0) -> dict[str, Array]:
    """Each row of the block moved one step on and one step back, with -1 past its ends, and `skip` shorter."""
    padded = np.empty((len(block), block.shape[1] + 2))
    padded.fill(-1)
    padded[:, 1:-1] = block
    return named(before, names, padded[:, : -2 - skip]) | named(after, names, padded[:, 2 + skip :])


def run_starts(values: Array) -> Array:
    """Whether each value differs from the one before it, as the first does."""
    fresh = np.empty(len(values), bool)
    fresh[:1], fresh[1:] = True, values[1:] != values[:-1]
    return fresh


def windows(block: Array, before: int, after: int) -> Array:
    """For each row and place, the values from `before` places back to `after` places on, with FAR past the ends."""
    rows, count = block.shape
    padded = np.empty((rows, before + count + after), block.dtype)
    padded.fill(FAR)
    padded[:, before : before + count] = block
    return np.ndarray((rows, count, before + after + 1), block.dtype, padded, 0, (*padded.strides, padded.itemsize))


def median(values: Array) -> float:
    ordered = sorted(values.tolist())
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
