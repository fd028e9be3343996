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
    from pdflake.cli.terminal import progress_bar, say, show_json
    from pdflake.cli.watermark_report import show_unwatermarked
    from pdflake.flows.driving import direct_driver, progress
    from pdflake.flows.server import prefect_session
    from pdflake.flows.unwatermark_steps import find_work, on_this_machine, run_unwatermark

    args.watermarks = {name: texts for name in ("text", "keep") if (texts := getattr(args, name))}
    settings = on_this_machine(options.settings_from(args))
    work = find_work(args.sources, args.out, args.dry_run, settings)
    with progress_bar("Cleaning") as advance:
        progress.set(advance)
        # A dry run leaves nothing behind, so there is nothing for a server to keep a record of.
        if settings.direct or args.dry_run:
            with direct_driver(settings) as driver:
                summary = run_unwatermark(driver, work, settings)
        else:
            with prefect_session(say, preload=None):
                from pdflake.flows.unwatermark_flow import unwatermark

                summary = unwatermark(args.sources, args.out, config=args.config, **options.overrides(args))
    if args.json:
        show_json(asdict(summary))
    else:
        show_unwatermarked(summary)
    return summary.exit_status
