"""The fields of a document's figures, one after another: kind and unit, scale, the period's end, and its length."""

from typing import NamedTuple

import numpy as np

from pdflake.engine.facts.fields.choosing import Choice, Predictor, choose
from pdflake.engine.facts.fields.given import Given, settled
from pdflake.engine.facts.fields.kinds import choose_kinds, kind_features, name_units
from pdflake.engine.facts.fields.period import Dating
from pdflake.engine.facts.fields.scale import scale_question, with_printed_scales
from pdflake.engine.facts.fields.stated_units import StatedUnits
from pdflake.engine.facts.figures import Columns, Figures
from pdflake.engine.facts.witnesses import Witnesses

DOUBTFUL_DATING = (
    *("table_says_due", "table_says_event", "column_says_due", "column_has_twin"),
    *("columns_dated", "rows_dated", "row_edge"),
)


class Fields(NamedTuple):
    kind: Choice
    unit: list[str | None]
    scale: Choice  # as its number of digits
    end: Choice  # as an ordinal
    months: Choice
    signs_of_doubt: Columns  # what makes a period less sure than its probability says


def decide(figures: Figures, witnesses: Witnesses, predict: Predictor) -> Fields:
    stated = StatedUnits(figures)
    features = kind_features(figures, stated, witnesses)
    given = Given(figures, stated)
    kind = given.kind(choose_kinds(figures, stated, witnesses, features, predict))
    unit = name_units(figures, stated, kind.value)
    scale = choose(scale_question(figures, stated, witnesses, kind.value), predict)
    scale = with_printed_scales(
        given.scale(scale, kind.value), stated, kind.value, np.array([each is not None for each in unit])
    )
    dating = Dating(figures, witnesses, kind.value, features)
    ends = dating.end_question()
    end = choose(ends, predict)
    end = settled(end, ends.sources["nearest"], given.has_period & (ends.sources["nearest"] > 0))
    lengths = dating.length_question(end.value)
    months = choose(lengths, predict, 0.5)  # a null length reads as a balance, so it is no safer than the likelier one
    months = settled(months, lengths.sources["nearest"], given.has_period & (lengths.sources["nearest"] != 0))
    signs = {name: ends.context[name] * (end.value > 0) for name in DOUBTFUL_DATING}
    for name in ("nearest", "report", "column_vote"):
        signs[f"end_is_{name}"] = np.where(
            ends.sources[name] * end.value > 0, 2 * (ends.sources[name] == end.value) - 1, 0
        )
    return Fields(kind, unit, scale, end, months, signs)
