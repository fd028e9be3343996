"""What a lake needs from the place that holds it. Paths are relative to the lake, with `/` between their parts."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

PRIVATE = "_pdflake"

# A path with the bytes that go there, or None to delete it.
Step = tuple[str, bytes | None]


class Entry(NamedTuple):
    size: int
    stamp: str  # changes when the file does


class Storage(Protocol):
    url: str
    work_dir: Path

    def listing(self, folder: str) -> dict[str, Entry]:
        """The files directly in a folder, by path."""

    def entry(self, path: str) -> Entry | None: ...

    def folders(self, folder: str = "") -> list[str]:
        """The paths of the folders directly in a folder."""

    def get(self, path: str) -> bytes | None: ...

    def put(self, path: str, data: bytes) -> None:
        """A reader sees the old file or the new one, never a piece."""

    def for_arrow(self, paths: Iterable[str]) -> tuple[list[str], Any]:
        """The paths as Arrow names them, and the filesystem to read them with."""

    def locked(self, wait: float) -> AbstractContextManager[None]:
        """Be the one writer, with the last commit finished. Raises `TransientError` after `wait` seconds."""

    def is_locked(self) -> bool:
        """Whether a live writer holds the lake."""

    def pending(self) -> bool:
        """Whether a commit has been made but not yet carried out to its end."""

    def recover(self) -> None:
        """Finish a commit that was cut short. The lock must be held."""

    def commit(self, steps: list[Step]) -> None:
        """Do the steps in order, and all or none. The lock must be held."""
