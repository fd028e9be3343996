"""What each kind of correction does to a document."""

from dataclasses import replace

import pytest
from support.corrections import Printed, cells_of, correct, document_of, texts

from pdflake.core.errors import UsageError
from pdflake.core.frame import Frame
from pdflake.core.types import Block, Box, Finding, Table, Word
from pdflake.engine.document.corrections import grid

ROWS = [["Cargo", "Tons", "Price"], ["Grain", "10", "5"], ["Coal", "30", "7"]]


@pytest.fixture
def document():
    return document_of(cells_of(ROWS))


def word(text, x, y):
    return Word(text, Box(x, y, x + 20, y + 10))


def test_a_cell_s_text_shows_in_its_table_and_its_page(document):
    made = correct(document, "cell", row=2, col=1, text=" 3\t000\n")
    assert (made.before, made.after, made.page) == ("30", "3 000", 1)
    assert "Coal\t3 000\t7" in document.pages[0].text


def test_a_heading_s_text_renames_its_section(document):
    correct(document, "block", page=1, block=0, text="Cargo")
    assert [block.section for block in document.blocks] == ["", "Cargo", "Cargo", "", "Part 2"]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"kind": "merge_rows", "row": 1, "rows": 2}, [ROWS[0], ["Grain Coal", "10 30", "5 7"]]),
        ({"kind": "merge_columns", "cols": 2}, [["Cargo Tons", "Price"], ["Grain 10", "5"], ["Coal 30", "7"]]),
        ({"kind": "merge_cells", "col": 1, "cols": 2}, [["Cargo", "Tons Price"], *ROWS[1:]]),
    ],
)
def test_a_merge_joins_the_texts_and_a_split_parts_them_again(document, edit, expected):
    printed = Printed(document)
    correct(document, **edit)
    assert texts(document.tables[0]) == expected
    kind = edit["kind"].replace("merge", "split").removesuffix("s")
    correct(document, kind, printed, row=edit.get("row", 0), col=edit.get("col", 0))
    assert texts(document.tables[0]) == ROWS


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_column_is_split_at_the_gap_that_runs_through_it_however_the_page_is_turned(angle):
    back = Frame(600, 800, angle).inverse
    cells = [replace(c, box=back.box(c.box)) for c in cells_of([["Hard coal 30", "a"], ["12", "b"], ["Oil", "c"]])]
    words = [word("Hard", 50, 105), word("coal", 72, 105), word("30", 125, 105), word("12", 125, 135)]
    document = document_of(cells)
    correct(document, "split_column", Printed(words=map(back.word, [*words, word("Oil", 50, 165)])))
    assert texts(document.tables[0]) == [["Hard coal", "30", "a"], ["", "12", "b"], ["Oil", "", "c"]]


def test_with_no_source_a_column_gives_up_its_last_word():
    document = document_of(cells_of([["Hard coal 30", "a"], ["Oil", "b"]]))
    correct(document, "split_column", Printed())
    assert texts(document.tables[0]) == [["Hard coal", "30", "a"], ["Oil", "", "b"]]


def test_a_cell_that_ran_from_the_header_into_the_body_gives_each_row_its_own_role(document):
    printed = Printed(document)
    correct(document, "merge_cells", col=2, rows=3)
    correct(document, "split_cell", printed, col=2)
    column = [(cell.text, cell.role) for cell in document.tables[0].cells if cell.col == 2]
    assert column == [("Price", "header"), ("5", "body"), ("7", "body")]


def test_header_rows_are_marked_with_their_repeats():
    document = document_of(cells_of(ROWS, header=0) + cells_of(ROWS[:2], 2, first_row=3, header=0))
    correct(document, "header", rows=1)
    roles = [cell.role for cell in document.tables[0].cells if not cell.col]
    assert roles == ["header", "body", "body", "repeated_header", "body"]
    correct(document, "header", rows=0)
    assert {cell.role for cell in document.tables[0].cells} == {"body"}


def test_tables_are_joined_across_pages_and_split_again():
    document = document_of(cells_of(ROWS), cells_of([ROWS[0], ["Oil", "1", "2"]], page=2))
    correct(document, "join_tables")
    [table] = document.tables
    assert (table.table_id, table.n_rows, table.page_end) == ("table-0", 5, 2)
    assert grid.cell_at(table.cells, 3, 0).role == "repeated_header"
    correct(document, "split_table", row=3)
    assert [texts(table) for table in document.tables] == [ROWS, [ROWS[0], ["Oil", "1", "2"]]]
    assert document.tables[1].cells[0].role == "header"
    assert [block.table for block in document.blocks if block.table] == document.tables


def test_a_false_table_becomes_a_paragraph_and_its_doubts_go(document):
    document.findings = [Finding("doubt", "warning", "?", 1, "table-0"), Finding("other", "warning", "?", 1)]
    correct(document, "drop_table")
    assert (document.tables, [finding.check for finding in document.findings]) == ([], ["other"])
    assert document.pages[0].text == "Part 1\n\nCargo Tons Price Grain 10 5 Coal 30 7\n\nThe end."


def test_a_boxed_table_takes_its_words_from_the_text_and_leaves_the_rest():
    document = document_of()
    document.pages[0].blocks.insert(1, Block("paragraph", "Title a b c d", Box(50, 80, 250, 160)))
    document.findings = [Finding("likely_table", "warning", "?", 1, box=Box(50, 100, 250, 160))]
    words = [word("Title", 50, 82), word("a", 52, 102), word("b", 152, 102), word("c", 52, 132), word("d", 152, 132)]
    source = Printed(words=words, table=Table(cells_of([["a", "b"], ["c", "d"]]), "alignment", 0.3))
    correct(document, "add_table", source, page=1, box=(40, 95, 260, 170))
    assert document.pages[0].text == "Part 1\n\nTitle\n\na\tb\nc\td\n\nThe end."
    [table], [finding] = document.tables, document.findings
    assert (table.method, table.confidence, finding.check) == ("review", 0.3, "table_edited")


def test_a_smaller_grid_leaves_the_other_rows_as_a_table_and_keeps_an_earlier_edit():
    document = document_of(cells_of([["Cargo Tons", "Price"], ["Grain 1O", "5"], ["Coal 30", "7"], ["Oil 2", "8"]]))
    halved = [replace(c, box=c.box._replace(x0=50 + 50 * c.col, x1=100 + 50 * c.col)) for c in cells_of(ROWS[:2])]
    halved[4].text = "1O"
    document.tables[0].alternatives = [Table(halved, "alignment", 0.4)]
    edit = correct(document, "cell", row=1, text="Grain 10")
    correct(document, "pick_grid", earlier=[edit])
    assert [texts(table) for table in document.tables] == [ROWS[:2], [["Coal 30", "7"], ["Oil 2", "8"]]]


def test_a_larger_grid_takes_its_words_out_of_the_text_around_the_table(document):
    document.pages[0].blocks.insert(2, Block("paragraph", "Oil 1 2 Source: 1 port", Box(50, 190, 350, 240)))
    document.tables[0].alternatives = [Table(cells_of([*ROWS, ["Oil", "1", "2"]]), "alignment", 0.4)]
    correct(document, "pick_grid")
    assert document.pages[0].text.endswith("Coal\t30\t7\nOil\t1\t2\n\nSource: 1 port\n\nThe end.")


def test_a_label_across_the_table_joins_only_the_first_cell_of_the_next_row():
    document = document_of(cells_of([ROWS[0], ["Hard", "", ""], ROWS[2]]))
    correct(document, "merge_cells", row=1, cols=3)
    correct(document, "merge_rows", row=1, rows=2)
    assert texts(document.tables[0]) == [ROWS[0], ["Hard Coal", "30", "7"]]


def test_all_the_merged_cells_of_a_selection_are_split_at_once():
    rows = [["", *row] for row in ROWS]
    document = document_of(cells_of(rows))
    printed = Printed(document)
    for col in (1, 2, 3):
        correct(document, "merge_cells", row=1, col=col, rows=2)
    correct(document, "split_cell", printed, row=1, rows=2, cols=4)
    assert texts(document.tables[0]) == rows


def test_rows_are_inserted_typed_in_and_deleted(document):
    for _ in range(2):
        correct(document, "insert_row", row=1, rows=1)
    correct(document, "cell", row=3, text="Oil")
    correct(document, "delete_rows", row=1, rows=2)
    correct(document, "clear_cells", row=2, col=1, cols=2)
    assert texts(document.tables[0]) == [ROWS[0], ["Oil", "", ""], ["Coal", "", ""]]


def test_both_halves_of_a_split_table_keep_its_caption_unit_and_period(document):
    correct(document, "describe_table", caption="Cargoes", unit=" in  thousands", period="2024")
    correct(document, "split_table", row=2)
    said = [(table.caption, table.unit, table.period, table.is_context_set) for table in document.tables]
    assert said == [("Cargoes", "in thousands", "2024", True)] * 2


def test_another_grid_replaces_only_its_own_page():
    document = document_of(cells_of(ROWS) + cells_of([["Oil 1", "", "2"]], 2, first_row=3, header=0))
    document.tables[0].alternatives = [Table(cells_of([["Oil", "1", "2"]], 2, header=0), "alignment", 0.4)]
    correct(document, "pick_grid", candidate=0)
    assert texts(document.tables[0]) == [*ROWS, ["Oil", "1", "2"]]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"kind": "cell", "row": 3}, "has rows 0 to 2 and columns 0 to 2"),
        ({"kind": "cell", "text": "Cargo"}, "changes nothing"),
        ({"kind": "cell", "table_id": "other"}, "there is no table other"),
        ({"kind": "merge_rows", "rows": 1}, "changes nothing"),
        ({"kind": "split_row"}, "one line cannot be split"),
        ({"kind": "delete_rows", "rows": 3}, "needs at least one row"),
        ({"kind": "accept_number"}, "has no number"),
        ({"kind": "block", "block": 1}, "no block of text"),
        ({"kind": "join_tables"}, "no table follows"),
        ({"kind": "split_table"}, "choose the row"),
        ({"kind": "pick_grid"}, "0 other grids"),
        ({"kind": "add_table"}, "no rows and columns were found"),
        ({"kind": "paint"}, "not a kind of correction"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(document, edit, cause):
    with pytest.raises(UsageError, match=cause):
        correct(document, **edit)
