"""Verdicts from the terminal: what they change, and that they last."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import table_pdf, text_pdf

from pdflake.engine.document.corrections.edit import Edit
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import ReviewQueue, wilson
from pdflake.lake.store import Lake
from pdflake.lake.transactions import writing
from pdflake.runs.review.actions import Request, ReviewActions

SETTINGS = """
[checks]
suites = ["{suite}"]
[checks.severities]
totals_add_up = "critical"
"""


def forbid(word):
    kwargs = {"column": "text", "regex": word}
    kind = "expect_column_values_to_not_match_regex"
    return {"type": kind, "kwargs": kwargs, "severity": "warning", "meta": {"check": word.lower()}}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    text_pdf(folder / "in" / "good.pdf", *"ABCDEFGH")
    text_pdf(folder / "in" / "drafty.pdf", "DRAFT one", "Fine", "DRAFT two", "Finer")
    text_pdf(folder / "in" / "all-draft.pdf", "DRAFT")
    table_pdf(folder / "in" / "sums.pdf", [["Cargo", "Tons"], ["Grain", "10"], ["Coal", "30"], ["Total", "90"]])
    shutil.copy(folder / "in" / "sums.pdf", folder / "in" / "sums-copy.pdf")
    (folder / "in" / "empty.pdf").touch()
    (folder / "suite.json").write_text(json.dumps({"name": "pages", "expectations": [forbid("DRAFT")]}))
    (folder / "pdflake.toml").write_text(SETTINGS.format(suite=folder / "suite.json"))
    ingest(folder / "in", folder / "lake", "--workers", "1", "--config", folder / "pdflake.toml")
    return folder


@pytest.fixture
def lake(original, tmp_path):
    return shutil.copytree(original / "lake", tmp_path / "lake")


def review(lake, *args):
    status, out, err = cli("review", *args, "--lake", lake, "--json")
    assert status == 0, err
    return json.loads(out)


def published(lake, name):
    doc_id = by_name(lake)[name]["doc_id"]
    here, held = ({row["doc_id"] for row in rows(lake, table)} for table in ("blocks", "quarantine/blocks"))
    assert (doc_id in here) != (doc_id in held)
    return doc_id in here


def test_the_queue_is_worst_first_and_says_why(lake):
    queue = review(lake)["queue"]
    assert [entry["file_name"] for entry in queue] == ["sums.pdf", "all-draft.pdf", "drafty.pdf"]
    assert queue[2]["pages"] == [1, 3]
    listed = cli("review", "--lake", lake)[1]
    assert "the whole document is held back; page 1, '90' in row 'Total', column 'Tons': " in listed
    assert "its total is 90.00 [totals_add_up]" in listed
    assert review(lake, "--statements")["queue"] == []
    assert review(lake, "--run", queue[0]["run_id"])["waiting"] == 3
    assert "DRAFT two" in cli("review", "show", "drafty.pdf", "--page", "3", "--lake", lake)[1]


def test_accept_publishes_a_quarantined_document_under_all_its_names(lake):
    held = rows(lake, "quarantine/cells")
    assert review(lake, "accept", "sums.pdf")["status"] == "ok"
    assert (by_name(lake)["sums-copy.pdf"]["status"], by_name(lake)["sums.pdf"]["error"]) == ("ok", None)
    assert (rows(lake, "cells"), rows(lake, "quarantine/cells")) == (held, [])
    assert review(lake)["waiting"] == 2


def test_a_document_is_ok_once_each_flagged_page_is_accepted(lake):
    assert review(lake, "accept", "drafty.pdf", "--page", "1")["status"] == "review"
    assert review(lake, "accept", "drafty.pdf", "--page", "3")["status"] == "ok"


def test_reject_withdraws_a_document_and_accept_brings_it_back(lake):
    review(lake, "reject", by_name(lake)["good.pdf"]["doc_id"][:8], "--note", "an old edition")
    assert by_name(lake)["good.pdf"]["error"] == "rejected in review: an old edition"
    assert not published(lake, "good.pdf")
    assert review(lake)["waiting"] == 3
    review(lake, "accept", "good.pdf")
    assert published(lake, "good.pdf")
    assert sorted(row["verdict"] for row in rows(lake, "reviews", "verdict")) == ["accept", "reject"]


def test_verdicts_survive_reruns_but_do_not_cover_a_new_fault(original, lake, tmp_path):
    for verdict, name in (("accept", "sums.pdf"), ("accept", "drafty.pdf"), ("reject", "good.pdf")):
        review(lake, verdict, name)
    ingest(original / "in", lake, "--workers", "1", "--config", original / "pdflake.toml", "--reprocess")
    assert [by_name(lake)[name]["status"] for name in ("sums.pdf", "drafty.pdf")] == ["ok", "ok"]
    assert published(lake, "sums.pdf")
    assert not published(lake, "good.pdf")

    (tmp_path / "new.json").write_text(json.dumps({"name": "pages", "expectations": [forbid("Finer")]}))
    cli("validate", "--lake", lake, "--suite", tmp_path / "new.json")
    assert by_name(lake)["drafty.pdf"]["status"] == "review"
    assert not published(lake, "good.pdf")


def test_the_sample_is_seeded_has_only_unflagged_pages_and_gives_an_estimate(lake):
    def draw(*flags):
        return [(page["file_name"], page["page"]) for page in review(lake, "sample", *flags)["sample"]]

    whole = draw()
    assert set(whole) == {("good.pdf", n) for n in range(1, 9)} | {("drafty.pdf", 2), ("drafty.pdf", 4)}
    assert draw("--limit", "4") == whole[:4]
    assert draw("--seed", "1") != whole
    for page, verdict in enumerate(["right", "right", "right", "wrong"], 1):
        review(lake, verdict, "good.pdf", "--page", page)
    estimate = review(lake, "sample")["estimate"]
    assert estimate == pytest.approx({"graded": 4, "right": 3, "accuracy": 0.75, "low": 0.301, "high": 0.954}, abs=1e-3)
    assert by_name(lake)["good.pdf"]["status"] == "review"
    review(lake, "reject", "good.pdf")
    assert (draw(), ReviewQueue(Lake.open(str(lake))).estimate().right) == (whole, 3)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["accept"], "needs a DOCUMENT"),
        (["accept", "nowhere.pdf"], "nowhere.pdf: the lake has no document"),
        (["accept", "empty.pdf"], "empty.pdf: it could not be read"),
        (["accept", "good.pdf", "--page", "9"], "there is no page 9"),
        (["wrong", "good.pdf"], "give --page"),
        (["correct", "sums.pdf", "--row", "0"], "needs --table, --col, --text"),
        (["correct", "sums.pdf", "--table", "x", "--row", "0", "--col", "0", "--text", ""], "there is no table x"),
        (["grade", "sums.pdf", "--table", "x"], "--right or --wrong"),
    ],
)
def test_a_verdict_that_makes_no_sense_is_refused(lake, args, cause):
    status, _, err = cli("review", *args, "--lake", lake)
    assert (status, rows(lake, "reviews")) == (2, [])
    assert cause in err


def test_a_page_that_was_wrong_stays_so_in_the_estimate_once_it_is_corrected(lake):
    review(lake, "wrong", "good.pdf", "--page", 1)
    reviewing = ReviewActions(PartCache(Lake.open(str(lake))))
    reviewing.correct(Request(by_name(lake)["good.pdf"]["doc_id"]), Edit(kind="block", text="DRAFT"))
    review(lake, "right", "good.pdf", "--page", 1)
    found = review(lake, "sample")
    assert (found["estimate"]["graded"], found["estimate"]["right"]) == (1, 0)
    assert [page["verdict"] for page in found["sample"] if page["verdict"]] == ["wrong"]


def test_a_verdict_given_while_the_lake_is_held_counts_at_once_and_the_next_writer_commits_it(lake, monkeypatch):
    monkeypatch.setattr("pdflake.lake.transactions.LOCK_WAIT_SECONDS", 0)
    with writing(str(lake)):
        answer = review(lake, "accept", "sums.pdf", "--note", "seen", "--reviewer", "Ann")
        assert (answer["status"], answer["committed"], rows(lake, "reviews")) == ("ok", False, [])
        assert review(lake)["waiting"] == 2
    review(lake, "accept", "drafty.pdf")
    assert {"note": "seen", "reviewer": "Ann"} in rows(lake, "reviews", "note, reviewer")
    assert published(lake, "sums.pdf")
    assert not list(lake.glob("_pdflake/pending/*"))


def test_a_verdict_is_listed_and_can_be_undone(lake):
    review(lake, "reject", "good.pdf", "--reviewer", "Ann", "--note", "old")
    assert "good.pdf: by Ann (old)" in cli("review", "rejected", "--lake", lake)[1]
    assert review(lake, "undo", "good.pdf", "--reviewer", "Bob")["status"] == "ok"
    assert published(lake, "good.pdf")
    [entry] = review(lake, "history")["history"]
    assert (entry["what"], entry["state"], entry["undone_by"]) == ("rejected the document", "undone", "Bob")
    assert review(lake, "rejected")["rejected"] == 0
    assert "no verdict or correction to undo" in cli("review", "undo", "good.pdf", "--lake", lake)[2]


def test_tables_are_drawn_for_grading_and_a_later_grade_replaces_the_first(lake):
    [table] = review(lake, "grade")["sample"]
    assert "Grain\t10" in review(lake, "show", "sums.pdf", "--table", table["table_id"])["text"]
    for grade in ("--right", "--wrong"):
        review(lake, "grade", "sums.pdf", "--table", table["table_id"], grade, "--reviewer", "Ann")
    assert rows(lake, "grades", 'confidence, "right", reviewer') == [
        {"confidence": table["confidence"], "right": False, "reviewer": "Ann"}
    ]
    assert review(lake, "grade")["sample"] == []


@given(st.lists(st.booleans(), min_size=1))
def test_the_interval_holds_the_estimate_and_narrows_with_more_grades(grades):
    few, many = wilson(grades), wilson(grades * 4)
    assert 0 <= few.low <= few.accuracy + 1e-9 and few.accuracy - 1e-9 <= few.high <= 1
    assert many.high - many.low < few.high - few.low
