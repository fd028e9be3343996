import csv
import json
import os
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from support.lakes import cli, rows
from support.prefect_server import eventually
from support.reports import RECIPE, ROWS, cargo, recipe
from support.web import serving

from pdflake.runs.harvest.expectations import judge_outcomes
from pdflake.runs.harvest.outcome import Outcome


def harvest(*args, text=RECIPE):
    Path("cargo.toml").write_text(text)
    flags = ("--lake", "lake", "--direct", "--json", "--effort", "fast", "--workers", 1)
    status, out, err = cli("harvest", "cargo.toml", *args, *flags)
    assert out, err
    return json.loads(out) | {"exit": status}


def outcomes():
    return {row["file_name"]: row["outcome"] for row in rows("lake", "harvests")}


def test_every_file_gets_an_outcome_and_only_found_ones_give_rows(inbox):
    cargo([["=1+1", "", "2.50"], *ROWS]).save(inbox / "good.pdf")
    cargo(title="Ships").save(inbox / "other.pdf")
    for name in ("renamed", "renamed-too"):
        cargo(header=["Region", "Weight", "Revenue"]).save(inbox / f"{name}.pdf")
    cargo([["North", "many", "1.00"], *ROWS]).save(inbox / "bad.pdf")
    (inbox / "broken.pdf").write_text("not a PDF")
    names = ["good", "other", "renamed", "renamed-too", "bad", "broken", "absent"]
    (inbox / "list.csv").write_text("path;code;Region\n" + "".join(f"{name}.pdf;000059;EU\n" for name in names))

    summary = harvest(inbox / "list.csv", "--csv", "out/cargo.csv")
    assert summary["exit"] == 3
    kinds = ["found", "section_not_found", "column_missing", "column_missing", "bad_value", "failed", "failed"]
    assert outcomes() == {f"{name}.pdf": kind for name, kind in zip(names, kinds, strict=True)}
    first = summary["misses"][0]
    assert (first["count"], first["column"], first["nearest_header"]) == (2, "tonnes", "Region | Weight | Revenue")

    frame = pd.read_parquet("lake/cargo")
    assert (set(frame["file_name"]), list(frame["revenue"])[:2]) == ({"good.pdf"}, [Decimal("2.5"), Decimal("5400.5")])
    assert Path("out/cargo.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(Path("out/cargo.csv").read_text("utf-8-sig").splitlines()))[:3] == [
        ["file_name", "page", "code", "manifest_Region", "region", "tonnes", "revenue"],
        ["good.pdf", "2", "000059", "EU", "'=1+1", "", "2.5"],
        ["good.pdf", "2", "000059", "EU", "North", "1200", "5400.5"],
    ]
    out = cli("harvest", "cargo.toml", inbox / "list.csv", "--lake", "lake", "--direct")[1]
    assert "2 column missing: tonnes" in out
    assert "nearest header: Region | Weight | Revenue" in out


def test_a_rerun_reads_only_what_changed(inbox):
    for name in "abc":
        cargo([[name, "1", "1.00"], *ROWS]).save(inbox / f"{name}.pdf")
    assert harvest(inbox)["rows"] == 12
    assert harvest(inbox)["unchanged"] == 3

    cargo(header=["Region", "Weight", "Revenue"]).save(inbox / "a.pdf")
    os.utime(inbox / "b.pdf", (1, 1))
    (inbox / "c.pdf").unlink()
    summary = harvest(inbox, "--prune")
    assert (summary["unchanged"], summary["pruned"], summary["rows"]) == (1, 1, 4)
    assert outcomes() == {"a.pdf": "column_missing", "b.pdf": "found"}
    assert [row["file_name"] for row in rows("lake", "cargo")] == ["b.pdf"] * 4


def test_a_changed_recipe_or_manifest_brings_the_whole_table_up_to_date(inbox):
    cargo().save(inbox / "a.pdf")
    cargo(header=["Region", "Weight", "Revenue"]).save(inbox / "b.pdf")
    harvest(inbox)
    Path("list.csv").write_text("path,year\ninbox/b.pdf,2024\n")
    harvest("list.csv")
    assert rows("lake", "cargo", "DISTINCT file_name, year") == [{"file_name": "a.pdf", "year": None}]

    mended = RECIPE.replace("tonn(es|age)", "tonnes|weight").replace("columns.revenue", "columns.income")
    assert harvest(inbox / "a.pdf", text=mended)["outcomes"]["found"] == 2
    assert rows("lake", "cargo", "file_name, year") == [
        *[{"file_name": "a.pdf", "year": None}] * 3,
        *[{"file_name": "b.pdf", "year": "2024"}] * 3,
    ]
    assert list(pd.read_parquet("lake/cargo").columns[-4:]) == ["year", "region", "tonnes", "income"]


def test_a_changed_recipe_waits_until_its_documents_can_be_read_again(inbox):
    cargo().save(inbox / "a.pdf")
    harvest(inbox, "--csv", "out.csv")
    before, away = Path("out.csv").read_text(), inbox.rename("away")
    inbox.mkdir()
    mended = RECIPE.replace("columns.revenue", "columns.income")
    Path("cargo.toml").write_text(mended)

    status, _, err = cli("harvest", "cargo.toml", inbox, "--csv", "out.csv", "--lake", "lake", "--direct")
    assert status == 1
    assert "a.pdf cannot be read again" in err
    assert len(rows("lake", "cargo", "revenue")) == 3
    assert Path("out.csv").read_text() == before

    away.replace(inbox)
    assert harvest(inbox, text=mended)["exit"] == 0
    assert len(rows("lake", "cargo", "income")) == 3


def test_the_csv_never_replaces_the_manifest(inbox):
    Path("list.csv").write_text("path\na.pdf\n")
    status, _, err = cli("harvest", "board-attendance", "list.csv", "--lake", "lake", "--csv", "./list.csv", "--direct")
    assert (status, Path("list.csv").read_text()) == (2, "path\na.pdf\n")
    assert "overwrite" in err


@pytest.mark.parametrize(
    ("expectation", "kinds"),
    [
        ({"type": "expect_column_values_to_be_between", "column": "tonnes", "min_value": 0}, ["found", "bad_value"]),
        ({"type": "expect_column_values_to_be_unique", "column": "region"}, ["found", "bad_value"]),
        ({"type": "expect_table_row_count_to_be_between", "min_value": 2}, ["bad_value", "found"]),
        ({"type": "expect_column_values_to_not_be_null", "column": "revenue", "severity": "warning"}, ["found"] * 2),
    ],
)
def test_expectations_judge_each_document_apart(expectation, kinds):
    def found(*tonnes):
        return Outcome("found", rows=[(1, {"region": "North", "tonnes": each, "revenue": None}) for each in tonnes])

    judged = [found(5), found(7, -1)]
    judge_outcomes(recipe(expectations=[expectation]), judged)
    assert [outcome.kind for outcome in judged] == kinds
    assert [bool(outcome.rows) for outcome in judged] == [kind == "found" for kind in kinds]
    assert any(expectation["type"] in (outcome.detail or "") for outcome in judged)


def test_the_flow_harvests_urls_and_keeps_their_secrets(prefect_server, lake):
    Path("cargo.toml").write_text(RECIPE)
    with serving({"/a.pdf": cargo().save(Path("a.pdf")).read_bytes()}) as site:
        secret = site.url.replace("://", "://ann:hunter2@")
        urls = [f"{secret}/{name}.pdf?X-Amz-Signature=hunter2" for name in ("a", "absent")]
        done = prefect_server.pdflake("harvest", "cargo.toml", *urls, "--lake", lake, "--effort", "fast")
    assert done.returncode == 3, done.stderr
    assert outcomes() == {"a.pdf": "found", "absent.pdf": "failed"}
    assert rows(lake, "cargo", "DISTINCT source") == [{"source": f"{site.url}/a.pdf"}]

    def completed():
        runs = prefect_server.find("task_runs")
        return {run["name"].rsplit("-", 1)[0] for run in runs if run["state_type"] == "COMPLETED"}

    eventually(lambda: completed() >= {"find_table", "find_table_by_ocr", "validate_rows", "publish"})
    stored = [prefect_server.find(kind) for kind in ("flow_runs", "logs", "artifacts")]
    stored += [rows(lake, table, "COLUMNS(*)::VARCHAR") for table in ("harvests", "runs")]
    stored += [path.read_bytes() for path in lake.rglob("*") if path.is_file()]
    assert "hunter2" not in f"{stored}{done.stdout}{done.stderr}"
