"""The flags that `export` and `convert` share."""

import argparse

from pdflake.core.errors import UsageError
from pdflake.export.chunks import CHUNK_SIZE

TEXT_FORMATS = ("md", "json", "html", "chunks")


def add_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--table",
        action="append",
        default=[],
        metavar="ID",
        help="only this table, by id or by number; may be repeated",
    )
    parser.add_argument(
        "--chunk-size", type=int, metavar="N", help=f"the most characters in a chunk (default: {CHUNK_SIZE})"
    )


def check_choices(args: argparse.Namespace) -> None:
    if args.chunk_size is not None and args.format != "chunks":
        raise UsageError("--chunk-size goes with --format chunks")
    if args.chunk_size is not None and args.chunk_size < 1:
        raise UsageError(f"--chunk-size is a number of characters, at least 1, and not {args.chunk_size}")
    if args.figures and args.format not in ("md", "html"):
        raise UsageError("--figures goes with --format md or html")
