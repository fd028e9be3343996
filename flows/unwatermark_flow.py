"""Unwatermark as a Prefect flow."""

from pathlib import Path
from typing import Any

from prefect import flow

from pdflake.flows.prefect_driver import prefect_driver
from pdflake.flows.unwatermark_steps import find_work, on_this_machine, run_unwatermark
from pdflake.settings import load_settings
from pdflake.watermarks.report import UnwatermarkSummary


@flow(name="pdflake-unwatermark", persist_result=False)
def unwatermark(
    sources: str | Path | list[str | Path],
    out: str | Path | None = None,
    dry_run: bool = False,
    config: str | Path | None = None,
    **settings: Any,
) -> UnwatermarkSummary:
    """Write a copy of each PDF without its watermarks. `settings` are keys of `pdflake.toml`, and override `config`."""
    chosen = on_this_machine(load_settings(config, **settings))
    work = find_work(sources if isinstance(sources, list) else [sources], out, dry_run, chosen)
    with prefect_driver(chosen) as driver:
        return run_unwatermark(driver, work, chosen)
