import pymupdf
from support.pdfs import draw_grid

import pdflake
from pdflake.core.types import Block, Box, Cell, Page, Table
from pdflake.engine.document.letterheads import label_letterheads

CARGOES = ["Grain", "Timber", "Coal", "Steel"]


def read(tmp_path, pages):
    """Each page is a list of the tops and rows of its grids."""
    with pymupdf.open() as pdf:
        for number, grids in enumerate(pages):
            page = pdf.new_page()
            for top, rows in grids:
                draw_grid(page, rows, top=top, width=150)
            if len(grids) < 2:
                page.insert_text((72, 400), f"{CARGOES[number]} is landed at the eastern berth, and weighed there.")
        pdf.save(tmp_path / "procedure.pdf")
    return pdflake.extract(tmp_path / "procedure.pdf")


def box(last):
    return [["Harbour Board", "Procedure 14", "Revision 3"], ["Landing of cargo", "Approved", last]]


def kinds(document):
    return [page.blocks[0].kind for page in document.pages]


def test_a_box_at_the_top_of_each_page_is_a_table_once_and_then_a_header(tmp_path):
    document = read(tmp_path, [[(40, box(f"Page {number} of 4"))] for number in range(1, 5)])
    assert kinds(document) == ["table", "header", "header", "header"]
    assert [table.page_end for table in document.tables] == [1]
    assert document.pages[2].text == "Coal is landed at the eastern berth, and weighed there."
    assert document.pages[2].blocks[0].text.endswith("Revision 3 Landing of cargo Approved Page 3 of 4")


def test_a_title_block_at_the_foot_of_each_page_is_a_footer(tmp_path):
    document = read(tmp_path, [[(760, box(f"Sheet {number}"))] for number in range(1, 4)])
    assert [page.blocks[-1].kind for page in document.pages] == ["footer"] * 3
    assert document.tables == []


def test_a_table_goes_on_past_the_box(tmp_path):
    def rows(number):
        return [["Cargo", "Calls", "Tonnes"], *([f"Lot {number}{at}", str(at + 3), f"{at}40"] for at in range(28))]

    document = read(tmp_path, [[(40, box(f"Page {number} of 3")), (130, rows(number))] for number in range(1, 4)])
    assert [(table.page_start, table.page_end) for table in document.tables] == [(1, 1), (1, 3)]


def test_forms_that_are_numbered_one_after_another_keep_their_tables(tmp_path):
    for numbers in (["1001", "1002", "1003"], ["001", "002", "003"], ["7", "12", "15"]):
        assert kinds(read(tmp_path, [[(40, box(f"Invoice {number}"))] for number in numbers])) == ["table"] * 3


def test_two_pages_must_be_counted_to_prove_it(tmp_path):
    assert kinds(read(tmp_path, [[(40, box("Draft"))]] * 2)) == ["table", "table"]
    assert kinds(read(tmp_path, [[(40, box(f"Page {number}"))] for number in (1, 2)])) == ["table", "header"]


def test_a_box_is_a_footer_where_other_pages_have_its_words_as_footers():
    def page(number, last):
        return Page(number, 600, 800, blocks=[Block("paragraph", "Grain", Box(50, 100, 500, 200)), last])

    place = Box(50, 760, 500, 780)
    table = Table([Cell(2, 0, 0, "Revision 3", place), Cell(2, 0, 1, "Sheet 2", place)], "rules", 0.9)
    pages = [page(number, Block("footer", f"Sheet {number} Revision 3", place)) for number in (1, 3)]
    pages.insert(1, page(2, boxed := Block("table", "", place, table=table)))
    label_letterheads(pages[:2])
    assert boxed.kind == "table"
    label_letterheads(pages)
    assert (boxed.kind, boxed.text) == ("footer", "Revision 3 Sheet 2")


def test_a_frame_around_each_page_is_no_cell_of_its_title_block(tmp_path):
    with pymupdf.open() as pdf:
        for number in range(1, 4):
            page = pdf.new_page()
            page.draw_rect((57, 14, 582, 828))
            draw_grid(page, box(f"Sheet {number}"), top=784, left=57, width=175)
            lots = [[f"Lot {number}{at}", str(at + 3), f"{at}40"] for at in range(30)]
            draw_grid(page, [["Cargo", "Calls", "Tonnes"], *lots], top=40, width=160)
        pdf.save(tmp_path / "specification.pdf")
    document = pdflake.extract(tmp_path / "specification.pdf")
    assert [(table.page_start, table.page_end, table.n_cols) for table in document.tables] == [(1, 3, 3)]
    assert "Sheet" not in document.pages[1].text
