from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdflake.engine.tables.borderless.regions import components
from pdflake.engine.tables.candidates import ScoredGrid, best_set

SPANS = st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6), st.floats(0.41, 1)), max_size=8)


def apart(candidates):
    return all(a.members.isdisjoint(b.members) for a, b in combinations(candidates, 2))


@given(SPANS)
def test_the_chosen_set_is_the_best_that_shares_no_word(spans):
    candidates = [ScoredGrid(None, set(), frozenset(range(at, at + n)), None, {}, n, score) for at, n, score in spans]
    chosen = best_set(candidates)
    sets = [own for size in range(len(spans) + 1) for own in combinations(candidates, size) if apart(own)]
    assert apart(chosen)
    assert sum(c.worth for c in chosen) == pytest.approx(max(sum(c.worth for c in own) for own in sets))


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=20))
def test_components_are_named_for_their_lowest_node(edges):
    groups = [{node} for node in range(15)]
    for a, b in edges:
        for node in (joined := groups[a] | groups[b]):
            groups[node] = joined
    assert components(15, *np.array(edges, int).reshape(-1, 2).T).tolist() == list(map(min, groups))
