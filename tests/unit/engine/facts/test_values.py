from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdflake.core.text.numbers import parse_number
from pdflake.core.types import Block, Box, Cell, Document, Page, Table
from pdflake.engine.document.tables.joining import finish_tables
from pdflake.engine.facts.reading import add_facts, read_figures


def finished(*tables, prose=""):
    """A document with each table, given as rows of texts or of (text, row_span, col_span), on one page."""
    blocks = [Block("paragraph", prose, Box(0, 0, 9, 9))]
    for rows in tables:
        cells = []
        for r, row in enumerate(rows):
            for c, item in enumerate(row):
                if item is not None:
                    text, *spans = item if isinstance(item, tuple) else (item,)
                    cells.append(Cell(1, r, c, text, Box(c * 50, 300 + r * 20, c * 50 + 50, 320 + r * 20), *spans))
        blocks.append(Block("table", "", Box(0, 300, 500, 400), table=Table(cells, "rules", 1.0)))
    document = Document("0" * 64, 1, pages=[Page(1, 595, 842, blocks=blocks)])
    finish_tables(document)
    add_facts(read_figures(document), document.tables)
    return document


def column(*texts):
    return [["Name", "Amount"], *(["x", text] for text in texts)]


def values(table):
    return [None if cell.value is None else str(cell.value) for cell in table.cells if cell.col == 1 and cell.row]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.50", "1234.50"), ("1.234,5", "1234.5"), ("1 234,5", "1234.5"), ("1\u00a0234\u202f567", "1234567"),
        ("(2,583.0)", "-2583.0"), ("−7", "-7"), ("12.5%", "12.5"), ("(3.1)%", "-3.1"), ("１２３．４５", "123.45"),
        ("△747", "-747"), ("$ (1,234,567)", "-1234567"), ("12,34,567", "1234567"), ("1'234.5", "1234.5"),
        ("0,125", "0.125"), (".5", "0.5"), ("15-", "-15"), ("1.5E-03", "0.0015"), ("12.5¹", "12.5"), ("7**", "7"),
        ("12345678901234567890.123456789012", "12345678901234567890.123456789012"), ("-0.00", "0.00"),
        ("14,055.75 CR", "14055.75"), ("640.00 DR", "-640.00"), ("CHF 1'204'330.25", "1204330.25"), ("5 IDR", "5"),
        ("kr 11.870,25", "11870.25"), ("1 384,75 zł", "1384.75"), ("$34⁴⁹", "34.49"), ("34⁴⁹", "34"), ("25,-", "25"),
        ("▲ 1.8%", "1.8"), ("▼ 4.3%", "-4.3"), ("▼ -4.3%", "-4.3"), ("131↓", "131"), ("118 ↑", "118"),
        ("١٬٢٨٤", "1284"), ("١٫٢٨٤", "1.284"), ("۲۶٫۷۵٪", "26.75"), ("%8.6", "8.6"), ("\u200f\u200e-٣١٥", "-315"),
        ("1 1/4", "1.25"), ("2⅜", "2.375"), ("1¹⁄₄", "1.25"), ("¾", "0.75"), ("-1-1/2", "-1.5"), ("6 1/2%", "6.5"),
    ],
)  # fmt: skip
def test_a_number_is_read_exactly(text, value):
    assert str(parse_number(text)) == value


@pytest.mark.parametrize(
    "text",
    ["", "000059", "2019-12-31", "1.2.3", "3-5", "(12", "12 34", "1,23,4", "--5", "10²", "9" * 27, "0." + "1" * 13],
)
def test_what_is_no_number_or_cannot_be_stored_has_no_value(text):
    assert parse_number(text) is None


@given(st.decimals(-(10**15), 10**15, places=3), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_any_printed_number_comes_back(number, marks, brackets):
    text = f"{abs(number):,}".translate(str.maketrans(",.", marks))
    if number < 0:
        text = f"({text})" if brackets else f"-{text}"
    assert parse_number(text, marks[1]) == number


def test_each_column_settles_its_own_separator():
    (table,) = finished([["Name", "A", "B"], ["x", "1,234", "1,234"], ["y", "5.5", "5,5"]]).tables
    assert [cell.value for cell in table.cells if cell.text == "1,234"] == [1234, Decimal("1.234")]


def test_another_table_or_the_prose_settles_a_separator():
    assert values(finished(column("1.234"), column("7,5")).tables[0]) == ["1234"]
    assert values(finished(column("1,234"), prose="Sales rose by 3.5% to 1,200.40.").tables[0]) == ["1234"]
    assert values(finished(column("1,234"), prose="Выручка по отчету в рублях и в валюте. " * 4).tables[0]) == ["1.234"]


def test_an_ambiguous_number_is_null_and_reported():
    document = finished(column("1,234", "12"))
    assert values(document.tables[0]) == [None, "12"]
    (finding,) = document.findings
    assert (finding.check, finding.severity, finding.table_id) == (
        "ambiguous_number",
        "info",
        document.tables[0].table_id,
    )


def test_a_dash_is_nil_only_among_numbers():
    assert values(finished(column("5", "–", "--")).tables[0]) == ["5", "0", None]
    assert values(finished(column("yes", "–", "no")).tables[0]) == [None] * 3


def test_a_triangle_is_a_minus_only_in_japanese():
    japanese = "売上高は前年より増加しました。"
    assert values(finished(column("▲ 1.8", "2.5"), prose=japanese).tables[0]) == ["-1.8", "2.5"]
    assert values(finished(column("▲ 1.8", "▼ 2.5"), prose=japanese).tables[0]) == ["1.8", "-2.5"]
    assert values(finished(column("▲ 1.8", "2.5")).tables[0]) == ["1.8", "2.5"]


def test_an_arrow_is_a_sign_among_changes_but_not_among_laboratory_results():
    assert values(finished(column("4.5% ↓", "1.5% ↑", "0.0%")).tables[0]) == ["-4.5", "1.5", "0.0"]
    results = [["x", result, "3.80-5.10"] for result in ("↓3.61", "3.5% ↓", "6.2 H", "4.4")]
    assert values(finished([["Test", "Result", "Range"], *results]).tables[0]) == ["3.61", "3.5", "6.2", "4.4"]


def test_a_bare_fraction_is_a_number_only_among_mixed_numbers():
    assert values(finished(column("1 1/2", "3/4", "2 1/3")).tables[0]) == ["1.5", "0.75", None]
    assert values(finished(column("1/2", "3/4", "1/2/24", "1-1/2/24")).tables[0]) == [None] * 4


def test_a_note_mark_is_dropped_but_a_second_figure_is_not():
    assert values(finished(column("1,573.5 (1)", "12.5 (a)", "7", "8", "9")).tables[0])[:2] == ["1573.5", "12.5"]
    assert values(finished(column("73 (1)", "7"), prose="(1) Includes a fine.").tables[0]) == ["73", "7"]
    assert values(finished(column("73 (1)", "88 (30)"), prose="(1) Includes a fine.").tables[0]) == [None, None]
    assert values(finished(column("73 (1)", "7", "8")).tables[0])[0] is None


def test_a_statement_with_no_prose_shows_its_language_by_its_labels():
    (table,) = finished([["Statement of operations", "Year 3"], ["Total revenue", "48,216"]]).tables
    assert values(table) == ["48216"]


def test_codes_keep_their_zeros():
    (table,) = finished(column("000059", "600519")).tables
    assert values(table) == [None, None]
    assert list(table.to_pandas()["Amount"]) == ["000059", "600519"]


def test_two_numbers_one_above_the_other_are_not_one():
    assert values(finished(column("12\n345", "7")).tables[0]) == [None, "7"]


def test_a_frame_has_named_and_typed_columns():
    rows = [
        [("Port", 2, 1), ("Cargo", 1, 2), None, ("", 2, 1)],
        [None, "Ships", "Tonnes", None],
        [("Hull", 2, 1), "3", "0.10", "a"],
        [None, "n/a", "1,200.25", "7"],
    ]
    (table,) = finished(rows).tables
    frame = table.to_pandas()
    assert list(frame.columns) == ["Port", "Cargo Ships", "Cargo Tonnes", "column_3"]
    assert list(map(str, frame.dtypes)) == ["string", "Int64", "object", "string"]
    assert list(frame["Cargo Tonnes"]) == [Decimal("0.10"), Decimal("1200.25")]
    assert pd.isna(frame["Port"][1])
    assert list(table.to_pandas(fill_merged=True)["Port"]) == ["Hull", "Hull"]


def test_equal_headings_get_different_names():
    (table,) = finished([["A", "A", "A"], ["1", "2", "3"]]).tables
    assert list(table.to_pandas().columns) == ["A", "A_2", "A_3"]


def test_one_misprint_does_not_turn_its_column_into_fractions():
    document = finished(column(*["1,234.50"] * 12), column("35,000", "10,5000", "2,000"))
    assert values(document.tables[1])[::2] == ["35000", "2000"]
