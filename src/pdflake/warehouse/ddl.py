"""A lake's table as a table of SQL: its names, types, key and indexes. The registry gives the columns and the key."""

import hashlib
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import PdflakeError
from pdflake.lake.schemas import TABLES
from pdflake.warehouse.databases import Warehouse, literal, quote

PART = "_part"
NAME_BYTES = 63  # PostgreSQL cuts a longer name short, without a word
SYSTEM_COLUMNS = ("tableoid", "xmin", "xmax", "cmin", "cmax", "ctid")  # PostgreSQL's own
# PostgreSQL's B-trees, and so its primary keys, refuse a value of about 2,700 bytes.
KEY_BYTES = 2600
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

Shape = dict[str, str]  # each column's SQL type


def sql_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Each name as it is, unless it is too long or is taken in some letter case. Then it ends in a hash of itself."""
    used, chosen = {name.lower() for name in taken}, []
    for name in names:
        if not 0 < len(raw := name.encode()) <= NAME_BYTES or name.lower() in used:
            name = f"{raw[: NAME_BYTES - 9].decode(errors='ignore')}_{hashlib.sha256(raw).hexdigest()[:8]}"
        used.add(name.lower())
        chosen.append(name)
    return chosen


class SqlTable:
    def __init__(self, db: Warehouse, schema: str, table: str) -> None:
        self._db, self._schema, self._table = db, schema, table
        self._key = TABLES[table].key if table in TABLES else ()
        self.name = sql_names([table])[0]
        self.path = f"{quote(schema)}.{quote(self.name)}"

    def shape_of(self, schema: pa.Schema) -> Shape:
        names = sql_names(schema.names, [PART, *SYSTEM_COLUMNS])
        return {name: self._sql_type(field) for name, field in zip(names, schema, strict=True)} | {PART: "TEXT"}

    def start_afresh(self, earlier: Shape | None, shape: Shape) -> bool:
        """Leave the table with these columns and no rows. Says whether it was made anew, with no index yet."""
        if earlier and (earlier == shape or not self._db.scans_fast):  # in place, so that its grants and views stay
            self._db.execute(f"DELETE FROM {self.path}")
            changes = [f"DROP COLUMN {quote(column)}" for column in earlier if earlier[column] != shape.get(column)]
            if earlier != shape and self._table in TABLES and not self._key:  # an earlier release may have given it one
                changes.append(f"DROP CONSTRAINT IF EXISTS {quote(self.name + '_pkey')}")
            changes += [f"ADD COLUMN {quote(c)} {kind}" for c, kind in shape.items() if earlier.get(c) != kind]
            if changes:
                self._db.execute(f"ALTER TABLE {self.path} {', '.join(changes)}")
            return False
        # DuckDB alters no table that has an index, and its views do not mind a table being replaced. Version 1.4 cannot
        # commit a transaction that deletes from a table and then drops it.
        if earlier:
            self.drop()
        lines = [f"{quote(column)} {kind}" for column, kind in shape.items()]
        lines += [f"PRIMARY KEY ({', '.join(map(quote, self._key))})"] if self._key else []
        self._db.execute(f"CREATE TABLE {self.path} ({', '.join(lines)})")
        return True

    def index(self, shape: Shape) -> None:
        for column in self._indexed(shape):
            self._db.execute(f"CREATE INDEX {quote(self._index_name(column))} ON {self.path} ({column})")

    def rename(self, other: "SqlTable", shape: Shape) -> None:
        """With its rows, its grants and, in PostgreSQL, the views on it."""
        for column in ("doc_id", PART):
            self._db.execute(f"DROP INDEX IF EXISTS {quote(self._schema)}.{quote(self._index_name(column))}")
        if self._db.scans_fast:  # DuckDB renames no table that had an index when the transaction began
            self._db.execute(f"CREATE TABLE {other.path} AS FROM {self.path}")
            self.drop()
        else:
            self._db.execute(f"ALTER TABLE {self.path} RENAME TO {quote(other.name)}")
        other.index(shape)

    def drop(self) -> None:
        self._db.execute(f"DROP TABLE IF EXISTS {self.path}")

    def count(self) -> int:
        return int(self._db.query(f"SELECT count(*) FROM {self.path}")[0][0])

    def delete(self, groups: Iterable[str] | None = None) -> int:
        """Those groups' rows, or all. Gives their number."""
        doomed = self.path + ("" if groups is None else f" WHERE {PART} IN ({', '.join(map(literal, groups))})")
        if count := self._db.query(f"SELECT count(*) FROM {doomed}")[0][0]:
            self._db.execute(f"DELETE FROM {doomed}")
        return int(count)

    def append(self, rows: pa.Table) -> None:
        if len(self._key) == 1 and not self._db.scans_fast and _longest(rows[self._key[0]]) > KEY_BYTES:
            self._hash_the_key()
        self._db.append(self._schema, self.name, rows)

    def _hash_the_key(self) -> None:
        """A hash index takes a value of any length, and as a constraint it keeps the column unique all the same."""
        primary = f"conrelid = {literal(self.path)}::regclass AND contype = 'p'"
        for (name,) in self._db.query(f"SELECT conname::text FROM pg_constraint WHERE {primary}"):
            self._db.execute(
                f"ALTER TABLE {self.path} DROP CONSTRAINT {quote(name)}, "
                f"ADD EXCLUDE USING hash ({quote(self._key[0])} WITH =), "
                "REPLICA IDENTITY FULL"  # or a table that is replicated could delete no row
            )

    def _indexed(self, shape: Shape) -> list[str]:
        wanted = {"doc_id"} - set(self._key[:1]) | (set() if self._db.scans_fast else {PART})
        return sorted(wanted & shape.keys())

    def _index_name(self, column: str) -> str:
        return sql_names([f"_pdflake_{self.name}_{column}"])[0]

    def _sql_type(self, column: pa.Field) -> str:
        if pa.types.is_decimal128(column.type):
            return f"NUMERIC({column.type.precision}, {column.type.scale})"
        if column.type not in TYPES:
            raise PdflakeError(f"{self._table}.{column.name} is {column.type}, which cannot be loaded")
        return self._db.types.get(TYPES[column.type], TYPES[column.type])


def _longest(column: pa.ChunkedArray) -> int:
    return int(pc.max(pc.binary_length(column.cast(pa.string()))).as_py() or 0)
