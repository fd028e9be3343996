"""What a run did."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.errors import PdflakeError

STATUSES = ("ok", "review", "quarantined", "failed")
# The summary names this many files; the lake has them all.
MOST_NAMED = 20


@dataclass
class RunSummary:
    run_id: str
    lake: str
    files: int = 0  # named by the sources
    documents: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATUSES, 0))  # new or changed, by status
    unchanged: int = 0
    earlier_failures: int = 0  # of the unchanged
    unsettled: int = 0  # still being written, and left for the next run
    pruned: int = 0
    pages: dict[str, int] = field(default_factory=dict)  # by route
    characters: int = 0
    tables: int = 0
    attention: list[dict[str, str]] = field(default_factory=list)  # file_name, status and cause, worst first
    gate_failure: str | None = None  # why the run as a whole did not pass
    seconds: float = 0.0

    @property
    def done(self) -> int:
        return sum(self.documents.values()) + self.unchanged + self.unsettled

    @property
    def exit_status(self) -> int:
        return 3 if self.documents["failed"] or self.documents["quarantined"] or self.gate_failure else 0

    def count(self, records: list[dict[str, Any]], tables: Mapping[str, pa.Table]) -> None:
        """Add a published batch."""
        self.pages = dict(Counter(self.pages) + Counter(tables["pages"]["route"].to_pylist()))
        self.characters += pc.sum(tables["pages"]["char_count"]).as_py() or 0
        self.tables += tables["tables"].num_rows
        causes = {}
        for check in reversed(tables["checks"].filter(pc.field("severity") != "info").to_pylist()):
            causes[check["doc_id"]] = (f"page {check['page']}: " if check["page"] else "") + check["message"]
        for record in records:
            self.documents[record["status"]] += 1
            if record["status"] != "ok":
                cause = record["error"] or causes.get(record["doc_id"], "see the checks table")
                self.attention.append({"file_name": record["file_name"], "status": record["status"], "cause": cause})
        self.attention.sort(key=lambda entry: -STATUSES.index(entry["status"]))
        del self.attention[MOST_NAMED:]


class GateError(PdflakeError):
    """Everything was published or recorded, but the run as a whole did not pass."""

    exit_status = 3

    def __init__(self, summary: Any) -> None:
        super().__init__(summary.gate_failure)
        self.summary = summary
