"""What a file is, and the route that ingest would take with it."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from pdflake.core.settings import Settings
from pdflake.core.types import Page
from pdflake.engine import pipeline
from pdflake.engine.page.fonts.health import judge_fonts
from pdflake.engine.page.triage import classify
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.page.watermarks.tally import Tally
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.inventory import annotation_fonts, attachments, pictures, traits
from pdflake.runs.inspection.estimate import A_FILE, page_seconds

FACTS = ("page_count", "pdf_version", "encrypted", "permissions", "revisions", "metadata")
LISTS = ("fonts", "outline", "fields", "annotations", "findings")


def overview(pdf: Pdf, settings: Settings) -> dict[str, Any]:
    document, tally = pipeline.triage(pdf, "", settings), Tally()
    pages, images, attached, seconds = [], [], [], A_FILE
    for numbers in pipeline.slices(pdf.page_count):
        found = pipeline.read_drawings(pdf, numbers, settings)
        images += [asdict(image) for page in found if page.drawing.images for image in pictures(pdf, page.number)]
        pipeline.note_health(document.fonts, triage_pages(pdf, found, settings, tally))
        pages += [_described(page) for page in found]
        seconds += sum(page_seconds(page, settings) for page in found)
        document.findings += [finding for page in found for finding in page.findings]
    with pdf.salvaging("the list of attachments", document.findings):
        attached = attachments(pdf)
    with pdf.salvaging("the list of fonts", document.findings):
        document.fonts += annotation_fonts(pdf)
    routes = Counter(page["route"] for page in pages)
    return {
        "bytes": pdf.path.stat().st_size,
        **{name: getattr(document, name) for name in FACTS},
        **traits(pdf),
        "kinds": dict(Counter(page["kind"] for page in pages).most_common()),
        "routes": dict(routes.most_common()),
        "estimated_seconds": round(seconds, 1),
        "pages": pages,
        "images": images,
        "attachments": attached,
        "watermarks": [asdict(candidate) for candidate in tally.findings().watermarks],
        **{name: [asdict(item) for item in getattr(document, name)] for name in LISTS},
    }


def sample(pdf: Pdf, settings: Settings) -> dict[str, Any]:
    """The first, middle and last page. Covers are unlike the rest, so the middle one stands for all between them."""
    count = pdf.page_count
    weights = {(count + 1) // 2: count - 2, 1: 1, count: 1}
    pages = pipeline.read_drawings(pdf, sorted(weights), settings)
    tally = Tally()
    triage_pages(pdf, pages, settings, tally)
    seconds = A_FILE + sum(weights[page.number] * page_seconds(page, settings) for page in pages)
    return {
        "page_count": count,
        "estimated_seconds": round(seconds, 2),
        "encrypted": bool(traits(pdf)["encryption"]),
        "watermarked": bool(tally.findings().watermarks),
        "pages": [_described(page) | {"stands_for": weights[page.number]} for page in pages],
    }


def triage_pages(pdf: Pdf, pages: list[Page], settings: Settings, tally: Tally) -> dict[str, str]:
    """Ingest's steps up to the choice of a route. Gives the health of the broken fonts."""
    tally.add(separate_watermarks(pdf, pages, settings))
    broken = judge_fonts(pdf, pages, settings)
    for page in pages:
        classify(pdf, page, broken.keys(), settings)
    return broken


def _described(page: Page) -> dict[str, Any]:
    size = {"width": round(page.width, 2), "height": round(page.height, 2)}
    return {"page": page.number, **size, "kind": page.kind, "route": page.route, "evidence": page.evidence}
