"""Turn PDFs into validated Parquet tables."""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a PDF, folder, glob, URL or manifest")
    options.add_common(parser)
    options.add_reading(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.summary import show_summary
    from pdflake.cli.terminal import progress_bar, say, show_json
    from pdflake.flows.driving import direct_driver, progress
    from pdflake.flows.ingest_steps import run_ingest
    from pdflake.flows.server import prefect_session
    from pdflake.sources.discover import discover

    settings = options.settings_from(args)
    settings.lake_url()
    sources = discover(args.sources, settings)
    with progress_bar("Ingesting") as advance:
        progress.set(advance)
        if settings.direct:
            with direct_driver(settings) as driver:
                summary, _ = run_ingest(driver, sources, settings)
        else:
            with prefect_session(say):
                from pdflake.flows.ingest_flow import ingest
                from pdflake.flows.prefect_driver import GateError

                try:
                    summary = ingest(args.sources, config=args.config, **options.overrides(args))
                except GateError as error:
                    summary = error.summary
    if args.json:
        show_json(asdict(summary))
    else:
        show_summary(summary)
    return summary.exit_status
