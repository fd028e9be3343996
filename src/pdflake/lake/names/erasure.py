"""Which rows and files of a lake belong to the documents that are to be forgotten."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from pdflake.core.errors import UsageError
from pdflake.lake import pending
from pdflake.lake.names.catalog import OWNED, Record
from pdflake.lake.names.versions import NAME_COLUMNS, NEVER, VERSIONS
from pdflake.lake.parts.commits import Change, Writer
from pdflake.lake.parts.repair import ASIDE
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import KEPT_TWICE, SCHEMAS, recipe_table
from pdflake.lake.storage import Storage
from pdflake.lake.store import Lake

FORGOTTEN = "forgotten"
ID_LENGTH, SHORTEST_ID_PREFIX = 64, 6  # in hexadecimal digits
MOST_CANDIDATES_NAMED = 5


@dataclass
class Erasure:
    # What no run may read again: the documents asked for, their attachments and versions. Each with the one asked.
    barred: dict[str, str] = field(default_factory=dict)
    doc_ids: set[str] = field(default_factory=set)  # those, and attachments that failed or have a twin that stays
    names: list[Record] = field(default_factory=list)  # the rows that go, each with its `table`
    # Where the files went that once had one of these names and other text. They are documents in their own right.
    spared: set[str] = field(default_factory=set)

    @property
    def sources(self) -> set[str]:
        return {name["source"] for name in self.names}

    def rows_of(self, table: str) -> list[Record]:
        return [name for name in self.names if name["table"] == table]


class _Names:
    """Every name that a document has or had: the rows of `documents`, `harvests` and `versions`."""

    def __init__(self, lake: Lake) -> None:
        columns = {
            "documents": (*NAME_COLUMNS, "status"),
            "harvests": ("doc_id", "source", "file_name", "parent_id", "recipe", "key", "outcome"),
            VERSIONS: (*NAME_COLUMNS, "left_at"),
        }
        self.rows: list[Record] = [
            {"table": table, "left_at": NEVER, "content_hash": None} | row
            for table in columns
            for row in lake.read(table, columns[table]).to_pylist()
        ]
        self._by: dict[str, defaultdict[str, list[Record]]] = {}

    def having(self, column: str, values: Iterable[str | None]) -> list[Record]:
        if column not in self._by:
            self._by[column] = defaultdict(list)
            for row in self.rows:
                self._by[column][row[column]].append(row)
        return [row for value in set(values) if value for row in self._by[column].get(value, ())]

    def versions_of(self, name: Record, named: Collection[str | None]) -> tuple[set[str], set[str]]:
        """This document, those with the same text, and those that they replaced. Also `Erasure.spared`.

        Where an ingest and a harvest have different files under one name, neither is known to have replaced the other.
        The ingest's then goes only if its doc_id is `named` too. The harvest's goes in any case: its text was never
        read whole, so it may be this document saved again.
        """
        doc_ids = {name["doc_id"]} - {None}
        while True:
            # The same junk, such as a login page, may have overwritten many files, and makes them no one document.
            own = [name, *filter(_was_read, self.having("doc_id", doc_ids))]
            sources, spared = {row["source"] for row in own}, set[str]()
            found = {row["doc_id"] for row in self.having("content_hash", (row["content_hash"] for row in own))}
            for row in own:
                for other in self.having("source", [row["source"]]):
                    if _was_read(other) and other["doc_id"] not in doc_ids and other["left_at"] <= row["left_at"]:
                        later = self._later_names(other) - sources
                        if other["table"] == "documents" and other["doc_id"] not in named:
                            later.add(other["source"])
                        spared |= later
                        found |= set() if later else {other["doc_id"]}
            if found <= doc_ids:
                return doc_ids, spared
            doc_ids = doc_ids | found

    def attached(self, parents: Collection[Record]) -> list[Record]:
        """To any depth. A child's source starts with its parent's."""
        found: list[Record] = []
        while places := {(row["doc_id"], row["source"]) for row in parents}:
            children = self.having("parent_id", (doc_id for doc_id, _ in places))
            found += (parents := [c for c in children if (c["parent_id"], c["source"].rpartition("!/")[0]) in places])
        return found

    def alike(self, doc_id: str) -> list[Record]:
        """The names of these bytes, and of those with the same text."""
        own = self.having("doc_id", [doc_id])
        twins = self.having("content_hash", (row["content_hash"] for row in own))
        return self.having("doc_id", [doc_id, *(row["doc_id"] for row in twins)])

    def _later_names(self, name: Record) -> set[str]:
        others = self.alike(name["doc_id"])
        return {row["source"] for row in others if row["left_at"] > name["left_at"] or row["left_at"] == NEVER}


def plan_erasure(lake: Lake, asked: Sequence[str]) -> Erasure:
    """Each of `asked` is a file name, a source, the start of a doc_id, or the path of a file with the same bytes."""
    names, erasure, unread = _Names(lake), Erasure(), list[Record]()
    for name in asked:
        matches = matching(name, names.rows) or [_with_rows(lake, names, name)]
        unread += [row for row in matches if not row["doc_id"]]
        doc_ids, spared = _one_document(name, matches, names)
        erasure.barred = dict.fromkeys(doc_ids, min(doc_ids, default="")) | erasure.barred
        erasure.spared |= spared
    own = names.having("doc_id", erasure.barred) + unread
    own += [row for row in names.having("source", (r["source"] for r in own)) if not _was_read(row)]
    _add_attachments(erasure, own, names)
    staying = [row for row in names.having("source", erasure.spared) if row["doc_id"] not in erasure.doc_ids]
    erasure.spared -= erasure.sources - {row["source"] for row in staying if row["left_at"] == NEVER}
    return erasure


def _add_attachments(erasure: Erasure, own: list[Record], names: _Names) -> None:
    """Those that the lake has from nowhere else are barred too, or a container saved anew would restore them."""
    going = {id(row): row for row in own + names.attached(own)}
    groups: dict[str, str] = dict(erasure.barred)
    for member in [row for row in going.values() if row["doc_id"]]:  # parents come first
        doc_id = member["doc_id"]
        group = groups.setdefault(doc_id, groups.get(member["parent_id"]) or doc_id)
        alike = names.alike(doc_id)
        staying = {row["doc_id"] for row in alike if row["left_at"] == NEVER and id(row) not in going}
        erasure.doc_ids |= {doc_id} - staying
        if _was_read(member) and not staying:
            going |= {id(row): row for row in alike}
            for row in alike:
                erasure.barred.setdefault(row["doc_id"], group)
    erasure.names = list(going.values())
    erasure.doc_ids |= erasure.barred.keys()


def matching(name: str, rows: Sequence[Record]) -> list[Record]:
    """The rows with this file name, source or start of a doc_id."""
    path, prefix = Path(name).expanduser(), name.lower() if len(name) >= SHORTEST_ID_PREFIX else None
    places = {name, os.path.abspath(path)}  # noqa: PTH100 (links are kept)
    return [
        row
        for row in rows
        if name == row["file_name"] or row["source"] in places or (prefix and (row["doc_id"] or "").startswith(prefix))
    ]


def doc_id_named(name: str) -> str:
    """From a whole doc_id, or the path of a file."""
    if len(name) == ID_LENGTH and not name.lower().strip("0123456789abcdef"):
        return name.lower()
    if os.path.isfile(path := Path(name).expanduser()):  # noqa: PTH113  (Path's own raises on a name as long as a URL)
        return doc_id_of(path)
    raise UsageError(f"{name}: the lake has no document with this file name, source or doc_id")


def doc_id_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def erasing_change(writer: Writer, erasure: Erasure, content_hashes: Mapping[str, str | None]) -> Change:
    """From every table that has a `doc_id`, and all that a repair set aside, since that cannot be searched."""
    lake, change = writer.lake, Change()
    for table in writer.tables():
        if "doc_id" in (SCHEMAS.get(table) or lake.stored_schema(writer.parts(table)[0])).names:
            change.remove[table] = "doc_id", erasure.doc_ids
    # An attachment that is also elsewhere loses only its name here, and its content if only a harvest has it there.
    sources = {row["source"] for row in erasure.rows_of("documents")}
    change.remove["documents"] = "source", sources
    unnamed = {row["doc_id"] for row in erasure.rows_of("documents") if row["doc_id"]}
    named = lake.read("documents", ["doc_id", "source"], doc_id=unnamed).to_pylist()
    unnamed -= {row["doc_id"] for row in named if row["source"] not in sources}
    change.remove |= dict.fromkeys(OWNED, ("doc_id", erasure.doc_ids | unnamed))
    failed = lake.read("failures", ["source"], doc_id=erasure.doc_ids)["source"].to_pylist()
    change.remove["failures"] = "source", {*failed, *sources}
    change.remove["harvests"] = "key", {row["key"] for row in erasure.rows_of("harvests")}
    for recipe in {row["recipe"] for row in erasure.rows_of("harvests")}:
        sources = {row["source"] for row in erasure.rows_of("harvests") if row["recipe"] == recipe}
        change.remove[recipe_table(recipe)] = "source", sources
    going = {(row["doc_id"], row["source"]) for row in erasure.rows_of(VERSIONS)}
    versions = lake.read(VERSIONS, doc_id={doc_id for doc_id, _ in going}).to_pylist()
    change.remove[VERSIONS] = "doc_id", {row["doc_id"] for row in versions}
    staying = [row for row in versions if (row["doc_id"], row["source"]) not in going]
    change.add[VERSIONS] = from_records(SCHEMAS[VERSIONS], staying)

    # A document that is barred already keeps its rows here.
    del change.remove[FORGOTTEN]
    marks = {(name["doc_id"], name["parent_id"]) for name in erasure.names if name["doc_id"] in erasure.barred}
    marks |= {(doc_id, None) for doc_id in erasure.barred.keys() - {doc_id for doc_id, _ in marks}}
    known = read_forgotten(lake)
    change.add[FORGOTTEN] = forgotten_rows(
        {"doc_id": key, "parent_id": parent, "content_hash": content_hashes.get(key), "group_id": erasure.barred[key]}
        for key, parent in marks
        if key not in known
    )

    waiting = [path for path in lake.storage.listing(pending.FOLDER) if _owner(path) in erasure.doc_ids]
    change.files = dict.fromkeys([*waiting, *_files_under(lake.storage, ASIDE)])
    return change


def forgotten_rows(records: Iterable[Record]) -> pa.Table:
    now = datetime.now(UTC)
    return from_records(SCHEMAS[FORGOTTEN], [record | {"forgotten_at": now} for record in records])


def read_forgotten(lake: Lake) -> set[str]:
    return set(lake.read(FORGOTTEN, ["doc_id"])["doc_id"].to_pylist())


def _with_rows(lake: Lake, names: _Names, name: str) -> Record:
    """A document that an earlier release pruned has no name left, but may have verdicts or corrections."""
    doc_id = doc_id_named(name)
    tables = ("checks", *sorted(KEPT_TWICE))
    if names.having("doc_id", [doc_id]) or any(lake.read(table, ["doc_id"], doc_id=[doc_id]) for table in tables):
        return {"doc_id": doc_id, "source": name, "content_hash": None, "left_at": NEVER}
    raise UsageError(f"{name}: the lake has no document with this name or these bytes, so nothing was erased")


def _one_document(name: str, matches: Sequence[Record], names: _Names) -> tuple[set[str], set[str]]:
    """The versions of the one document that a name stands for, and `Erasure.spared`."""
    latest: dict[str, Record] = {}
    for row in sorted(matches, key=lambda row: (bool(row["doc_id"]), row["left_at"])):
        latest[row["source"]] = row
    found = {row["doc_id"] or row["source"]: row for row in latest.values()}
    for first in found.values():
        doc_ids, spared = names.versions_of(first, {row["doc_id"] for row in matches})
        if all(row is first or row["doc_id"] in doc_ids for row in found.values()):
            return doc_ids, spared
    listed = sorted(f"{row['source']} ({(row['doc_id'] or 'not read')[:12]})" for row in found.values())
    shown = ", ".join(listed[:MOST_CANDIDATES_NAMED])
    raise UsageError(f"{name}: {len(listed)} documents match; give the source or the doc_id: {shown}")


def _was_read(name: Record) -> bool:
    return bool(name["doc_id"]) and "failed" not in (name.get("status"), name.get("outcome"))


def _owner(path: str) -> str:
    return path.rpartition("/")[2].partition("-")[0]


def _files_under(storage: Storage, folder: str) -> Iterator[str]:
    yield from storage.listing(folder)
    for inner in storage.folders(folder):
        yield from _files_under(storage, inner)
