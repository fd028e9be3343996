"""What either engine gives for the picture of one line."""

from collections.abc import Sequence
from typing import NamedTuple


class Token(NamedTuple):
    """A character or a word, with its left and right edges in the pixels of the line's picture."""

    text: str
    x0: float
    x1: float
    confidence: float
    space: float = 0.0  # the probability that a space comes before it, where the engine gives one
    # Where its word was read again: the share of the vote that it won, and what else it may be.
    share: float = 1.0
    others: tuple[str, ...] = ()


def mean_confidence(tokens: Sequence[Token]) -> float:
    """Weighted by length, so that words and characters can be compared. An empty reading has none."""
    length = sum(len(token.text) for token in tokens)
    return sum(token.confidence * len(token.text) for token in tokens) / length if length else 0.0
