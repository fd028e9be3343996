"""Check a lake again with the present settings and suites, without reading any PDF."""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    parser.add_argument(
        "--suite", action="append", metavar="FILE", help="a suite of your own, in place of those in checks.suites"
    )


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.summary import show_summary
    from pdflake.cli.terminal import progress_bar, show, show_json
    from pdflake.lake.store import Lake
    from pdflake.runs.closing import close_run
    from pdflake.runs.run import RunContext
    from pdflake.runs.upkeep.revalidate import revalidate

    args.checks = {"suites": args.suite} if args.suite else None
    settings = options.settings_from(args)
    Lake.open(settings.lake_url())
    with RunContext.open("validate", settings) as current, progress_bar("Validating") as advance:
        changed = revalidate(current, advance)
        close_run(current)
    if args.json:
        show_json(asdict(current.summary) | {"changed": changed})
    else:
        show(f"Changed    {changed:,} statuses")
        show_summary(current.summary)
    return current.summary.exit_status
