"""A recipe's own expectations, which judge each document's rows."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Expectation, Recipe

# These judge each row by itself, so a whole batch can go through at once. The others see one document at a time.
ROW_BY_ROW = re.compile(
    r"expect_(column_values_to_(?!be_(unique|increasing|decreasing|of_type|in_type_list))|column_value_lengths_"
    r"|column_pair_values_|multicolumn_sum_).*"
)
COLUMN_ARGUMENTS = ("column", "column_A", "column_B", "column_list")
# A row to try each expectation on, since an argument of the wrong type shows only against a value.
SAMPLES = {
    "text": "text",
    "integer": 1,
    "decimal": Decimal(1),
    "date": date(2000, 1, 1),
    "boolean": True,
    "currency": "USD",
    "probability": 1.0,
}


def check_expectations(recipe: Recipe) -> None:
    """Raises `UsageError` for one that is wrong, before any PDF is opened."""
    for index, expectation in enumerate(recipe.expectations):
        key = f"recipe {recipe.name}: expectations.{index}"
        for argument in COLUMN_ARGUMENTS:
            named = _config(expectation)["kwargs"].get(argument, [])
            for column in named if isinstance(named, list) else [named]:
                if not isinstance(column, str) or column not in recipe.types:
                    raise UsageError(f"{key}.{argument}: the recipe has no column {column!r}")
        _run(key, [expectation], recipe, [{name: SAMPLES[kind] for name, kind in recipe.types.items()}])


def judge_outcomes(recipe: Recipe, outcomes: Sequence[Outcome]) -> None:
    """A critical failure takes the document's rows away. A warning is noted in its detail."""
    found = [outcome for outcome in outcomes if outcome.rows]
    together = [each for each in recipe.expectations if _is_row_by_row(each)]
    apart = [each for each in recipe.expectations if not _is_row_by_row(each)]
    faults = list(_faults(recipe, together, found))
    for outcome in found:
        faults += _faults(recipe, apart, [outcome])
    for outcome, expectation, detail in faults:
        if not outcome.rows:
            continue
        if expectation.severity == "critical":
            outcome.kind, outcome.detail, outcome.rows = "bad_value", detail, []
            outcome.column = _config(expectation)["kwargs"].get("column")
        else:
            outcome.detail = "; ".join(filter(None, [outcome.detail, detail]))


def _is_row_by_row(expectation: Expectation) -> bool:
    return bool(ROW_BY_ROW.fullmatch(expectation.type)) and "mostly" not in _config(expectation)["kwargs"]


def _faults(
    recipe: Recipe, expectations: list[Expectation], outcomes: list[Outcome]
) -> Iterator[tuple[Outcome, Expectation, str]]:
    """The first fault of each document against each expectation."""
    rows = [(outcome, page, values) for outcome in outcomes for page, values in outcome.rows]
    if not (rows and expectations):
        return
    results = _run(f"recipe {recipe.name}", expectations, recipe, [values for _, _, values in rows])
    for expectation, result in zip(expectations, results, strict=True):
        column = _config(expectation)["kwargs"].get("column")
        first = {id(rows[position][0]): rows[position] for position in reversed(result.rows)}
        for outcome, page, values in first.values():
            subject = f"{column} {values[column]}" if column else f"the row {next(iter(values.values()))}"
            yield outcome, expectation, f"page {page}: {subject} fails {expectation.type}"
        for outcome in () if result.success or result.rows else outcomes:
            yield outcome, expectation, f"{column or 'the table'} fails {expectation.type}, with {result.observed}"


def _run(name: str, expectations: list[Expectation], recipe: Recipe, rows: list[dict[str, Any]]) -> list[Any]:
    import pandas as pd

    from pdflake.expectations.running import run_suite

    numbers = {name: float for name, kind in recipe.types.items() if kind in ("integer", "decimal")}
    frame = pd.DataFrame(rows, columns=list(recipe.types), dtype=object).astype(numbers)
    return run_suite(name, [_config(expectation) for expectation in expectations], frame)


def _config(expectation: Expectation) -> dict[str, Any]:
    return {"type": expectation.type, "kwargs": expectation.model_extra or {}, "severity": expectation.severity}
