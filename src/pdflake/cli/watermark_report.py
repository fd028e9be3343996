"""Watermarks and their evidence, for a person."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from pdflake.cli.terminal import show
from pdflake.engine.page.watermarks.report import Candidate, UnwatermarkSummary

MOST_SHOWN = 10


def show_unwatermarked(summary: UnwatermarkSummary) -> None:
    for file in summary.files:
        if file.error:
            show(f"{file.source}: failed: {file.error}")
        elif file.watermarks or (summary.dry_run and file.left_alone):
            show(file.source if file.watermarks else f"{file.source}: no watermark")
            show_candidates("would remove" if summary.dry_run else "removed", file.watermarks)
            show_candidates("left alone", file.left_alone if summary.dry_run else [])
        for warning in file.warnings:
            show(f"  warning: {warning}")
    counts = Counter(file.status for file in summary.files)
    names = ("with watermarks", "with none") if summary.dry_run else ("cleaned", "copied unchanged")
    show(f"Files: {counts['cleaned']:,} {names[0]}, {counts['unchanged']:,} {names[1]}, {counts['failed']:,} failed")
    if summary.dry_run:
        show("This was a dry run, so nothing was written.")


def show_candidates(verb: str, candidates: Sequence[Candidate]) -> None:
    for candidate in candidates[:MOST_SHOWN]:
        name = f'"{candidate.text}"' if candidate.kind == "text" else candidate.text
        name = f'the annotation "{name}"' if candidate.kind == "annotation" else name
        copies = f", {candidate.copies:,} copies" if candidate.copies > len(candidate.pages) else ""
        show(f"  {verb} {name} ({page_ranges(candidate.pages)}{copies})")
        show(f"    {', '.join(candidate.evidence)}")
    if len(candidates) > MOST_SHOWN:
        show(f"  {verb} {len(candidates) - MOST_SHOWN:,} more; --json lists them all")


def page_ranges(numbers: Sequence[int]) -> str:
    """Such as "pages 1-3, 7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    parts = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    more = ", ..." if len(parts) > MOST_SHOWN else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(parts[:MOST_SHOWN])}{more}"
