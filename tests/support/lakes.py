"""Running the product, and reading a lake as a user with no pdflake would."""

import contextlib
import io
import json
import os
import shutil

import duckdb
import pyarrow.parquet as pq
import pytest

from pdflake.cli.main import main

CHEAP = "--direct", "--effort", "fast", "--workers", "1"


def cli(*args):
    """The command in this process: its exit status, standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(arg) for arg in args])
    return status, out.getvalue(), err.getvalue()


def ingest(source, lake, *flags):
    """`ingest --direct` with one worker and no layout model: its summary, with the exit status under "exit"."""
    status, out, err = cli("ingest", source, "--lake", lake, *CHEAP, "--json", *flags)
    assert out, err
    return json.loads(out) | {"exit": status}


def rows(lake, table, columns="*"):
    """The table's rows as dicts, in a fixed order."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        query = f"SELECT {columns} FROM read_parquet(?) ORDER BY ALL"
        return db.sql(query, params=[f"{lake}/{table}/*.parquet"]).to_arrow_table().to_pylist()


def loaded(lake, table, columns="*"):
    """The same, from a DuckDB warehouse in the current folder, after a load."""
    from pdflake.warehouse.loading import load_warehouse

    load_warehouse(str(lake), "duckdb:///warehouse.duckdb")
    with duckdb.connect("warehouse.duckdb", config={"autoinstall_known_extensions": False}) as db:
        return db.sql(f'SELECT {columns} FROM "{table}" ORDER BY ALL').to_arrow_table().to_pylist()


def by_name(lake):
    return {row["file_name"]: row for row in rows(lake, "documents")}


def holders(lake, *words):
    """The files under the lake that hold any of these words, in their bytes or in their rows once unpacked."""
    found = set()
    for path in filter(lambda path: path.is_file(), lake.rglob("*")):
        data = path.read_bytes()
        if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            data += repr(pq.ParquetFile(path).read().to_pylist()).encode()
        if any(word in data for word in (word if isinstance(word, bytes) else word.encode() for word in words)):
            found.add(path.relative_to(lake).as_posix())
    return found


def require(program):
    """The path of a real program. Without it a test is skipped, except in CI, where it fails."""
    if path := shutil.which(program):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
