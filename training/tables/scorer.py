"""Fitting the models that judge whole grids: the gate for plainly ruled tables, and the scorer of candidates."""

from collections.abc import Iterable

import numpy as np

from pdflake.core.types import Box
from pdflake.engine.tables import proposers
from pdflake.engine.tables.borderless.regions import LIKELIEST, LOOSER, OTHER_CUTS
from pdflake.engine.tables.choosing import plainly_ruled, pool_of
from pdflake.engine.tables.features import grid_features
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.grids import ruled_grids
from pdflake.engine.tables.typed_rules import with_typed_rules
from training.boosting import fit_trees, save, stack
from training.tables.examples import REAL, Example, described
from training.tables.metrics import Pairs, TextCell, f1, neighbour_pairs

# A real page counts as this many generated ones.
REAL_WEIGHT = 3.0
# A ruled grid that is this likely to be exact has no rival to learn from.
BEYOND_DOUBT = 0.95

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


def ruled_rows(examples: Iterable[Example]) -> list[Row]:
    rows = []
    for example in examples:
        page = _page(example)
        if grids := list(ruled_grids(page)):
            truths, weight = _truths(example), REAL_WEIGHT if example.page.typesetter == REAL else 1.0
            rows += [(grid_features(grid, page), _f1(grid, truths), weight) for grid in grids]
    return rows


def candidate_rows(examples: Iterable[Example]) -> list[Row]:
    rows = []
    for example in examples:
        page = _page(example)
        plain, ruled = plainly_ruled(page, BEYOND_DOUBT)
        if not (pool := pool_of(page, [grid.box for grid, _ in plain], always=bool(ruled))):
            continue
        for grid in ruled:
            pool.propose(grid, "rules", grid.box)
        proposers.from_network(pool, LIKELIEST + LOOSER + OTHER_CUTS)
        for candidate in [other for other in pool.candidates if other.evidence["inside_mean"] > 0.5][:4]:
            proposers.from_variations(pool, candidate, 2)
            if candidate.evidence["surprise"] > 1:
                proposers.from_alignment(pool, candidate)
        # What the models have been fitted to looks surer than it would on a new page.
        weight = REAL_WEIGHT if example.is_real and example.is_held_back else 1.0
        truths = _truths(example)
        rows += [(other.evidence, _f1(other.grid, truths), weight) for other in pool.candidates]
    return rows


def _fit(name: str, rows: list[Row], data: str, *, exact: bool, trees: int) -> None:
    evidence, scores, weights = zip(*rows, strict=True)
    labels = (np.array(scores) == 1) * 1.0 if exact else np.array(scores)
    options = {"loss": "CrossEntropy", "trees": trees, "depth": 5, "rate": 0.06, "rsm": 0.4, "l2_leaf_reg": 10}
    save(name, fit_trees(*stack(evidence), labels, weights=np.array(weights), **options), data=data)


def fit_gate(examples: list[Example]) -> None:
    _fit("table_ruled", ruled_rows(examples), described(examples), exact=True, trees=300)


def fit_scorer(examples: list[Example]) -> None:
    rows = candidate_rows(examples)
    _fit("table_score", rows, described(examples), exact=False, trees=500)
    _fit("table_exact", rows, described(examples), exact=True, trees=500)
