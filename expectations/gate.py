"""Running the suites on a batch, and turning their failures into checks."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pdflake.core.settings.checks import CheckSettings
from pdflake.expectations.frames import Frames
from pdflake.expectations.results import result_rows
from pdflake.expectations.running import Outcome, run_suite
from pdflake.expectations.suites import CHECKS, Suite, built_in_suites, user_suites
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import BOX, SCHEMAS

LONGEST_QUOTE = 80


class Judgement(NamedTuple):
    checks: pa.Table  # one row for each fault
    results: pa.Table  # one row for each expectation


def judge(tables: Mapping[str, pa.Table], run_id: str, settings: CheckSettings) -> Judgement:
    """`tables` has `documents` and every content table, with all the rows of those documents."""
    suites = [suite for suite in built_in_suites(settings) if suite.name != "drift"] + user_suites(settings)
    return apply_suites(suites, Frames(tables, settings).get, run_id)


def apply_suites(suites: Iterable[Suite], frame_of: Callable[[str], pd.DataFrame], run_id: str) -> Judgement:
    batch_id, faults, results = uuid.uuid4().hex, [], [SCHEMAS["results"].empty_table()]
    for suite in suites:
        if suite.expectations and len(frame := frame_of(suite.table)):
            # The library hashes and copies all that it is given, so a built-in suite gives it only the measures.
            judged = frame if suite.path else frame[[config["kwargs"]["column"] for config in suite.expectations]]
            outcomes = run_suite(str(suite.path or suite.name), suite.expectations, judged)
            results.append(result_rows(run_id, suite.name, suite.table, outcomes, batch_id))
            for outcome in outcomes:
                shared = {"run_id": run_id, "check": outcome.check, "severity": outcome.severity}
                faults += [shared | fault | {"origin": "expectation"} for fault in _faults(suite, outcome, frame)]
    return Judgement(from_records(SCHEMAS["checks"], faults), pa.concat_tables(results).combine_chunks())


def _faults(suite: Suite, outcome: Outcome, frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """One for each document, page or table at fault, or one with no document if no row is to blame."""
    if outcome.success:
        return
    if not outcome.rows:
        yield {"message": f"{_user_message(outcome)} (observed: {str(outcome.observed)[:LONGEST_QUOTE]})"}
        return
    rows = frame.iloc[outcome.rows]
    if suite.path is None and (page := CHECKS[outcome.check].page) in rows:
        rows = rows.assign(page=rows[page])
    keys = [key for key in ("doc_id", "page", "table_id") if key in rows]
    column = outcome.config.get("kwargs", {}).get("column")
    for row in (rows.drop_duplicates(keys) if keys else rows).to_dict("records"):
        if suite.path is None:
            message = CHECKS[outcome.check].message.format_map(row)
        else:
            message = _user_message(outcome) + (f" (found: {str(row[column])[:LONGEST_QUOTE]})" if column else "")
        place = {key: int(row[key]) if key == "page" else row[key] for key in keys if not pd.isna(row[key])}
        if suite.path is None and isinstance(box := row.get(CHECKS[outcome.check].box), np.ndarray):
            place |= dict(zip(BOX, box.tolist(), strict=True))
        yield place | {"message": message}


def _user_message(outcome: Outcome) -> str:
    config = outcome.config
    return str(config.get("description") or f"{config['type']} failed for {config.get('kwargs')}")
