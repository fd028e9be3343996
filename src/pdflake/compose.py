"""From a page's drawing to its blocks. The text layer, a repaired font and OCR all come through here."""

from collections import Counter

from pdflake.advisor import Advisor
from pdflake.geometry import Frame
from pdflake.layout.blocks import find_blocks
from pdflake.layout.words import build_words
from pdflake.model import Drawing, Page, Word
from pdflake.pdf.document import Pdf
from pdflake.settings import Settings
from pdflake.tables.finding import find_tables


def compose(pdf: Pdf | None, page: Page, settings: Settings) -> None:
    """Put the page's blocks before any that it already has (watermarks), and drop its drawing."""
    drawing, page.drawing = page.drawing, Drawing()
    read_by_ocr = bool(drawing.words)
    drawing.words += build_words([run for run in drawing.runs if run.opacity > 0])
    frame = Frame(page.width, page.height, _main_angle(drawing.words))
    drawing = frame.drawing(drawing)
    advisor = Advisor(None if read_by_ocr else pdf, page.number, frame, settings)

    tables, drawing.words = find_tables(drawing, advisor)
    blocks, confidence = find_blocks(drawing, tables, advisor)

    if frame.angle:
        back = frame.inverse
        for block in blocks:
            block.box = back.box(block.box)
            for cell in block.table.cells if block.table else ():
                cell.box = back.box(cell.box)
    page.blocks[:0] = blocks
    page.confidence = min(page.confidence, confidence)
    page.used_model = advisor.used_model


def _main_angle(words: list[Word]) -> int:
    """The quarter turn at which most of the text is printed."""
    weights: Counter[int] = Counter({0: 0})
    for word in words:
        weights[round(word.angle / 90) % 4 * 90] += len(word.text)
    return weights.most_common(1)[0][0]
