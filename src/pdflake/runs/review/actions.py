"""Taking a reviewer's action: checking it against the document as it now stands, and saving it."""

import getpass
import hashlib
import json
import threading
import uuid
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.core.types import EDITED_CHECK
from pdflake.engine.document.corrections.applying import apply, undo
from pdflake.engine.document.corrections.correction import KINDS, Correction
from pdflake.engine.document.corrections.drafting import draft
from pdflake.engine.document.corrections.edit import Edit, NoSource, Source
from pdflake.lake import pending
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import Action
from pdflake.lake.reviews import VERDICTS, Row, flag_name
from pdflake.lake.rows import storable
from pdflake.runs.review.case import Case

SHORTEST_ID_PREFIX = 6


class StaleError(UsageError):
    """Someone has acted on the document, or a run has read it again, since the reviewer saw it."""


@dataclass(frozen=True)
class Request:
    """Who acts on which document. Sent twice with one `action_id`, as by a double click, it is taken once."""

    doc_id: str
    reviewer: str = ""
    note: str = ""
    seen: str | None = None  # the `Case.version` that they were looking at
    action_id: str = field(default_factory=lambda: uuid.uuid4().hex)


class ReviewActions:
    """Each method saves what a reviewer did, for `committing` to commit, or raises `UsageError` and saves nothing."""

    def __init__(self, cache: PartCache) -> None:
        self._cache = cache
        self._lock = threading.RLock()

    def case(self, doc_id: str, *, reading: bool = False) -> Case:
        def load() -> Case:
            case = Case(self._cache, doc_id)
            _ = case.flags, reading and case.reading
            return case

        return self._cache.between_commits(load)

    def give_verdict(
        self, request: Request, verdict: str, page: int | None = None, flags_seen: Collection[str] | None = None
    ) -> None:
        """Accepting a page also accepts its edited tables, as they now stand."""
        with self._lock:
            if not (case := self._current(request)):
                return
            _check_verdict(case.record, verdict, page)
            flags = [flag for flag in case.flags if page in (None, flag["page"])]
            flags = [flag for flag in flags if flags_seen is None or flag_name(flag) in flags_seen]
            if verdict in ("right", "wrong"):  # a page that was ever flagged is no part of the sample
                flags = [check for check in case.checks if check["page"] == page and check["severity"] != "info"]
            at = _after(case)
            edited = {flag["table_id"] for flag in flags if flag["check"] == EDITED_CHECK and verdict == "accept"}
            if edited and (case := self._current(replace(request, seen=case.version), reading=True)):
                for table_id in sorted(edited):
                    made = draft(case.reading[0], Edit(kind="accept_table", table_id=table_id), NoSource())
                    self._save_correction(replace(request, action_id=_part_of(request.action_id, table_id)), made, at)
            names = sorted({flag_name(flag) for flag in flags} - {EDITED_CHECK})
            self._save_verdict(request, {"verdict": verdict, "page": page, "checks": json.dumps(names)}, at)

    def correct(self, request: Request, edit: Edit, source: Source | None = None) -> None:
        if not (case := self._current(request, reading=True)):
            return
        texts = {name: storable(getattr(edit, name)) for name in ("text", "caption", "unit", "period")}
        (document, earlier), flagged = case.reading, {flag["table_id"] for flag in case.flags}
        try:
            if edit.kind == "accept_table":
                raise UsageError("a table is accepted with its page")
            # Reading a box may take OCR, which the other reviewers need not wait for.
            made = draft(document, edit.model_copy(update=texts), source or NoSource(), earlier, flagged)
        except UsageError as error:
            raise UsageError(f"{case.record['file_name']}: {error}") from None
        self._save_if_it_fits(request, case, made)

    def undo(self, request: Request, target: str = "") -> Row | None:
        """Take back the verdict or correction whose id starts with `target`, or else the latest. Gives its entry."""
        with self._lock:
            if not (case := self._current(request, reading=True)):
                return None
            entry, at = _undoable(case, target), _after(case)
            document, corrections = case.reading
            doomed = [
                each.correction_id
                for each in corrections
                if each.correction_id in (entry["id"], _part_of(entry["id"], each.table_id)) and each.state != "undone"
            ]
            for key in doomed:
                corrections = undo(document, corrections, key)
            for key in doomed:
                record = {"doc_id": case.doc_id, "correction_id": key, "state": "undone", "undone_at": at}
                action_id = request.action_id if key == entry["id"] else _part_of(request.action_id, key)
                who = {"undone_by": _signed(request)["reviewer"]}
                pending.save(self._cache.lake, Action("undo", action_id, at, record | who))
            if entry["kind"] not in KINDS:
                values = {"verdict": "undo", "page": entry["page"], "checks": "[]", "undoes": entry["id"]}
                self._save_verdict(request, values, at)
            return entry

    def redo(self, request: Request, target: str) -> None:
        """Do again, as a new action, the verdict or correction with this id, which has been undone."""
        with self._lock:
            if not (case := self._current(request, reading=True)):
                return
            if not any(entry["id"] == target and entry["state"] == "undone" for entry in case.history()):
                raise UsageError(f"{case.record['file_name']}: it has no undone verdict or correction {target}")
            corrections = {each.correction_id: each for each in case.reading[1]}
            if made := corrections.get(target):
                self._save_if_it_fits(request, case, replace(made, undone_by=None, undone_at=None))
                return
            review = next(review for review in case.reviews if review["review_id"] == target)
            seen = json.loads(review["checks"])
            seen += [EDITED_CHECK for each in corrections.values() if _part_of(target, each.table_id) in corrections]
            self.give_verdict(replace(request, note=review["note"] or ""), review["verdict"], review["page"], seen)

    def grade(self, request: Request, graded: Row, right: bool) -> None:
        """`graded` is what `Grading.find` gives. A later grade takes the place of an earlier one."""
        at = datetime.now(UTC)
        record = {key: graded[key] for key in ("doc_id", "table_id", "row", "col", "confidence", "base_confidence")}
        record |= {"right": right, "reviewer": _signed(request)["reviewer"], "graded_at": at}
        pending.save(self._cache.lake, Action("grade", request.action_id, at, record))

    def _current(self, request: Request, *, reading: bool = False) -> Case | None:
        """The document, or None if this very request has been taken already."""
        case = self.case(request.doc_id, reading=reading)
        taken = [row["review_id"] for row in case.reviews] + [row["correction_id"] for row in case.corrections]
        if request.action_id in (*taken, *(action.action_id for action in case.pending)):
            return None
        name = case.record["file_name"]
        if case.status == "failed":
            raise UsageError(f"{name}: it could not be read, so there is nothing to review: {case.record['error']}")
        if request.seen not in (None, case.version):
            raise StaleError(f"{name} has changed since you opened it, so nothing was saved")
        return case

    def _save_if_it_fits(self, request: Request, case: Case, made: Correction) -> None:
        """`case` has the reading for which it was made, and is used up."""
        if (state := apply(case.reading[0], made).state) != "applied":
            cause = "that changes nothing" if state == "unneeded" else "that does not fit the page as it is now"
            raise UsageError(f"{case.record['file_name']}: {cause}")
        with self._lock:
            if now := self._current(replace(request, seen=case.version)):
                self._save_correction(request, made, _after(now))

    def _save_correction(self, request: Request, made: Correction, at: datetime) -> None:
        made = replace(made, correction_id=request.action_id, state="applied", corrected_at=at, **_signed(request))
        pending.save(self._cache.lake, Action("correction", request.action_id, at, made.record()))

    def _save_verdict(self, request: Request, values: Row, at: datetime) -> None:
        record = {"review_id": request.action_id, "doc_id": request.doc_id, "reviewed_at": at, "undoes": None}
        pending.save(self._cache.lake, Action("verdict", request.action_id, at, record | _signed(request) | values))


def user_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return ""


def _part_of(action_id: str, name: str | None) -> str:
    """The id of what an action does besides, from which that can be found again."""
    return hashlib.sha256(f"{action_id} {name}".encode()).hexdigest()[: len(action_id)]


def _signed(request: Request) -> dict[str, Any]:
    return {"note": storable(request.note.strip()) or None, "reviewer": storable(request.reviewer.strip()) or None}


def _after(case: Case) -> datetime:
    """Actions count in order of time, so one from a machine with a slow clock still follows those that it saw."""
    earlier = [at for entry in case.history() for at in (entry["at"], entry["undone_at"]) if at]
    return max([datetime.now(UTC), *(at + timedelta(microseconds=1) for at in earlier)])


def _undoable(case: Case, target: str) -> Row:
    name, entries = case.record["file_name"], [entry for entry in case.history() if entry["state"] != "undone"]
    if target:
        entries = [e for e in entries if len(target) >= SHORTEST_ID_PREFIX and e["id"].startswith(target.lower())]
    if not entries:
        raise UsageError(f"{name}: it has no verdict or correction {target + ' ' if target else ''}to undo")
    return entries[0]


def _check_verdict(record: Row, verdict: str, page: int | None) -> None:
    name = record["file_name"]
    if verdict not in VERDICTS:
        raise UsageError(f"{verdict} is not a verdict; use one of {', '.join(VERDICTS)}")
    if page is None and verdict in ("right", "wrong"):
        raise UsageError(f"{name}: '{verdict}' is a verdict on one page; give --page")
    if page is not None and not 1 <= page <= record["page_count"]:
        raise UsageError(f"{name}: there is no page {page}; it has {record['page_count']}")
