"""Fitting the decisions that read a region as a grid. The labels answer in the models' place, and are recorded."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.trees import Features, matrix
from pdflake.engine.tables.borderless.implied import Implied
from pdflake.engine.tables.borderless.reading import Reading
from pdflake.engine.tables.borderless.spans import Axis, Options
from training.boosting import fit_trees, save
from training.tables.examples import REAL, TAGGED, Example, described

log = logging.getLogger(__name__)

# The decisions of the second round take the first round's probabilities as they are, faults and all.
ROUNDS = (("gaps", "wraps"), ("columns", "rows", "header", "col_spans", "row_spans"))
# A real table counts as this many generated ones. Tags say nothing of spans, so those are not learned from filings.
WEIGHTS = {REAL: 5.0, TAGGED: 1.0}
# Of one table's decisions of one kind, at most this many are kept, so that long tables do not drown the rest.
MOST_ROWS = {"gaps": 40, "wraps": 36, "rows": 24, "col_spans": 60, "row_spans": 60}
TREES = {"gaps": 320, "wraps": 400, "columns": 320, "rows": 360, "header": 160, "col_spans": 320, "row_spans": 280}


class Lessons:
    def __init__(self) -> None:
        self.names: dict[str, list[str]] = {}
        self.rows: defaultdict[str, list[tuple[Array, Array, Array]]] = defaultdict(list)
        self._rng = np.random.default_rng(0)

    def add(self, model: str, features: Features, labels: Array, weight: float) -> None:
        rows = matrix(features, self.names.setdefault(model, list(features))).T
        most = MOST_ROWS.get(model, len(labels)) * (3 if weight > 1 else 1)
        chance = np.minimum(most * _interest(model, features, labels), 1) if len(labels) > most else np.ones(len(rows))
        kept = self._rng.random(len(labels)) < chance
        self.rows[model].append((rows[kept], labels[kept], weight / np.sqrt(chance[kept])))

    def fit(self, model: str, data: str) -> None:
        rows, labels, weights = map(np.concatenate, zip(*self.rows.pop(model), strict=True))
        arrays = fit_trees(self.names[model], rows, labels * 1, weights=weights, trees=TREES[model], rate=0.17, rsm=0.3)
        save(f"table_{model}", arrays, data=data)
        log.info("%s: fitted on %d decisions", model, len(rows))


def _interest(model: str, features: Features, labels: Array) -> Array:
    """Each row's share of the sample. What a plain threshold gets wrong, and the top of a table, teach the most."""
    interest = np.ones(len(labels))
    if model == "gaps":
        gap = np.asarray(features["gap"])
        interest += 12 * ((gap > 0.8) != labels) + 2 * ((gap > 0.4) & (gap < 1.2)) + (np.asarray(features["line"]) < 3)
    elif model == "wraps":
        interest += 2 * labels + 2 * (1 - np.asarray(features["lower_figure"])) * (np.asarray(features["own_rule"]) < 1)
    elif model == "rows":
        interest += 2 * ~labels + (np.asarray(features["index"]) < 4) + (np.asarray(features["lower_filled"]) < 0.7)
    elif model.endswith("spans"):
        interest += 6 * (labels != np.asarray(features["unchanged"])) + (np.asarray(features["over_best_off"]) < 0.5)
    return np.asarray(interest / interest.sum())


class TaughtReading(Reading):
    def __init__(self, example: Example, number: int, lessons: Lessons, round_: int) -> None:
        text, graphics = example.seen
        words = text.pick(np.flatnonzero(example.tables == number))
        super().__init__(words, graphics.near(words.box, 2 * words.em))
        self.example, self.table, self.lessons, self.round = example, example.page.tables[number], lessons, round_
        places = np.array([(c.row, c.row + c.row_span, c.col, c.col + c.col_span) for c in self.table.cells])
        self.truth = Implied(self, places, lambda pieces: example.labels(pieces)[1])
        self._options: tuple[Axis, Options] | None = None

    def ask(self, model: str, features: Callable[[], Features], count: int) -> Array:
        if not count or (self.round and model in ROUNDS[0]):
            return super().ask(model, features, count)
        if model == "header" and self.table.header_rows < 0:
            return (np.arange(count) == 0) * 1.0
        labels = getattr(self.truth if hasattr(self.truth, model) else self, model)()[:count]
        if model in ROUNDS[self.round]:
            self.lessons.add(model, features(), labels, WEIGHTS.get(self.example.page.typesetter, 1.0))
        return np.asarray(labels * 1.0)

    @cached_property
    def _constraints(self) -> tuple[Array, Array]:
        """Nothing overrules the labels, or the rows that are read would not be those that the labels describe."""
        return np.zeros(len(self.links[0]), bool), np.zeros(0, int)

    def rate_spans(self, model: str, axis: Axis, owners: Array, options: Options) -> Array:
        self._options = axis, options
        return super().rate_spans(model, axis, owners, options)

    def header(self) -> Array:
        return np.asarray(np.unique(self.truth.line_rows) < self.table.header_rows)

    def col_spans(self) -> Array:
        return self._true_spans(np.unique(self.truth.stack_columns), 2)

    def row_spans(self) -> Array:
        return self._true_spans(np.unique(self.truth.line_rows), 0)

    def _true_spans(self, tracks: Array, side: int) -> Array:
        assert self._options
        axis, options = self._options
        true = self.truth.places[self.truth.cell_of[np.unique(self.cells.of, return_index=True)[1]]][options.cell]
        first, stop = np.searchsorted(tracks, true[:, side]), np.searchsorted(tracks, true[:, side + 1])
        first = np.clip(first, options.room_first, axis.first[options.cell])
        stop = np.clip(stop, axis.stop[options.cell], options.room_stop)
        return np.asarray((first == options.first) & (stop == options.stop))


def collect(examples: Iterable[Example], round_: int) -> Lessons:
    lessons = Lessons()
    for example in examples:
        for number in np.unique(example.tables) if example.page.tables else ():
            if number >= 0:
                reading = TaughtReading(example, number, lessons, round_)
                last = "broken" if example.page.typesetter == TAGGED else "span_certainty"
                getattr(reading, last if round_ else "linked")
    return lessons


def fit_structure(examples: list[Example]) -> None:
    for round_, models in enumerate(ROUNDS):
        lessons = collect(examples, round_)
        for model in models:
            lessons.fit(model, described(examples))
