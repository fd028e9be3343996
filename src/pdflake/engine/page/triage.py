"""The kind of each page, the evidence for it, and its route."""

import logging
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pdflake.core.settings import Settings
from pdflake.core.types import Drawing, Finding, Page, TextRun
from pdflake.engine.page.ocr.regions import SCAN_COVER, cover, lettered_regions, paper
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.xfa import is_dynamic_xfa
from pdflake.engine.pdf.render import has_text_under_image, render_without_text

# A page with fewer characters than this has its ink measured, since its text may be in a picture.
LITTLE_TEXT = 50
BLANK_INK = 0.00005  # a share of the page; less than one short word leaves
INK_DPI, INK_PIXELS = 50, 500_000
INK_CONTRAST = 40  # grey levels from the paper's own
LONG_RULE = 50.0  # points; longer than any stroke of a letter
EDGE = 0.02  # the share of each side where a scanner leaves its own shadow
# A dynamic form's notice is one page of a few paragraphs. A longer file was saved with its form drawn.
NOTICE_CHARS = 1500
XFA_MESSAGE = (
    "the file is a dynamic XFA form, and its page is only a notice for readers that cannot show it; "
    "print it to a new PDF from Adobe Reader, and ingest that"
)

log = logging.getLogger(__name__)


class Characters(NamedTuple):
    visible: int
    hidden: int
    garbled: int  # those of the visible ones that are in broken fonts


def classify(pdf: Pdf, page: Page, broken_fonts: Collection[str], settings: Settings) -> None:
    """Set the page's kind, evidence and route."""
    drawing = page.drawing
    covered = cover(paper(page), drawing.images)
    if covered >= SCAN_COVER and _is_buried(pdf, page):
        for run in drawing.runs:
            run.opacity = 0.0
    count = _count(drawing.runs, broken_fonts)
    facts = [f"{count.visible} visible characters"]
    facts += [f"{count.garbled} in broken fonts"] * bool(count.garbled) + [f"{count.hidden} hidden"] * bool(
        count.hidden
    )
    facts += [f"images cover {covered:.0%}"] * bool(covered)
    if count.visible < LITTLE_TEXT:
        page.ink = _ink(pdf, page) if _may_show_text(drawing, count) else 0.0
        facts.append(f"ink covers {page.ink:.2%}")
    if pdf.page_count == 1 and count.visible < NOTICE_CHARS and is_dynamic_xfa(pdf):
        _drop_notice(page)
        facts.append("the notice of a dynamic XFA form")
    else:
        _choose_route(pdf, page, count, covered, facts)
    if settings.ocr == "force" and page.route != "none":
        page.route = "ocr"
    page.evidence = "; ".join(facts)
    log.debug("page %d: %s, routed to %s: %s", page.number, page.kind, page.route, page.evidence)


def _count(runs: list[TextRun], broken_fonts: Collection[str]) -> Characters:
    visible = hidden = garbled = 0
    for run in runs:
        length = len(run.text.strip())
        if run.opacity == 0:
            hidden += length
        else:
            visible += length
            garbled += length if run.font in broken_fonts else 0
    return Characters(visible, hidden, garbled)


def _may_show_text(drawing: Drawing, count: Characters) -> bool:
    """Long rules and wide bands, with nothing else, spell nothing."""
    shapes = [*(rule.box for rule in drawing.rules), *(fill.box for fill in drawing.fills)]
    if drawing.images or drawing.curves or drawing.ticks or drawing.dots:
        return True
    return any(max(box.width, box.height) < LONG_RULE for box in shapes) if shapes else not count.visible


def _drop_notice(page: Page) -> None:
    page.kind, page.route, page.method, page.confidence = "text", "none", "none", 0.0
    page.drawing, page.ink = Drawing(), None
    page.findings.append(Finding("xfa_form", "warning", XFA_MESSAGE, page.number))


def _choose_route(pdf: Pdf, page: Page, count: Characters, covered: float, facts: list[str]) -> None:
    if count.garbled:
        page.kind, page.route = "garbled", "repair"
    elif not count.visible and (page.ink or 0) <= BLANK_INK and not lettered_regions(pdf, page):
        page.kind, page.route, page.method = "blank", "none", "none"
    elif not count.visible:
        page.kind, page.route = "mixed" if count.hidden or page.blocks else "scanned", "ocr"
    elif count.hidden > count.visible and covered >= SCAN_COVER:
        page.kind, page.route = "mixed", "ocr"
    elif regions := lettered_regions(pdf, page):
        page.kind, page.route = "mixed", "ocr"
        facts.append(f"text in pictures or outlines covers {cover(paper(page), regions):.0%}")


def _ink(pdf: Pdf, page: Page) -> float:
    """The share of the page that stands out from its paper, typed text aside."""
    pixels, _ = render_without_text(pdf, page.number, INK_DPI, INK_PIXELS, paper(page), [paper(page)])
    if page.drawing.images:
        rows, cols = (int(EDGE * side) for side in pixels.shape)
        pixels = pixels[rows : len(pixels) - rows, cols : pixels.shape[1] - cols]
    counts = np.bincount(pixels.ravel(), minlength=256)
    return float(counts[abs(np.arange(256) - counts.argmax()) > INK_CONTRAST].sum() / pixels.size)


def _is_buried(pdf: Pdf, page: Page) -> bool:
    """Whether the page's text is painted and then covered by its scan, as some OCR programs hide theirs."""
    if not any(run.opacity > 0 for run in page.drawing.runs) or not has_text_under_image(pdf, page.number):
        return False
    whole = paper(page)
    shown, bare = (render_without_text(pdf, page.number, INK_DPI, INK_PIXELS, whole, out)[0] for out in ([], [whole]))
    return bool(np.array_equal(shown, bare))
