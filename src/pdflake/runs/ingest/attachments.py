"""What is attached to a PDF or an e-mail, or packed in an archive, as documents of their own.

What is left to do is read from the catalog, not remembered by the run, so a killed run resumes here too.
"""

import contextlib
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import CONTAINERS, file_type, unwrapped_name
from pdflake.lake.names.catalog import Record, SourceIndex
from pdflake.lake.rows import storable
from pdflake.runs.executors.batch import Attached, Item
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.ingest import in_worker
from pdflake.runs.plan import identify
from pdflake.runs.run import RunContext
from pdflake.sources.containers.budget import Budget, PastLimitError
from pdflake.sources.containers.reading import Unpacked
from pdflake.sources.discover import preferring_cache
from pdflake.sources.source import Source

# Between a parent's source and the attachment's place in it, as in "portfolio.pdf!/1/invoice.pdf".
INSIDE = "!/"
UNPACK_SECONDS = 300
UNPACK_SECONDS_A_BYTE = 1e-6  # an encrypted zip is the slowest, at about 2 MB a second
# Of the parents that are unpacked at once, so that a run needs no disk the size of the inbox.
GROUP_BYTES = 1 << 30
# Characters of a name inside an archive. Its end is kept, which says most.
LONGEST_NAME = 400
PAST_LIMIT = "limit"  # what a parent needs whose attachments were refused


def generations(
    run: RunContext,
    catalog: SourceIndex,
    sources: list[Source],
    is_due: Callable[[Record], bool],
    depth: int | None = None,
    budgets: dict[str, Budget] | None = None,
) -> Iterator[list[Source]]:
    """`sources`, then what is attached to them, and so on. Ingest each list before asking for the next."""
    depth = run.settings.limits.attachment_depth if depth is None else depth
    yield sources
    containers = catalog.records.containers()
    if not (sources := [source for source in sources if source.key in containers]):
        return
    family = _Family.of(run, catalog, is_due, {} if budgets is None else budgets)
    folder = run.scratch / f"attachments-{depth}"
    for parents in _groups(catalog, [source for source in sources if not family.is_whole(source.key, depth)]):
        if children := _unpack(family, parents, folder, is_deepest=depth == 1):
            yield from generations(run, catalog, children, is_due, depth - 1, family.budgets)
        shutil.rmtree(folder, ignore_errors=True)


def forget_orphans(run: RunContext, catalog: SourceIndex) -> None:
    """Remove the attachments of files that have changed or been pruned."""
    records = catalog.records
    while orphans := [
        child["source"] for child in records.children() if not records.has(_parent(child["source"]), child["parent_id"])
    ]:
        run.commit(catalog.forget(orphans))


@dataclass
class _Family:
    run: RunContext
    catalog: SourceIndex
    children: dict[str, list[Record]]
    is_due: Callable[[Record], bool]
    budgets: dict[str, Budget]  # by outermost source

    @classmethod
    def of(
        cls, run: RunContext, catalog: SourceIndex, is_due: Callable[[Record], bool], budgets: dict[str, Budget]
    ) -> "_Family":
        children = defaultdict(list)
        for child in catalog.records.children():
            children[_parent(child["source"])].append(child)
        return cls(run, catalog, children, is_due, budgets)

    def current(self, parent: Record) -> list[Record]:
        return [child for child in self.children[parent["source"]] if child["parent_id"] == parent["doc_id"]]

    def budget(self, record: Record) -> Budget:
        """That of the outermost file, which starts with what earlier runs unpacked from it."""
        while record["parent_id"]:
            record = self.catalog.records[_parent(record["source"])]
        if record["source"] not in self.budgets:
            held = list(self.descendants(record))
            self.budgets[record["source"]] = Budget(
                self.run.settings.limits, record["size"] or 0, len(held), _size(held)
            )
        return self.budgets[record["source"]]

    def descendants(self, parent: Record) -> Iterator[Record]:
        for child in self.current(parent):
            yield child
            yield from self.descendants(child)

    def is_whole(self, source: str, depth: int) -> bool:
        """Whether everything attached to the file, down to `depth`, is in the lake and up to date."""
        record = self.catalog.records.get(source)
        if not (depth and record and record["attachments"]):
            return True
        current = self.current(record)
        wanted = record["attachments"] - self.run.forgotten_attachments[record["doc_id"]]
        # The release that counted them may have read fewer kinds of attachment.
        return len(current) >= wanted and all(
            child["manifest"] == record["manifest"]
            and not self.is_due(child)
            and self.is_whole(child["source"], depth - 1)
            for child in current
        )


def _groups(catalog: SourceIndex, parents: list[Source]) -> Iterator[list[Source]]:
    group, size = [], 0
    for parent in parents:
        group.append(parent)
        if (size := size + (catalog.records[parent.key]["size"] or 0)) >= GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _unpack(family: _Family, parents: list[Source], folder: Path, *, is_deepest: bool) -> list[Source]:
    """A parent that cannot be reached, or has changed since it was read, keeps the children that it has."""
    run, catalog, records = family.run, family.catalog, family.catalog.records
    fetched = identify(parents, run.work_dir, preferring_cache(run.settings))
    items = [item for item in fetched if not item.error and item.doc_id == records[item.source.key]["doc_id"]]
    found: dict[str, list[Unpacked]] = {}
    # No more at once than there are workers, since each may unpack all that is left of a budget that they share.
    for start in range(0, len(items), run.settings.workers):
        found |= _within_budget(family, items[start : start + run.settings.workers], folder / str(start))
    children: list[Source] = []
    misnamed: set[str] = set()
    for item in items:
        record = records[item.source.key]
        held = {child["source"] for child in family.current(record)}
        if item.source.key in found:
            files = enumerate(found[item.source.key], 1)
            own = [_child(item, number, file, is_deepest=is_deepest) for number, file in files]
            misnamed |= held - {child.key for child in own}
        else:
            own = _unread(item, record["attachments"], held)
        children += own
    if misnamed:
        run.commit(catalog.forget(misnamed))
    return children


def _within_budget(family: _Family, items: list[Item], folder: Path) -> dict[str, list[Unpacked]]:
    """What each holds, by source. One that takes its outermost file past a limit gets an `error` instead."""
    settings, jobs, found = family.run.settings, [], {}
    for index, item in enumerate(items):
        record = family.catalog.records[item.source.key]
        budget, held = family.budget(record), family.current(record)
        with _refusing(item):
            budget.spend(files=record["attachments"] - len(held), size=-_size(held))
            seconds = UNPACK_SECONDS + (item.size or 0) * UNPACK_SECONDS_A_BYTE
            jobs.append(
                Job(item, in_worker.unpack, (item.path, folder / str(index), replace(budget), settings), seconds)
            )
    for item, files in run_jobs(jobs, settings):
        with _refusing(item):
            size = sum(content.stat().st_size for _, content in files if isinstance(content, Path))
            family.budget(family.catalog.records[item.source.key]).spend(size=size)
            found[item.source.key] = files
    return found


@contextlib.contextmanager
def _refusing(item: Item) -> Iterator[None]:
    try:
        yield
    except PastLimitError as error:
        item.error, item.needs = f"with all that is nested in the outermost file, {error}", PAST_LIMIT


def _size(records: list[Record]) -> int:
    return sum(record["size"] or 0 for record in records)


def _child(parent: Item, number: int, file: Unpacked, *, is_deepest: bool = False) -> Attached:
    """The name inside the parent is only ever text: the bytes are in a file that is named by its number."""
    written, content = file
    written = written or unwrapped_name(parent.source.name)
    parts = storable(written[-LONGEST_NAME:]).replace("!", "_").split("/")
    parts = [part for part in parts if part.strip(".")] or ["attachment"]
    if is_deepest and _is_container(content):
        content = DocumentError("it is nested too deep for what it holds to be read (limits.attachment_depth)")
    place = f"{parent.source.key}{INSIDE}{number}/{'/'.join(parts)}"
    error = content if isinstance(content, DocumentError) else None
    return Attached(str(content), parts[-1], parent.doc_id, extra=parent.source.extra, place=place, error=error)


def _is_container(content: Path | DocumentError) -> bool:
    with contextlib.suppress(DocumentError):
        return isinstance(content, Path) and file_type(content) in CONTAINERS
    return False


def _unread(parent: Item, count: int, held: set[str]) -> list[Attached]:
    """Failures in place of the children that the lake lacks. Past a limit, one stands for them all."""
    is_refused = parent.needs == PAST_LIMIT
    error = DocumentError(f"it cannot be unpacked: {parent.error}", needs=None if is_refused else "retry")
    numbers = {source.rpartition(INSIDE)[2].partition("/")[0] for source in held if not source.endswith("/(unread)")}
    lacking = [number for number in range(1, count + 1) if str(number) not in numbers]
    return [_child(parent, number, ("(unread)", error)) for number in (lacking[:1] if is_refused else lacking)]


def _parent(source: str) -> str:
    return source.rpartition(INSIDE)[0]
