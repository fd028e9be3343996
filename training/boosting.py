"""Fitting symmetric boosted trees, and storing them as `pdflake.engine.models.trees` reads them."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.store import WEIGHTS, load_weights
from pdflake.engine.models.trees import Features, matrix


def stack(parts: Sequence[Features]) -> tuple[list[str], Array]:
    """The features' names, and the rows of all the parts in one table."""
    names = list(parts[0])
    return names, np.concatenate([matrix(part, names) for part in parts], axis=1).T


def fit_trees(
    names: list[str],
    rows: Array,
    labels: Array,
    *,
    weights: Array | None = None,
    loss: str = "Logloss",
    trees: int = 400,
    depth: int = 6,
    rate: float = 0.12,
    **options: Any,
) -> dict[str, Array]:
    """`loss` is CatBoost's: Logloss, CrossEntropy (labels from 0 to 1), MultiClass (labels 0, 1, 2...) or RMSE."""
    from catboost import CatBoost, Pool

    if depth > 8:
        raise ValueError("a leaf's number must fit in a byte")
    settings = {"border_count": 63, "thread_count": 1, "random_seed": 0, "boosting_type": "Plain", **options}
    model = CatBoost(
        {"loss_function": loss, "iterations": trees, "depth": depth, "learning_rate": rate, **settings}
        | {"allow_writing_files": False, "verbose": False}
    )
    model.fit(Pool(rows, labels, weight=weights))
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(path := f"{folder}/model.json", format="json")
        return _arrays(json.loads(Path(path).read_text()), names, depth)


def _arrays(dump: dict[str, Any], names: list[str], depth: int) -> dict[str, Array]:
    forest, (scale, bias) = dump["oblivious_trees"], dump["scale_and_bias"]
    asked = np.zeros((depth, len(forest)), np.int16)
    limits = np.full((depth, len(forest)), np.inf, np.float32)  # a shallow tree's other questions are all answered no
    leaves = np.zeros((len(forest), 1 << depth, len(bias)), np.float32)
    for index, tree in enumerate(forest):
        for level, split in enumerate(tree["splits"] or ()):
            asked[level, index], limits[level, index] = split["float_feature_index"], split["border"]
        values = np.reshape(tree["leaf_values"], (-1, len(bias)))
        leaves[index, : len(values)] = scale * values
    leaves = leaves.reshape(-1, len(bias)) if len(bias) > 1 else leaves.ravel()
    return {
        "names": np.array(names),
        "asked": asked,
        "limits": limits,
        "leaves": leaves,
        "bias": np.array(bias, np.float32),
    }


def save(name: str, arrays: dict[str, Array], half: Sequence[str] = ("leaves",), data: str = "") -> None:
    """Write a model into the package, with the commit and the `data` that it comes from.

    The arrays named in `half` lose nothing that matters in half precision.
    """
    described = ["git", "describe", "--always", "--exclude=*"]
    commit = subprocess.run(described, cwd=Path(__file__).parent, capture_output=True, text=True, check=False).stdout
    arrays = arrays | {"commit": np.array(commit.strip()), "data": np.array(data)}
    stored: dict[str, Any] = {key: array.astype(np.float16) if key in half else array for key, array in arrays.items()}
    WEIGHTS.mkdir(exist_ok=True)
    np.savez_compressed(WEIGHTS / f"{name}.npz", **stored)
    load_weights.cache_clear()
