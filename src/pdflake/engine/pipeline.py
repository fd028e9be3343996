"""A page's whole way through the engine, from top to bottom. Each stage returns here, and none calls the next.

    triage -> extract_pages -> repair_pages -> ocr_page -> clean

A page is laid out, by `lay_out`, in the first of the middle three steps that gives it sound text. Runs call the steps
in workers; `pdflake.extract` calls them in a row.
"""

import hashlib
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pdflake.core.errors import DocumentError
from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box, Document, Drawing, Font, Page, Table
from pdflake.engine.document.cleaning import clean_pages
from pdflake.engine.document.tables.joining import finish_tables
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.facts.filings.reading import describe_filing
from pdflake.engine.facts.reading import add_facts, discrepancies, read_figures
from pdflake.engine.gc_tuning import collecting_seldom
from pdflake.engine.layout.blocks import find_blocks
from pdflake.engine.layout.imposition import split_sheet
from pdflake.engine.layout.listings.code import Code, take_code
from pdflake.engine.layout.listings.line_numbers import as_header, take_line_numbers
from pdflake.engine.layout.strategy import blocks_by_strategy
from pdflake.engine.layout.turned import turn_stacked_characters
from pdflake.engine.limits import check_size, is_heavy, open_pdf, read_drawings, slices
from pdflake.engine.page.fonts.health import judge_fonts
from pdflake.engine.page.fonts.repair import repair_fonts
from pdflake.engine.page.ocr.reading import read_by_ocr
from pdflake.engine.page.ocr.view import tilt_back
from pdflake.engine.page.triage import classify
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.page.words.building import build_words
from pdflake.engine.page.words.covered import without_covered
from pdflake.engine.page.words.drawn.bullets import add_bullets
from pdflake.engine.page.words.drawn.checkboxes import add_ticks
from pdflake.engine.page.words.drawn.combs import join_comb_fields
from pdflake.engine.page.words.drawn.fractions import with_fractions
from pdflake.engine.page.words.fields import add_field_words
from pdflake.engine.page.words.monospace import monospaced_fonts
from pdflake.engine.page.words.orientation import main_angle_and_size, turn_back
from pdflake.engine.page.words.struck import without_struck
from pdflake.engine.page.words.syllables import respell
from pdflake.engine.page.words.visible import visible_runs
from pdflake.engine.pdf.document import ONE_THREAD, Pdf
from pdflake.engine.pdf.fonts import read_fonts
from pdflake.engine.pdf.metadata import read_markup, read_metadata
from pdflake.engine.tables.confidence import rate_tables
from pdflake.engine.tables.finding import find_tables

log = logging.getLogger(__name__)


class Subpage(NamedTuple):
    """An upright page, which may be one of several on its sheet."""

    page: Page
    drawing: Drawing
    evidence: PageEvidence
    size: float  # of most of the sheet's text
    advances: dict[str, float]  # of a character in each monospaced font


def extract_document(path: str | os.PathLike[str], settings: Settings) -> Document:
    with ONE_THREAD, collecting_seldom():
        try:
            with open_pdf(path, settings) as pdf, Path(path).open("rb") as file:
                check_size(pdf.path, settings)
                document = triage(pdf, hashlib.file_digest(file, "sha256").hexdigest(), settings)
                document.pages = read_pages(pdf, document, range(1, pdf.page_count + 1), settings)
        except DocumentError as error:
            raise DocumentError(f"{path}: {error}", error.needs) from None
        clean(document, settings)
    document.file_name = Path(path).name
    return document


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


def triage(pdf: Pdf, doc_id: str, settings: Settings) -> Document:
    """The file's facts, with no page read yet."""
    document = read_metadata(pdf, doc_id)
    if settings.respect_permissions and "copy" not in document.permissions:
        raise DocumentError("skipped: the file's permissions forbid copying its text", needs="permission")
    with pdf.salvaging("the list of fonts", document.findings):
        document.fonts = read_fonts(pdf)
    with pdf.salvaging("a form field or annotation", document.findings):
        document.fields, document.annotations = read_markup(pdf)
    return document


def extract_pages(pdf: Pdf, numbers: Sequence[int], settings: Settings) -> tuple[list[Page], dict[str, str]]:
    """Read and triage pages, and lay out those whose text is sound. The others keep their drawing.

    Also gives the health of each broken font, by name.
    """
    pages = read_drawings(pdf, numbers, settings)
    separate_watermarks(pdf, pages, settings)
    broken = judge_fonts(pdf, pages, settings)
    for page in pages:
        classify(pdf, page, broken.keys(), settings)
    lay_out(pdf, [page for page in pages if page.route in ("text", "none")], settings)
    return pages, broken


def repair_pages(pdf: Pdf, pages: list[Page], fonts: list[Font], settings: Settings) -> tuple[list[Page], list[Font]]:
    """Mend the fonts of the pages routed to repair and lay them out, or route them on to OCR."""
    repair_fonts(pdf, pages, fonts, settings)
    lay_out(pdf, [page for page in pages if page.route == "repair"], settings)
    return pages, fonts


def ocr_page(pdf: Pdf, page: Page, fonts: list[Font], settings: Settings, cache: Path | None = None) -> Page:
    read_by_ocr(pdf, page, {font.name for font in fonts if font.health != "ok" and not font.repair}, settings, cache)
    lay_out(pdf, [page], settings)
    return page


def lay_out(pdf: Pdf | None, pages: list[Page], settings: Settings) -> None:
    """Turn each page's drawing into blocks, which go before any that it already has (watermarks).

    The text layer, a repaired font and OCR all come through here. With no `pdf`, no further evidence is read.
    All the pages take a step before any takes the next, which keeps its code and weights in the processor's cache.
    """
    subpages = [subpage for page in pages for subpage in _subpages(None if is_heavy(page) else pdf, page, settings)]
    placed = list(map(_take_code_and_tables, subpages))
    layouts = list(map(_find_blocks, subpages, placed))
    for subpage, blocks in zip(subpages[::-1], layouts[::-1], strict=True):
        subpage.page.blocks[:0] = blocks
    for page in pages:
        log.debug("page %d: %d blocks, by %s", page.number, len(page.blocks), page.method)


def _subpages(pdf: Pdf | None, page: Page, settings: Settings) -> list[Subpage]:
    """Takes the page's drawing, and reads its words."""
    drawing, page.drawing = page.drawing, Drawing()
    has_text_layer = not drawing.words
    read_words(pdf, page, drawing)
    add_field_words(pdf, page, drawing)
    page.angle, size = main_angle_and_size(drawing.words)
    frame, advances = Frame(page.width, page.height, page.angle), monospaced_fonts(drawing.runs)
    drawing = frame.drawing(drawing)
    # A user's strategy is promised the whole sheet.
    parts = [(drawing, frame)] if settings.layout.strategy else split_sheet(drawing, frame)
    source = pdf if has_text_layer else None
    return [
        Subpage(page, part, PageEvidence(source, page.number, view, settings), size, advances) for part, view in parts
    ]


def read_words(pdf: Pdf | None, page: Page, drawing: Drawing) -> None:
    """Add to the drawing the words that a reader sees in its runs and shapes."""
    runs = without_covered(pdf, page, visible_runs(drawing), drawing.covers)
    words = build_words(without_struck(page, with_fractions(runs, drawing), drawing))
    respell(page, words)
    by_ocr = bool(drawing.words)
    drawing.words += words
    turn_stacked_characters(drawing.words)
    if not by_ocr:  # where letters are outlines, a t is a cross
        add_ticks(drawing)
        add_bullets(drawing)
    join_comb_fields(drawing)


def _take_code_and_tables(subpage: Subpage) -> tuple[Code, list[Block]]:
    """Their words leave the drawing."""
    page, drawing, evidence, _, advances = subpage
    numbers = take_line_numbers(drawing, evidence.frame.inverse.height)
    code = take_code(drawing, advances)
    code.numbers[:0] = numbers
    tables, drawing.words = find_tables(drawing, evidence, page.findings)
    return code, [Block("table", "", Box.around([cell.box for cell in table.cells]), table=table) for table in tables]


def _find_blocks(subpage: Subpage, placed: tuple[Code, list[Block]]) -> list[Block]:
    (page, drawing, evidence, size, _), (code, tables) = subpage, placed
    if not (layout := blocks_by_strategy(chain(drawing.words, code.words, *code.numbers), tables, page, evidence)):
        layout = find_blocks(drawing, tables + code.blocks, evidence, size)
        layout.blocks.extend(map(as_header, code.numbers))
    turn_back(layout.blocks, evidence.frame)
    # A scan's confidence is its words', which have a check of their own, unless its order is probably wrong.
    if page.route != "ocr" or layout.confidence < 0.5:
        page.confidence = min(page.confidence, layout.confidence)
    page.used_model |= evidence.used_model
    return layout.blocks


def clean(document: Document, settings: Settings) -> None:
    """Everything that needs the whole document."""
    clean_pages(document, settings)
    finish_tables(document)
    figures = read_figures(document)
    rate_tables(document, settings, discrepancies(figures))
    add_facts(figures, document.tables, settings.facts)
    describe_filing(document, settings.concepts)
    tilt_back(document)


def cleaned(doc_id: str, page_count: int, pages: list[Page], settings: Settings) -> Document:
    """A document of these pages, which are left as they are, to be cleaned again among others."""
    document = Document(doc_id, page_count, pages=list(map(_copied, pages)))
    clean(document, settings)
    return document


def _copied(page: Page) -> Page:
    blocks = [replace(block, table=block.table and _copied_table(block.table)) for block in page.blocks]
    return replace(page, blocks=blocks, findings=list(map(replace, page.findings)))


def _copied_table(table: Table) -> Table:
    return replace(
        table, cells=list(map(replace, table.cells)), alternatives=list(map(_copied_table, table.alternatives))
    )


def note_health(fonts: list[Font], broken: dict[str, str]) -> None:
    for font in fonts:
        font.health = broken.get(font.name, font.health)
