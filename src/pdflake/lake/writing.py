"""Changing a lake: one writer at a time, and each change whole or not at all."""

import contextlib
import json
import uuid
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import Step
from pdflake.lake.store import FORMAT_FILE, FORMAT_VERSION, SCHEMA_PART, Lake

# Long enough for a reader to finish a replay.
LOCK_WAIT_SECONDS = 2


@dataclass
class Change:
    """Removals come before additions. A table that is added to for the first time is created."""

    add: dict[str, pa.Table] = field(default_factory=dict)
    remove: dict[str, tuple[str, Collection[str]]] = field(default_factory=dict)  # table: (text column, its values)
    clear: set[str] = field(default_factory=set)  # tables that lose every row, and take the schema of what is added


class Writer:
    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        # The keys in each part, so that a long run of replacements reads each part's key column once.
        self._keys: dict[str, dict[str, frozenset[str]]] = {}

    def commit(self, change: Change) -> None:
        steps: list[Step] = []
        name = new_part_name()
        # A plain reader that sees a row of `documents` must find its content, so that table goes last.
        for table in sorted({*change.add, *change.remove, *change.clear}, key=lambda t: (t == "documents", t)):
            parts, schema_part = self.lake.parts(table), f"{table}/{SCHEMA_PART}"
            if table in change.clear:
                steps += [(part, None) for part in parts if part != schema_part]
            elif table in change.remove:
                steps += self._removals(table, parts, *change.remove[table])
            if (rows := change.add.get(table)) is not None:
                if not parts or table in change.clear:
                    steps.append((schema_part, rows.schema.empty_table()))
                if rows.num_rows:
                    steps.append((f"{table}/{name}", rows))
        self.commit_parts(steps)

    def commit_parts(self, steps: list[Step]) -> None:
        for part, _ in steps:
            self._keys.pop(part, None)
        if steps:
            self.lake.storage.commit(steps)

    def _removals(self, table: str, parts: list[str], column: str, values: Collection[str]) -> Iterator[Step]:
        """A part keeps its name when it is rewritten, so that no reader ever sees a row twice."""
        for part in parts if values else ():
            keys = self._keys.setdefault(part, {})
            if column not in keys:
                found = self.lake.dataset(table, [part]).to_table([column])[column]
                keys[column] = frozenset(found.unique().to_pylist())
            if doomed := keys[column].intersection(values):
                if doomed == keys[column]:
                    yield part, None
                else:
                    rows = self.lake.read_part(part)
                    yield part, rows.filter(pc.invert(pc.is_in(rows[column], pa.array(doomed, pa.string()))))


def new_part_name() -> str:
    return f"part-{uuid.uuid4().hex}.parquet"


@contextlib.contextmanager
def writing(url: str) -> Iterator[Writer]:
    """The lake's one writer. The lake is created, recovered or given this release's new columns, as needed."""
    lake = Lake(url)
    lake.format()  # a newer release's journal must not be replayed
    with lake.storage.locked(LOCK_WAIT_SECONDS):
        if not lake.format():
            lake.put_file(FORMAT_FILE, json.dumps({"format_version": FORMAT_VERSION, "id": uuid.uuid4().hex}).encode())
        writer = Writer(lake)
        parts = {table: lake.parts(table) for table in SCHEMAS}
        writer.commit(Change({table: SCHEMAS[table].empty_table() for table in SCHEMAS if not parts[table]}))
        for table in SCHEMAS:
            _add_new_columns(writer, table, parts[table])
        yield writer


def _add_new_columns(writer: Writer, table: str, parts: list[str]) -> None:
    """Plain readers take the first part's columns for the table's, so that part is widened after all the others."""
    lake, schema = writer.lake, SCHEMAS[table]
    if parts and not set(schema.names) <= set(lake.stored_schema(parts[0]).names):
        for part in reversed(parts):
            widened = pa.concat_tables([schema.empty_table(), lake.read_part(part)], promote_options="default")
            writer.commit_parts([(part, widened)])
