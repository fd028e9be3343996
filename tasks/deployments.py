"""The scheduled flow as a deployment: serving it, and telling of the runs that could not speak for themselves."""

from typing import Any

from prefect import Flow, get_client, serve
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy, FlowRun, State
from prefect.client.schemas.schedules import CronSchedule
from prefect.context import FlowRunContext
from prefect.deployments.runner import RunnerDeployment
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from pdflake.core.errors import UsageError
from pdflake.core.settings import load_settings
from pdflake.core.settings.redaction import redact
from pdflake.runs.alerts import Alert, notify
from pdflake.runs.schedule import Job
from pdflake.runs.summary import GateError


def deployment(flow: Flow[..., Any], job: Job) -> RunnerDeployment:
    """A run that comes due while another is going is cancelled, so that none overlap and none pile up."""
    settings = job.settings.serve
    try:
        schedule = CronSchedule(cron=" ".join(settings.cron.split()), timezone=settings.timezone)
    except ValueError:
        raise UsageError(f'{job.config}: serve.cron should be a cron expression, such as "0 2 * * *"') from None
    return RunnerDeployment.from_flow(
        flow,
        settings.name,
        schedules=[schedule],
        parameters={"config": str(job.config)},
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def serve_forever(served: RunnerDeployment, job: Job) -> None:
    """Each run gets a process of its own. The schedule is paused when this ends, so no runs pile up meanwhile."""
    free_slot(served.apply(), job)
    serve(served, print_starting_message=False)


def free_slot(deployment_id: Any, job: Job) -> None:
    """End the runs that died with an earlier `serve`, and give back their slot.

    Prefect counts slots in its database but by default keeps their leases in memory, so once the server has
    restarted nothing would ever give that slot back. If a run is in fact alive, the lake's lock keeps it alone.
    """
    with get_client(sync_client=True) as client:
        active = _runs_of(deployment_id, ["PENDING", "RUNNING", "CANCELLING"])
        for run in client.read_flow_runs(flow_run_filter=active):
            state: State[Any] = Crashed(message="pdflake serve ended during this run")
            client.set_flow_run_state(run.id, state, force=True)
            notify(job.settings, [Alert("pdflake.run.failed", f"{run.name}: {state.message}")])
        limit = client.read_deployment(deployment_id).global_concurrency_limit
        if limit and limit.active_slots:
            client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))


def notify_of_state(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """A hook of the scheduled flow. If the run's process was killed, whatever started it calls this."""
    if GateError.__name__ not in (state.message or ""):  # the flow has told of that itself
        event = "pdflake.run.failed" if state.is_failed() or state.is_crashed() else "pdflake.run.cancelled"
        alert = Alert(event, f"{flow_run.name}: {redact(state.message or state.name)}")
        notify(load_settings(flow_run.parameters["config"]), [alert])


def skipped_runs() -> list[Alert]:
    """The runs that the server cancelled because this one held the slot. They never began, so no hook ran."""
    run = context.flow_run if (context := FlowRunContext.get()) else None
    if not (run and run.deployment_id):
        return []
    wanted = _runs_of(run.deployment_id, ["CANCELLED"], expected_start_time={"after_": run.expected_start_time})
    with get_client(sync_client=True) as client:
        count = sum(not other.run_count for other in client.read_flow_runs(flow_run_filter=wanted))
    return [Alert("pdflake.run.cancelled", f"{count} came due while {run.name} was still going")] if count else []


def _runs_of(deployment_id: Any, states: list[str], **more: Any) -> FlowRunFilter:
    wanted = {"deployment_id": {"any_": [deployment_id]}, "state": {"type": {"any_": states}}}
    return FlowRunFilter.model_validate(wanted | more)
