"""The stages of an ingest, each as the calls that it gives to workers. `in_worker` has the other half."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from pdflake.core.file_types import extension
from pdflake.engine import pipeline
from pdflake.engine.page.ocr import cache
from pdflake.engine.version import engine_version
from pdflake.lake.reviews import read_reviews, with_statuses
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS
from pdflake.lake.store import Lake
from pdflake.runs.executors.base import stage
from pdflake.runs.executors.batch import Attached, Batch, Item, State
from pdflake.runs.executors.jobs import Job, run_jobs
from pdflake.runs.ingest import in_worker
from pdflake.sources.source import Source

# What each call may take, when no --timeout is given.
TRIAGE_SECONDS_A_BYTE = 1e-6  # a damaged file is scanned whole
EXTRACT_SECONDS_A_PAGE = 5  # several times what the layout model takes
REPAIR_SECONDS_A_PAGE = 20
OCR_SECONDS_A_PAGE = 240  # the slower engine on a dense page, on a busy machine, with room to spare
CLEAN_SECONDS_A_PAGE = 0.5


@stage
def triage(batch: Batch, state: State) -> None:
    """Pages get their kind and route in `extract`, from the reading that gives their text, so none is read twice."""
    jobs = [
        Job(item, in_worker.triage, (item.path, item.doc_id, state.settings), (item.size or 0) * TRIAGE_SECONDS_A_BYTE)
        for item in state.live()
    ]
    for item, document in run_jobs(jobs, state.settings):
        item.document, item.passed_over = document, list(map(extension, document.passed_over))


@stage
def extract(batch: Batch, state: State) -> None:
    jobs = [
        Job(item, in_worker.extract, (item.path, batch.scratch(item), pages, state.settings),
            len(pages) * EXTRACT_SECONDS_A_PAGE)
        for item in state.live() if item.document
        for pages in pipeline.slices(item.document.page_count)
    ]  # fmt: skip
    for item, (waiting, broken) in run_jobs(jobs, state.settings):
        assert item.document
        item.waiting |= waiting
        pipeline.note_health(item.document.fonts, broken)


@stage
def ocr(batch: Batch, state: State) -> None:
    """Fonts are repaired a document at a time. What is left is read a page at a time, on every worker."""
    _repair_fonts(batch, state)
    cache.forget_old(state.work_dir)
    jobs = [_ocr_job(batch, state, item, number) for item in state.live() for number in _routed(item, "ocr")]
    run_jobs(jobs, state.settings)


@stage
def clean(batch: Batch, state: State) -> None:
    """Stages `documents`, each `ok` or `failed` so far, the content tables, and the engine's own `checks`."""
    fail_changed(state.live())
    jobs = [
        Job(item, in_worker.clean,
            (batch.scratch(item), item.document, list(item.waiting), state.run_id, state.settings),
            item.document.page_count * CLEAN_SECONDS_A_PAGE)
        for item in state.live() if item.document
    ]  # fmt: skip
    # Ahead of the next batch's pages, so that this one is checked while those are read, and not along with them.
    results = {item.doc_id: result for item, result in run_jobs(jobs, state.settings, urgent=True)}
    records = [
        _record(item, state.run_id) | (results[item.doc_id][0] if item.live else {})
        for item in state.items
        if not item.is_copy
    ]
    for item in state.items:
        item.document = None
    batch.stage({"documents": from_records(SCHEMAS["documents"], records)})
    for name in (*CONTENT, "checks"):  # one at a time, so that the batch is never in memory twice
        parts = [tables.pop(name) for _, tables in results.values() if name in tables]
        batch.stage({name: pa.concat_tables([SCHEMAS[name].empty_table(), *parts]).combine_chunks()})


@stage
def validate(batch: Batch, state: State) -> None:
    staged = batch.staged()
    documents = staged["documents"]
    if staged["pages"].num_rows or set(documents["status"].to_pylist()) - {"failed"}:
        from pdflake.expectations.gate import judge
        from pdflake.expectations.weights import weighed

        faults, results = judge(staged, state.run_id, state.settings.checks)
        checks = weighed(pa.concat_tables([staged["checks"], faults]), staged, state.settings.checks)
        reviews = read_reviews(Lake(state.settings.lake_url()), documents["doc_id"].drop_null().to_pylist())
        batch.stage({"documents": with_statuses(documents, checks, reviews), "checks": checks, "results": results})


def fail_changed(items: list[Item]) -> None:
    """The doc_id is of the bytes as they were planned, so what was read from other bytes must not be stored."""
    for item in items:
        in_place = str(item.path) == item.source.uri and not isinstance(item.source, Attached)
        if in_place and Source.local(Path(item.source.uri)).stamp != item.source.stamp:
            item.error, item.needs = "the file changed while it was being read", "retry"


def _repair_fonts(batch: Batch, state: State) -> None:
    jobs = [
        Job(item, in_worker.repair, (item.path, batch.scratch(item), numbers, item.document.fonts, state.settings),
            OCR_SECONDS_A_PAGE + len(numbers) * REPAIR_SECONDS_A_PAGE)
        for item in state.live() if item.document and (numbers := _routed(item, "repair"))
    ]  # fmt: skip
    for item, (unmended, fonts) in run_jobs(jobs, state.settings):
        assert item.document
        item.document.fonts = fonts
        item.waiting |= dict.fromkeys(unmended, "ocr")


def _ocr_job(batch: Batch, state: State, item: Item, number: int) -> Job:
    assert item.document and item.doc_id
    folder = cache.folder_for(state.work_dir, item.doc_id) / engine_version()
    args = item.path, batch.scratch(item), number, item.document.fonts, state.settings, folder
    return Job(item, in_worker.ocr, args, OCR_SECONDS_A_PAGE)


def _routed(item: Item, route: str) -> list[int]:
    return [number for number, its_route in item.waiting.items() if its_route == route]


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
