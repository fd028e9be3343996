"""Pictures of pages, drawn in a killable worker from the source file."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pdflake.errors import DocumentError
from pdflake.executors.pool import Pool
from pdflake.settings import Settings
from pdflake.sources.discover import fetch
from pdflake.sources.source import Source

Row = dict[str, Any]
Labelled = tuple[str, tuple[float, ...]]

DRAW_SECONDS = 30


def picture(
    pool: Pool, names: Sequence[Row], page: int, blocks: list[Row], cells: list[Row], cache: Path, settings: Settings
) -> bytes:
    """A PNG, from the first of the document's `names` that still has its bytes. Raises `DocumentError`."""
    boxes = [_labelled(block, "kind") for block in blocks], [_labelled(cell, "role") for cell in cells]
    path = _locate(names, cache, settings)
    return pool.submit(lambda worker: worker.call(_draw, (path, page, *boxes, settings), DRAW_SECONDS)).result()


def _locate(names: Sequence[Row], cache: Path, settings: Settings) -> Path:
    cause = ""
    for name in names:
        try:
            path = fetch(Source(name["source"], name["file_name"]), cache, settings)
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == name["doc_id"]:
                    return path
            cause = f"{name['source']} has changed since it was read"
        except DocumentError as error:
            cause = f"{name['source']}: {error}"
        except OSError:
            inside = "!/" in name["source"]
            cause = f"{name['source']} " + ("is an attachment of another file" if inside else "has moved or is gone")
    raise DocumentError(cause)


def _labelled(row: Row, label: str) -> Labelled:
    return row[label], (row["x0"], row["y0"], row["x1"], row["y1"])


def _draw(path: Path, page: int, blocks: list[Labelled], cells: list[Labelled], settings: Settings) -> bytes:
    from pdflake.engine.pipeline import open_pdf
    from pdflake.inspection.picture import draw_page

    with open_pdf(path, settings) as pdf:
        return draw_page(pdf, page, blocks, cells)
