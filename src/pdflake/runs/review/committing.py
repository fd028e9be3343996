"""Committing reviewers' actions, each in one commit with all that follows from it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import PdflakeError, TransientError
from pdflake.core.settings import Settings
from pdflake.lake.lookup import Lookup
from pdflake.lake.parts.compaction import compact
from pdflake.lake.pending import Action, of_kind, read_pending
from pdflake.lake.reviews import Row, in_order, place_of, read_reviews, stored_content, with_statuses, withheld
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, Writer, writing
from pdflake.runs.review.case import as_corrections, carry_out
from pdflake.runs.review.grades import latest_grades
from pdflake.runs.review.harvests import HarvestUpdates
from pdflake.runs.review.propagation import propagate
from pdflake.runs.review.revising import (
    Revision,
    Rows,
    as_rows,
    reading_settings,
    rechecked,
    settings_of,
)

log = logging.getLogger(__name__)


def commit_actions_if_free(lake: Lake, settings: Settings) -> bool:
    """Take the lake and commit what waits. Gives False if a run holds it: that run then does the work."""
    if not (actions := read_pending(lake)):
        return True
    if any(action.kind in ("correction", "undo") for action in actions):
        from pdflake.expectations.running import great_expectations

        with great_expectations():  # its import takes seconds, for which the lake need not be held
            pass
    try:
        with writing(lake.url, for_reviews=True) as writer:
            compact(writer)  # first, since a run waits for the lake only as long as actions do
            commit_actions(writer, settings, faults := list[str]())
    except TransientError as error:
        log.info("the actions stay saved: %s", error)
        return False
    if faults:
        raise PdflakeError(faults[0])
    return True


def commit_actions(writer: Writer, settings: Settings, faults: list[str] | None = None) -> list[Row]:
    """Commit every action that waits, a document at a time. Gives the rows of `documents` that were written.

    A document whose actions cannot be carried out keeps them, and costs neither the others nor a run. Its cause is
    added to `faults`, or else logged.
    """
    lake, written = writer.lake, list[Row]()
    lookup, stuck = Lookup(lake), set[str]()
    while actions := [action for action in read_pending(lake) if action.doc_id not in stuck]:
        documents = lake.read("documents", doc_id={action.doc_id for action in actions})
        for doc_id, group in groupby(sorted(actions, key=lambda action: action.doc_id), lambda action: action.doc_id):
            own, names = list(group), documents.filter(pc.field("doc_id") == doc_id)
            try:
                change = _change(lookup, names, own, settings)
            except Exception as error:
                stuck.add(doc_id)
                cause = f"the reviews of document {doc_id[:8]} stay saved, but cannot be carried out: {error}"
                (log.warning if faults is None else faults.append)(cause)
                continue
            done: dict[str, bytes | None] = {action.path: None for action in own}
            # A verdict on a container waits until its members have followed, so that a kill leaves none behind.
            has_members = bool(of_kind(own, "verdict")) and any(names["attachments"].to_pylist())
            writer.commit(change if has_members else replace(change, files=done))
            written += change.add["documents"].to_pylist() if "documents" in change.add else []
            if has_members:
                written += propagate(writer, settings)
                writer.commit(Change(files=done))
                documents = lake.read("documents", doc_id={action.doc_id for action in actions})
    return written


def _change(lookup: Lookup, names: pa.Table, actions: Sequence[Action], settings: Settings) -> Change:
    """All that one document's actions change. `names` is its rows of `documents`."""
    lake, doc_id = lookup.lake, actions[0].doc_id
    earlier = read_reviews(lake, [doc_id])
    known = {review["review_id"] for review in earlier}
    verdicts = [review for review in of_kind(actions, "verdict") if review["review_id"] not in known]
    change = Change({"reviews": from_records(SCHEMAS["reviews"], verdicts)})
    if grades := of_kind(actions, "grade"):
        grades = latest_grades(lake.read("grades", doc_id=[doc_id]).to_pylist(), grades)
        change.add["grades"], change.remove["grades"] = from_records(SCHEMAS["grades"], grades), ("doc_id", [doc_id])
    if all(action.kind == "grade" for action in actions):
        return change

    corrects = any(action.kind in ("correction", "undo") for action in actions)
    # A document that has been pruned since keeps its actions, in case it comes back.
    record = next(iter(names.to_pylist()), {"doc_id": doc_id, "page_count": 0, "run_id": "", "status": "failed"})
    old = rows = {"checks": lookup.rows("checks", [doc_id])}
    if corrects:
        old = old | stored_content(lookup, record)
        rows = _corrected(lake, record, names, old, actions, change, settings)
    if record["status"] != "failed":
        reviews = in_order(earlier, verdicts)
        change.add["documents"] = with_statuses(names, rows["checks"], reviews)
        change.remove["documents"] = "doc_id", [doc_id]
        _put(change, lookup, record, old, rows)
        was, now = (doc_id in withheld(each, rows["checks"].to_pylist()) for each in (earlier, reviews))
        harvests = HarvestUpdates(lake, settings)
        if now != was or corrects:
            harvests.defer_newer(names["source"].to_pylist(), change)
        if now and not was:
            harvests.withdraw([doc_id], change)
        elif not now and (was or corrects):
            harvests.redo(record, rows if corrects else stored_content(lookup, record), change)
    return change


def _corrected(
    lake: Lake, record: Row, names: pa.Table, old: Rows, actions: Sequence[Action], change: Change, settings: Settings
) -> Rows:
    """The document's new rows. Its rows of `corrections` are put in `change`."""
    runs = lake.read("runs", ["run_id", "command", "settings"]).to_pylist()
    revision = Revision(record, old, reading_settings(runs, record["run_id"]))
    committed = as_corrections(lake.read("corrections", doc_id=[record["doc_id"]]).to_pylist())
    corrections = carry_out(revision.document, committed, actions)
    change.add["corrections"], change.remove["corrections"] = as_rows(corrections), ("doc_id", [record["doc_id"]])
    rows = revision.rows(corrections)
    if record["status"] != "failed":
        rows["checks"] = rechecked(names, rows, record["run_id"], settings_of(runs, record["run_id"], settings.checks))
    return rows


def _put(change: Change, lookup: Lookup, record: Row, old: Mapping[str, pa.Table], rows: Rows) -> None:
    """Replace the rows that have changed. All the content moves if the document enters or leaves quarantine."""
    before, after = record["status"], change.add["documents"]["status"][0].as_py()
    moves = (before == "quarantined") != (after == "quarantined")
    if moves and not rows.keys() >= set(CONTENT):
        rows = stored_content(lookup, record) | rows
    for name, table in rows.items():
        is_content = name in CONTENT
        if (moves and is_content) or table is not old.get(name):
            change.remove[place_of(name, before) if is_content else name] = "doc_id", [record["doc_id"]]
            change.add[place_of(name, after) if is_content else name] = table
