"""Take one table out of every document, by a recipe."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.cli import options
from pdflake.core.errors import UsageError

if TYPE_CHECKING:
    from pdflake.core.settings import Settings
    from pdflake.runs.harvest.recipe import Recipe
    from pdflake.sources.source import Source

# Each file takes a screenful.
MOST_TRIED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help="a TOML file, or a name that `pdflake recipe` lists")
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, folder, glob, URL or manifest")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the whole table to this file")
    parser.add_argument(
        "--try", dest="trying", action="store_true", help="show the pages, table and columns found, and store nothing"
    )
    options.add_common(parser)
    options.add_reading(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    if not args.trying:
        options.announce(args)
    from pdflake.cli.harvest_output import show_harvest
    from pdflake.cli.running import run_command
    from pdflake.cli.summary import show_preview
    from pdflake.cli.terminal import show_json
    from pdflake.runs.harvest.pipeline import Harvest, checked_recipe
    from pdflake.sources.discover import discover

    settings = options.settings_from(args)
    if args.trying:
        return _try(checked_recipe(args.recipe), discover(args.sources, settings), settings, args.json)
    pipeline = Harvest(args.recipe, args.sources, settings, args.csv)
    if args.dry_run:
        return show_preview(pipeline.preview(), as_json=args.json)
    summary = run_command("Harvesting", pipeline, args, "harvest", recipe=args.recipe, csv=args.csv)
    if args.json:
        show_json(asdict(summary))
    else:
        show_harvest(summary)
    return summary.exit_status


def _try(recipe: "Recipe", sources: list["Source"], settings: "Settings", as_json: bool) -> int:
    from pdflake.cli.harvest_output import show_trial, trial_record
    from pdflake.cli.terminal import show_json
    from pdflake.runs.harvest.writing.trials import try_recipe

    if len(sources) > MOST_TRIED:
        raise UsageError(f"--try takes up to {MOST_TRIED} files, and the sources name {len(sources):,}")
    trials = list(zip(sources, try_recipe(recipe, sources, settings), strict=True))
    if as_json:
        show_json([trial_record(source, outcome) for source, outcome in trials])
    else:
        for source, outcome in trials:
            show_trial(recipe, source, outcome)
    return 0 if all(outcome.rows for _, outcome in trials) else 3
