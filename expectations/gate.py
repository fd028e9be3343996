"""Running the suites, and turning their failures into checks and statuses."""

import logging
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from pdflake.errors import PdflakeError
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.settings import Settings

# Great Expectations keeps global state, and hands one thread's result to another.
_lock = threading.Lock()


def judge(tables: Mapping[str, pa.Table], run_id: str, settings: Settings) -> dict[str, pa.Table]:
    """The tables that validation changes or adds: `documents` with their statuses, and `checks`."""
    with _lock:
        failures = [failure | {"run_id": run_id, "origin": "expectation"} for failure in _failures(tables)]
    checks = pa.concat_tables([tables["checks"], from_records(SCHEMAS["checks"], failures)])
    worst = {(check["doc_id"], check["severity"]): check["message"] for check in checks.to_pylist()}
    documents = tables["documents"].to_pylist()
    for document in documents:
        if message := worst.get((document["doc_id"], "critical")):
            document |= {"status": "quarantined", "error": message}
        elif (document["doc_id"], "warning") in worst:
            document["status"] = "review"
    return {"documents": from_records(SCHEMAS["documents"], documents), "checks": checks}


def _failures(tables: Mapping[str, pa.Table]) -> Iterator[dict[str, Any]]:
    import great_expectations as gx

    from pdflake.expectations.suites import build_suites

    logging.getLogger("great_expectations").setLevel(logging.WARNING)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    source = context.data_sources.add_pandas("batch")
    for suite, frame in build_suites(tables):
        frame = frame.reset_index(drop=True)
        definition = source.add_dataframe_asset(suite.name).add_batch_definition_whole_dataframe(suite.name)
        for result in definition.get_batch({"dataframe": frame}).validate(suite, result_format="COMPLETE").results:
            config = result.expectation_config
            if "unexpected_index_list" not in result.result:
                raise PdflakeError(f"the expectation {config.meta['check']} raised: {result.exception_info}")
            for row in frame.iloc[result.result["unexpected_index_list"]].to_dict("records"):
                yield row | config.meta | {"severity": config.severity.value}
