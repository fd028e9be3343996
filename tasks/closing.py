"""The end of a run: judging it as a whole, and reporting on it."""

from pdflake.tasks.run import Run


def close_run(run: Run) -> str:
    """Set `summary.gate_failure` if the run did not pass. Gives a report in Markdown, for Prefect's UI."""
    summary = run.summary
    read = sum(summary.documents.values())
    bad = summary.documents["failed"] + summary.documents["quarantined"]
    limit = run.settings.checks.max_bad_share
    if bad > limit * read:
        summary.gate_failure = f"{bad} of {read} documents failed or were quarantined, above the limit of {limit:.0%}"
    rows = [f"| {status} | {count} |" for status, count in summary.documents.items()]
    return "\n".join([f"# pdflake run {run.run_id}", "", "| Status | Documents |", "|---|---|", *rows])
