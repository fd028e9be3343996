"""The main job as a Prefect flow."""

from pathlib import Path
from typing import Any

from pdflake.flows.discreet import discreet_flow
from pdflake.flows.ingest_steps import run_ingest
from pdflake.flows.prefect_driver import conclude, prefect_driver
from pdflake.settings import load_settings
from pdflake.sources.discover import discover
from pdflake.tasks.summary import RunSummary


@discreet_flow("pdflake-ingest")
def ingest(
    sources: str | Path | list[str | Path],
    lake: str | Path | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> RunSummary:
    """Turn PDFs into validated Parquet. `settings` are keys of `pdflake.toml`, and override those in `config`."""
    chosen = load_settings(config, lake=lake, **settings)
    found = discover(sources if isinstance(sources, list) else [sources], chosen)
    with prefect_driver(chosen) as driver:
        summary, report = run_ingest(driver, found, chosen)
    conclude(summary, report)
    return summary
