"""Draft a recipe from a table in a PDF, print a bundled recipe, or list the bundled ones."""

import argparse

from pdflake.cli import options
from pdflake.core.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a PDF or URL, or the name of a bundled recipe")
    parser.add_argument("--page", type=int, metavar="N", help="the page that has the table, counted from 1")
    parser.add_argument("--table", type=int, default=1, metavar="N", help="which table on the page (default: 1)")
    options.add_common(parser, lake=False)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.runs.harvest.recipe import bundled, load_recipe

    if args.file is None:
        about = {name: load_recipe(path).description for name, path in bundled().items()}
        text = "\n".join(f"{name:<20}{description}" for name, description in about.items())
    else:
        is_bundled = args.page is None and args.file in bundled()
        text = bundled()[args.file].read_text(encoding="utf-8") if is_bundled else _draft(args)
        about = {"recipe": text}
    if args.json:
        show_json(about)
    else:
        show(text.rstrip())
    return 0


def _draft(args: argparse.Namespace) -> str:
    from pdflake.runs.harvest.writing.trials import draft
    from pdflake.sources.discover import discover

    settings = options.settings_from(args)
    source, *others = discover([args.file], settings)
    if others or args.page is None:
        raise UsageError("name one PDF, and the page that has the table: pdflake recipe FILE --page N")
    return draft(source, args.page, args.table, settings)
