"""Harvest as a Prefect flow."""

from pathlib import Path
from typing import Any

from pdflake.flows.discreet import discreet_flow
from pdflake.flows.harvest_steps import prepare_harvest, run_harvest
from pdflake.flows.prefect_driver import conclude, prefect_driver
from pdflake.settings import load_settings
from pdflake.tasks.harvest_summary import HarvestSummary


@discreet_flow("pdflake-harvest")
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
    chosen, out = load_settings(config, lake=lake, **settings), Path(csv).expanduser() if csv else None
    loaded, found = prepare_harvest(recipe, sources if isinstance(sources, list) else [sources], chosen, out)
    with prefect_driver(chosen) as driver:
        summary, report = run_harvest(driver, loaded, found, chosen, out)
    conclude(summary, report)
    return summary
