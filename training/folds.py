"""Cross-validating a logistic regression."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.calibration import fit_logistic, sigmoid


def out_of_fold(evidence: Array, right: Array, fold: Array, prior: Array, strength: Array) -> Array:
    """Each row's probability by a fit to the rows of the other folds."""
    unseen = np.empty(len(right))
    for own in (fold == number for number in np.unique(fold)):
        unseen[own] = sigmoid(evidence[own] @ fit_logistic(evidence[~own], right[~own], prior, strength))
    return unseen
