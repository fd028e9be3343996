"""Taking watermark glyphs out of the way before layout."""

from pdflake.model import Block, Page, Run
from pdflake.pdf.document import Pdf
from pdflake.settings import Settings

# Text further than this from a quarter turn, in degrees, is slanted on purpose.
SLANT = 10


def set_aside(pdf: Pdf, pages: list[Page], settings: Settings) -> None:
    """Move each page's watermarks from its drawing to `watermark` blocks."""
    for page in pages:
        body = []
        for run in page.drawing.runs:
            if _is_mark(run, settings):
                page.blocks.append(Block("watermark", run.text.strip(), run.box, run.font, run.size))
            else:
                body.append(run)
        page.drawing.runs = body


def _is_mark(run: Run, settings: Settings) -> bool:
    if any(text in run.text for text in settings.watermarks.keep):
        return False
    slanted = SLANT < run.angle % 90 < 90 - SLANT
    return (slanted and 0 < run.opacity < 1) or any(text in run.text for text in settings.watermarks.text)
