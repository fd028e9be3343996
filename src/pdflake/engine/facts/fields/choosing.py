"""Choosing one value for a field among those that its sources offer, or none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.figures import Columns

# A field is null unless its best value is at least this likely. Below the threshold for flags, so that a person can
# confirm a likely value, and need not find it.
LEAST_PROBABILITY = 0.7

# A model's name and its features, to a probability for each row.
Predictor = Callable[[str, Columns], Array]


@dataclass(slots=True)
class Question:
    """One field of every figure. Values are numbers, and 0 is what a source gives that says nothing."""

    model: str
    sources: Columns
    context: Columns
    # What else is known of some values for some figures. It may depend on nothing that `context` lacks.
    of_value: Callable[[Array, Array], Columns]


class Choice(NamedTuple):
    value: Array  # 0 for none
    probability: Array  # that this value is right; 1 for none


class Options(NamedTuple):
    figure: Array
    value: Array
    features: Columns


def options(question: Question, figures: Array) -> Options:
    """Each different value that is offered for these figures. A source agrees with it, differs, or is silent."""
    offered = np.stack([source[figures] for source in question.sources.values()], axis=1).astype(np.int32)
    ordered = np.sort(offered, axis=1)
    row, place = np.nonzero((ordered != 0) & (np.diff(ordered, axis=1, prepend=ordered[:, :1] - 1) != 0))
    value, figure = ordered[row, place], figures[row]
    said = offered[row].T
    agreement = np.where(said == value, np.int8(1), -(said != 0).view(np.int8))
    features = dict(zip(question.sources, agreement, strict=True))
    features["agreeing"], features["differing"] = (agreement > 0).sum(axis=0), (agreement < 0).sum(axis=0)
    features |= {name: column[figure] for name, column in question.context.items()}
    return Options(figure, value, features | question.of_value(figure, value))


def choose(question: Question, predict: Predictor, least: float = LEAST_PROBABILITY) -> Choice:
    examples, alike = distinct(question.sources | question.context)
    value, chance = np.zeros(len(alike), int), np.ones(len(alike))
    found = options(question, examples)
    if len(found.figure):
        each = predict(question.model, found.features)
        # Two values cannot both be right.
        each = each / np.maximum(np.bincount(found.figure, each)[found.figure], 1)
        best = each > least
        value[found.figure[best]], chance[found.figure[best]] = found.value[best], each[best]
    return Choice(value[examples][alike], chance[examples][alike])


def distinct(columns: Columns) -> tuple[Array, Array]:
    """One figure for each different row of the columns, and for every figure which of those it is like."""
    weights = np.sin(np.arange(1, len(columns) + 1))  # no sum of their whole multiples is 0
    digest = (np.array(list(columns.values()), float) * weights[:, None]).sum(axis=0)
    _, examples, alike = np.unique(digest, return_index=True, return_inverse=True)
    return examples, alike
