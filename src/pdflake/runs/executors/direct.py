"""Stages in threads of this process, with no Prefect."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from pdflake.core.settings import Settings
from pdflake.runs.executors.base import BATCHES_AT_ONCE, Executor, Stage, run_stages
from pdflake.runs.executors.batch import Batch
from pdflake.runs.executors.dask import dask_executor
from pdflake.runs.executors.pool import shared_pool


class DirectExecutor:
    width = BATCHES_AT_ONCE

    def __init__(self, threads: ThreadPoolExecutor) -> None:
        self._threads = threads

    def submit(self, stages: Sequence[Stage], batch: Batch) -> Callable[[], Batch]:
        return self._threads.submit(run_stages, stages, batch).result


@contextlib.contextmanager
def direct_executor(settings: Settings) -> Iterator[Executor]:
    # The pool closes first, so that after Ctrl-C the threads are not left waiting for their workers.
    with ThreadPoolExecutor(BATCHES_AT_ONCE) as threads, shared_pool(settings, owner=True):
        local = DirectExecutor(threads)
        with dask_executor(settings.dask, local) if settings.dask else contextlib.nullcontext(local) as executor:
            yield executor
