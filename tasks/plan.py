"""Deciding which files need work, and grouping them into batches."""

import hashlib
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from pdflake.engine import pipeline
from pdflake.errors import DocumentError
from pdflake.expectations.running import warm_up
from pdflake.lake.catalog import Record
from pdflake.ocr.engines import can_meet
from pdflake.settings import Settings
from pdflake.sources.discover import fetch, is_gone
from pdflake.sources.source import Source
from pdflake.tasks.batch import Attached, Batch, Item, State
from pdflake.tasks.run import Run

# A batch is held in memory while it is checked, and PDF bytes are the best guide to its size before it is read.
BATCH_BYTES = 48 << 20
FETCHES_AT_ONCE = 16


def plan(run: Run, sources: list[Source]) -> Iterator[Batch]:
    """Batches, made as they are asked for. They must be published in this order."""
    run.summary.files += len(sources)
    return batches(run, _needing_parse(run, identify(_maybe_changed(run, sources), run.work_dir, run.settings)))


def batches(run: Run, items: Iterable[Item]) -> Iterator[Batch]:
    stream = iter(items)
    while True:
        chosen, size = [], 0
        for item in stream:
            chosen.append(item)
            size += (item.size or 0) if item.live else 0
            if len(chosen) == run.settings.batch_size or size >= BATCH_BYTES:
                break
        if not chosen:
            return
        if run.command == "ingest" and not run.settings.dask:
            warm_up()
        yield Batch.create(
            run.scratch / f"batch-{uuid.uuid4().hex[:8]}", State(run.run_id, run.settings, run.work_dir, chosen)
        )


def identify(sources: Iterable[Source], work_dir: Path, settings: Settings) -> Iterator[Item]:
    """Each source fetched and hashed, in order. One that cannot be has its `error`."""

    def one(source: Source) -> Item:
        item = Item(source)
        try:
            if isinstance(source, Attached) and source.error:
                raise DocumentError(source.error)
            item.path = fetch(source, work_dir / "downloads", settings)
            pipeline.check_size(item.path, settings)
            with item.path.open("rb") as file:
                item.doc_id, item.size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
        except DocumentError as error:
            item.error, item.needs = str(error), error.needs
        except OSError as error:
            item.error, item.needs = f"the file cannot be read: {error.strerror}", "retry"
        return item

    stream = iter(sources)
    with ThreadPoolExecutor(FETCHES_AT_ONCE) as threads:
        while group := list(islice(stream, 4 * FETCHES_AT_ONCE)):
            yield from threads.map(one, group)


def prune(run: Run, sources: list[Source]) -> None:
    present = {source.key for source in sources if source.stamp}
    gone = [
        key for key, row in run.catalog.records.items() if not (row["parent_id"] or key in present) and is_gone(key)
    ]
    run.summary.pruned = len(gone)
    run.commit(run.catalog.forget(gone))


def _maybe_changed(run: Run, sources: list[Source]) -> Iterator[Source]:
    for source in sources:
        record = run.catalog.records.get(source.key)
        if record and source.stamp and record["stamp"] == source.stamp and not is_due(record, run.settings):
            run.summary.unchanged += 1
            run.summary.earlier_failures += record["status"] == "failed"
        elif source.modified and 0 <= time.time() - source.modified < run.settings.settle:
            run.summary.unsettled += 1
        else:
            yield source


def _needing_parse(run: Run, items: Iterable[Item]) -> Iterator[Item]:
    """Mark as copies the items whose bytes the lake will hold by the time that they are published."""
    ids = {source: record["doc_id"] for source, record in run.catalog.records.items()}
    names = Counter(ids.values())
    parsed: set[str] = set()
    for item in items:
        if item.doc_id and names[item.doc_id] > 0:
            item.is_copy = item.doc_id in parsed or not is_due(run.catalog.by_id(item.doc_id), run.settings)
        if item.doc_id and not item.is_copy:
            parsed.add(item.doc_id)
        if item.source.key in ids:
            names[ids[item.source.key]] -= 1
        names[item.doc_id] += 1
        yield item


def is_due(record: Record, settings: Settings) -> bool:
    """Whether a document in the lake should be read again, though its bytes are the same."""
    if settings.reprocess or (settings.retry_failed and record["status"] in ("failed", "quarantined")):
        return True
    met = {"retry": True, "password": bool(settings.password_file), "permission": not settings.respect_permissions}
    needs = record["needs"].split(",") if record["needs"] else []
    return any(met[need] if need in met else can_meet(need, settings) for need in needs)
