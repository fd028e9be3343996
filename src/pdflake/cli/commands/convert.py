"""Print one file as Markdown, HTML, JSON or chunks for search, with no lake, server or quality gate."""

import argparse
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.cli import export_options, options
from pdflake.cli.terminal import write
from pdflake.core.errors import UsageError

if TYPE_CHECKING:
    from pdflake.core.settings import Settings
    from pdflake.core.types import Document


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a PDF, or a TIFF, JPEG or PNG scan")
    parser.add_argument(
        "--format", default="md", type=str.lower, choices=export_options.TEXT_FORMATS, help="md by default"
    )
    export_options.add_choices(parser)
    parser.add_argument("--figures", type=Path, metavar="DIR", help="write figures there as images, and link to them")
    parser.add_argument("--config", metavar="FILE", help="settings file (default: pdflake.toml, if there is one)")
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    from pdflake.engine.pipeline import extract_document
    from pdflake.export.formats import as_text

    export_options.check_choices(args)
    path = args.file.expanduser()
    if path.is_dir():
        raise UsageError(f"{path} is a folder, and convert takes one file; use ingest and export for many")
    if not path.is_file():
        raise UsageError(f"{path}: there is no such file")
    settings = options.settings_from(args)
    document = extract_document(path, settings)
    _warn(document)
    if args.table:
        document = _chosen_tables(document, args.table)
    figures = _figures(document, path, args.figures, settings) if args.figures else {}
    _print(as_text(document, args.format, args.chunk_size, figures))
    return 0


def _warn(document: "Document") -> None:
    from pdflake.export.body import printable

    for finding in document.findings + [finding for page in document.pages for finding in page.findings]:
        if finding.severity != "info":
            where = f"page {finding.page}: " if finding.page else ""
            print(printable(f"pdflake: {finding.severity}: {where}{finding.message}"), file=sys.stderr)


def _chosen_tables(document: "Document", names: list[str]) -> "Document":
    from pdflake.export.formats import names_of, with_tables_alone

    known = {name for number, table in enumerate(document.tables, 1) for name in names_of(number, table)}
    if unknown := set(names) - known:
        raise UsageError(f"--table {min(unknown)}: no table has that id or number; the file has {len(document.tables)}")
    return with_tables_alone(document, names)


def _figures(document: "Document", path: Path, folder: Path, settings: "Settings") -> dict[int, str]:
    from pdflake.engine.limits import open_pdf
    from pdflake.export.figures import page_picture, write_figures

    with open_pdf(path, settings) as pdf:
        files = write_figures(document, lambda number: page_picture(pdf, number), folder)
    return {block: file.as_posix() for block, file in files.items()}


def _print(text: str) -> None:
    """All four formats are UTF-8, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    write(text)
