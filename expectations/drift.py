"""A run against the lake's earlier runs."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pdflake.expectations.gate import Judgement, apply_suites
from pdflake.expectations.suites import built_in_suites
from pdflake.settings.checks import CheckSettings

Row = dict[str, Any]


def judge_drift(run: Row, earlier: Sequence[Row], settings: CheckSettings) -> Judgement:
    """Each run has the counts of a row of `runs`, and `earlier` is oldest first. Small runs are not judged."""
    baseline = [row for row in earlier if _documents([row])][-settings.drift_runs :]
    frame = pd.DataFrame()
    if min(_documents([run]), _documents(baseline)) >= settings.drift_min_documents:
        now, usual = _rates([run]), _rates(baseline)
        sizes = [max(rates["characters"], 1) for rates in (now, usual)]
        changes = {
            "failure_rate_rise": now["failure_rate"] - usual["failure_rate"],
            "ocr_share_change": abs(now["ocr_share"] - usual["ocr_share"]),
            "characters_factor": max(sizes) / min(sizes),
        }
        frame = pd.DataFrame([now | {f"usual_{name}": value for name, value in usual.items()} | changes])
    suites = [suite for suite in built_in_suites(settings) if suite.name == "drift"]
    return apply_suites(suites, lambda _: frame, run["run_id"])


def _total(runs: Sequence[Row], *columns: str) -> int:
    return sum(run[column] or 0 for run in runs for column in columns)


def _documents(runs: Sequence[Row]) -> int:
    return _total(runs, "ok", "review", "quarantined", "failed")


def _rates(runs: Sequence[Row]) -> dict[str, float]:
    pages = max(_total(runs, "pages"), 1)
    return {
        "failure_rate": _total(runs, "failed", "quarantined") / _documents(runs),
        "ocr_share": _total(runs, "ocr_pages") / pages,
        "characters": _total(runs, "characters") / pages,
    }
