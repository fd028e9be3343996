"""PostgreSQL and DuckDB, behind the few calls that a load makes."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol
from urllib.parse import quote as url_quote
from urllib.parse import unquote

import pyarrow as pa

from pdflake.core.errors import PdflakeError, TransientError, UsageError
from pdflake.core.settings.redaction import MASK

CONNECT_SECONDS = 20
# The oldest DuckDB that pdflake admits. Left to itself, DuckDB 2 makes a file that no DuckDB 1 opens.
DUCKDB_FORMAT = "v1.4.0"
# The key of the advisory lock that makes loads into one database take turns: "pdflake" in ASCII.
LOAD_LOCK = 0x7064666C616B65
# SQLSTATE classes: connection, deadlock or serialisation, resources, lock not available, shutdown or cancellation.
PASSING_STATES = ("08", "40", "53", "55P03", "57")
# What libpq says when a connection is refused for a cause that no retry mends. It gives no SQLSTATE there.
LASTING_REFUSALS = re.compile(r"authentication failed|no password supplied|does not exist|pg_hba|permission denied")


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Warehouse(Protocol):
    """One open transaction."""

    name: str  # with no secret in it
    types: ClassVar[dict[str, str]]  # where its SQL names differ from the standard's
    scans_fast: ClassVar[bool]  # a column store, which gains nothing from an index for bulk deletes

    def fold(self, name: str) -> str:
        """The form in which two names are the same to it."""

    def execute(self, sql: str) -> None: ...

    def query(self, sql: str) -> list[tuple[Any, ...]]: ...

    def append(self, schema: str, table: str, rows: pa.Table) -> None: ...


class Postgres:
    types: ClassVar[dict[str, str]] = {"BLOB": "BYTEA"}
    scans_fast: ClassVar[bool] = False

    def __init__(self, name: str, cursor: Any) -> None:
        self.name, self._cursor = name, cursor

    def fold(self, name: str) -> str:
        return name

    def execute(self, sql: str) -> None:
        self._cursor.execute(sql)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self._cursor.execute(sql).fetchall()

    def append(self, schema: str, table: str, rows: pa.Table) -> None:
        self._cursor.adbc_ingest(table, rows, mode="append", db_schema_name=schema)


class DuckDB:
    types: ClassVar[dict[str, str]] = {}
    scans_fast: ClassVar[bool] = True

    def __init__(self, name: str, connection: Any) -> None:
        self.name, self._connection = name, connection

    def fold(self, name: str) -> str:
        return name.encode().lower().decode()  # only ASCII letters lose their case, quoted or not

    def execute(self, sql: str) -> None:
        self._connection.execute(sql)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql).fetchall()

    def append(self, schema: str, table: str, rows: pa.Table) -> None:
        self._connection.register("_pdflake_rows", rows)
        self.execute(f"INSERT INTO {quote(schema)}.{quote(table)} BY NAME SELECT * FROM _pdflake_rows")
        self._connection.unregister("_pdflake_rows")


def transaction(url: str) -> contextlib.AbstractContextManager[Warehouse]:
    """Entering this connects. It commits only if the block ends without an error. No error holds the password."""
    scheme, separator, rest = url.strip().partition("://")
    kind = scheme.lower().partition("+")[0] if separator else None  # SQLAlchemy's URLs name a driver after a plus
    if kind in ("postgresql", "postgres"):
        return _postgres(rest)
    if kind == "duckdb" and rest.strip("/"):
        return _duckdb(duckdb_path(rest))
    raise UsageError("the warehouse should be postgresql://USER@HOST/DATABASE or duckdb:///FILE")


def duckdb_path(rest: str, start: Path = Path()) -> Path:
    """`duckdb:///a.db` is relative and `duckdb:////data/a.db` absolute, as in SQLAlchemy.

    People also write `duckdb:///data/a.db`, so that is absolute where /data exists and ./data does not.
    """
    path = Path(rest.removeprefix("/")).expanduser()
    near, rooted = (start / path).absolute(), Path("/") / path
    return rooted if not near.parent.is_dir() and rooted.parent.is_dir() else near


def in_memory() -> Any:
    import duckdb

    return duckdb.connect(config={"autoinstall_known_extensions": False})


@contextlib.contextmanager
def _duckdb(path: Path) -> Iterator[Warehouse]:
    import duckdb

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        options = "TYPE duckdb" if path.exists() else f"TYPE duckdb, STORAGE_VERSION '{DUCKDB_FORMAT}'"
        with in_memory() as connection:
            # Attached under a fixed name, because a file named like the schema would make table names ambiguous.
            connection.execute(f"ATTACH {literal(str(path))} AS _pdflake ({options}); USE _pdflake; BEGIN")
            yield DuckDB(str(path), connection)
            connection.execute("COMMIT")
    except duckdb.Error as error:
        if "Could not set lock" in str(error):
            raise TransientError(f"{path}: another program has this database open; close it and try again") from None
        raise PdflakeError(f"{path}: {_first_line(error)}; nothing was loaded") from None


@contextlib.contextmanager
def _postgres(rest: str) -> Iterator[Warehouse]:
    try:
        from adbc_driver_postgresql import dbapi
    except ImportError:
        raise UsageError('PostgreSQL needs an extra: pip install "pdflake[postgres]"') from None
    url, name, secrets = _postgres_url(rest)
    connection = cursor = None
    try:
        connection = dbapi.connect(url)
        warehouse = Postgres(name, cursor := connection.cursor())
        warehouse.execute("SET LOCAL standard_conforming_strings = on")
        warehouse.execute("SET LOCAL client_encoding = 'UTF8'")
        warehouse.execute("SET LOCAL client_min_messages = warning")
        warehouse.query(f"SELECT 1 FROM pg_advisory_xact_lock({LOAD_LOCK})")
        yield warehouse
        connection.commit()
    except dbapi.Error as error:
        cause = _first_line(error)
        for secret in secrets:
            cause = cause.replace(secret, MASK)
        state = error.sqlstate or ""
        if connection is None:
            passing = "connection to server" in cause or "could not translate" in cause
            passing = passing and not LASTING_REFUSALS.search(cause)
            raise (TransientError if passing else UsageError)(f"{name}: {cause}") from None
        kind = TransientError if not state.strip("\0") or state.startswith(PASSING_STATES) else PdflakeError
        raise kind(f"{name}: {cause}; no part of a load is kept without the rest") from None
    finally:
        for opened in (cursor, connection):
            with contextlib.suppress(dbapi.Error):
                if opened is not None:
                    opened.close()


def _postgres_url(rest: str) -> tuple[str, str, Sequence[str]]:
    """The URL for libpq, a name with no secret in it, and the secrets. A password need not be escaped."""
    # The login ends at the last @, unless that one is in the value of a query parameter.
    login = re.split(r"[?&](?=(?:user|password)=)", rest)[0].rpartition("@")[0]
    place = rest[len(login) + 1 :] if login else rest
    user, _, password = login.partition(":")
    login = url_quote(unquote(user), "") + (":" + url_quote(unquote(password), "") if password else "")
    secrets = [password, *re.findall(r"password=([^&]*)", place)]
    if "connect_timeout=" not in place:
        place += f"{'&' if '?' in place else '?'}connect_timeout={CONNECT_SECONDS}"
    forms = {form for secret in secrets if secret for form in (secret, unquote(secret), url_quote(unquote(secret), ""))}
    url = f"postgresql://{login}{'@' if login else ''}{place}"
    return url, f"postgresql://{place.partition('?')[0]}", sorted(forms, key=len, reverse=True)


def _first_line(error: Exception) -> str:
    line = str(error).strip().partition("\n")[0]
    return re.sub(r"^[A-Z_]+: (\[libpq\] )?", "", line).rstrip(". ")
