"""OCR of one page."""

from collections.abc import Collection
from statistics import fmean

from pdflake.model import Box, Finding, Page
from pdflake.ocr.engines import RAPIDOCR_LANGUAGES, read_with_rapidocr, read_with_tesseract, tesseract_languages
from pdflake.pdf.document import Pdf
from pdflake.pdf.render import render
from pdflake.settings import Settings


def read_by_ocr(pdf: Pdf, page: Page, broken_fonts: Collection[str], settings: Settings) -> None:
    """Put what OCR reads into the page's drawing, in place of text that cannot be used, or say why it cannot."""
    page.drawing.runs = [run for run in page.drawing.runs if run.font not in broken_fonts]
    lang = "eng" if settings.lang == "auto" else settings.lang
    use_tesseract = settings.ocr_engine != "rapidocr" and set(lang.split("+")) <= tesseract_languages()
    if settings.ocr == "off":
        _go_without(page, "ocr", "the page needs OCR, which is off")
    elif not use_tesseract and not set(lang.split("+")) <= RAPIDOCR_LANGUAGES:
        _go_without(page, f"ocr:{lang}", f"the page needs Tesseract with the language {lang}")
    else:
        pixels, scale = render(pdf, page.number, settings.dpi, settings.limits.pixels)
        words = read_with_tesseract(pixels, lang) if use_tesseract else read_with_rapidocr(pixels)
        for word in words:
            word.box, word.size = Box(*(edge / scale for edge in word.box)), word.size / scale
        page.drawing.runs, page.drawing.words = [], words
        page.method = "ocr:tesseract" if use_tesseract else "ocr:rapidocr"
        page.confidence = fmean(word.confidence for word in words) if words else 0.0


def _go_without(page: Page, need: str, message: str) -> None:
    page.method, page.confidence, page.needs = "none", 0.0, need
    page.findings.append(Finding("ocr_unavailable", "warning", message, page.number))
