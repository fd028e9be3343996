"""Bring PostgreSQL or DuckDB up to date with a lake, in one transaction."""

import argparse
from dataclasses import asdict

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    parser.add_argument(
        "--to", metavar="URL", help="postgresql://USER@HOST/DATABASE or duckdb:///FILE (default: PDFLAKE_LOAD__TO)"
    )
    parser.add_argument("--schema", metavar="NAME", help="the schema to load into (default: the database's own)")
    parser.add_argument("--replace", action="store_true", help="load every row again, even over another lake's")
    parser.add_argument("--direct", action="store_true", default=None, help="load with no Prefect server")


def run(args: argparse.Namespace) -> int:
    from pydantic import SecretStr

    from pdflake.cli.terminal import say, show, show_json
    from pdflake.lake.store import Lake
    from pdflake.runs.executors.server import prefect_session
    from pdflake.warehouse.databases import transaction
    from pdflake.warehouse.loading import LoadSummary, load_warehouse

    settings = options.settings_from(args)
    lake, to, schema = settings.lake_url(), args.to or settings.load.url(), args.schema or settings.load.schema_name
    summary: LoadSummary
    if settings.direct:
        summary = load_warehouse(lake, to, schema, replace=args.replace)
    else:
        transaction(to), Lake.open(lake)  # wrong usage is refused before a server starts
        with prefect_session(say):
            from pdflake.flows import load

            summary = load(lake, SecretStr(to), schema, args.replace, args.config)
    if args.json:
        show_json(asdict(summary))
    else:
        show(summary.sentence())
    return 0
