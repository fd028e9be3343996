"""A small graph network on NumPy: each node, layer after layer, reads its four neighbours and the mean of its group."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.calibration import sigmoid
from pdflake.engine.models.store import load_weights

# For each layer, how many steps away its neighbours are. Long steps let a header see the far end of its table.
STEPS = (1, 1, 2, 4, 1, 1)


def distant_neighbours(neighbours: Array) -> dict[int, Array]:
    """The neighbours at each number of steps. A last node, whose neighbour is itself, stands for none."""
    count = neighbours.shape[1]
    reached = {1: np.concatenate([neighbours, np.full((len(neighbours), 1), count)], axis=1)}
    for steps in (2, 4):
        reached[steps] = np.take_along_axis(reached[steps // 2], reached[steps // 2], axis=1)
    return {steps: nodes[:, :-1].T for steps, nodes in reached.items()}


def run_network(model: str, features: Array, neighbours: Array, groups: Array) -> Array:
    """The probability of each output, for each node. The layers take turns with the rows of `groups`."""
    weights = load_weights(model)
    count = len(features)
    reached, pools = distant_neighbours(neighbours), list(map(_pool, groups))
    state = np.zeros((count + 1, weights["enter.bias"].size), np.float32)
    nodes = state[:-1]
    nodes += np.maximum(features @ weights["enter.weight"].T + weights["enter.bias"], 0)
    for layer, steps in enumerate(STEPS):
        order, starts, sizes, member = pools[layer % len(pools)]
        means = np.add.reduceat(nodes[order], starts) / sizes
        seen = np.concatenate([nodes, state[reached[steps]].reshape(count, -1), means[member]], axis=1)
        hidden = np.maximum(seen @ weights[f"read.{layer}.weight"].T + weights[f"read.{layer}.bias"], 0)
        nodes += hidden @ weights[f"write.{layer}.weight"].T + weights[f"write.{layer}.bias"]
    return sigmoid(nodes @ weights["leave.weight"].T + weights["leave.bias"])


def _pool(group: Array) -> tuple[Array, Array, Array, Array]:
    _, member, sizes = np.unique(group, return_inverse=True, return_counts=True)
    return np.argsort(member, kind="stable"), np.cumsum(sizes) - sizes, sizes[:, None].astype(np.float32), member
