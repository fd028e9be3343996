import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdflake.core.calibration import calibration_error, fit_logistic, least_confidence, reliability, sigmoid


@given(st.integers(0, 999))
def test_a_fit_finds_the_weights_that_made_the_grades(seed):
    rng = np.random.default_rng(seed)
    evidence, weights = np.column_stack([rng.normal(0, 2, 4000), np.ones(4000)]), rng.uniform(-1, 1, 2)
    right = 1.0 * (rng.random(4000) < sigmoid(evidence @ weights))
    fitted = fit_logistic(evidence, right, np.zeros(2), 0.1)
    assert fitted == pytest.approx(weights, abs=0.2)
    assert calibration_error(reliability(sigmoid(evidence @ fitted), right)) < 0.04


def test_a_band_has_wilsons_interval():
    (band,) = reliability(np.full(10, 1.0), np.array([1] * 8 + [0] * 2))
    assert (band.low, band.graded, band.right) == (0.8, 10, 0.8)
    assert (band.least, band.most) == pytest.approx((0.490, 0.943), abs=0.001)


@pytest.mark.parametrize(("accuracy", "threshold"), [(0.5, 0.1), (0.8, 0.6), (0.9, 0.9), (0.99, 1.0)])
def test_the_threshold_that_gives_an_accuracy(accuracy, threshold):
    assert least_confidence(np.array([0.1, 0.6, 0.9, 0.95]), accuracy) == threshold
