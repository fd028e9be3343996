"""Fitting the models that judge whole grids: the gate for plainly ruled tables, and the scorer of candidates."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Box
from pdflake.engine.tables import proposers
from pdflake.engine.tables.borderless.regions import LIKELIEST, LOOSER, OTHER_CUTS
from pdflake.engine.tables.choosing import SURPRISING, plainly_ruled, pool_of
from pdflake.engine.tables.features import grid_features
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.grids import ruled_grids
from pdflake.engine.tables.typed_rules import with_typed_rules
from training.boosting import fit_trees, save, stack
from training.tables.examples import REAL, Example, described
from training.tables.metrics import Pairs, TextCell, f1, neighbour_pairs
from training.tables.ruled_pages import ruled_variants

# A real page counts as this many generated ones.
REAL_WEIGHT = 3.0
# A ruled grid that is this likely to be exact has no rival to learn from.
BEYOND_DOUBT = 0.95
GATE_TREES, SCORER_TREES = 300, 450

Row = tuple[dict[str, float], float, float]  # the evidence, the F1 against the truth, and the weight


def _page(example: Example) -> PageWords:
    return PageWords(with_typed_rules(example.page.drawing), example.page.width, example.page.height)


def _truths(example: Example) -> list[tuple[Box, Pairs]]:
    return [(box, neighbour_pairs(cells)) for box, cells in example.truths()]


def _f1(grid: Grid, truths: list[tuple[Box, Pairs]]) -> float:
    near = [pairs for box, pairs in truths if box.overlap(grid.box)]
    if not near:
        return 0.0
    slots = [slot for slot in grid.slots if slot.words]
    ours = neighbour_pairs(TextCell(s.row, s.col, s.bottom - s.row, s.right - s.col, s.text) for s in slots)
    return max(f1(ours, pairs) if ours or pairs else 1.0 for pairs in near)


def _weight(example: Example) -> float:
    return REAL_WEIGHT if example.page.typesetter == REAL else 1.0


def _ruled_rows(example: Example) -> list[Row]:
    page = _page(example)
    truths = _truths(example) if (grids := list(ruled_grids(page))) else []
    return [(grid_features(grid, page), _f1(grid, truths), _weight(example)) for grid in grids]


def _candidate_rows(example: Example) -> list[Row]:
    page = _page(example)
    plain, ruled = plainly_ruled(page, BEYOND_DOUBT)
    if not (pool := pool_of(page, [grid.box for grid, _ in plain], ruled)):
        return []
    proposers.from_network(pool, LIKELIEST)
    proposers.from_rules(pool)
    proposers.from_network(pool, LOOSER + OTHER_CUTS)
    for candidate in [other for other in pool.candidates if other.evidence["inside_mean"] > 0.5][:3]:
        proposers.from_variations(pool, candidate, 2)
        if candidate.evidence["surprise"] - candidate.evidence["spans_surprise"] > SURPRISING:
            proposers.from_alignment(pool, candidate)
    # What the models have been fitted to looks surer than it would on a new page.
    truths, weight = _truths(example), _weight(example) if example.is_held_back else 1.0
    return [(other.evidence, _f1(other.grid, truths), weight) for other in pool.candidates]


def _fit(rows: list[Row], data: str, labels: dict[str, Callable[[Array], Array]], trees: int) -> None:
    evidence, scores, weights = zip(*rows, strict=True)
    names, table = stack(evidence)
    options = {"loss": "CrossEntropy", "trees": trees, "depth": 5, "rate": 0.07, "rsm": 0.3, "l2_leaf_reg": 10}
    for name, label in labels.items():
        arrays = fit_trees(names, table, label(np.array(scores)) * 1.0, weights=np.array(weights), **options)
        save(name, arrays, data=data)


def fit_gate(examples: list[Example]) -> None:
    rows = [row for example in chain(examples, ruled_variants(examples)) for row in _ruled_rows(example)]
    _fit(rows, described(examples), {"table_ruled": lambda f1: f1 == 1}, GATE_TREES)


def fit_scorer(examples: list[Example]) -> None:
    rows = [row for example in chain(examples, ruled_variants(examples)) for row in _candidate_rows(example)]
    labels = {"table_score": lambda f1: f1, "table_exact": lambda f1: f1 == 1}
    _fit(rows, described(examples), labels, SCORER_TREES)
