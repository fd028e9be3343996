"""What review needs from a document's own file: pictures, words, and the table in a box. A killable worker opens it."""

import hashlib
import io
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import pyarrow.compute as pc

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Table, Word
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import DOCUMENT_COLUMNS, name_order
from pdflake.runs.executors.pool import Pool
from pdflake.sources.discover import fetch, preferring_cache
from pdflake.sources.source import Source

T = TypeVar("T")
Row = dict[str, Any]

# One can draw pages while the other reads a box by OCR.
WORKERS = 2
DRAW_SECONDS, READ_SECONDS = 30, 300
# Small print stays sharp when a reviewer zooms in on a table. A poster gets less, so that a browser can open it.
DPI, MAX_PIXELS = 160, 12_000_000
# A reviewer splits row after row of the same few pages.
PAGES_OF_WORDS = 16


class SourceFiles:
    """Finds documents' files, and owns the worker that opens them."""

    def __init__(self, cache: PartCache, settings: Settings) -> None:
        self._cache, self._settings = cache, settings
        self._downloads = (settings.work_dir or cache.lake.work_dir) / "downloads"
        self._pool = Pool(WORKERS, settings.limits.memory_mb)
        self._scratch = tempfile.TemporaryDirectory(prefix="pdflake-dashboard-")
        self._unpacking = threading.RLock()
        self.words = lru_cache(PAGES_OF_WORDS)(self._words)

    def warm_up(self) -> None:
        """Start a worker now, so that the first picture does not wait for its imports."""
        self._pool.submit(lambda worker: worker.call(_import_drawing, (), DRAW_SECONDS))

    def close(self) -> None:
        self._pool.close()
        self._scratch.cleanup()

    def call(self, function: Callable[..., T], seconds: float, doc_id: str, *args: Any) -> T:
        """`function(path, settings, *args)` in a worker. Raises `DocumentError`."""
        return self._in_worker(function, (self._locate(doc_id), self._settings, *args), seconds)

    def _words(self, doc_id: str, page: int, is_unsound: bool) -> list[Word]:
        if is_unsound:
            return self.call(_table, READ_SECONDS, doc_id, page, Box(0, 0, 0, 0))[1]
        return self.call(_words, DRAW_SECONDS, doc_id, page)

    def _in_worker(self, function: Callable[..., T], args: tuple[Any, ...], seconds: float) -> T:
        return self._pool.submit(lambda worker: worker.call(function, args, seconds)).result()

    def _locate(self, doc_id: str) -> Path:
        """By the first of the document's names that still has its bytes."""
        cause = "the file that held it is no longer in the lake"
        documents = self._cache.between_commits(lambda: self._cache.read("documents", DOCUMENT_COLUMNS))
        for name in sorted(documents.filter(pc.field("doc_id") == doc_id).to_pylist(), key=name_order):
            source = name["source"]
            try:
                for path in self._members(name["parent_id"]) if name["parent_id"] else [self._fetch(name)]:
                    stat = path.stat()
                    if _doc_id(path, stat.st_size, stat.st_mtime_ns) == doc_id:
                        return path
                cause = f"{source} has changed since it was read"
            except (DocumentError, OSError) as error:
                cause = (
                    f"{source}: {error}" if "://" in source or name["parent_id"] else f"{source} has moved or is gone"
                )
        raise DocumentError(cause)

    def _fetch(self, name: Row) -> Path:
        return fetch(Source(name["source"], name["file_name"]), self._downloads, preferring_cache(self._settings))

    def _members(self, parent_id: str) -> list[Path]:
        folder = Path(self._scratch.name, parent_id)
        with self._unpacking:
            if not folder.exists():
                self._in_worker(_unpack, (self._locate(parent_id), folder, self._settings), READ_SECONDS)
        return list(folder.iterdir())


@dataclass(frozen=True)
class SourceFile:
    files: SourceFiles
    doc_id: str
    unsound: frozenset[int] = frozenset()  # the pages whose words take seconds: OCR, or the repair of a font

    def picture(self, page: int) -> bytes:
        """A PNG. Raises `DocumentError`."""
        return self.files.call(_picture, DRAW_SECONDS, self.doc_id, page)

    def words(self, page: int) -> list[Word]:
        """As a run reads them; none if the file has gone."""
        try:
            return self.files.words(self.doc_id, page, page in self.unsound)
        except DocumentError:
            return []

    def table(self, page: int, box: Box) -> Table | None:
        """Raises `DocumentError`."""
        return self.files.call(_table, READ_SECONDS, self.doc_id, page, box)[0]


@lru_cache(maxsize=256)
def _doc_id(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _unpack(path: Path, folder: Path, settings: Settings) -> None:
    from pdflake.runs.ingest.in_worker import unpack
    from pdflake.sources.containers.budget import Budget

    unpack(path, folder, Budget(settings.limits, path.stat().st_size), settings)


def _import_drawing() -> None:
    import pdflake.engine.limits
    import pdflake.engine.pdf.render  # noqa: F401


def _picture(path: Path, settings: Settings, number: int) -> bytes:
    from PIL import Image

    from pdflake.engine.limits import open_pdf
    from pdflake.engine.pdf.render import render

    with open_pdf(path, settings) as pdf:
        pixels, _ = render(pdf, number, DPI, MAX_PIXELS, color=True)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _words(path: Path, settings: Settings, number: int) -> list[Word]:
    from pdflake.engine.limits import open_pdf
    from pdflake.engine.selection import text_layer_words

    with open_pdf(path, settings) as pdf:
        return text_layer_words(pdf, number, settings)


def _table(path: Path, settings: Settings, number: int, box: Box) -> tuple[Table | None, list[Word]]:
    from pdflake.engine.limits import open_pdf
    from pdflake.engine.selection import table_in_box

    with open_pdf(path, settings) as pdf:
        return table_in_box(pdf, number, box, settings)
