"""Fetching and hashing files, and deciding which of those that the lake has are due to be read again."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from pdflake.engine import pipeline
from pdflake.errors import DocumentError
from pdflake.executors.batch import Attached, Item
from pdflake.lake.catalog import Record
from pdflake.ocr.engines import can_meet
from pdflake.settings import Settings
from pdflake.sources.discover import fetch
from pdflake.sources.source import Source

FETCHES_AT_ONCE = 16


def identify(sources: Iterable[Source], work_dir: Path, settings: Settings) -> Iterator[Item]:
    """Each source fetched and hashed, in order. One that cannot be has its `error`."""

    def one(source: Source) -> Item:
        item = Item(source)
        try:
            if isinstance(source, Attached) and source.error:
                raise source.error
            item.path = fetch(source, work_dir / "downloads", settings)
            pipeline.check_size(item.path, settings)
            with item.path.open("rb") as file:
                item.doc_id, item.size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
        except DocumentError as error:
            item.error, item.needs = str(error), error.needs
        except OSError as error:
            item.error, item.needs = f"the file cannot be read: {error.strerror}", "retry"
        return item

    stream = iter(sources)
    with ThreadPoolExecutor(FETCHES_AT_ONCE) as threads:
        while group := list(islice(stream, 4 * FETCHES_AT_ONCE)):
            yield from threads.map(one, group)


def is_due(record: Record, settings: Settings) -> bool:
    """Whether a document in the lake should be read again, though its bytes are the same."""
    if settings.reprocess or (settings.retry_failed and record["status"] in ("failed", "quarantined")):
        return True
    met = {"retry": True, "password": bool(settings.password_file), "permission": not settings.respect_permissions}
    needs = record["needs"].split(",") if record["needs"] else []
    return any(met[need] if need in met else can_meet(need, settings) for need in needs)
