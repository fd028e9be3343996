"""Harvest as a Prefect flow."""

from pathlib import Path
from typing import Any

from pdflake.core.settings import load_settings
from pdflake.runs.harvest.pipeline import Harvest
from pdflake.runs.harvest.summary import HarvestSummary
from pdflake.tasks.flow_runs import redacted_flow, run_tasks
from pdflake.tasks.harvest import find_table, find_table_by_ocr, validate_rows
from pdflake.tasks.ingest import publish


@redacted_flow("pdflake-harvest")
def harvest(
    recipe: str | Path,
    sources: str | Path | list[str | Path],
    lake: str | Path | None = None,
    csv: str | Path | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> HarvestSummary:
    """Take one table out of every document. `recipe` is a TOML file or the name of a bundled recipe.

    `settings` are keys of `pdflake.toml`, and override those in `config`.
    """
    pipeline = Harvest(recipe, sources, load_settings(config, lake=lake, **settings), csv)
    return run_tasks(pipeline, [find_table, find_table_by_ocr, validate_rows, publish])
