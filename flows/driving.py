"""Taking batches through stages, with or without Prefect."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import reduce
from typing import Any, Protocol

from pdflake.flows.cluster import cluster_driver
from pdflake.settings import Settings
from pdflake.sources.objects import discard
from pdflake.tasks.batch import Batch
from pdflake.workers.pool import shared_pool

Stage = Callable[[Batch], Batch]

# While one batch is checked and published, the next keeps the workers busy.
BATCHES_AT_ONCE = 2

# Told the files done and the files in all. The command line sets it to draw its bar.
progress: ContextVar[Callable[[int, int], None]] = ContextVar("progress", default=lambda done, total: None)


class Pending(Protocol):
    def result(self) -> Any: ...


class Driver(Protocol):
    """Where stages run."""

    @property
    def width(self) -> int:
        """Batches in progress at once."""

    def start(self, stages: Sequence[Stage], batch: Batch) -> Pending:
        """Begin the stages, one after another."""

    def call(self, step: Callable[[Batch], None], batch: Batch) -> None:
        """Do one step here and now, in the process that holds the lake."""


class DirectDriver:
    width = BATCHES_AT_ONCE

    def __init__(self, threads: ThreadPoolExecutor) -> None:
        self._threads = threads

    def start(self, stages: Sequence[Stage], batch: Batch) -> Pending:
        return self._threads.submit(reduce, lambda done, stage: stage(done), stages, batch)

    def call(self, step: Callable[[Batch], None], batch: Batch) -> None:
        step(batch)


@contextlib.contextmanager
def direct_driver(settings: Settings) -> Iterator[Driver]:
    # The pool closes first, so that after Ctrl-C the threads are not left waiting for their workers.
    with ThreadPoolExecutor(BATCHES_AT_ONCE) as threads, shared_pool(settings, owner=True):
        local = DirectDriver(threads)
        with cluster_driver(settings.dask, local) if settings.dask else contextlib.nullcontext(local) as driver:
            yield driver


def drive(
    driver: Driver, batches: Iterable[Batch], stages: Sequence[Stage], last: Callable[[Batch], None]
) -> Iterator[None]:
    """Take each batch through `stages`, and then, in order, through `last`. Yields after each batch."""
    pending: deque[Pending] = deque()
    for batch in batches:
        pending.append(driver.start(stages, batch))
        while len(pending) >= driver.width:
            _finish(driver, last, pending.popleft().result())
            yield
    while pending:
        _finish(driver, last, pending.popleft().result())
        yield


def _finish(driver: Driver, last: Callable[[Batch], None], batch: Batch) -> None:
    state = batch.state()
    driver.call(last, batch)
    for item in state.items:
        discard(item.source, state.work_dir / "downloads")
