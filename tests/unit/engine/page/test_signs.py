import pymupdf
import pytest
from support.broken_fonts import fonts_of, remap, save, typeset
from support.pdfs import draw_grid

import pdflake

PROSE = "The mean temperature at the northern station during the winter was"


def with_sign(sign, claim):
    """A sign in a font of its own, which the file says is `claim`, before a number in a sound font."""
    document = remap(typeset([sign], "helv", top=216), lambda _: claim)
    assert len(fonts_of(document)) == 1
    document[0].insert_text((72, 200), PROSE, fontname="tiro", fontsize=11)
    stream = document[0].get_contents()
    document.xref_set_key(document[0].xref, "Contents", f"[{' '.join(f'{xref} 0 R' for xref in stream[::-1])}]")
    start = 72 + pymupdf.Font("helv").text_length(sign, 11)
    document[0].insert_text((start, 216), "8.4 degrees", fontname="tiro", fontsize=11)
    return document


@pytest.mark.parametrize(
    ("sign", "claim"), [("−", "2"), ("−", "\x02"), ("−", "\ue000"), ("+", "1"), ("±", "6"), ("<", ","), ("(", "ð")]
)
def test_a_sign_is_read_by_its_shape(sign, claim, tmp_path):
    document = pdflake.extract(save(with_sign(sign, claim), tmp_path), effort="fast", ocr="off")
    assert f"{sign}8.4 degrees" in document.pages[0].text
    assert [(font.health, font.repair) for font in document.fonts if font.embedded] == [("wrong_signs", "shapes")]


@pytest.mark.parametrize("char", "2$(x1lI~*")
def test_a_character_that_is_what_it_says_is_left_alone(char, tmp_path):
    (page,) = pdflake.extract(save(with_sign(char, char), tmp_path), effort="fast", ocr="off").pages
    assert (page.method, f"{char}8.4" in page.text) == ("text", True)


def test_a_character_that_stays_unread_flags_its_cell(tmp_path):
    document = remap(typeset(["Ж"], "helv", top=157), lambda _: "\ue000\ue001")
    rows = [["Port", "Ships", "Cargo"], ["Leith", "7", "1,204"], ["", "5", "98.5"], ["Cork", "1", "3,000"]]
    draw_grid(document[0], rows, top=100, left=68, width=90)
    (table,) = pdflake.extract(save(document, tmp_path), effort="fast", ocr="off").tables
    assert [(cell.row, cell.col) for cell in table.cells if cell.text_confidence < 1] == [(2, 0)]
    assert (table.risk, "could not be decoded" in table.doubt) == (1, True)
