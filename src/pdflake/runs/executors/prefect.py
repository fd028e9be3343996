"""Stages as Prefect task runs."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from prefect import context
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_SERVER_API_AUTH_STRING, get_current_settings

from pdflake.core.settings import Settings
from pdflake.runs.executors.base import BATCHES_AT_ONCE, Executor
from pdflake.runs.executors.batch import Batch
from pdflake.runs.executors.dask import dask_executor
from pdflake.runs.executors.pool import shared_pool
from pdflake.runs.executors.run_log import send_logs_to_prefect
from pdflake.runs.executors.server_login import PROCESS_LOGIN


class PrefectExecutor:
    """Its stages are Prefect tasks."""

    width = BATCHES_AT_ONCE

    def submit(self, stages: Sequence[Any], batch: Batch) -> Callable[[], Batch]:
        futures: list[Any] = []
        for task in stages:
            futures.append(task.submit(futures[-1] if futures else batch))
        # Each is asked in turn, because the tasks after a failed one say only that they never ran.
        return lambda: [future.result() for future in futures][-1]


def require_login() -> None:
    """With no server configured, Prefect starts one for the first flow that is called. Give that a login.

    The first flow may be the user's own, so this changes the settings of the whole process, before any is called.
    """
    root, api = context.GLOBAL_SETTINGS_CONTEXT, get_current_settings().api
    if api.url or api.key:
        return
    login = root.settings.server.api.auth_string or api.auth_string or PROCESS_LOGIN
    settings = root.settings.copy_with_update({PREFECT_API_AUTH_STRING: login, PREFECT_SERVER_API_AUTH_STRING: login})
    context.GLOBAL_SETTINGS_CONTEXT = context.SettingsContext(profile=root.profile, settings=settings)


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
