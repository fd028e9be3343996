"""The `documents` table, and the changes that keep the content tables in step with it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.lake.names.records import Records
from pdflake.lake.names.versions import VERSIONS, departures
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, SCHEMAS, quarantined
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change

Record = dict[str, Any]

# The columns that belong to a name. The others belong to the bytes, and are equal in every row with that doc_id.
OF_SOURCE = ("source", "file_name", "stamp", "parent_id", "source_run_id", "manifest")
# The tables whose rows go when their document goes.
OWNED = (*CONTENT, *map(quarantined, CONTENT), "checks")
ROWS_AT_ONCE = 1000  # as Python objects


class SourceIndex(Protocol):
    """What a lake says of each source: in `documents`, or in one recipe's rows of `harvests`."""

    records: Records

    def forget(self, sources: Collection[str]) -> Change: ...


class Catalog:
    """Each method gives a Change, and assumes that the caller commits it."""

    def __init__(self, lake: Lake) -> None:
        self.records = Records()
        for rows in lake.read("documents").to_batches(ROWS_AT_ONCE):
            self.records.add(rows.to_pylist())

    def holds(self, doc_id: str) -> bool:
        return self.records.first_name(doc_id) is not None

    def by_id(self, doc_id: str) -> Record:
        return self.records[self.records.first_name(doc_id) or ""]

    def put(self, records: Iterable[Record], tables: Mapping[str, pa.Table], copies: Iterable[Record] = ()) -> Change:
        """Replace these documents whole: `tables` holds all their rows, and `status` decides where those go.

        A copy is another name for bytes that are here already; it needs only `doc_id` and the columns of a name.
        """
        changed = {record["source"]: record for record in records}
        fresh = {record["doc_id"]: record for record in changed.values() if record["doc_id"]}
        others = [self.records[source] for doc_id in fresh for source in self.records.names(doc_id)]
        copies = list(copies)
        renamed = {copy["source"] for copy in copies}
        for copy in [*(row for row in others if row["source"] not in changed.keys() | renamed), *copies]:
            original = fresh.get(copy["doc_id"]) or self.by_id(copy["doc_id"])
            changed[copy["source"]] = original | {column: copy.get(column) for column in OF_SOURCE}

        change = self._apply(changed, set(fresh))  # new ones too, in case rows of theirs were left without a name
        held = pa.array([key for key, record in fresh.items() if record["status"] == "quarantined"], pa.string())
        for name, table in tables.items():
            if name in CONTENT and len(held):
                is_held = pc.is_in(table["doc_id"], held)
                change.add[quarantined(name)], table = table.filter(is_held), table.filter(pc.invert(is_held))
            change.add[name] = table
        return change

    def forget(self, sources: Iterable[str]) -> Change:
        """Remove these names, and the content that no other name has."""
        return self._apply(dict.fromkeys(sources), set())

    def _apply(self, changed: Mapping[str, Record | None], replaced: set[str]) -> Change:
        earlier = {source: self.records.pop(source) for source in changed if source in self.records}
        old = {source: record["doc_id"] for source, record in earlier.items()}
        kept = [record for record in changed.values() if record]
        self.records.add(kept)
        stale = replaced | {doc_id for doc_id in old.values() if doc_id and not self.holds(doc_id)}
        change = Change({"documents": from_records(SCHEMAS["documents"], kept)}, {"documents": ("source", set(old))})
        change.remove |= dict.fromkeys(OWNED, ("doc_id", stale)) if stale else {}
        if left := [
            record for source, record in earlier.items() if _document(record) not in (None, _document(changed[source]))
        ]:
            change.add[VERSIONS] = departures(left)
        return change


def _document(record: Record | None) -> str | None:
    """The doc_id, if the file could be read."""
    return record["doc_id"] if record and record["status"] != "failed" else None
