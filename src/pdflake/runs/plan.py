"""Fetching and hashing files, and the rules for what is read again."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from pdflake.core.errors import DocumentError, UnreachableError
from pdflake.core.settings import Settings
from pdflake.engine.version import engine_version
from pdflake.runs.executors.batch import Attached, Item
from pdflake.sources.discover import fetch
from pdflake.sources.source import Source

Record = Mapping[str, Any]

FETCHES_AT_ONCE = 16
# How the errors begin that are as much the engine's as the file's, so that another version may not meet them.
ENGINE_FAILURES = ("timed out", "the parser crashed", "the parser failed", "out of memory")
# What a file looks like while it is being copied over an older one.
HALF_COPIED = ("the file is empty", "the file is truncated", "the archive is damaged", "the image is damaged")


def identify(sources: Iterable[Source], work_dir: Path, settings: Settings) -> Iterator[Item]:
    """Each source fetched and hashed, in order. One that cannot be has its `error`."""
    stream = iter(sources)
    with ThreadPoolExecutor(FETCHES_AT_ONCE) as threads:
        while group := list(islice(stream, 4 * FETCHES_AT_ONCE)):
            yield from threads.map(lambda source: _identified(source, work_dir / "downloads", settings), group)


def is_due(record: Record, settings: Settings) -> bool:
    """Whether the run was asked to read this document again, or can now do better with it."""
    if settings.reprocess or (settings.retry_failed and record["status"] not in ("ok", "review")):
        return True
    if record["status"] == "failed" and record["engine_version"] != engine_version() and _blames_engine(record):
        return True
    return any(_can_meet(need, settings) for need in (record["needs"] or "").split(",") if need)


def is_passing_failure(error: str, needs: str | None, *, same_bytes: bool) -> bool:
    """Whether a failure says nothing against what an earlier run read from the same source."""
    return needs == "retry" or error.startswith(HALF_COPIED) or (same_bytes and needs != "permission")


def within_budget(sources: list[Source], settings: Settings) -> Iterator[list[Source]]:
    """The sources in groups, until `refresh_budget` is spent. Finish each group before asking for the next."""
    if settings.refresh_budget is None:
        yield sources
        return
    started, done, size = time.monotonic(), 0, settings.workers
    while group := sources[done : done + size]:
        yield group
        done, spent = done + len(group), time.monotonic() - started
        if spent >= settings.refresh_budget:
            return
        # At the pace so far a group takes half the time that is left, so that a slow one overruns it by little.
        affordable = int((settings.refresh_budget - spent) / 2 * done / spent)
        size = max(settings.workers, min(affordable, 2 * size))


def _identified(source: Source, downloads: Path, settings: Settings) -> Item:
    from pdflake.engine.pipeline import check_size

    item = Item(source)
    try:
        if isinstance(source, Attached) and source.error:
            raise source.error
        try:
            item.path = fetch(source, downloads, settings, fall_back=False)
        except UnreachableError as error:
            if not error.cached:
                raise
            item.path, item.outage = error.cached, str(error)
        check_size(item.path, settings)
        with item.path.open("rb") as file:
            item.doc_id, item.size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    except DocumentError as error:
        item.error, item.needs = str(error), error.needs
    except OSError as error:
        item.error, item.needs = f"the file cannot be read: {error.strerror}", "retry"
    return item


def _blames_engine(record: Record) -> bool:
    """Releases that stored no engine_version could not open a name that is not UTF-8, an archive or an image."""
    was_unknown = "\\x" in record["source"] or record["error"] == "the file is not a PDF"
    return (record["engine_version"] is None and was_unknown) or (record["error"] or "").startswith(ENGINE_FAILURES)


def _can_meet(need: str, settings: Settings) -> bool:
    met = {"retry": True, "password": bool(settings.password_file), "permission": not settings.respect_permissions}
    if need in met:
        return met[need]
    from pdflake.engine.page.ocr.engines import can_meet

    return can_meet(need, settings)
