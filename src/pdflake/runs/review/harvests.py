"""Keeping harvested rows in step with reviews: a rejected document has none, and a corrected one's are corrected."""

import json
from collections.abc import Collection, Mapping

import pyarrow as pa

from pdflake.core.settings import Settings
from pdflake.lake.documents import document_from_rows
from pdflake.lake.reviews import Row
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS, recipe_table
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.harvest.document import harvest_pages
from pdflake.runs.harvest.expectations import judge_outcomes
from pdflake.runs.harvest.ledger import HARVESTS, RowMaker
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.pages.stored import StoredPages, kept_recipe
from pdflake.runs.harvest.recipe import Recipe

REJECTED = "the document was rejected in review"
PENDING = {
    "outcome": "pending",
    "detail": "the document has been reviewed since; the next harvest reads it again",
    "needs": "retry",
}


class HarvestUpdates:
    """Each method adds to a Change what becomes of some documents' rows, under every name and recipe, and gives it."""

    def __init__(self, lake: Lake, settings: Settings) -> None:
        self._lake, self._settings = lake, settings
        self._makers: dict[tuple[str, str], RowMaker | None] = {}

    def erase(self, doc_ids: Collection[str], change: Change) -> Change:
        for record in self._records(doc_ids):
            _replace(change, record, {})
        return change

    def withdraw(self, doc_ids: Collection[str], change: Change) -> Change:
        for record in self._records(doc_ids):
            _without_rows(change, record | {"outcome": "rejected", "detail": REJECTED})
        return change

    def redo(self, document: Row, rows: Mapping[str, pa.Table], change: Change) -> Change:
        """Each recipe reads the document again, from its `rows`."""
        for record in self._records([document["doc_id"]]):
            if maker := self._maker(record["recipe"], record["recipe_hash"]):
                outcome = harvested(document, rows, maker.recipe, self._settings)
                result = record, json.loads(record["manifest"] or "{}"), outcome
                _replace(change, record, maker.tables([result], record["run_id"]))
            else:
                _without_rows(change, record | PENDING)
        return change

    def defer_newer(self, sources: Collection[str], change: Change) -> Change:
        """A harvest may have read newer bytes at these sources than any ingest. The next one must look again."""
        doc_ids = set(self._lake.read(HARVESTS, ["doc_id"], source=sources)["doc_id"].drop_null().to_pylist())
        doc_ids -= set(self._lake.read("documents", ["doc_id"], doc_id=doc_ids)["doc_id"].to_pylist())
        for record in self._records(doc_ids):
            _without_rows(change, record | PENDING)
        return change

    def _records(self, doc_ids: Collection[str]) -> list[Row]:
        return list(self._lake.read(HARVESTS, doc_id=doc_ids).to_pylist()) if doc_ids else []

    def _maker(self, name: str, fingerprint: str) -> RowMaker | None:
        if (name, fingerprint) not in self._makers:
            recipe = kept_recipe(self._lake, name, fingerprint)
            self._makers[name, fingerprint] = maker = RowMaker(self._lake, recipe) if recipe else None
            if maker and self._lake.parts(maker.table):  # only a harvest changes the table's columns
                maker.schema = self._lake.dataset(maker.table).schema
        return self._makers[name, fingerprint]


def harvested(document: Row, rows: Mapping[str, pa.Table], recipe: Recipe, settings: Settings) -> Outcome:
    """What the recipe finds in a document's rows."""
    if not document["page_count"]:
        return Outcome("unpacked")
    pages = StoredPages(document_from_rows(document["doc_id"], document["page_count"], rows), settings)
    outcome = harvest_pages(pages, recipe)
    judge_outcomes(recipe, [outcome])
    return outcome


def _without_rows(change: Change, record: Row) -> None:
    _replace(change, record, {HARVESTS: from_records(SCHEMAS[HARVESTS], [record | {"n_rows": 0}])})


def _replace(change: Change, record: Row, rows: Mapping[str, pa.Table]) -> None:
    for table in (HARVESTS, recipe_table(record["recipe"])):
        _, doc_ids = change.remove.setdefault(table, ("doc_id", set()))
        assert isinstance(doc_ids, set)
        doc_ids.add(record["doc_id"])
    for table, added in rows.items():
        change.add[table] = pa.concat_tables([change.add[table], added]) if table in change.add else added
