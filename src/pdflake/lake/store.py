"""Opening and reading a lake."""

import contextlib
import re
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.s3 import is_s3
from pdflake.lake.parts.format import read_format
from pdflake.lake.parts.inventory import REPAIR_FILE, DamagedLakeError, Inventory, Part, damage, read_inventory
from pdflake.lake.schemas import QUARANTINE, RECIPE_SUFFIX, REFUSED_NAMES, SCHEMAS, TABLES, is_recipe_schema
from pdflake.lake.storage import PRIVATE, Entry, Storage
from pdflake.lake.storage.folder import Folder

T = TypeVar("T")

# How the name begins of the part with no rows, which gives an empty table its schema. It sorts before every other part.
SCHEMA_PART = "part-0-schema"
PART_NAME = re.compile(r"/part-(0-schema|(0-schema-)?[0-9a-f]{32})\.parquet$")
# A reader that meets a commit in progress looks again this often, for this long. A commit takes seconds at most.
GLANCE_SECONDS, PATIENCE_SECONDS = 0.2, 30


class Snapshot(NamedTuple):
    """The lake as it stood between two commits."""

    tables: dict[str, dict[str, Entry]]  # those in quarantine too
    inventory: Inventory  # empty in format 1


class Lake:
    """A lake's place. Use `Lake.open` to read one, and `lake.transactions.writing` to change one."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.storage = _storage(url)
        self._is_held = False

    @classmethod
    def open(cls, url: str) -> "Lake":
        """An existing lake, with any commit that a crash cut short finished first."""
        lake = cls(url)
        if not lake.format():
            raise UsageError(f"{url}: there is no lake here; pdflake ingest makes one")
        if lake.storage.pending():
            lake._finish_commit()
        return lake

    @contextlib.contextmanager
    def held(self, wait: float) -> Iterator[None]:
        """Be the one writer. Raises `TransientError` after `wait` seconds."""
        with self.storage.locked(wait):
            self._is_held = True
            try:
                yield
            finally:
                self._is_held = False

    @property
    def work_dir(self) -> Path:
        """A local folder for batches in progress and for caches, unless the settings name another."""
        return self.storage.work_dir

    def format(self) -> dict[str, Any]:
        """What the lake says about itself; nothing, where there is no lake yet."""
        return read_format(self.storage)

    def tables(self) -> list[str]:
        """The published tables, harvests included."""
        return sorted(table for table in self._all_entries() if "/" not in table)

    def parts(self, table: str) -> list[str]:
        """The table's files, as paths under the lake."""
        return sorted(self.entries(table))

    def entries(self, table: str) -> dict[str, Entry]:
        """The table's files between two commits. During one, a part may be gone and its successor not yet there."""
        deadline, found = time.monotonic() + PATIENCE_SECONDS, self._entries(table)
        while not self._is_held:
            if self.storage.pending():
                self._refuse_after(deadline)
                time.sleep(GLANCE_SECONDS)
                if self.storage.pending() and not self.storage.is_locked():
                    self._finish_commit()
                found = self._entries(table)
            elif found == (found := self._entries(table)):
                break
        return found

    def scan(self, table: str, read: Callable[[dict[str, Entry]], T]) -> T:
        """What `read` makes of the table's files. It is called again if a commit takes one of them away."""
        while True:
            entries = self.entries(table)
            try:
                return read(entries)
            except (OSError, pa.ArrowInvalid, DamagedLakeError):
                if self.entries(table) == entries:
                    for part in entries:
                        self.read_part(part)  # names the file at fault
                    raise

    def files(self) -> dict[str, Entry]:
        """Every part of every table, by path. A folder that is not pdflake's is left out."""
        names = {*self.storage.folders(), *self.storage.folders(QUARANTINE)} - {QUARANTINE, PRIVATE}
        folders = {folder: self._files_in(folder) for folder in sorted(names)}
        ours = [found for folder, found in folders.items() if folder in SCHEMAS or any(map(PART_NAME.search, found))]
        return {path: entry for found in ours for path, entry in found.items()}

    def check(self) -> Snapshot:
        """Compare the names and sizes of the files with the record, and raise `DamagedLakeError`. It takes no lock."""
        deadline, earlier, inventory = time.monotonic() + PATIENCE_SECONDS, None, None
        while (now := self._all_entries()) != earlier:
            self._refuse_after(deadline)
            if self.storage.pending():
                earlier = None
                time.sleep(GLANCE_SECONDS)
            else:
                has_record = self.format().get("format_version", 1) > 1
                earlier, inventory = now, read_inventory(self.storage) if has_record else None
        if inventory is not None:
            self.refuse_damage(inventory, {path: entry for parts in now.values() for path, entry in parts.items()})
        return Snapshot(now, inventory or {})

    def refuse_damage(self, inventory: Inventory, files: dict[str, Entry]) -> None:
        causes = damage(inventory, files)
        if self.storage.entry(REPAIR_FILE):
            causes[REPAIR_FILE] = "is from a repair that did not finish"
        if causes:
            raise DamagedLakeError(self.url, causes)

    def dataset(self, table: str, parts: Sequence[str] | None = None) -> ds.Dataset:
        """The table, or some of its parts, for a scan by Arrow or DuckDB."""
        parts = self.parts(table) if parts is None else parts
        schema = SCHEMAS.get(table) or (self.stored_schema(parts[0]) if parts else pa.schema([]))
        paths, filesystem = self.storage.for_arrow(part for part in parts if not is_schema_part(part))
        return ds.FileSystemDataset.from_paths(paths, schema, ds.ParquetFileFormat(), filesystem)

    def read(self, table: str, columns: Sequence[str] | None = None, **where: Collection[str]) -> pa.Table:
        """Rows of a table, as in `read("pages", ["text"], doc_id=ids)`."""
        wanted = pc.scalar(True)
        for column, values in where.items():
            wanted &= pc.field(column).isin(pa.array(list(values), pa.string()))
        chosen = list(columns) if columns else None
        return self.scan(table, lambda parts: self.dataset(table, sorted(parts)).to_table(chosen, filter=wanted))

    def read_part(self, part: str, recorded: Part | None = None) -> pa.Table:
        """One part with the columns that it was written with. Raises `DamagedLakeError`."""
        return self.parse_part(part, self.storage.get(part), recorded)

    def parse_part(self, part: str, data: bytes | None, recorded: Part | None = None) -> pa.Table:
        if data is None or (recorded and not recorded.matches(data)):
            raise DamagedLakeError(self.url, {part: "is missing" if data is None else "is not as it was written"})
        try:
            return pq.ParquetFile(pa.BufferReader(data)).read()
        except (OSError, ValueError):
            raise DamagedLakeError(self.url, {part: "cannot be read"}) from None

    def stored_schema(self, part: str) -> pa.Schema:
        (path,), filesystem = self.storage.for_arrow([part])
        try:
            with filesystem.open_input_file(path) as file:
                return pq.read_schema(file)
        except (OSError, ValueError):
            return self.read_part(part).schema  # which names the file

    def put_file(self, path: str, data: bytes) -> str:
        """Store a file that is no table, such as a report, outside the journal. Gives its path or URL."""
        self.storage.put(path, data)
        return f"{self.url.rstrip('/')}/{path}"

    @cached_property
    def _given_tables(self) -> set[str]:
        """The lake's own tables as of its last upgrade. If another has happened since, reading is only slower."""
        return set(self.format().get("columns", ()))

    def _finish_commit(self) -> None:
        """Taking the lock does it. A writer that holds the lock is finishing the commit itself."""
        with contextlib.suppress(TransientError), self.storage.locked(1):
            pass

    def _refuse_after(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise TransientError(f"{self.url}: a commit to this lake has not finished; try again")

    def _entries(self, table: str) -> dict[str, Entry]:
        """Until a writer has moved them, a recipe's parts may lie in the folder of a table that has taken its name."""
        found, name = self._files_in(table), table.removesuffix(RECIPE_SUFFIX)
        if name not in TABLES or name in REFUSED_NAMES or name in self._given_tables:
            return found
        shared = self._files_in(name)
        of_recipe = {path: entry for path, entry in shared.items() if is_recipe_schema(self.stored_schema(path))}
        return found | of_recipe if name != table else {path: found[path] for path in found.keys() - of_recipe}

    def _files_in(self, folder: str) -> dict[str, Entry]:
        return {path: entry for path, entry in self.storage.listing(folder).items() if path.endswith(".parquet")}

    def _all_entries(self) -> dict[str, dict[str, Entry]]:
        tables: dict[str, dict[str, Entry]] = {}
        for path, entry in self.files().items():
            tables.setdefault(path.rpartition("/")[0], {})[path] = entry
        for name in tables.keys() & (TABLES.keys() - REFUSED_NAMES - self._given_tables):
            tables |= {table: self._entries(table) for table in (name, name + RECIPE_SUFFIX)}
        return {table: parts for table, parts in tables.items() if parts}


def is_schema_part(part: str) -> bool:
    return part.rpartition("/")[2].startswith(SCHEMA_PART)


def _storage(url: str) -> Storage:
    if is_s3(url):
        from pdflake.lake.storage.s3 import Bucket

        return Bucket(url)
    if "://" in url:
        raise UsageError(f"a lake is a folder or an s3:// URL, and cannot be at a {url.partition('://')[0]}:// one")
    return Folder(url)
