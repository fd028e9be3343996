"""Bringing the rest of a lake into line with its verdicts and corrections.

Each step compares what is stored with what should be, so it also finishes what a killed run or an earlier release left.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.settings import Settings
from pdflake.engine.document.corrections.applying import undo
from pdflake.lake.documents import document_from_rows
from pdflake.lake.lookup import Lookup
from pdflake.lake.names.erasure import read_forgotten
from pdflake.lake.names.versions import content_hashes
from pdflake.lake.reviews import (
    CONTAINER_CHECK,
    Row,
    page_groups,
    place_of,
    read_reviews,
    read_withheld,
    restate,
    stored_content,
    with_statuses,
)
from pdflake.lake.rows import content_tables, from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, Writer
from pdflake.runs.harvest.ledger import HARVESTS
from pdflake.runs.review.carrying import reviewed_documents, superseded
from pdflake.runs.review.case import as_corrections
from pdflake.runs.review.containers import container_checks, in_rejected_containers
from pdflake.runs.review.harvests import HarvestUpdates
from pdflake.runs.review.revising import of_documents

# Harvests that have no rows for a review to change.
WITHOUT_ROWS = ("pending", "failed")


def propagate(writer: Writer, settings: Settings) -> list[Row]:
    """Gives the rows of `documents` that were written."""
    lake, written = writer.lake, list[Row]()
    for change in _changes(lake, settings):
        writer.commit(change)
        written += change.add["documents"].to_pylist() if "documents" in change.add else []
    return written


def stored_content_hash(lookup: Lookup, record: Row) -> str:
    """The `content_hash` of a document that a release with no such column read."""
    doc_id, tables = record["doc_id"], ("pages", "blocks", "tables", "cells", "fields")
    rows = {name: lookup.rows(place_of(name, record["status"]), [doc_id]) for name in tables}
    if corrections := as_corrections(lookup.lake.read("corrections", doc_id=[doc_id], state=["applied"]).to_pylist()):
        document = document_from_rows(doc_id, record["page_count"], rows)
        for each in reversed(corrections):
            undo(document, [each], each.correction_id)
        rows["blocks"] = content_tables(document, "").get("blocks", rows["blocks"][:0])
    return content_hashes([record], rows)[doc_id]


def _changes(lake: Lake, settings: Settings) -> Iterator[Change]:
    """Each is committed before the next is worked out."""
    harvests = HarvestUpdates(lake, settings)
    if forgotten := read_forgotten(lake):
        yield harvests.erase(forgotten, Change())
    if reviewed := reviewed_documents(lake):
        documents = _readable(lake.read("documents", doc_id=reviewed))
        yield _with_hashes(lake, documents)
        yield _superseding(lake, set(documents["doc_id"].to_pylist()))
    yield from _of_containers(lake)
    yield from _of_harvests(lake, harvests)


def _with_hashes(lake: Lake, documents: pa.Table) -> Change:
    if not (records := documents.filter(pc.field("content_hash").is_null()).to_pylist()):
        return Change()
    lookup = Lookup(lake)
    hashes = {key: stored_content_hash(lookup, row) for key, row in _by_id(records).items()}
    rows = from_records(SCHEMAS["documents"], [row | {"content_hash": hashes[row["doc_id"]]} for row in records])
    return Change({"documents": rows}, {"documents": ("source", {row["source"] for row in records})})


def _superseding(lake: Lake, held: set[str]) -> Change:
    if not (ids := superseded(lake.read("corrections", ["correction_id", "doc_id", "state"]).to_pylist(), held)):
        return Change()
    rows = [row | {"state": "superseded"} for row in lake.read("corrections", correction_id=ids).to_pylist()]
    return Change({"corrections": from_records(SCHEMAS["corrections"], rows)}, {"corrections": ("correction_id", ids)})


def _of_containers(lake: Lake) -> Iterator[Change]:
    reviews = read_reviews(lake)
    wanted = in_rejected_containers(lake, reviews)
    marked = set(lake.read("checks", ["doc_id"], check=[CONTAINER_CHECK])["doc_id"].to_pylist())
    if wanted == marked:
        return
    documents = _readable(lake.read("documents", doc_id=wanted ^ marked))
    records = _by_id(documents.to_pylist())
    for doc_ids in page_groups({key: record["page_count"] for key, record in records.items()}):
        others = lake.read("checks", doc_id=doc_ids).filter(pc.field("check") != CONTAINER_CHECK)
        checks = pa.concat_tables([others, container_checks(records[key] for key in doc_ids if key in wanted)])
        after = with_statuses(of_documents({"documents": documents}, doc_ids)["documents"], checks, reviews)
        change = restate(lake, {key: records[key]["status"] for key in doc_ids}, after)
        change.add["checks"], change.remove["checks"] = checks, ("doc_id", doc_ids)
        yield change


def _of_harvests(lake: Lake, harvests: HarvestUpdates) -> Iterator[Change]:
    """A withheld document has no rows, and a corrected one's are no older than its reading."""
    withheld = read_withheld(lake)
    corrected = set(lake.read("corrections", ["doc_id"], state=["applied"])["doc_id"].to_pylist())
    columns = "doc_id", "outcome", "harvested_at"
    records = lake.read(HARVESTS, columns, outcome=["rejected"]).to_pylist()
    records += lake.read(HARVESTS, columns, doc_id=withheld | corrected).to_pylist() if withheld or corrected else []
    records = [record for record in records if record["outcome"] not in WITHOUT_ROWS]
    if leaked := {row["doc_id"] for row in records if row["doc_id"] in withheld and row["outcome"] != "rejected"}:
        yield harvests.withdraw(leaked, Change())
    if not (records := [record for record in records if record["doc_id"] not in withheld]):
        return
    documents = _by_id(_readable(lake.read("documents", doc_id={row["doc_id"] for row in records})).to_pylist())
    lookup = Lookup(lake)
    for record in records:
        if (document := documents.get(record["doc_id"])) and _is_outdated(record, document):
            del documents[record["doc_id"]]
            yield harvests.redo(document, stored_content(lookup, document), Change())


def _is_outdated(harvest: Mapping[str, Any], document: Row) -> bool:
    return bool(harvest["outcome"] == "rejected" or harvest["harvested_at"] < document["ingested_at"])


def _readable(documents: pa.Table) -> pa.Table:
    return documents.filter(pc.field("status") != "failed")


def _by_id(records: list[Row]) -> dict[str, Row]:
    return {record["doc_id"]: record for record in records}
