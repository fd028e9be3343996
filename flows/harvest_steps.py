"""The order of a harvest, which the Prefect flow and `--direct` share."""

from collections.abc import Sequence
from pathlib import Path

from pdflake.expectations.recipe import check_expectations
from pdflake.flows.driving import Driver, drive, progress
from pdflake.harvest.recipe import Recipe, load_recipe
from pdflake.settings import Settings
from pdflake.sources.discover import discover
from pdflake.sources.source import Source
from pdflake.tasks.harvest_run import HarvestRun, check_csv, publish_rows
from pdflake.tasks.harvest_summary import HarvestSummary, report
from pdflake.tasks.harvesting import find_table, find_table_by_ocr, validate_rows
from pdflake.tasks.run import Run


def prepare_harvest(
    recipe: str | Path, names: Sequence[str | Path], settings: Settings, csv: Path | None = None
) -> tuple[Recipe, list[Source]]:
    """Everything that can be refused is refused here, before a PDF is opened or the lake is touched."""
    loaded = load_recipe(recipe)
    check_expectations(loaded)
    sources = discover(names, settings)
    check_csv(csv, names)
    return loaded, sources


def run_harvest(
    driver: Driver, recipe: Recipe, sources: list[Source], settings: Settings, csv: Path | None = None
) -> tuple[HarvestSummary, str]:
    """Gives the summary, and a report in Markdown."""
    with Run.open("harvest", settings) as run, HarvestRun.open(run, recipe, sources) as harvest:
        summary = harvest.summary
        progress.get()(0, summary.files)
        for _ in drive(driver, harvest.plan(), (find_table, find_table_by_ocr, validate_rows), publish_rows):
            progress.get()(summary.done, summary.files)
        harvest.close(csv)
    return summary, report(summary)
