"""Unwatermark as a Prefect flow."""

from pathlib import Path
from typing import Any

from pdflake.core.settings import load_settings
from pdflake.engine.page.watermarks.report import UnwatermarkSummary
from pdflake.runs.unwatermark.pipeline import Unwatermark
from pdflake.tasks.flow_runs import redacted_flow, run_tasks
from pdflake.tasks.ingest import publish
from pdflake.tasks.unwatermark import strip


@redacted_flow("pdflake-unwatermark")
def unwatermark(
    sources: str | Path | list[str | Path],
    out: str | Path | None = None,
    dry_run: bool = False,
    config: str | Path | None = None,
    **settings: Any,
) -> UnwatermarkSummary:
    """Write a copy of each PDF without its watermarks. `settings` are keys of `pdflake.toml`, and override `config`."""
    pipeline = Unwatermark(sources, load_settings(config, **settings), out, dry_run=dry_run)
    return run_tasks(pipeline, [strip, publish])
