"""Prefect tasks: a batch in, the same batch out. `open_ingest` gives batches to a flow of your own."""

from pdflake.runs.executors.prefect import require_login
from pdflake.tasks.flow_runs import open_ingest
from pdflake.tasks.ingest import clean, extract, ocr, publish, triage, validate

__all__ = ["clean", "extract", "ocr", "open_ingest", "publish", "triage", "validate"]

require_login()
