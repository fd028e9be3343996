import pytest
from support import tables as t

HEADER = ["Cargo", "Landed", "Shipped"]
BODY = [["Timber", "1,200.5", "310"], ["Grain", "88.0", "4,100"], ["Salt", "7.5", "12"]]


def two_pages(first, second, *, width=160, between=None):
    document, page = t.new_page()
    first = first if isinstance(first[0], tuple) else t.unmerged(first)
    t.draw_ruled(page, first, top=770 - 26 * (first[-1][0] + 1), width=width)
    t.put(page, 290, 815, "7")
    page = document.new_page()
    t.put(page, 50, 40, "Harbour annual report")
    if between:
        t.put(page, 50, 90, between, bold=True)
    t.draw_ruled(page, t.unmerged(second), top=100, width=width)
    return t.read(document)


def test_a_repeated_header_is_kept_and_labelled():
    document = two_pages([HEADER, *BODY[:2]], [HEADER, BODY[2]], between="Table 1 (continued)")
    (table,) = document.tables
    assert [cell.role for cell in table.cells if not cell.col] == ["header", "body", "body", "repeated_header", "body"]
    assert [block.text for block in document.pages[1].blocks if block.table] == [
        "Cargo\tLanded\tShipped\nSalt\t7.5\t12"
    ]


def test_tables_with_the_same_columns_stay_apart():
    assert len(two_pages([HEADER, *BODY], [["Port", "Ships", "Crews"], *BODY]).tables) == 2
    assert len(two_pages([HEADER, *BODY], [HEADER, *BODY], between="Table 2. The year before").tables) == 2


def test_a_header_cut_in_the_middle_of_its_cells():
    first = [(0, 0, 1, 3, "出席情况"), (1, 0, 1, 1, "姓名"), (1, 1, 1, 1, "本报告期应参"), (1, 2, 1, 1, "现场出席董事")]
    (table,) = two_pages(first, [["", "加次数", "会次数"], ["张三", "5", "3"]], width=63).tables
    assert table.to_pandas().to_dict("records") == [{"姓名": "张三", "本报告期应参加次数": 5, "现场出席董事会次数": 3}]


def test_a_part_of_one_row_does_not_lower_the_confidence():
    (table,) = two_pages([HEADER, *BODY], [BODY[0]]).tables
    assert table.n_rows == 5 and table.confidence > 0.95


def test_a_row_cut_in_the_middle_of_a_label_and_a_number():
    first = [HEADER, BODY[0], ["Fertiliser and other", "677,268,", "4"]]
    (table,) = two_pages(first, [["chemicals", "068.75", ""], BODY[2]], width=90).tables
    t.assert_tiles(table)
    assert t.rows_of(table)[2:] == [["Fertiliser and other chemicals", "677,268,068.75", "4"], BODY[2]]


def test_a_row_with_only_a_label_is_not_the_rest_of_the_row_before():
    (table,) = two_pages([HEADER, *BODY], [["Other", "", ""], BODY[0]]).tables
    assert t.rows_of(table)[3:5] == [BODY[2], ["Other", "", ""]]


def test_an_unruled_table_goes_on():
    document, page = t.new_page()
    t.draw_unruled(page, [HEADER, *BODY, *BODY], top=680)
    t.draw_unruled(document.new_page(), BODY * 2, top=90)
    assert t.rows_of(t.only_table(document)) == [HEADER, *BODY * 4]


def test_a_dash_under_a_number_is_not_its_minus_sign():
    (table,) = two_pages([HEADER, ["Coal", "28,133.87", "19,638.02"]], [["Ore", "12,282.92", "-"]]).tables
    assert t.rows_of(table)[1:] == [["Coal", "28,133.87", "19,638.02"], ["Ore", "12,282.92", "-"]]


def test_a_number_with_no_commas_is_whole_in_a_row_that_is_cut():
    (table,) = two_pages(
        [["Port", "Sum", "Done"], ["Ob", "1,200", "106.9"]], [["", ".50", "5%"], ["Don", "7", "8%"]], width=33
    ).tables
    assert t.rows_of(table)[1] == ["Ob", "1,200.50", "106.95%"]


def unruled_pages(first, second, **options):
    document, page = t.new_page()
    t.draw_unruled(page, first, top=780 - 14 * len(first), **options)
    t.draw_unruled(document.new_page(), second, top=70, **options)
    return t.read(document)


def test_a_last_row_alone_on_its_page_stays_in_the_table():
    document = unruled_pages([HEADER, *BODY * 3], [["Coal", "45.5", "1,310"]])
    (table,) = document.tables
    assert t.rows_of(table)[-1] == ["Coal", "45.5", "1,310"] and table.page_end == 2
    assert document.pages[1].text == "Coal\t45.5\t1,310"


def test_a_running_head_is_no_last_row():
    document = unruled_pages([HEADER, *BODY * 3], [["Harbour annual report", "", "12"]])
    assert [table.page_end for table in document.tables] == [1]


def test_a_column_that_is_empty_on_the_second_page_keeps_its_place():
    header = ["Details", "Paid out", "Paid in", "Balance"]
    out, received = ["Postage and parcels", "31.02", "", "3,474.55"], ["Receipt", "", "351.89", "4,339.75"]
    (table,) = unruled_pages([header, *[out, received] * 4], [out] * 6).tables
    t.assert_tiles(table)
    assert t.rows_of(table)[-6:] == [out] * 6


def test_the_same_table_for_another_date_is_another_table():
    first, second = ([[corner, "Landed", "Shipped"], *BODY * 2] for corner in ("June 30, 2023", "December 31, 2022"))
    assert [t.rows_of(table) for table in unruled_pages(first, second).tables] == [first, second]


def test_a_new_header_is_not_the_rest_of_the_last_amounts():
    first = [["", "June 30, 2023", "June 30, 2022"], *BODY * 2]
    second = [["", "March 31, 2023", "March 31, 2022"], *BODY[::-1] * 2]
    assert [t.rows_of(table) for table in unruled_pages(first, second).tables] == [first, second]


@pytest.mark.parametrize("amounts_first", [True, False])
def test_a_label_cut_by_the_page_break_is_one_row(amounts_first):
    amounts = [["9.5", "70"], ["", ""]][:: 1 if amounts_first else -1]
    first, second = [HEADER, *BODY, ["Spare parts for", *amounts[0]]], [["cranes", *amounts[1]], *BODY]
    (table,) = two_pages(first, second).tables
    assert t.rows_of(table)[4:6] == [["Spare parts for cranes", "9.5", "70"], BODY[0]]


def test_ruled_tables_that_touch_are_parted_at_their_captions():
    other = [["Port", "Ships", "Crews"], ["Ob", "12", "140"], ["Don", "7", "85"]]
    cells = [*t.unmerged([HEADER, *BODY]), (4, 0, 1, 3, "(2) Ships by port:")]
    cells += [(row + 5, *rest) for row, *rest in t.unmerged(other)]
    document, page = t.new_page()
    t.draw_ruled(page, cells)
    first, second = t.read(document).tables
    assert (t.rows_of(first), t.rows_of(second)) == ([HEADER, *BODY], other)
    assert second.caption == "(2) Ships by port:"
