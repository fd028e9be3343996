"""The kind of each page, the evidence for it, and its route."""

from collections.abc import Collection

from pdflake.model import Page
from pdflake.pdf.document import Pdf
from pdflake.pdf.render import render
from pdflake.settings import Settings

# A page with fewer characters than this is looked at, since its text may be in a picture.
LITTLE_TEXT = 50
# Images that cover this share of a page make it a scan.
SCAN_COVER = 0.5
# Less dark area than this is dust.
BLANK_INK = 0.0002
INK_DPI = 50
DARK = 200


def classify(pdf: Pdf, page: Page, broken_fonts: Collection[str], settings: Settings) -> None:
    """Set the page's kind, evidence and route."""
    runs = page.drawing.runs
    visible = sum(len(run.text.strip()) for run in runs if run.opacity > 0)
    garbled = sum(len(run.text.strip()) for run in runs if run.font in broken_fonts)
    cover = min(1.0, sum(image.area for image in page.drawing.images) / (page.width * page.height))
    page.evidence = f"{visible} characters, {garbled} in broken fonts; images cover {cover:.0%}"
    if visible < LITTLE_TEXT:
        page.ink = float((render(pdf, page.number, INK_DPI, settings.limits.pixels)[0] < DARK).mean())

    if garbled:
        page.kind, page.route = "garbled", "repair"
    elif runs and visible < LITTLE_TEXT and cover > SCAN_COVER:
        page.kind, page.route = "mixed", "ocr"
    elif not visible and (page.ink or 0) > BLANK_INK:
        page.kind, page.route = "scanned", "ocr"
    elif not visible:
        page.kind, page.route, page.method = "blank", "none", "none"
    if settings.ocr == "force" and page.kind != "blank":
        page.route = "ocr"
