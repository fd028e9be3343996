"""Turn PDFs into validated Parquet tables."""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, folder, glob, URL or manifest")
    options.add_common(parser)
    options.add_reading(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    options.announce(args)
    from pdflake.cli.running import run_command
    from pdflake.cli.summary import show_preview, show_summary
    from pdflake.cli.terminal import show_json
    from pdflake.runs.ingest.pipeline import Ingest

    pipeline = Ingest(args.sources, options.settings_from(args))
    if args.dry_run:
        return show_preview(pipeline.preview(), as_json=args.json)
    summary = run_command("Ingesting", pipeline, args, "ingest")
    if args.json:
        show_json(asdict(summary))
    else:
        show_summary(summary)
    return summary.exit_status
