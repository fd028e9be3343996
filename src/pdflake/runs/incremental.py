"""What ingest and harvest have in common: each holds a lake, and reads only the files that it lacks."""

import contextlib
import time
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, TypeVar

from pdflake.executors.batch import Item
from pdflake.runs.loop import Names, Pipeline, as_list
from pdflake.runs.plan import identify
from pdflake.runs.run import Run
from pdflake.runs.summary import RunSummary
from pdflake.settings import Settings
from pdflake.sources.discover import discover
from pdflake.sources.source import Source

Summary = TypeVar("Summary", bound=RunSummary)


class IncrementalPipeline(Pipeline[Summary]):
    command: ClassVar[str]

    def __init__(self, names: Names, settings: Settings) -> None:
        settings.lake_url()
        self.settings, self.sources = settings, discover(as_list(names), settings)

    @abstractmethod
    def begin(self) -> Summary:
        """The lake is held: get ready, and give an empty summary."""

    @abstractmethod
    def is_current(self, source: Source) -> bool:
        """Whether the lake is up to date for the source, going by its stamp."""

    @abstractmethod
    def has_failed(self, source: Source) -> bool:
        """Whether the lake's record of the source is that of a failure."""

    @abstractmethod
    def end(self) -> str:
        """Every batch is published: prune, and judge the run as a whole. Gives the report."""

    @contextlib.contextmanager
    def hold(self) -> Iterator[None]:
        with Run.open(self.command, self.settings) as run:
            self.run, self.run_id, self.settings = run, run.run_id, run.settings
            self.work_dir, self.scratch = run.work_dir, run.scratch
            self.summary = run.summary = self.begin()
            yield
            self.report = self.end()

    def counts(self) -> tuple[int, int]:
        return self.summary.done, self.summary.files

    def changed(self, sources: list[Source]) -> Iterator[Item]:
        """The files that may differ from what the lake holds, fetched and hashed as they are asked for."""
        self.summary.files += len(sources)
        return identify(filter(self._may_have_changed, sources), self.work_dir, self.settings)

    def count_unchanged(self, source: Source) -> None:
        self.summary.unchanged += 1
        self.summary.earlier_failures += self.has_failed(source)

    def _may_have_changed(self, source: Source) -> bool:
        if source.stamp and self.is_current(source):
            self.count_unchanged(source)
            return False
        if source.modified and 0 <= time.time() - source.modified < self.settings.settle:
            self.summary.unsettled += 1
            return False
        return True
