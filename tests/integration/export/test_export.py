import csv

import openpyxl
import pytest
from support.lakes import cli, ingest
from support.pdfs import table_pdf, text_pdf

ROWS = [["Cargo", "Change"], ["=1+1", "-1,200.50"], ["<b>Timber</b>", "80.25"]]


@pytest.fixture
def export(inbox, lake, tmp_path):
    table_pdf(inbox / "a.pdf", ROWS)
    text_pdf(inbox / "deeper" / "a.pdf", "Namesake")
    ingest(inbox, lake)

    def run(form):
        assert cli("export", "--lake", lake, "--format", form, "--out", tmp_path / "out")[0] == 0
        return tmp_path / "out"

    return run


def test_markdown_keeps_text_as_text_and_namesakes_apart(export):
    out = export("md")
    assert "| Cargo | Change |\n|---|---|\n| =1+1 | -1,200.50 |\n| \\<b>Timber\\</b> |" in (out / "a.md").read_text()
    assert "Namesake" in (out / "a (2).md").read_text()


def test_a_formula_stays_text_in_csv(export):
    with (export("csv") / "a.table-1.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'=1+1", "-1,200.50"]


def test_a_formula_stays_text_and_a_number_is_a_number_in_xlsx(export):
    sheet = openpyxl.load_workbook(export("xlsx") / "a.xlsx").active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B2"].value) == ("=1+1", "s", -1200.5)
