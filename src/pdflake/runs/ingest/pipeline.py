"""Ingest: the main job, as a pipeline."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.engine.page.ocr import cache
from pdflake.expectations.running import warm_up
from pdflake.lake.names.catalog import Catalog
from pdflake.lake.names.erasure import FORGOTTEN
from pdflake.lake.names.versions import content_hashes
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.closing import close_run
from pdflake.runs.executors.batch import Attached, Batch, Item, State
from pdflake.runs.incremental import IncrementalPipeline
from pdflake.runs.ingest.stages import clean, extract, ocr, triage, validate
from pdflake.runs.loop import publish
from pdflake.runs.plan import Record, is_passing_failure
from pdflake.runs.review.publishing import apply_reviews
from pdflake.runs.review.revising import Rows
from pdflake.runs.summary import RunSummary
from pdflake.sources.source import Source

Row = dict[str, Any]


class Ingest(IncrementalPipeline[RunSummary]):
    command = "ingest"
    stages = (triage, extract, ocr, clean, validate, publish)

    def load(self, lake: Lake) -> None:
        self.index = self.catalog = Catalog(lake)

    def as_document(self, row: Record) -> Record:
        return row

    def is_current(self, source: Source) -> bool:
        manifest = (self.record(source.key) or {}).get("manifest")
        if manifest and not (source.extra or isinstance(source, Attached)):
            source.extra = json.loads(manifest)  # a file keeps its manifest's columns when it is named in another way
        return manifest == source.manifest and super().is_current(source)

    def begin(self) -> RunSummary:
        self.run.catalog = self.catalog
        self._unstored: dict[str | None, Row] = {}  # by doc_id, the failures that gave way to earlier content
        return self.run.summary

    def commit(self, batch: Batch, state: State) -> None:
        run, catalog = self.run, self.catalog
        run.commit_reviews()
        items, tables = self._without_forgotten(state.items, _with_hashes(batch.staged()))
        tables, reviewed, withheld = apply_reviews(run.lake, tables, [item.names() for item in items], self.settings)
        rows = {row["source"]: row | self.provenance.columns for row in tables.pop("documents").to_pylist()}
        records = [rows[item.source.key] for item in items if not item.is_copy and self._stores(item, rows)]
        copies = self._copies([item for item in items if item.is_copy], records)
        renamed = [copy["source"] for copy in copies if not catalog.records.has(copy["source"], copy["doc_id"])]
        self.summary.unchanged += sum(copy["source"] not in self.held_back for copy in copies) - len(renamed)
        stored = {*renamed, *(record["source"] for record in records)}
        read = [item for item in items if item.source.key in stored and not item.is_copy]
        stored -= {item.source.key for item in read if self.is_old_failure(item, rows[item.source.key]["error"])}
        change = catalog.put(records, tables, copies)
        names = [catalog.records[item.source.key] for item in items if item.source.key in stored]
        self.summary.count(names, tables, withheld)
        if failed := [{**name, "run_id": self.run_id} for name in names if name["status"] == "failed"]:
            change.add["failures"] = from_records(SCHEMAS["failures"], failed)
        self.summary.pass_over(kind for item in items for kind in item.passed_over)
        counted = from_records(SCHEMAS["documents"], [record for record in records if record["source"] in stored])
        run.figures.count(tables | {"documents": counted}, copies=len(renamed))
        run.commit(Change(change.add | reviewed.add, change.remove | reviewed.remove))
        cache.forget(state.work_dir, [item.doc_id for item in state.live() if item.doc_id])

    def end(self) -> str:
        self.remove(self.doomed)
        self.run.propagate_reviews()
        return close_run(self.run, self.judged)

    def prepare(self, items: Iterable[Item]) -> Iterator[Item]:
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

    def _without_forgotten(self, items: list[Item], staged: Rows) -> tuple[list[Item], Rows]:
        """A forgotten file that has been saved again is known only once it is read. Its new bytes are barred too."""
        run = self.run
        if not run.forgotten:
            return items, staged
        read = staged["documents"].filter(pc.field("content_hash").is_valid()).to_pylist()
        barred = run.lake.read(FORGOTTEN, content_hash={record["content_hash"] for record in read}).to_pylist()
        groups = {row["content_hash"]: row["group_id"] for row in barred}
        # What the lake has already was not erased with it, and so stays.
        again = [row for row in read if row["content_hash"] in groups and not self.catalog.holds(row["doc_id"])]
        if again:
            run.bar([record | {"group_id": groups[record["content_hash"]]} for record in again])
            is_kept = ~pc.field("doc_id").isin([record["doc_id"] for record in again])
            staged = {
                name: rows.filter(is_kept) if "doc_id" in rows.schema.names else rows for name, rows in staged.items()
            }
        return list(filter(self.is_allowed, items)), staged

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


def _with_hashes(staged: Rows) -> Rows:
    documents = staged["documents"]
    hashes = content_hashes(documents.filter(pc.field("status") != "failed").to_pylist(), staged)
    column = pa.array(map(hashes.get, documents["doc_id"].to_pylist()), pa.string())
    place = documents.schema.get_field_index("content_hash")
    return staged | {"documents": documents.set_column(place, "content_hash", column)}
