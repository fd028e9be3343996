import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pdflake.engine.models.trees import evaluate, matrix


@given(st.integers(0, 999), st.integers(1, 8), st.sampled_from([0, 1, 300]), st.sampled_from([(), (3,)]))
def test_a_forest_gives_the_sum_of_its_walked_trees(seed, depth, count, classes):
    rng = np.random.default_rng(seed)
    asked, limits = rng.integers(0, 4, (depth, 5)), rng.random((depth, 5), np.float32)
    leaves, table = rng.random((5 << depth, *classes), np.float32), rng.random((4, count), np.float32)
    sums = evaluate({"asked": asked, "limits": limits, "leaves": leaves, "bias": np.float32(2)}, table)
    assert len(sums) == count
    for row in range(0, count, 37):
        ends = [sum(int(table[asked[d, t], row] > limits[d, t]) << d for d in range(depth)) for t in range(5)]
        assert np.allclose(sums[row], 2 + sum(leaves[(t << depth) + end] for t, end in enumerate(ends)))


def test_a_single_number_fills_its_column():
    assert matrix({"a": 7, "b": [1, 2]}, ["a", "b"]).tolist() == [[7, 7], [1, 2]]
