"""Ingest, harvests and the warehouse load, one after another: the flow that a schedule runs.

Deployments store the path `pdflake.flows.scheduled_flow.scheduled`, so this module keeps its name.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from prefect import get_run_logger, serve
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.types.entrypoint import EntrypointType
from pydantic import SecretStr

from pdflake.errors import PdflakeError, UsageError
from pdflake.flows.harvest import harvest
from pdflake.flows.ingest import ingest
from pdflake.flows.load import load
from pdflake.lake.store import Lake
from pdflake.runs.schedule import Job, read_job, with_retries
from pdflake.sources.discover import discover
from pdflake.tasks.flow_runs import redacted_flow


@redacted_flow("pdflake-scheduled")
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
        steps["load"] = partial(_load, job, SecretStr(job.warehouse))
    summaries, errors = {}, []
    for name, step in steps.items():
        try:
            summaries[name] = with_retries(step, job.settings.serve, log.warning)
        except PdflakeError as error:
            log.error("%s: %s", name, error)
            errors.append(error)
    if errors:
        raise min(errors, key=lambda error: error.exit_status)  # a broken run before a failed gate
    return summaries


def deployment(job: Job) -> RunnerDeployment:
    """A run that comes due while another is going is cancelled, so that none overlap and none pile up."""
    settings = job.settings.serve
    try:
        schedule = CronSchedule(cron=" ".join(settings.cron.split()), timezone=settings.timezone)
    except ValueError:
        raise UsageError(f'{job.config}: serve.cron should be a cron expression, such as "0 2 * * *"') from None
    return RunnerDeployment.from_flow(
        scheduled,
        settings.name,
        schedules=[schedule],
        parameters={"config": str(job.config)},
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def serve_forever(served: RunnerDeployment) -> None:
    """Each run gets a process of its own. The schedule is paused when this ends, so no runs pile up meanwhile."""
    serve(served, print_starting_message=False)


def _read(job: Job, flow: Callable[..., Any], sources: list[str]) -> Any:
    """An inbox with nothing in it is no error here."""
    filled = [source for source in sources if discover([source], job.settings, allow_empty=True)]
    if not filled:
        get_run_logger().info("The sources hold no PDF.")
        return None
    summary = flow(filled, config=job.config, settle=job.settle)
    young = f"left for the next run, having changed in the last {job.settle:g} s (settle)"
    read = getattr(summary, "outcomes", summary.documents)  # a harvest's miss is no failed document
    counts = dict(read) | {"unchanged": summary.unchanged, young: summary.unsettled}
    get_run_logger().info("Documents: %s", ", ".join(f"{count} {name}" for name, count in counts.items() if count))
    return summary


def _load(job: Job, to: SecretStr) -> Any:
    if (job.sources or job.harvests) and not Lake(job.settings.lake_url()).format():
        return None  # no PDF has come yet
    return load(to=to, config=job.config)
