"""How a lake is doing, for a person or a monitor. It takes no turn as the lake's writer, and opens no PDF."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from pdflake.core.settings import Settings
from pdflake.lake.parts.inventory import DamagedLakeError
from pdflake.lake.review_queue import ReviewQueue
from pdflake.lake.store import Lake
from pdflake.runs.stale import count_stale
from pdflake.runs.summary import STATUSES
from pdflake.warehouse.history import last_load

Row = dict[str, Any]

RUN_COLUMNS = (
    "run_id", "command", "state", "started_at", "finished_at", "seconds", "files", *STATUSES, "unchanged", "pruned",
    "gate_failure",
)  # fmt: skip
# The commands that bring documents in. A later run of one does not make up for the other's failure.
FEEDING = ("ingest", "harvest")


@dataclass
class Status:
    lake: str
    last_run: Row | None = None
    documents: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATUSES, 0))
    queue: int = 0  # documents that wait for a reviewer
    stale: int = 0
    stale_reasons: dict[str, int] = field(default_factory=dict)
    last_load: Row | None = None
    problems: list[str] = field(default_factory=list)
    damaged: bool = False  # and so nothing else was read

    @property
    def exit_status(self) -> int:
        return 3 if self.problems else 0


def lake_status(settings: Settings, max_age: timedelta | None = None, max_queue: int | None = None) -> Status:
    url = settings.lake_url()
    try:
        status, runs = _read(Lake.open(url), settings)
    except DamagedLakeError as error:
        return Status(url, problems=[str(error)], damaged=True)
    ended = [run["finished_at"] for run in runs if run["command"] in FEEDING and run["finished_at"]]
    if max_age is not None and not (ended and datetime.now(UTC) - max(ended) <= max_age):
        status.problems.append(f"no ingest or harvest has ended in the last {max_age / timedelta(hours=1):g} hours")
    if max_queue is not None and status.queue > max_queue:
        status.problems.append(f"{status.queue:,} documents wait for review, above the limit of {max_queue:,}")
    return status


def _read(lake: Lake, settings: Settings) -> tuple[Status, list[Row]]:
    status = Status(lake.url, last_load=last_load(lake, lake.check().inventory))
    # Asked before `runs` is read, so that a run which ends in between is not taken for dead.
    is_held = lake.storage.is_locked()
    runs = lake.read("runs", RUN_COLUMNS).sort_by("started_at").to_pylist()
    if runs and runs[-1]["state"] == "unfinished" and (is_held or lake.storage.is_locked()):
        runs[-1]["state"] = "running"
    status.last_run = runs[-1] if runs else None
    status.documents |= Counter(lake.read("documents", ["status"])["status"].to_pylist())
    status.queue = len(ReviewQueue(lake).waiting())
    status.stale_reasons = count_stale(lake, settings)
    status.stale = sum(status.stale_reasons.values())
    ended = [run for run in runs if run["state"] != "running"]
    latest = {run["command"]: run for run in ended if run["command"] in FEEDING or run is ended[-1]}
    status.problems = [problem for run in latest.values() for problem in _problems(lake, run)]
    return status, runs


def _problems(lake: Lake, run: Row) -> list[str]:
    """A file that failed is no problem in itself: the gate says when there are too many."""
    name = f"the last {run['command']}"
    if run["state"] == "unfinished":
        return [f"{name} did not finish"]
    if run["state"] == "gate_failed":
        return [f"{name} failed its gate" + (f": {run['gate_failure']}" if run["gate_failure"] else "")]
    checks = lake.read("checks", ["check", "message"], run_id=[run["run_id"]], severity=["warning"]).to_pylist()
    return [f"{name}: {check['message']}" for check in checks if check["check"].startswith("source_")]
