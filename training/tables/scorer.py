"""Fitting the models that judge whole grids: the gate for plainly ruled tables, and the scorer of candidates."""

from typing import NamedTuple

import numpy as np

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
from training.pages import LabelledPage
from training.tables.examples import REAL, Example, described
from training.tables.metrics import HARMED, Pairs, TextCell, f1, neighbour_pairs

# A real page counts as this many generated ones.
REAL_WEIGHT = 3.0
# A ruled grid that is this likely to be exact has no rival to learn from.
BEYOND_DOUBT = 0.95
GATE_TREES, SCORER_TREES = 300, 450

# In words: a grid that takes a longer block than this cuts up prose.
SHORT_BLOCK = 25


class Row(NamedTuple):
    evidence: dict[str, float]
    f1: float  # against the truth
    is_harmed: bool
    weight: float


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


def _row(evidence: dict[str, float], grid: Grid, truths: list[tuple[Box, Pairs]], example: Example) -> Row:
    score, is_table = _f1(grid, truths), any(box.overlap(grid.box) for box, _ in truths)
    return Row(evidence, score, score < HARMED and (is_table or _cuts_content(grid, example.page)), _weight(example))


def _cuts_content(grid: Grid, page: LabelledPage) -> bool:
    """Of a grid where there is no table. A cover, a contents page or a signature block reads as well in one."""
    taken = set(map(id, grid.words))
    blocks = (block for block in page.blocks if block.kind == "figure" or len(block.words) > SHORT_BLOCK)
    return page.typesetter == REAL or any(id(page.drawing.words[at]) in taken for own in blocks for at in own.words)


def _weight(example: Example) -> float:
    return REAL_WEIGHT if example.page.typesetter == REAL else 1.0


def _ruled_rows(example: Example) -> list[Row]:
    page = _page(example)
    truths = _truths(example) if (grids := list(ruled_grids(page))) else []
    return [_row(grid_features(grid, page), grid, truths, example) for grid in grids]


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
    truths = _truths(example)
    rows = [_row(other.evidence, other.grid, truths, example) for other in pool.candidates]
    # What the models have been fitted to looks surer than it would on a new page.
    return rows if example.is_held_back else [row._replace(weight=1.0) for row in rows]


def _fit(name: str, rows: list[Row], labels: list[float], trees: int, data: str) -> None:
    names, table = stack([row.evidence for row in rows])
    options = {"loss": "CrossEntropy", "trees": trees, "depth": 5, "rate": 0.07, "rsm": 0.3, "l2_leaf_reg": 10}
    weights = np.array([row.weight for row in rows])
    save(name, fit_trees(names, table, np.array(labels) * 1.0, weights=weights, **options), data=data)


def fit_gate(examples: list[Example]) -> None:
    rows = [row for example in examples for row in _ruled_rows(example)]
    _fit("table_ruled", rows, [row.f1 == 1 for row in rows], GATE_TREES, described(examples))


def fit_scorer(examples: list[Example]) -> None:
    rows, data = [row for example in examples for row in _candidate_rows(example)], described(examples)
    _fit("table_score", rows, [row.f1 for row in rows], SCORER_TREES, data)
    _fit("table_exact", rows, [row.f1 == 1 for row in rows], SCORER_TREES, data)
    _fit("table_harm", rows, [row.is_harmed for row in rows], SCORER_TREES, data)
