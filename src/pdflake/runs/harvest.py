"""Harvest: one table out of every document, as a pipeline."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from pdflake.errors import UsageError
from pdflake.executors.batch import Batch, Item, State
from pdflake.expectations.recipe import check_expectations
from pdflake.export.spreadsheets import write_csv
from pdflake.harvest.ledger import Ledger, as_json
from pdflake.harvest.recipe import Recipe, load_recipe
from pdflake.harvest.stored import keep_recipe
from pdflake.review.harvests import reviewed_outcomes
from pdflake.runs.harvest_stages import HarvestItem, find_table, find_table_by_ocr, harvest_items, validate_rows
from pdflake.runs.harvest_summary import HarvestSummary, group_misses, report
from pdflake.runs.incremental import IncrementalPipeline
from pdflake.runs.loop import Names, as_list, publish
from pdflake.runs.plan import is_due
from pdflake.settings import Settings
from pdflake.sources.discover import is_gone, one_file
from pdflake.sources.source import Source


class Harvest(IncrementalPipeline[HarvestSummary]):
    command = "harvest"
    stages = (find_table, find_table_by_ocr, validate_rows, publish)

    def __init__(self, recipe: str | Path, names: Names, settings: Settings, csv: str | Path | None = None) -> None:
        self.recipe, self.csv = checked_recipe(recipe), Path(csv).expanduser() if csv else None
        super().__init__(names, settings)
        _check_csv(self.csv, as_list(names))

    def begin(self) -> HarvestSummary:
        run = self.run
        self.ledger = Ledger(run.lake, self.recipe)
        summary = HarvestSummary(run.run_id, run.summary.lake, recipe=self.recipe.name)
        keep_recipe(run.lake, self.recipe)
        run.commit(self.ledger.begin(column for source in self.sources for column in source.extra))
        if self.settings.prune:
            named = {source.key for source in self.sources}
            gone = [source for source in self.ledger.records if source not in named and is_gone(source)]
            summary.pruned = len(gone)
            run.commit(self.ledger.forget(gone))
        self.sources += self._left_pending()
        return summary

    def plan(self) -> Iterator[Iterable[Item]]:
        yield map(self._with_recipe, self.changed(self.sources))

    def is_current(self, source: Source) -> bool:
        return self._holds(source, "stamp", source.stamp)

    def has_failed(self, source: Source) -> bool:
        return self.ledger.records[source.key]["outcome"] != "found"

    def commit(self, batch: Batch, state: State) -> None:
        self.run.settle_reviews()
        summary, results, touched = self.summary, [], {}
        doc_ids = [item.doc_id for item in state.live() if item.doc_id]
        reviewed = reviewed_outcomes(self.run.lake, self.recipe, doc_ids, self.settings)
        for item in harvest_items(state.items):
            if item.is_copy:
                self.count_unchanged(item.source)
                if self.ledger.records[item.source.key]["stamp"] != item.source.stamp:
                    touched[item.source.key] = item.source.stamp
                continue
            outcome = reviewed.get(item.doc_id or "") or item.result()
            self.run.figures.add("outcome", [outcome.kind])
            results.append((item.names() | {"seconds": round(item.seconds, 3)}, item.source.extra, outcome))
            summary.outcomes[outcome.kind] += 1
            summary.documents["ok" if outcome.rows else "failed"] += 1
            summary.tables += bool(outcome.rows)
            summary.pages["read"] = summary.pages.get("read", 0) + len(outcome.pages_read)
        if touched:
            self.run.commit(self.ledger.restamp(touched))
        if results:
            self.run.commit(self.ledger.put(results, state.run_id))

    def end(self) -> str:
        summary, records = self.summary, self.ledger.records
        summary.rows = sum(record["n_rows"] or 0 for record in records.values())
        summary.misses = group_misses(records[source.key] for source in self.sources if source.key in records)
        # A document without the section or the table may simply not have one, so those alone do not fail a run.
        read, limit = sum(summary.outcomes.values()), self.settings.checks.max_bad_share
        bad = sum(summary.outcomes[kind] for kind in ("column_missing", "bad_value", "failed"))
        if bad > limit * read:
            summary.gate_failure = f"{bad} of {read} documents failed or did not fit, above the limit of {limit:.0%}"
        if self.csv:
            draft = self.csv.with_name(f".{self.csv.name}.part")
            write_csv(draft, self.ledger.csv_rows([source.key for source in self.sources]))
            summary.csv = str(draft.replace(self.csv))
        return report(summary)

    def _left_pending(self) -> list[Source]:
        """The files of earlier runs whose rows went when the recipe changed."""
        named, left = {source.key for source in self.sources}, []
        for key, record in self.ledger.records.items():
            if record["outcome"] == "pending" and key not in named:
                source = one_file(key, Path())
                source.uri, source.name, source.extra = key, record["file_name"], json.loads(record["manifest"] or "{}")
                left.append(source)
        return left

    def _with_recipe(self, item: Item) -> HarvestItem:
        item.is_copy = bool(item.doc_id) and self._holds(item.source, "doc_id", item.doc_id)
        return HarvestItem(**vars(item), recipe=self.recipe)

    def _holds(self, source: Source, column: str, value: str | None) -> bool:
        """Whether the lake is up to date for the source, judging the file by this column."""
        record = self.ledger.records.get(source.key)
        if not record or record[column] != value or record["manifest"] != as_json(source.extra):
            return False
        return not is_due(record | {"status": "ok" if record["outcome"] == "found" else "failed"}, self.settings)


def checked_recipe(name: str | Path) -> Recipe:
    recipe = load_recipe(name)
    check_expectations(recipe)
    return recipe


def _check_csv(csv: Path | None, names: Iterable[str | Path]) -> None:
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
