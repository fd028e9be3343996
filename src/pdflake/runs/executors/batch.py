"""A batch on disk. Tasks pass only its folder, because Prefect walks and stores whatever a task is given."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.core.types import Document
from pdflake.lake.rows import storable
from pdflake.runs.executors.scratch import load, save
from pdflake.sources.source import Source


@dataclass(slots=True)
class Attached(Source):
    """A file unpacked from another. Its `uri` is a scratch file, and its `stamp` is the parent's doc_id."""

    place: str = ""
    error: DocumentError | None = None

    @property
    def key(self) -> str:
        return self.place


@dataclass
class Item:
    """One file on its way through the stages."""

    source: Source
    path: Path | None = None
    doc_id: str | None = None
    size: int | None = None
    is_copy: bool = False  # its bytes are in the lake, or earlier in this run, so it is not parsed
    error: str | None = None
    needs: str | None = None
    outage: str | None = None  # why its server did not give it, so that an earlier download stands in
    seconds: float = 0.0
    document: Document | None = None  # without its pages, which are in the batch's folder
    waiting: dict[int, str] = field(default_factory=dict)  # the route of each page that is not laid out yet
    passed_over: list[str] = field(default_factory=list)  # the extension of each attachment that is not read

    @property
    def live(self) -> bool:
        return not (self.is_copy or self.error)

    def names(self) -> dict[str, str | None]:
        """The columns of `documents` that say which file this is."""
        source = self.source
        return {
            "doc_id": self.doc_id,
            "source": source.key,
            "file_name": storable(source.name),
            "stamp": source.stamp,
            "parent_id": source.stamp if isinstance(source, Attached) else None,
            "manifest": source.manifest,
        }


@dataclass
class State:
    run_id: str
    settings: Settings
    work_dir: Path  # outlives the run, for caches
    items: list[Item]

    def live(self) -> list[Item]:
        return [item for item in self.items if item.live]


@dataclass(frozen=True)
class Batch:
    folder: Path

    @classmethod
    def create(cls, folder: Path, state: State) -> "Batch":
        (folder / "staged").mkdir(parents=True)
        save(folder / "state", state)
        return cls(folder)

    def state(self) -> State:
        return load(self.folder / "state")

    @contextlib.contextmanager
    def editing(self) -> Iterator[State]:
        state = self.state()
        yield state
        save(self.folder / "state", state)

    def scratch(self, item: Item) -> Path:
        """The prefix of the files that hold this item's pages between stages."""
        return self.folder / str(item.doc_id)

    def stage(self, tables: Mapping[str, pa.Table]) -> None:
        """Set what `publish` will commit, by table name."""
        for name, table in tables.items():
            save(self.folder / "staged" / name, table)

    def staged(self) -> dict[str, pa.Table]:
        return {path.name: load(path) for path in (self.folder / "staged").iterdir()}
