"""Show a lake's financials across companies and periods, or write them as CSV or xlsx.

Where filings repeat a period, the latest wins, and a figure that it changed is marked as restated.
"""

import argparse
import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdflake.cli import options
from pdflake.core.errors import UsageError

if TYPE_CHECKING:
    from pdflake.lake.store import Lake

HEADER = ("entity", "scope", "concept", "period_end", "months", "amount", "unit", "source", "note")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "NAME"}
    parser.add_argument("--entity", **many, help="only these companies, by ticker, stock code or part of the name")
    parser.add_argument("--concept", **many, help="only these concepts, such as revenue net_income")
    parser.add_argument(
        "--scope",
        type=str.lower,
        choices=("consolidated", "parent", "all"),
        default="consolidated",
        help="whose statements: the group's (default), the parent company's own, or both",
    )
    files = parser.add_mutually_exclusive_group()
    files.add_argument("--csv", type=Path, metavar="FILE", help="write the table to this CSV file")
    files.add_argument("--xlsx", type=Path, metavar="FILE", help="write the table to this workbook")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import say, show, show_json
    from pdflake.export.financials import COLUMNS, read_financials
    from pdflake.export.records import plain_value
    from pdflake.export.spreadsheets import write_csv, write_sheet
    from pdflake.lake.store import Lake

    if args.json and (args.csv or args.xlsx):
        raise UsageError("--json prints the table, so it cannot be given with --csv or --xlsx")
    lake = Lake.open(options.settings_from(args).lake_url())
    lake.check()
    rows = read_financials(
        lake, args.entity, _concepts(lake, args.concept), None if args.scope == "all" else args.scope
    )
    if not rows:
        say("No figures. Filings that an earlier release read get theirs from: pdflake ingest --refresh-stale")
    if args.json:
        show_json([{name: plain_value(name, value) for name, value in row.items()} for row in rows])
    elif path := args.csv or args.xlsx:
        (write_csv if args.csv else write_sheet)(path, [COLUMNS, *(list(row.values()) for row in rows)])
        show(f"Wrote {_counts(rows)} to {path}")
    elif rows:
        show("\n".join([*_aligned(rows, with_scope=args.scope == "all"), "", _counts(rows)]))
    return 0


def _concepts(lake: "Lake", typed: list[str]) -> list[str]:
    from pdflake.core.settings.concepts import as_name
    from pdflake.engine.document.vocabulary import built_in_concepts

    names = [as_name(name) for each in typed for name in each.split(",") if name.strip()]
    known = set(built_in_concepts())
    if not known.issuperset(names):
        known.update(lake.read("financials", ["concept"])["concept"].unique().to_pylist())
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {near[0]}?" if near else f"there are {', '.join(sorted(known))}"
            raise UsageError(f"--concept {name}: there is no such concept; {advice}")
    return names


def _counts(rows: list[dict[str, Any]]) -> str:
    companies = len({(row["entity"], row["entity_code"]) for row in rows})
    restated, flagged = (sum(bool(row[name]) for row in rows) for name in ("restated", "flagged"))
    whose = f"{companies:,} {'company' if companies == 1 else 'companies'}"
    return f"{len(rows):,} figure{'s' * (len(rows) != 1)} of {whose} ({restated:,} restated, {flagged:,} flagged)"


def _aligned(rows: list[dict[str, Any]], *, with_scope: bool) -> list[str]:
    from rich.cells import cell_len

    def padded(name: str, text: str, width: int) -> str:
        space = " " * (width - cell_len(text))
        return space + text if name in ("months", "amount") else text + space

    lines = [dict(zip(HEADER, HEADER, strict=True)), *map(_texts, rows)]
    widths = {name: max(cell_len(line[name]) for line in lines) for name in HEADER if with_scope or name != "scope"}
    return ["  ".join(padded(name, line[name], width) for name, width in widths.items()).rstrip() for line in lines]


def _texts(row: dict[str, Any]) -> dict[str, str]:
    notes = [f"restated from {row['previous_amount'].normalize():,f}"] if row["restated"] else []
    notes += [f"flagged: {row['doubt']}" if row["doubt"] else "flagged"] if row["flagged"] else []
    return {name: str(row[name] or "") for name in ("entity", "scope", "concept", "period_end", "unit")} | {
        "months": str(row["period_months"] or ""),
        "amount": f"{row['amount'].normalize():,f}",
        "source": f"{row['file_name']} p{row['page']}",
        "note": "; ".join(notes),
    }
