"""Pages that have a text layer as well as a picture of text."""

import pymupdf
import pytest
from support.scans import ENGLISH, new_page, picture, read, scanned, squeezed, typed, write


def test_a_typed_stamp_does_not_hide_the_scan_under_it(tmp_path):
    scan = scanned(typed(ENGLISH), skew=1)
    write(scan, ["RECEIVED"], left=60, top=60, size=20)
    page = read(scan, tmp_path)
    assert page.kind == "mixed"
    assert page.text.count("RECEIVED") == 1
    assert sorted(page.text.replace("RECEIVED", "").split()) == sorted(" ".join(ENGLISH).split())


def test_only_the_picture_is_read_on_a_typed_page(tmp_path):
    own = [
        "Typed words stay exactly as they are: Il1 O0 rn.",
        "They need no OCR at all, and they get none of it.",
        "A third line makes this a page of text.",
    ]
    source = new_page(330, 330)
    write(source, own)
    source.insert_image((0, 150, 330, 300), stream=picture(typed(ENGLISH * 2, top=25)))
    page = read(source, tmp_path)
    assert page.kind == "mixed"
    assert squeezed(page.text) == squeezed(own + ENGLISH * 2)


def test_letters_drawn_as_outlines_are_read(tmp_path):
    outlines = pymupdf.open("svg", typed(ENGLISH).get_svg_image(text_as_path=True).encode()).convert_to_pdf()
    document = pymupdf.open("pdf", outlines)
    assert not document[0].get_text().strip()
    assert [(block.kind, squeezed(block.text)) for block in read(document[0], tmp_path).blocks] == [
        ("paragraph", squeezed(ENGLISH))
    ]
    write(document[0], ["A typed line at the foot."], top=120)
    assert squeezed(read(document[0], tmp_path).text) == squeezed([*ENGLISH, "A typed line at the foot."])


def with_layer(lines, **options):
    scan = scanned(typed(ENGLISH))
    write(scan, lines, **options)
    return scan


@pytest.mark.parametrize("hiding", [{"render_mode": 3}, {"overlay": False}])
def test_a_good_hidden_layer_is_kept_once(tmp_path, hiding):
    page = read(with_layer(ENGLISH, **hiding), tmp_path)
    assert (page.kind, page.method) == ("mixed", "ocr:layer")
    assert page.text.split() == " ".join(ENGLISH).split()


def test_a_hidden_layer_with_a_wrong_digit_is_redone(tmp_path):
    page = read(with_layer([line.replace("608", "603") for line in ENGLISH], render_mode=3), tmp_path)
    assert (page.method, squeezed(page.text)) == ("ocr:rapidocr", squeezed(ENGLISH))


def test_a_line_that_the_layer_leaves_out_is_read(tmp_path):
    assert squeezed(read(with_layer(ENGLISH[:2], render_mode=3), tmp_path).text) == squeezed(ENGLISH)


def test_with_ocr_off_the_layer_is_kept_and_said_to_be_untested(tmp_path):
    page = read(with_layer(ENGLISH, render_mode=3), tmp_path, ocr="off")
    assert squeezed(page.text) == squeezed(ENGLISH)
    assert ([finding.check for finding in page.findings], page.needs) == (["ocr_layer_untested"], "ocr")


def test_force_reads_a_sound_page_once(tmp_path):
    page = read(typed(ENGLISH), tmp_path, ocr="force")
    assert (page.kind, page.method, squeezed(page.text)) == ("text", "ocr:rapidocr", squeezed(ENGLISH))
