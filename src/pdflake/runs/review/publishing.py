"""Giving a batch that is about to be published what people have done to its documents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.settings import Settings
from pdflake.engine.document.corrections.applying import replay
from pdflake.engine.document.corrections.correction import Correction
from pdflake.lake.reviews import (
    CHANGE_VERDICTS,
    Row,
    open_flags,
    read_reviews,
    read_withheld,
    standing,
    with_statuses,
    withheld,
)
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.review.carrying import History, histories_on_arrival
from pdflake.runs.review.case import as_corrections
from pdflake.runs.review.containers import container_checks, in_rejected_containers
from pdflake.runs.review.revising import Revision, Rows, joined, of_documents, rechecked


class Reviewed(NamedTuple):
    batch: Rows  # with its corrections applied, and the statuses that its verdicts give
    change: Change  # to `reviews` and `corrections`
    withheld: set[str]  # the documents that people keep in quarantine


def apply_reviews(lake: Lake, staged: Rows, names: Sequence[Row], settings: Settings) -> Reviewed:
    """`names` are those of the batch's files, copies too.

    This is done by the one writer just before its commit, so that no action can slip in between.
    """
    records = {row["doc_id"]: row for row in staged["documents"].to_pylist() if row["status"] != "failed"}
    if not records:
        return Reviewed(staged, Change(), read_withheld(lake))
    arriving = [records[name["doc_id"]] | name for name in names if name["doc_id"] in records]
    histories, committed = histories_on_arrival(lake, arriving), read_reviews(lake)
    content, change = _corrected(staged, records, histories, settings)
    known = {review["review_id"] for review in committed}
    carried = [row for history in histories.values() for row in history.reviews if row["review_id"] not in known]
    if carried:
        change.add["reviews"] = from_records(SCHEMAS["reviews"], carried)
    reviews = sorted([*committed, *carried], key=lambda review: review["reviewed_at"])

    enclosed = in_rejected_containers(lake, reviews, names)
    marks = container_checks(records[doc_id] for doc_id in enclosed & records.keys())
    content["checks"] = pa.concat_tables([content["checks"], marks, _changes(histories, records)])
    content["documents"] = with_statuses(staged["documents"], content["checks"], reviews)
    return Reviewed(staged | content, change, withheld(reviews) | enclosed)


def replayed(record: Row, rows: Rows, history: History, settings: Settings) -> tuple[Rows, list[Correction]]:
    """A new reading of a document with its corrections applied, and those with their new states."""
    revision = Revision(record, rows, settings)
    corrections = replay(revision.document, as_corrections(history.standing_corrections))
    return revision.rows(corrections), corrections


def _corrected(
    staged: Rows, records: Mapping[str, Row], histories: Mapping[str, History], settings: Settings
) -> tuple[Rows, Change]:
    content = {name: staged[name] for name in (*CONTENT, "checks")}
    corrections = {row["correction_id"]: row for history in histories.values() for row in history.corrections}
    if doc_ids := sorted(doc_id for doc_id, history in histories.items() if history.standing_corrections):
        revised = []
        for doc_id in doc_ids:
            rows, own = replayed(records[doc_id], of_documents(content, [doc_id]), histories[doc_id], settings)
            revised.append(rows)
            corrections |= {each.correction_id: each.record() for each in own}
        rows, documents = joined(*revised), staged["documents"].filter(pc.field("doc_id").isin(doc_ids))
        rows["checks"] = rechecked(documents, rows, records[doc_ids[0]]["run_id"], settings.checks)
        content = joined(of_documents(content, doc_ids, others=True), rows)
    change = Change()
    if corrections:
        change.add["corrections"] = from_records(SCHEMAS["corrections"], corrections.values())
        change.remove["corrections"] = "correction_id", set(corrections)
    return content, change


def _changes(histories: Mapping[str, History], records: Mapping[str, Row]) -> pa.Table:
    """The flags of the files that changed after a review, as rows of `checks`, where people look for a reason."""
    marks = [row for each in histories.values() for row in standing(each.reviews) if row["verdict"] in CHANGE_VERDICTS]
    flags = {(doc_id, flag["check"]): flag for doc_id, own in open_flags([], marks).items() for flag in own}
    rows = [flag | {"run_id": records[key]["run_id"], "origin": "engine"} for (key, _), flag in flags.items()]
    return from_records(SCHEMAS["checks"], rows)
