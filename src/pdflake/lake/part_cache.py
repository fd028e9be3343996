"""Reading the same tables again and again while the lake changes, at the cost of only the parts that did."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from pdflake.core.errors import TransientError
from pdflake.lake.lookup import Lookup
from pdflake.lake.parts.inventory import INVENTORY_FILE
from pdflake.lake.storage import Entry
from pdflake.lake.store import GLANCE_SECONDS, PATIENCE_SECONDS, Lake

T = TypeVar("T")
Digest = Callable[[pa.Table], pa.Table]

# Parts read at once, so that the wait for each object in S3 overlaps with the others'.
READERS = 8


class PartCache:
    """Safe in threads."""

    def __init__(self, lake: Lake) -> None:
        self.lake, self.lookup = lake, Lookup(lake)
        self._locks: dict[object, threading.Lock] = {}
        self._parts: dict[object, dict[tuple[str, Entry], pa.Table]] = {}
        self._wholes: dict[object, pa.Table] = {}

    def read(self, table: str, columns: Sequence[str] | None = None, digest: Digest | None = None) -> pa.Table:
        """Some columns of a table, or what `digest` makes of them part by part. Unchanged, it is the same object."""

        def load(*parts: str) -> pa.Table:
            rows = self.lake.dataset(table, parts).to_table(columns and list(columns), use_threads=False)
            return digest(rows) if digest else rows

        def refreshed(entries: dict[str, Entry]) -> pa.Table:
            wanted, known = sorted(entries.items()), self._parts.get(key)
            if known is None or list(known) != wanted:
                missing = [entry for entry in wanted if entry not in (known or ())]
                with ThreadPoolExecutor(READERS) as threads:
                    loaded = (known or {}) | dict(zip(missing, threads.map(load, dict(missing)), strict=True))
                self._parts[key] = {entry: loaded[entry] for entry in wanted}
                self._wholes[key] = pa.concat_tables([load(), *self._parts[key].values()]).combine_chunks()
            return self._wholes[key]

        key = table, columns and tuple(columns), digest
        with self._locks.setdefault(key, threading.Lock()):
            return self.lake.scan(table, refreshed)

    def between_commits(self, read: Callable[[], T]) -> T:
        """What `read` gives when no commit moves the lake under it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            before = self.version()
            try:
                answer = read()
            except Exception:
                if self._is_still(before):
                    raise
            else:
                if self._is_still(before):
                    return answer
            time.sleep(GLANCE_SECONDS)
            Lake.open(self.lake.url)  # finishes the commit, if its writer has died
        raise TransientError(f"{self.lake.url}: a commit to this lake has not finished; try again")

    def version(self) -> object:
        """Every commit ends by writing the record of parts. Format 1 has none, and each of its runs' changes `runs`."""
        return self.lake.storage.entry(INVENTORY_FILE) or [self.lake.entries(table) for table in ("runs", "documents")]

    def _is_still(self, before: object) -> bool:
        return not self.lake.storage.pending() and self.version() == before
