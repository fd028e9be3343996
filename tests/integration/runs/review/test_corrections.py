"""Corrections through the lake: where they show, and that they last."""

import json
import shutil
from decimal import Decimal

import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import table_pdf, text_pdf

from pdflake.core.settings import load_settings
from pdflake.engine.document.corrections.edit import Edit
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import read_pending, save
from pdflake.lake.store import Lake
from pdflake.runs.ingest import pipeline as ingest_run
from pdflake.runs.review.actions import Request, ReviewActions, StaleError
from pdflake.runs.review.committing import commit_actions_if_free

pytestmark = pytest.mark.usefixtures("one_worker")

ROWS = [["Cargo", "Tons"], ["Grain", "10"], ["Coal", "30"], ["Total", "90"]]
RECIPE = """
[columns.cargo]
headers = "Cargo"
[columns.tons]
headers = "Tons"
type = "integer"
"""
CONTENT = ("pages", "blocks", "tables", "cells", "facts")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    table_pdf(folder / "in" / "sums.pdf", ROWS)
    text_pdf(folder / "in" / "words.pdf", "Alpha")
    (folder / "cargo.toml").write_text(RECIPE)
    ingest(folder / "in", folder / "lake", "--workers", "1")
    harvest(folder, folder / "lake")
    return folder


@pytest.fixture
def lake(original, tmp_path):
    return shutil.copytree(original / "lake", tmp_path / "lake")


def harvest(folder, lake, *flags):
    cli("harvest", folder / "cargo.toml", folder / "in", "--lake", lake, "--direct", "--workers", "1", *flags)


def review(lake, *args):
    status, out, err = cli("review", *args, "--lake", lake, "--json")
    assert status == 0, err
    return json.loads(out)


def correct(lake, row, text):
    [table] = rows(lake, "tables")
    return review(lake, "correct", "sums.pdf", "--table", table["table_id"], "--row", row, "--col", 1, "--text", text)


def content(lake):
    return {table: rows(lake, table) for table in CONTENT}


def tons(lake):
    return [row["tons"] for row in rows(lake, "cargo", "tons")]


def open_checks(lake):
    return [flag["check"] for flag in review(lake, "show", "sums.pdf")["flags"]]


def actions_of(lake):
    return ReviewActions(PartCache(Lake.open(str(lake))))


def settle(lake):
    assert commit_actions_if_free(Lake.open(str(lake)), load_settings(lake=lake))


def test_a_cell_s_correction_shows_everywhere_clears_its_check_and_is_undone_whole(lake, tmp_path):
    before = content(lake)
    assert (by_name(lake)["sums.pdf"]["status"], tons(lake)) == ("review", [10, 30, 90])
    assert (correct(lake, 2, "80")["status"], open_checks(lake)) == ("review", ["table_edited"])

    [made] = rows(lake, "corrections", 'page, kind, "before", "after", state')
    assert made == {"page": 1, "kind": "cell", "before": "30", "after": "80", "state": "applied"}
    assert {"text": "80", "value": Decimal(80)} in rows(lake, "cells", "text, value")
    assert {"row_label": "Coal", "value": Decimal(80)} in rows(lake, "facts", "row_label, value")
    assert any("Coal\t80" in page["text"] for page in rows(lake, "pages"))
    assert (tons(lake), review(lake, "grade")["sample"]) == ([10, 80, 90], [])
    cli("export", "--lake", lake, "--format", "md", "--out", tmp_path / "md")
    assert "80" in (tmp_path / "md" / "sums.md").read_text()

    assert review(lake, "undo", "sums.pdf")["status"] == "review"
    assert (content(lake), tons(lake)) == (before, [10, 30, 90])
    assert rows(lake, "corrections", "state") == [{"state": "undone"}]


def test_an_edited_table_is_certified_only_by_an_acceptance_which_is_undone_redone_and_kept(original, lake):
    def state():
        return [table["confidence"] for table in rows(lake, "tables")], open_checks(lake)

    reviewing, doc_id, [table] = actions_of(lake), by_name(lake)["sums.pdf"]["doc_id"], rows(lake, "tables")
    reviewing.correct(Request(doc_id), Edit(kind="delete_rows", table_id=table["table_id"], row=3))
    assert "table_edited" in open_checks(lake)
    assert review(lake, "accept", "sums.pdf", "--page", 1)["status"] == "ok"
    assert state() == ([1], [])
    verdict = review(lake, "undo", "sums.pdf")["undone"]
    assert state() == ([table["confidence"]], ["table_edited"])
    reviewing.redo(Request(doc_id), verdict["id"])
    ingest(original / "in", lake, "--workers", "1", "--reprocess")
    assert state() == ([1], [])
    reviewing.correct(Request(doc_id), Edit(kind="insert_row", table_id=table["table_id"]))
    settle(lake)
    assert state() == ([table["base_confidence"]], ["table_edited"])


def test_an_accepted_number_is_certain_after_a_new_reading_and_until_it_is_undone(original, lake):
    def facts():
        return rows(lake, "facts", '"row", confidence, flagged, verified_by')

    before, [table] = facts(), rows(lake, "tables")
    review(lake, "accept", "sums.pdf", "--table", table["table_id"], "--row", 2, "--col", 1)
    ingest(original / "in", lake, "--workers", "1", "--reprocess")
    assert facts() == [before[0], {"row": 2, "confidence": 1, "flagged": False, "verified_by": "person"}, before[2]]
    review(lake, "undo", "sums.pdf")
    assert facts() == before


def test_corrections_outlive_a_new_reading_and_one_made_during_it_is_not_lost(original, lake, monkeypatch):
    correct(lake, 2, "80")
    doc_id, [table] = by_name(lake)["sums.pdf"]["doc_id"], rows(lake, "tables")

    def validate_then_correct(batch):
        ingest_run.validate(batch)
        actions_of(lake).correct(Request(doc_id), Edit(kind="header", table_id=table["table_id"], rows=2))
        return batch

    stages = [validate_then_correct if stage is ingest_run.validate else stage for stage in ingest_run.Ingest.stages]
    monkeypatch.setattr(ingest_run.Ingest, "stages", stages)
    ingest(original / "in", lake, "--workers", "1", "--reprocess")
    cells = rows(lake, "cells", "text, role")
    assert {"text": "80", "role": "body"} in cells and {"text": "Grain", "role": "header"} in cells
    assert rows(lake, "corrections", "state") == [{"state": "applied"}] * 2


def test_a_harvest_of_a_corrected_or_rejected_document_does_not_bring_the_old_rows_back(original, lake):
    correct(lake, 2, "80")
    harvest(original, lake, "--reprocess")
    assert tons(lake) == [10, 80, 90]
    review(lake, "reject", "sums.pdf")
    assert tons(lake) == []
    harvest(original, lake, "--reprocess")
    assert (tons(lake), {"outcome": "rejected"} in rows(lake, "harvests", "outcome")) == ([], True)
    review(lake, "undo", "sums.pdf")
    assert tons(lake) == [10, 80, 90]


def test_a_correction_that_an_upgrade_leaves_unfit_is_flagged_and_not_applied(original, lake, monkeypatch):
    correct(lake, 2, "80")

    def read_otherwise(batch):
        ingest_run.clean(batch)
        cells = batch.staged()["cells"]
        texts = [text.replace("30", "3O") for text in cells["text"].to_pylist()]
        batch.stage({"cells": cells.set_column(cells.schema.get_field_index("text"), "text", [texts])})
        return batch

    stages = [read_otherwise if stage is ingest_run.clean else stage for stage in ingest_run.Ingest.stages]
    monkeypatch.setattr(ingest_run.Ingest, "stages", stages)
    ingest(original / "in", lake, "--workers", "1", "--reprocess")
    assert {"text": "3O"} in rows(lake, "cells", "text")
    assert rows(lake, "corrections", "state") == [{"state": "unfit"}]
    assert "'30' to '80'), no longer fits" in cli("review", "show", "sums.pdf", "--lake", lake)[1]
    review(lake, "undo", "sums.pdf")
    assert {"check": "correction_unfit"} not in rows(lake, "checks", '"check"')


def test_the_queue_is_narrowed_to_what_one_recipe_harvests(lake):
    review(lake, "wrong", "words.pdf", "--page", 1)
    whys = [entry["why"] for entry in review(lake)["queue"]]
    assert whys == ["a page that cargo harvests is in doubt", "text may be lost or misread"]
    assert [entry["file_name"] for entry in review(lake, "--recipe", "cargo")["queue"]] == ["sums.pdf"]
    assert "no recipe of that name" in cli("review", "--recipe", "crago", "--lake", lake)[2]


def test_a_quarantined_document_is_corrected_where_it_is(lake):
    [table] = rows(lake, "tables")
    review(lake, "reject", "sums.pdf")
    review(lake, "correct", "sums.pdf", "--table", table["table_id"], "--row", 2, "--col", 1, "--text", "80")
    assert ({"text": "80"} in rows(lake, "quarantine/cells", "text"), rows(lake, "cells"), tons(lake)) == (True, [], [])


def test_a_stale_request_is_refused_and_a_repeated_one_is_taken_once(lake):
    reviewing, doc_id = actions_of(lake), by_name(lake)["sums.pdf"]["doc_id"]
    seen = reviewing.case(doc_id).version
    request = Request(doc_id, "Ann", seen=seen)
    for _ in range(2):
        reviewing.give_verdict(request, "reject")
    version = reviewing.case(doc_id).version
    with pytest.raises(StaleError):
        reviewing.give_verdict(Request(doc_id, "Bob", seen=seen), "accept")
    settle(lake)
    reviewing.give_verdict(request, "reject")
    assert (rows(lake, "reviews", "verdict"), reviewing.case(doc_id).version) == ([{"verdict": "reject"}], version)


def test_actions_whose_files_outlive_their_commit_are_not_carried_out_twice(lake):
    reviewing, doc_id, [table] = actions_of(lake), by_name(lake)["sums.pdf"]["doc_id"], rows(lake, "tables")
    reviewing.correct(Request(doc_id), Edit(kind="split_table", table_id=table["table_id"], row=2))
    reviewing.give_verdict(Request(doc_id), "accept")
    actions = read_pending(Lake(str(lake)))
    settle(lake)
    once = content(lake)
    for action in actions:
        save(Lake(str(lake)), action)
    settle(lake)
    assert (content(lake), len(once["tables"])) == (once, 2)
    assert (len(rows(lake, "reviews")), len(rows(lake, "corrections"))) == (1, 3)  # a split, and both halves accepted


def test_an_action_that_cannot_be_carried_out_stays_saved_and_holds_up_no_other(lake):
    reviewing, names, [table] = actions_of(lake), by_name(lake), rows(lake, "tables")
    reviewing.correct(Request(names["sums.pdf"]["doc_id"]), Edit.of_cell(table["table_id"], 2, 1, "80"))
    [action] = read_pending(Lake(str(lake)))
    action.record["patch"] = "damaged"
    save(Lake(str(lake)), action)
    status, _, err = cli("review", "reject", "words.pdf", "--lake", lake)
    assert (status, "cannot be carried out" in err) == (0, True)
    assert (by_name(lake)["words.pdf"]["status"], len(read_pending(Lake(str(lake))))) == ("quarantined", 1)
