"""Rows of `documents` or `harvests` in a temporary SQLite file, so that a run's memory does not grow with its lake."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator, MutableMapping
from typing import Any

Record = dict[str, Any]

SEARCHED = ("source", "doc_id", "parent_id", "attachments")
# A source has changed if one of these has. A row of `harvests` has an outcome in place of a status.
COMPARED = ("doc_id", "status", "outcome", "run_id", "manifest")
DDL = """
PRAGMA journal_mode = OFF;
CREATE TABLE records (source TEXT PRIMARY KEY, doc_id TEXT, parent_id TEXT, attachments INT, record BLOB);
CREATE INDEX by_doc_id ON records (doc_id, source);
CREATE INDEX children ON records (parent_id) WHERE parent_id IS NOT NULL;
"""


class Records(MutableMapping[str, Record]):
    """By `source`. To change a record, assign a new one."""

    def __init__(self) -> None:
        # With no name, SQLite makes a private file, which is gone however the process ends.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(DDL)
        self._last: Record | None = None  # planning asks several things in a row about one source
        self._before: dict[str, Record | None] | None = None

    def __getitem__(self, source: str) -> Record:
        if self._last is None or self._last["source"] != source:
            if not (found := self._db.execute("SELECT record FROM records WHERE source = ?", [source]).fetchone()):
                raise KeyError(source)
            self._last = pickle.loads(found[0])
        assert self._last
        return self._last

    def __setitem__(self, source: str, record: Record) -> None:
        self.add([record | {"source": source}])

    def __delitem__(self, source: str) -> None:
        self._note(source)
        self._last = None
        if not self._db.execute("DELETE FROM records WHERE source = ?", [source]).rowcount:
            raise KeyError(source)

    def __iter__(self) -> Iterator[str]:
        return (source for (source,) in self._db.execute("SELECT source FROM records"))

    def __len__(self) -> int:
        return self._db.execute("SELECT count(*) FROM records").fetchone()[0]

    def add(self, records: Iterable[Record]) -> None:
        records = list(records)
        for record in records:
            self._note(record["source"])
        self._last = None
        rows = ((*map(row.get, SEARCHED), pickle.dumps(row)) for row in records)
        self._db.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", rows)

    def track_changes(self) -> None:
        self._before = {}

    def changes(self) -> Iterator[tuple[str, Record | None, Record | None]]:
        """Each source that differs since `track_changes`, with its `COMPARED` columns then and now."""
        for source, before in sorted((self._before or {}).items()):
            if before != (now := self._compared(source)):
                yield source, before, now

    def has(self, source: str, doc_id: str | None) -> bool:
        return source in self and self[source]["doc_id"] == doc_id

    def names(self, doc_id: str) -> list[str]:
        """The sources that have these bytes."""
        return [source for (source,) in self._db.execute("SELECT source FROM records WHERE doc_id = ?", [doc_id])]

    def first_name(self, doc_id: str) -> str | None:
        return self._db.execute("SELECT min(source) FROM records WHERE doc_id = ?", [doc_id]).fetchone()[0]

    def doc_ids(self) -> Iterator[str | None]:
        """One for each source."""
        return (doc_id for (doc_id,) in self._db.execute("SELECT doc_id FROM records"))

    def containers(self) -> set[str]:
        """The sources that have attachments."""
        return {source for (source,) in self._db.execute("SELECT source FROM records WHERE attachments > 0")}

    def top_level(self) -> list[str]:
        """The sources that are not inside others."""
        return [source for (source,) in self._db.execute("SELECT source FROM records WHERE parent_id IS NULL")]

    def children(self) -> Iterator[Record]:
        """The records of the sources that are inside others."""
        found = self._db.execute("SELECT record FROM records WHERE parent_id IS NOT NULL")
        return (pickle.loads(record) for (record,) in found)

    def _note(self, source: str) -> None:
        if self._before is not None and source not in self._before:
            self._before[source] = self._compared(source)

    def _compared(self, source: str) -> Record | None:
        if not (record := self.get(source)):
            return None
        compared = {column: record.get(column) for column in COMPARED}
        # Reading a file again is a change only if it gives something.
        return compared | {"run_id": None} if "failed" in (compared["status"], compared["outcome"]) else compared
