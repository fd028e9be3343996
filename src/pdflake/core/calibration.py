"""Turning scores into probabilities, and measuring how true they are."""

import math
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array

# Probabilities are kept this far from 0 and 1, since no evidence is that good.
EDGE = 0.002
BANDS = 5
# Standard deviations on each side of a 95% interval.
Z = 1.96
NEWTON_STEPS = 25


class Band(NamedTuple):
    """The graded things whose confidence is from `low` to `high`."""

    low: float
    high: float
    graded: int
    confidence: float  # their mean
    right: float  # the share that is right, and its 95% interval
    least: float
    most: float


def sigmoid(sums: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.maximum(sums, -30))))


def log_odds(probability: float) -> float:
    kept = min(max(probability, EDGE), 1 - EDGE)
    return math.log(kept / (1 - kept))


def from_log_odds(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def fit_logistic(evidence: Array, right: Array, prior: Array, strength: Array | float) -> Array:
    """The weights of a logistic regression, each held towards its `prior` with some `strength`."""
    weights, hold = np.zeros(len(prior)), np.eye(len(prior)) * strength
    for _ in range(NEWTON_STEPS):
        odds = sigmoid(evidence @ weights)
        slope = evidence.T @ (odds - right) + hold @ (weights - prior)
        weights -= np.linalg.solve((evidence.T * (odds * (1 - odds))) @ evidence + hold, slope)
    return weights


def band_of(confidence: Array) -> Array:
    return np.asarray(np.minimum(confidence * BANDS, BANDS - 1).astype(int))


def reliability(confidence: Array, right: Array) -> list[Band]:
    """The bands that hold anything."""
    bands, band = [], band_of(confidence)
    for index in np.unique(band).tolist():
        count, share = int((band == index).sum()), float(right[band == index].mean())
        mean = float(confidence[band == index].mean())
        bands.append(Band(index / BANDS, (index + 1) / BANDS, count, mean, share, *wilson_interval(share, count)))
    return bands


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a share of `count` things."""
    middle = (share + Z**2 / 2 / count) / (1 + Z**2 / count)
    reach = Z * math.sqrt(share * (1 - share) / count + (Z / 2 / count) ** 2) / (1 + Z**2 / count)
    return max(middle - reach, 0), min(middle + reach, 1)


def calibration_error(bands: list[Band]) -> float:
    return sum(band.graded * abs(band.confidence - band.right) for band in bands) / sum(band.graded for band in bands)


def least_confidence(confidence: Array, accuracy: float) -> float:
    """The lowest threshold above which these probabilities expect a share `accuracy` to be right."""
    ordered = np.sort(confidence)[::-1]
    passing = np.flatnonzero(np.cumsum(ordered) / np.arange(1, len(ordered) + 1) >= accuracy)
    return float(ordered[passing[-1]]) if len(passing) else 1.0
