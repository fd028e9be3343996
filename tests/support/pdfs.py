"""Small PDFs for tests."""

from pathlib import Path

import pymupdf

EXAMPLES = Path(__file__).parents[2] / "examples" / "pdfs"
SENTENCE = "The harbour handled more cargo this year than in any year before."


def text_pdf(path, *pages, **save_options):
    """One page for each text, each with a sound sentence under it."""
    document = pymupdf.open()
    for text in pages:
        page = document.new_page()
        page.insert_text((72, 200), text)
        page.insert_text((72, 215), SENTENCE)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(document.tobytes(no_new_id=True, **save_options))
    return path


def draw_grid(page, rows, top=200, left=72, width=110, height=22):
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            x, y = left + c * width, top + r * height
            page.draw_rect((x, y, x + width, y + height), width=0.5)
            page.insert_text((x + 5, y + 15), text, fontsize=10)


def table_pdf(path, rows):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 150), SENTENCE)
    draw_grid(page, rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path)
    return path
