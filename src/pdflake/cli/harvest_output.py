"""A harvest's summary, and what `--try` found, for a person."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

from pdflake.cli.summary import show_sources
from pdflake.cli.terminal import show
from pdflake.lake.schemas import recipe_table
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.summary import HarvestSummary
from pdflake.sources.source import Source

MOST_CAUSES = 8
MOST_ROWS = 40
WIDEST_CELL = 30


def show_harvest(summary: HarvestSummary) -> None:
    others = summary.others()
    counts = [f"{count:,} {_spelled(name)}" for name, count in (summary.outcomes | others).items() if count]
    show(f"Documents  {', '.join(counts) or 'none'}  ({summary.seconds:.1f} s)")
    show(f"Rows       {summary.rows:,} in {summary.recipe}" + (f", and in {summary.csv}" if summary.csv else ""))
    show_sources(summary)
    for entry in summary.attention[:MOST_CAUSES]:
        show(f"Kept       {entry['file_name']}: {entry['cause']}")
    if summary.earlier_failures:
        show(
            f"{summary.earlier_failures:,} of the unchanged files were missed earlier; --retry-failed reads them again."
        )
    if summary.misses:
        show("\nMisses, by cause (the harvests table has every one)")
    for miss in summary.misses[:MOST_CAUSES]:
        show(f"  {miss['count']:,} {_spelled(miss['outcome'])}" + (f": {miss['column']}" if miss["column"] else ""))
        show(f"      {miss['files'][0]}: {miss['detail']}")
        if miss["nearest_header"] and miss["outcome"] not in ("bad_value", "ambiguous"):
            show(f"      nearest header: {miss['nearest_header']}")
        if miss["count"] > 1:
            show(f"      also {', '.join(miss['files'][1:])}" + " and others" * (miss["count"] > len(miss["files"])))
    if summary.gate_failure:
        show(f"\nThe quality gate failed: {summary.gate_failure}")
    pattern = f"{summary.lake}/{recipe_table(summary.recipe)}/*.parquet".replace("'", "''")
    show(f"\nTry in DuckDB:\n  SELECT * FROM '{pattern}';")


def trial_record(source: Source, outcome: Outcome) -> dict[str, Any]:
    names = (
        "detail",
        "nearest_header",
        "page_start",
        "page_end",
        "located_by",
        "pages_scanned",
        "pages_read",
        "mapping",
    )
    return {
        "source": source.key,
        "outcome": outcome.kind,
        **{name: getattr(outcome, name) for name in names},
        "table": outcome.printed,
        "rows": [{"page": page} | values for page, values in outcome.rows],
    }


def show_trial(recipe: Recipe, source: Source, outcome: Outcome) -> None:
    show(f"{source.name}: {_spelled(outcome.kind)}" + (f"; {outcome.detail}" if outcome.detail else ""))
    if outcome.kind != "failed":
        read = ", ".join(map(str, outcome.pages_read)) or "none"
        located = f"; located by {outcome.located_by}" if outcome.located_by else ""
        show(f"Pages: {outcome.pages_scanned} scanned; read in full: {read}{located}")
    if outcome.printed:
        first, last = outcome.page_start, outcome.page_end
        _show_grid(f"Table on page {first}" if first == last else f"Table on pages {first} to {last}", outcome.printed)
    if outcome.printed or outcome.mapping:
        show("\nColumns")
        width = max(map(cell_len, recipe.types))
        for name, column in (recipe.fields | recipe.columns).items():
            header = outcome.mapping.get(name) or ("(missing)" if column.required else "(not in this document)")
            show(f"  {set_cell_size(name, width)}  {column.type:<7}  <- {header}")
    if outcome.rows:
        rows = [[page, *values.values()] for page, values in outcome.rows]
        _show_grid(f"{len(rows):,} rows", [["page", *recipe.types], *rows])
    show()


def _show_grid(title: str, rows: Sequence[Sequence[Any]]) -> None:
    """The first and last rows of a long table, since faults gather at its ends."""
    show(f"\n{title}")
    if len(rows) > MOST_ROWS:
        rows = [*rows[: MOST_ROWS // 2], ["…"], *rows[-MOST_ROWS // 2 :]]
    texts = [["" if value is None else " ".join(str(value).split()) for value in row] for row in rows]
    count = max(map(len, texts))
    widths = [min(WIDEST_CELL, max(cell_len(row[col]) for row in texts if col < len(row))) for col in range(count)]
    for row in texts:
        show("  " + " | ".join(map(set_cell_size, row, widths)).rstrip())


def _spelled(name: str) -> str:
    return name.replace("_", " ")
