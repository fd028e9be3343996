"""The cheapest readings of a file, for finding a place in it: bare lines of text, and bookmarks."""

import pymupdf
from pymupdf import mupdf

from pdflake.core.types import Bookmark
from pdflake.engine.pdf.document import Pdf


def plain_lines(pdf: Pdf, number: int) -> list[str]:
    """The page's lines in the order drawn. A glyph that does not decode is U+FFFD, and a damaged page has none."""
    try:
        page = mupdf.fz_load_page(pdf.raw.this, number - 1)
        text_page = mupdf.FzStextPage(mupdf.fz_bound_page(page))
        device = mupdf.fz_new_stext_device(text_page, mupdf.FzStextOptions(pymupdf.TEXT_MEDIABOX_CLIP))
        mupdf.fz_run_page_contents(page, device, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_close_device(device)
        data = mupdf.fz_buffer_extract(mupdf.fz_new_buffer_from_stext_page(text_page))
    except mupdf.FzErrorBase:
        return []
    return [line for line in data.decode(errors="replace").split("\n") if line.strip()]


def plain_outline(pdf: Pdf) -> list[Bookmark]:
    """The bookmarks that lead to a page, from the tree that was built when the file was opened."""
    root = pdf.raw.outline
    bookmarks, waiting = [], [(root.this.m_internal, 1)] if root else []
    while waiting:
        item, level = waiting.pop()
        if item:
            waiting += [(item.next, level), (item.down, level + 1)]
            if (index := item.page.page) >= 0:
                bookmarks.append(Bookmark(level, item.title or "", index + 1))
    return bookmarks
