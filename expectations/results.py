"""Outcomes as rows of the `results` table."""

import json
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime

import pyarrow as pa

from pdflake.expectations.running import Outcome
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS

# An observed value can be a whole column's distinct values.
LONGEST_OBSERVED = 500


def result_rows(run_id: str, suite: str, table_name: str, outcomes: Iterable[Outcome], batch_id: str = "") -> pa.Table:
    """One row for each expectation, however many rows it judged."""
    shared = {"run_id": run_id, "batch_id": batch_id or None, "suite": suite, "table_name": table_name}
    return from_records(SCHEMAS["results"], [shared | _record(outcome) for outcome in outcomes])


def _record(outcome: Outcome) -> dict[str, object]:
    arguments = outcome.config.get("kwargs", {})
    return {
        "result_id": uuid.uuid4().hex,
        "check": outcome.check,
        "expectation": outcome.config["type"],
        "column_name": arguments.get("column"),
        "arguments": json.dumps(arguments, default=str, sort_keys=True, ensure_ascii=False),
        "severity": outcome.severity,
        "success": outcome.success,
        "evaluated": outcome.evaluated,
        "unexpected": len(outcome.rows),
        "observed": None if outcome.observed is None else str(outcome.observed)[:LONGEST_OBSERVED],
        "validated_at": datetime.now(UTC),
    }
