"""The lakes and the warehouses that earlier releases wrote; see the scripts in tests/fixtures."""

import tarfile
from pathlib import Path

import pyarrow.parquet as pq

FIXTURES = Path(__file__).parents[1] / "fixtures"


def unpack(folder, *names, version=1):
    with tarfile.open(FIXTURES / f"format{version}.tar.xz") as archive:
        chosen = [member for member in archive if member.name.split("/")[1] in names]
        archive.extractall(folder, chosen, filter="data")
    return folder / names[0]


def stored(lake):
    """By table, the rows of its parts as they were written, with the columns that are null left out."""
    tables = {}
    for path in lake.rglob("*.parquet"):
        if not (table := path.parent.relative_to(lake).as_posix()).startswith("_"):
            found = pq.ParquetFile(path).read().to_pylist()
            tables.setdefault(table, []).extend({k: v for k, v in row.items() if v is not None} for row in found)
    return {table: sorted(found, key=repr) for table, found in tables.items() if found}
