"""The loop that ingest, harvest and unwatermark share: plan, batch, stages, commit, summary."""

import contextlib
import shutil
import uuid
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from pdflake.core.settings import Settings
from pdflake.runs.executors import logs
from pdflake.runs.executors.base import Executor, Stage, release_memory
from pdflake.runs.executors.batch import Batch, Item, State
from pdflake.sources.objects import discard

Summary = TypeVar("Summary")
Names = str | Path | Sequence[str | Path]

# A batch is held in memory while it is checked, and PDF bytes are the best guide to its size before it is read.
BATCH_BYTES_A_WORKER, MOST_BATCH_BYTES = 10 << 20, 48 << 20

# Told the files done and the files in all. The command line sets it to draw its bar.
progress: ContextVar[Callable[[int, int], None]] = ContextVar("progress", default=lambda done, total: None)

log = logs.get_logger(__name__)
# How `publish`, which like any task is given only a batch's folder, finds the pipeline that holds the lake.
_open: dict[str, "Pipeline[Any]"] = {}


class Pipeline(ABC, Generic[Summary]):
    """One kind of run. Making it refuses whatever is wrong with the request, and writes nothing."""

    stages: ClassVar[Sequence[Stage]]  # the last is `publish`
    settings: Settings
    # These are set by `hold`.
    run_id: str
    summary: Summary
    work_dir: Path
    scratch: Path
    report = ""  # in Markdown, once the run has ended

    @abstractmethod
    def hold(self) -> contextlib.AbstractContextManager[None]:
        """Take what the run needs, such as the lake. Leaving with no error completes the summary."""

    @abstractmethod
    def plan(self) -> Iterator[Iterable[Item]]:
        """The files to read, in rounds. Each round is published before the next is asked for."""

    @abstractmethod
    def commit(self, batch: Batch, state: State) -> None:
        """Store a batch that has been through the stages, and count it in the summary."""

    @abstractmethod
    def counts(self) -> tuple[int, int]:
        """The files done, and the files in all."""

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        with self.hold():
            _open[self.run_id] = self
            try:
                yield
            finally:
                del _open[self.run_id]

    def batches(self) -> Iterator[Batch]:
        """For a caller that publishes each batch before it asks for the next."""
        for items in self.plan():
            yield from _batched(self, items)


def run_pipeline(pipeline: Pipeline[Summary], executor: Executor, stages: Sequence[Stage] = ()) -> Summary:
    """`stages` stand in for the pipeline's own, as Prefect's tasks do."""
    *reading, last = stages or pipeline.stages
    with pipeline.open():
        for items in pipeline.plan():
            progress.get()(*pipeline.counts())
            for batch in _in_order(executor, reading, _batched(pipeline, items)):
                last(batch)
                progress.get()(*pipeline.counts())
    return pipeline.summary


def publish(batch: Batch) -> Batch:
    """Runs in the process that opened the pipeline, one batch at a time, in the order planned."""
    state = batch.state()
    pipeline = _open[state.run_id]
    with logs.about(stage="publish"):
        pipeline.commit(batch, state)
        log.info("%d of %d files are done", *pipeline.counts())
    for item in state.items:
        discard(item.source, state.work_dir / "downloads")
    shutil.rmtree(batch.folder)
    release_memory()
    return batch


def as_list(names: Names) -> list[str | Path]:
    return [names] if isinstance(names, str | Path) else list(names)


def _batched(pipeline: Pipeline[Any], items: Iterable[Item]) -> Iterator[Batch]:
    def create(chosen: list[Item]) -> Batch:
        state = State(pipeline.run_id, pipeline.settings.without_secrets(), pipeline.work_dir, chosen)
        return Batch.create(pipeline.scratch / f"batch-{uuid.uuid4().hex[:8]}", state)

    most_bytes = min(BATCH_BYTES_A_WORKER * pipeline.settings.workers, MOST_BATCH_BYTES)
    chosen, size = [], 0
    for item in items:
        chosen.append(item)
        size += (item.size or 0) if item.live else 0
        if len(chosen) == pipeline.settings.batch_size or size >= most_bytes:
            yield create(chosen)
            chosen, size = [], 0
    if chosen:
        yield create(chosen)


def _in_order(executor: Executor, stages: Sequence[Stage], batches: Iterable[Batch]) -> Iterator[Batch]:
    """Each batch when it has been through the stages, with the next ones under way."""
    pending: deque[Callable[[], Batch]] = deque()
    for batch in batches:
        pending.append(executor.submit(stages, batch))
        while len(pending) >= executor.width:
            yield pending.popleft()()
    while pending:
        yield pending.popleft()()
