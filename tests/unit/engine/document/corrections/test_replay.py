"""Corrections on a new reading of their document, and undoing them."""

import contextlib
import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.corrections import Printed, cells_of, comparable, correct, document_of, texts

from pdflake.core.errors import UsageError
from pdflake.core.types import Box, Finding
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.applying import replay, undo, unfit_findings
from pdflake.engine.document.corrections.correction import KINDS, Correction

ROWS = [["Cargo", "Tons", "Price"], ["Grain", "10", "10"], ["Hard coal", "", "10"], ["Oil", "", "7 8"]]
SMALL = st.integers(0, 3)
KIND = st.sampled_from(sorted(KINDS.keys() - {"add_table", "pick_grid", "accept_number"}))
EDITS = st.lists(st.tuples(KIND, SMALL, SMALL, SMALL, st.integers(1, 2), st.integers(1, 2)), min_size=1, max_size=8)


def reading():
    crossing = cells_of(ROWS, top=400) + cells_of(ROWS[:3], page=2, first_row=4)
    document = document_of(cells_of(ROWS), crossing, cells_of(ROWS, page=2, top=400))
    document.findings = [Finding("doubt", "warning", "?", 1, "table-0")]
    return document


def edited(edits, kinds=KINDS):
    document, made = reading(), []
    source = Printed(document)
    for at, (kind, table, row, col, rows, cols) in enumerate(edits):
        if document.tables and kind in kinds:
            place = {"table_id": document.tables[table % len(document.tables)].table_id, "row": row, "col": col % 3}
            place |= {"unit": f"u{at}", "flagged": ["table-0", "table-1"]}
            with contextlib.suppress(UsageError):
                made.append(correct(document, kind, source, rows=rows, cols=cols, block=row, text=f"t{at}", **place))
    return document, made


def stored(corrections):
    return [Correction.from_record(each.record()) for each in corrections]


@settings(max_examples=100)
@given(EDITS)
def test_cells_always_tile_their_grid_and_agree_with_the_page(edits):
    document, _ = edited(edits)
    assert len({table.table_id for table in document.tables}) == len(document.tables)
    for table in document.tables:
        covered = sorted(position for cell in table.cells for position in grid.Area.of(cell).positions())
        assert covered == list(grid.Area(0, 0, table.n_rows, table.n_cols).positions())
        shown = {page.number: block.text for page in document.pages for block in page.blocks if block.table is table}
        assert shown == {page: grid.as_text(cells) for page, cells in grid.by_page(table.cells).items()}


@settings(max_examples=60)
@given(EDITS)
def test_stored_corrections_give_the_same_document_again_and_undo_to_the_first(edits):
    document, made = edited(edits)
    again = reading()
    corrections = stored(replay(again, stored(made)))
    assert comparable(again) == comparable(document)
    for each in reversed(made):
        corrections = undo(again, corrections, each.correction_id)
    assert again == reading()


@settings(max_examples=60)
@given(EDITS, st.integers(0, 7))
def test_undoing_any_one_is_as_if_it_had_never_been_made_or_is_refused(edits, choice):
    document, made = edited(edits)
    if made:
        expected, target = deepcopy(document), made[choice % len(made)]
        with contextlib.suppress(UsageError):
            undo(document, made, target.correction_id)
            replay(expected := reading(), [each for each in made if each is not target])
        assert comparable(document) == comparable(expected)


def test_an_undo_names_the_correction_that_builds_on_it():
    document = reading()
    made = [correct(document, "cell", row=1, text="Wheat"), correct(document, "merge_rows", row=1, rows=2)]
    with pytest.raises(UsageError, match="first undo the one that merged rows"):
        undo(document, made, made[0].correction_id)


def test_a_cell_is_found_by_its_place_when_rows_are_numbered_anew_and_boxes_are_tighter():
    made = correct(document_of(cells_of(ROWS)), "cell", row=1, col=2, text="11")
    cells = cells_of([["A title", "", ""], *ROWS], top=70)
    upgraded = document_of([replace(c, box=Box(c.box.x0 + 70, c.box.y0 + 2, c.box.x1, c.box.y0 + 12)) for c in cells])
    assert replay(upgraded, [made])[0].state == "applied"
    assert texts(upgraded.tables[0])[2:4] == [["Grain", "10", "11"], ["Hard coal", "", "10"]]


@pytest.mark.parametrize("edit", [{"kind": "cell", "text": "11"}, {"kind": "merge_columns", "cols": 2}])
def test_a_correction_whose_fault_has_changed_is_flagged_and_one_whose_fault_has_gone_is_not(edit):
    corrected = document_of(cells_of(ROWS))
    made = correct(corrected, row=1, col=1, **edit)
    assert [each.state for each in replay(corrected, [made])] == ["unneeded"]

    upgraded = document_of(cells_of([ROWS[0], ["Grain", "1O", "10"], *ROWS[2:]]))
    untouched = deepcopy(upgraded)
    [finding] = unfit_findings(corrections := replay(upgraded, [made]))
    assert (finding.check, finding.page, upgraded) == ("correction_unfit", 1, untouched)
    assert not unfit_findings(undo(upgraded, corrections, made.correction_id))
    assert upgraded == untouched


def test_corrections_still_fit_when_a_release_mends_a_hyphen_in_their_text():
    def reading(label):
        return document_of(cells_of([ROWS[0], [label, "10", "10"], *ROWS[2:]]))

    merged = correct(reading("Non- current"), "merge_columns", row=1, col=1, cols=2)
    renamed = correct(reading("Non- current"), "cell", row=1, col=0, text="Fixed")
    retyped = correct(reading("Non- current"), "cell", row=1, col=0, text="Non-current")
    states = [replay(reading("Non-current"), [each])[0].state for each in (merged, renamed, retyped)]
    assert states == ["applied", "applied", "unneeded"]


def test_corrections_that_format_2_stored_still_apply_and_are_undone():
    def reading():
        return document_of(cells_of([["Cargo", "Tons"], ["Grain", "1O"]]), pages=1)

    records = json.loads((Path(__file__).parents[4] / "fixtures" / "format2_corrections.json").read_text())
    corrections = replay(document := reading(), map(Correction.from_record, records))
    assert texts(document.tables[0]) == [["Cargo Tons"], ["Grain 10"]]
    for record in reversed(records):
        corrections = undo(document, corrections, record["correction_id"])
    assert document == reading()
