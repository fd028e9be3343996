"""Opening a file and reading its pages within the limits, so that one file cannot take a worker's memory."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.core.types import Finding, Page
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from pdflake.engine.pdf.drawing.content_size import Content, ContentMeter
from pdflake.engine.pdf.file.page_labels import page_labels

# Pages held at once: enough to see what repeats, and few enough to bound memory and share a long file among workers.
SLICE_PAGES = 64
# A page with more bytes of drawing operations than this is a map or a plot: some 200,000 segments.
HEAVY_BYTES = 4 << 20


def open_pdf(path: str | os.PathLike[str], settings: Settings, *, salvage: bool = False) -> Pdf:
    pdf = Pdf(path, settings.passwords(), settings.limits, salvage=salvage)
    if pdf.page_count > settings.limits.pages:
        with pdf:
            raise DocumentError(f"the file has {pdf.page_count:,} pages, past limits.pages ({settings.limits.pages:,})")
    return pdf


def check_size(path: Path, settings: Settings) -> None:
    if path.stat().st_size > settings.limits.file_mb << 20:
        raise DocumentError(f"the file is larger than {settings.limits.file_mb} MB (limits.file_mb)")


def slices(page_count: int) -> list[range]:
    """Even runs of page numbers. They depend on the count alone, so every way of running gives the same result."""
    count = math.ceil(page_count / SLICE_PAGES)
    return [range(1 + page_count * i // count, 1 + page_count * (i + 1) // count) for i in range(count)]


def read_drawings(pdf: Pdf, numbers: Sequence[int], settings: Settings) -> list[Page]:
    """What is drawn on the pages, within the limits."""
    meter = ContentMeter(pdf, settings.limits)
    contents = [meter.measure(number) for number in numbers]
    pages = [_read_page(pdf, number, content) for number, content in zip(numbers, contents, strict=True)]
    for page, label in zip(pages, page_labels(pdf, numbers), strict=True):
        page.label = label
    return pages


def _read_page(pdf: Pdf, number: int, content: Content) -> Page:
    findings: list[Finding] = []
    page, heavy = None, content.size > HEAVY_BYTES
    with pdf.salvaging("the page", findings, number):
        page = read_page(pdf, number, graphics=not heavy, images=content.may_have_images)
    if page is None:
        raise DocumentError(f"page {number} cannot be read: {findings[0].message}")
    if heavy:
        message = "the page has too much line art to search for rules, so only its text was read"
        findings.append(Finding("heavy_drawing", "info", message, number))
    page.findings += findings
    return page


def is_heavy(page: Page) -> bool:
    return any(finding.check == "heavy_drawing" for finding in page.findings)
