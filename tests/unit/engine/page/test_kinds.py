"""Each kind of page, and its route. Nothing here runs OCR."""

import pymupdf
import pytest
from support.scans import ENGLISH, new_page, picture, read, saved, scanned, typed, write

from pdflake.core.settings import Settings
from pdflake.engine import pipeline


def stamped():
    page = scanned(typed(ENGLISH))
    write(page, ["Page 1"], top=140)
    return page


def crooked_and_stamped():
    source = new_page(600, 200)
    write(source, [" ".join(ENGLISH)] * 6, size=10)
    page = scanned(source, skew=4)
    write(page, ["Page 1"], top=190)
    return page


def faded():
    source = typed(ENGLISH, color=(0.8, 0.8, 0.8))
    page = new_page()
    page.insert_image(page.rect, pixmap=source.get_pixmap(dpi=200))
    return page


def on_letterhead():
    art = new_page()
    art.draw_circle((280, 100), 30, fill=(0.6, 0.7, 0.9), width=0)
    page = scanned(art)
    write(page, ENGLISH[:1])
    return page


def with_chart():
    chart = new_page()
    for row in range(7):
        write(chart, [f"Cargo at port number {row}"], left=5, top=18 + 20 * row, size=9)
        chart.draw_rect((120, 6 + 20 * row, 300 - 15 * row, 21 + 20 * row), fill=(0.4, 0.4, 0.4), width=0)
        write(chart, [f"{90 - row}.5%"], left=303 - 15 * row, top=18 + 20 * row, size=9)
    page = new_page(330, 330)
    write(page, ENGLISH)
    page.insert_image((0, 150, 330, 300), stream=picture(chart))
    return page


# Text in most parts of a picture and not in all, as in a diagram.
LABELS = [*ENGLISH, *(line[:22] for line in ENGLISH)]


def with_picture_of_text(above="", below="", lines=ENGLISH * 2):
    page = new_page(330, 350)
    write(page, ENGLISH)
    page.insert_image((0, 150, 330, 300), stream=picture(typed(lines, top=25)))
    write(page, [above or " "], top=140)
    write(page, [below or " "], top=320)
    return page


def with_invisible_text():
    page = typed(ENGLISH[:1])
    write(page, ENGLISH, top=80, render_mode=3)
    return page


def turned_scan():
    page = stamped()
    page.set_cropbox((5, 5, 320, 148))
    page.set_rotation(90)
    return page


@pytest.mark.parametrize(
    ("make", "kind", "route"),
    [
        (lambda: typed(ENGLISH), "text", "text"),
        (lambda: typed(["7"]), "text", "text"),
        (on_letterhead, "text", "text"),
        (with_chart, "text", "text"),
        (lambda: with_picture_of_text(below="Fig. 2: A notice"), "mixed", "ocr"),
        (lambda: with_picture_of_text(below="Fig. 2: A notice", lines=LABELS), "text", "text"),
        (lambda: with_picture_of_text(below="Figure 2 shows the quay.", lines=LABELS), "mixed", "ocr"),
        (lambda: with_picture_of_text("Table 1: Notices", "Figure 2: The quay", LABELS), "mixed", "ocr"),
        (with_invisible_text, "text", "text"),
        (new_page, "blank", "none"),
        (lambda: scanned(new_page()), "blank", "none"),
        (lambda: scanned(typed(["Notes"])), "scanned", "ocr"),
        (stamped, "mixed", "ocr"),
        (crooked_and_stamped, "mixed", "ocr"),
        (faded, "scanned", "ocr"),
        (turned_scan, "mixed", "ocr"),
    ],
)
def test_kind_and_route(tmp_path, make, kind, route):
    settings = Settings(effort="fast")
    with pipeline.open_pdf(saved(make(), tmp_path / "page.pdf"), settings) as pdf:
        (page,), _ = pipeline.extract_pages(pdf, [1], settings)
    assert (page.kind, page.route) == (kind, route)
    assert "visible characters" in page.evidence


def xfa_form(dynamic):
    page = typed(["Please wait while your viewer loads this form."])
    widget = pymupdf.Widget()
    widget.field_type, widget.field_name, widget.rect = (
        pymupdf.PDF_WIDGET_TYPE_TEXT,
        "name",
        pymupdf.Rect(20, 60, 99, 80),
    )
    page.add_widget(widget)
    document, catalog = page.parent, page.parent.pdf_catalog()
    document.xref_set_key(catalog, "AcroForm/XFA", "[]")
    document.xref_set_key(catalog, "NeedsRendering", str(dynamic).lower())
    return page


def test_a_dynamic_forms_notice_is_flagged_and_not_stored(tmp_path):
    page = read(xfa_form(dynamic=True), tmp_path)
    assert (page.blocks, [finding.check for finding in page.findings]) == ([], ["xfa_form"])


def test_a_static_xfa_form_keeps_its_text(tmp_path):
    page = read(xfa_form(dynamic=False), tmp_path)
    assert "Please wait" in page.text and not page.findings
