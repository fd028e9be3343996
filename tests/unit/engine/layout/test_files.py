"""Layout of real PDFs: directions, what is hidden, and second opinions."""

import pymupdf
import pytest
from support.sheets import PROSE, of_kind, openings, prose

import pdflake
from pdflake.core.types import Box
from pdflake.engine import evidence
from pdflake.engine.layout.confidence import page_confidence
from pdflake.engine.pdf.evidence.layout_model import Region


def extract(document, **settings):
    document.save("file.pdf")
    return pdflake.extract("file.pdf", **{"ocr": "off", "effort": "fast"} | settings)


def two_columns():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_textbox((310, 150, 540, 400), prose("Right", 2), fontsize=10)
    page.insert_textbox((60, 150, 290, 400), prose("Left", 2), fontsize=10)
    page.insert_text((60, 130), "Harbour report", fontsize=18)
    return document


def with_operators(operators):
    """A page with Helvetica as /helv. PDF's y runs up from the bottom, and the page is 842 points tall."""
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((0, 0), " ")
    document.update_stream(page.get_contents()[0], operators.encode())
    return document


def show(text, x, y, size=10):
    return f"BT /helv {size} Tf {x} {y} Td ({text}) Tj ET\n"


def paragraph(name, x, y, words=16):
    lines = [" ".join(prose(name).split()[at : at + words]) for at in range(0, 40, words)]
    return "".join(show(line, x, y - 12 * row) for row, line in enumerate(lines))


def tag(document, roles):
    """Give the marked content with each MCID, in turn, its role."""
    page, root = document.page_xref(0), document.get_new_xref()
    kids = []
    for mcid, role in enumerate(roles):
        kids.append(document.get_new_xref())
        document.update_object(kids[-1], f"<</Type/StructElem/S/{role}/P {root} 0 R/Pg {page} 0 R/K {mcid}>>")
    listed = " ".join(f"{kid} 0 R" for kid in kids)
    document.update_object(root, f"<</Type/StructTreeRoot/K[{listed}]/ParentTree<</Nums[0[{listed}]]>>>>")
    document.xref_set_key(document.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")
    document.xref_set_key(page, "StructParents", "0")
    return document


def marked(mcid, operators):
    return f"/P <</MCID {mcid}>> BDC {operators} EMC\n"


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_page_reads_the_same_and_its_boxes_are_as_displayed(turn):
    document = two_columns()
    document[0].set_rotation(turn)
    page = extract(document).pages[0]
    assert openings(page) == ["Harbour", "Left", "Right"]
    x, y = pymupdf.Point(100, 125) * document[0].rotation_matrix
    assert page.blocks[0].box.holds(Box(x, y, x, y))


def test_sideways_and_slanting_text_among_upright_text():
    document = two_columns()
    document[0].insert_text((30, 500), "preprint of 3 May", rotate=90)
    document[0].insert_text((100, 600), "rising through the year", morph=(pymupdf.Point(100, 600), pymupdf.Matrix(30)))
    page = extract(document).pages[0]
    assert of_kind(page, "header") == ["preprint of 3 May"]
    assert "rising through the year" in of_kind(page, "paragraph")


def test_text_that_is_clipped_cropped_or_unpainted_is_left_out():
    hidden = f"q 0 0 9 9 re W n {show('clipped', 60, 500)} Q q 3 Tr {show('unpainted', 60, 450)} Q"
    document = with_operators(paragraph("Seen", 60, 600) + hidden + show("cropped", 60, 50))
    document[0].set_cropbox(pymupdf.Rect(20, 20, 580, 700))
    assert extract(document).pages[0].text == prose("Seen")


def to_unicode(document, code, text):
    """A font's entry for a map of one code."""
    number = document.get_new_xref()
    document.update_object(number, "<<>>")
    cmap = f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <{code:02x}> <{text}> endbfchar"
    document.update_stream(number, f"begincmap {cmap} endcmap".encode())
    return f"/ToUnicode {number} 0 R"


def test_signs_that_a_font_names_by_catalogue_number():
    document = with_operators(show(r"Add 5 \001g at \00220 C", 60, 600) + paragraph("Body", 60, 500))
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/H9262/H11002]>>>>"
    document.update_object(document[0].get_fonts()[0][0], font)
    assert extract(document).pages[0].blocks[0].text == "Add 5 μg at −20 C"


@pytest.mark.parametrize(("private", "sign"), [("f061", "α"), ("f0b1", "±"), ("f0b7", "•"), ("f0e5", "∑")])
def test_the_symbol_font_in_the_private_use_area(private, sign):
    document = with_operators(show("a", 60, 600))
    font = f"<</Type/Font/Subtype/Type1/BaseFont/Symbol{to_unicode(document, 97, private)}>>"
    document.update_object(document[0].get_fonts()[0][0], font)
    assert extract(document).pages[0].text == sign


@pytest.mark.parametrize("mapped_to", [None, "0068", "00540068"])
def test_a_ligature_known_only_by_its_glyph_name(mapped_to):
    document = with_operators(show(r"\001e Tide is in", 60, 600) + paragraph("Body", 60, 500))
    font = document[0].get_fonts()[0][0]
    widths = " ".join(
        "1167" if code == 1 else str(round(1000 * pymupdf.get_text_length(chr(code), fontsize=1)))
        for code in range(1, 127)
    )
    document.update_object(
        font,
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/T_h]>>"
        f"/FirstChar 1/LastChar 126/Widths[{widths}]{to_unicode(document, 1, mapped_to) if mapped_to else ''}>>",
    )
    assert extract(document).pages[0].blocks[0].text == "The Tide is in"


def test_artifact_marks_name_furniture_that_its_place_would_not():
    head, body = show("Harbour board minutes", 60, 735), paragraph("Body", 60, 715)
    assert of_kind(extract(with_operators(head + body)), "header") == []
    document = with_operators(f"/Artifact <</Type/Pagination>> BDC {head} EMC {body}")
    assert of_kind(extract(document), "header") == ["Harbour board minutes"]


def test_a_page_marked_as_all_artifact_keeps_its_text():
    document = with_operators(f"/Artifact BMC {paragraph('Body', 60, 735)} EMC {show('End.', 60, 400)}")
    assert openings(extract(document).pages[0]) == ["Body", "End."]
    assert of_kind(extract(document), "header") == []


def test_tags_give_headings_and_their_levels():
    parts = [show("Cargo.", 60, 650), paragraph("One", 60, 630), show("Grain.", 60, 570), paragraph("Two", 60, 550)]
    operators = "".join(marked(mcid, part) for mcid, part in enumerate(parts))
    assert of_kind(extract(with_operators(operators)), "heading") == []
    blocks = extract(tag(with_operators(operators), ["H1", "P", "H3", "P"])).blocks
    assert [(block.level, block.section) for block in blocks] == [
        (1, ""),
        (None, "Cargo."),
        (3, "Cargo."),
        (None, "Cargo. > Grain."),
    ]


def interlocked():
    """Two paragraphs, one of which lies within the bounds of the other."""
    words = (f"Outer {PROSE} {PROSE}").split()
    rows = [words[:18], *(words[18 + 4 * row : 22 + 4 * row] for row in range(12))]
    outer = "".join(show(" ".join(row), 60, 600 - 12 * at) for at, row in enumerate(rows))
    return outer, paragraph("Inner", 340, 550, words=7)


def test_tags_settle_the_order_where_geometry_is_unsure():
    outer, inner = interlocked()
    page = extract(tag(with_operators(marked(0, inner) + marked(1, outer)), ["P", "P"]), effort="balanced").pages[0]
    assert (openings(page)[0], page.confidence > 0.9, page.used_model) == ("Inner", True, False)


@pytest.mark.parametrize(("effort", "clear", "unsure"), [("fast", 0, 0), ("balanced", 0, 1), ("thorough", 1, 1)])
def test_effort_decides_when_the_model_is_asked(effort, clear, unsure, monkeypatch):
    monkeypatch.setattr(evidence, "find_regions", lambda *_: [Region(Box(0, 0, 595, 842), "text")])
    assert extract(two_columns(), effort=effort).pages[0].used_model == clear
    page = extract(with_operators("".join(interlocked())), effort=effort).pages[0]
    assert (page.used_model, page.confidence < page_confidence([])) == (unsure, True)


def test_the_real_model_leaves_a_plain_page_right():
    page = extract(two_columns(), effort="thorough").pages[0]
    assert page.used_model
    assert [(block.kind, block.text) for block in page.blocks] == [
        ("heading", "Harbour report"),
        ("paragraph", prose("Left", 2)),
        ("paragraph", prose("Right", 2)),
    ]
