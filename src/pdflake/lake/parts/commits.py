"""Commits: rows added and removed, as parts written and deleted, together with the record of those parts."""

import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pdflake.lake.parts.inventory import (
    INVENTORY_FILE,
    SPARES,
    Inventory,
    Part,
    document_code,
    inventory_bytes,
    read_inventory,
    table_of,
)
from pdflake.lake.rows import conform
from pdflake.lake.schemas import KEPT_TWICE, SCHEMAS
from pdflake.lake.storage import Step
from pdflake.lake.store import SCHEMA_PART, Lake, is_schema_part

# In memory. One document is read out of a large part at the cost of a row group or two.
ROW_GROUP_BYTES = 8 << 20
# A part with the rows that go there, or None to delete it.
PartStep = tuple[str, pa.Table | None]


@dataclass
class Change:
    """Removals come before additions. A table that is added to for the first time is created."""

    add: dict[str, pa.Table] = field(default_factory=dict)
    remove: dict[str, tuple[str, Collection[str]]] = field(default_factory=dict)  # table: (text column, its values)
    clear: set[str] = field(default_factory=set)  # tables that lose every row, and take the schema of what is added
    files: dict[str, bytes | None] = field(default_factory=dict)  # that are no parts, to write or to delete


class Writer:
    """The lake's lock must be held while it is in use."""

    def __init__(self, lake: Lake, inventory: Inventory | None = None) -> None:
        self.lake = lake
        self._inventory = inventory
        # The keys in each part, so that a long run of replacements reads each part's key column once.
        self._keys: dict[str, dict[str, frozenset[str]]] = {}

    @property
    def inventory(self) -> Inventory:
        if self._inventory is None:
            self.lake.storage.recover()
            self._inventory = read_inventory(self.lake.storage)
        return self._inventory

    def tables(self) -> list[str]:
        """Every table, those in quarantine too."""
        return sorted(set(map(table_of, self.inventory)))

    def parts(self, table: str) -> list[str]:
        return sorted(part for part in self.inventory if table_of(part) == table)

    def read_part(self, part: str) -> pa.Table:
        """Checked against its record, so that a rewrite never passes damage off as sound."""
        return self.lake.read_part(part, self.inventory[part])

    def commit(self, change: Change) -> None:
        steps: list[PartStep] = []
        name = new_part_name()
        # A plain reader that sees a row of `documents` must find its content, so that table goes last.
        for table in sorted({*change.add, *change.remove, *change.clear}, key=lambda t: (t == "documents", t)):
            parts = self.parts(table)
            schema_part = next(filter(is_schema_part, parts), f"{table}/{SCHEMA_PART}.parquet")
            if table in change.clear:
                steps += [(part, None) for part in parts if part != schema_part]
            elif table in change.remove:
                steps += self._removals(table, parts, *change.remove[table])
            if (rows := change.add.get(table)) is not None:
                rows = conform(rows, SCHEMAS[table]) if table in SCHEMAS else rows
                if schema_part not in parts or table in change.clear:
                    steps.append((schema_part, rows.schema.empty_table()))
                if rows.num_rows:
                    steps.append((f"{table}/{name}", rows))
        self.commit_parts(steps, list(change.files.items()))

    def commit_parts(self, parts: Sequence[PartStep], files: Sequence[Step] = ()) -> None:
        """Rows that are given for a part that exists take its place, under a new name."""
        if not parts and not files:
            return
        inventory, steps = dict(self.inventory), list[Step]()
        for part, rows in self._renamed(parts):
            self._keys.pop(part, None)
            if rows is None:
                inventory.pop(part, None)
                data = None
            else:
                data = parquet_bytes(rows)
                inventory[part] = Part.of(data, rows)
            steps += [(part, data), (f"{SPARES}/{part}", data)] if table_of(part) in KEPT_TWICE else [(part, data)]
        self._inventory = None  # if this commit is cut short, only the lake can say whether it was made
        self.lake.storage.commit([*steps, *files, (INVENTORY_FILE, inventory_bytes(inventory))])
        self._inventory = inventory

    def _renamed(self, parts: Iterable[PartStep]) -> Iterator[PartStep]:
        """Readers remember a file's size and footer, so a name never gets other bytes.

        The old part goes first, so that no reader sees a row twice. With no rows it goes last, to leave a schema there.
        """
        commit_id = uuid.uuid4()
        for part, rows in parts:
            if rows is None or part not in self.inventory:
                yield part, rows
                continue
            # Parts that share a name across tables still do, which speeds a lookup.
            table, _, name = part.rpartition("/")
            code = uuid.uuid5(commit_id, name).hex
            if is_schema_part(part):
                yield from ((f"{table}/{SCHEMA_PART}-{code}.parquet", rows), (part, None))
            else:
                yield from ((part, None), (f"{table}/part-{code}.parquet", rows))

    def _removals(self, table: str, parts: list[str], column: str, values: Collection[str]) -> Iterator[PartStep]:
        if column == "doc_id" and None not in values:
            codes = set(map(document_code, values))
            parts = [part for part in parts if not codes.isdisjoint(self.inventory[part].documents.split())]
        for part in parts:
            if values and self.inventory[part].rows and (doomed := self._keys_in(table, part, column) & set(values)):
                if doomed == self._keys_in(table, part, column):
                    yield part, None
                else:
                    rows = self.read_part(part)
                    yield part, rows.filter(pc.invert(pc.is_in(rows[column], pa.array(doomed, pa.string()))))

    def _keys_in(self, table: str, part: str, column: str) -> frozenset[str]:
        keys = self._keys.setdefault(part, {})
        if column not in keys:
            keys[column] = frozenset(self.lake.dataset(table, [part]).to_table([column])[column].unique().to_pylist())
        return keys[column]


def new_part_name() -> str:
    return f"part-{uuid.uuid4().hex}.parquet"


def parquet_bytes(rows: pa.Table) -> bytes:
    group_rows = max(len(rows) * ROW_GROUP_BYTES // max(rows.nbytes, ROW_GROUP_BYTES), 1)
    pq.write_table(rows, sink := pa.BufferOutputStream(), group_rows, compression="zstd")
    return bytes(sink.getvalue().to_pybytes())
