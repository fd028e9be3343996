"""Unwatermark: a clean copy of each file of a batch."""

import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pdflake.settings import Settings
from pdflake.sources.source import Source
from pdflake.tasks import unwatermark_worker
from pdflake.tasks.batch import Batch, Item, State
from pdflake.tasks.jobs import Job, run_jobs
from pdflake.tasks.plan import identify
from pdflake.watermarks.report import FileResult, Findings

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


def plan(sources: list[Source], targets: list[Path | None], scratch: Path, settings: Settings) -> Iterator[Batch]:
    work_dir = settings.work_dir or scratch
    fetched = zip(identify(sources, work_dir, settings), targets, strict=True)
    copies = (Copy(**vars(item), target=target) for item, target in fetched)
    while items := list[Item](islice(copies, settings.batch_size)):
        yield Batch.create(scratch / uuid.uuid4().hex, State("unwatermark", settings, work_dir, items))


def strip(batch: Batch) -> Batch:
    """Workers write beside the target under a hidden name, so a copy appears only when it is whole and checked."""
    with batch.editing() as state:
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
    return batch


def _job(copy: Copy, draft: Path | None, settings: Settings) -> Job:
    return Job(copy, unwatermark_worker.strip, (copy.path, draft, settings), (copy.size or 0) * SECONDS_A_BYTE)


def _finish(copy: Item, draft: Path | None, findings: Findings) -> None:
    assert isinstance(copy, Copy)
    try:
        if draft and copy.target:
            draft.replace(copy.target)
        copy.findings = findings
    except OSError as error:
        copy.error = f"{copy.target} cannot be written: {error.strerror}"
