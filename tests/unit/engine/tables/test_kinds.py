"""Kinds of table that plain rules and plain alignment get wrong, each on a page drawn here."""

import pymupdf
import pytest
from support import tables as t

from pdflake.core.settings import Settings
from pdflake.core.types import Box, Drawing, Word
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.evidence.table_tags import read_table_tags
from pdflake.engine.selection import table_in_box
from pdflake.engine.tables.finding import read_table

ROWS = [["Cargo", "Landed", "Shipped"], ["Timber", "1,200.5", "310"], ["Grain", "88.0", "4,100"], ["Salt", "7.5", "12"]]


def page_with_prose():
    document, page = t.new_page()
    page.insert_textbox((60, 80, 540, 150), (t.PROSE + " ") * 3, fontsize=9)
    page.insert_textbox((60, 520, 540, 600), (t.PROSE + " ") * 4, fontsize=9)
    return document, page


def put_columns(page, rows, xs, *, top=200, pitch=14, bold_head=True):
    for r, row in enumerate(rows):
        for x, text in zip(xs, row, strict=True):
            if text:
                t.put(page, x, top + r * pitch, text, bold=bold_head and not r)


def test_a_shaded_statement_is_one_table_under_its_whole_header():
    document, page = page_with_prose()
    body = [["Revenues:", "", ""], ["  Berthing", "5,048.4", "4,668.0"], ["  Storage", "310.2", "(12.5)"]]
    body += [["Total revenues", "5,358.6", "4,655.5"], ["Expenses:", "", ""], ["  Wages", "2,376.1", "2,213.3"]]
    body += [["  Dredging", "129.6", "104.9"], ["Net earnings", "2,852.9", "2,337.3"]]
    for r in range(0, len(body), 2):
        page.draw_rect((58, 218 + 14 * r, 522, 232 + 14 * r), color=None, fill=(0.8, 0.93, 1))
    t.put(page, 445, 200, "Three Months Ended", align="centre", bold=True)
    t.rule(page, 375, 203, 520, 203)
    for x, year in ((408, "2024"), (486, "2023")):
        t.put(page, x, 213, year, align="centre", bold=True)
        t.rule(page, x - 33, 217, x + 34, 217)
        for r in (1, 7):
            t.put(page, x - 32, 228 + 14 * r, "$")
    t.draw_unruled(page, body, top=228, first=302, width=78)
    table = t.only_table(document)
    header = [(cell.text, cell.col_span) for cell in table.cells if cell.role == "header" and cell.text]
    assert header == [("Three Months Ended", 2), ("2024", 1), ("2023", 1)]
    assert t.rows_of(table)[2:4] == [["Revenues:"], ["Berthing", "$ 5,048.4", "$ 4,668.0"]]
    assert t.rows_of(table)[-1] == ["Net earnings", "$ 2,852.9", "$ 2,337.3"]


def test_a_label_between_its_rows_spans_them():
    document, page = page_with_prose()
    rows = [["", "Cargo", "Tonnes", "Value"]]
    rows += [["", name, f"{61 + 7 * i}.2", f"{12 + i}.40"] for i, name in enumerate(["Grain", "Salt", "Coal", "Wool"])]
    put_columns(page, rows, [150, 230, 300, 360])
    for y, text in ((200, "Quay"), (221, "North"), (249, "South")):
        t.put(page, 150, y, text, bold=y == 200)
    for y in (189, 204, 232, 261):
        t.rule(page, 145, y, 392, y)
    labels = [cell for cell in t.cells_of(t.only_table(document)) if not cell[1]]
    assert labels == [(0, 0, 1, 1, "Quay"), (1, 0, 2, 1, "North"), (3, 0, 2, 1, "South")]


def test_records_of_several_lines_are_one_row_each():
    document, page = page_with_prose()
    rows = [["Date", "Details", "Amount"], ["03/02/2024", "Harbour dues for the", "410.00"], ["", "second week", ""]]
    rows += [["05/02/2024", "Fuel", "96.20"], ["09/02/2024", "Repairs to the crane", "1,250.00"]]
    rows += [["", "and its cables, with", ""], ["", "labour", ""], ["12/02/2024", "Pilotage", "75.00"]]
    put_columns(page, rows, [60, 150, 400], pitch=11)
    t.rule(page, 60, 203, 450, 203)
    assert [row[1] for row in t.rows_of(t.only_table(document))] == [
        *("Details", "Harbour dues for the second week", "Fuel"),
        *("Repairs to the crane and its cables, with labour", "Pilotage"),
    ]


def test_tables_side_by_side_stay_apart():
    document, page = page_with_prose()
    for left, rows in ((60, ROWS), (320, ROWS + ROWS[1:3])):
        right = t.draw_unruled(page, rows, left=left, first=50, width=70)
        for y in (189, 204, 191 + 14 * len(rows)):
            t.rule(page, left, y, right, y)
    assert sorted(map(t.rows_of, t.read(document).tables), key=len) == [ROWS, ROWS + ROWS[1:3]]


def test_a_header_above_the_grid_is_part_of_the_table():
    document, page = page_with_prose()
    put_columns(page, ROWS[:1], [54, 134, 214], top=214)
    t.draw_ruled(page, t.unmerged(ROWS[1:] * 2), top=220, height=16)
    assert t.rows_of(t.only_table(document)) == ROWS + ROWS[1:]


@pytest.mark.parametrize(
    ("line", "form"), [("+{0}+{0}+{0}+", "| {:<10} | {:>10} | {:>10} |"), ("{0} {0} {0}", "{:<12} {:>12} {:>12}")]
)
def test_typed_rules_are_rules_and_not_text(line, form):
    document, page = t.new_page()
    rule = line.format("-" * 12)
    lines = ["STOCK REPORT", "", *[rule] * ("+" in rule), form.format(*ROWS[0]), rule]
    lines += [*(form.format(*row) for row in ROWS[1:] * 2), rule]
    page.insert_text((60, 120), "\n".join(lines), fontname="cour", fontsize=9)
    read = t.read(document)
    assert t.rows_of(read.tables[0]) == ROWS + ROWS[1:]
    assert "---" not in read.pages[0].text and "|" not in read.pages[0].text


def test_rows_that_begin_like_a_caption_or_a_bullet_stay_rows():
    document, page = page_with_prose()
    rows = [
        ["Form", "Packs", "Price"],
        ["Tablet 10 mg", "30", "4.20"],
        ["Scheduled 2", "12", "9.10"],
        ["oats", "7", "1.05"],
    ]
    t.draw_unruled(page, rows)
    assert t.rows_of(t.only_table(document)) == rows


@pytest.mark.parametrize("repeats_labels", [True, False])
def test_columns_that_go_on_across_the_next_page(repeats_labels):
    names = ["Cargo", "Timber", "Grain", "Salt", "Coal", "Wool"]
    years = [[str(2019 + c) if not r else f"{r}{c}.5" for c in range(6)] for r in range(len(names))]
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([[name, *row[:3]] for name, row in zip(names, years, strict=True)]), top=90)
    rest = [[name] * repeats_labels + row[3:] for name, row in zip(names, years, strict=True)]
    t.draw_ruled(document.new_page(), t.unmerged(rest), top=90)
    table = t.only_table(document)
    t.assert_tiles(table)
    assert t.rows_of(table) == [[name, *row] for name, row in zip(names, years, strict=True)]
    assert (table.page_start, table.page_end) == (1, 2)


def test_the_same_rows_under_the_same_headings_are_not_further_columns():
    document = pymupdf.open()
    for _ in range(2):
        t.draw_ruled(document.new_page(), t.unmerged(ROWS + ROWS[1:]), top=90)
    assert {table.n_cols for table in t.read(document).tables} == {3}


def test_a_box_that_a_person_draws_is_read_as_a_table():
    words = [
        Word(text, Box(60 + 90 * c, 200 + 14 * r, 60 + 90 * c + 5 * len(text), 209 + 14 * r), size=9)
        for r, row in enumerate([*ROWS, ["Outside"]])
        for c, text in enumerate(row)
    ]
    assert t.rows_of(read_table(Drawing(words=words), Box(50, 195, 320, 253), 1)) == ROWS
    assert read_table(Drawing(words=words), Box(400, 400, 500, 500), 1) is None


def test_a_ruled_table_in_a_persons_box_is_read_as_a_run_reads_it():
    document, page = page_with_prose()
    rows = [
        ["Kind of\ncargo", "Share of the tonnes", "Shipped"],
        *([name, "12 of 30\n(40%)", "7"] for name, *_ in ROWS[1:]),
    ]
    t.draw_ruled(page, t.unmerged(rows), top=200, width=100)
    document.save("boxed.pdf")
    with Pdf("boxed.pdf") as pdf:
        boxed, _ = table_in_box(pdf, 1, Box(45, 195, 355, 310), Settings())
    found = t.only_table(document, effort="balanced")
    assert (boxed.n_rows, boxed.n_cols, boxed.method) == (4, 3, "rules")
    assert (boxed.confidence, boxed.risk) == pytest.approx((found.confidence, found.risk), abs=0.15)
    assert boxed.confidence < 1


def test_a_files_own_tags_say_where_its_rows_end():
    cells = [
        [["Berth"], ["Agents"]],
        [["North"], ["Marsh", "Webb"]],
        [["South"], ["Ellis"]],
        [["Dock"], ["Ward", "Holt"]],
    ]
    t.write_tagged(cells, "tagged.pdf")
    with Pdf("tagged.pdf") as pdf:
        (tags,) = read_table_tags(pdf, 1)
    assert [row for row, _ in tags] == [0, 0, 1, 1, 2, 2, 3, 3]
    table = t.only_table(pymupdf.open("tagged.pdf"))
    assert t.rows_of(table) == [[" ".join(lines) for lines in row] for row in cells]


def test_tall_headings_above_the_grid_are_its_header():
    document, page = page_with_prose()
    for x, lines in ((100, ["Kind of", "cargo"]), (200, ["Tonnes", "landed in", "the week"]), (300, ["Shipped"])):
        for index, line in enumerate(lines):
            t.put(page, x, 192 + 11 * index, line, align="centre", bold=True)
    t.draw_ruled(page, t.unmerged(ROWS[1:] * 2), top=222, width=100, height=16)
    assert t.rows_of(t.only_table(document)) == [
        ["Kind of cargo", "Tonnes landed in the week", "Shipped"],
        *ROWS[1:] * 2,
    ]


def test_text_that_overflows_its_cell_stays_in_it():
    document, page = page_with_prose()
    name = "Seasoned hardwood planks and poles"
    t.draw_ruled(page, t.unmerged([*ROWS, [name, "", "9"]]), top=200, width=105, height=16)
    assert t.rows_of(t.only_table(document))[-1] == [name, "", "9"]


def test_an_underline_in_a_cell_is_no_border():
    document, page = page_with_prose()
    first = "Deck planks renewed"
    width = pymupdf.get_text_length(first, "helv", t.SIZE)
    rows = [["Job", "Work", "By"], *([f"J-{n}", f"{first}\nafter the gale", "Webb"] for n in range(3))]
    t.draw_ruled(page, t.unmerged(rows), top=200, width=width + 6)
    for row in (1, 2, 3):
        t.rule(page, 60 + width, 212.2 + 26 * row, 60 + 2 * width, 212.2 + 26 * row)
    assert t.rows_of(t.only_table(document))[1] == ["J-0", f"{first} after the gale", "Webb"]


def test_a_caption_and_a_note_inside_the_frame_are_not_rows():
    document, page = page_with_prose()
    body = [(row + 1, *rest) for row, *rest in t.unmerged(ROWS)]
    t.draw_ruled(page, [(0, 0, 1, 3, "Table 4. Cargo by kind"), *body, (5, 0, 1, 3, "Source: the harbour")], top=200)
    table = t.only_table(document)
    assert (t.rows_of(table), table.caption, table.notes) == (ROWS, "Table 4. Cargo by kind", "Source: the harbour")


def test_slanted_headings_are_read_along_their_slope():
    document, page = page_with_prose()
    for x, text in ((150, "Tonnes landed"), (230, "Tonnes shipped")):
        page.insert_text((x, 246), text, fontsize=9, morph=(pymupdf.Point(x, 246), pymupdf.Matrix(45)))
    t.draw_ruled(page, t.unmerged(ROWS[1:] * 2), top=250, height=16)
    assert t.rows_of(t.only_table(document))[0] == ["", "Tonnes landed", "Tonnes shipped"]


def test_the_words_over_each_year_and_the_currency_under_it_are_one_heading():
    document, page = page_with_prose()
    t.draw_unruled(page, [["", "As at", "As at"], ["", "2024", "2023"], ["", "HK$", "HK$"], *ROWS[1:] * 2])
    assert t.rows_of(t.only_table(document))[0] == ["", "As at 2024 HK$", "As at 2023 HK$"]


def test_a_row_of_dots_that_touches_its_label_is_no_part_of_it():
    document, page = page_with_prose()
    t.draw_unruled(page, [ROWS[0], *([name + ". " * 25, *rest] for name, *rest in ROWS[1:] * 2)])
    assert t.rows_of(t.only_table(document)) == ROWS + ROWS[1:]


def test_a_header_on_a_dark_band_with_no_rule_under_it_is_its_own_row():
    document, page = page_with_prose()
    page.draw_rect((50, 200, 290, 220), color=None, fill=(0.1, 0.2, 0.4))
    for y in (200, 240, 260, 280):
        t.rule(page, 50, y, 290, y)
    for x in (50, 130, 210, 290):
        t.rule(page, x, 200, x, 280)
    for x, text in zip((54, 134, 214), ROWS[0], strict=True):
        page.insert_text((x, 214), text, fontsize=9, color=(1, 1, 1))
    put_columns(page, ROWS[1:], [54, 134, 214], top=234, pitch=20, bold_head=False)
    table = t.only_table(document)
    assert (t.rows_of(table), table.method) == (ROWS, "rules")


def test_a_ruled_header_on_a_tall_band_heads_the_unruled_body_under_it():
    document, page = page_with_prose()
    page.draw_rect((55, 180, 385, 226), color=None, fill=(0.1, 0.2, 0.4))
    heads = [(0, 0, 2, 1, "Cargo"), (0, 1, 1, 2, "Tonnes"), (1, 1, 1, 1, "Landed"), (1, 2, 1, 1, "Shipped")]
    t.draw_ruled(page, [(*place, "") for *place, _ in heads], left=55, top=180, width=110, height=23)
    for row, col, *_, text in heads:
        page.insert_text((60 + 110 * col + 70 * bool(col), 196 + 23 * row), text, fontsize=9, color=(1, 1, 1))
    t.put(page, 60, 240, "Bulk", bold=True)
    t.draw_unruled(page, ROWS[1:] * 2, top=254, first=100, width=110)
    table = t.only_table(document)
    assert t.rows_of(table)[-6:] == ROWS[1:] * 2
    assert {"Tonnes", "Landed", "Shipped"} <= {cell.text for cell in table.cells if cell.role == "header"}
