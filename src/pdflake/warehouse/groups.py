"""What a load moves as one: a document's rows in one part, named by a digest of those rows."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# The first of these that a table has says whose a row is. A table with none has one group in each part.
OWNERS = ("doc_id", "batch_id", "run_id")
# Hexadecimal. Every row carries it; among a million groups, two are alike less than once in 10^12 tables.
DIGEST_LENGTH = 20


def group_of_each_row(rows: pa.Table, duckdb: Any) -> pa.ChunkedArray:
    """The same rows give the same digest in any part and order. With another DuckDB they may not, and move again."""
    if not rows.num_rows:
        return pa.chunked_array([], pa.string())
    owner = next((rows[name] for name in OWNERS if name in rows.schema.names), pa.nulls(len(rows), pa.string()))
    plain = rows.rename_columns([f"c{index}" for index in range(rows.num_columns)])
    # DuckDB's hash of a wide decimal folds its two halves together, so its digits are hashed instead.
    values = [f"{field.name}::TEXT" if pa.types.is_decimal(field.type) else field.name for field in plain.schema]
    sums = duckdb.from_arrow(plain.append_column("owner", owner)).aggregate(
        f"owner, count(*), sum(hash(hash({', '.join(values)}))::HUGEINT)", "owner"
    )
    found = sums.fetchall()
    digests = [hashlib.sha256(repr(group).encode()).hexdigest()[:DIGEST_LENGTH] for group in found]
    places = pc.index_in(owner, pa.array([group[0] for group in found], owner.type))
    return pa.chunked_array([pa.array(digests, pa.string())]).take(places)


def differing(before: Iterable[Iterable[str]], after: Iterable[Iterable[str]]) -> set[str]:
    """Given the groups of each part, those that came or went. Two parts may hold equal groups, so they are counted."""
    old, new = (Counter(group for part in parts for group in part) for parts in (before, after))
    return set((old - new) + (new - old))
