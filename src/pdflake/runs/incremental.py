"""What ingest and harvest share: each reads only the files that its lake lacks, and loses nothing to an outage."""

import contextlib
import copy
import time
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar, TypeVar

from pdflake.core.errors import TransientError
from pdflake.core.settings import Settings
from pdflake.engine.version import engine_version
from pdflake.lake.names.catalog import SourceIndex
from pdflake.lake.store import Lake
from pdflake.runs.executors.batch import Item
from pdflake.runs.ingest.attachments import INSIDE, forget_orphans, generations
from pdflake.runs.loop import Names, Pipeline, as_list
from pdflake.runs.plan import Record, identify, is_due, is_passing_failure, within_budget
from pdflake.runs.pruning import plan_pruning
from pdflake.runs.run import RunContext
from pdflake.runs.stale import Provenance, stored_settings
from pdflake.runs.summary import Gap, Preview, RunSummary
from pdflake.sources.discover import list_sources
from pdflake.sources.objects import discard
from pdflake.sources.source import Source
from pdflake.sources.web.download import drop_cached
from pdflake.sources.web.urls import is_web

Summary = TypeVar("Summary", bound=RunSummary)


class IncrementalPipeline(Pipeline[Summary]):
    command: ClassVar[str]
    index: SourceIndex  # set by `load`

    def __init__(self, names: Names, settings: Settings) -> None:
        self.settings, self.lake = settings, Lake(settings.lake_url())
        self.provenance = Provenance(stored_settings(settings))
        self.listing = list_sources(as_list(names), settings, containers=True)
        self.sources = self.listing.files
        self.doomed: list[str] = []  # to be pruned
        self.overwritten: set[str] = set()  # by a document that was forgotten, so their earlier rows go too
        self.held_back: set[str] = set()  # the sources whose rows this run leaves as they are, though they may differ
        self.judged: Summary | None = None  # what the gate sees, if not the whole run
        self._refreshing = False
        if not (self.listing.scopes and all(scope.files for scope in self.listing.scopes)):
            # A source that gives nothing is a mistake, unless the lake shows that it once gave something.
            self._peek()
            self.listing.require_files(self.keys(), allow_empty=settings.allow_empty)

    @abstractmethod
    def load(self, lake: Lake) -> None:
        """Read what the lake says of its sources. There may be no lake yet."""

    @abstractmethod
    def as_document(self, row: Record) -> Record:
        """A record of the index, with the columns of `documents`."""

    @abstractmethod
    def begin(self) -> Summary:
        """The lake is held: get ready, and give an empty summary."""

    @abstractmethod
    def prepare(self, items: Iterable[Item]) -> Iterable[Item]:
        """Mark those of a round's items that need no reading."""

    @abstractmethod
    def end(self) -> str:
        """Every batch is published: prune, and judge the run as a whole. Gives the report."""

    def keys(self) -> Collection[str]:
        """The lake's sources, without those that are inside others."""
        return self.index.records.top_level()

    def record(self, key: str) -> Record | None:
        """What the lake says of a source, with the columns of `documents`."""
        return self.as_document(row) if (row := self.index.records.get(key)) else None

    def records(self) -> Iterator[tuple[str, Record]]:
        """What the lake holds from this run's sources, each with the source that gave it."""
        yield from ((source.key, record) for source in self.sources if (record := self.record(source.key)))
        named = {source.key for source in self.sources}
        for child in self.index.records.children():
            if (key := self.outermost(child["source"])) in named:
                yield key, self.as_document(child)

    def outermost(self, key: str) -> str:
        """The source that this one is inside, or itself."""
        while self.index.records.get(key, {}).get("parent_id"):
            key = key.rpartition(INSIDE)[0]
        return key

    def rounds(self, sources: list[Source]) -> Iterator[Iterable[Item]]:
        """The items to read for these sources and for what is inside them, in rounds."""
        for generation in generations(self.run, self.index, sources, lambda row: self.is_due(self.as_document(row))):
            yield self.prepare(self.changed(generation))

    def remove(self, keys: Iterable[str] = ()) -> None:
        """These sources, those that have given way to others, and what was inside any."""
        records = self.index.records
        superseded = self.listing.superseded({key: records[key]["doc_id"] for key in self.keys() if is_web(key)})
        if gone := {key for key in (*keys, *superseded, *self.overwritten) if key in records}:
            self.run.commit(self.index.forget(gone))
        forget_orphans(self.run, self.index)

    def is_current(self, source: Source) -> bool:
        record = self.record(source.key)
        return bool(record and source.stamp and record["stamp"] == source.stamp and not self.is_due(record))

    def is_due(self, record: Record) -> bool:
        """Whether a document in the lake should be read again, though its bytes are the same."""
        return self.provenance.is_stale(record) if self._refreshing else is_due(record, self.settings)

    @contextlib.contextmanager
    def hold(self) -> Iterator[None]:
        with RunContext.open(self.command, self.settings) as run:
            self.run, self.run_id, self.work_dir, self.scratch = run, run.run_id, run.work_dir, run.scratch
            self.load(run.lake)
            self.index.records.track_changes()
            self.doomed, refusals = self._plan_pruning()
            self.summary = run.summary = summary = self.begin()
            summary.gaps, summary.passed_over = self._gaps() + refusals, self.listing.passed_over
            for gap in summary.gaps:
                severity = "info" if gap["kind"] == "not_followed" else "warning"
                run.add_check(f"source_{gap['kind']}", severity, f"{gap['place']}: {gap['cause']}")
            yield
            summary.pruned = len(self.doomed)
            summary.stale_reasons = self.provenance.reasons(run.lake, (record for _, record in self.records()))
            summary.stale = sum(summary.stale_reasons.values())
            urls = set(filter(is_web, self.keys()))
            self.report = self.end()
            self._drop_downloads(urls.difference(self.keys()))
            summary.list_changes(self.index.records)

    def plan(self) -> Iterator[Iterable[Item]]:
        """New and changed files come first, so that a refresh never delays them."""
        yield from self.rounds(self.sources)
        if not self.settings.refresh_stale:
            return
        # A refresh starts with the worst documents, so its shares say nothing about tonight's files.
        summary, self.judged, self._refreshing = self.summary, copy.deepcopy(self.summary), True
        for sources in within_budget(self._stale_sources(), self.settings):
            summary.files -= len(sources)
            summary.unchanged = max(0, summary.unchanged - len(sources))
            yield from self.rounds(sources)
        summary.refreshed = sum(summary.documents.values()) - sum(self.judged.documents.values())

    def counts(self) -> tuple[int, int]:
        return min(self.summary.done, self.summary.files), self.summary.files

    def preview(self) -> Preview:
        """What a run would do, found with no file fetched and nothing written."""
        self._peek()
        doomed, refusals = self._plan_pruning()
        stale = {source.key for source in self._stale_sources()} if self.settings.refresh_stale else set()
        preview = Preview(prune=doomed, gaps=self._gaps() + refusals, passed_over=self.listing.passed_over)
        for source in self.sources:
            if self.is_current(source) and source.key not in stale:
                preview.unchanged += 1
            elif self._is_unsettled(source):
                preview.unsettled += 1
            else:
                preview.read.append({"source": source.key, "reason": self._reason(source, stale)})
        return preview

    def changed(self, sources: list[Source]) -> Iterator[Item]:
        """The files that may differ from what the lake holds, fetched and hashed as they are asked for."""
        self.summary.files += len(sources)
        items = identify(filter(self._may_have_changed, sources), self.work_dir, self.settings)
        return filter(self.is_allowed, items)

    def count_unchanged(self, source: Source) -> None:
        self.summary.unchanged += 1
        self.summary.earlier_failures += (self.record(source.key) or {}).get("status") in ("failed", "missed")

    def keeps(self, item: Item, error: str | None, needs: str | None) -> bool:
        """Whether the source's rows stay as they are, in spite of this error. If so, the error is reported."""
        record = self.record(item.source.key)
        if not (error and record and record["status"] != "failed"):
            return False
        if not is_passing_failure(error, needs, same_bytes=item.doc_id == record["doc_id"]):
            return False
        self.report_kept(item, error)
        return True

    def report_kept(self, item: Item, cause: str) -> None:
        source = item.source
        self.held_back.add(source.key)
        self.summary.add_kept(source.name, cause)
        # It is no fault of the document, so it must not send that to review.
        doc_id = (self.record(source.key) or {}).get("doc_id") or item.doc_id
        self.run.add_check("not_read", "info", f"{source.key}: {cause}", doc_id)

    def is_old_failure(self, item: Item, error: str | None) -> bool:
        """Whether bytes that had failed were read only because the engine is new, and have failed again.

        Such a file is counted as unchanged. One that was read again for another reason is only left out of the gate.
        """
        record = self.record(item.source.key)
        if not (error and item.doc_id and record and record["doc_id"] == item.doc_id):
            return False
        if record["status"] != "failed" or record["needs"] == "retry":
            return False
        if is_due({**record, "engine_version": engine_version()}, self.settings):
            self.summary.outside_gate += 1
            return False
        self.count_unchanged(item.source)
        return True

    def _plan_pruning(self) -> tuple[list[str], list[Gap]]:
        return plan_pruning(self.listing, self.keys(), lambda key: (self.record(key) or {})["stamp"], self.settings)

    def _peek(self) -> None:
        """Load the lake's records without taking the lake."""
        if self.lake.format():
            self.lake.check()
        self.load(self.lake)

    def _may_have_changed(self, source: Source) -> bool:
        if self.is_current(source):
            self.count_unchanged(source)
            return False
        if self._is_unsettled(source):
            self.summary.unsettled += 1
            self.held_back.add(source.key)
            return False
        return True

    def is_allowed(self, item: Item) -> bool:
        """Bytes that a person had erased are not read again, and are not left in the cache."""
        if item.doc_id not in self.run.forgotten:
            return True
        self.summary.forgotten += 1
        drop_cached(item.source.key, self.work_dir / "downloads")
        discard(item.source, self.work_dir / "downloads")
        if self.record(item.source.key):
            self.overwritten.add(item.source.key)
        return False

    def _drop_downloads(self, urls: set[str]) -> None:
        """A URL that has given way to a newer token leaves no copy, unless the dashboard draws pages from that."""
        if urls:
            for url in urls.difference(self.run.lake.read("documents", ["source"], source=urls)["source"].to_pylist()):
                drop_cached(url, self.work_dir / "downloads")

    def _is_unsettled(self, source: Source) -> bool:
        return bool(source.modified and 0 <= time.time() - source.modified < self.settings.settle)

    def _stale_sources(self) -> list[Source]:
        """Those with a flagged document first."""
        is_flagged: dict[str, bool] = {}
        for key, record in self.records():
            if self.provenance.is_stale(record) and key not in self.held_back:
                is_flagged[key] = is_flagged.get(key) or record["status"] != "ok"
        stale = [source for source in self.sources if source.key in is_flagged]
        return sorted(stale, key=lambda source: not is_flagged[source.key])

    def _reason(self, source: Source, stale: Collection[str]) -> str:
        if not (record := self.record(source.key)):
            return "new"
        if source.stamp and source.stamp != record["stamp"]:
            return "changed"
        if self.is_due(record):
            return "again"
        return "stale" if source.key in stale else "if changed"  # only fetching it can tell

    def _gaps(self) -> list[Gap]:
        kinds = {scope.name: "empty" for scope in self.listing.scopes if scope.is_empty}
        kinds |= {scope.name: "down" for scope in self.listing.scopes if isinstance(scope.error, TransientError)}
        known = self.keys() if kinds else ()
        # An inbox that has never held a file is no news.
        unused = {scope.name for scope in self.listing.scopes if scope.is_empty and not any(map(scope.covers, known))}
        if self.settings.force_prune:
            unused |= {name for name, kind in kinds.items() if kind == "empty"}
        return [
            {"place": gap.place, "kind": kinds.get(gap.place, "unlisted" if gap.is_fault else "not_followed"),
             "cause": gap.cause}
            for gap in self.listing.gaps if gap.place not in unused
        ]  # fmt: skip
