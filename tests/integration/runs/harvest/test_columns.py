from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.reports import HEADER, PROSE, RECIPE, ROWS, Report, cargo, harvested, recipe, values

from pdflake.runs.harvest.recipe import Column
from pdflake.runs.harvest.values import read_value


@settings(max_examples=12)
@given(st.permutations(range(4)), st.sets(st.tuples(st.integers(0, 3), st.integers(1, 3)), max_size=5))
def test_columns_go_by_header_and_blanks_shift_nothing(order, blanks):
    rows = [[f"Port {'ABCD'[r]}", str(10 + r), f"{20 + r}.50", str(30 + r)] for r in range(4)]
    for row, col in blanks:
        rows[row][col] = ""
    header, *shuffled = ([row[col] for col in order] for row in [[*HEADER, "Ships"], *rows])
    assert values(harvested(cargo(shuffled, header))) == [[text or None for text in row[:3]] for row in rows]


@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_is_followed_over_many_pages(repeat):
    rows = [[f"Port {n}", str(n), f"{n}.25"] for n in range(1, 101)]
    report = Report().title("Cargo by region").table([HEADER, *rows, ["Total", "5050", "5075.00"]], repeat)
    outcome = harvested(report.title("Outlook").page().filler(4), recipe(within_pages=1))
    assert values(outcome) == rows
    assert [page for page, _ in outcome.rows][::45] == [1, 2, 3]
    assert outcome.pages_read == [1, 2, 3]


def test_a_row_cut_by_the_page_is_one_row():
    report = (
        Report().title("Cargo by region").leave(3).table([HEADER, ROWS[0], ["South\nIslands", "9", "1.50"], ROWS[2]])
    )
    strict = recipe(RECIPE.replace('"integer"', '"integer"\nallow_blank = false'))
    assert values(harvested(report, strict))[1:] == [["South Islands", "9", "1.50"], ["East", "75", "310.00"]]


def test_stacked_headers_tell_like_columns_apart():
    header = [["Region", "2023", "<", "2024", "<"], ["^", "Tonnes", "Revenue", "Tonnes", "Revenue"]]
    report = (
        Report().title("Cargo by region").table([*header, ["North", "1", "2", "3", "4"], ["^", "5", "6", "7", "8"]])
    )
    outcome = harvested(report)
    assert (outcome.kind, outcome.rows) == ("column_missing", [])
    assert 'tonnes fits "2023 Tonnes" and "2024 Tonnes"' in outcome.detail
    columns = {"region": {"headers": "Region"}, "tonnes": {"headers": "2024 Tonnes", "type": "integer"}}
    assert values(harvested(report, recipe(columns=columns))) == [["North", "3"], ["North", "7"]]


def test_one_of_several_tables_that_share_a_grid():
    rows = [
        ["Ships", "12", "3"],
        ["Exports", "<", "<"],
        HEADER,
        ["West", "1", "2"],
        ["Imports", "<", "<"],
        HEADER,
        *ROWS,
    ]
    report = cargo(rows, ["Fleet", "Owned", "Hired"])
    assert values(harvested(report, recipe(end="Imports"))) == [["West", "1", "2"]]
    assert [row[0] for row in values(harvested(report, recipe(start="Imports")))] == ["North", "South", "East"]


def test_ingests_checks_warn_or_take_the_rows_away():
    checks = {"thresholds": {"table_confidence": 1}}
    warned = harvested(cargo(), checks=checks)
    assert (len(warned.rows), "doubtful" in warned.detail) == (3, True)
    assert harvested(cargo(), checks=checks | {"severities": {"table_confidence": "critical"}}).kind == "bad_value"


def test_text_must_be_the_whole_header_but_for_a_unit():
    assert values(harvested(cargo(header=["Area", "Tonnage", "Revenue ($)"])))[0] == ["North", "1200", "5400.50"]
    assert values(harvested(cargo(header=["Area", "Tonnage", "Revenue growth"])))[0] == ["North", "1200", None]


def test_a_missing_column_is_named_with_the_nearest_header():
    outcome = harvested(cargo(header=["Region", "Weight", "Revenue"]))
    assert (outcome.kind, outcome.column, outcome.rows) == ("column_missing", "tonnes", [])
    assert outcome.nearest_header == "Region | Weight | Revenue"


@pytest.mark.parametrize(
    ("row", "column", "cause"),
    [
        (["West", "many", "1.00"], "tonnes", '"many" is not a number'),
        (["West", "2.5", "1.00"], "tonnes", "is not an integer"),
        (["", "2", "1.00"], "region", "region is blank"),
        (["Ships that called", "<", "12"], "tonnes", "spans the columns region and tonnes"),
    ],
)
def test_one_bad_value_takes_every_row_away(row, column, cause):
    outcome = harvested(cargo([*ROWS, row, ROWS[0]]))
    assert (outcome.kind, outcome.column, outcome.rows) == ("bad_value", column, [])
    assert cause in outcome.detail


def test_labels_totals_and_what_follows_an_end_row_are_left_out():
    rows = [["Mainland ports", "<", "<"], ["Total Energy", "1", "2"], ["Total:", "1", "2"], ["Memo", "", ""], ROWS[0]]
    assert values(harvested(cargo(rows), recipe(end="Memo"))) == [["Total Energy", "1", "2"]]


def test_rows_that_were_not_read_as_a_table_are_not_dropped_in_silence():
    report = Report().title("Cargo by region").leave(4).table([HEADER, *ROWS]).page().text("West 40 12.50", PROSE)
    outcome = harvested(report)
    assert (outcome.kind, outcome.rows) == ("bad_value", [])


def read(text, decimal_mark=None, **column):
    return read_value(text, None, Column.model_validate({"headers": "any"} | column), recipe(decimal_mark=decimal_mark))


@pytest.mark.parametrize(
    ("text", "column", "value"),
    [
        ("000059", {}, "000059"),
        ("－", {"type": "integer"}, None),
        ("１２ 次", {"type": "integer", "remove": "次"}, 12),
        ("56 200,50", {"type": "decimal"}, Decimal("56200.50")),
        ("1.234", {"type": "integer", "decimal_mark": ","}, 1234),
        ("2024 年3 月5 日", {"type": "date"}, date(2024, 3, 5)),
        ("5 March 2024", {"type": "date"}, date(2024, 3, 5)),
        ("01/02/2024", {"type": "date", "formats": "%d/%m/%Y"}, date(2024, 2, 1)),
        ("Нет", {"type": "boolean"}, False),
    ],
)
def test_values(text, column, value):
    assert read(text, **column) == value


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [("01/02/2024", "date", "formats"), ("1.234", "decimal", "decimal_mark"), ("1 2", "integer", "not a number"),
     ("9" * 20, "integer", "more digits"), ("a\ufffdb", "text", "decode")],
)  # fmt: skip
def test_a_doubtful_value_is_refused(text, kind, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, type=kind)


def test_a_total_is_skipped_though_its_label_is_in_a_column_that_is_not_taken():
    figures = recipe(columns={"tonnes": {"headers": "Tonnes", "type": "integer"}})
    assert values(harvested(cargo([*ROWS, ["Total", "2,255", "5,690.25"]]), figures)) == [["1200"], ["980"], ["75"]]


def test_figures_that_ran_into_the_next_column_are_a_miss():
    outcome = harvested(cargo([["North", "", "12 late"], ["South", "", "7 early"]], ["Region", "Tonnes", "Remarks"]))
    assert (outcome.kind, outcome.column) == ("bad_value", "tonnes")


def test_a_row_with_no_cell_of_its_own_is_no_record():
    rows = [["North", "12", "5.50"], ["^", "", "^"], ["South", "7", "2.25"]]
    assert values(harvested(cargo(rows))) == [rows[0], rows[2]]
