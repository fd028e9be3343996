"""The parts of a harvest that need the lake: choosing the files to read, publishing, and closing."""

import contextlib
import json
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar

from pdflake.errors import UsageError
from pdflake.export.spreadsheets import write_csv
from pdflake.harvest.ledger import Ledger, as_json
from pdflake.harvest.recipe import Recipe
from pdflake.sources.discover import is_gone, one_file
from pdflake.sources.source import Source
from pdflake.tasks.batch import Batch, Item
from pdflake.tasks.harvest_summary import HarvestSummary, group_misses
from pdflake.tasks.harvesting import Errand, errands
from pdflake.tasks.plan import batches, identify, is_due
from pdflake.tasks.run import Run


class HarvestRun:
    _active: ClassVar[dict[str, "HarvestRun"]] = {}

    def __init__(self, run: Run, recipe: Recipe, sources: list[Source]) -> None:
        self.run, self.ledger = run, Ledger(run.lake, recipe)
        run.summary = self.summary = HarvestSummary(run.run_id, run.summary.lake, recipe=recipe.name)
        run.commit(self.ledger.begin(column for source in sources for column in source.extra))
        if run.settings.prune:
            self._prune(sources)
        self.sources = sources + self._left_pending(sources)
        self.summary.files = len(self.sources)

    @classmethod
    @contextlib.contextmanager
    def open(cls, run: Run, recipe: Recipe, sources: list[Source]) -> Iterator["HarvestRun"]:
        cls._active[run.run_id] = harvest = cls(run, recipe, sources)
        try:
            yield harvest
        finally:
            del cls._active[run.run_id]

    @classmethod
    def active(cls, run_id: str) -> "HarvestRun":
        return cls._active[run_id]

    def plan(self) -> Iterator[Batch]:
        run = self.run
        return batches(run, self._errands(identify(self._maybe_changed(), run.work_dir, run.settings)))

    def close(self, csv: Path | None) -> None:
        summary, records = self.summary, self.ledger.records
        summary.rows = sum(record["n_rows"] or 0 for record in records.values())
        summary.misses = group_misses(records[source.key] for source in self.sources if source.key in records)
        # A document without the section or the table may simply not have one, so those alone do not fail a run.
        read, limit = sum(summary.outcomes.values()), self.run.settings.checks.max_bad_share
        bad = sum(summary.outcomes[kind] for kind in ("column_missing", "bad_value", "failed"))
        if bad > limit * read:
            summary.gate_failure = f"{bad} of {read} documents failed or did not fit, above the limit of {limit:.0%}"
        if csv:
            draft = csv.with_name(f".{csv.name}.part")
            write_csv(draft, self.ledger.csv_rows([source.key for source in self.sources]))
            summary.csv = str(draft.replace(csv))

    def _prune(self, sources: list[Source]) -> None:
        named = {source.key for source in sources}
        gone = [source for source in self.ledger.records if source not in named and is_gone(source)]
        self.summary.pruned = len(gone)
        self.run.commit(self.ledger.forget(gone))

    def _left_pending(self, sources: list[Source]) -> list[Source]:
        """The files of earlier runs whose rows went when the recipe changed."""
        named, left = {source.key for source in sources}, []
        for key, record in self.ledger.records.items():
            if record["outcome"] == "pending" and key not in named:
                source = one_file(key, Path())
                source.uri, source.name, source.extra = key, record["file_name"], json.loads(record["manifest"] or "{}")
                left.append(source)
        return left

    def _maybe_changed(self) -> Iterator[Source]:
        for source in self.sources:
            if source.stamp and self._holds(source, "stamp", source.stamp):
                self.count_unchanged(source)
            elif source.modified and 0 <= time.time() - source.modified < self.run.settings.settle:
                self.summary.unsettled += 1
            else:
                yield source

    def _errands(self, items: Iterable[Item]) -> Iterator[Errand]:
        for item in items:
            item.is_copy = bool(item.doc_id) and self._holds(item.source, "doc_id", item.doc_id)
            yield Errand(**vars(item), recipe=self.ledger.recipe)

    def _holds(self, source: Source, column: str, value: str | None) -> bool:
        """Whether the lake is up to date for the source, judging the file by this column."""
        record = self.ledger.records.get(source.key)
        if not record or record[column] != value or record["manifest"] != as_json(source.extra):
            return False
        return not is_due(record | {"status": "ok" if record["outcome"] == "found" else "failed"}, self.run.settings)

    def count_unchanged(self, source: Source) -> None:
        self.summary.unchanged += 1
        self.summary.earlier_failures += self.ledger.records[source.key]["outcome"] != "found"


def publish_rows(batch: Batch) -> None:
    """Runs in the process that holds the lake, one batch at a time."""
    state = batch.state()
    harvest = HarvestRun.active(state.run_id)
    summary, ledger = harvest.summary, harvest.ledger
    results, touched = [], {}
    for item in errands(state.items):
        if item.is_copy:
            harvest.count_unchanged(item.source)
            if ledger.records[item.source.key]["stamp"] != item.source.stamp:
                touched[item.source.key] = item.source.stamp
            continue
        outcome = item.result()
        results.append((item.names() | {"seconds": round(item.seconds, 3)}, item.source.extra, outcome))
        summary.outcomes[outcome.kind] += 1
        summary.documents["ok" if outcome.rows else "failed"] += 1
        summary.tables += bool(outcome.rows)
        summary.pages["read"] = summary.pages.get("read", 0) + len(outcome.pages_read)
    if touched:
        harvest.run.commit(ledger.restamp(touched))
    if results:
        harvest.run.commit(ledger.put(results, state.run_id))
    shutil.rmtree(batch.folder)


def check_csv(csv: Path | None, names: Iterable[str | Path]) -> None:
    """Refuse, before any work, a CSV path that cannot be written or that is one of the inputs."""
    if csv is None:
        return
    if csv.is_dir() or csv.suffix.lower() in (".pdf", ".toml", ".xlsx", ".parquet"):
        raise UsageError(f"{csv}: --csv should name a CSV file")
    if csv.exists() and any(Path(name).expanduser().resolve() == csv.resolve() for name in names):
        raise UsageError(f"{csv}: --csv would overwrite the manifest; choose another name")
    try:
        csv.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{csv}: its folder cannot be made: {error.strerror}") from None
