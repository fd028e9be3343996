"""Publish: commit a validated batch to the lake."""

import shutil

from pdflake.ocr import cache
from pdflake.tasks.batch import Batch
from pdflake.tasks.run import Run


def publish(batch: Batch) -> None:
    """Runs in the process that holds the lake, one batch at a time, in the order planned."""
    state, tables = batch.state(), batch.staged()
    run = Run.active(state.run_id)
    records = tables.pop("documents").to_pylist()
    copies = [item.names() for item in state.items if item.is_copy]
    touched = {copy["source"] for copy in copies if run.catalog.has(copy["source"], copy["doc_id"])}
    change = run.catalog.put(records, tables, copies)

    sources = [item.source.key for item in state.items]
    run.summary.unchanged += len(touched)
    run.summary.count([run.catalog.records[source] for source in sources if source not in touched], tables)
    run.commit(change)
    cache.forget(state.work_dir, [item.doc_id for item in state.live() if item.doc_id])
    shutil.rmtree(batch.folder)
