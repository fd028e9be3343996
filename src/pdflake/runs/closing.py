"""The end of a run: judging it as a whole, and reporting on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow.compute as pc

from pdflake.expectations import data_docs
from pdflake.expectations.drift import judge_drift
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.run import RunContext
from pdflake.runs.summary import RunSummary

Row = dict[str, Any]

EXAMPLES_A_CHECK = 10
PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")


def close_run(run: RunContext, judged: RunSummary | None = None) -> str:
    """Set `summary.gate_failure` if the run, or the part of it that is `judged`, did not pass. Gives a report."""
    judged = judged or run.summary
    earlier = [row for row in _other_runs(run) if row["command"] == "ingest"]
    is_ingest = run.command == "ingest"
    run.commit(Change(judge_drift(_counts(run, judged), earlier, run.settings.checks) if is_ingest else {}))
    results = data_docs.merge_batches(run.lake.read("results", run_id=[run.run_id]).to_pylist())
    faults = run.lake.read("checks", run_id=[run.run_id])
    of_run = faults.filter(pc.field("doc_id").is_null()).to_pylist()
    run.summary.gate_failure = _gate_failure(judged, run.settings.checks.max_bad_share, of_run)
    index = _write_data_docs(run, results, examples_of(run.lake, faults)) if results else None
    return _report(run, results, of_run, index)


def _counts(run: RunContext, summary: RunSummary) -> Row:
    """This run's row of `runs`, as far as drift and Data Docs need it."""
    return summary.documents | {
        "run_id": run.run_id,
        "command": run.command,
        "state": "gate_failed" if summary.gate_failure else "finished",
        "pages": sum(summary.pages.values()),
        "ocr_pages": summary.pages.get("ocr", 0),
        "characters": summary.characters,
    }


def _other_runs(run: RunContext) -> list[Row]:
    return [row for row in run.lake.read("runs").sort_by("started_at").to_pylist() if row["run_id"] != run.run_id]


def _gate_failure(summary: RunSummary, limit: float, of_run: Sequence[Row]) -> str | None:
    documents = summary.documents
    if share := summary.over_gate(documents["failed"] + documents["quarantined"], sum(documents.values()), limit):
        return f"{share} documents failed or were quarantined, above the limit of {limit:.0%}"
    return next((f"{fault['check']}: {fault['message']}" for fault in of_run if fault["severity"] == "critical"), None)


def examples_of(lake: Lake, faults: Any) -> dict[str, list[str]]:
    chosen = [
        fault
        for check in faults["check"].unique()
        for fault in faults.filter(pc.field("check") == check).slice(0, EXAMPLES_A_CHECK).to_pylist()
    ]
    documents = lake.read("documents", ["doc_id", "file_name"], doc_id={f["doc_id"] for f in chosen} - {None})
    names = {row["doc_id"]: row["file_name"] for row in documents.to_pylist()}
    examples = defaultdict(list)
    for fault in chosen:
        place = names.get(fault["doc_id"], "The run") + (f", page {fault['page']}" if fault["page"] else "")
        examples[fault["check"]].append(f"{place}: {fault['message']}")
    return examples


def _write_data_docs(run: RunContext, results: Sequence[Row], examples: dict[str, list[str]]) -> str:
    judged = set(run.lake.read("results", ["run_id"])["run_id"].unique().to_pylist())
    closed = [row for row in _other_runs(run) if row["run_id"] in judged and row["state"] != "unfinished"]
    listed = [_counts(run, run.summary), *(row for row in reversed(closed) if row["command"] in ("ingest", "validate"))]
    page = data_docs.run_page(run.run_id, results, examples)
    run.lake.put_file(f"{data_docs.FOLDER}/{run.run_id}.html", page.encode())
    return run.lake.put_file(f"{data_docs.FOLDER}/index.html", data_docs.index_page(listed).encode())


def _report(run: RunContext, results: Sequence[Row], of_run: Sequence[Row], index: str | None) -> str:
    summary = run.summary
    verdict = f"**The gate failed:** {_plain(summary.gate_failure)}" if summary.gate_failure else "The gate passed."
    counts = (summary.documents | summary.others()).items()
    parts = [f"# pdflake run {run.run_id}", verdict, markdown_table(("Status", "Documents"), counts)]
    parts += [f"- {_plain(fault['check'])}: {_plain(fault['message'])}" for fault in of_run]
    if results:
        failed = [row for row in results if not row["success"]]
        parts.append(f"## Expectations: {len(results) - len(failed)} of {len(results)} met")
        columns = ("suite", "check", "severity", "unexpected", "evaluated")
        parts += [markdown_table(columns, [[row[column] for column in columns] for row in failed])] if failed else []
    if summary.attention:
        parts += [
            "## Needs attention",
            markdown_table(("File", "Status", "Cause"), [e.values() for e in summary.attention]),
        ]
    return "\n\n".join(parts + ([f"Data Docs: {_plain(index)}"] if index else []))


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["| " + " | ".join(map(_plain, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def _plain(value: object) -> str:
    """Text that Markdown shows as it is."""
    return PUNCTUATION.sub(r"\\\1", " ".join(str(value).split()))
