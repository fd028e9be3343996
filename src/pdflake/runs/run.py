"""One run's hold on a lake: its writer, its scratch folder and its row in `runs`."""

import contextlib
import json
import shutil
import uuid
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import pyarrow as pa

import pdflake
from pdflake.core.settings import Settings
from pdflake.lake.names.catalog import Catalog, Record
from pdflake.lake.names.erasure import FORGOTTEN, forgotten_rows, read_forgotten
from pdflake.lake.parts.compaction import compact
from pdflake.lake.rows import from_records
from pdflake.lake.run_counts import Figures
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.transactions import Change, Writer, writing
from pdflake.runs.review.committing import commit_actions
from pdflake.runs.review.propagation import propagate
from pdflake.runs.stale import stored_settings
from pdflake.runs.summary import RunSummary


def scratch_folder(work_dir: Path, lake_url: str) -> Path:
    return work_dir / f"batches-{uuid.uuid5(uuid.NAMESPACE_URL, lake_url).hex[:8]}"


class RunContext:
    def __init__(self, command: str, settings: Settings, writer: Writer) -> None:
        self.command, self.writer, self.lake = command, writer, writer.lake
        self.settings = settings
        self._checks: list[dict[str, str | None]] = []
        self.started = datetime.now(UTC)
        self.run_id = f"{self.started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self.summary = RunSummary(self.run_id, self.lake.url)
        self.figures = Figures()
        self.work_dir = settings.work_dir or self.lake.work_dir
        self.scratch = scratch_folder(self.work_dir, self.lake.url)

    @classmethod
    @contextlib.contextmanager
    def open(cls, command: str, settings: Settings) -> Iterator["RunContext"]:
        """Take the lake. The row in `runs` says `unfinished` until the block ends without an error."""
        with writing(settings.lake_url()) as writer:
            run = cls(command, settings, writer)
            shutil.rmtree(run.scratch, ignore_errors=True)
            try:
                run.commit_reviews()
                run.propagate_reviews()
                yield run
                run.commit(Change(), "gate_failed" if run.summary.gate_failure else "finished")
                compact(writer)
                run.commit_reviews()
            finally:
                shutil.rmtree(run.scratch, ignore_errors=True)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.lake)

    @cached_property
    def forgotten(self) -> set[str]:
        return read_forgotten(self.lake)

    @cached_property
    def forgotten_attachments(self) -> Counter[str]:
        """How many each parent had, by its doc_id."""
        return Counter(self.lake.read("forgotten", ["parent_id"])["parent_id"].to_pylist())

    def commit_reviews(self) -> None:
        """Commit what reviewers have done while this run held the lake."""
        self._note(commit_actions(self.writer, self.settings))

    def propagate_reviews(self) -> None:
        self._note(propagate(self.writer, self.settings))

    def bar(self, records: list[Record]) -> None:
        """Add rows to `forgotten`."""
        self.forgotten.update(record["doc_id"] for record in records)
        self.forgotten_attachments.update(record["parent_id"] for record in records)
        self.commit(Change({FORGOTTEN: forgotten_rows(records)}))

    def add_check(self, check: str, severity: str, message: str, doc_id: str | None = None) -> None:
        """A row of `checks`, which goes with the next commit."""
        row = {"run_id": self.run_id, "doc_id": doc_id, "check": check, "severity": severity, "message": message}
        self._checks.append(row | {"origin": "engine"})

    def commit(self, change: Change, state: str = "unfinished") -> None:
        """Commit `change` together with this run's counts so far."""
        summary, now = self.summary, datetime.now(UTC)
        summary.seconds = round((now - self.started).total_seconds(), 3)
        record = summary.documents | {
            "run_id": self.run_id,
            "command": self.command,
            "state": state,
            "started_at": self.started,
            "finished_at": None if state == "unfinished" else now,
            "seconds": summary.seconds,
            "files": summary.files,
            "unchanged": summary.unchanged,
            "pruned": summary.pruned,
            "pages": sum(summary.pages.values()),
            "ocr_pages": summary.pages.get("ocr", 0),
            "characters": summary.characters,
            "tables": summary.tables,
            "kept": summary.kept,
            "stale": summary.stale,
            "settings": json.dumps(stored_settings(self.settings)),
            "version": pdflake.__version__,
            "figures": json.dumps(self.figures, ensure_ascii=False),
            "gate_failure": summary.gate_failure,
        }
        if self._checks:
            added, self._checks = from_records(SCHEMAS["checks"], self._checks), []
            change.add["checks"] = pa.concat_tables([change.add.get("checks", added[:0]), added])
        change.add["runs"] = from_records(SCHEMAS["runs"], [record])
        change.remove["runs"] = ("run_id", [self.run_id])
        self.writer.commit(change)

    def _note(self, documents: list[Record]) -> None:
        if "catalog" in vars(self):
            self.catalog.records.add(documents)
