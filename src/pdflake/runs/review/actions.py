"""Taking a reviewer's action: checking it against the document as it now stands, and saving it."""

import getpass
import json
import threading
import uuid
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.engine.document.corrections.applying import undo
from pdflake.engine.document.corrections.drafting import Edit, NoSource, Source, draft
from pdflake.lake import pending
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import Action
from pdflake.lake.reviews import VERDICTS, Row, flag_name, standing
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
    """Each method saves one action for `settling` to commit, or raises `UsageError` and saves nothing."""

    def __init__(self, cache: PartCache) -> None:
        self._cache = cache
        self._lock = threading.Lock()

    def case(self, doc_id: str, *, reading: bool = False) -> Case:
        def load() -> Case:
            case = Case(self._cache, doc_id)
            if reading:
                _ = case.reading
            return case

        return self._cache.between_commits(load)

    def give_verdict(
        self, request: Request, verdict: str, page: int | None = None, flags_seen: Collection[str] | None = None
    ) -> None:
        with self._lock:
            if case := self._current(request):
                _check_verdict(case.record, verdict, page)
                names = {flag_name(flag) for flag in case.flags if page in (None, flag["page"])}
                names = names if flags_seen is None else names.intersection(flags_seen)
                self._save_verdict(
                    case, request, {"verdict": verdict, "page": page, "checks": json.dumps(sorted(names))}
                )

    def correct(self, request: Request, edit: Edit, source: Source | None = None) -> None:
        if not (case := self._current(request, reading=True)):
            return
        try:
            # Reading a box may take OCR, which the other reviewers need not wait for.
            made = draft(case.reading[0], edit.model_copy(update={"text": storable(edit.text)}), source or NoSource())
        except UsageError as error:
            raise UsageError(f"{case.record['file_name']}: {error}") from None
        with self._lock:
            if case := self._current(replace(request, seen=case.version)):
                at = _after(case)
                made = replace(made, correction_id=request.action_id, corrected_at=at, **_signed(request))
                pending.save(self._cache.lake, Action("correction", request.action_id, at, made.record()))

    def undo(self, request: Request, target: str = "") -> Row | None:
        """Take back the verdict or correction whose id starts with `target`, or else the latest. Gives its entry."""
        with self._lock:
            if not (case := self._current(request, reading=True)):
                return None
            entry = _undoable(case, target)
            if any(review["review_id"] == entry["id"] for review in standing(case.reviews)):
                values = {"verdict": "undo", "page": entry["page"], "checks": "[]", "undoes": entry["id"]}
                self._save_verdict(case, request, values)
            else:
                undo(*case.reading, entry["id"])
                at, who = _after(case), _signed(request)["reviewer"]
                record = {"correction_id": entry["id"], "state": "undone", "undone_by": who, "undone_at": at}
                pending.save(self._cache.lake, Action("undo", request.action_id, at, record | {"doc_id": case.doc_id}))
            return entry

    def grade(self, request: Request, table: Row, right: bool) -> None:
        """`table` is a row of `tables`. A later grade takes the place of an earlier one."""
        at = datetime.now(UTC)
        record = {key: table[key] for key in ("doc_id", "table_id", "confidence", "base_confidence")}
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

    def _save_verdict(self, case: Case, request: Request, values: Row) -> None:
        at = _after(case)
        record = {"review_id": request.action_id, "doc_id": case.doc_id, "reviewed_at": at, "undoes": None}
        pending.save(self._cache.lake, Action("verdict", request.action_id, at, record | _signed(request) | values))


def user_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return ""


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
