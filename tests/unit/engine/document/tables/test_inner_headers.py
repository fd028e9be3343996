import pytest
from support import tables as t

from pdflake.export.body import grid_of

HEADER = ["", "Landed", "Shipped"]
BODY = [["Timber", "1,200", "310"], ["Grain", "88", "4,100"], ["Salt", "75", "12"]]


def table_with(row, body=BODY):
    document, page = t.new_page()
    t.draw_ruled(page, t.unmerged([HEADER, *body, row, *body]), width=160)
    return t.only_table(document)


@pytest.mark.parametrize(
    "row",
    [["2020:", "", ""], ["Year Ended December 31, 2022", "", ""], ["", "June 2021", "June 2020"], ["Sea", *HEADER[1:]]],
)
def test_a_header_further_down_is_labelled_and_still_exported(row):
    table = table_with(row)
    assert [cell.role for cell in table.cells if not cell.col][3:6] == ["body", "repeated_header", "body"]
    assert grid_of(table)[4] == row and len(table.to_pandas()) == 7


@pytest.mark.parametrize("row", [["Current assets:", "", ""], ["Notes due 2028", "", ""], ["Coal", "none", "none"]])
def test_the_label_of_a_section_and_a_row_of_words_stay_in_the_body(row):
    assert {cell.role for cell in table_with(row).cells if cell.row} == {"body"}


def test_a_year_with_no_amounts_among_other_years_stays_in_the_body():
    table = table_with(["2020", "", ""], [["2018", "1,200", "310"], ["2019", "88", "4,100"]])
    assert {cell.role for cell in table.cells if cell.row} == {"body"}
