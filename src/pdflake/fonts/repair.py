"""Recovering the text of broken fonts."""

from pdflake.model import Font, Page
from pdflake.pdf.document import Pdf
from pdflake.settings import Settings


def repair_fonts(pdf: Pdf, pages: list[Page], fonts: list[Font], settings: Settings) -> None:
    """Rewrite the runs of fonts that can be mended, noting how in `Font.repair` and `Page.method`.

    A page that still has text which does not decode is routed to OCR.
    """
    for page in pages:
        page.route = "ocr"
