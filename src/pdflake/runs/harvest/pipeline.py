"""Harvest: one table out of every document, as a pipeline."""

import json
from collections.abc import Iterable
from pathlib import Path

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.file_types import CONTAINER_SUFFIXES, extension
from pdflake.core.settings import Settings
from pdflake.export.spreadsheets import write_csv
from pdflake.lake.store import Lake
from pdflake.runs.executors.batch import Batch, Item, State
from pdflake.runs.harvest.expectations import check_expectations
from pdflake.runs.harvest.ledger import Ledger, as_json
from pdflake.runs.harvest.pages.stored import keep_recipe
from pdflake.runs.harvest.recipe import Recipe, load_recipe
from pdflake.runs.harvest.reviewed import apply_reviews
from pdflake.runs.harvest.stages import HarvestItem, find_table, find_table_by_ocr, harvest_items, validate_rows
from pdflake.runs.harvest.summary import HarvestSummary, group_misses, report
from pdflake.runs.incremental import IncrementalPipeline
from pdflake.runs.loop import Names, as_list, publish
from pdflake.runs.plan import Record, identify
from pdflake.sources.discover import one_file
from pdflake.sources.folders import is_mounted
from pdflake.sources.listing import is_gone
from pdflake.sources.source import Source

# Each outcome as a status of `documents`. Any other is a miss.
STATUSES = {"found": "ok", "unpacked": "ok", "failed": "failed"}


class Harvest(IncrementalPipeline[HarvestSummary]):
    command = "harvest"
    stages = (find_table, find_table_by_ocr, validate_rows, publish)

    def __init__(self, recipe: str | Path, names: Names, settings: Settings, csv: str | Path | None = None) -> None:
        self.recipe, self.csv = checked_recipe(recipe), Path(csv).expanduser() if csv else None
        self._fingerprint = self.recipe.fingerprint
        super().__init__(names, settings)
        _check_csv(self.csv, as_list(names))

    def load(self, lake: Lake) -> None:
        self.index = self.ledger = Ledger(lake, self.recipe)

    def as_document(self, row: Record) -> Record:
        # A release that stored no size failed on every archive and e-mail that was named to it.
        was_unknown = row["size"] is None and row["doc_id"] and extension(row["file_name"]) in CONTAINER_SUFFIXES
        is_pending = row["outcome"] == "pending" or row["recipe_hash"] != self._fingerprint or was_unknown
        status = "failed" if is_pending else STATUSES.get(row["outcome"], "missed")
        return {**row, "status": status, "error": row["detail"], "needs": "retry" if is_pending else row["needs"]}

    def is_current(self, source: Source) -> bool:
        return super().is_current(source) and self._is_listed_alike(source)

    def begin(self) -> HarvestSummary:
        run = self.run
        self._require_reachable(set(map(self.outermost, self.ledger.outdated())) - set(self.doomed))
        keep_recipe(run.lake, self.recipe)
        run.commit(self.ledger.begin(column for source in self.sources for column in source.extra))
        if self.doomed:
            run.commit(self.ledger.forget(self.doomed))
        self.sources = self.sources + self._left_pending()
        return HarvestSummary(run.run_id, run.summary.lake, recipe=self.recipe.name)

    def prepare(self, items: Iterable[Item]) -> Iterable[Item]:
        return map(self._with_recipe, items)

    def commit(self, batch: Batch, state: State) -> None:
        self.run.commit_reviews()
        apply_reviews(self.run, self.ledger, harvest_items(state.live()))
        results, touched = [], {}
        for item in harvest_items(state.items):
            if self.keeps(item, item.error, item.needs):
                continue
            if item.outage:
                self.report_kept(item, item.outage)
            elif item.is_copy:
                self.count_unchanged(item.source)
                if self.ledger.records[item.source.key]["stamp"] != item.source.stamp:
                    touched[item.source.key] = item.names()
            if item.is_copy:
                continue
            if not self.is_old_failure(item, item.error):
                self._count(item)
            measures = {"seconds": round(item.seconds, 3), "size": item.size, "attachments": item.attachments}
            results.append((item.names() | self.provenance.columns | measures, item.source.extra, item.result()))
        if touched:
            self.run.commit(self.ledger.restamp(touched))
        if results:
            self.run.commit(self.ledger.put(results, state.run_id))

    def end(self) -> str:
        self.remove()
        summary = self.summary
        summary.rows = sum(record["n_rows"] or 0 for record in self.ledger.records.values())
        summary.misses = group_misses(dict(record) for _, record in self.records())
        # A document without the section or the table may simply not have one, so those alone do not fail a run.
        judged, limit = self.judged or summary, self.settings.checks.max_bad_share
        bad = sum(judged.outcomes[kind] for kind in ("column_missing", "bad_value", "ambiguous", "failed"))
        if share := judged.over_gate(bad, sum(judged.outcomes.values()), limit):
            summary.gate_failure = f"{share} documents failed or did not fit, above the limit of {limit:.0%}"
        if self.csv:
            draft = self.csv.with_name(f".{self.csv.name}.part")
            write_csv(draft, self.ledger.csv_rows([source.key for source in self.sources], self.outermost))
            summary.csv = str(draft.replace(self.csv))
        return report(summary)

    def _count(self, item: HarvestItem) -> None:
        summary, outcome = self.summary, item.result()
        summary.pass_over(item.passed_over)
        if outcome.kind == "unpacked":
            summary.files -= 1  # its members are counted in its place
            return
        self.run.figures.add("outcome", [outcome.kind])
        summary.outcomes[outcome.kind] += 1
        summary.documents["ok" if outcome.rows else "failed"] += 1
        summary.tables += bool(outcome.rows)
        summary.pages["read"] = summary.pages.get("read", 0) + len(outcome.pages_read)

    def _require_reachable(self, keys: set[str]) -> None:
        """A changed recipe empties its table, so it waits while any of the rows could not be read again."""
        if not keys or self.settings.force_prune:
            return
        named = {source.key: source for source in self.sources if source.key in keys}
        # A file that is no longer named, and has gone from a folder that is still there, is no outage.
        others = [self._source(key) for key in sorted(keys - named.keys()) if not (is_gone(key) and is_mounted(key))]
        for item in identify([*named.values(), *others], self.work_dir, self.settings):
            if item.needs == "retry":
                raise TransientError(
                    f"the recipe {self.recipe.name} has changed, but {item.source.name} cannot be read again: "
                    f"{item.error}. Its table was left as it is; --force-prune goes on without such files' rows"
                )

    def _left_pending(self) -> list[Source]:
        """The files of earlier runs whose rows went when the recipe changed."""
        named, records = {source.key for source in self.sources}, self.ledger.records
        keys = dict.fromkeys(self.outermost(key) for key, record in records.items() if record["outcome"] == "pending")
        return [self._source(key) for key in keys if key not in named and key in records]

    def _source(self, key: str) -> Source:
        source, record = one_file(key, Path()), self.ledger.records[key]
        source.uri, source.name, source.extra = key, record["file_name"], json.loads(record["manifest"] or "{}")
        return source

    def _with_recipe(self, item: Item) -> HarvestItem:
        record = self.record(item.source.key)
        if record and item.doc_id and item.doc_id == record["doc_id"]:
            item.is_copy = self._is_listed_alike(item.source) and not self.is_due(record)
        return HarvestItem(**vars(item), recipe=self.recipe)

    def _is_listed_alike(self, source: Source) -> bool:
        """Whether its row of the manifest is the one that the lake has."""
        return self.ledger.records[source.key]["manifest"] == as_json(source.extra)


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
