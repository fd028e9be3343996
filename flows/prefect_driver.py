"""Stages as Prefect task runs, and the end of a flow run."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from prefect.artifacts import create_markdown_artifact
from prefect.events import emit_event
from prefect.settings import get_current_settings

from pdflake.errors import PdflakeError
from pdflake.flows.cluster import cluster_driver
from pdflake.flows.driving import BATCHES_AT_ONCE, Driver, Pending, Stage
from pdflake.settings import Settings
from pdflake.tasks.batch import Batch
from pdflake.tasks.orchestrated import as_task
from pdflake.tasks.summary import RunSummary
from pdflake.workers.pool import shared_pool

GATE_FAILED = "pdflake.gate.failed"


class GateError(PdflakeError):
    """Everything was published or recorded, but the run as a whole did not pass."""

    exit_status = 3

    def __init__(self, summary: RunSummary) -> None:
        super().__init__(summary.gate_failure)
        self.summary = summary


class _Chain:
    def __init__(self, futures: list[Any]) -> None:
        self._futures = futures

    def result(self) -> Any:
        """The last task's result, or the first failure: the tasks after it only say that they never ran."""
        return [future.result() for future in self._futures][-1]


class PrefectDriver:
    width = BATCHES_AT_ONCE

    def start(self, stages: Sequence[Stage], batch: Batch) -> Pending:
        futures: list[Any] = []
        for stage in stages:
            futures.append(as_task(stage).submit(futures[-1] if futures else batch))
        return _Chain(futures)

    def call(self, step: Callable[[Batch], None], batch: Batch) -> None:
        as_task(step)(batch)


@contextlib.contextmanager
def prefect_driver(settings: Settings) -> Iterator[Driver]:
    """For use inside a flow."""
    with shared_pool(settings, owner=True):
        if settings.dask:
            api_url = get_current_settings().api.url or "localhost"  # Prefect's own temporary server has no setting
            with cluster_driver(settings.dask, PrefectDriver(), api_url) as driver:
                yield driver
        else:
            yield PrefectDriver()


def conclude(summary: RunSummary, report: str) -> None:
    """Leave the report in Prefect's UI, and if the gate failed, say so in an event and fail the flow run."""
    create_markdown_artifact(report, key="pdflake-quality")
    if summary.gate_failure:
        emit_event(
            GATE_FAILED,
            {"prefect.resource.id": f"pdflake.lake.{summary.lake}", "prefect.resource.name": summary.lake},
            payload={"run_id": summary.run_id, "cause": summary.gate_failure, "documents": summary.documents},
        )
        raise GateError(summary)
