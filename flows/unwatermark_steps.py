"""The order of unwatermark, which the Prefect flow and `--direct` share."""

import tempfile
from pathlib import Path

from pdflake.errors import UsageError
from pdflake.flows.driving import Driver, drive, progress
from pdflake.settings import Settings
from pdflake.sources.discover import discover
from pdflake.sources.source import Source
from pdflake.tasks.batch import Batch
from pdflake.tasks.unwatermark import Copy, plan, strip
from pdflake.tasks.unwatermark_targets import targets
from pdflake.watermarks.report import UnwatermarkSummary

Work = tuple[list[Source], list[Path | None]]


def find_work(names: list[str | Path], out: str | Path | None, dry_run: bool, settings: Settings) -> Work:
    """The files and where their copies go. Everything that is wrong with the request is raised here."""
    if not (out or dry_run):
        raise UsageError("no folder was named for the copies: give --out DIR, or --dry-run")
    sources = discover(names, settings)
    return sources, [*targets(names, sources, Path(out))] if out and not dry_run else [None] * len(sources)


def run_unwatermark(driver: Driver, work: Work, settings: Settings) -> UnwatermarkSummary:
    sources, places = work
    summary = UnwatermarkSummary(dry_run=not any(places))

    def record(batch: Batch) -> None:
        summary.files += [item.result() for item in batch.state().items if isinstance(item, Copy)]

    progress.get()(0, len(sources))
    with tempfile.TemporaryDirectory(prefix="pdflake-") as scratch:
        for _ in drive(driver, plan(sources, places, Path(scratch), settings), (strip,), record):
            progress.get()(len(summary.files), len(sources))
    return summary


def on_this_machine(settings: Settings) -> Settings:
    """Copies are written to a local folder, so a cluster that the settings name for ingest is not used."""
    return settings.model_copy(update={"dask": None})
