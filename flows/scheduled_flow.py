"""Ingest, harvests and the warehouse load, one after another: the flow that a schedule runs.

Deployments store the path `pdflake.flows.scheduled_flow.scheduled`, so this module keeps its name.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from prefect import get_run_logger
from pydantic import SecretStr

from pdflake.core.errors import PdflakeError, TransientError
from pdflake.flows.harvest import harvest
from pdflake.flows.ingest import ingest
from pdflake.flows.load import load
from pdflake.runs.alerts import alerts_of, notify
from pdflake.runs.schedule import Job, read_job, with_retries
from pdflake.runs.summary import GateError
from pdflake.tasks.deployments import notify_of_state, skipped_runs
from pdflake.tasks.flow_runs import redacted_flow


@redacted_flow(
    "pdflake-scheduled", on_failure=[notify_of_state], on_crashed=[notify_of_state], on_cancellation=[notify_of_state]
)
def scheduled(config: str) -> dict[str, Any]:
    """Do what the settings file `config` asks for, and give each step's summary. The file is read anew for each run.

    A step that fails does not stop the later ones, since the lake is whole at all times. The flow run fails at the end.
    """
    job, log = read_job(config), get_run_logger()
    steps: dict[str, Callable[[], Any]] = {}
    if job.sources:
        steps["ingest"] = partial(_read, job, ingest, job.sources)
    for recipe, sources in job.harvests:
        steps[f"harvest {recipe}"] = partial(_read, job, partial(harvest, recipe), sources)
    if job.warehouse:
        steps["load"] = partial(load, to=SecretStr(job.warehouse), config=job.config)
    summaries, errors, alerts = {}, [], []
    for name, step in steps.items():
        try:
            summaries[name] = with_retries(step, job.settings.serve, log.warning)
            alerts += alerts_of(summaries[name])
        except PdflakeError as error:
            log.error("%s: %s", name, error)
            errors.append(error)
            alerts += alerts_of(error.summary) if isinstance(error, GateError) else []
    notify(job.settings, list(dict.fromkeys(alerts + skipped_runs())))
    if errors:
        raise min(errors, key=lambda error: error.exit_status)  # a broken run before a failed gate
    return summaries


def _read(job: Job, flow: Callable[..., Any], sources: list[str]) -> Any:
    """A step sends no message of its own, since it may yet be retried."""
    summary = flow(sources, config=job.config, settle=job.settle, allow_empty=True, notify={"to": []})
    read = getattr(summary, "outcomes", summary.documents)  # a harvest's miss is no failed document
    counts = read | summary.others() | {"stale": summary.stale}
    log = get_run_logger()
    log.info("Documents: %s", ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "none")
    for gap in summary.gaps:
        if gap["kind"] == "down":
            raise TransientError(f"{gap['place']}: {gap['cause']}")
        log.warning("%s: %s", gap["place"], gap["cause"])
    return summary
