"""Seeded random choices."""

import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def few(self, least: int, most: int) -> int:
        """A whole number in the range, more often near its low end."""
        return least + int((most - least + 1) * self.random() ** 2)

    def dark(self) -> int:
        return self.pick(0x1F3864, 0x105A9C, 0x800000, 0x333333, 0x2E7D32, 0x4472C4, 0xC00000, 0x5B2C83, 0x666666)

    def pale(self) -> int:
        return self.pick(0xCCEEFF, 0xEEEEEE, 0xD9D9D9, 0xF2F2F2, 0xDEEAF6, 0xE2EFDA, 0xFFF2CC, 0xF8F8F8, 0xBFBFBF)
