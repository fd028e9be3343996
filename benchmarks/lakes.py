"""What a change does to the output: one folder of PDFs ingested by two commits, and the lakes compared row by row.

Each commit runs from a copy of its files, with the libraries that are installed. The exit status is 1 if rows differ.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import duckdb
from measure import ingest, measure, python_of

# These differ from run to run, or with the commit itself.
VOLATILE = {"run_id", "source_run_id", "batch_id", "seconds", "ingested_at", "engine_version", "settings_hash"}
TABLES = ("documents", "pages", "blocks", "tables", "cells", "facts", "financials", "fields", "fonts", "checks")


def compare(before: Path, after: Path, shown: int) -> bool:
    """Print how each table differs in the columns that both lakes have. True if none does."""
    db, same = duckdb.connect(config={"autoinstall_known_extensions": False}), True
    db.execute("SET enable_progress_bar = false")
    print("| Table | Rows before | Rows after | Lost | Gained | Columns that differ |\n|---|---|---|---|---|---|")
    examples = []
    for table in TABLES:
        files = [[str(path) for path in (lake / table).glob("*.parquet")] for lake in (before, after)]
        if not all(files):
            continue
        old, new = (db.read_parquet(paths) for paths in files)
        shared = [f'"{name}"' for name in old.columns if name in new.columns and name not in VOLATILE]
        old, new = (rows.project(", ".join(shared)) for rows in (old, new))
        lost, gained = (db.from_arrow(rows.to_arrow_table()) for rows in (old.except_(new), new.except_(old)))
        changed = [name for name in shared if _sorted(lost, name) != _sorted(gained, name)]
        counts = " | ".join(str(len(rows)) for rows in (old, new, lost, gained))
        print(f"| {table} | {counts} | {' '.join(changed).replace(chr(34), '')} |")
        if len(lost) or len(gained):
            same = False
            for sign, rows in (("-", lost), ("+", gained)):
                examples += [f"{sign} {table} {row!s:.300}" for row in rows.order("ALL").limit(shown).fetchall()]
    print("", *examples, sep="\n")
    return same


def _sorted(rows: duckdb.DuckDBPyRelation, column: str) -> list[tuple[object, ...]]:
    return rows.project(column).order("ALL").fetchall()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("before", help="a commit")
    parser.add_argument("after", nargs="?", help="a commit; by default, the installed pdflake")
    parser.add_argument("--examples", type=int, default=3, help="rows to show of each table, lost and gained")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        lakes = Path(folder, "before"), Path(folder, "after")
        for commit, lake in zip((args.before, args.after), lakes, strict=True):
            with python_of(commit) as python:
                cost = measure(ingest(args.folder, lake, "--direct", "--workers", 1, python=python))
            print(f"{commit or 'installed'}: {cost.cpu:.1f} CPU s, {cost.total_mb:.0f} MB")
        return int(not compare(*lakes, args.examples))


if __name__ == "__main__":
    sys.exit(main())
