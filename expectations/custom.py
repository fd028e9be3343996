"""pdflake's own expectations. Importing this registers them, for users' suites as well."""

from typing import Any

import pandas as pd
from great_expectations.execution_engine import PandasExecutionEngine
from great_expectations.expectations.expectation import ColumnMapExpectation
from great_expectations.expectations.metrics import ColumnMapMetricProvider, column_condition_partial

from pdflake.expectations.letters import count_letters


class ColumnValuesReadAsLanguage(ColumnMapMetricProvider):
    condition_metric_name = "column_values.read_as_language"
    condition_value_keys = ("min_value",)

    @column_condition_partial(engine=PandasExecutionEngine)
    def _pandas(cls, column: pd.Series, min_value: float, **_: Any) -> pd.Series:
        fit = count_letters(column.astype(str).tolist())["letter_fit"]
        return pd.Series(~(fit < min_value).to_numpy(), column.index)


class ExpectColumnValuesToReadAsLanguage(ColumnMapExpectation):
    """Expect each text to have the letter frequencies of a language. One too short to tell passes."""

    min_value: float = -0.05

    map_metric = "column_values.read_as_language"
    success_keys = ("mostly", "min_value")
