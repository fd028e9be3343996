"""The text of a page as pdfminer decodes it. It reads some maps that MuPDF cannot."""

import logging

from pdflake.engine.pdf.document import Pdf


def read_second_opinion(pdf: Pdf, number: int) -> list[tuple[float, float, str]]:
    """The origin and the text of each glyph that pdfminer decodes; none if it cannot read the page."""
    import pdfplumber

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    ours = pdf.page(number)
    if ours.rotation or ours.cropbox_position != (0, 0) or ours.mediabox.tl != (0, 0):
        return []  # the two engines would not agree on where things are
    try:
        with pdfplumber.open(pdf.path, password=pdf.password, pages=[number]) as theirs:
            chars = theirs.pages[0].chars
    except MemoryError:
        raise
    except Exception:  # pdfminer raises every kind of error on files that MuPDF reads well
        return []
    height = ours.rect.height
    return [(c["matrix"][4], height - c["matrix"][5], c["text"]) for c in chars if not c["text"].startswith("(cid:")]
