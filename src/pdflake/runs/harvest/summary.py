"""What a harvest did, with its misses grouped by cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pdflake.runs.closing import markdown_table
from pdflake.runs.summary import RunSummary

OUTCOMES = (
    "found",
    "section_not_found",
    "table_not_found",
    "column_missing",
    "bad_value",
    "ambiguous",
    "failed",
    "rejected",
)
MOST_CAUSES = 20
FILES_NAMED = 3


@dataclass
class HarvestSummary(RunSummary):
    """In `documents`, `ok` counts the documents in which the table was found, and `failed` all the others."""

    recipe: str = ""
    outcomes: dict[str, int] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0))  # of new or changed files
    rows: int = 0  # in the recipe's table, from this run and earlier ones
    misses: list[dict[str, Any]] = field(default_factory=list)  # unchanged files too, the commonest cause first
    csv: str | None = None


def group_misses(records: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Rows of `harvests` as causes. Each has its count, some of its files, and one detail and header to mend from."""
    groups = defaultdict(list)
    for record in records:
        if record["outcome"] not in ("found", "unpacked"):
            kind_of_fault = re.sub(r"\b\d{1,2}\b|\d{4,}", "#", record["detail"] or "") * (record["outcome"] == "failed")
            groups[record["outcome"], record["column_name"], kind_of_fault].append(record)
    misses = []
    for (outcome, column, _), group in sorted(groups.items(), key=lambda entry: -len(entry[1]))[:MOST_CAUSES]:
        header = Counter(record["nearest_header"] for record in group).most_common(1)[0][0]
        group.sort(key=lambda record: record["nearest_header"] != header)
        files = [record["file_name"] for record in group[:FILES_NAMED]]
        misses.append({
            "outcome": outcome, "column": column, "count": len(group), "files": files, "detail": group[0]["detail"],
            "nearest_header": header,
        })  # fmt: skip
    return misses


def report(summary: HarvestSummary) -> str:
    """Markdown, for Prefect's UI."""
    parts = [f"# pdflake harvest {summary.recipe}, run {summary.run_id}"]
    parts.append(markdown_table(("Outcome", "Documents"), (summary.outcomes | summary.others()).items()))
    if summary.gaps:
        parts.append(markdown_table(("Source", "Cause"), [(gap["place"], gap["cause"]) for gap in summary.gaps]))
    if summary.misses:
        rows = [
            (miss["outcome"], miss["count"], miss["files"][0], miss["detail"] or "", miss["nearest_header"] or "")
            for miss in summary.misses
        ]
        parts.append(markdown_table(("Miss", "Documents", "Such as", "Detail", "Nearest header"), rows))
    return "\n\n".join(parts)
