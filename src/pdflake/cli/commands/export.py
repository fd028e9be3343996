"""Write a lake's documents as Markdown, HTML, JSON or chunks for search, or their tables as CSV or xlsx."""

import argparse
import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdflake.cli import export_options, options

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from pdflake.core.settings import Settings
    from pdflake.export.figures import PagePicture
    from pdflake.lake.store import Lake

ATTENTION = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    formats = (*export_options.TEXT_FORMATS, "csv", "xlsx", "facts", "financials")
    parser.add_argument("--format", required=True, type=str.lower, choices=formats, help="what to write")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    parser.add_argument(
        "--document",
        action="append",
        default=[],
        metavar="NAME",
        help="only this document, by path, file name or the start of its id; may be repeated",
    )
    export_options.add_choices(parser)
    parser.add_argument("--figures", action="store_true", help="write figures as images, from the source files")
    parser.add_argument("--password-file", metavar="FILE", help="passwords to try for --figures, one a line")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import say, show, show_json
    from pdflake.export.body import printable
    from pdflake.export.from_lake import Request, export
    from pdflake.lake.store import Lake

    export_options.check_choices(args)
    settings = options.settings_from(args)
    lake = Lake.open(settings.lake_url())
    with _pictures(lake, settings) if args.figures else contextlib.nullcontext() as pictures:
        result = export(lake, Request(args.format, args.out, args.document, args.table, args.chunk_size, pictures))
    warnings = result.remarks + result.without_figures
    if args.json:
        show_json({"files": result.files, "removed": result.removed, "warnings": warnings})
    else:
        for warning in warnings:
            say(printable(warning))
        removed = f", and removed {len(result.removed):,} that were out of date" if result.removed else ""
        show(f"Wrote {len(result.files):,} files to {args.out}{removed}")
    return ATTENTION if result.without_figures else 0


@contextlib.contextmanager
def _pictures(lake: "Lake", settings: "Settings") -> "Iterator[Callable[[list[dict[str, Any]]], PagePicture]]":
    """The lake keeps no pictures, so a worker draws them from each document's source."""
    from pdflake.dashboard.source_file import SourceFile, SourceFiles
    from pdflake.lake.part_cache import PartCache

    with contextlib.closing(SourceFiles(PartCache(lake), settings)) as files:
        yield lambda names: SourceFile(files, names[0]["doc_id"]).picture
