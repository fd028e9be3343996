"""How one generated document words its periods, units and numbers."""

import random
import tomllib
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from babel.dates import format_date

from pdflake.engine.facts.fiscal_calendar import month_end

WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


class HouseStyle:
    """A filing has a cover and many tables. An extract is a page or two of one, and a plain one has no accounts."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.language = dice.choice(["en", "en", "zh", "zh", "ru"])
        self.words: dict[str, Any] = WORDING[self.language]
        self.genre = dice.choices(["filing", "extract", "plain"], [2, 8, 2])[0]
        self.has_cover = self.genre == "filing" or (self.genre == "extract" and self.chance(0.3))
        self.months = 6 if self.chance(0.2) else 12
        month = dice.choice([12, 12, 12, 1, 3, 6, 9]) if self.language == "en" else self.months
        self.end = month_end(dice.randint(2012, 2025), month)
        # A year that ends in January may be named for the year before.
        self.year_lag = int(month == 1 and self.chance(0.5))
        self.year_prefix = "Fiscal " * (self.months == 12 and month != 12 and self.chance(0.4))
        self.sign, self.currency = self.pick("currencies")
        self.prints_signs = self.chance({"$": 0.8, "€": 0.2, "£": 0.1}.get(self.sign, 0))
        self.scale = 1 if self.language == "zh" and self.chance(0.65) else self.any_scale()
        # A small company's filing is in whole dollars, and never says so.
        is_small = self.language == "en" and self.genre == "filing" and self.chance(0.2)
        self.scale = 1 if is_small else self.scale
        self.size = dice.uniform(8, 11.5)  # the digits of its largest amounts, in whole units
        self.size = max(self.size, len(str(self.scale)) + 2)
        self.size -= 2 * is_small
        self.has_standing = self.genre != "plain" and not is_small and self.chance(0.4 if self.has_cover else 0.15)
        self.states_units = dice.choice([0, 0.3, 1] if self.has_standing else [0.4, 0.6, 0.9, 1])
        self.states_units *= self.genre != "plain" and not is_small
        self.unit_place = dice.choice(["line"] * 5 + ["corner", "column", "title"])
        self.is_relative = "current" in self.words and self.has_cover and self.chance(0.7)
        self.rounding = dice.choice([0, 0, 1])

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def pick(self, name: str) -> Any:
        return self.dice.choice(self.words[name])

    def some(self, name: str, count: int) -> list[str]:
        return self.dice.sample(self.words[name], min(count, len(self.words[name])))

    def any_scale(self) -> int:
        return int(self.dice.choice(list(self.words["scales"])))

    def fill(self, name: str, day: date | None = None, scale: int | None = None, **more: str) -> str:
        day = day or self.end
        named = {"scale": self.words["scales"].get(str(scale)), "sign": self.sign, "currency": self.currency}
        return str(self.pick(name).format(date=self.date(day), year=day.year, **named, **more)).strip()

    def date(self, day: date) -> str:
        locale = "en_GB" if self.language == "en" and self.sign != "$" else self.language
        return str(format_date(day, "long", locale=locale))

    def before(self, months: int) -> date:
        return month_end(self.end.year, self.end.month - months)

    def first_day(self, months: int) -> date:
        return self.before(months) + timedelta(1)

    def flow_header(self, end: date) -> str:
        """One that gives its period whole."""
        if self.language == "en":
            return self.fill("ended", end, length=self.words["lengths"][str(self.months)])
        if self.language == "zh":
            return f"{end.year}年度" if self.months == 12 else f"{end.year}年1-6月"
        return f"За {end.year} г." if self.months == 12 else f"За январь - июнь {end.year} г."

    def number(self, value: float, decimals: int) -> str:
        text = f"{value:,.{decimals}f}"
        return text.translate(str.maketrans(",.", " ,")) if self.language == "ru" else text
