"""A batch as bytes, for a machine that shares no disk with the run."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import pdflake
from pdflake.core.errors import PdflakeError
from pdflake.runs.executors.batch import Batch, Item

PREFIX = "pdflake-batch-"


class PackedBatch:
    """Not a dataclass, so that neither Prefect nor Dask looks inside it, or prints what it holds."""

    def __init__(self, batch: Batch) -> None:
        files = [path for path in batch.folder.rglob("*") if path.is_file()]
        self.version = pdflake.__version__
        self.files = {str(path.relative_to(batch.folder)): path.read_bytes() for path in files}
        self.pdfs: dict[int, bytes] = {}  # by position in the batch
        self.passwords: list[str] = []

    def unpack(self, folder: Path) -> Batch:
        (folder / "staged").mkdir(parents=True, exist_ok=True)
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return Batch(folder)


def pack(batch: Batch) -> PackedBatch:
    with batch.editing() as state:
        pdfs = {index: _read(item) for index, item in enumerate(state.items) if item.live}
    packed = PackedBatch(batch)
    packed.pdfs, packed.passwords = pdfs, state.settings.passwords()
    return packed


@contextlib.contextmanager
def opened(packed: PackedBatch, cores: int) -> Iterator[Batch]:
    """The batch in a private folder of this machine, with its paths pointing there."""
    if packed.version != pdflake.__version__:
        raise PdflakeError(f"the run has pdflake {packed.version}, but a Dask worker has {pdflake.__version__}")
    _sweep()
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name, FileLock(Path(name) / "lock"):
        root = Path(name)
        batch = packed.unpack(root / "batch")
        with batch.editing() as state:
            for index, data in packed.pdfs.items():
                item = state.items[index]
                assert item.path
                item.path = root / str(index) / item.path.name
                item.path.parent.mkdir()
                item.path.write_bytes(data)
            here: dict[str, Any] = {"work_dir": None}
            if state.settings.password_file:
                here["password_file"] = root / "passwords"
                here["password_file"].write_text("\n".join(packed.passwords), encoding="utf-8")
            if "workers" not in state.settings.model_fields_set:
                here["workers"] = cores
            state.settings, state.work_dir = state.settings.model_copy(update=here), root / "work"
        yield batch


def take_back(packed: PackedBatch, batch: Batch) -> None:
    """Put the cluster's work in the batch's folder, with this machine's paths again."""
    before = batch.state()
    with packed.unpack(batch.folder).editing() as state:
        state.settings, state.work_dir = before.settings, before.work_dir
        for item, earlier in zip(state.items, before.items, strict=False):
            item.path = earlier.path


def _read(item: Item) -> bytes:
    assert item.path
    try:
        data = item.path.read_bytes()
    except OSError as error:
        item.error, item.needs = f"the file cannot be read: {error.strerror}", "retry"
        return b""
    if hashlib.sha256(data).hexdigest() != item.doc_id:
        item.error, item.needs = "the file changed while it was being read", "retry"
    return data


def _sweep() -> None:
    """Remove what killed workers left: a folder that has its batch, but whose lock nobody holds."""
    for batch in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/batch"):
        with contextlib.suppress(Timeout, OSError):
            if batch.stat().st_uid == os.getuid():
                with FileLock(batch.parent / "lock", timeout=0):
                    shutil.rmtree(batch.parent)
