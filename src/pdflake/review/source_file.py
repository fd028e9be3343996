"""What review needs from a document's own file: pictures, words, and the table in a box. A killable worker opens it."""

import hashlib
import io
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pdflake.errors import DocumentError
from pdflake.executors.pool import Pool
from pdflake.model import Box, Table, Word
from pdflake.settings import Settings
from pdflake.sources.discover import fetch
from pdflake.sources.source import Source

T = TypeVar("T")

DRAW_SECONDS, READ_SECONDS = 30, 300
# Small print stays sharp when a reviewer zooms in on a table. A poster gets less, so that a browser can open it.
DPI, MAX_PIXELS = 160, 12_000_000


class SourceFile:
    """`names` are the document's rows of `documents`. The first that still has its bytes is used."""

    def __init__(self, pool: Pool, names: Sequence[dict[str, Any]], downloads: Path, settings: Settings) -> None:
        self._pool, self._names, self._downloads, self._settings = pool, names, downloads, settings
        self._path: Path | None = None

    def picture(self, page: int) -> bytes:
        """A PNG. Raises `DocumentError`."""
        return self._call(_picture, DRAW_SECONDS, page)

    def words(self, page: int) -> list[Word]:
        """Those of the text layer; none if the file has gone."""
        try:
            return self._call(_words, DRAW_SECONDS, page)
        except DocumentError:
            return []

    def table(self, page: int, box: Box) -> tuple[Table | None, list[Word]]:
        """Raises `DocumentError`."""
        return self._call(_table, READ_SECONDS, page, box)

    def _call(self, function: Callable[..., T], seconds: float, *args: Any) -> T:
        self._path = path = self._path or self._locate()
        return self._pool.submit(lambda worker: worker.call(function, (path, self._settings, *args), seconds)).result()

    def _locate(self) -> Path:
        cause = ""
        for name in self._names:
            if name["parent_id"]:
                cause = f"{name['source']} is inside another file"
                continue
            try:
                path = fetch(Source(name["source"], name["file_name"]), self._downloads, self._settings)
                stat = path.stat()
                if _doc_id(path, stat.st_size, stat.st_mtime_ns) == name["doc_id"]:
                    return path
                cause = f"{name['source']} has changed since it was read"
            except (DocumentError, OSError) as error:
                cause = name["source"] + (f": {error}" if "://" in name["source"] else " has moved or is gone")
        raise DocumentError(cause)


@lru_cache(maxsize=256)
def _doc_id(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _picture(path: Path, settings: Settings, number: int) -> bytes:
    from PIL import Image

    from pdflake.engine.limits import open_pdf
    from pdflake.pdf.render import render

    with open_pdf(path, settings) as pdf:
        pixels, _ = render(pdf, number, DPI, MAX_PIXELS, color=True)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _words(path: Path, settings: Settings, number: int) -> list[Word]:
    from pdflake.engine.boxed import text_layer_words
    from pdflake.engine.limits import open_pdf

    with open_pdf(path, settings) as pdf:
        return text_layer_words(pdf, number, settings)


def _table(path: Path, settings: Settings, number: int, box: Box) -> tuple[Table | None, list[Word]]:
    from pdflake.engine.boxed import table_in_box
    from pdflake.engine.limits import open_pdf

    with open_pdf(path, settings) as pdf:
        return table_in_box(pdf, number, box, settings)
