"""Sums of printed figures, which are rounded."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, product

# An unexplained difference may be made up by at most this many other lines. With more, chance would explain it.
MOST_OTHER_LINES = 3


def last_digit(*values: Decimal) -> Decimal:
    """The worth of the finest digit that any of them shows."""
    return Decimal(1).scaleb(min(0, *(int(value.normalize().as_tuple().exponent) for value in values)))


def adds_up(total: Decimal, parts: Sequence[Decimal]) -> bool:
    """Each figure may be off by half of its last digit."""
    return abs(total - sum(parts)) <= last_digit(total, *parts) * (len(parts) + 1) / 2


def adds_up_with_some(total: Decimal, parts: Sequence[Decimal], others: Sequence[Decimal]) -> bool:
    """Whether the parts make the total, alone or with a few of the others, which may be printed with either sign."""
    if adds_up(total, parts):
        return True
    gap, others = total - sum(parts), [value for value in others if value]
    digit = last_digit(total, *parts, *others)
    return any(
        abs(gap - sum(signed)) <= digit * (len(parts) + count + 1) / 2
        for count in range(1, MOST_OTHER_LINES + 1)
        for some in combinations(others, count)
        for signed in product(*((value, -value) for value in some))
    )
