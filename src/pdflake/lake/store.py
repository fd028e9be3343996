"""Opening and reading a lake."""

import contextlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from filelock import FileLock, Timeout

from pdflake.errors import PdflakeError, UsageError
from pdflake.lake.journal import Journal
from pdflake.lake.schemas import FORMAT_VERSION, SCHEMAS

PRIVATE = "_pdflake"


class Lake:
    """A lake's place. Use `Lake.open` to read one, and `lake.writing.writing` to change one."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.root = Path(url)
        self.private = self.root / PRIVATE
        self.format_file = self.private / "format.json"
        self.journal = Journal(self.root, self.private)

    @classmethod
    def open(cls, url: str) -> "Lake":
        """An existing lake, with any commit that a crash cut short finished first."""
        lake = cls(url)
        if not lake.format_file.exists():
            raise UsageError(f"{url}: there is no lake here; pdflake ingest makes one")
        lake.check_format()
        if lake.journal.pending:
            # A writer that holds the lock is finishing the commit itself.
            with contextlib.suppress(Timeout), lake.lock().acquire(timeout=1):
                lake.journal.replay()
        return lake

    @property
    def work_dir(self) -> Path:
        """A local folder for batches in progress and for caches, unless the settings name another."""
        return self.private / "work"

    def lock(self) -> FileLock:
        return FileLock(self.private / "lock", thread_local=False)

    def check_format(self) -> None:
        version = json.loads(self.format_file.read_text(encoding="utf-8"))["format_version"]
        if version > FORMAT_VERSION:
            raise PdflakeError(f"{self.url}: the lake has format {version}, newer than this pdflake reads; upgrade it")

    def tables(self) -> list[str]:
        """The published tables, harvests included."""
        return sorted(path.name for path in self.root.iterdir() if path.is_dir() and self.parts(path.name))

    def parts(self, table: str) -> list[str]:
        """The table's files, as paths under the lake."""
        return sorted(f"{table}/{path.name}" for path in (self.root / table).glob("*.parquet"))

    def dataset(self, table: str, parts: Sequence[str] | None = None) -> ds.Dataset:
        """The table, or some of its parts, for a scan by Arrow or DuckDB."""
        paths = [str(self.root / part) for part in (self.parts(table) if parts is None else parts)]
        return ds.dataset(paths, SCHEMAS.get(table), "parquet")

    def read(self, table: str, columns: Sequence[str] | None = None, **where: Collection[str]) -> pa.Table:
        """Rows of a table, as in `read("pages", ["text"], doc_id=ids)`."""
        wanted = pc.scalar(True)
        for column, values in where.items():
            wanted &= pc.field(column).isin(pa.array(list(values), pa.string()))
        return self.dataset(table).to_table(list(columns) if columns else None, filter=wanted)
