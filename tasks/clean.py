"""Clean: finish each document as a whole, and stage the batch as Arrow tables."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS
from pdflake.sources.source import Source
from pdflake.tasks import in_worker
from pdflake.tasks.batch import Attached, Batch, Item
from pdflake.tasks.jobs import Job, run_jobs

SECONDS_A_PAGE = 0.5


def clean(batch: Batch) -> Batch:
    """Stages `documents`, each `ok` or `failed` so far, the content tables, and the engine's own `checks`."""
    with batch.editing() as state:
        for item in state.items:
            _check_unchanged(item)
        jobs = [
            Job(item, in_worker.clean,
                (batch.scratch(item), item.document, list(item.waiting), state.run_id, state.settings),
                item.document.page_count * SECONDS_A_PAGE)
            for item in state.live() if item.document
        ]  # fmt: skip
        results = {item.doc_id: result for item, result in run_jobs(jobs, state.settings)}
        records = [
            _record(item, state.run_id) | (results[item.doc_id][0] if item.live else {})
            for item in state.items
            if not item.is_copy
        ]
        for item in state.items:
            item.document = None
    staged = {"documents": from_records(SCHEMAS["documents"], records)}
    for name in (*CONTENT, "checks"):
        parts = [tables[name] for _, tables in results.values() if name in tables]
        staged[name] = pa.concat_tables([SCHEMAS[name].empty_table(), *parts]).combine_chunks()
    batch.stage(staged)
    return batch


def _check_unchanged(item: Item) -> None:
    """The doc_id is of the bytes as they were planned, so what was read from other bytes must not be stored."""
    in_place = item.live and str(item.path) == item.source.uri and not isinstance(item.source, Attached)
    if in_place and Source.local(Path(item.source.uri)).stamp != item.source.stamp:
        item.error, item.needs = "the file changed while it was being read", "retry"


def _record(item: Item, run_id: str) -> dict[str, Any]:
    return item.names() | {
        "status": "failed" if item.error else "ok",
        "error": item.error,
        "needs": item.needs,
        "size": item.size,
        "encrypted": True if item.needs in ("password", "permission") else None,
        "run_id": run_id,
        "seconds": round(item.seconds, 3),
        "ingested_at": datetime.now(UTC),
    }
