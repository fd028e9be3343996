"""Opening and reading a lake."""

import contextlib
import json
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from pdflake.errors import PdflakeError, TransientError, UsageError
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import PRIVATE, Entry, Storage
from pdflake.lake.storage.folder import Folder
from pdflake.sources.s3 import is_s3

FORMAT_VERSION = 1
FORMAT_FILE = f"{PRIVATE}/format.json"
# A part with no rows, so that a table always has its schema. It sorts before every other part.
SCHEMA_PART = "part-0-schema.parquet"
# A reader that meets a commit in progress looks again this often, for this long. A commit takes seconds at most.
GLANCE_SECONDS, PATIENCE_SECONDS = 0.2, 30


class Lake:
    """A lake's place. Use `Lake.open` to read one, and `lake.writing.writing` to change one."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.storage = _storage(url)

    @classmethod
    def open(cls, url: str) -> "Lake":
        """An existing lake, with any commit that a crash cut short finished first."""
        lake = cls(url)
        if not lake.format():
            raise UsageError(f"{url}: there is no lake here; pdflake ingest makes one")
        if lake.storage.pending():
            # A writer that holds the lock is finishing the commit itself.
            with contextlib.suppress(TransientError), lake.storage.locked(1):
                pass
        return lake

    @property
    def work_dir(self) -> Path:
        """A local folder for batches in progress and for caches, unless the settings name another."""
        return self.storage.work_dir

    def format(self) -> dict[str, Any]:
        """What the lake says about itself; nothing, where there is no lake yet."""
        found = json.loads(self.storage.get(FORMAT_FILE) or "{}")
        if (version := found.get("format_version", 0)) > FORMAT_VERSION:
            raise PdflakeError(f"{self.url}: the lake has format {version}, newer than this pdflake reads; upgrade it")
        return found

    def tables(self) -> list[str]:
        """The published tables, harvests included."""
        return sorted(folder for folder in self.storage.folders() if self.entries(folder))

    def parts(self, table: str) -> list[str]:
        """The table's files, as paths under the lake."""
        return sorted(self.entries(table))

    def entries(self, table: str) -> dict[str, Entry]:
        return {path: entry for path, entry in self.storage.listing(table).items() if path.endswith(".parquet")}

    def snapshot(self) -> dict[str, dict[str, Entry]]:
        """Each published table's parts as they stood between two commits."""
        deadline, earlier = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            now = {folder: parts for folder in sorted(self.storage.folders()) if (parts := self.entries(folder))}
            if now == earlier:
                return now
            earlier = None if self.storage.pending() else now
            if earlier is None:
                time.sleep(GLANCE_SECONDS)
        raise TransientError(f"{self.url}: a commit to this lake has not finished; try again")

    def dataset(self, table: str, parts: Sequence[str] | None = None) -> ds.Dataset:
        """The table, or some of its parts, for a scan by Arrow or DuckDB."""
        return self._dataset(self.parts(table) if parts is None else parts, SCHEMAS.get(table))

    def read(self, table: str, columns: Sequence[str] | None = None, **where: Collection[str]) -> pa.Table:
        """Rows of a table, as in `read("pages", ["text"], doc_id=ids)`."""
        wanted = pc.scalar(True)
        for column, values in where.items():
            wanted &= pc.field(column).isin(pa.array(list(values), pa.string()))
        while True:
            entries = self.entries(table)
            try:
                return self.dataset(table, sorted(entries)).to_table(list(columns) if columns else None, filter=wanted)
            except (OSError, pa.ArrowInvalid):
                if self.entries(table) == entries:  # otherwise a writer replaced a part during the scan
                    raise

    def read_part(self, part: str) -> pa.Table:
        """One part with the columns that it was written with, even those that only a later release knows."""
        return self._dataset([part], None).to_table()

    def stored_schema(self, part: str) -> pa.Schema:
        return self._dataset([part], None).schema

    def put_file(self, path: str, data: bytes) -> str:
        """Store a file that is no table, such as a report, outside the journal. Gives its path or URL."""
        self.storage.put(path, data)
        return f"{self.url.rstrip('/')}/{path}"

    def _dataset(self, parts: Sequence[str], schema: pa.Schema | None) -> ds.Dataset:
        paths, filesystem = self.storage.for_arrow(parts)
        return ds.dataset(paths, schema, "parquet", filesystem)


def _storage(url: str) -> Storage:
    if is_s3(url):
        from pdflake.lake.storage.s3 import Bucket

        return Bucket(url)
    if "://" in url:
        raise UsageError(f"a lake is a folder or an s3:// URL, and cannot be at a {url.partition('://')[0]}:// one")
    return Folder(url)
