"""OCR of one page: what to read, what of its text layer to keep, and what to say when it cannot be read."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.core.settings import Settings
from pdflake.core.types import Box, Finding, Page, Severity, TextRun, Word
from pdflake.engine.page.ocr import cache
from pdflake.engine.page.ocr.engines import RAPIDOCR_HINT, install_hint
from pdflake.engine.page.ocr.readers import rapid, tesseract
from pdflake.engine.page.ocr.regions import SCAN_COVER, clipped, cover, grown, lettered_regions, merge, paper
from pdflake.engine.page.ocr.view import moved
from pdflake.engine.page.words.building import build_words
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.render import render_without_text, scan_dpi

if TYPE_CHECKING:
    from pdflake.engine.page.ocr.picture import Reading

MARGIN = 18.0  # points around broken text, so that the detector sees paper on every side
UNTESTED_LAYER = 0.8  # the confidence given to a hidden layer that nothing here could test
UNREAD_SHARE = 0.1  # of a page's characters; if more were seen and not read, the page is flagged
LEGIBLE = 0.7  # the mean word confidence below which a reading is more likely junk than text
DUST = 0.002  # a scan with less ink than this share, and no word, is a blank sheet

log = logging.getLogger(__name__)


def read_by_ocr(
    pdf: Pdf, page: Page, broken_fonts: Collection[str], settings: Settings, folder: Path | None = None
) -> None:
    """Put what OCR reads into the page's drawing, in place of text that cannot be used, or say why it cannot.

    Readings are kept in `folder`, which is this document's alone, and are taken from there if they can be.
    """
    regions = _regions(pdf, page, broken_fonts, settings)
    broken, hidden = _take_unusable(page, regions, broken_fonts)
    if settings.ocr == "off":
        return _go_without(page, hidden, "ocr", "OCR, which is off")
    if not rapid.available():
        return _go_without(page, hidden, "ocr", f"RapidOCR; install it with: {RAPIDOCR_HINT}")

    force = settings.ocr == "force"
    left_out = [] if force else [run.box for run in page.drawing.runs] if broken else [paper(page)]
    layer = [] if force else build_words(hidden)
    readings = {region: _read(pdf, page, region, left_out, layer, settings, folder) for region in regions}
    return _use(page, readings, broken, hidden, settings)


def _take_unusable(
    page: Page, regions: list[Box], broken_fonts: Collection[str]
) -> tuple[list[TextRun], list[TextRun]]:
    """Leave the drawing only its sound, visible runs. Gives the broken ones, and the hidden ones that are a layer."""
    drawing = page.drawing
    sound = [run for run in drawing.runs if run.font not in broken_fonts]
    broken = [run for run in drawing.runs if run.font in broken_fonts and run.opacity > 0]
    hidden = [replace(run, opacity=1.0) for run in sound if run.opacity == 0]
    drawing.runs = [run for run in sound if run.opacity > 0]
    if cover(paper(page), drawing.images) < SCAN_COVER and drawing.runs:
        hidden = [run for run in hidden if not broken and any(region.holds(run.box) for region in regions)]
    return broken, hidden


def _use(
    page: Page, readings: dict[Box, Reading], broken: list[TextRun], hidden: list[TextRun], settings: Settings
) -> None:
    """Give the page its regions' readings, unless its hidden text is the better guess."""
    words = [word for reading in readings.values() for word in reading.drawing.words]
    lacking = next(filter(None, (reading.lacking for reading in readings.values())), None)
    if lacking and (hidden or not words):
        return _go_without(page, hidden, f"ocr:{lacking}", _language_wanted(lacking, settings))
    unread = sum(reading.unread for reading in readings.values())
    if hidden and _confidence(words, 0, unread) < LEGIBLE:
        return _keep_untested(page, hidden, "it could not be tested, since OCR cannot read the page")
    if settings.ocr == "force" and words:
        page.drawing.runs = []
    for region, reading in readings.items():
        _take(page, region, reading)
    if readings and (words or not page.drawing.runs):
        page.method = "ocr:" + max(readings.values(), key=lambda reading: len(reading.drawing.words)).engine
    log.info("page %d: %d words read in %d regions, by %s", page.number, len(words), len(readings), page.method)
    return _judge(page, max(unread, _letters(broken) // 2 - _length(words)), lacking, settings)


def _letters(broken: list[TextRun]) -> int:
    return sum(char.isalnum() or not char.isprintable() or char == "\ufffd" for run in broken for char in run.text)


def _regions(pdf: Pdf, page: Page, broken_fonts: Collection[str], settings: Settings) -> list[Box]:
    whole = paper(page)
    visible = [run for run in page.drawing.runs if run.opacity > 0 and run.text.strip()]
    hidden = any(run.opacity == 0 for run in page.drawing.runs)
    if settings.ocr == "force" or not visible or (hidden and cover(whole, page.drawing.images) >= SCAN_COVER):
        return [whole]
    regions = lettered_regions(pdf, page)
    if broken := [run.box for run in visible if run.font in broken_fonts]:
        regions.append(clipped(grown(Box.around(broken), MARGIN), whole))
    return merge([region for region in regions if region.area])


def _read(
    pdf: Pdf, page: Page, region: Box, left_out: list[Box], layer: list[Word], settings: Settings, folder: Path | None
) -> Reading:
    from pdflake.engine.page.ocr.picture import Reading, read_picture

    path = None
    if folder:
        options = settings.ocr_engine, settings.lang, settings.dpi, settings.limits.pixels
        inputs = options, sorted(tesseract.languages()), region, left_out, len(layer)
        if fields := cache.fetch(path := cache.entry(folder, page.number, inputs)):
            log.debug("page %d: OCR taken from an earlier run", page.number)
            return Reading(**fields)
    scanned = cover(region, page.drawing.images) >= SCAN_COVER and not any(b.area < region.area for b in left_out)
    # MuPDF enlarges a coarse scan in blocks, so that is left to OCR.
    is_bare = scanned and not page.drawing.curves and bool(left_out or not page.drawing.runs)
    dpi = min(scan_dpi(pdf, page.number, region) if is_bare else 0, settings.dpi) or settings.dpi
    pixels, scale = render_without_text(pdf, page.number, dpi, settings.limits.pixels, region, left_out)
    layer = [word for word in layer if region.holds(word.box)]
    reading = read_picture(pixels, region, scale, scanned, layer, settings)
    if path:
        cache.store(path, reading)
    return reading


def _take(page: Page, region: Box, reading: Reading) -> None:
    """Add a region's reading to the page's drawing, keeping nothing twice."""
    drawing, found = page.drawing, reading.drawing
    if not found.words:
        return
    if reading.skew and region == paper(page):
        page.skew = reading.skew
        drawing.runs = [_levelled(run, page) for run in drawing.runs]
    typed = [(run.box, "".join(run.text.split())) for run in drawing.runs]
    typed += [(block.box, "".join(block.text.split())) for block in page.blocks]
    marked = any(block.kind == "watermark" for block in page.blocks)
    drawing.words += [
        word
        for word in found.words
        if not (marked and word.angle % 90)
        and not any(word.text in text and box.holds(word.box) for box, text in typed)
    ]
    # Graphics that the page draws itself are known exactly, so only those inside a picture are taken from OCR.
    if cover(region, drawing.images) >= SCAN_COVER:
        drawing.images = [image for image in drawing.images if not region.holds(image)] + found.images
        drawing.rules += found.rules
        drawing.fills += found.fills
    elif drawing.curves:
        _drop_outlines(page, found.words)


def _drop_outlines(page: Page, words: list[Word]) -> None:
    """Letters drawn as outlines are words now, and no longer art or rules."""
    rows: dict[int, list[Box]] = {}
    for word in words:
        box = grown(word.box, word.size / 6)
        for y in range(int(box.y0), int(box.y1) + 1):
            rows.setdefault(y, []).append(box)

    def is_free(x0: float, y0: float, x1: float, y1: float) -> bool:
        row = [box for box in rows.get(int((y0 + y1) / 2), ()) if box.y0 <= y0 and y1 <= box.y1]
        return not all(any(box.x0 <= x <= box.x1 for box in row) for x in (x0, x1))

    drawing = page.drawing
    drawing.curves = [box for box in drawing.curves if is_free(*box)]
    drawing.rules = [
        rule
        for rule in drawing.rules
        if (
            is_free(rule.start, rule.at, rule.end, rule.at)
            if rule.level
            else is_free(rule.at, rule.start, rule.at, rule.end)
        )
    ]


def _levelled(run: TextRun, page: Page) -> TextRun:
    """Typed text on a skewed scan moves with the ink around it."""
    old = run.box
    new = moved(old, -page.skew, paper(page))
    dx, dy = new.x0 - old.x0, new.y0 - old.y0
    boxes = [(x0 + dx, y0 + dy, x1 + dx, y1 + dy) for x0, y0, x1, y1 in run.boxes]
    return replace(run, boxes=boxes, origins=[(x + dx, y + dy) for x, y in run.origins])


def _judge(page: Page, unread: int, lacking: str | None, settings: Settings) -> None:
    drawing = page.drawing
    typed, read = sum(len(run.text) for run in drawing.runs), _length(drawing.words)
    page.confidence = min(page.confidence, _confidence(drawing.words, typed, unread))
    if lacking:
        page.needs = f"ocr:{lacking}"
        _note(page, "ocr_unavailable", "warning", f"part of the page needs {_language_wanted(lacking, settings)}")
    elif unread > UNREAD_SHARE * (read + unread) or _confidence(drawing.words, 0, 0) < LEGIBLE:
        advice = "the scan is poor, or in a language that needs --lang"
        _note(page, "ocr_illegible", "warning", f"OCR could not make out some of the text: {advice}")
    elif page.kind == "scanned" and not read and (page.ink or 0) < DUST:
        page.kind, page.ink = "blank", 0.0


def _confidence(words: list[Word], typed: int, unread: int) -> float:
    """The expected share of a page's characters that are in words read right. Rows of dashes or stars do not count.

    Typed characters are certain, and unread ones are wrong.
    """
    words = [word for word in words if any(map(str.isalnum, word.text))]
    total = typed + unread + _length(words)
    return (typed + sum(word.confidence * len(word.text) for word in words)) / total if total else 1.0


def _length(words: list[Word]) -> int:
    return sum(len(word.text) for word in words)


def _language_wanted(lang: str, settings: Settings) -> str:
    if settings.ocr_engine == "rapidocr":
        return f"Tesseract ({lang}), but ocr_engine is rapidocr"
    if settings.lang != "auto" and lang in tesseract.languages():
        return f"Tesseract ({lang}), but --lang is {settings.lang}"
    return f"Tesseract ({lang}); install it with: {install_hint(lang)}"


def _go_without(page: Page, hidden: list[TextRun], need: str, wanted: str) -> None:
    page.needs = need
    if hidden:
        _keep_untested(page, hidden, f"testing it needs {wanted}")
        return
    if not any(run.text.strip() for run in page.drawing.runs):
        page.method = "none"
    page.confidence = 0.0
    _note(page, "ocr_unavailable", "warning", f"the page needs {wanted}")


def _keep_untested(page: Page, hidden: list[TextRun], why: str) -> None:
    whole = paper(page)
    page.drawing.runs += hidden
    page.drawing.images = [image for image in page.drawing.images if cover(whole, [image]) < SCAN_COVER]
    page.method, page.confidence = "ocr:layer", UNTESTED_LAYER
    _note(page, "ocr_layer_untested", "info", f"the scan's hidden text was kept as it is; {why}")


def _note(page: Page, check: str, severity: Severity, message: str) -> None:
    log.info("page %d: %s", page.number, message)
    page.findings.append(Finding(check, severity, message, page.number))
