import pymupdf
import pytest
from support.broken_fonts import (
    CHINESE,
    ENGLISH,
    FACES,
    RUSSIAN,
    drop_maps,
    fonts_of,
    remap,
    save,
    scramble,
    strip_programs,
    type3,
    typeset,
)
from support.lakes import by_name, ingest, require, rows

import pdflake
from pdflake.engine.pdf.drawing import glyphs


def read(document, folder, **settings):
    return pdflake.extract(save(document, folder), effort="fast", **settings)


def squeezed(lines):
    return "".join("".join(lines).split())


def words(page):
    return " ".join(block.text for block in page.blocks).split()


def warnings(page):
    return [finding.check for finding in page.findings if finding.severity == "warning"]


def without_tables(lines):
    """A font whose glyphs can only be known by their looks."""
    return strip_programs(scramble(typeset(lines, "cjk")))


@pytest.mark.parametrize("damage", [drop_maps, scramble])
@pytest.mark.parametrize("language", FACES)
def test_the_fonts_own_cmap_mends_it_with_ocr_off(language, damage, tmp_path):
    face, lines = FACES[language]
    sound = read(typeset(lines, face), tmp_path).pages[0]
    document = read(damage(typeset(lines, face)), tmp_path, ocr="off")
    page = document.pages[0]
    assert (page.kind, page.method, page.confidence, page.findings) == ("garbled", "repair:cmap", sound.confidence, [])
    assert [(block.text, block.box) for block in page.blocks] == [(block.text, block.box) for block in sound.blocks]
    assert [font.repair for font in document.fonts] == ["cmap"]


@pytest.mark.parametrize("lines", [ENGLISH, RUSSIAN, CHINESE], ids=list(FACES))
def test_the_map_is_learned_from_a_few_words(lines, tmp_path):
    require("tesseract")
    page = read(without_tables(lines), tmp_path).pages[0]
    assert page.method == "repair:ocr"
    assert squeezed(words(page)) == squeezed(lines)
    assert 0.8 < page.confidence < 1


@pytest.mark.parametrize("turn", [90, 180])
def test_a_turned_page_is_mended(turn, tmp_path):
    document = scramble(typeset(ENGLISH))
    document[0].set_rotation(turn)
    assert words(read(document, tmp_path, ocr="off").pages[0]) == " ".join(ENGLISH).split()


@pytest.mark.parametrize(("unit", "flip"), [(1, 1), (100, -1)], ids=["plain", "scaled and flipped"])
def test_a_type3_font_is_learned(unit, flip, tmp_path):
    text = "The harbour handled 2,583 more ships this year"
    page = read(type3(text, unit, flip), tmp_path).pages[0]
    assert (page.method, squeezed(words(page))) == ("repair:ocr", squeezed(text))


def test_a_repaired_table_has_its_cells_and_values(tmp_path):
    grid = [["Item", "This year", "Last year"], ["Reserves", "(2,673,971)", "(2,583,608)"], ["Cash", "14,790", "-65"]]
    document = pymupdf.open()
    page = document.new_page()
    writer, font = pymupdf.TextWriter(page.rect), pymupdf.Font("cjk")
    for r, row in enumerate(grid):
        for c, text in enumerate(row):
            page.draw_rect((72 + 110 * c, 200 + 22 * r, 182 + 110 * c, 222 + 22 * r), width=0.5)
            writer.append((78 + 110 * c, 215 + 22 * r), text, font, 10)
    writer.write_text(page)
    (table,) = read(strip_programs(drop_maps(document)), tmp_path).tables
    assert [cell.text for cell in table.cells] == [text for row in grid for text in row]


@pytest.mark.parametrize(("lines", "meant"), [(RUSSIAN, "cp1251"), (CHINESE, "gbk")])
def test_legacy_bytes_are_decoded_again(lines, meant, tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for index, line in enumerate(lines):
        page.insert_text((20, 200 + 12 * index), line.encode(meant).decode("latin-1"), fontsize=8)
    result = read(document, tmp_path, ocr="off")
    assert [(font.health, font.repair) for font in result.fonts] == [("legacy_encoding", "encoding")]
    assert squeezed(words(result.pages[0])) == squeezed(lines)


def test_the_second_engine_reads_a_map_that_mupdf_rejects(tmp_path):
    document = strip_programs(remap(typeset(RUSSIAN, "cjk"), lambda char: char))
    stream = int(document.xref_get_key(fonts_of(document)[0], "ToUnicode")[1].split()[0])
    document.update_stream(stream, document.xref_stream(stream).replace(b"<0000> <ffff>", b"<0000>"))
    page = read(document, tmp_path, ocr="off").pages[0]
    assert (page.method, words(page)) == ("repair:second_engine", " ".join(RUSSIAN).split())


@pytest.mark.parametrize("shift", [-22, 3000], ids=["other letters", "no letters"])
def test_a_font_with_neither_program_nor_map_is_flagged(shift, tmp_path):
    document = typeset(["x"])
    (xref,) = fonts_of(document)
    name = document.get_page_fonts(0)[0][4]
    for other in range(1, document.xref_length()):
        if document.xref_get_key(other, "FontFile3")[0] == "xref":
            document.xref_set_key(other, "FontFile3", "null")
        for key in ("BaseFont", "FontName"):
            if document.xref_get_key(other, key)[0] == "name":
                document.xref_set_key(other, key, "/Unheard-Of")
    document.xref_set_key(xref, "ToUnicode", "null")
    codes = "".join(f"{ord(char) + shift:04x}" for char in ENGLISH[0])
    document.update_stream(document[0].get_contents()[0], f"BT /{name} 11 Tf 72 600 Td <{codes}> Tj ET".encode())
    result = read(document, tmp_path, ocr="off")
    assert [(font.health, font.repair) for font in result.fonts] == [("missing_map", None)]
    assert "font_unreadable" in warnings(result.pages[0])
    assert result.pages[0].text == ""


def test_a_lost_ligature_is_filled_in_and_spoils_only_its_page(tmp_path):
    document = typeset(["The \ufb01nancial statements were veri\ufb01ed by the auditors in the spring."])
    document.new_page()
    typeset(ENGLISH, document=document)
    result = read(remap(document, lambda char: "\ue001" if char in "\ufb01" else char), tmp_path, ocr="off")
    assert result.pages[0].text == "The financial statements were verified by the auditors in the spring."
    assert [(page.kind, page.method) for page in result.pages] == [("garbled", "repair:cmap"), ("text", "text")]
    assert [font.health for font in result.fonts] == ["partial_map"]


def test_a_sound_font_with_the_same_name_stays_sound(tmp_path):
    document = drop_maps(typeset(RUSSIAN))
    document[0].insert_text((72, 400), ENGLISH[0], fontname="tiro")
    result = read(document, tmp_path, ocr="off")
    assert {(font.name, font.type, font.health) for font in result.fonts} == {
        ("Times-Roman", "Type0", "missing_map"),
        ("Times-Roman", "Type1", "ok"),
    }
    assert words(result.pages[0]) == " ".join([*RUSSIAN, ENGLISH[0]]).split()


def test_pages_past_those_kept_in_memory_are_mended_too(tmp_path, monkeypatch):
    monkeypatch.setattr(glyphs, "KEPT_PAGES", 1)
    document = pymupdf.open()
    for line in ENGLISH:
        document.new_page()
        typeset([line], document=document)
    result = read(drop_maps(document), tmp_path, ocr="off")
    assert [" ".join(words(page)) for page in result.pages] == ENGLISH


def test_cyrillic_with_no_engine_for_it_is_flagged(tmp_path):
    page = read(without_tables(RUSSIAN), tmp_path, ocr_engine="rapidocr").pages[0]
    assert warnings(page) or page.confidence < 0.7
    assert not page.method.startswith("repair")


def test_with_ocr_off_an_unreadable_file_is_not_ok(inbox, lake):
    save(without_tables(CHINESE), inbox, "unreadable.pdf")
    save(drop_maps(typeset(RUSSIAN)), inbox, "mended.pdf")
    ingest(inbox, lake, "--ocr", "off", "--workers", "1")
    documents = by_name(lake)
    assert documents["mended.pdf"]["status"] == "ok"
    assert documents["unreadable.pdf"]["status"] in ("review", "quarantined")
    mended = [font for font in rows(lake, "fonts") if font["doc_id"] == documents["mended.pdf"]["doc_id"]]
    assert [font["health"] for font in mended] == ["missing_map"]


def test_a_script_that_no_engine_knows_is_left_unread_and_not_guessed(tmp_path):
    korean = "항구는 올해 어느 때보다 많은 화물을 처리했으며 수익도 크게 늘었다"
    page = read(typeset(ENGLISH, "helv", without_tables([korean]), top=300), tmp_path).pages[0]
    assert {word for word in words(page) if word.strip("\ufffd")} == set(" ".join(ENGLISH).split())
    assert [finding.check for finding in page.findings] == ["font_unreadable"]
    assert "\ufffd" in page.text and "\ufffd" * 3 not in page.text


@pytest.mark.parametrize("first", [0xE000, 0x21, 0x2C, 0x41])
def test_digits_alone_may_lack_a_map(first, tmp_path):
    lines = [*ENGLISH, "Fees were 41.50 and 27.85, or 69.35 in all, against 70.15 before."]
    document = remap(typeset(lines), lambda char: chr(first + int(char)) if char.isdigit() else char)
    (page,) = pdflake.extract(save(strip_programs(document), tmp_path), effort="fast").pages
    assert page.text.split() == " ".join(lines).split()
