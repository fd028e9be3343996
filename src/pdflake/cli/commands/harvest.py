"""Take one table out of every document, by a recipe."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.cli import options
from pdflake.errors import UsageError

if TYPE_CHECKING:
    from pdflake.harvest.recipe import Recipe
    from pdflake.settings import Settings
    from pdflake.sources.source import Source

# Each file takes a screenful.
MOST_TRIED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help="a TOML file, or a name that `pdflake recipe` lists")
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a PDF, folder, glob, URL or manifest")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the whole table to this file")
    parser.add_argument(
        "--try", dest="trying", action="store_true", help="show the pages, table and columns found, and store nothing"
    )
    options.add_common(parser)
    options.add_reading(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.harvest_output import show_harvest
    from pdflake.cli.terminal import progress_bar, say, show_json
    from pdflake.flows.driving import direct_driver, progress
    from pdflake.flows.harvest_steps import prepare_harvest, run_harvest
    from pdflake.flows.server import prefect_session
    from pdflake.tasks.harvest_summary import HarvestSummary

    settings = options.settings_from(args)
    if args.trying:
        return _try(*prepare_harvest(args.recipe, args.sources, settings), settings, args.json)
    settings.lake_url()
    recipe, sources = prepare_harvest(args.recipe, args.sources, settings, args.csv)
    with progress_bar("Harvesting") as advance:
        progress.set(advance)
        if settings.direct:
            with direct_driver(settings) as driver:
                summary, _ = run_harvest(driver, recipe, sources, settings, args.csv)
        else:
            with prefect_session(say, preload=None):
                from pdflake.flows.harvest_flow import harvest
                from pdflake.flows.prefect_driver import GateError

                try:
                    summary = harvest(
                        args.recipe, args.sources, csv=args.csv, config=args.config, **options.overrides(args)
                    )
                except GateError as error:
                    assert isinstance(error.summary, HarvestSummary)
                    summary = error.summary
    if args.json:
        show_json(asdict(summary))
    else:
        show_harvest(summary)
    return summary.exit_status


def _try(recipe: "Recipe", sources: list["Source"], settings: "Settings", as_json: bool) -> int:
    from pdflake.cli.harvest_output import show_trial, trial_record
    from pdflake.cli.terminal import show_json
    from pdflake.tasks.trying import try_recipe

    if len(sources) > MOST_TRIED:
        raise UsageError(f"--try takes up to {MOST_TRIED} files, and the sources name {len(sources):,}")
    trials = list(zip(sources, try_recipe(recipe, sources, settings), strict=True))
    if as_json:
        show_json([trial_record(source, outcome) for source, outcome in trials])
    else:
        for source, outcome in trials:
            show_trial(recipe, source, outcome)
    return 0 if all(outcome.rows for _, outcome in trials) else 3
