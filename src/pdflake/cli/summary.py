"""A run's summary, for a person."""

import shlex
from dataclasses import asdict

from pdflake.cli.terminal import show, show_json
from pdflake.runs.summary import Preview, RunSummary

MOST_SHOWN = 8


def show_summary(summary: RunSummary) -> None:
    show(f"Documents  {_counts(summary.documents | summary.others())}  ({summary.seconds:.1f} s)")
    if summary.pages:
        routes = {"blank" if route == "none" else route: count for route, count in summary.pages.items()}
        show(f"Pages      {_counts(routes)}")
        show(f"Tables     {summary.tables:,}")
    show_sources(summary)
    if summary.earlier_failures:
        show(f"{summary.earlier_failures:,} of the unchanged files failed earlier; --retry-failed reads them again.")
    if summary.attention:
        show("\nNeeds attention")
        for entry in summary.attention[:MOST_SHOWN]:
            show(f"  {entry['status']:<11}  {entry['file_name']}: {entry['cause']}")
        more = sum(summary.documents.values()) + summary.kept - summary.documents["ok"] - MOST_SHOWN
        if more > 0:
            show(f"  and {more:,} more, in the documents and checks tables")
    if summary.gate_failure:
        show(f"\nThe quality gate failed: {summary.gate_failure}")
    pattern = f"{summary.lake}/documents/*.parquet".replace("'", "''")
    show(f"\nTry in DuckDB:\n  SELECT file_name, status, page_count FROM '{pattern}';")
    show(f"or look at it:\n  pdflake dashboard --lake {shlex.quote(summary.lake)}")


def show_sources(summary: RunSummary) -> None:
    """What is stale, and what of the sources was not read."""
    if summary.stale:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in summary.stale_reasons.items())
        show(f"Stale      {reasons}. --refresh-stale reads them again.")
    _show_gaps(summary)


def show_preview(preview: Preview, *, as_json: bool) -> int:
    """Gives the exit status."""
    if as_json:
        show_json(asdict(preview))
        return preview.exit_status
    for entry in preview.read:
        show(f"read   {entry['source']}  ({entry['reason']})")
    for source in preview.prune:
        show(f"prune  {source}")
    counts = {"to read": len(preview.read), "to prune": len(preview.prune), "unchanged": preview.unchanged}
    show(f"Documents  {_counts(counts | {'still being written': preview.unsettled})}. Nothing was written.")
    _show_gaps(preview)
    return preview.exit_status


def _show_gaps(found: RunSummary | Preview) -> None:
    if found.passed_over:
        show(f"Not read   {_counts(found.passed_over)}")
    for gap in found.gaps[:MOST_SHOWN]:
        kept = ". What the lake has from there stays." if gap["kind"] in ("empty", "unlisted", "down") else ""
        show(f"Source     {gap['place']}: {gap['cause']}{kept}")
    if found.gaps[MOST_SHOWN:]:
        show(f"           and {len(found.gaps) - MOST_SHOWN:,} more, which --json lists")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
