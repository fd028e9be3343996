"""A run's summary, for a person."""

import shlex

from pdflake.cli.terminal import show
from pdflake.runs.summary import RunSummary

MOST_SHOWN = 8


def show_summary(summary: RunSummary) -> None:
    others = {"unchanged": summary.unchanged, "still being written": summary.unsettled, "pruned": summary.pruned}
    show(f"Documents  {_counts(summary.documents | others)}  ({summary.seconds:.1f} s)")
    if summary.pages:
        routes = {"blank" if route == "none" else route: count for route, count in summary.pages.items()}
        show(f"Pages      {_counts(routes)}")
        show(f"Tables     {summary.tables:,}")
    if summary.earlier_failures:
        show(f"{summary.earlier_failures:,} of the unchanged files failed earlier; --retry-failed reads them again.")
    if summary.attention:
        show("\nNeeds attention")
        for entry in summary.attention[:MOST_SHOWN]:
            show(f"  {entry['status']:<11}  {entry['file_name']}: {entry['cause']}")
        more = sum(summary.documents.values()) - summary.documents["ok"] - MOST_SHOWN
        if more > 0:
            show(f"  and {more:,} more, in the documents and checks tables")
    if summary.gate_failure:
        show(f"\nThe quality gate failed: {summary.gate_failure}")
    pattern = f"{summary.lake}/documents/*.parquet".replace("'", "''")
    show(f"\nTry in DuckDB:\n  SELECT file_name, status, page_count FROM '{pattern}';")
    show(f"or look at it:\n  pdflake dashboard --lake {shlex.quote(summary.lake)}")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"
