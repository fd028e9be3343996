"""Which rows and files of a lake belong to the documents that are to be forgotten."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pdflake.core.errors import UsageError
from pdflake.lake import pending
from pdflake.lake.catalog import Record
from pdflake.lake.commits import Change, Writer
from pdflake.lake.repair import ASIDE
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import Storage
from pdflake.lake.store import Lake

FORGOTTEN = "forgotten"
ID_LENGTH, SHORTEST_ID_PREFIX = 64, 6  # in hexadecimal digits
MOST_CANDIDATES_NAMED = 5
NAME_COLUMNS = ("doc_id", "source", "file_name")


@dataclass
class Erasure:
    barred: set[str]  # the documents that were asked for, which no run may read again
    doc_ids: set[str]  # those, and what is attached to them and to nothing else
    names: list[Record]  # the rows of `documents` and `harvests` that go

    @property
    def sources(self) -> set[str]:
        return {name["source"] for name in self.names}


def plan_erasure(lake: Lake, asked: Sequence[str]) -> Erasure:
    """Each of `asked` is a file name, a source, the start of a doc_id, or the path of a file with the same bytes."""
    documents = lake.read("documents", [*NAME_COLUMNS, "parent_id"]).to_pylist()
    harvests = lake.read("harvests", NAME_COLUMNS).to_pylist()
    found = [find_document(name, [*documents, *harvests]) for name in asked]
    barred = {row["doc_id"] for row in found} - {None}
    unread = {row["source"] for row in found if not row["doc_id"]}
    names = [row for row in documents if row["doc_id"] in barred or row["source"] in unread]
    names += _attached(names, documents)
    sources = {row["source"] for row in names}
    elsewhere = {row["doc_id"] for row in documents + harvests if row["source"] not in sources}
    doc_ids = barred | ({row["doc_id"] for row in names} - elsewhere - {None})
    return Erasure(barred, doc_ids, names + [r for r in harvests if r["doc_id"] in barred or r["source"] in unread])


def find_document(name: str, rows: Sequence[Record]) -> Record:
    """A whole doc_id or a file needs no row, since a pruned document may have left verdicts and reports behind."""
    path, prefix = Path(name).expanduser(), name.lower() if len(name) >= SHORTEST_ID_PREFIX else None
    places = {name, str(path.absolute())}
    found = {
        row["doc_id"] or row["source"]: row
        for row in rows
        if name == row["file_name"] or row["source"] in places or (prefix and (row["doc_id"] or "").startswith(prefix))
    }
    if len(found) > 1:
        listed = sorted(f"{row['source']} ({(row['doc_id'] or 'not read')[:12]})" for row in found.values())
        shown = ", ".join(listed[:MOST_CANDIDATES_NAMED])
        raise UsageError(f"{name}: {len(found)} documents match; give the source or the doc_id: {shown}")
    if found:
        return next(iter(found.values()))
    if len(name) == ID_LENGTH and not name.lower().strip("0123456789abcdef"):
        return {"doc_id": name.lower()}
    if os.path.isfile(path):  # noqa: PTH113  (Path's own raises on a name that is too long, as a URL may be)
        return {"doc_id": doc_id_of(path)}
    raise UsageError(f"{name}: the lake has no document with this file name, source or doc_id")


def doc_id_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def erasing_change(writer: Writer, erasure: Erasure) -> Change:
    """From every table that has a `doc_id`, and all that a repair set aside, since that cannot be searched."""
    lake, change = writer.lake, Change()
    for table in writer.tables():
        if "doc_id" in (SCHEMAS.get(table) or lake.stored_schema(writer.parts(table)[0])).names:
            change.remove[table] = "doc_id", erasure.doc_ids
    change.remove["documents"] = "source", {name["source"] for name in erasure.names if "parent_id" in name}
    harvests = lake.read("harvests", ["doc_id", "source", "key"], source=erasure.sources).to_pylist()
    change.remove["harvests"] = "key", {row["key"] for row in harvests if row["doc_id"] in {*erasure.doc_ids, None}}

    # A document that is barred already keeps its rows here.
    del change.remove[FORGOTTEN]
    marks = {(name["doc_id"], name.get("parent_id")) for name in erasure.names if name["doc_id"] in erasure.barred}
    marks |= {(doc_id, None) for doc_id in erasure.barred - {doc_id for doc_id, _ in marks}}
    known, now = read_forgotten(lake), datetime.now(UTC)
    records = [{"doc_id": key, "parent_id": parent, "forgotten_at": now} for key, parent in marks if key not in known]
    change.add[FORGOTTEN] = from_records(SCHEMAS[FORGOTTEN], records)

    waiting = [path for path in lake.storage.listing(pending.FOLDER) if _owner(path) in erasure.doc_ids]
    change.files = dict.fromkeys([*waiting, *_files_under(lake.storage, ASIDE)])
    return change


def read_forgotten(lake: Lake) -> set[str]:
    return set(lake.read(FORGOTTEN, ["doc_id"])["doc_id"].to_pylist())


def _attached(parents: Collection[Record], documents: Sequence[Record]) -> list[Record]:
    """To any depth. A child's source starts with its parent's."""
    children = defaultdict(list)
    for row in documents:
        if row["parent_id"]:
            children[row["parent_id"]].append(row)
    found: list[Record] = []
    while parents := [c for p in parents for c in children[p["doc_id"]] if c["source"].startswith(p["source"] + "!")]:
        found += parents
    return found


def _owner(path: str) -> str:
    return path.rpartition("/")[2].partition("-")[0]


def _files_under(storage: Storage, folder: str) -> Iterator[str]:
    yield from storage.listing(folder)
    for inner in storage.folders(folder):
        yield from _files_under(storage, inner)
