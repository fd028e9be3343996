"""Write a lake's documents as Markdown, or their tables as CSV or xlsx."""

import argparse
from pathlib import Path

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    parser.add_argument("--format", required=True, type=str.lower, choices=("md", "csv", "xlsx"))
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.export.from_lake import export
    from pdflake.lake.store import Lake

    written = export(Lake.open(options.settings_from(args).lake_url()), args.format, args.out)
    if args.json:
        show_json({"files": written})
    else:
        show(f"Wrote {len(written):,} files to {args.out}")
    return 0
