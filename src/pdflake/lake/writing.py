"""Changing a lake: one writer at a time, and each change whole or not at all."""

import contextlib
import json
import uuid
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc
from filelock import Timeout

from pdflake.errors import PdflakeError
from pdflake.lake.journal import write_durably
from pdflake.lake.schemas import FORMAT_VERSION, SCHEMAS
from pdflake.lake.store import Lake

# A part with no rows, so that a table always has its schema.
SCHEMA_PART = "part-0-schema.parquet"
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
        steps: list[tuple[str, pa.Table | None]] = []
        name = f"part-{uuid.uuid4().hex}.parquet"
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
        for part, _ in steps:
            self._keys.pop(part, None)
        if steps:
            self.lake.journal.commit(steps)

    def _removals(
        self, table: str, parts: list[str], column: str, values: Collection[str]
    ) -> Iterator[tuple[str, pa.Table | None]]:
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
                    rows = self.lake.dataset(table, [part]).to_table()
                    yield part, rows.filter(pc.invert(pc.is_in(rows[column], pa.array(doomed, pa.string()))))


@contextlib.contextmanager
def writing(url: str) -> Iterator[Writer]:
    """The lake's one writer. The lake is created, or recovered, as needed."""
    lake = Lake(url)
    lock = lake.lock()
    try:
        lake.private.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=LOCK_WAIT_SECONDS)
    except Timeout:
        raise PdflakeError(f"{url}: another pdflake run is writing to this lake; try again when it ends") from None
    except OSError as error:
        raise PdflakeError(f"{url}: the lake cannot be written: {error.strerror}") from None
    try:
        if not lake.format_file.exists():
            write_durably(lake.format_file, json.dumps({"format_version": FORMAT_VERSION}))
        lake.check_format()
        lake.journal.replay()
        writer = Writer(lake)
        writer.commit(Change({table: SCHEMAS[table].empty_table() for table in SCHEMAS if not lake.parts(table)}))
        yield writer
    finally:
        lock.release()
