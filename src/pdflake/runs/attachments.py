"""Attached PDFs as documents of their own.

What is left to do is read from the catalog, not remembered by the run, so a killed run resumes here too.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath

from pdflake.executors.batch import Attached
from pdflake.executors.jobs import Job, run_jobs
from pdflake.lake.catalog import Record
from pdflake.lake.rows import storable
from pdflake.runs import in_worker
from pdflake.runs.plan import identify, is_due
from pdflake.runs.run import Run
from pdflake.sources.source import Source

# Between a parent's source and the attachment's place in it, as in "portfolio.pdf!/1/invoice.pdf".
INSIDE = "!/"
UNPACK_SECONDS = 300


def generations(run: Run, sources: list[Source]) -> Iterator[list[Source]]:
    """`sources`, then what is attached to them, and so on. Ingest each list before asking for the next."""
    for depth in range(run.settings.limits.attachment_depth, -1, -1):
        yield sources
        family = _Family.of(run)
        parents = [source for source in sources if not family.is_whole(source.key, depth)]
        if not (sources := _unpack(run, parents)):
            break


def forget_orphans(run: Run) -> None:
    """Remove the attachments of files that have changed or been pruned."""
    records = run.catalog.records
    while orphans := [
        source
        for source, record in records.items()
        if record["parent_id"] and records.get(_parent(source), {}).get("doc_id") != record["parent_id"]
    ]:
        run.commit(run.catalog.forget(orphans))


@dataclass
class _Family:
    run: Run
    children: dict[str, list[Record]]

    @classmethod
    def of(cls, run: Run) -> "_Family":
        children = defaultdict(list)
        for source, record in run.catalog.records.items():
            if record["parent_id"]:
                children[_parent(source)].append(record)
        return cls(run, children)

    def is_whole(self, source: str, depth: int) -> bool:
        """Whether everything attached to the file, down to `depth`, is in the lake and up to date."""
        record = self.run.catalog.records.get(source)
        if not (depth and record and record["attachments"]):
            return True
        current = [child for child in self.children[source] if child["parent_id"] == record["doc_id"]]
        return len(current) == record["attachments"] and all(
            not is_due(child, self.run.settings) and self.is_whole(child["source"], depth - 1) for child in current
        )


def _unpack(run: Run, parents: list[Source]) -> list[Source]:
    folder = run.scratch / "attachments"
    items = list(identify(parents, run.work_dir, run.settings))
    jobs = [
        Job(item, in_worker.unpack, (item.path, folder / f"{item.doc_id}-{index}", run.settings), UNPACK_SECONDS)
        for index, item in enumerate(items)
    ]
    found = {item.source.key: files for item, files in run_jobs(jobs, run.settings)}
    children: list[Source] = []
    for item in items:
        record = run.catalog.records[item.source.key]
        unread = [("attachment.pdf", None, f"it cannot be unpacked: {item.error}")] * record["attachments"]
        for index, (name, path, error) in enumerate(found.get(item.source.key, unread), 1):
            name = storable(PureWindowsPath(name).name).replace("!", "_")
            place = f"{item.source.key}{INSIDE}{index}/{name}"
            children.append(Attached(str(path), name, record["doc_id"], place=place, error=error))
    return children


def _parent(source: str) -> str:
    return source.rpartition(INSIDE)[0]
