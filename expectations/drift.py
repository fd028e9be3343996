"""A run against the lake's earlier runs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from pdflake.core.settings.checks import CheckSettings
from pdflake.expectations.suites import built_in_suites

Row = dict[str, Any]

# The share in review is judged in small runs too, by the part of its rise that chance does not explain.
FEWEST_FOR_REVIEW_RATE = 5  # documents
Z_SCORE = 1.645  # 95%, on one side


def judge_drift(run: Row, earlier: Sequence[Row], settings: CheckSettings) -> dict[str, pa.Table]:
    """Rows of `checks` and `results`. Each run has the counts of a row of `runs`, and `earlier` is oldest first."""
    baseline = [row for row in earlier if _documents([row])][-settings.drift_runs :]
    fewest = min(_documents([run]), _documents(baseline))
    if fewest < min(FEWEST_FOR_REVIEW_RATE, settings.drift_min_documents):
        return {}
    import pandas as pd

    from pdflake.expectations.gate import apply_suites

    now, usual = _rates([run]), _rates(baseline)
    changes = {"review_rate_rise": _review_bound([run], -Z_SCORE) - _review_bound(baseline, Z_SCORE)}
    if fewest >= settings.drift_min_documents:
        sizes = [max(rates["characters"], 1) for rates in (now, usual)]
        changes["failure_rate_rise"] = now["failure_rate"] - usual["failure_rate"]
        changes["ocr_share_change"] = abs(now["ocr_share"] - usual["ocr_share"])
        changes["characters_factor"] = max(sizes) / min(sizes)
    frame = pd.DataFrame([now | {f"usual_{name}": value for name, value in usual.items()} | changes])
    suites = [
        replace(suite, expectations=[each for each in suite.expectations if each["kwargs"]["column"] in changes])
        for suite in built_in_suites(settings)
        if suite.name == "drift"
    ]
    return apply_suites(suites, lambda _: frame, run["run_id"])._asdict()


def _review_bound(runs: Sequence[Row], z: float) -> float:
    """One end of Wilson's interval for the share in review."""
    count, share = _documents(runs), _rates(runs)["review_rate"]
    spread = z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return (share + z * z / (2 * count) + spread) / (1 + z * z / count)


def _total(runs: Sequence[Row], *columns: str) -> int:
    return sum(run[column] or 0 for run in runs for column in columns)


def _documents(runs: Sequence[Row]) -> int:
    return _total(runs, "ok", "review", "quarantined", "failed")


def _rates(runs: Sequence[Row]) -> dict[str, float]:
    pages = max(_total(runs, "pages"), 1)
    return {
        "failure_rate": _total(runs, "failed", "quarantined") / _documents(runs),
        "review_rate": _total(runs, "review") / _documents(runs),
        "ocr_share": _total(runs, "ocr_pages") / pages,
        "characters": _total(runs, "characters") / pages,
    }
