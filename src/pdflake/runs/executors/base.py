"""What a stage is, and the interface that every executor has."""

import functools
from collections.abc import Callable, Sequence
from typing import Protocol

import pyarrow as pa

from pdflake.runs.executors import logs
from pdflake.runs.executors.batch import Batch, State

Stage = Callable[[Batch], Batch]

# While one batch is checked and published, the next keeps the workers busy.
BATCHES_AT_ONCE = 2


class Executor(Protocol):
    @property
    def width(self) -> int:
        """Batches in progress at once."""

    def submit(self, stages: Sequence[Stage], batch: Batch) -> Callable[[], Batch]:
        """Begin the stages, one after another. Call the result to wait for them."""


def stage(work: Callable[[Batch, State], None]) -> Stage:
    """Make a stage of a function that changes a batch's state. Its log records carry its name."""

    @functools.wraps(work)
    def run(batch: Batch) -> Batch:
        with logs.about(stage=work.__name__), batch.editing() as state:
            work(batch, state)
        release_memory()
        return batch

    return run


def release_memory() -> None:
    """Give back what a step freed. Steps run in several threads, and an allocator keeps a heap for each."""
    pa.default_memory_pool().release_unused()


def run_stages(stages: Sequence[Stage], batch: Batch) -> Batch:
    for step in stages:
        batch = step(batch)
    return batch
