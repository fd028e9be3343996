"""What a harvest stores, in place of what the file gives, for a document that people have rejected or corrected."""

from collections.abc import Sequence

from pdflake.core.settings import Settings
from pdflake.lake.lookup import Lookup
from pdflake.lake.names.versions import VERSIONS, content_hashes, departures, read_names
from pdflake.lake.reviews import RAISED, Row, is_withheld, read_withheld, stored_content
from pdflake.lake.schemas import CONTENT, SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.executors.batch import Attached
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.harvest.in_worker import read_whole
from pdflake.runs.harvest.ledger import Ledger
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.stages import HarvestItem
from pdflake.runs.ingest.attachments import INSIDE
from pdflake.runs.review.carrying import History, histories_on_arrival, reviewed_documents
from pdflake.runs.review.harvests import REJECTED, harvested
from pdflake.runs.review.publishing import replayed
from pdflake.runs.run import RunContext

WHOLE_SECONDS_A_BYTE = 2e-3  # two minutes for a scanned page, which is 60 kB at the least
CHANGED = RAISED["changed"][2]


def apply_reviews(run: RunContext, ledger: Ledger, items: Sequence[HarvestItem]) -> None:
    """Set the outcomes of those of the items that people have changed."""
    lake, recipe, settings = run.lake, ledger.recipe, run.settings
    if not (items and (reviewed := reviewed_documents(lake))):
        return
    withheld = read_withheld(lake)
    documents = lake.read("documents", doc_id={item.doc_id or "" for item in items}).to_pylist()
    held = {row["doc_id"]: row for row in documents if row["status"] != "failed"}
    corrected = set(lake.read("corrections", ["doc_id"], doc_id=held, state=["applied"])["doc_id"].to_pylist())
    _note_replaced(run, ledger, items, reviewed)
    latest = {name["source"]: name["doc_id"] for name in read_names(lake, source={item.source.key for item in items})}
    lookup, unknown = Lookup(lake), []
    for item in items:
        doc_id = item.doc_id or ""
        if doc_id in withheld:
            item.outcome = Outcome("rejected", REJECTED)
        elif doc_id in corrected:
            item.outcome = harvested(held[doc_id], stored_content(lookup, held[doc_id]), recipe, settings)
        elif doc_id in held:
            continue
        elif _is_in_rejected(item, ledger):
            item.outcome = Outcome("rejected", REJECTED, needs="retry")
        elif {doc_id, latest.get(item.source.key)} & reviewed:
            unknown.append(item)
    _review_unknown(lake, unknown, recipe, settings)


def _is_in_rejected(item: HarvestItem, ledger: Ledger) -> bool:
    parent = item.source.key.rpartition(INSIDE)[0]
    return isinstance(item.source, Attached) and ledger.records[parent]["outcome"] == "rejected"


def _note_replaced(run: RunContext, ledger: Ledger, items: Sequence[HarvestItem], reviewed: set[str]) -> None:
    """The harvest is about to lose its only record that a reviewed document had a name that was never ingested."""
    earlier = [record for item in items if (record := ledger.records.get(item.source.key))]
    leaving = {item.source.key for item in items if not ledger.records.has(item.source.key, item.doc_id)}
    if earlier := [record for record in earlier if record["doc_id"] in reviewed and record["source"] in leaving]:
        hashes = {n["doc_id"]: n["content_hash"] for n in read_names(run.lake, doc_id={r["doc_id"] for r in earlier})}
        ingested = set(run.lake.read("documents", ["source"], source=leaving)["source"].to_pylist())
        rows = [row | {"content_hash": hashes.get(row["doc_id"])} for row in earlier if row["source"] not in ingested]
        run.commit(Change({VERSIONS: departures(rows)}))


def _review_unknown(lake: Lake, items: Sequence[HarvestItem], recipe: Recipe, settings: Settings) -> None:
    """The lake has no rows of these, as when they were pruned or saved again, so they are read as an ingest would.

    Until one has, a reviewer may still act on the earlier version, so each harvest reads them again.
    """
    for item in items:
        record: Row = {"page_count": 0, "needs": None}
        rows = {name: SCHEMAS[name].empty_table() for name in (*CONTENT, "checks")}
        if item.result().kind != "unpacked":
            job = Job(item, read_whole, (item.path, settings), (item.size or 0) * WHOLE_SECONDS_A_BYTE)
            if not (results := run_jobs([job], settings)):
                continue
            record, found = results[0][1]
            rows |= found
        record |= item.names() | {"run_id": ""}
        record["content_hash"] = content_hashes([record], rows)[record["doc_id"]]
        history = histories_on_arrival(lake, [record]).get(record["doc_id"], History())
        if is_withheld(history.flags):
            item.outcome = Outcome("rejected", REJECTED, needs="retry")
        elif history.standing_corrections:
            item.outcome = harvested(record, replayed(record, rows, history, settings)[0], recipe, settings)
            item.outcome.needs = "retry"
            if any(review["verdict"] == "changed" for review in history.reviews):
                item.outcome.detail = "; ".join(filter(None, [item.outcome.detail, CHANGED]))
