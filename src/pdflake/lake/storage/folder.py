"""A lake in a local folder."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pyarrow.fs import LocalFileSystem

from pdflake.core.errors import PdflakeError, TransientError
from pdflake.lake.storage import PRIVATE, Entry, Step
from pdflake.lake.storage.journal import Journal, write_durably


class Folder:
    def __init__(self, url: str) -> None:
        self.url = url
        self._root = Path(url)
        self._private = self._root / PRIVATE
        self._journal = Journal(self._root, self._private)
        self.work_dir = self._private / "work"

    def listing(self, folder: str) -> dict[str, Entry]:
        files = (found for found in self._entries(folder) if found.is_file())
        return {f"{folder}/{file.name}": entry for file in files if (entry := _entry(file))}

    def entry(self, path: str) -> Entry | None:
        return _entry(self._root / path)

    def folders(self, folder: str = "") -> list[str]:
        return [f"{folder}/{entry.name}".lstrip("/") for entry in self._entries(folder) if entry.is_dir()]

    def get(self, path: str) -> bytes | None:
        try:
            return (self._root / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def put(self, path: str, data: bytes) -> None:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        write_durably(self._root / path, data)

    def for_arrow(self, paths: Iterable[str]) -> tuple[list[str], Any]:
        root = self._root.absolute()
        return [f"{root}/{path}" for path in paths], LocalFileSystem()

    @contextlib.contextmanager
    def locked(self, wait: float) -> Iterator[None]:
        lock = FileLock(self._private / "lock", thread_local=False)
        try:
            self._private.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=wait)
        except Timeout:
            message = f"{self.url}: another pdflake run is writing to this lake; try again when it ends"
            raise TransientError(message) from None
        except OSError as error:
            raise PdflakeError(f"{self.url}: the lake cannot be written: {error.strerror}") from None
        try:
            self._journal.replay()
            yield
        finally:
            lock.release()

    def is_locked(self) -> bool:
        try:
            with FileLock(self._private / "lock", timeout=0):
                return False
        except OSError:  # Timeout is one. With no right to the lock, a run is not known to have died
            return True

    def pending(self) -> bool:
        return self._journal.pending

    def recover(self) -> None:
        self._journal.replay()

    def commit(self, steps: list[Step]) -> None:
        self._journal.commit(steps)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(f"{self._root}/{folder}"))
        except (FileNotFoundError, NotADirectoryError):
            return []


def _entry(file: Path | os.DirEntry[str]) -> Entry | None:
    try:
        stat = file.stat()
    except FileNotFoundError:
        return None
    return Entry(stat.st_size, f"{stat.st_size}:{stat.st_mtime_ns}")
