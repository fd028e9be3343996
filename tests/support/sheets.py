"""Pages for the tests of layout, built from runs with no PDF. Every glyph is half a font size wide."""

import textwrap

from pdflake.core.settings import parse_settings
from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Document, Drawing, Page, TextRun
from pdflake.engine.document.cleaning import clean_pages
from pdflake.engine.pipeline import lay_out

PROSE = (
    "the harbour handled more cargo this year than in any year before and most of the growth came from grain "
    "which left by rail while the new berth was being built on the eastern side of the old basin"
)


def run(text, x, y, size=10.0, spacing=0.0, font="Serif", **style):
    boxes, origins = [], []
    for char in text:
        width = size if is_cjk(char) else size / 2
        boxes.append((x, y - 0.8 * size, x + width, y + 0.2 * size))
        origins.append((x, y))
        x += width + spacing
    return TextRun(text, boxes, origins, font, size, **style)


def column(text, x, y, chars=40, size=10.0, **style):
    return [run(line, x, y + 1.2 * size * i, size, **style) for i, line in enumerate(textwrap.wrap(text, chars))]


def prose(name, times=1):
    """A paragraph that can be told by its first word."""
    return f"{name} {' '.join([PROSE] * times)}."


def laid_out(runs, number=1, settings=None, **graphics):
    page = Page(number, 600, 800, drawing=Drawing(runs=list(runs), **graphics))
    lay_out(None, [page], parse_settings(settings or {}))
    return page


def cleaned(*pages, outline=()):
    pages = [page if isinstance(page, Page) else laid_out(page, number) for number, page in enumerate(pages, 1)]
    document = Document("0" * 64, len(pages), pages=pages, outline=list(outline))
    clean_pages(document, parse_settings({}))
    return document


def openings(page):
    return [block.text.split()[0] for block in page.blocks if block.text]


def of_kind(holder, *kinds):
    return [block.text for block in holder.blocks if block.kind in kinds]
