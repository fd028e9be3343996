"""What a run did."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import PdflakeError
from pdflake.lake.names.records import Records

STATUSES = ("ok", "review", "quarantined", "failed")
# The summary names this many files; the lake has them all.
MOST_NAMED = 20
WORST_FIRST = ("failed", "quarantined", "kept", "review")

# A source that a run could not treat as asked: its `place`, the `cause`, and the `kind`, which is "empty", "unlisted",
# "down" (for a cause that may soon pass), "not_pruned", or "not_followed" (a link, which is no fault).
Gap = dict[str, str]


@dataclass
class RunSummary:
    run_id: str
    lake: str
    files: int = 0  # named by the sources
    documents: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATUSES, 0))  # new or changed, by status
    unchanged: int = 0
    earlier_failures: int = 0  # of the unchanged
    outside_gate: int = 0  # of the failed and quarantined: those that had failed before, or that a person holds back
    unsettled: int = 0  # still being written, and left for the next run
    kept: int = 0  # could not be read this time, so their earlier content stays
    pruned: int = 0
    forgotten: int = 0  # passed over, because a person had these bytes erased
    refreshed: int = 0  # of `documents`: read again because they were stale
    stale: int = 0  # left as another engine or other settings read them
    stale_reasons: dict[str, int] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    passed_over: dict[str, int] = field(default_factory=dict)  # files of other kinds, by extension
    pages: dict[str, int] = field(default_factory=dict)  # by route
    characters: int = 0
    tables: int = 0
    attention: list[dict[str, str]] = field(default_factory=list)  # file_name, status and cause, worst first
    gate_failure: str | None = None  # why the run as a whole did not pass
    seconds: float = 0.0
    # By source: its `source`, `doc_id` and `status`, and in `changed` also `previous_doc_id`.
    added: list[dict[str, str | None]] = field(default_factory=list)
    changed: list[dict[str, str | None]] = field(default_factory=list)  # other bytes, read again, or another status
    removed: list[dict[str, str | None]] = field(default_factory=list)

    @property
    def done(self) -> int:
        return sum(self.documents.values()) + self.unchanged + self.unsettled + self.kept + self.forgotten

    @property
    def exit_status(self) -> int:
        bad = self.documents["failed"] + self.documents["quarantined"] + self.kept
        return 3 if bad or self.gate_failure or _has_fault(self.gaps) else 0

    def over_gate(self, bad: int, read: int, limit: float) -> str | None:
        """As in "3 of 4", if too many of the documents that the gate judges are bad."""
        bad, read = bad - self.outside_gate, read - self.outside_gate
        return f"{bad} of {read}" if bad > limit * read else None

    def others(self) -> dict[str, int]:
        """The files that were not read, in words."""
        return {
            "unchanged": self.unchanged,
            "still being written": self.unsettled,
            "kept as they were": self.kept,
            "pruned": self.pruned,
            "forgotten": self.forgotten,
        }

    def count(self, records: list[dict[str, Any]], tables: Mapping[str, pa.Table], withheld: Collection[str]) -> None:
        """Add a published batch. `withheld` has the documents that people keep in quarantine."""
        self.pages = dict(Counter(self.pages) + Counter(tables["pages"]["route"].to_pylist()))
        self.characters += pc.sum(tables["pages"]["char_count"]).as_py() or 0
        self.tables += tables["tables"].num_rows
        causes = {}
        flags = tables["checks"].filter(pc.field("severity") != "info").sort_by([("weight", "descending")])
        for check in reversed(flags.to_pylist()):
            causes[check["doc_id"]] = (f"page {check['page']}: " if check["page"] else "") + check["message"]
        for record in records:
            self.documents[record["status"]] += 1
            self.outside_gate += record["status"] == "quarantined" and record["doc_id"] in withheld
            if record["status"] != "ok":
                cause = record["error"] or causes.get(record["doc_id"], "see the checks table")
                self.attention.append({"file_name": record["file_name"], "status": record["status"], "cause": cause})
        self._keep_worst()

    def list_changes(self, records: Records) -> None:
        for source, before, now in records.changes():
            record = now or before or {}
            entry = {"source": source, "doc_id": record["doc_id"], "status": record["status"] or record["outcome"]}
            if before and now:
                self.changed.append(entry | {"previous_doc_id": before["doc_id"]})
            else:
                (self.added if now else self.removed).append(entry)

    def pass_over(self, extensions: Iterable[str]) -> None:
        self.passed_over = dict((Counter(self.passed_over) + Counter(extensions)).most_common())

    def add_kept(self, file_name: str, cause: str) -> None:
        self.kept += 1
        self.attention.append({"file_name": file_name, "status": "kept", "cause": cause})
        self._keep_worst()

    def _keep_worst(self) -> None:
        self.attention.sort(key=lambda entry: WORST_FIRST.index(entry["status"]))
        del self.attention[MOST_NAMED:]


@dataclass
class Preview:
    """What `--dry-run` finds."""

    read: list[dict[str, str]] = field(default_factory=list)  # each source, and the reason
    prune: list[str] = field(default_factory=list)
    unchanged: int = 0
    unsettled: int = 0
    gaps: list[Gap] = field(default_factory=list)
    passed_over: dict[str, int] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        return 3 if _has_fault(self.gaps) else 0


class GateError(PdflakeError):
    """Everything was published or recorded, but the run as a whole did not pass."""

    exit_status = 3

    def __init__(self, summary: Any) -> None:
        super().__init__(summary.gate_failure)
        self.summary = summary


def _has_fault(gaps: list[Gap]) -> bool:
    return any(gap["kind"] != "not_followed" for gap in gaps)
