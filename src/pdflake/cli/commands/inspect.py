"""Say what a PDF is, how it is built, and the route that ingest would take.

Given a folder, glob or manifest, survey it: sample each file, count pages by kind, and estimate the time of a run.
"""

import argparse
from pathlib import Path

from pdflake.cli import options
from pdflake.core.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a PDF or its URL; or a folder, glob or manifest to survey")
    options.add_common(parser, lake=False)
    views = parser.add_argument_group("closer looks at one file")
    views.add_argument("--structure", action="store_true", help="cross-reference sections, catalog and page tree")
    views.add_argument("--object", type=int, metavar="N", help="print one object, with its stream")
    views.add_argument("--revisions", action="store_true", help="the incremental updates, and what each changed")
    views.add_argument("--revision", type=int, metavar="N", help="read the file as it was at revision N (from 1)")
    views.add_argument("--operators", type=int, metavar="PAGE", help="the page's text operators")
    views.add_argument("--draw", type=int, metavar="PAGE", help="write a PNG with blocks, reading order and cells")
    views.add_argument("--out", type=Path, metavar="FILE", help="where --draw writes (default: NAME-page-N.png)")
    options.add_reading(parser)
    parser.add_argument("--workers", metavar="N", help="worker processes for a survey (default: the usable cores)")
    parser.add_argument("--timeout", metavar="SECONDS", help="limit for one file")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.inspect_report import show_file, show_survey
    from pdflake.cli.terminal import progress_bar, show_json
    from pdflake.runs.inspection.calls import Request
    from pdflake.runs.inspection.running import inspect_file, survey
    from pdflake.sources.discover import discover

    settings = options.settings_from(args)
    request = Request(args.structure, args.revisions, args.object, args.operators, args.draw)
    if args.out and args.draw is None:
        raise UsageError("--out names the picture that --draw writes; give --draw PAGE too")
    sources = discover([args.source], settings, pdfs_only=True)
    if len(sources) > 1 or Path(args.source).expanduser().is_dir():
        if request != Request() or args.revision is not None:
            raise UsageError(f"{args.source}: a survey takes no option for a closer look; name one PDF")
        with progress_bar("Surveying") as advance:
            found = survey(sources, settings, advance)
        (show_json if args.json else show_survey)(found)
        return 3 if found["failed"] else 0

    target = _picture_path(args, sources[0].name) if args.draw is not None else None
    found = inspect_file(sources[0], request, args.revision, settings)
    if target:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(found["picture"])
        found["picture"] = str(target)
    (show_json if args.json else show_file)(found)
    return 0


def _picture_path(args: argparse.Namespace, file_name: str) -> Path:
    name = f"{Path(file_name).stem}-page-{args.draw}.png"
    target: Path = Path(name) if args.out is None else args.out / name if args.out.is_dir() else args.out
    if target.suffix.lower() != ".png":
        raise UsageError(f"{target}: the picture is a PNG, so --out should end in .png or be a folder")
    return target
