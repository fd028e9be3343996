import pymupdf
from support.scans import read, typed


def filled(value, *, flags=0, hidden=False):
    page = typed(["Amount due"], top=40)
    widget = pymupdf.Widget()
    widget.field_type, widget.field_name, widget.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "due", value
    widget.rect, widget.text_fontsize, widget.field_flags = pymupdf.Rect(88, 28, 300, 44), 12, flags
    widget.field_display = int(hidden)
    page.add_widget(widget)
    return page


def test_a_typed_value_is_in_the_text(tmp_path):
    assert read(filled("1,204.50"), tmp_path).text == "Amount due 1,204.50"


def test_a_value_is_read_where_its_drawing_lacks_it(tmp_path):
    page = filled("x")
    page.parent.xref_set_key(next(page.widgets()).xref, "V", pymupdf.get_pdf_str("сто рублей"))
    assert read(page, tmp_path).text == "Amount due сто рублей"


def test_hidden_fields_and_passwords_are_not_text(tmp_path):
    for page in (filled("secret", hidden=True), filled("secret", flags=pymupdf.PDF_TX_FIELD_IS_PASSWORD)):
        assert read(page, tmp_path).text == "Amount due"


def test_a_value_that_the_page_prints_too_comes_once(tmp_path):
    page = filled("1,204.50")
    page.insert_text((89, 40), "1,204.50", fontsize=12)
    assert read(page, tmp_path).text == "Amount due 1,204.50"
