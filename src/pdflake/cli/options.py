"""Flags that several commands share, and the settings that they lead to."""

import argparse
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pdflake.core.settings import Settings


def add_common(parser: argparse.ArgumentParser, *, lake: bool = True) -> None:
    if lake:
        parser.add_argument("--lake", metavar="DIR", help="the lake: a folder or an s3:// URL")
    parser.add_argument("--config", metavar="FILE", help="settings file (default: pdflake.toml, if there is one)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_reading(parser: argparse.ArgumentParser) -> None:
    """How a PDF is read."""
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--effort",
        metavar="fast|balanced|thorough",
        help="ask a layout model never, on doubtful pages (default), or a larger one on every page, which finds "
        "headings better",
    )
    group.add_argument("--ocr", metavar="auto|off|force", help="which pages get OCR (default: those that need it)")
    group.add_argument("--lang", metavar="CODES", help="OCR languages as Tesseract names them (default: auto)")
    group.add_argument("--password-file", metavar="FILE", help="passwords to try, one a line")
    _switch(group, "--respect-permissions", "skip files whose permissions forbid copying text")


def add_running(parser: argparse.ArgumentParser, *, incremental: bool = True) -> None:
    """Where and on what a run works."""
    group = parser.add_argument_group("running")
    group.add_argument("--workers", metavar="N", help="worker processes (default: the usable cores)")
    group.add_argument("--timeout", metavar="SECONDS", help="limit for one document (default: grows with its pages)")
    _switch(group, "--direct", "run the same stages with no Prefect server")
    if incremental:
        group.add_argument("--dask", metavar="ADDRESS", help="run batches on this Dask cluster")
        group.add_argument("--manifest-encoding", metavar="NAME", help="such as gbk or cp1251 (default: detected)")
        _switch(group, "--images", "also read the TIFF, JPEG and PNG files in folders, as scans")
        _switch(group, "--prune", "remove documents that have gone from the sources named")
        _switch(group, "--force-prune", "prune even most or all of a source, which otherwise counts as an outage")
        _switch(group, "--retry-failed", "read failed and quarantined documents again")
        _switch(group, "--reprocess", "read every document again")
        _switch(group, "--refresh-stale", "also read what another version or other settings produced")
        group.add_argument("--refresh-budget", metavar="SECONDS", help="start no more stale documents after this long")
        group.add_argument("--dry-run", action="store_true", help="list what would be read and pruned; write nothing")


def announce(args: argparse.Namespace) -> None:
    """A first line, before the imports that take seconds."""
    if not (args.json or args.dry_run):
        count = len(args.sources)
        print(f"Looking for new files in {count:,} source{'s' * (count != 1)}", flush=True)


def overrides(args: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given and that name a setting."""
    from pdflake.core.settings import Settings

    return {key: value for key, value in vars(args).items() if key in Settings.model_fields and value is not None}


def settings_from(args: argparse.Namespace) -> "Settings":
    from pdflake.core.settings import load_settings

    settings = load_settings(args.config, **overrides(args))
    settings.passwords()  # a bad password file is refused before any work
    return settings


def _switch(group: Any, flag: str, about: str) -> None:
    # None, not False, so that a flag left out does not override the settings file.
    group.add_argument(flag, action="store_true", default=None, help=about)
