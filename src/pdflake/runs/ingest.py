"""Ingest: the main job, as a pipeline."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pdflake.executors.batch import Batch, Item, State
from pdflake.expectations.running import warm_up
from pdflake.lake.writing import Change
from pdflake.ocr import cache
from pdflake.review.settling import keep_reviews
from pdflake.runs.attachments import forget_orphans, generations
from pdflake.runs.closing import close_run
from pdflake.runs.incremental import IncrementalPipeline
from pdflake.runs.loop import publish
from pdflake.runs.plan import is_due
from pdflake.runs.stages import clean, extract, ocr, triage, validate
from pdflake.runs.summary import RunSummary
from pdflake.sources.discover import is_gone
from pdflake.sources.source import Source


class Ingest(IncrementalPipeline[RunSummary]):
    command = "ingest"
    stages = (triage, extract, ocr, clean, validate, publish)

    def begin(self) -> RunSummary:
        return self.run.summary

    def plan(self) -> Iterator[Iterable[Item]]:
        for sources in generations(self.run, self.sources):
            yield self._marking_copies(self.changed(sources))

    def is_current(self, source: Source) -> bool:
        record = self.run.catalog.records.get(source.key)
        return bool(record and record["stamp"] == source.stamp and not is_due(record, self.settings))

    def has_failed(self, source: Source) -> bool:
        return self.run.catalog.records[source.key]["status"] == "failed"

    def commit(self, batch: Batch, state: State) -> None:
        self.run.settle_reviews()
        catalog = self.run.catalog
        tables, reviewed = keep_reviews(self.run.lake, batch.staged(), self.run_id, self.settings)
        copies = [self._as_copy(item) for item in state.items if item.is_copy]
        touched = {copy["source"] for copy in copies if catalog.has(copy["source"], copy["doc_id"])}
        self.run.figures.count(tables, copies=len(copies) - len(touched))
        change = catalog.put(tables.pop("documents").to_pylist(), tables, copies)

        sources = [item.source.key for item in state.items]
        self.summary.unchanged += len(touched)
        self.summary.count([catalog.records[source] for source in sources if source not in touched], tables)
        self.run.commit(Change(change.add | reviewed.add, change.remove | reviewed.remove))
        cache.forget(state.work_dir, [item.doc_id for item in state.live() if item.doc_id])

    def end(self) -> str:
        if self.settings.prune:
            self._prune()
        forget_orphans(self.run)
        return close_run(self.run)

    def _as_copy(self, item: Item) -> dict[str, str | None]:
        catalog, source = self.run.catalog, item.source.key
        found_by = catalog.records[source]["source_run_id"] if catalog.has(source, item.doc_id) else self.run_id
        return item.names() | {"source_run_id": found_by}

    def _marking_copies(self, items: Iterable[Item]) -> Iterator[Item]:
        """A copy is an item whose bytes the lake will hold by the time that it is published."""
        catalog = self.run.catalog
        ids = {source: record["doc_id"] for source, record in catalog.records.items()}
        names = Counter(ids.values())
        parsed: set[str] = set()
        for item in items:
            if item.doc_id and names[item.doc_id] > 0:
                item.is_copy = item.doc_id in parsed or not is_due(catalog.by_id(item.doc_id), self.settings)
            if item.doc_id and not item.is_copy:
                parsed.add(item.doc_id)
                warm_up()
            if item.source.key in ids:
                names[ids[item.source.key]] -= 1
            names[item.doc_id] += 1
            yield item

    def _prune(self) -> None:
        present, records = {source.key for source in self.sources if source.stamp}, self.run.catalog.records
        gone = [key for key, row in records.items() if not (row["parent_id"] or key in present) and is_gone(key)]
        self.summary.pruned = len(gone)
        self.run.commit(self.run.catalog.forget(gone))
