"""Reading the table in a box that a reviewer has drawn."""

from dataclasses import replace

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box, Document, Page, Table, Word
from pdflake.engine import pipeline
from pdflake.engine.document.tables.joining import finish_tables
from pdflake.engine.limits import read_drawings
from pdflake.engine.page.fonts.health import judge_fonts
from pdflake.engine.page.fonts.repair import repair_fonts
from pdflake.engine.page.ocr.reading import read_by_ocr
from pdflake.engine.page.ocr.view import moved, tilt_back
from pdflake.engine.page.triage import classify
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.page.words.orientation import main_angle_and_size
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.fonts import read_fonts
from pdflake.engine.tables.confidence import rate_tables
from pdflake.engine.tables.finding import read_table


def text_layer_words(pdf: Pdf, number: int, settings: Settings) -> list[Word]:
    [page] = read_drawings(pdf, [number], settings)
    separate_watermarks(pdf, [page], settings)
    pipeline.read_words(pdf, page, page.drawing)
    return page.drawing.words


def table_in_box(pdf: Pdf, number: int, box: Box, settings: Settings) -> tuple[Table | None, list[Word]]:
    """The table, if the words in the box make one, and all the page's words."""
    page = _with_sound_words(pdf, number, settings)
    # A skewed scan's words have been turned level, and the reviewer saw them tilted.
    paper = Box(0, 0, page.width, page.height)
    words = [replace(word, box=moved(word.box, page.skew, paper)) for word in page.drawing.words]
    inside = [level for level, shown in zip(page.drawing.words, words, strict=True) if box.holds(shown.box)]
    frame = Frame(page.width, page.height, main_angle_and_size(inside)[0])
    upright = frame.drawing(replace(page.drawing, words=inside))
    if not inside or not (table := read_table(upright, Box.around(word.box for word in upright.words), number)):
        return None, words
    for cell in table.cells:
        cell.box = frame.inverse.box(cell.box)
    page.blocks = [Block("table", "", Box.around(cell.box for cell in table.cells), table=table)]
    document = Document("", pdf.page_count, pages=[page])
    finish_tables(document)  # which finds the header
    rate_tables(document, settings)
    tilt_back(document)
    [table] = document.tables
    return replace(table, table_id="", alternatives=[]), words


def _with_sound_words(pdf: Pdf, number: int, settings: Settings) -> Page:
    """The page by the route that a run gives it, up to its layout."""
    [page] = read_drawings(pdf, [number], settings)
    separate_watermarks(pdf, [page], settings)
    broken, fonts = judge_fonts(pdf, [page], settings), read_fonts(pdf)
    pipeline.note_health(fonts, broken)
    classify(pdf, page, broken.keys(), settings)
    if page.route == "repair":
        repair_fonts(pdf, [page], fonts, settings)
    if page.route == "ocr":
        read_by_ocr(pdf, page, {font.name for font in fonts if font.health != "ok" and not font.repair}, settings, None)
    pipeline.read_words(pdf, page, page.drawing)
    return page
