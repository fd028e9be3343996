"""Fitting the models that choose a figure's kind, scale and period."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.fields.choosing import Predictor, Question, distinct, options
from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PERCENT, PRICE, SHARES, kind_features
from pdflake.engine.facts.fields.period import Dating
from pdflake.engine.facts.fields.scale import scale_question
from pdflake.engine.facts.fields.stated_units import StatedUnits
from pdflake.engine.facts.figures import Columns, Figures, mean_by
from pdflake.engine.facts.witnesses import Witnesses
from pdflake.engine.models.trees import evaluate, matrix, to_probability
from training.boosting import fit_trees
from training.facts.truth import Labelled

# The trees of each model, and their depth.
SIZES = {"fact_kind": (260, 6), "fact_scale": (240, 6), "fact_end": (260, 6), "fact_length": (200, 6)}
# Prices, shares and counts are a few rows in tables of money, and weigh this much so that those do not drown them.
RARE_KINDS = 2
# An opening balance may be tagged with the first day of a period, or the day before.
DAYS_OF_SLACK = 1

Weights = dict[str, dict[str, Array]]


class Rows(NamedTuple):
    """One document's examples for one model."""

    group: str
    names: list[str]
    table: Array
    labels: Array
    weights: Array


def examples(documents: Iterable[Labelled]) -> dict[str, list[Rows]]:
    found = defaultdict(list)
    for labelled in documents:
        for model, features, labels, weights in _examples(labelled):
            if len(labels):
                rows = Rows(labelled.group, list(features), matrix(features, list(features)).T, labels, weights)
                found[model].append(rows)
    return found


def fit_fields(found: dict[str, list[Rows]], without: Iterable[str] = ()) -> Weights:
    """With no example from the groups in `without`."""
    fitted, left_out = {}, set(without)
    for model, every in found.items():
        parts = [rows for rows in every if rows.group not in left_out]
        table, labels, weights = (np.concatenate(each) for each in list(zip(*parts, strict=True))[2:])
        trees, depth = SIZES[model]
        loss = "MultiClass" if model == "fact_kind" else "Logloss"
        options = {"rate": 0.22 if model == "fact_kind" else 0.16, "l2_leaf_reg": 6, "rsm": 0.4}
        fitted[model] = fit_trees(
            parts[0].names, table, labels, weights=weights, loss=loss, trees=trees, depth=depth, **options
        )
    return fitted


def predictor(weights: Weights) -> Predictor:
    def predict(model: str, features: Columns) -> Array:
        return to_probability(evaluate(weights[model], matrix(features, weights[model]["names"].tolist())))

    return predict


def truth_of(labelled: Labelled, figures: Figures) -> tuple[Array, Array]:
    """The figures that are labelled, and for every figure its kind, scale, end and length."""
    known = {figures.index[id(cell)]: truth[:4] for cell, truth in labelled.truths if id(cell) in figures.index}
    truth = np.zeros((len(figures), 4), int)
    truth[list(known)] = np.reshape(list(known.values()), (-1, 4))
    return np.array(sorted(known), int), truth.T


def _examples(labelled: Labelled) -> Iterator[tuple[str, Columns, Array, Array]]:
    figures = Figures(labelled.document)
    known, (kind, scale, end, months) = truth_of(labelled, figures)
    if not len(known):
        return
    witnesses, stated = Witnesses(figures), StatedUnits(figures)
    features = kind_features(figures, stated, witnesses)
    asked, weights = _thinned(features, kind, known[~figures.is_percent[known]], figures)
    is_odd = (kind[asked] == OTHER) & (mean_by(figures.table, kind == MONEY)[asked] > 0)
    weights = weights * np.where(np.isin(kind[asked], (PRICE, SHARES)) | is_odd, RARE_KINDS, 1)
    yield "fact_kind", {name: column[asked] for name, column in features.items()}, kind[asked] - 1, weights

    # An untagged figure in a tagged table is nearly always a dash among amounts.
    kind = np.where(
        kind > 0, kind, np.where(figures.is_percent, PERCENT, MONEY * np.isin(figures.table, figures.table[known]))
    )
    yield _of_question(scale_question(figures, stated, witnesses, kind), scale, known, figures)
    dating = Dating(figures, witnesses, kind, features)
    yield _of_question(dating.end_question(), end, known, figures, DAYS_OF_SLACK)
    yield _of_question(dating.length_question(end), months, known, figures)


def _of_question(
    question: Question, truth: Array, known: Array, figures: Figures, slack: int = 0
) -> tuple[str, Columns, Array, Array]:
    asked, weights = _thinned(question.sources | question.context, truth, known, figures)
    found = options(question, asked)
    weight = np.zeros(len(figures))
    weight[asked] = weights
    miss = np.abs(found.value - truth[found.figure])
    # Where both days are offered, only the nearer is right.
    least = np.full(len(figures), slack)
    np.minimum.at(least, found.figure, miss)
    return question.model, found.features, (miss <= least[found.figure]) * 1, weight[found.figure]


def _thinned(columns: Columns, truth: Array, among: Array, figures: Figures) -> tuple[Array, Array]:
    """One of each set of like figures, and its weight. A large table counts for less than its size."""
    if not len(among):
        return among, among
    picked, alike = distinct({name: column[among] for name, column in (columns | {"truth": truth}).items()})
    size = np.bincount(figures.table[among])[figures.table[among]]
    return among[picked], np.bincount(alike, 3 / np.sqrt(size))
