"""Write a copy of each PDF without its watermarks.

Use it only on files that you have the right to alter. Sources are never changed.
"""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a PDF, folder, glob, URL or manifest")
    parser.add_argument("--out", metavar="DIR", help="the folder for the copies; subfolders are kept")
    parser.add_argument("--dry-run", action="store_true", help="list the watermarks with their evidence; write nothing")
    parser.add_argument("--text", action="append", metavar="TEXT", help="also remove this text (may be repeated)")
    parser.add_argument("--keep", action="append", metavar="TEXT", help="never remove this text (may be repeated)")
    parser.add_argument("--password-file", metavar="FILE", help="passwords to try, one a line")
    parser.add_argument(
        "--respect-permissions", action="store_true", default=None, help="skip files whose permissions forbid changes"
    )
    options.add_common(parser, lake=False)
    options.add_running(parser, incremental=False)


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.running import run_command
    from pdflake.cli.terminal import show_json
    from pdflake.cli.watermark_report import show_unwatermarked
    from pdflake.runs.unwatermark.pipeline import Unwatermark

    args.watermarks = {name: texts for name in ("text", "keep") if (texts := getattr(args, name))}
    pipeline = Unwatermark(args.sources, options.settings_from(args), args.out, dry_run=args.dry_run)
    summary = run_command("Cleaning", pipeline, args, "unwatermark", out=args.out)
    if args.json:
        show_json(asdict(summary))
    else:
        show_unwatermarked(summary)
    return summary.exit_status
