"""The probability that a number's stated fields are all right, its likeliest fault, and its witnesses."""

import math
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.calibration import EDGE, least_confidence, sigmoid
from pdflake.core.settings.facts import FactSettings
from pdflake.engine.facts.fields.choosing import Predictor, distinct
from pdflake.engine.facts.fields.deciding import Fields
from pdflake.engine.facts.figures import Columns, Figures, Part, mean_by, spread
from pdflake.engine.facts.lines import Line
from pdflake.engine.facts.witnesses import Witnesses
from pdflake.engine.models.store import load_weights

# A sum that holds confirms its digits, but not a character that did not decode at all.
UNDECODED = 0.3
# What is left of the confidence in uncertain digits, when they are in a column whose sum fails.
FAILED_SUM = 0.5

DOUBTS = {
    "text": "its digits or its sign may be misread",
    "unit": "it may be another kind of number, with another unit",
    "scale": "its scale may be wrong",
    "end": "it may belong to another period",
    "months": "its period may have another length",
    "grid": "it may stand under the wrong row or heading",
}
WITNESSES = (None, "sum", "repeat", "sum,repeat")


class Rating(NamedTuple):
    confidence: float | None = None
    flagged: bool = False
    doubt: str | None = None
    verified_by: str | None = None


class OfLine(NamedTuple):
    lacks_label: bool
    label_has_no_word: bool
    label_goes_on: bool  # it begins in lower case
    follows_loose_text: bool  # the row above has words, no figures, and no sign of being a title
    has_cut_figures: bool  # a cell among its figures has digits and no value


class OfPart(NamedTuple):
    headless_columns: float
    is_narrow: bool
    crosses_pages: bool
    grid_doubt: float


def rate(
    figures: Figures, witnesses: Witnesses, fields: Fields, predict: Predictor, settings: FactSettings
) -> list[Rating]:
    features = confidence_features(figures, witnesses, fields)
    examples, alike = distinct(features)
    meaning = predict("fact_confidence", {name: column[examples] for name, column in features.items()})[alike]
    chances = _chances(fields)
    text = np.array([cell.text_confidence for cell in figures.cells])
    text = np.where(
        witnesses.is_summed & (text > UNDECODED), 1, text * FAILED_SUM ** (features["sum_fails"] & (text < 1))
    )

    sure = np.clip(meaning * text, EDGE, 1 - EDGE)
    slope, shift = settings.calibration
    confidence = np.round(sigmoid(slope * np.log(sure / (1 - sure)) + shift), 3)
    flagged = confidence < flag_threshold(settings)
    # What the model doubts beyond the choices is the grid.
    causes = np.array([text, *chances.values(), np.sqrt(meaning)]).argmin(axis=0)
    doubts = list(DOUBTS.values())
    verified = (witnesses.is_summed & ~witnesses.fails_sum) + 2 * features["repeated"]
    return [
        Rating(chance, is_flagged, doubts[cause] if is_flagged else None, WITNESSES[witness])
        for chance, is_flagged, cause, witness in zip(
            *(each.tolist() for each in (confidence, flagged, causes, verified)), strict=True
        )
    ]


def flag_threshold(settings: FactSettings) -> float:
    """The least confidence of a number that is not flagged, given how confidences are spread in real filings."""
    return least_confidence(load_weights("fact_confidence")["usual"], settings.accuracy)


def confidence_features(figures: Figures, witnesses: Witnesses, fields: Fields) -> Columns:
    chances = _chances(fields)
    features = {f"doubt_{name}": _doubt(chance) for name, chance in chances.items()}
    whole = np.prod(list(chances.values()), axis=0)
    is_open = (fields.end.value == 0) | (fields.kind.value == 0)
    features |= {"doubt": _doubt(whole), "has_end": fields.end.value > 0, "has_kind": fields.kind.value > 0}
    features["has_unit"] = _has_unit(fields)
    for name, group in (("row", figures.line), ("column", figures.column), ("table", figures.part)):
        features[f"{name}_doubt"] = _doubt(mean_by(group, whole))
        features[f"{name}_open"] = np.ceil(3 * mean_by(group, is_open)) * ~is_open
    repeated = witnesses.repeats(fields.kind.value, fields.scale.value, fields.end.value, fields.months.value)
    repeated &= (fields.scale.value > 0) & (fields.end.value > 0)
    disputed = witnesses.repeats() & ~repeated & (witnesses.digits > 3)
    features |= {
        "summed": witnesses.is_summed,
        "repeated": repeated,
        "disputed": disputed,
        "column_disputed": np.round(4 * (mean_by(figures.column, disputed) - mean_by(figures.column, repeated))),
        "sum_fails": mean_by(figures.column, witnesses.fails_sum) > 0,
        "is_merged": np.array([cell.col_span > 1 or cell.row_span > 1 for cell in figures.cells]),
    }
    features |= spread("row", [each for part in figures.parts for each in _of_lines(part)], figures.line)
    features |= spread("table", [_of_part(part) for part in figures.parts], figures.part)
    features["rows_lack_labels"] = np.ceil(3 * mean_by(figures.part, features["row_label_has_no_word"]))
    return features | fields.signs_of_doubt


def _chances(fields: Fields) -> Columns:
    """That each field is right. A unit that is not given cannot be wrong."""
    unit = np.where(_has_unit(fields), fields.kind.probability, 1)
    chosen = {"scale": fields.scale, "end": fields.end, "months": fields.months}
    return {"unit": unit} | {name: choice.probability for name, choice in chosen.items()}


def _has_unit(fields: Fields) -> Array:
    return np.array([unit is not None for unit in fields.unit])


def _doubt(probability: Array) -> Array:
    """In steps of a half on a scale of logarithms, so that like figures are rated once."""
    return np.asarray(np.round(2 * np.log(1.002 - probability)))


def _of_lines(part: Part) -> list[OfLine]:
    found, columns = [], part.panel.columns
    above: Line | None = None
    for line in part.panel.lines:
        if line.figures:
            label = line.label
            is_loose = (
                above is not None and not above.figures and bool(above.label) and not above.label.endswith((":", "："))
            )
            others = (
                cell.text for cell in line.cells if cell.value is None and cell.col in columns and len(cell.text) > 2
            )
            is_cut = any(text[-1].isdigit() or text[-2].isdigit() for text in others)
            found.append(OfLine(not label, not any(map(str.isalpha, label)), label[:1].islower(), is_loose, is_cut))
        above = line
    return found


def _of_part(part: Part) -> OfPart:
    paths, table = part.paths, part.table
    headless = round(sum(not path for path in paths) / max(len(paths), 1), 1)
    return OfPart(headless, len(paths) < 2, table.page_end > table.page_start, round(math.log(table.risk + EDGE)))
