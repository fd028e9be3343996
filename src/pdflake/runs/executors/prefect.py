"""Stages as Prefect task runs."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from prefect.settings import get_current_settings

from pdflake.core.settings import Settings
from pdflake.runs.executors.base import BATCHES_AT_ONCE, Executor
from pdflake.runs.executors.batch import Batch
from pdflake.runs.executors.dask import dask_executor
from pdflake.runs.executors.pool import shared_pool
from pdflake.runs.executors.run_log import send_logs_to_prefect


class PrefectExecutor:
    """Its stages are Prefect tasks."""

    width = BATCHES_AT_ONCE

    def submit(self, stages: Sequence[Any], batch: Batch) -> Callable[[], Batch]:
        futures: list[Any] = []
        for task in stages:
            futures.append(task.submit(futures[-1] if futures else batch))
        # Each is asked in turn, because the tasks after a failed one say only that they never ran.
        return lambda: [future.result() for future in futures][-1]


@contextlib.contextmanager
def prefect_executor(settings: Settings) -> Iterator[Executor]:
    """For use inside a flow."""
    send_logs_to_prefect()
    local = PrefectExecutor()
    api_url = get_current_settings().api.url or "localhost"  # Prefect's own temporary server has no setting
    with (
        shared_pool(settings, owner=True),
        dask_executor(settings.dask, local, api_url) if settings.dask else contextlib.nullcontext(local) as executor,
    ):
        yield executor
