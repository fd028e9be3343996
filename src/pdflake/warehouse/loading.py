"""Bringing a warehouse up to date with a lake, in one transaction.

Every change to a lake adds, rewrites or removes whole parts. So each warehouse row names its part, the warehouse lists
the parts that it holds, and a load is the difference between that list and the lake's. It needs to know nothing of
what the change meant: a replaced document, a verdict and a new recipe all look the same.
"""

import hashlib
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from pdflake.errors import PdflakeError, TransientError, UsageError
from pdflake.lake.schemas import SCHEMAS, TABLES
from pdflake.lake.storage import Entry
from pdflake.lake.store import SCHEMA_PART, Lake
from pdflake.warehouse.databases import Warehouse, literal, quote, transaction

PART = "_part"
HELD_TABLES, HELD_PARTS = "_pdflake_tables", "_pdflake_parts"
NAME_BYTES = 63  # PostgreSQL cuts a longer name short, without a word
ATTEMPTS = 3  # while a run is writing to the lake
KEYS = {name: table.key for name, table in TABLES.items() if table.key}
TYPES = {
    pa.string(): "TEXT",
    pa.large_string(): "TEXT",
    pa.binary(): "BLOB",
    pa.bool_(): "BOOLEAN",
    pa.int32(): "INTEGER",
    pa.int64(): "BIGINT",
    pa.float64(): "DOUBLE PRECISION",
    pa.date32(): "DATE",
    pa.timestamp("us"): "TIMESTAMP",
    pa.timestamp("us", "UTC"): "TIMESTAMPTZ",
}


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


class _PartChangedError(TransientError):
    pass


def load_warehouse(lake_url: str, to: str, schema: str | None = None, *, replace: bool = False) -> LoadSummary:
    """It takes no lock on the lake, so it needs only read access and never holds up a run."""
    started, attempts = time.monotonic(), 0
    transaction(to)  # a wrong URL is refused first
    lake = Lake.open(lake_url)
    while True:
        try:
            with transaction(to) as warehouse:
                summary = _Load(lake, warehouse, schema).run(replace)
            summary.seconds = round(time.monotonic() - started, 3)
            return summary
        except _PartChangedError:
            if (attempts := attempts + 1) == ATTEMPTS:
                raise


def sql_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Each name as it is, unless it is too long or is taken in some letter case. Then it ends in a hash of itself."""
    used, chosen = {name.lower() for name in taken}, []
    for name in names:
        if not 0 < len(raw := name.encode()) <= NAME_BYTES or name.lower() in used:
            name = f"{raw[: NAME_BYTES - 9].decode(errors='ignore')}_{hashlib.sha256(raw).hexdigest()[:8]}"
        used.add(name.lower())
        chosen.append(name)
    return chosen


class _Load:
    def __init__(self, lake: Lake, warehouse: Warehouse, schema: str | None) -> None:
        self._lake, self._db = lake, warehouse
        self._summary = LoadSummary(lake.url, warehouse.name)
        self._schema = sql_names([schema or warehouse.query("SELECT current_schema()")[0][0] or "public"])[0]
        self._tables, self._parts = self._path(HELD_TABLES), self._path(HELD_PARTS)
        self._id = lake.format().get("id", "")

    def run(self, replace: bool) -> LoadSummary:
        existing = self._prepare()
        held = {row[0]: row[1:] for row in self._db.query(f"SELECT name, columns, lake, lake_id FROM {self._tables}")}
        for _, url, lake_id in held.values():
            if not replace and url != self._lake.url and not (lake_id and lake_id == self._id):
                raise UsageError(
                    f"{self._db.name}: the schema {self._schema} holds another lake, {url}; "
                    "choose another with --schema, or overwrite it with --replace"
                )
        stamps: dict[str, dict[str, str]] = {}
        for table, part, stamp in self._db.query(f"SELECT name, part, stamp FROM {self._parts}"):
            stamps.setdefault(table, {})[part] = stamp
        snapshot = self._lake.snapshot()
        snapshot = {table: parts for table, parts in snapshot.items() if f"{table}/{SCHEMA_PART}" in parts}
        shapes = {}
        # A run in progress rewrites its row with every commit, so that table is read at once.
        for table in sorted(snapshot, key=lambda table: table != "runs"):
            name = sql_names([table])[0]
            if name in existing and table not in held:
                raise UsageError(
                    f"{self._db.name}: the table {self._schema}.{name} exists and is not pdflake's; "
                    "choose another schema with --schema"
                )
            earlier = json.loads(held[table][0]) if name in existing else None
            shapes[table] = self._bring_up(table, snapshot[table], stamps.get(table, {}), earlier, replace)
        for table in held.keys() - snapshot.keys():
            self._db.execute(f"DROP TABLE IF EXISTS {self._path(sql_names([table])[0])}")
            self._db.execute(f"DELETE FROM {self._parts} WHERE name = {literal(table)}")
        self._db.execute(f"DELETE FROM {self._tables}")
        self._note(HELD_TABLES, name=list(shapes), columns=[json.dumps(shape) for shape in shapes.values()],
                   lake=[self._lake.url] * len(shapes), lake_id=[self._id] * len(shapes))  # fmt: skip
        return self._summary

    def _prepare(self) -> set[str]:
        """Gives the schema's tables. Nothing is created that exists, since even trying needs the right to."""
        schema, here = literal(self._schema), "catalog_name = current_database()"
        if not self._db.query(f"SELECT 1 FROM information_schema.schemata WHERE {here} AND schema_name = {schema}"):
            self._db.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(self._schema)}")
        listed = self._db.query(f"SELECT table_name::text FROM information_schema.tables WHERE table_schema = {schema}")
        existing = {name for (name,) in listed}
        if HELD_TABLES not in existing:
            self._db.execute(f"CREATE TABLE {self._tables} (name TEXT, columns TEXT, lake TEXT, lake_id TEXT)")
        if HELD_PARTS not in existing:
            self._db.execute(f"CREATE TABLE {self._parts} (name TEXT, part TEXT, stamp TEXT)")
        return existing

    def _bring_up(
        self, table: str, parts: dict[str, Entry], held: dict[str, str], earlier: dict[str, str] | None, replace: bool
    ) -> dict[str, str]:
        """Gives the table's columns with their SQL types."""
        name, schema = sql_names([table])[0], SCHEMAS.get(table) or self._lake.stored_schema(min(parts))
        names = sql_names(schema.names, [PART, "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"])  # PostgreSQL's own
        columns = {column: self._sql_type(table, field) for column, field in zip(names, schema, strict=True)}
        columns[PART] = "TEXT"
        kept = {part for part in parts if held.get(part) == parts[part].stamp and earlier == columns and not replace}
        if stale := held.keys() - kept:
            listed = ", ".join(map(literal, stale))
            self._db.execute(f"DELETE FROM {self._parts} WHERE name = {literal(table)} AND part IN ({listed})")
        if earlier and (stale or not kept):
            listed = ", ".join(literal(_short(part)) for part in stale)
            doomed = self._path(name) + (f" WHERE {PART} IN ({listed})" if kept else "")
            if count := self._db.query(f"SELECT count(*) FROM {doomed}")[0][0]:
                self._summary.deleted[table] = count
                self._db.execute(f"DELETE FROM {doomed}")
        created = earlier != columns and self._shape(table, name, earlier, columns)
        fresh = sorted(parts.keys() - kept)
        for part in fresh:
            if (rows := self._read(table, part, parts[part])).num_rows:
                rows = rows.rename_columns(names).append_column(PART, pa.repeat(_short(part), rows.num_rows))
                self._db.append(self._schema, name, rows)
                self._summary.written[table] = self._summary.written.get(table, 0) + rows.num_rows
        self._note(HELD_PARTS, name=[table] * len(fresh), part=fresh, stamp=[parts[part].stamp for part in fresh])
        if created:
            self._index(table, name, columns)
        return columns

    def _shape(self, table: str, name: str, earlier: dict[str, str] | None, columns: dict[str, str]) -> bool:
        """Give the table, which has no rows now, these columns. Says whether it was made anew."""
        path = self._path(name)
        if earlier and not self._db.scans_fast:  # in place, so that its grants and the views on it stay
            changes = [f"DROP COLUMN {quote(column)}" for column in earlier if earlier[column] != columns.get(column)]
            changes += [f"ADD COLUMN {quote(c)} {kind}" for c, kind in columns.items() if earlier.get(c) != kind]
            self._db.execute(f"ALTER TABLE {path} {', '.join(changes)}")
            return False
        if earlier:  # DuckDB alters no table that has an index, and its views do not mind a table being replaced
            self._db.execute(f"DROP TABLE {path}")
        lines = [f"{quote(column)} {kind}" for column, kind in columns.items()]
        if table in KEYS:
            lines.append(f"PRIMARY KEY ({', '.join(map(quote, KEYS[table]))})")
        self._db.execute(f"CREATE TABLE {path} ({', '.join(lines)})")
        return True

    def _index(self, table: str, name: str, columns: dict[str, str]) -> None:
        wanted = {"doc_id"} - set(KEYS.get(table, ())[:1]) | (set() if self._db.scans_fast else {PART})
        for column in sorted(wanted & columns.keys()):
            index = sql_names([f"_pdflake_{name}_{column}"])[0]
            self._db.execute(f"CREATE INDEX {quote(index)} ON {self._path(name)} ({column})")

    def _read(self, table: str, part: str, entry: Entry) -> pa.Table:
        try:
            return self._lake.dataset(table, [part]).to_table()
        finally:
            if self._lake.storage.entry(part) != entry:
                raise _PartChangedError(f"{self._lake.url}: a run kept changing the lake; load it when the run ends")

    def _sql_type(self, table: str, column: pa.Field) -> str:
        if pa.types.is_decimal128(column.type):
            return f"NUMERIC({column.type.precision}, {column.type.scale})"
        if column.type not in TYPES:
            raise PdflakeError(f"{self._lake.url}: {table}.{column.name} is {column.type}, which cannot be loaded")
        return self._db.types.get(TYPES[column.type], TYPES[column.type])

    def _note(self, table: str, **columns: list[str]) -> None:
        if (rows := pa.table(columns)).num_rows:
            self._db.append(self._schema, table, rows)

    def _path(self, name: str) -> str:
        return f"{quote(self._schema)}.{quote(name)}"


def _short(part: str) -> str:
    """Every row carries this, so it is only as long as it must be to tell a table's parts apart."""
    return hashlib.sha256(part.encode()).hexdigest()[:15]
