"""The gate in real runs: stored results, users' suites, `pdflake validate`, drift and Data Docs."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import EXAMPLES, table_pdf, text_pdf

from pdflake.core.errors import UsageError
from pdflake.core.settings import load_settings
from pdflake.expectations.data_docs import merge_batches
from pdflake.expectations.running import run_suite
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, writing
from pdflake.runs.closing import close_run
from pdflake.runs.run import RunContext

MARKUP = "<img src=x>[a](b)|.pdf"
WRONG_SUM = [["Cargo", "Tons"], ["Grain", "10"], ["Coal", "30"], ["Total", "90"]]
NO_SECRETS = {
    "type": "expect_column_values_to_not_match_regex",
    "kwargs": {"column": "text", "regex": "SECRET"},
    "meta": {"check": "no_secrets"},
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    text_pdf(folder / "in" / "plain.pdf", "Alpha", "Beta")
    text_pdf(folder / "in" / "secret.pdf", "Gamma", "<script>SECRET</script>")
    table_pdf(folder / "in" / MARKUP, WRONG_SUM)
    shutil.copy(EXAMPLES / "scan.pdf", folder / "in")
    text_pdf(folder / "in" / "other.pdf", "Delta")
    ingest(folder / "in", folder / "lake", "--ocr", "off", "--workers", "1")
    return folder


@pytest.fixture
def lake(original, tmp_path):
    return shutil.copytree(original / "lake", tmp_path / "lake")


def suite_file(path, *expectations, **fields):
    path.write_text(json.dumps({"name": "pages.house", "expectations": expectations} | fields))
    return path


def validate(lake, *flags):
    status, out, err = cli("validate", "--lake", lake, "--json", *flags)
    assert out, err
    return json.loads(out) | {"exit": status}


def statuses(lake):
    return {name: row["status"] for name, row in by_name(lake).items()}


def test_checks_decide_the_status_and_no_unreadable_file_is_ok(lake):
    found = statuses(lake)
    assert (found["plain.pdf"], found[MARKUP]) == ("ok", "review")
    assert found["scan.pdf"] == "review"


def test_every_expectation_has_one_result_whether_it_passed_or_not(lake):
    results = pd.read_parquet(lake / "results").set_index("check")
    assert results.index.is_unique
    assert results.loc["pages_stored", ["success", "evaluated", "unexpected"]].tolist() == [True, 5, 0]
    assert results.loc["totals_add_up", ["success", "evaluated", "unexpected"]].tolist() == [False, 1, 1]
    assert pd.read_parquet(lake / "reviews").empty


def test_a_runs_batches_are_added_up(lake):
    [failed] = [row for row in rows(lake, "results", "* EXCLUDE (validated_at)") if row["check"] == "totals_add_up"]
    passed = failed | {"result_id": "other", "success": True, "evaluated": 4, "unexpected": 0}
    [total] = merge_batches([passed, failed])
    assert (total["success"], total["evaluated"], total["unexpected"]) == (False, 5, 1)


def test_data_docs_load_nothing_and_keep_names_as_text(lake, tmp_path):
    run_id = validate(lake, "--suite", suite_file(tmp_path / "s.json", NO_SECRETS))["run_id"]
    page = (lake / "data_docs" / f"{run_id}.html").read_text()
    assert "A total row is the sum of its column" in page
    assert "&lt;img src=x&gt;" in page
    assert "&lt;script&gt;SECRET" in page
    assert not re.search(r"<script|<link|<img|https?://", page)
    links = re.findall(r'href="([^"]+)"', (lake / "data_docs" / "index.html").read_text())
    assert len(links) == 2
    assert all((lake / "data_docs" / link).exists() for link in links)


def test_a_rerun_with_nothing_new_does_not_import_great_expectations(original, lake):
    script = (
        "import sys; from pdflake.cli.main import main; main(sys.argv[1:]); print('great_expectations' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "ingest", original / "in", "--lake", lake, "--direct", "--ocr", "off"]
    assert subprocess.check_output(command, text=True).endswith("False\n")


def test_validate_quarantines_by_a_users_suite_and_publishes_again_without_it(lake, tmp_path, monkeypatch):
    monkeypatch.setattr("pdflake.lake.reviews.PAGES_AT_ONCE", 4)
    before = statuses(lake), rows(lake, "pages"), rows(lake, "checks", "* EXCLUDE (run_id)")
    summary = validate(lake, "--suite", suite_file(tmp_path / "s.json", NO_SECRETS))
    assert (summary["changed"], summary["exit"], statuses(lake)["secret.pdf"]) == (1, 3, "quarantined")
    assert not any("SECRET" in row["text"] for row in rows(lake, "pages") + rows(lake, "blocks"))
    assert any("SECRET" in row["text"] for row in rows(lake, "quarantine/pages"))
    assert {"check": "no_secrets", "page": 2} in rows(lake, "checks", '"check", page')

    assert validate(lake)["changed"] == 1
    assert (statuses(lake), rows(lake, "pages"), rows(lake, "checks", "* EXCLUDE (run_id)")) == before


def test_validate_applies_todays_severities_and_keeps_the_engines_findings(lake, tmp_path):
    (tmp_path / "pdflake.toml").write_text('[checks.severities]\ntotals_add_up = "info"\nink_without_text = "off"')
    validate(lake)
    assert (statuses(lake)[MARKUP], statuses(lake)["scan.pdf"]) == ("ok", "review")


def test_validate_finds_rows_that_were_lost_from_the_lake(lake):
    documents = by_name(lake)
    with writing(str(lake)) as writer:
        lost = {"pages": ("doc_id", [documents["plain.pdf"]["doc_id"]]), "documents": ("file_name", ["secret.pdf"])}
        writer.commit(Change(remove=lost))
    validate(lake)
    assert statuses(lake)["plain.pdf"] == "quarantined"
    orphaned = {row["doc_id"] for row in rows(lake, "checks") if row["check"] == "rows_have_parents"}
    assert orphaned == {documents[name]["doc_id"] for name in ("plain.pdf", "secret.pdf")}


def test_a_critical_expectation_about_a_whole_table_fails_the_run(lake, tmp_path):
    few = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": 500}}
    summary = validate(lake, "--suite", suite_file(tmp_path / "s.json", few, name="size", meta={"table": "cells"}))
    assert (summary["exit"], summary["changed"]) == (3, 0)
    assert "observed: 8" in summary["gate_failure"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"expectations": 3}', '"expectations"'),
        ('{"name": "mine", "expectations": []}', "which table"),
        ('{"name": "pages", "expectations": [{"type": "expect_miracles"}]}', "expect_miracles"),
        (json.dumps({"name": "pages", "expectations": [NO_SECRETS]}).replace('"text"', '"txet"'), "txet"),
    ],
)
def test_a_bad_suite_is_named_with_its_cause_and_changes_nothing(lake, tmp_path, text, cause):
    before = statuses(lake)
    (tmp_path / "bad.json").write_text(text)
    status, _, err = cli("validate", "--lake", lake, "--suite", tmp_path / "bad.json")
    assert (status, statuses(lake)) == (2, before)
    assert "bad.json" in err
    assert cause in err


@pytest.mark.parametrize(
    ("kind", "kwargs", "status", "said"),
    [
        ("expect_column_values_to_be_null", {"column": "Text"}, 3, ""),
        ("expect_column_to_exist", {"column": "txet"}, 3, ""),
        ("expect_column_values_to_be_of_type", {"column": "txet", "type_": "str"}, 2, "txet (did you mean text?)"),
        ("expect_compound_columns_to_be_unique", {"column_list": ["page", "year"]}, 2, "has no column year"),
    ],
)
def test_a_column_is_found_in_any_letter_case_and_a_missing_one_is_named(lake, tmp_path, kind, kwargs, status, said):
    suite = {"name": "pages", "expectations": [{"type": kind, "kwargs": kwargs}]}
    (tmp_path / "mine.json").write_text(json.dumps(suite))
    found, _, err = cli("validate", "--lake", lake, "--suite", tmp_path / "mine.json")
    assert (found, said in err, "Traceback" in err) == (status, True, False), err


def test_a_suite_saved_by_great_expectations_works_in_an_ingest(tmp_path, inbox):
    import great_expectations as gx

    short = gx.expectations.ExpectColumnValuesToBeBetween(column="page_count", min_value=2, severity="warning")
    (tmp_path / "suites").mkdir()
    saved = gx.ExpectationSuite("documents", expectations=[short]).to_json_dict()
    (tmp_path / "suites" / "mine.json").write_text(json.dumps(saved), encoding="utf-8-sig")
    (tmp_path / "pdflake.toml").write_text('[checks]\nsuites = ["suites"]')
    text_pdf(inbox / "one.pdf", "Alpha"), text_pdf(inbox / "two.pdf", "Alpha", "Beta")
    ingest(inbox, tmp_path / "new", "--workers", "1")
    assert statuses(tmp_path / "new") == {"one.pdf": "review", "two.pdf": "ok"}


def test_expectations_that_are_alike_each_get_their_outcome():
    def at_most(limit, **fields):
        return {"type": "expect_column_values_to_be_between", "kwargs": {"column": "n", "max_value": limit}} | fields

    frame = pd.DataFrame({"n": range(300)}, index=range(1000, 1300))
    outcomes = run_suite("s", [at_most(10, severity="info"), at_most(10), at_most(298)], frame)
    assert [(len(outcome.rows), outcome.severity) for outcome in outcomes] == [
        (289, "info"),
        (289, "critical"),
        (1, "critical"),
    ]
    assert outcomes[2].rows == [299]
    with pytest.raises(UsageError, match="could not be evaluated"):
        run_suite("s", [at_most(1)], frame.rename(columns={"n": "m"}))


def close(lake, checks, attention=(), **counts):
    with RunContext.open("ingest", load_settings(lake=lake, checks=checks)) as run:
        run.summary.documents |= counts
        run.summary.pages, run.summary.characters = {"text": 100}, 7000
        run.summary.attention += attention
        return run.summary, close_run(run)


def test_drift_from_earlier_runs_is_stored_and_can_fail_the_run(lake):
    assert close(lake, {}, ok=100)[0].gate_failure is None
    summary, report = close(lake, {"severities": {"failure_rate_drift": "critical"}}, ok=70, failed=30)
    assert "30% of documents failed" in summary.gate_failure
    assert r"failure\_rate\_drift" in report
    assert Lake.open(str(lake)).read("checks", ["check"], run_id=[summary.run_id]).to_pylist() == [
        {"check": "failure_rate_drift"}
    ]


def test_the_bad_share_fails_the_run_and_the_report_keeps_names_as_text(lake):
    assert close(lake, {"max_bad_share": 0.2}, ok=8, failed=2)[0].gate_failure is None
    entry = {"file_name": MARKUP, "status": "failed", "cause": "a\nb"}
    summary, report = close(lake, {"max_bad_share": 0.2}, [entry], ok=7, failed=2, quarantined=1)
    assert summary.gate_failure.startswith("3 of 10 documents")
    assert r"| \<img src\=x\>\[a\]\(b\)\|\.pdf | failed | a b |" in report
