"""Set a lake's damaged files aside, so that the next ingest makes it whole. Nothing is deleted."""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.lake.parts.repair import repair

    summary = repair(options.settings_from(args).lake_url())
    if args.json:
        show_json(asdict(summary))
        return 0
    for path, cause in sorted(summary.damaged.items()):
        show(f"{path} {cause}" + ("; it was restored from its spare copy" if path in summary.restored else ""))
    if summary.separate_watermarks:
        show(f"Set aside in {summary.separate_watermarks}")
    if summary.documents_to_read:
        show(f"Documents that lost rows: {summary.documents_to_read:,}. Run the same ingest again to read them.")
    if summary.harvests_to_read:
        show(f"Harvested documents that lost rows: {summary.harvests_to_read:,}. Run the same harvest again.")
    show("The lake can be used again." if summary.changed else "The lake is sound; nothing needed repair.")
    return 0
