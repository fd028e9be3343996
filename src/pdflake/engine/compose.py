"""From a page's drawing to its blocks. The text layer, a repaired font and OCR all come through here."""

from collections import Counter

from pdflake.layout.blocks import Layout, find_blocks
from pdflake.layout.strategy import run_strategy, with_tables
from pdflake.layout.turned import turn_stacked_characters
from pdflake.layout.visible import visible_runs
from pdflake.layout.words import build_words
from pdflake.model import Block, Box, Drawing, Page, Word
from pdflake.pdf.document import Pdf
from pdflake.pdf.frame import Frame
from pdflake.pdf.opinions import Advisor
from pdflake.settings import Settings
from pdflake.tables.finding import find_tables


def compose(pdf: Pdf | None, page: Page, settings: Settings) -> None:
    """Put the page's blocks before any that it already has (watermarks), and drop its drawing."""
    drawing, page.drawing = page.drawing, Drawing()
    read_by_ocr = bool(drawing.words)
    drawing.words += build_words(visible_runs(drawing))
    turn_stacked_characters(drawing.words)
    angle, size = _main_setting(drawing.words)
    frame = Frame(page.width, page.height, angle)
    drawing = frame.drawing(drawing)
    advisor = Advisor(None if read_by_ocr else pdf, page.number, frame, settings)

    tables, drawing.words = find_tables(drawing, advisor)
    parts = [Block("table", "", Box.around(cell.box for cell in table.cells), table=table) for table in tables]
    blocks, confidence = _by_strategy(drawing, parts, page, advisor) or find_blocks(drawing, parts, advisor, size)

    if frame.angle:
        back = frame.inverse
        for block in blocks:
            block.box = back.box(block.box)
            for cell in block.table.cells if block.table else ():
                cell.box = back.box(cell.box)
    page.blocks[:0] = blocks
    page.confidence = min(page.confidence, confidence)
    page.used_model = advisor.used_model


def _by_strategy(drawing: Drawing, tables: list[Block], page: Page, advisor: Advisor) -> Layout | None:
    if not (name := advisor.settings.layout.strategy):
        return None
    view = advisor.frame.inverse
    blocks = run_strategy(name, drawing.words, Page(page.number, view.width, view.height, page.kind))
    return None if blocks is None else Layout(with_tables(blocks, tables), 1.0)


def _main_setting(words: list[Word]) -> tuple[int, float]:
    """The quarter turn at which most of the text is printed, and the size of most of it."""
    weights: dict[tuple[int, float], int] = {}
    for word in words:
        key = word.angle, word.size
        weights[key] = weights.get(key, 0) + len(word.text)
    angles: Counter[int] = Counter({0: 0})
    sizes: Counter[float] = Counter({10.0: 0})
    for (angle, size), weight in sorted(weights.items()):
        angles[angle if angle % 90 == 0 else 0] += weight
        sizes[max(round(2 * size) / 2, 0.5)] += weight
    return angles.most_common(1)[0][0], sizes.most_common(1)[0][0]
