"""pdfplumber's reading of the tables on a page."""

from typing import Any

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf


def plumber_tables(pdf: Pdf, number: int, table_settings: dict[str, Any]) -> list[list[Box]]:
    """The cells of each table, with boxes as the page is displayed. No tables if pdfminer cannot read the file."""
    import pdfplumber
    from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

    try:
        with pdfplumber.open(pdf.path, pages=[number], password=pdf.password) as document:
            page = document.pages[0]
            left, top = _corner(pdf.page(number), page)
            tables = page.find_tables(table_settings)
    except (PdfminerException, MalformedPDFException, IndexError):  # MuPDF mends files that pdfminer gives up on
        return []
    return [[Box(x0 - left, y0 - top, x1 - left, y1 - top) for x0, y0, x1, y1 in table.cells] for table in tables]


def _corner(shown: Any, page: Any) -> tuple[float, float]:
    """Where pdfplumber, which measures from the media box, has the top left of the page as displayed."""
    media, crop = shown.mediabox, shown.cropbox
    # PyMuPDF gives the crop box's y from the top of the media box, and its x as it is written.
    margins = [crop.x0 - media.x0, crop.y0, media.x1 - crop.x1, media.height - crop.y1]
    turns = shown.rotation // 90
    return page.mediabox[0] + margins[-turns], page.mediabox[1] + margins[1 - turns]
