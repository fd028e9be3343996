"""The step of `python -m training` that fits the models of facts, and measures them out of fold."""

import logging
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, utils

import pdflake
from pdflake.core.arrays import Array
from pdflake.core.calibration import least_confidence
from pdflake.core.settings.facts import FactSettings
from pdflake.engine.facts.confidence import confidence_features
from pdflake.engine.facts.fields.deciding import decide
from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PRICE
from pdflake.engine.facts.figures import Figures
from pdflake.engine.facts.witnesses import Witnesses
from pdflake.engine.models.trees import evaluate, matrix, to_probability
from training.boosting import fit_trees, save
from training.facts import fields
from training.facts.generated import generate
from training.facts.truth import Labelled, Truth, tagged

log = logging.getLogger("training")

DOCUMENTS, FOLDS = 1300, 3
# A row's label is right if this much of its tag's is in it, of 100.
LIKE_LABEL = 85
# So many quantiles of the confidences of real numbers are kept, to turn an accuracy into a threshold.
QUANTILES = 1000


class Graded(NamedTuple):
    """The labelled figures of one document, as read by models that were not fitted on it."""

    fold: int
    is_real: bool
    names: list[str]
    table: Array
    right: Array
    complete: Array
    weights: Array


def read_tagged(folders: Sequence[Path], work: Path) -> Iterator[Labelled]:
    """A set has `pdfs/` and `tags/<stem>.parquet`. Each reading is kept in `work`."""
    for tags in sorted(path for folder in folders for path in folder.glob("tags/*.parquet")):
        kept = work / f"tagged-{tags.stem}.pickle"
        if not kept.exists():
            kept.write_bytes(pickle.dumps(pdflake.extract(tags.parents[1] / "pdfs" / f"{tags.stem}.pdf", ocr="off")))
        yield tagged(pickle.loads(kept.read_bytes()), tags)


def fit_facts(real: list[Labelled], documents: int = DOCUMENTS, seed: int = 0) -> list[fields.Weights]:
    """Save the models. Confidence is fitted to their mistakes out of fold, and each fold's models are given back."""
    every = real + [generate(f"{seed}-{number}") for number in range(documents)]
    groups = list(dict.fromkeys(labelled.group for labelled in every))
    found = fields.examples(every)
    folds = [fields.fit_fields(found, groups[fold::FOLDS]) for fold in range(FOLDS)]
    graded = [each for labelled in every for each in _graded(labelled, groups.index(labelled.group) % FOLDS, folds)]
    unseen = []
    for fold, weights in enumerate(folds):
        weights["fact_confidence"] = model = _fit_confidence([each for each in graded if each.fold != fold])
        own = [each for each in graded if each.fold == fold and (each.is_real or not real)]
        unseen += [(to_probability(evaluate(model, each.table.T)), each.right, each.complete) for each in own]
    confidence, right, complete = (np.concatenate(each) for each in zip(*unseen, strict=True))
    usual = np.quantile(confidence, np.linspace(0, 1, QUANTILES)).astype(np.float32)
    passing = confidence >= least_confidence(usual, FactSettings().accuracy)
    log.info(
        "facts out of fold: %.3f complete, %.4f wrong, %.3f flagged, %.4f of the others wrong",
        *(complete.mean(), 1 - right.mean(), 1 - passing.mean(), 1 - right[passing].mean()),
    )
    for model, weights in (
        fields.fit_fields(found) | {"fact_confidence": _fit_confidence(graded) | {"usual": usual}}
    ).items():
        save(model, weights, data=f"{len(real)} tagged filings, {documents} generated documents")
    return folds


def _fit_confidence(graded: list[Graded]) -> dict[str, Array]:
    """Few tables are wrong, so the trees are shallow, and more doubt never gives more confidence."""
    names = graded[0].names
    table, right, weights = (
        np.concatenate([getattr(each, name) for each in graded]) for name in ("table", "right", "weights")
    )
    rows, alike = np.unique(np.column_stack([table, right]), axis=0, return_inverse=True)
    lowering = (
        "doubt",
        "open",
        "disputed",
        "lack",
        "no_word",
        "goes_on",
        "cut",
        "fails",
        "merged",
        "headless",
        "event",
    )
    slopes = [-any(word in name for word in lowering) + (name in ("summed", "repeated")) for name in names]
    options = {"trees": 150, "depth": 4, "rate": 0.08, "l2_leaf_reg": 20, "rsm": 0.4, "monotone_constraints": slopes}
    return fit_trees(names, rows[:, :-1], rows[:, -1], weights=np.bincount(alike.ravel(), weights), **options)


def _graded(labelled: Labelled, fold: int, folds: list[fields.Weights]) -> Iterator[Graded]:
    figures = Figures(labelled.document)
    known, (kind, *truths) = fields.truth_of(labelled, figures)
    if not len(known):
        return
    witnesses = Witnesses(figures)
    chosen = decide(figures, witnesses, fields.predictor(folds[fold]))
    scale, end, months = truths
    has_unit = np.array([unit is not None for unit in chosen.unit])
    is_money = np.isin(kind, (MONEY, PRICE)) & np.isin(chosen.kind.value, (MONEY, PRICE))
    right = ~has_unit | is_money | (chosen.kind.value == kind)
    right &= (chosen.scale.value == 0) | (chosen.scale.value == scale) | (kind == OTHER)
    right &= (chosen.end.value == 0) | (np.abs(chosen.end.value - end) <= fields.DAYS_OF_SLACK)
    right &= (chosen.months.value <= 0) | (chosen.months.value == months) | (months < 0) & labelled.is_real
    for cell, truth in labelled.truths if labelled.is_real else ():
        if (at := figures.index.get(id(cell))) is not None:
            right[at] &= _reads_as(figures, at, truth)
    complete = right & (chosen.end.value > 0) & ((chosen.months.value > 0) | (months < 0))
    complete &= has_unit & (chosen.scale.value > 0) | (kind == OTHER)
    features = confidence_features(figures, witnesses, chosen)
    table = matrix(features, list(features)).T[known]
    # One wrong table is one mistake, so a large one counts for less than its size. Generated ones only fill gaps.
    weights = (1 if labelled.is_real else 0.1) * np.minimum(1, np.sqrt(40 / np.bincount(figures.table)[figures.table]))
    yield Graded(fold, labelled.is_real, list(features), table, right[known], complete[known], weights[known])


def _reads_as(figures: Figures, at: int, truth: Truth) -> bool:
    line = figures.lines[figures.line[at]]
    label, wanted = (
        utils.default_process(text).replace(" ", "")
        for text in (" ".join([*line.sections, line.label]), truth.label or "")
    )
    return figures.values[at] == truth.value and (
        not label or not wanted or fuzz.partial_ratio(wanted, label) >= LIKE_LABEL
    )
