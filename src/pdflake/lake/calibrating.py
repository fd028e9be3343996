"""The confidences of a lake's tables or numbers, measured against the grades that people have given."""

from dataclasses import dataclass, field

import numpy as np

from pdflake.core import calibration
from pdflake.core.arrays import Array
from pdflake.core.calibration import Band, sigmoid
from pdflake.core.settings import Settings
from pdflake.lake.store import Lake

# With fewer grades than this, the interval of even one band is wider than a sixth on each side.
FEWEST_GRADES = 40
# The share of tables to be exactly right, where the user has set none. More review buys nothing that labels show.
USUAL_ACCURACY = 0.945
# The shipped mapping weighs about as much as a dozen grades, so that a few odd ones cannot bend it far.
STRENGTH = 3.0
# A mapping never turns the order of confidences round.
LEAST_SLOPE = 0.1


@dataclass
class Calibration:
    grades: int
    more_needed: int
    bands: list[Band] = field(default_factory=list)
    error: float | None = None  # the mean distance between confidence and the share that is right
    refit: tuple[float, float] | None = None  # a value for `tables.calibration`, or `facts.calibration`
    refit_error: float | None = None  # the error that it would give, each grade judged by a fit to the others
    threshold: float | None = None  # with that mapping, what gives `checks.table_accuracy` on this lake's tables


def calibrate(lake: Lake, settings: Settings, *, refit: bool, numbers: bool = False) -> Calibration:
    every = lake.read("grades", ["base_confidence", "right", "row"])
    grades = (
        every.filter(every["row"].is_valid() if numbers else every["row"].is_null()).drop_columns("row").drop_null()
    )
    result = Calibration(len(grades), max(FEWEST_GRADES - len(grades), 0))
    if result.more_needed:
        return result
    odds, right = _odds(grades["base_confidence"].to_pylist()), grades["right"].to_numpy() * 1.0
    mapping = settings.facts.calibration if numbers else settings.tables.calibration
    if numbers:  # a number's confidence is stored only as calibrated
        odds[:, 0] = (odds[:, 0] - mapping[1]) / mapping[0]
    result.bands = calibration.reliability(sigmoid(odds @ mapping), right)
    result.error = round(calibration.calibration_error(result.bands), 3)
    if refit:
        slope, shift = _fit(odds, right).round(3).tolist()
        result.refit = slope, shift
        result.refit_error = round(
            calibration.calibration_error(calibration.reliability(_unseen(odds, right), right)), 3
        )
        result.threshold = None if numbers else _table_threshold(lake, result.refit, settings)
    return result


def _table_threshold(lake: Lake, mapping: tuple[float, float], settings: Settings) -> float:
    everything = _odds(lake.read("tables", ["base_confidence"]).drop_null()["base_confidence"].to_pylist())
    accuracy = USUAL_ACCURACY if settings.checks.table_accuracy is None else settings.checks.table_accuracy
    return round(calibration.least_confidence(sigmoid(everything @ mapping), accuracy), 3)


def _odds(confidences: list[float]) -> Array:
    return np.array([(calibration.log_odds(confidence), 1.0) for confidence in confidences]).reshape(-1, 2)


def _fit(odds: Array, right: Array) -> Array:
    return np.maximum(calibration.fit_logistic(odds, right, np.array([1, 0]), STRENGTH), [LEAST_SLOPE, -np.inf])


def _unseen(odds: Array, right: Array) -> Array:
    """Each grade's probability by a mapping that was fitted without its tenth of the grades."""
    fold, probabilities = np.arange(len(right)) % 10, np.empty(len(right))
    for own in (fold == number for number in range(10)):
        probabilities[own] = sigmoid(odds[own] @ _fit(odds[~own], right[~own]))
    return probabilities
