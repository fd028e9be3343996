"""Data Docs: a page for each run, rendered by Great Expectations, and an index of the runs.

The library's own page loads scripts and styles from CDNs, so only its tables are used, in a page that loads nothing.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from pdflake.expectations.running import great_expectations
from pdflake.expectations.suites import CHECKS

Row = dict[str, Any]

FOLDER = "data_docs"
INDEX_COLUMNS = ("command", "state", "ok", "review", "quarantined", "failed", "pages")
STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2933; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; margin-bottom: 1rem }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid #d9dee3 }
h2 { margin-top: 2rem } h3 { font-size: 1rem; margin: 1.2rem 0 .2rem } ul { margin: .2rem 0; color: #52606d }
.ge-section td:first-child, .ge-section th:first-child { width: 4rem } .ge-section td + td + td { width: 14rem }
.ge-section td td { border: 0; width: auto } .badge { background: #e9edf1; border-radius: 3px; padding: 0 .3rem }
.text-danger { color: #b42318 } .text-success { color: #1a7f37 } i { font-style: normal; font-weight: bold }
.fa-check-circle::before { content: "pass" } .fa-times::before { content: "FAIL" }
"""


def merge_batches(results: Sequence[Row]) -> list[Row]:
    """One row for each expectation of a run, with the counts of all its batches."""
    merged: dict[tuple[str, ...], Row] = {}
    for row in results:
        key = row["suite"], row["table_name"], row["check"], row["arguments"]
        if (total := merged.setdefault(key, dict(row))) and total["result_id"] != row["result_id"]:
            total["evaluated"] += row["evaluated"]
            total["unexpected"] += row["unexpected"]
            if not row["success"]:
                total |= {"success": False, "observed": row["observed"]}
    return list(merged.values())


def run_page(run_id: str, results: Sequence[Row], examples: Mapping[str, Sequence[str]]) -> str:
    """`results` are merged, and `examples` has some of each check's faults."""
    suites = defaultdict(list)
    for row in results:
        suites[row["suite"]].append(row)
    parts = [f'<p><a href="index.html">All runs</a></p><h1>Run {escape(run_id)}</h1>']
    with great_expectations():
        from great_expectations.render.view import DefaultJinjaComponentView

        view = DefaultJinjaComponentView()
        for name, rows in suites.items():
            parts.append(f"<h2>{escape(name)}: {sum(row['success'] for row in rows)} of {len(rows)} met</h2>")
            table = view.render({"content_block": _results_table(rows).to_json_dict()})
            parts.append(f'<div class="ge-section">{table}</div>')
            for row in rows:
                if not row["success"] and (faults := examples.get(row["check"])):
                    items = "".join(f"<li>{escape(fault)}</li>" for fault in faults)
                    parts.append(f"<h3>Examples of {escape(row['check'])}</h3><ul>{items}</ul>")
    return _page(f"Run {run_id}", "".join(parts))


def has_examples(page: bytes) -> bool:
    return b"<h3>Examples of " in page


def index_page(runs: Sequence[Row]) -> str:
    """`runs` are the rows of `runs` that have a page, newest first."""
    lines = ["<tr><th>run</th>" + "".join(f"<th>{column}</th>" for column in INDEX_COLUMNS) + "</tr>"]
    for run in runs:
        cells, name = "".join(f"<td>{escape(str(run[column]))}</td>" for column in INDEX_COLUMNS), escape(run["run_id"])
        lines.append(f'<tr><td><a href="{name}.html">{name}</a></td>{cells}</tr>')
    return _page("Data Docs", f"<h1>Data Docs</h1><table>{''.join(lines)}</table>")


def _results_table(rows: Sequence[Row]) -> Any:
    from great_expectations.core import ExpectationValidationResult
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
    from great_expectations.render.renderer.content_block import ValidationResultsTableContentBlockRenderer

    validations = []
    for row in rows:
        config = ExpectationConfiguration(row["expectation"], json.loads(row["arguments"]), severity=row["severity"])
        if row["check"] in CHECKS:
            bounds = {key: value for key, value in config.kwargs.items() if key != "column"}
            limit = " and ".join(f"{'≥' if key == 'min_value' else '≤'} {value:g}" for key, value in bounds.items())
            about = f"{CHECKS[row['check']].about} ({row['table_name']}.{row['column_name']} {limit})"
            config.description = f"{about}: {row['check']}, {row['severity']}"
        counted = f"{row['unexpected']:,} of {row['evaluated']:,} unexpected"
        observed = {"observed_value": counted if row["observed"] is None else row["observed"]}
        validations.append(ExpectationValidationResult(row["success"], config, observed))
    return ValidationResultsTableContentBlockRenderer.render(validations, include_column_name=True)


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>{escape(title)}</title><style>{STYLE}</style><body>{body}</body></html>"
    )
