"""A table's confidence, that its grid is exactly right, and its risk, that content is lost or stands in a wrong place.

Each is a weighted sum of evidence, calibrated on real pages.
"""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal

from pdflake.core.calibration import from_log_odds, least_confidence, log_odds
from pdflake.core.settings import Settings
from pdflake.core.settings.checks import CheckSettings
from pdflake.core.types import Document, Table
from pdflake.engine.models.store import load_weights
from pdflake.engine.tables.candidates import ScoredGrid
from pdflake.engine.tables.grid import Grid

# A document that rules this many of its tables, and this share of them, draws every border that it means.
HABIT_TABLES, HABIT_SHARE = 5, 0.8
# A grid is compared with this many of its best rivals.
RIVALS = 3
# Words that were left as text are flagged if their best grid has this expected F1.
LIKELY_TABLE = 0.25


def is_likely_table(passed_over: ScoredGrid) -> bool:
    """One row or one column reads as well without its grid."""
    return passed_over.score >= LIKELY_TABLE and passed_over.grid.n_rows > 1 < passed_over.grid.n_cols


def evidence_of_plain(grid: Grid, exact: float) -> dict[str, float]:
    """Of a table that was taken as its rules draw it."""
    return {"plain": 1.0, "plain_exact": log_odds(exact), **_of_any(grid)}


def evidence_of_chosen(chosen: ScoredGrid, rivals: list[ScoredGrid]) -> dict[str, float]:
    seen = chosen.evidence
    return {
        "exact": log_odds(chosen.exact),
        "score": log_odds(chosen.score),
        "runner_up": max((rival.exact for rival in rivals), default=0.0),
        "rival_differs": 5 * max((r.score * (1 - chosen.grid.agreement(r.grid)) for r in rivals[:RIVALS]), default=0),
        # Whether a row with one cell heads the rows under it decides where all their cells stand.
        "open_sections": 5 * seen["lone_rows"] * min(seen["spans_surprise"], 1),
        "agreed": float(chosen.is_agreed),
        "surprise": math.log(seen["surprise"] + 0.02),
        "span_surprise": math.log(seen["spans_surprise"] + 0.02),
        "mixed_columns": 5 * seen["mixed_columns"],
        "left_over": math.log1p(seen["left_out"] + seen["inside_missing"]),
        "wrapped": 3 * seen["wrapped"],
        "structure_worst": min(max(seen["rows_worst"], seen["columns_worst"]), 2),
        "weakest_tie": 2 * (1 - min(seen["weakest_down"], seen["weakest_across"])),
        "figures": 2 * seen["figures"],
        "size": math.log(seen["n_filled"] / 40),
        "empty": 2 * (1 - seen["filled"]),
        "spans": float(seen["wide_cells"] + seen["tall_cells"] > 0),
        **_of_any(chosen.grid),
    }


def _of_any(grid: Grid) -> dict[str, float]:
    words = grid.words
    size = words[len(words) // 2].size
    return {
        "bias": 1.0,
        "indices": math.log1p(sum(word.size < 0.85 * size for word in words)),
        "undecoded": float(any("\ufffd" in word.text for word in words)),
    }


def evidence_of_whole(
    document: Document, gaps: Mapping[int, Decimal | None] | None = None
) -> Iterator[tuple[Table, dict[str, float]]]:
    """What shows only once a table has its values, and the document's other tables are known.

    `gaps` has each tested total's discrepancy by the `id` of its cell, for tables that have no facts yet.
    """
    ruled = sum(table.method == "rules" for table in document.tables)
    is_habit = ruled >= max(HABIT_TABLES, HABIT_SHARE * len(document.tables))
    for table in document.tables:
        found = (gaps.get(id(cell)) for cell in table.cells) if gaps else (fact.discrepancy for fact in table.facts)
        sums = [gap == 0 for gap in found if gap is not None]
        evidence = {"sums_hold": any(sums) and all(sums), "sums_fail": not all(sums)}
        evidence["habit"] = is_habit and table.method == "rules"
        yield table, {name: float(holds) for name, holds in evidence.items()}


def _weighed(model: str, evidence: dict[str, float]) -> float:
    arrays = load_weights(model)
    weights = dict(zip(arrays["names"].tolist(), arrays["weights"].tolist(), strict=True))
    return float(sum([weights.get(name, 0) * value for name, value in evidence.items()]))


def rate_part(grid: Grid, evidence: dict[str, float]) -> tuple[float, float]:
    """Its confidence and its risk. A grid with a misread word is not right, so OCR's least sure words count too."""
    unsure = sorted([word.confidence for word in grid.words])[:3]
    confidence = from_log_odds(_weighed("table_confidence", evidence)) * sum(unsure) / len(unsure)
    return confidence, from_log_odds(_weighed("table_risk", evidence))


def rate_tables(document: Document, settings: Settings, gaps: Mapping[int, Decimal | None] | None = None) -> None:
    slope, shift = settings.tables.calibration
    for table, evidence in evidence_of_whole(document, gaps):
        odds = log_odds(table.confidence) + _weighed("table_confidence", evidence)
        table.base_confidence = round(from_log_odds(odds), 3)
        table.confidence = round(from_log_odds(slope * odds + shift), 3)
        risk = from_log_odds(log_odds(table.risk) + _weighed("table_risk", evidence))
        table.risk = round(min(risk, 1 - table.confidence), 3)
        if not all(cell.text_confidence for cell in table.cells):  # a character did not decode, so content is lost
            table.confidence, table.base_confidence, table.risk = 0.0, 0.0, 1.0


def least_table_confidence(settings: CheckSettings) -> float | None:
    """Under which a table is flagged, if the user has asked for exact grids. Otherwise its risk decides."""
    if settings.thresholds.table_confidence is not None or settings.table_accuracy is None:
        return settings.thresholds.table_confidence
    return round(least_confidence(load_weights("table_confidence")["usual"], settings.table_accuracy), 3)


def is_doubtful(table: Table, settings: CheckSettings) -> bool:
    """Whether the table fails the check `table_confidence`."""
    least = least_table_confidence(settings)
    return table.risk > settings.thresholds.table_risk if least is None else table.confidence < least
