"""Erase documents from a lake for good, with their earlier versions and what is attached to them.

They go from every table, quarantine, harvests, caches and Data Docs, and from the warehouse at the next load. No later
run keeps the same file again, even saved anew. The source files are not touched.
"""

import argparse
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from pdflake.cli import options
from pdflake.core.errors import UsageError

if TYPE_CHECKING:
    from pdflake.lake.names.erasure import Erasure

MOST_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("documents", nargs="+", metavar="DOCUMENT", help="a file name, a source, or a doc_id's start")
    options.add_common(parser)
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    parser.add_argument("--undo", action="store_true", help="let runs read it again; give its doc_id or its file")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.lake.names.erasure import plan_erasure
    from pdflake.lake.store import Lake
    from pdflake.runs.upkeep.forgetting import allow_again, forget

    settings = options.settings_from(args)
    if args.undo:
        summary = allow_again(args.documents, settings)
        lines = [f"The next run may read {doc_id} again." for doc_id in summary.doc_ids]
    else:
        agreed = None if args.yes else _confirmed(plan_erasure(Lake.open(settings.lake_url()), args.documents))
        summary = forget(args.documents, settings, agreed)
        lines = [f"Erased {name}" for name in summary.sources or summary.doc_ids]
        lines += [f"Left {name}, which once had this name but has other text" for name in summary.spared]
        lines.append("Run pdflake load to erase it from a warehouse too.")
    if args.json:
        show_json(asdict(summary))
    else:
        show("\n".join(lines))
    return 0


def _confirmed(erasure: "Erasure") -> "Erasure":
    from pdflake.cli.terminal import CONTROL, say

    names = sorted(erasure.sources or erasure.doc_ids)
    say("This erases for good, with any earlier versions, verdicts and corrections:")
    for name in names[:MOST_SHOWN] + ([f"and {len(names) - MOST_SHOWN:,} more"] if names[MOST_SHOWN:] else []):
        say("  " + CONTROL.sub("\ufffd", name))
    if sys.stdin.isatty():
        say("Type yes to go on.")
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return erasure
    raise UsageError("nothing was erased; add --yes to go on")
