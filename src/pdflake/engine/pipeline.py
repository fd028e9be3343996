"""The steps that one document takes. Runs call them in workers; `pdflake.extract` calls them in a row."""

import hashlib
import math
import os
from collections.abc import Sequence
from pathlib import Path

from pdflake.cleaning.document import clean_pages
from pdflake.engine.compose import compose
from pdflake.errors import DocumentError
from pdflake.facts.reading import add_facts
from pdflake.fonts.health import judge_fonts
from pdflake.fonts.repair import repair_fonts
from pdflake.model import Document, Finding, Font, Page
from pdflake.ocr.reading import read_by_ocr
from pdflake.ocr.view import tilt_back
from pdflake.pdf.content import read_page
from pdflake.pdf.document import Pdf
from pdflake.pdf.facts import read_facts, read_markup
from pdflake.pdf.fonts import read_fonts
from pdflake.pdf.weight import Scales
from pdflake.settings import Settings
from pdflake.tables.joining import finish_tables
from pdflake.triage.pages import classify
from pdflake.watermarks.aside import set_aside

# Pages held at once: enough to see what repeats, and few enough to bound memory and share a long file among workers.
SLICE_PAGES = 64
# A page with more bytes of drawing operations than this is a map or a plot: some 200,000 segments.
HEAVY_BYTES = 4 << 20


def open_pdf(path: str | os.PathLike[str], settings: Settings) -> Pdf:
    pdf = Pdf(path, settings.passwords())
    if pdf.page_count > settings.limits.pages:
        with pdf:
            raise DocumentError(f"the file has {pdf.page_count:,} pages, past limits.pages ({settings.limits.pages:,})")
    return pdf


def check_size(path: Path, settings: Settings) -> None:
    if path.stat().st_size > settings.limits.file_mb << 20:
        raise DocumentError(f"the file is larger than {settings.limits.file_mb} MB (limits.file_mb)")


def triage(pdf: Pdf, doc_id: str, settings: Settings) -> Document:
    """The file's facts, with no page read yet."""
    document = read_facts(pdf, doc_id)
    if settings.respect_permissions and "copy" not in document.permissions:
        raise DocumentError("skipped: the file's permissions forbid copying its text", needs="permission")
    with pdf.salvaging("the list of fonts", document.findings):
        document.fonts = read_fonts(pdf)
    with pdf.salvaging("a form field or annotation", document.findings):
        document.fields, document.annotations = read_markup(pdf)
    return document


def slices(page_count: int) -> list[range]:
    """Even runs of page numbers. They depend on the count alone, so every way of running gives the same result."""
    count = math.ceil(page_count / SLICE_PAGES)
    return [range(1 + page_count * i // count, 1 + page_count * (i + 1) // count) for i in range(count)]


def extract_pages(pdf: Pdf, numbers: Sequence[int], settings: Settings) -> tuple[list[Page], dict[str, str]]:
    """Read and triage pages, and lay out those whose text is sound. The others keep their drawing.

    Also gives the health of each broken font, by name.
    """
    pages = read_drawings(pdf, numbers, settings)
    set_aside(pdf, pages, settings)
    broken = judge_fonts(pdf, pages, settings)
    for page in pages:
        classify(pdf, page, broken.keys(), settings)
        if page.route in ("text", "none"):
            heavy = any(finding.check == "heavy_drawing" for finding in page.findings)
            compose(None if heavy else pdf, page, settings)
    return pages, broken


def read_drawings(pdf: Pdf, numbers: Sequence[int], settings: Settings) -> list[Page]:
    """What is drawn on the pages, within the limits."""
    scales = Scales(pdf, settings.limits)
    weights = [scales.weigh(number) for number in numbers]
    return [_read_page(pdf, n, heavy=weight > HEAVY_BYTES) for n, weight in zip(numbers, weights, strict=True)]


def _read_page(pdf: Pdf, number: int, *, heavy: bool) -> Page:
    findings: list[Finding] = []
    page = None
    with pdf.salvaging("the page", findings, number):
        page = read_page(pdf, number, graphics=not heavy)
    if page is None:
        raise DocumentError(f"page {number} cannot be read: {findings[0].message}")
    if heavy:
        message = "the page has too much line art to search for rules, so only its text was read"
        findings.append(Finding("heavy_drawing", "info", message, number))
    page.findings += findings
    return page


def note_health(fonts: list[Font], broken: dict[str, str]) -> None:
    for font in fonts:
        font.health = broken.get(font.name, font.health)


def repair_pages(pdf: Pdf, pages: list[Page], fonts: list[Font], settings: Settings) -> tuple[list[Page], list[Font]]:
    """Mend the fonts of the pages routed to repair and lay them out, or route them on to OCR."""
    repair_fonts(pdf, pages, fonts, settings)
    for page in pages:
        if page.route == "repair":
            compose(pdf, page, settings)
    return pages, fonts


def ocr_page(pdf: Pdf, page: Page, fonts: list[Font], settings: Settings, cache: Path | None = None) -> Page:
    read_by_ocr(pdf, page, {font.name for font in fonts if font.health != "ok" and not font.repair}, settings, cache)
    compose(pdf, page, settings)
    return page


def clean(document: Document, settings: Settings) -> None:
    """Everything that needs the whole document."""
    clean_pages(document, settings)
    finish_tables(document)
    add_facts(document)
    tilt_back(document)


def read_pages(pdf: Pdf, document: Document, numbers: Sequence[int], settings: Settings) -> list[Page]:
    """Take pages through extraction, repair and OCR in this process. They are not cleaned yet."""
    pages: list[Page] = []
    for part in slices(len(numbers)):
        found, broken = extract_pages(pdf, numbers[part.start - 1 : part.stop - 1], settings)
        note_health(document.fonts, broken)
        pages += found
    if garbled := [page for page in pages if page.route == "repair"]:
        repair_pages(pdf, garbled, document.fonts, settings)
    return [ocr_page(pdf, page, document.fonts, settings) if page.route == "ocr" else page for page in pages]


def extract_document(path: str | os.PathLike[str], settings: Settings) -> Document:
    try:
        with open_pdf(path, settings) as pdf, Path(path).open("rb") as file:
            check_size(pdf.path, settings)
            document = triage(pdf, hashlib.file_digest(file, "sha256").hexdigest(), settings)
            document.pages = read_pages(pdf, document, range(1, pdf.page_count + 1), settings)
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}", error.needs) from None
    clean(document, settings)
    return document
