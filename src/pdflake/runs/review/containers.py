"""A rejected archive, e-mail or portfolio withholds what is in it, unless the lake also has that from elsewhere."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import pyarrow as pa

from pdflake.lake.reviews import CONTAINER_CHECK, Row, is_withheld, open_flags, withheld
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake

NAME_COLUMNS = ("doc_id", "source", "parent_id")
CHECK = {
    "check": CONTAINER_CHECK,
    "severity": "critical",
    "message": "it came in a file that was rejected in review",
    "origin": "engine",
    "page": None,
}


def in_rejected_containers(lake: Lake, reviews: Sequence[Row], arriving: Sequence[Row] = ()) -> set[str]:
    """The documents all of whose names are in such files, at any depth, once the `arriving` names are in the lake."""
    replaced = {name["source"] for name in arriving}

    def names(column: str, values: Collection[str]) -> list[Row]:
        stored = lake.read("documents", NAME_COLUMNS, **{column: values}).to_pylist()
        new = [name for name in arriving if name[column] in values]
        return [name for name in stored if name["source"] not in replaced] + new

    found, closed = set[str](), set[str]()
    containers = withheld(reviews)
    while containers and (inside := {name["doc_id"] for name in names("parent_id", containers)} - found - {None}):
        closed |= containers
        parents = defaultdict(set)
        for name in names("doc_id", inside):
            parents[name["doc_id"]].add(name["parent_id"])
        found |= (enclosed := {doc_id for doc_id in inside if parents[doc_id] <= closed})
        # One that a reviewer has accepted by itself is published, and so is what it holds.
        flags = open_flags([CHECK | {"doc_id": doc_id} for doc_id in enclosed], reviews)
        containers = {doc_id for doc_id in enclosed if is_withheld(flags.get(doc_id, []))} - closed
    return found


def container_checks(records: Iterable[Row]) -> pa.Table:
    """The row of `checks` that withholds each of these documents."""
    runs = {record["doc_id"]: record["run_id"] for record in records}
    return from_records(SCHEMAS["checks"], [CHECK | {"doc_id": key, "run_id": run} for key, run in runs.items()])
