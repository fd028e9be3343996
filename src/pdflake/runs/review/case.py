"""One document as a reviewer sees it: its rows in the lake, and the actions that wait to be committed."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import UsageError
from pdflake.core.types import EDITED_CHECK, Document
from pdflake.engine.document.corrections.accepting import mark_accepted
from pdflake.engine.document.corrections.applying import apply, undo
from pdflake.engine.document.corrections.correction import KINDS, TEXT_KINDS, Correction
from pdflake.lake.documents import document_from_rows
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import Action, of_kind, read_pending
from pdflake.lake.review_queue import DOCUMENT_COLUMNS, name_order
from pdflake.lake.reviews import Row, in_order, open_flags, place_of, status_of
from pdflake.lake.schemas import BOX, SCHEMAS
from pdflake.runs.review.carrying import original_id

log = logging.getLogger(__name__)

# A correction's patch can be as large as its table, so it is read only to be applied.
CORRECTION_COLUMNS = tuple(name for name in SCHEMAS["corrections"].names if name != "patch")
VERDICT_WORDS = {
    "accept": "accepted",
    "reject": "rejected",
    "right": "marked right",
    "wrong": "marked wrong",
    "changed": "flagged as changed since its review",
    "held": "held back, as changed since its rejection",
}


class Case:
    """Make it, and ask for its `flags` and `reading`, inside one `PartCache.between_commits`."""

    def __init__(self, cache: PartCache, doc_id: str) -> None:
        def own(table: str, columns: Sequence[str] | None = None) -> list[Row]:
            return list(cache.read(table, columns).filter(pc.field("doc_id") == doc_id).to_pylist())

        self._cache, self.doc_id = cache, doc_id
        self.pending = [action for action in read_pending(cache.lake) if action.doc_id == doc_id]
        self.names = sorted(own("documents", DOCUMENT_COLUMNS), key=name_order)
        if not self.names:
            raise UsageError(f"the lake has no document {doc_id}")
        self.record = self.names[0]
        self.reviews = in_order(own("reviews"), of_kind(self.pending, "verdict"))
        self.corrections = with_pending(own("corrections", CORRECTION_COLUMNS), self.pending)
        self.checks = own("checks")

    @cached_property
    def flags(self) -> list[Row]:
        """The checks run again only when a correction is committed, but its table is in the queue from the start."""
        checks = self.checks
        if any(action.kind in ("correction", "undo") for action in self.pending):
            checks = [check for check in checks if check["check"] != EDITED_CHECK] + [
                dict.fromkeys(SCHEMAS["checks"].names)
                | {name: getattr(each, name) for name in ("page", "table_id", "check", "severity", "message")}
                | {"doc_id": self.doc_id, "run_id": self.record["run_id"], "origin": "engine"}
                | dict(zip(BOX, each.box, strict=True))
                for each in self.reading[0].findings
                if each.check == EDITED_CHECK and each.box
            ]
        return open_flags(checks, self.reviews).get(self.doc_id, [])

    @property
    def status(self) -> str:
        return "failed" if self.record["status"] == "failed" else status_of(self.flags)

    @property
    def version(self) -> str:
        """Changes when anyone acts on the document or a run reads it again, but not when an action is committed."""
        return _digest(self.reading_version, [review["review_id"] for review in self.reviews])

    @property
    def reading_version(self) -> str:
        return _digest(
            self.record["run_id"], [(row["correction_id"], bool(row["undone_at"])) for row in self.corrections]
        )

    @cached_property
    def reading(self) -> tuple[Document, list[Correction]]:
        """The document with every correction applied, and those corrections. What has just been edited has no facts."""
        lake, status = self._cache.lake, self.record["status"]
        tables = ("pages", "blocks", "tables", "cells", "facts")
        rows = {name: self._cache.lookup.rows(place_of(name, status), [self.doc_id]) for name in tables}
        rows["checks"] = pa.Table.from_pylist(self.checks, SCHEMAS["checks"])
        document = document_from_rows(self.doc_id, self.record["page_count"] or 0, rows)
        committed = lake.read("corrections", doc_id=[self.doc_id]).to_pylist() if self.corrections else []
        corrections = carry_out(document, as_corrections(committed), self.pending)
        mark_accepted(document, corrections)
        return document, corrections

    def history(self) -> list[Row]:
        return history(self.reviews, self.corrections)


def as_corrections(rows: Iterable[Row]) -> list[Correction]:
    return [Correction.from_record(row) for row in sorted(rows, key=lambda row: row["corrected_at"])]


def carry_out(document: Document, committed: Sequence[Correction], actions: Iterable[Action]) -> list[Correction]:
    """Make and undo corrections in a document that has the `committed` ones. Gives them all."""
    corrections = list(committed)
    for action in actions:
        key = action.record.get("correction_id")
        known = next((each for each in corrections if each.correction_id == key), None)
        if action.kind == "correction" and not known:
            corrections.append(apply(document, Correction.from_record(action.record)))
        elif action.kind == "undo" and known and known.state != "undone":
            try:
                corrections = undo(document, corrections, known.correction_id)
            except UsageError as error:  # made at the same moment as the correction that stands in its way
                log.warning("correction %s was not undone: %s", key, error)
                continue
            who = {"undone_by": action.record["undone_by"], "undone_at": action.at}
            corrections = [replace(each, **who) if each.correction_id == key else each for each in corrections]
    return corrections


def with_pending(committed: Iterable[Row], actions: Iterable[Action]) -> list[Row]:
    """Rows of `corrections` as they will be, oldest first."""
    rows = {row["correction_id"]: row for row in committed}
    for action in actions:
        key = action.record.get("correction_id")
        if action.kind == "correction":
            rows.setdefault(key, action.record)
        elif action.kind == "undo" and key in rows:
            rows[key] = rows[key] | action.record
    return sorted(rows.values(), key=lambda row: row["corrected_at"])


def lake_history(cache: PartCache) -> list[Row]:
    """An action that a later version of a file has taken over is listed there alone."""
    actions = read_pending(cache.lake)
    reviews = in_order(cache.read("reviews").to_pylist(), of_kind(actions, "verdict"))
    entries = history(reviews, with_pending(cache.read("corrections", CORRECTION_COLUMNS).to_pylist(), actions))
    held = set(cache.read("documents", DOCUMENT_COLUMNS)["doc_id"].to_pylist())
    taken_over = {original_id(entry["id"]) for entry in entries if entry["doc_id"] in held}
    return [entry for entry in entries if entry["doc_id"] in held or original_id(entry["id"]) not in taken_over]


def history(reviews: Sequence[Row], corrections: Iterable[Row]) -> list[Row]:
    """Who did what and when, the latest first. The acceptance of an edited table is a part of its page's verdict."""
    corrections = [row for row in corrections if row["kind"] != "accept_table"]
    undos = {review["undoes"]: review for review in reviews if review["undoes"]}
    entries = [_of_verdict(review, undos.get(review["review_id"])) for review in reviews if not review["undoes"]]
    return sorted([*entries, *map(_of_correction, corrections)], key=lambda entry: entry["at"], reverse=True)


def _of_verdict(review: Row, undone: Row | None) -> Row:
    place = f"page {review['page']}" if review["page"] else "the document"
    verb, _, how = VERDICT_WORDS[review["verdict"]].partition(" ")
    return {key: review[key] for key in ("doc_id", "page", "note", "reviewer")} | {
        "id": review["review_id"],
        "kind": review["verdict"],
        "what": f"{verb} {place} {how}".strip(),
        "at": review["reviewed_at"],
        "state": "undone" if undone else "applied",
        "undone_by": undone and undone["reviewer"],
        "undone_at": undone and undone["reviewed_at"],
    }


def _of_correction(row: Row) -> Row:
    shown = ("doc_id", "page", "note", "reviewer", "kind", "state", "undone_by", "undone_at")
    texts = ("before", "after") if row["kind"] in TEXT_KINDS else ()
    entry = {
        "id": row["correction_id"],
        "what": f"{KINDS[row['kind']]} on page {row['page']}",
        "at": row["corrected_at"],
    }
    return {key: row[key] for key in (*shown, *texts)} | entry


def _digest(*values: object) -> str:
    return hashlib.sha256(str(values).encode()).hexdigest()[:16]
