"""The unit and period that a reviewer has typed for a table. They settle what its rows and columns leave open."""

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.facts.fields.choosing import Choice
from pdflake.engine.facts.fields.kinds import MONEY, OTHER, PERCENT, SHARES
from pdflake.engine.facts.fields.stated_units import StatedUnits
from pdflake.engine.facts.figures import Figures


class Given:
    """`Figures` has put the reviewer's words in the place of the table's titles."""

    def __init__(self, figures: Figures, stated: StatedUnits) -> None:
        tables = [part.table for part in figures.parts]
        self._figures, self._stated = figures, stated
        self.has_unit = np.array([table.is_context_set and bool(table.unit) for table in tables])[figures.part]
        self.has_period = np.array([table.is_context_set and bool(table.period) for table in tables])[figures.part]
        self._is_open = self.has_unit & (stated.at["cell"] + stated.at["row"] == 0) & ~figures.is_percent

    def kind(self, chosen: Choice) -> Choice:
        """Prices and counts among amounts stay what they are."""
        kinds = {None: MONEY, "shares": SHARES, "percent": PERCENT}
        kind = self._stated.map("table", (kinds.get(units.unit, OTHER) for units in self._stated.units))
        is_unnamed = (chosen.value == OTHER) & (np.bincount(self._figures.part, chosen.value == MONEY) == 0)[
            self._figures.part
        ]
        return settled(chosen, kind, self._is_open & (np.isin(chosen.value, (0, MONEY)) | is_unnamed))

    def scale(self, chosen: Choice, kind: Array) -> Choice:
        digits = self._stated.map("table", (len(str(units.scale or 1)) for units in self._stated.units))
        is_of_shares = self._stated.map("table", (units.unit == "shares" for units in self._stated.units))
        return settled(chosen, digits, self._is_open & ((kind == MONEY) | (kind == SHARES) & is_of_shares))


def settled(chosen: Choice, value: Array, where: Array) -> Choice:
    return Choice(np.where(where, value, chosen.value).astype(int), np.where(where, 1, chosen.probability))
