"""Inspecting one file, or surveying many, in workers that a bad file may kill."""

import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pdflake.core.errors import DocumentError, PdflakeError
from pdflake.core.settings import Settings
from pdflake.runs.executors.pool import Worker, shared_pool
from pdflake.runs.inspection import calls
from pdflake.runs.inspection.estimate import run_seconds
from pdflake.sources.discover import fetch
from pdflake.sources.objects import discard
from pdflake.sources.source import Source

# With no --timeout. The first is enough for OCR of the page that is drawn; a long file gets more by its size.
BASE_SECONDS, SECONDS_A_BYTE = 300, 2e-5
SURVEY_SECONDS = 60


def inspect_file(source: Source, request: calls.Request, revision: int | None, settings: Settings) -> dict[str, Any]:
    def job(worker: Worker) -> dict[str, Any]:
        path = fetch(source, Path(scratch), settings)
        seconds = settings.timeout or BASE_SECONDS + path.stat().st_size * SECONDS_A_BYTE
        if revision is not None:
            whole, path = path, Path(scratch, "revision.pdf")
            worker.call(calls.extract_revision, (whole, revision, path, settings), seconds)
        return worker.call(calls.read_views, (path, request, settings), seconds)

    with tempfile.TemporaryDirectory(prefix="pdflake-") as scratch, shared_pool(settings, owner=True) as pool:
        try:
            found = pool.submit(job).result()
        except PdflakeError as error:
            error.args = (f"{source.key}: {error}",)
            raise
    return {"file": source.key, **({} if revision is None else {"revision": revision}), **found}


def survey(sources: list[Source], settings: Settings, advance: Callable[[int, int], None]) -> dict[str, Any]:
    files = []
    with tempfile.TemporaryDirectory(prefix="pdflake-") as scratch, shared_pool(settings, owner=True) as pool:
        for future in [pool.submit(partial(_sample, source, Path(scratch), settings)) for source in sources]:
            files.append(future.result())
            advance(len(files), len(sources))
    read = [file for file in files if not file["error"]]
    kinds, routes = Counter[str](), Counter[str]()
    for page in (page for file in read for page in file["pages"]):
        kinds[page["kind"]] += page["stands_for"]
        routes[page["route"]] += page["stands_for"]
    return {
        "file_count": len(files),
        "failed": len(files) - len(read),
        "encrypted": sum(file["encrypted"] for file in read),
        "watermarked": sum(file["watermarked"] for file in read),
        "page_count": sum(file["page_count"] for file in read),
        "sampled_kinds": dict(Counter(page["kind"] for file in read for page in file["pages"]).most_common()),
        "estimated_kinds": dict(kinds.most_common()),
        "estimated_routes": dict(routes.most_common()),
        "estimated_seconds": round(run_seconds(sum(file["estimated_seconds"] for file in read), settings)),
        "workers": settings.workers,
        "files": files,
    }


def _sample(source: Source, scratch: Path, settings: Settings, worker: Worker) -> dict[str, Any]:
    try:
        path = fetch(source, scratch, settings)
        found = worker.call(calls.sample_file, (path, settings), settings.timeout or SURVEY_SECONDS)
    except DocumentError as error:
        return {"file": source.key, "error": str(error)}
    finally:
        discard(source, scratch)
    return {"file": source.key, "error": None, **found}
