"""Keeping harvested rows in step with reviews: a rejected document has none, and a corrected one's are corrected."""

import json
from collections.abc import Collection, Mapping

import pyarrow as pa

from pdflake.core.settings import Settings
from pdflake.lake.documents import document_from_rows
from pdflake.lake.lookup import Lookup
from pdflake.lake.reviews import Row, is_rejected, open_flags, place_of, read_reviews
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS, recipe_table
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.harvest.document import harvest_pages
from pdflake.runs.harvest.expectations import judge_outcomes
from pdflake.runs.harvest.ledger import HARVESTS, Ledger
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.pages.stored import StoredPages, kept_recipe
from pdflake.runs.harvest.recipe import Recipe

REJECTED = "the document was rejected in review"
NAME_COLUMNS = ("doc_id", "source", "file_name", "stamp", "seconds")


def withdraw(lake: Lake, doc_id: str, change: Change) -> None:
    """Add to `change` the removal of the document's harvested rows."""
    for record in lake.read(HARVESTS, doc_id=[doc_id]).to_pylist():
        _without_rows(record | {"outcome": "rejected", "detail": REJECTED}, change)


def redo(lake: Lake, document: Row, rows: Mapping[str, pa.Table], settings: Settings, change: Change) -> None:
    """Add to `change` each recipe's rows, read again from the document's `rows`."""
    for record in lake.read(HARVESTS, doc_id=[document["doc_id"]]).to_pylist():
        if not (recipe := kept_recipe(lake, record["recipe"], record["recipe_hash"])):
            detail = "the document has been reviewed since; the next harvest reads it again"
            _without_rows(record | {"outcome": "pending", "detail": detail, "needs": "retry"}, change)
            continue
        ledger = Ledger(lake, recipe)
        ledger.begin([])
        names, listed = {column: record[column] for column in NAME_COLUMNS}, json.loads(record["manifest"] or "{}")
        result = ledger.put([(names, listed, _harvested(document, rows, recipe, settings))], record["run_id"])
        _merge(change, record, result.add)


def reviewed_outcomes(lake: Lake, recipe: Recipe, doc_ids: Collection[str], settings: Settings) -> dict[str, Outcome]:
    """What a harvest stores, in place of what the file gives, for those of these documents that people have changed."""
    corrections = lake.read("corrections", ["doc_id"], doc_id=doc_ids, state=["applied"])
    documents = lake.read("documents", doc_id=set(corrections["doc_id"].to_pylist())) if len(corrections) else None
    lookup, outcomes = Lookup(lake), {}
    for row in documents.to_pylist() if documents else ():
        if row["status"] != "failed":
            rows = {name: lookup.rows(place_of(name, row["status"]), [row["doc_id"]]) for name in CONTENT}
            outcomes[row["doc_id"]] = _harvested(row, rows, recipe, settings)
    flags = open_flags([], read_reviews(lake, doc_ids))
    return outcomes | {doc_id: Outcome("rejected", REJECTED) for doc_id in flags if is_rejected(flags[doc_id])}


def _harvested(document: Row, rows: Mapping[str, pa.Table], recipe: Recipe, settings: Settings) -> Outcome:
    pages = StoredPages(document_from_rows(document["doc_id"], document["page_count"], rows), settings)
    outcome = harvest_pages(pages, recipe)
    judge_outcomes(recipe, [outcome])
    return outcome


def _without_rows(record: Row, change: Change) -> None:
    _merge(change, record, {HARVESTS: from_records(SCHEMAS[HARVESTS], [record | {"n_rows": 0}])})


def _merge(change: Change, record: Row, rows: Mapping[str, pa.Table]) -> None:
    """A document may have several names, and each of them several recipes."""
    for table in (HARVESTS, recipe_table(record["recipe"])):
        change.remove[table] = "doc_id", [record["doc_id"]]
    for table, added in rows.items():
        change.add[table] = pa.concat_tables([change.add[table], added]) if table in change.add else added
