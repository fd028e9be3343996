"""The weights that ship in the package, as plain arrays."""

import functools
from pathlib import Path

import numpy as np

from pdflake.core.arrays import Array

WEIGHTS = Path(__file__).parent / "weights"


@functools.cache
def load_weights(name: str) -> dict[str, Array]:
    """Half precision is only for storage."""
    with np.load(WEIGHTS / f"{name}.npz") as file:
        arrays = dict(file)
    return {key: array.astype(np.float32) if array.dtype == np.float16 else array for key, array in arrays.items()}
