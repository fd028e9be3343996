"""From the bundled filings to one table of financials."""

import csv
import json
import shutil
from importlib import resources
from pathlib import Path
from subprocess import PIPE

import jsonschema
import openpyxl
import pytest
from support.lakes import cli, ingest, rows
from support.services import python

FILINGS = Path(__file__).parents[3] / "examples" / "filings"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("financials")
    listed = "".join(f"{path},=shipping,{path.stem[-4:]}\n" for path in sorted(FILINGS.iterdir()))
    (home / "filings.csv").write_text(f"path,sector,form\n{listed}")
    (home / "pdflake.toml").write_text('[concepts.api_token]\nlabels = ["Accounts receivable"]')
    ingest(home / "filings.csv", home / "lake", "--config", home / "pdflake.toml")
    return home / "lake"


def financials(lake, *flags):
    status, out, err = cli("financials", "--lake", lake, "--json", *flags)
    assert status == 0, err
    return json.loads(out)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_reader_that_leaves_early_is_no_error(original):
    with python("-m", "pdflake", "financials", "--lake", original, stdout=PIPE, stderr=PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_the_latest_filing_wins_and_says_what_it_restated(original):
    found = financials(original, "--entity", "nqlx", "--concept", "Revenue")
    assert [(row["period_end"], row["amount"], row["previous_amount"], row["file_name"]) for row in found] == [
        ("2022-12-31", "78400000", None, "northquay-2023.pdf"),
        ("2023-12-31", "86100000", "87000000", "northquay-2024.pdf"),
        ("2024-12-31", "94000000", None, "northquay-2024.pdf"),
    ]
    assert "restated from 87,000,000" in cli("financials", "--lake", original, "--entity", "Northquay Lines")[1]


def test_the_groups_figures_are_the_default(original):
    amounts = [
        financials(original, "--entity", "东港", "--concept", "revenue", *flags)[-1]["amount"]
        for flags in ((), ("--scope", "parent"))
    ]
    assert amounts == ["422000000", "6600000"]


def test_it_is_written_as_csv_and_xlsx(original, tmp_path):
    for form in "csv", "xlsx":
        cli("financials", "--lake", original, "--concept", "total assets", f"--{form}", tmp_path / f"out.{form}")
    header, *figures = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    amounts = [figure[header.index("amount")] for figure in figures]
    assert amounts == [int(row["amount"]) for row in read_csv(tmp_path / "out.csv")]
    assert amounts == [84_500_000, 92_280_000, 102_380_000]


@pytest.mark.parametrize(
    ("flags", "words"), [(("--concept", "revenu"), "did you mean revenue?"), (("--entity", "Acme"), "Acme: no company")]
)
def test_a_name_that_is_not_there_is_refused(original, flags, words):
    status, _, err = cli("financials", "--lake", original, *flags)
    assert (status, words in err) == (2, True)


def test_chunks_and_exports_say_whose_filing_they_are_from(original, tmp_path):
    for form in "chunks", "json", "financials":
        cli("export", "--lake", original, "--format", form, "--out", tmp_path, "--document", "northquay-2024.pdf")
    last = json.loads((tmp_path / "northquay-2024.jsonl").read_text().splitlines()[-1])
    cover = {
        "file_name": "northquay-2024.pdf",
        "entity": "Northquay Lines, Inc.",
        "entity_code": "NQLX",
        "form": "10-K",
    }
    manifest = {"sector": "=shipping", "form": "2024"}
    assert (
        last.items() >= (cover | {"period_end": "2024-12-31", "statement": "cash_flow", "manifest": manifest}).items()
    )

    figure = read_csv(tmp_path / "northquay-2024.financials.csv")[0]
    assert figure.items() >= (cover | {"concept": "revenue", "sector": "'=shipping", "manifest.form": "2024"}).items()

    schema = json.loads((resources.files("pdflake.export") / "document.schema.json").read_text())
    schema["$defs"]["financial"]["additionalProperties"] = False
    document = json.loads((tmp_path / "northquay-2024.json").read_text())
    jsonschema.validate(document, schema)
    assert document["financials"][0]["amount"] == "94000000"


def test_a_correction_reaches_the_figure_and_its_identity_and_keeps_the_users_concepts(original, tmp_path):
    lake = shutil.copytree(original, tmp_path / "lake")
    figure = financials(lake, "--concept", "total_liabilities")[-1]
    cell = [flag for name in ("row", "col") for flag in (f"--{name}", figure[name])]
    cli(
        "review",
        "correct",
        figure["file_name"],
        "--lake",
        lake,
        "--table",
        figure["table_id"],
        *cell,
        "--text",
        "3,000",
    )

    figure = financials(lake, "--concept", "total_liabilities")[-1]
    assert (figure["amount"], figure["flagged"]) == ("3000000", True)
    checks = {row["check"]: row for row in rows(lake, "checks")}
    assert checks["balance_sheet_balances"]["x0"] > 300  # at its figure, right of the labels
    assert "flagged_financials" not in checks
    assert financials(lake, "--concept", "api_token")[-1]["period_end"] == "2024-12-31"
