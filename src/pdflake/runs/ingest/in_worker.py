"""The half of each stage that runs in a worker. Pages pass between stages in files that start with `scratch`."""

import contextlib
from pathlib import Path
from typing import Any

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import CONTAINERS, file_type
from pdflake.core.imports import hiding
from pdflake.core.settings import Settings
from pdflake.core.types import Document, Font, Page
from pdflake.engine import pipeline
from pdflake.engine.page.watermarks.report import Findings
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.attachments import read_attached
from pdflake.engine.pdf.metadata import read_metadata
from pdflake.runs.executors.scratch import load, save
from pdflake.sources.containers import reading
from pdflake.sources.containers.budget import Budget, PastLimitError

# The file whose next slice is likely to come, left open with its page tree and fonts loaded.
_kept: dict[Path, Pdf] = {}


def triage(path: Path, doc_id: str, settings: Settings) -> Document:
    if file_type(path) in CONTAINERS:
        return reading.survey(path, doc_id, settings)
    with pipeline.open_pdf(path, settings) as pdf:
        return pipeline.triage(pdf, doc_id, settings)


def extract(path: Path, scratch: Path, numbers: range, settings: Settings) -> tuple[dict[int, str], dict[str, str]]:
    """Gives the routes of the pages that wait for more work, and the health of the broken fonts."""
    with contextlib.ExitStack() as closing:
        pdf = _kept.get(scratch) or pipeline.open_pdf(path, settings)
        closing.enter_context(pdf)
        _kept.clear()
        pages, broken = pipeline.extract_pages(pdf, numbers, settings)
        # Damage is reported only when it is first met, so a damaged file is opened afresh for each slice.
        damaged = any(finding.check == "damaged_part" for page in pages for finding in page.findings)
        if numbers[-1] < pdf.page_count and not damaged:
            _kept[scratch] = pdf
            closing.pop_all()
    waiting = {page.number: _put_page(scratch, page).route for page in pages if page.route in ("repair", "ocr")}
    save(scratch.with_suffix(f".from-{numbers[0]}"), [page for page in pages if page.number not in waiting])
    return dict(waiting), broken


def repair(
    path: Path, scratch: Path, numbers: list[int], fonts: list[Font], settings: Settings
) -> tuple[list[int], list[Font]]:
    """Gives the pages that still need OCR, and the fonts with their repairs."""
    with pipeline.open_pdf(path, settings) as pdf:
        pages, fonts = pipeline.repair_pages(pdf, [_get_page(scratch, n) for n in numbers], fonts, settings)
    return [page.number for page in pages if _put_page(scratch, page).route == "ocr"], fonts


def ocr(
    path: Path, scratch: Path, number: int, fonts: list[Font], settings: Settings, cache: Path | None = None
) -> None:
    with pipeline.open_pdf(path, settings) as pdf:
        _put_page(scratch, pipeline.ocr_page(pdf, _get_page(scratch, number), fonts, settings, cache))


def clean(
    scratch: Path, document: Document, waited: list[int], run_id: str, settings: Settings
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Gives the document's record, and its Arrow tables by name."""
    from pdflake.lake.rows import content_tables, document_record

    pages = [_get_page(scratch, number) for number in waited]
    for numbers in pipeline.slices(document.page_count):
        pages += load(scratch.with_suffix(f".from-{numbers[0]}"))
    document.pages = sorted(pages, key=lambda page: page.number)
    if pages:
        pipeline.clean(document, settings)
    with hiding("pandas"):  # Arrow would import all 50 MB of it, to see whether a list is a Series
        return document_record(document), content_tables(document, run_id)


def unpack(path: Path, folder: Path, budget: Budget, settings: Settings) -> list[reading.Unpacked]:
    """Write what is attached to the file, or packed in it, into `folder`. A PDF's stop at the first past `budget`."""
    folder.mkdir(parents=True, exist_ok=True)
    if file_type(path) in CONTAINERS:
        return reading.unpack(path, folder, settings)
    files: list[reading.Unpacked] = []
    with pipeline.open_pdf(path, settings) as pdf, contextlib.suppress(PastLimitError):
        for number, (name, content) in enumerate(read_attached(pdf, settings.limits.file_mb)):
            if isinstance(content, bytes):
                (folder / str(number)).write_bytes(content)
            files.append((name, folder / str(number) if isinstance(content, bytes) else content))
            budget.spend(size=len(content) if isinstance(content, bytes) else 0)
    return files


def strip(path: Path, target: Path | None, settings: Settings) -> Findings:
    from pdflake.engine.page.watermarks.removal import remove_watermarks

    with pipeline.open_pdf(path, settings) as pdf:
        pdf.require_pdf()
        if settings.respect_permissions and "modify" not in read_metadata(pdf, "").permissions:
            raise DocumentError("skipped: the file's permissions forbid changing it", needs="permission")
        if target:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise DocumentError(f"the folder {target.parent} cannot be made: {error.strerror}") from None
        slices = (pipeline.read_drawings(pdf, numbers, settings) for numbers in pipeline.slices(pdf.page_count))
        return remove_watermarks(pdf, slices, settings.watermarks, target)


def _put_page(scratch: Path, page: Page) -> Page:
    save(scratch.with_suffix(f".page-{page.number}"), page)
    return page


def _get_page(scratch: Path, number: int) -> Page:
    return load(scratch.with_suffix(f".page-{number}"))
