"""Unwatermark: a clean copy of each file, as a pipeline."""

import contextlib
import os
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.engine.page.watermarks.report import FileResult, Findings, UnwatermarkSummary
from pdflake.runs.executors.base import stage
from pdflake.runs.executors.batch import Batch, Item, State
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.ingest import in_worker
from pdflake.runs.loop import Names, Pipeline, as_list, publish
from pdflake.runs.plan import identify
from pdflake.runs.unwatermark.targets import targets
from pdflake.sources.discover import discover

# A file is read, rewritten and rendered twice. A page of text is about 3 kB, and takes well under a second.
SECONDS_A_BYTE = 2e-4


@dataclass
class Copy(Item):
    target: Path | None = None  # None in a dry run
    findings: Findings | None = None

    def result(self) -> FileResult:
        if self.findings is None:
            return FileResult(source=self.source.key, status="failed", error=self.error)
        found, output = self.findings, str(self.target) if self.target else None
        result = FileResult(found.watermarks, found.left_alone, found.warnings, self.source.key, output)
        result.status = "cleaned" if found.watermarks else "unchanged"
        return result


@stage
def strip(batch: Batch, state: State) -> None:
    """Workers write beside the target under a hidden name, so a copy appears only when it is whole and checked."""
    copies = [item for item in state.live() if isinstance(item, Copy)]
    drafts = {id(copy): copy.target and copy.target.with_name(f".{uuid.uuid4().hex}.part") for copy in copies}
    try:
        jobs = [_job(copy, drafts[id(copy)], state.settings) for copy in copies]
        for copy, findings in run_jobs(jobs, state.settings):
            _finish(copy, drafts[id(copy)], findings)
    finally:
        for draft in filter(None, drafts.values()):
            if os.path.lexists(draft):
                draft.unlink()


class Unwatermark(Pipeline[UnwatermarkSummary]):
    stages = (strip, publish)

    def __init__(self, names: Names, settings: Settings, out: str | Path | None, *, dry_run: bool) -> None:
        if not (out or dry_run):
            raise UsageError("no folder was named for the copies: give --out DIR, or --dry-run")
        # Copies are written to a local folder, so a cluster that the settings name for ingest is not used.
        self.settings = settings.model_copy(update={"dask": None})
        self.sources = discover(as_list(names), settings, pdfs_only=True)
        self.targets: list[Path | None] = [None] * len(self.sources)
        if out and not dry_run:
            self.targets = [*targets(as_list(names), self.sources, Path(out))]
        self.summary = UnwatermarkSummary(dry_run=dry_run)

    @contextlib.contextmanager
    def hold(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory(prefix="pdflake-") as scratch:
            self.run_id, self.scratch = uuid.uuid4().hex, Path(scratch)
            self.work_dir = self.settings.work_dir or self.scratch
            yield

    def plan(self) -> Iterator[Iterable[Item]]:
        items = identify(self.sources, self.work_dir, self.settings)
        yield (Copy(**vars(item), target=target) for item, target in zip(items, self.targets, strict=True))

    def commit(self, batch: Batch, state: State) -> None:
        self.summary.files += [item.result() for item in state.items if isinstance(item, Copy)]

    def counts(self) -> tuple[int, int]:
        return len(self.summary.files), len(self.sources)


def _job(copy: Copy, draft: Path | None, settings: Settings) -> Job:
    return Job(copy, in_worker.strip, (copy.path, draft, settings), (copy.size or 0) * SECONDS_A_BYTE)


def _finish(copy: Item, draft: Path | None, findings: Findings) -> None:
    assert isinstance(copy, Copy)
    try:
        if draft and copy.target:
            draft.replace(copy.target)
        copy.findings = findings
    except OSError as error:
        copy.error = f"{copy.target} cannot be written: {error.strerror}"
