"""Pictures of labelled pages, for checking the generator by eye."""

import pymupdf

from pdflake.core.types import Box
from training.pages import LabelledPage

RED, GREEN, BLUE, GREY = (0.9, 0, 0), (0, 0.6, 0), (0, 0.3, 1), (0.6, 0.6, 0.6)


def draw_page(pdf: pymupdf.Document, page: LabelledPage) -> None:
    """Add the page as the models see it: header cells in green, other cells in red, and blocks in blue."""
    sheet, drawing = pdf.new_page(width=page.width, height=page.height), page.drawing
    shape = sheet.new_shape()

    def outline(box: Box, color: tuple[float, ...]) -> None:
        shape.draw_rect(box)
        shape.finish(color=color, width=0.4)

    for fill in drawing.fills:
        shape.draw_rect(fill.box)
        shape.finish(color=None, fill=pymupdf.sRGB_to_pdf(fill.color), fill_opacity=0.4)
    for box in drawing.curves + drawing.images:
        outline(box, GREY)
    for level, at, start, end in drawing.rules:
        outline(Box(start, at, end, at) if level else Box(at, start, at, end), (0, 0, 0))
    for word in drawing.words:
        font = "china-s" if max(word.text) > "\u2e80" else "tibo" if word.bold else "tiro"
        x = word.box.x1 if word.angle else word.box.x0
        shape.insert_text(
            (x, word.box.y1 - 0.2 * word.size),
            word.text,
            fontsize=word.size,
            fontname=font,
            rotate=90 * bool(word.angle),
        )
    for table in page.tables:
        for cell in table.cells:
            outline(
                Box.around(drawing.words[at].box for at in cell.words), GREEN if cell.row < table.header_rows else RED
            )
    for block in page.blocks:
        box = Box.around(drawing.words[at].box for at in block.words)
        outline(box, BLUE)
        shape.insert_text((box.x1 + 1, box.y0 + 5), block.kind[:5], fontsize=6, color=BLUE)
    shape.commit()
