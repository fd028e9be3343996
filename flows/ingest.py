"""The main job as a Prefect flow."""

from pathlib import Path
from typing import Any

from pdflake.core.settings import load_settings
from pdflake.runs.ingest.pipeline import Ingest
from pdflake.runs.summary import RunSummary
from pdflake.tasks.flow_runs import redacted_flow, run_tasks
from pdflake.tasks.ingest import clean, extract, ocr, publish, triage, validate


@redacted_flow("pdflake-ingest")
def ingest(
    sources: str | Path | list[str | Path],
    lake: str | Path | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> RunSummary:
    """Turn PDFs into validated Parquet. `settings` are keys of `pdflake.toml`, and override those in `config`."""
    pipeline = Ingest(sources, load_settings(config, lake=lake, **settings))
    return run_tasks(pipeline, [triage, extract, ocr, clean, validate, publish])
