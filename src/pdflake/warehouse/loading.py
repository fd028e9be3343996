"""Bringing a warehouse up to date with a lake, in one transaction.

Every change to a lake adds, rewrites or removes whole parts. The warehouse lists the parts that it holds, with the
groups of rows in each, and a load moves the groups by which the changed parts differ. It needs to know nothing of what
the change meant: a replaced document, a verdict and a new recipe all look the same.
"""

import json
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import TransientError, UsageError
from pdflake.lake.rows import conform
from pdflake.lake.schemas import RECIPE_COLUMNS, SCHEMAS, recipe_table
from pdflake.lake.storage import Entry
from pdflake.lake.store import Lake
from pdflake.warehouse.databases import Warehouse, in_memory, literal, quote, transaction
from pdflake.warehouse.ddl import PART, Shape, SqlTable, sql_names
from pdflake.warehouse.groups import differing, group_of_each_row
from pdflake.warehouse.history import note_load

HELD_TABLES, HELD_PARTS = "_pdflake_tables", "_pdflake_parts"
ATTEMPTS = 3  # while a run is writing to the lake


@dataclass
class LoadSummary:
    lake: str
    warehouse: str
    written: dict[str, int] = field(default_factory=dict)  # rows, by table
    deleted: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0

    def sentence(self) -> str:
        if not self.written and not self.deleted:
            return f"{self.warehouse} was up to date"
        written, deleted = sum(self.written.values()), sum(self.deleted.values())
        return f"Loaded {self.warehouse}: {written:,} rows written, {deleted:,} deleted ({self.seconds:.1f} s)"


class _HeldPart(NamedTuple):
    stamp: str
    groups: list[str]


class _PartChangedError(TransientError):
    pass


def load_warehouse(lake_url: str, to: str, schema: str | None = None, *, replace: bool = False) -> LoadSummary:
    """It takes no lock on the lake, so it needs only read access and never holds up a run."""
    started, attempts = time.monotonic(), 0
    transaction(to)  # a wrong URL is refused first
    lake = Lake.open(lake_url)
    while True:
        try:
            with transaction(to) as warehouse, in_memory() as duckdb:
                load = _Load(lake, warehouse, schema, duckdb)
                summary = load.run(replace)
            summary.seconds = round(time.monotonic() - started, 3)
            note_load(lake, summary.warehouse, load.snapshot.inventory)
            return summary
        except _PartChangedError:
            if (attempts := attempts + 1) == ATTEMPTS:
                raise


class _Load:
    def __init__(self, lake: Lake, warehouse: Warehouse, schema: str | None, duckdb: Any) -> None:
        self._lake, self._db, self._duckdb = lake, warehouse, duckdb
        self._summary = LoadSummary(lake.url, warehouse.name)
        self._schema = sql_names([schema or warehouse.query("SELECT current_schema()")[0][0] or "public"])[0]
        self._tables, self._parts = self._sql(HELD_TABLES), self._sql(HELD_PARTS)
        self._id = lake.format().get("id", "")
        self.snapshot = lake.check()

    def run(self, replace: bool) -> LoadSummary:
        existing = self._prepare()
        held = self._held_tables(replace)
        tables = {table: parts for table, parts in self.snapshot.tables.items() if "/" not in table}
        earlier = {table: shape for table, shape in held.items() if self._db.fold(self._sql(table).name) in existing}
        for table in tables.keys() - held.keys():
            self._refuse_a_users(table, existing)
        self._move_recipes(earlier)
        parts = {} if replace else self._held_parts()
        # A run in progress rewrites its row with every commit, so that table is read at once.
        order = sorted(tables, key=lambda table: (table != "runs", table))
        shapes = {table: self._bring_up(table, parts.get(table, {}), earlier.get(table)) for table in order}
        for table in earlier.keys() - tables.keys():
            self._sql(table).drop()
        for table in held.keys() - tables.keys():
            self._db.execute(f"DELETE FROM {self._parts.path} WHERE name = {literal(table)}")
        self._tables.delete()
        self._tables.append(pa.Table.from_pylist([
            {"name": table, "columns": json.dumps(shape), "lake": self._lake.url, "lake_id": self._id}
            for table, shape in shapes.items()
        ]))  # fmt: skip
        return self._summary

    def _prepare(self) -> set[str]:
        """Gives the schema's tables. Nothing is created that exists, since even trying needs the right to."""
        db, fold = self._db, self._db.fold
        schemas = "information_schema.schemata WHERE catalog_name = current_database()"
        known = db.query(f"SELECT schema_name::text FROM {schemas}")
        if stored := [name for (name,) in known if fold(name) == fold(self._schema)]:
            self._schema = stored[0]
        else:
            db.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(self._schema)}")
        here = f"table_catalog = current_database() AND table_schema = {literal(self._schema)}"
        listed = db.query(f"SELECT table_name::text FROM information_schema.tables WHERE {here}")
        existing = {fold(name) for (name,) in listed}
        if HELD_TABLES not in existing:
            db.execute(f"CREATE TABLE {self._tables.path} (name TEXT, columns TEXT, lake TEXT, lake_id TEXT)")
        grouped = f"{here} AND table_name = '{HELD_PARTS}' AND column_name = 'groups'"
        if HELD_PARTS not in existing:
            db.execute(f'CREATE TABLE {self._parts.path} (name TEXT, part TEXT, stamp TEXT, "groups" TEXT)')
        elif not db.query(f"SELECT 1 FROM information_schema.columns WHERE {grouped}"):
            db.execute(f'ALTER TABLE {self._parts.path} ADD COLUMN "groups" TEXT')
        return existing

    def _held_tables(self, replace: bool) -> dict[str, Shape]:
        held = self._db.query(f"SELECT name, columns, lake, lake_id FROM {self._tables.path}")
        for _, _, url, lake_id in held:
            # A lake that lost its id to an earlier release's repair was loaded with none, and has only its place.
            if not replace and (lake_id != self._id if lake_id else url != self._lake.url):
                raise UsageError(
                    f"{self._db.name}: the schema {self._schema} holds another lake, which was at {url}; "
                    "choose another with --schema, or overwrite it with --replace"
                )
        return {table: json.loads(shape) for table, shape, _, _ in held}

    def _held_parts(self) -> dict[str, dict[str, _HeldPart]]:
        """By table. One that was loaded with no groups is left out, and so is loaded again whole."""
        held: dict[str, dict[str, _HeldPart]] = defaultdict(dict)
        listed = self._db.query(f'SELECT name, part, stamp, "groups" FROM {self._parts.path}')
        ungrouped = {table for table, _, _, groups in listed if groups is None}
        for table, part, stamp, groups in listed:
            if table not in ungrouped:
                held[table][part] = _HeldPart(stamp, groups.split())
        return held

    def _refuse_a_users(self, table: str, existing: set[str]) -> None:
        if self._db.fold(name := self._sql(table).name) in existing:
            raise UsageError(
                f"{self._db.name}: the table {self._schema}.{name} exists and is not pdflake's; "
                "choose another schema with --schema"
            )

    def _move_recipes(self, earlier: dict[str, Shape]) -> None:
        """A recipe's table gives way when the lake takes its name, as it has in the lake."""
        for table, shape in list(earlier.items()):
            moved = recipe_table(table)
            if moved != table and moved not in earlier and tuple(shape)[: len(RECIPE_COLUMNS)] == RECIPE_COLUMNS:
                self._sql(table).rename(self._sql(moved), shape)
                earlier[moved] = earlier.pop(table)

    def _bring_up(self, table: str, held: dict[str, _HeldPart], earlier: Shape | None) -> Shape:
        target, entries = self._sql(table), self.snapshot.tables[table]
        schema = SCHEMAS.get(table) or self._lake.stored_schema(min(entries))
        shape = target.shape_of(schema)
        if held and earlier == shape:
            self._update(table, schema, shape, held)
            return shape
        self._count(self._summary.deleted, table, target.count() if earlier else 0)
        created = target.start_afresh(earlier, shape)
        self._db.execute(f"DELETE FROM {self._parts.path} WHERE name = {literal(table)}")
        groups = {}
        for part in sorted(entries):
            groups[part] = _groups_in(rows := self._read(table, part, schema, shape))
            self._append(table, rows)
        self._note_parts(table, groups)
        if created:
            target.index(shape)
        return shape

    def _update(self, table: str, schema: pa.Schema, shape: Shape, held: dict[str, _HeldPart]) -> None:
        """Changed parts are read twice, because all that goes must go before a row with the same key arrives."""
        entries = self.snapshot.tables[table]
        kept = {
            part: old.groups for part, old in held.items() if part in entries and old.stamp == _stamp(entries[part])
        }
        fresh = {part: _groups_in(self._read(table, part, schema, shape)) for part in entries.keys() - kept.keys()}
        moving = differing([old.groups for old in held.values()], (kept | fresh).values())
        if going := {group for old in held.values() for group in old.groups if group in moving}:
            self._count(self._summary.deleted, table, self._sql(table).delete(going))
        for part, groups in sorted((kept | fresh).items()):
            if coming := moving.intersection(groups):
                rows = self._read(table, part, schema, shape)
                self._append(table, rows.filter(pc.is_in(rows[PART], pa.array(coming, pa.string()))))
        if stale := ", ".join(map(literal, held.keys() - kept.keys())):
            self._db.execute(f"DELETE FROM {self._parts.path} WHERE name = {literal(table)} AND part IN ({stale})")
        self._note_parts(table, fresh)

    def _read(self, table: str, part: str, schema: pa.Schema, shape: Shape) -> pa.Table:
        """The part as the warehouse holds it."""
        try:
            rows = conform(self._lake.read_part(part, self.snapshot.inventory.get(part)), schema)
        finally:
            if self._lake.storage.entry(part) != self.snapshot.tables[table][part]:
                raise _PartChangedError(f"{self._lake.url}: a run kept changing the lake; load it when the run ends")
        return rows.append_column(PART, group_of_each_row(rows, self._duckdb)).rename_columns(list(shape))

    def _append(self, table: str, rows: pa.Table) -> None:
        if rows.num_rows:
            self._sql(table).append(rows)
            self._count(self._summary.written, table, rows.num_rows)

    def _note_parts(self, table: str, groups: dict[str, list[str]]) -> None:
        entries = self.snapshot.tables[table]
        notes = [
            {"name": table, "part": part, "stamp": _stamp(entries[part]), "groups": " ".join(listed)}
            for part, listed in groups.items()
        ]
        if notes:
            self._parts.append(pa.Table.from_pylist(notes))

    def _sql(self, table: str) -> SqlTable:
        return SqlTable(self._db, self._schema, table)

    @staticmethod
    def _count(counts: dict[str, int], table: str, rows: int) -> None:
        if rows:
            counts[table] = counts.get(table, 0) + rows


def _groups_in(rows: pa.Table) -> list[str]:
    return list(rows[PART].unique().to_pylist())


def _stamp(entry: Entry) -> str:
    """Unlike the stamps of a release that knows no groups, so that such a release would load every row again."""
    return f"groups:{entry.stamp}"
