"""What either engine gives for the picture of one line."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    """A character or a word, with its left and right edges in the pixels of the line's picture."""

    text: str
    x0: float
    x1: float
    confidence: float


def mean_confidence(tokens: Sequence[Token]) -> float:
    """Weighted by length, so that words and characters can be compared. An empty reading has none."""
    length = sum(len(token.text) for token in tokens)
    return sum(token.confidence * len(token.text) for token in tokens) / length if length else 0.0
