"""Ingest: the main job, as a pipeline."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pdflake.engine.page.ocr import cache
from pdflake.expectations.running import warm_up
from pdflake.lake.catalog import Catalog
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.closing import close_run
from pdflake.runs.executors.batch import Attached, Batch, Item, State
from pdflake.runs.incremental import IncrementalPipeline
from pdflake.runs.ingest.attachments import INSIDE, forget_orphans, generations
from pdflake.runs.ingest.stages import clean, extract, ocr, triage, validate
from pdflake.runs.loop import publish
from pdflake.runs.plan import Record, is_passing_failure
from pdflake.runs.review.committing import keep_reviews
from pdflake.runs.summary import RunSummary
from pdflake.sources.source import Source
from pdflake.sources.web.urls import is_web

Row = dict[str, Any]


class Ingest(IncrementalPipeline[RunSummary]):
    command = "ingest"
    opens_containers = True
    stages = (triage, extract, ocr, clean, validate, publish)

    def load(self, lake: Lake) -> None:
        self.catalog = Catalog(lake)

    def keys(self) -> Collection[str]:
        return self.catalog.records.top_level()

    def record(self, key: str) -> Record | None:
        return self.catalog.records.get(key)

    def records(self) -> Iterator[tuple[str, Record]]:
        yield from super().records()
        named, records = {source.key for source in self.sources}, self.catalog.records
        for child in records.children():
            key = child["source"]
            while key in records and records[key]["parent_id"]:
                key = key.rpartition(INSIDE)[0]
            if key in named:
                yield key, child

    def is_current(self, source: Source) -> bool:
        manifest = (self.record(source.key) or {}).get("manifest")
        if manifest and not (source.extra or isinstance(source, Attached)):
            source.extra = json.loads(manifest)  # a file keeps its manifest's columns when it is named in another way
        return manifest == source.manifest and super().is_current(source)

    def begin(self) -> RunSummary:
        self.run.catalog = self.catalog
        self._unstored: dict[str | None, Row] = {}  # by doc_id, the failures that gave way to earlier content
        return self.run.summary

    def rounds(self, sources: list[Source]) -> Iterator[Iterable[Item]]:
        for generation in generations(self.run, self.catalog, sources, self.is_due):
            yield self._marking_copies(self.changed(generation))

    def commit(self, batch: Batch, state: State) -> None:
        run, catalog = self.run, self.catalog
        run.commit_reviews()
        tables, reviewed = keep_reviews(run.lake, batch.staged(), self.run_id, self.settings)
        rows = {row["source"]: row | self.provenance.columns for row in tables.pop("documents").to_pylist()}
        records = [rows[item.source.key] for item in state.items if not item.is_copy and self._stores(item, rows)]
        copies = self._copies([item for item in state.items if item.is_copy], records)
        renamed = [copy["source"] for copy in copies if not catalog.records.has(copy["source"], copy["doc_id"])]
        self.summary.unchanged += sum(copy["source"] not in self.held_back for copy in copies) - len(renamed)
        stored = {*renamed, *(record["source"] for record in records)}
        for item in state.items:
            key = item.source.key
            if key in stored and not item.is_copy and self.fails_again(item, rows[key]["error"]):
                if self.is_upgrade_retry(item):
                    self.count_unchanged(item.source)
                    stored.remove(key)
                else:
                    self.summary.outside_gate += 1
        change = catalog.put(records, tables, copies)
        self.summary.count([catalog.records[i.source.key] for i in state.items if i.source.key in stored], tables)
        self.summary.pass_over(kind for item in state.items for kind in item.passed_over)
        run.figures.count(
            tables | {"documents": from_records(SCHEMAS["documents"], [r for r in records if r["source"] in stored])},
            copies=len(renamed),
        )
        run.commit(Change(change.add | reviewed.add, change.remove | reviewed.remove))
        cache.forget(state.work_dir, [item.doc_id for item in state.live() if item.doc_id])

    def end(self) -> str:
        records = self.catalog.records
        superseded = self.listing.superseded({key: records[key]["doc_id"] for key in self.keys() if is_web(key)})
        if gone := [*self.doomed, *superseded, *self.overwritten]:
            self.run.commit(self.catalog.forget(gone))
        forget_orphans(self.run, self.catalog)
        return close_run(self.run, self.judged)

    def _marking_copies(self, items: Iterable[Item]) -> Iterator[Item]:
        """A copy is an item whose bytes the lake will hold by the time that it is published."""
        catalog = self.catalog
        names = Counter(catalog.records.doc_ids())
        parsed: set[str] = set()
        for item in items:
            if item.doc_id and names[item.doc_id] > 0:
                item.is_copy = item.doc_id in parsed or not self.is_due(catalog.by_id(item.doc_id))
            if item.doc_id and not item.is_copy:
                parsed.add(item.doc_id)
                warm_up()
            if record := catalog.records.get(item.source.key):
                names[record["doc_id"]] -= 1
            names[item.doc_id] += 1
            yield item

    def _stores(self, item: Item, rows: dict[str, Row]) -> bool:
        """Whether what was read replaces what the lake has. If the lake has better, the item becomes a copy of that."""
        row = rows[item.source.key]
        if row["status"] != "failed":
            if item.outage:
                self.report_kept(item, item.outage)
            return True
        if self.keeps(item, row["error"], row["needs"]):
            self._unstored[item.doc_id] = row
            return False
        known = self._stored(item.doc_id)
        if known and known["status"] != "failed" and is_passing_failure(row["error"], row["needs"], same_bytes=True):
            item.is_copy = True
        return not item.is_copy

    def _copies(self, items: list[Item], records: list[Row]) -> list[Row]:
        """The new names for bytes that the lake has. A copy of a failure that was not stored joins `records`."""
        fresh = {record["doc_id"]: record for record in records}
        copies = []
        for item in items:
            stored = fresh.get(item.doc_id) or self._stored(item.doc_id)
            original = stored or self._unstored[item.doc_id]
            if original["status"] == "failed" and self.keeps(item, original["error"], original["needs"]):
                continue
            if item.outage and self.catalog.records.has(item.source.key, item.doc_id):
                self.report_kept(item, item.outage)
            if stored:
                copies.append(self._as_copy(item))
            else:
                records.append(fresh.setdefault(item.doc_id, {**original, **item.names()}))
        return copies

    def _as_copy(self, item: Item) -> Row:
        catalog, source = self.catalog, item.source.key
        found_by = catalog.records[source]["source_run_id"] if catalog.records.has(source, item.doc_id) else self.run_id
        return item.names() | {"source_run_id": found_by}

    def _stored(self, doc_id: str | None) -> Record | None:
        return self.catalog.by_id(doc_id) if doc_id and self.catalog.holds(doc_id) else None
