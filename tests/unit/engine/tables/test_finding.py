import pymupdf
import pytest
from support import tables as t
from support.sheets import laid_out, run

from pdflake.core.types import Rule

ROWS = [["Cargo", "Landed", "Shipped"], ["Timber", "1,200.5", "310"], ["Grain", "88.0", "4,100"], ["Salt", "7.5", "12"]]


def test_shading_behind_each_line_of_a_heading_makes_no_rows():
    document, page = t.new_page()
    for x in (50, 130, 210):
        for box in ((x, 150, x + 80, 176), (x + 3, 152, x + 77, 163), (x + 3, 163, x + 77, 174)):
            page.draw_rect(box, color=None, fill=(0.8, 0.8, 0.8))
    t.draw_ruled(page, t.unmerged([["Kind of\ncargo", "Tonnes\nlanded", "Tonnes\nshipped"], *ROWS[1:]]))
    assert t.rows_of(t.only_table(document)) == [["Kind of cargo", "Tonnes landed", "Tonnes shipped"], *ROWS[1:]]


def test_rules_that_part_only_groups_of_rows_and_columns():
    document, page = t.new_page()
    t.draw_unruled(page, ROWS)
    for y in (188, 204, 248):
        t.rule(page, 55, y, 385, y)
    for x in (55, 240, 385):
        t.rule(page, x, 188, x, 248)
    assert t.rows_of(t.only_table(document)) == ROWS


def test_text_that_touches_across_a_rule_is_parted():
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([*ROWS[:3], ["Salt", "", ""]]))
    t.put(page, 209.8, 239, "7.5%", align="right")
    t.put(page, 210.2, 239, "12")
    assert t.rows_of(t.only_table(document))[3] == ["Salt", "7.5%", "12"]


def test_a_number_wrapped_in_its_cell_is_one_number():
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([*ROWS[:2], ["Grain", "1,234,567.8\n9", "-12,345,\n678.90"]]), width=56)
    assert [str(cell.value) for cell in t.only_table(document).cells[-2:]] == ["1234567.89", "-12345678.90"]


@pytest.mark.parametrize("after", [ROWS[2:], []])
@pytest.mark.parametrize(("start", "end"), [("12,345,", "678.90"), ("12,345,6", "78.90"), ("12,345,678.", "90")])
def test_a_number_wrapped_in_a_borderless_table_is_one_number(start, end, after):
    document, page = t.new_page()
    t.draw_unruled(page, [*ROWS, ["Coal", start, "44"], ["", end, ""], *after])
    table = t.only_table(document)
    assert t.rows_of(table) == [*ROWS, ["Coal", "12,345,678.90", "44"], *after]
    assert str(table.to_pandas()["Landed"][3]) == "12345678.90"


def test_a_total_with_no_label_is_not_the_end_of_a_wrapped_number():
    document, page = t.new_page()
    rows = [*ROWS, ["Coal", "1,234", "44"], ["", ".5", "5"]]
    t.draw_unruled(page, rows)
    assert t.rows_of(t.only_table(document)) == rows


def test_a_statement_with_leaders_currency_signs_indents_and_wrapped_labels():
    document, page = t.new_page()
    rows = [
        ["", "2024", "2023"],
        ["Assets:", "", ""],
        ["   Cash" + " ." * 25, "1,200", "950"],
        ["   Amounts due from shippers, net of", "", ""],
        ["      allowances", "(2,583)", "77"],
        ["   Stores" + "." * 50, "31.5", "-"],
        ["Total", "4,000", "1,027"],
    ]
    t.draw_unruled(page, rows)
    for x in (255, 330):
        t.put(page, x, 228, "$")
    table = t.only_table(document)
    assert t.rows_of(table)[1:] == [
        ["Assets:"],
        ["Cash", "$ 1,200", "$ 950"],
        ["Amounts due from shippers, net of allowances", "(2,583)", "77"],
        ["Stores", "31.5", "-"],
        ["Total", "4,000", "1,027"],
    ]
    assert list(table.to_pandas()["2023"].dropna()) == [950, 77, 0, 1027]


def test_a_table_in_one_column_of_the_page_leaves_the_other_alone():
    document, page = t.new_page()
    page.insert_textbox((50, 150, 285, 400), (t.PROSE + " ") * 7, fontsize=9, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    t.draw_unruled(page, ROWS + ROWS[1:], left=310, first=60)
    assert t.rows_of(t.only_table(document)) == ROWS + ROWS[1:]


@pytest.mark.parametrize("angle", [90, 270])
def test_a_sideways_table_on_an_upright_page(angle):
    source, drawn = t.new_page()
    t.draw_ruled(drawn, t.unmerged(ROWS))
    document, page = t.new_page()
    page.insert_textbox((50, 60, 545, 200), (t.PROSE + " ") * 4, fontsize=9)
    page.show_pdf_page(pymupdf.Rect(200, 300, 320, 560), source, rotate=angle, clip=pymupdf.Rect(40, 142, 300, 262))
    table = t.only_table(document)
    assert t.rows_of(table) == ROWS
    assert all(cell.box.y0 > 300 and cell.box.height > cell.box.width for cell in table.cells)


def prose_in_columns(page):
    for x in (50, 220, 390):
        page.insert_textbox((x, 100, x + 155, 500), (t.PROSE + " ") * 6, fontsize=9, align=pymupdf.TEXT_ALIGN_JUSTIFY)


def contents(page):
    t.draw_unruled(
        page, [[f"Chapter on {name}", str(3 + 7 * i)] for i, name in enumerate(["tides", "ships", "fees"] * 3)]
    )


def bar_chart(page):
    for step in range(6):
        t.rule(page, 100, 400 - 30 * step, 420, 400 - 30 * step)
        t.put(page, 95, 403 - 30 * step, str(20 * step), align="right")
    for index, height in enumerate([60, 95, 120, 33, 140]):
        page.draw_rect((115 + 60 * index, 400 - height, 150 + 60 * index, 400), color=None, fill=(0.2, 0.4, 0.7))
        t.put(page, 125 + 60 * index, 396 - height, str(height * 2 // 3))
        t.put(page, 120 + 60 * index, 414, str(2019 + index))


def boxed_note(page):
    page.draw_rect((50, 100, 545, 200))
    t.rule(page, 50, 120, 545, 120)
    t.put(page, 55, 114, "A word of warning", bold=True)
    page.insert_textbox((55, 125, 540, 200), (t.PROSE + " ") * 3, fontsize=9)


def numbered_list(page):
    for index in range(6):
        t.put(page, 60, 200 + 14 * index, f"{index + 1}.")
        t.put(page, 95, 200 + 14 * index, "Check the moorings before the tide turns")


@pytest.mark.parametrize("draw", [prose_in_columns, contents, bar_chart, boxed_note, numbered_list])
def test_what_is_not_a_table(draw):
    document, page = t.new_page()
    draw(page)
    assert t.read(document).tables == []


def test_the_caption_unit_and_notes_stay_with_their_table():
    document, page = t.new_page()
    t.put(page, 50, 115, "Table 3. Cargo by kind", bold=True)
    t.put(page, 200, 143, "(in thousands of tonnes)")
    t.draw_ruled(page, t.unmerged(ROWS))
    t.put(page, 50, 268, "Source: the harbour office.")
    t.put(page, 50, 330, t.PROSE)
    table = t.only_table(document)
    assert table.caption == "Table 3. Cargo by kind"
    assert (table.unit, table.notes) == ("(in thousands of tonnes)", "Source: the harbour office.")


def test_numbers_and_dates_wrapped_in_narrow_cells_make_no_rows():
    document, page = t.new_page()
    row = ["North\nquay", "-\n50,3\n44,3\n86.3\n5", "2019\n04\n12"]
    t.draw_ruled(page, t.unmerged([["Berth", "Sum", "Day"], row]), width=32, height=60)
    assert t.rows_of(t.only_table(document))[1:] == [["North quay", "-50,344,386.35", "2019 04 12"]]


def test_a_spanning_row_does_not_part_a_table_with_open_sides():
    document, page = t.new_page()
    t.draw_ruled(page, [*t.unmerged(ROWS[:2]), (2, 0, 1, 3, "Of which in bulk")], sides=False)
    t.draw_ruled(page, t.unmerged(ROWS[2:]), top=228, sides=False)
    assert t.rows_of(t.only_table(document)) == [*ROWS[:2], ["Of which in bulk"], *ROWS[2:]]


def test_the_shading_of_the_next_table_is_not_a_bar_chart():
    document, page = t.new_page()
    sparse = [[name, "", "7" * (index % 2)] for index, name in enumerate("ABCDEFGH")]
    t.draw_ruled(page, t.unmerged(sparse), top=300)
    for index, height in enumerate((8, 14, 20)):
        page.draw_rect((50 + 80 * index, 566 - height, 130 + 80 * index, 566), color=None, fill=(0.8, 0.8, 0.8))
    t.draw_ruled(page, t.unmerged(ROWS), top=540)
    assert [t.rows_of(table) for table in t.read(document).tables] == [sparse, ROWS]


def test_a_running_head_is_not_a_row_of_the_table_under_it():
    document, page = t.new_page()
    t.put(page, 60, 50, "Harbour handbook")
    t.put(page, 380, 50, "34", align="right")
    t.draw_unruled(page, ROWS, top=75)
    read = t.read(document)
    assert t.rows_of(read.tables[0]) == ROWS and "handbook" not in read.pages[0].text


def test_a_column_named_like_a_caption_stays_in_the_header():
    document, page = t.new_page()
    t.draw_unruled(page, [["", "Schedule", "30.06.2009"], ["", "number", "tonnes"], *ROWS[1:]], pitch=11)
    assert t.rows_of(t.only_table(document))[0] == ["", "Schedule number", "30.06.2009 tonnes"]


def test_contents_with_page_numbers_of_four_digits():
    document, page = t.new_page()
    t.draw_unruled(page, [[name + " ." * 30, str(1090 + i)] for i, name in enumerate(t.PROSE.split()[:14])])
    assert not t.read(document).tables


def test_a_two_character_label_that_is_spread_out_is_one_cell():
    document, page = t.new_page()
    t.draw_unruled(page, [["项", "期末", "期初"], *ROWS[1:], ["合", "1,296.0", "4,422"]])
    t.put(page, 100, 200, "目")
    t.put(page, 100, 256, "计")
    rows = t.rows_of(t.only_table(document))
    assert (rows[0], rows[-1]) == (["项 目", "期末", "期初"], ["合 计", "1,296.0", "4,422"])


def test_shaded_cells_of_several_widths_are_not_bars():
    document, page = t.new_page()
    cells = [(0, 0, 1, 1, "Grain"), (1, 0, 1, 2, "Timber"), (2, 0, 1, 3, "Salt"), (3, 0, 1, 1, "Coal")]
    for row, _, _, span, _ in cells:
        page.draw_rect((50, 150.3 + 26 * row, 50 + 80 * span, 175.7 + 26 * row), color=None, fill=(0.8, 0.8, 0.8))
    cells += [(row, col, 1, 1, "7" * (col == 4)) for row, _, _, span, _ in cells for col in range(span, 5)]
    t.draw_ruled(page, cells)
    assert t.cells_of(t.only_table(document)) == sorted(cells)


def test_a_wrapped_chinese_label_keeps_its_row_whole():
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([["名称", "范围"], ["北方化肥\n有限公司", "0.31%\n0.62%"]]), width=48)
    assert t.rows_of(t.only_table(document))[1:] == [["北方化肥有限公司", "0.31% 0.62%"]]


def test_a_column_of_ruled_rows_that_stays_text_loses_nothing_and_is_not_flagged():
    document, page = t.new_page()
    for row, name in enumerate(["Timber", "Grain", "Salt", "Wool"]):
        t.put(page, 205, 214 + 20 * row, name)
    for row in range(5):
        t.rule(page, 200, 200 + 20 * row, 260, 200 + 20 * row)
    page = t.read(document).pages[0]
    assert " ".join(block.text for block in page.blocks).split() == ["Timber", "Grain", "Salt", "Wool"]
    assert not page.findings


def test_a_table_that_has_lost_a_character_says_where():
    rows = [["Cargo", "Tonnes"], ["Timber", "12"], ["Gr\ufffdin", "30"], ["Salt", "7"]]
    runs = [run(text, 104 + 80 * c, 214 + 20 * r) for r, row in enumerate(rows) for c, text in enumerate(row)]
    rules = [Rule(True, y, 100, 260) for y in range(200, 281, 20)] + [Rule(False, x, 200, 280) for x in (100, 180, 260)]
    (block,) = laid_out(runs, rules=rules).blocks
    assert "could not be decoded" in block.table.doubt
    assert min(block.table.cells, key=lambda cell: cell.confidence).text == "Gr\ufffdin"
