import csv
import json
import shutil
import subprocess
import sys
from importlib import resources

import jsonschema
import openpyxl
import pymupdf
import pytest
from PIL import Image
from support.lakes import cli, ingest, rows
from support.pdfs import EXAMPLES, SENTENCE, table_pdf, text_pdf

import pdflake

ROWS = [["Cargo", "Change"], ["=1+1", "-1,200.50"], ["<b>Timber</b>", "80.25"]]
LONG_NAME = "я" * 125


def figure_pdf(path):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 150), SENTENCE)
    red = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 8, 8))
    red.set_rect(red.irect, (200, 0, 0))
    page.insert_image((72, 200, 272, 400), pixmap=red)
    document.save(path)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("export")
    table_pdf(home / "inbox" / "a.pdf", ROWS)
    table_pdf(home / "inbox" / f"{LONG_NAME}.pdf", [["Port", "Calls"], ["North", "12"], ["South", "7"]])
    text_pdf(home / "inbox" / "deeper" / "a.pdf", "Namesake")
    figure_pdf(home / "inbox" / "a chart.pdf")
    (home / "inbox" / "bad.pdf").write_text("not a PDF")
    for name in "report.pdf", "form.pdf":
        shutil.copy(EXAMPLES / name, home / "inbox")
    ingest(home / "inbox", home / "lake")
    return home


@pytest.fixture
def export(home, tmp_path):
    def run(form, *flags, status=0, lake=home / "lake"):
        result = cli("export", "--lake", lake, "--format", form, "--out", tmp_path / "out", *flags)
        assert result[0] == status, result
        return result[2] if status else tmp_path / "out"

    return run


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_markdown_keeps_text_as_text_and_namesakes_apart(export):
    out = export("md")
    assert "| Cargo | Change |\n|---|---|\n| =1+1 | -1,200.50 |\n| \\<b>Timber\\</b> |" in (out / "a.md").read_text()
    assert "Namesake" in (out / "a (2).md").read_text()
    assert (out / f"{LONG_NAME}.md").exists()


def test_a_formula_stays_text_in_csv_and_a_long_name_is_cut(export):
    out = export("csv")
    with (out / "a.table-1.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'=1+1", "-1,200.50"]
    assert "North,12" in next(out.glob("яяя*~*.table-1.csv")).read_text()


def test_a_formula_stays_text_and_a_number_is_a_number_in_xlsx(export):
    sheet = openpyxl.load_workbook(export("xlsx") / "a.xlsx").active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B2"].value) == ("=1+1", "s", -1200.5)


def test_facts_are_rows_of_a_csv(export):
    with (export("facts") / "a.facts.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["column_path"], row["value"]) for row in csv.DictReader(file)][-1] == ("Change", "80.25")


@pytest.mark.parametrize(("form", "suffix"), [("md", "md"), ("html", "html"), ("json", "json"), ("chunks", "jsonl")])
@pytest.mark.parametrize("name", ["report", "form"])
def test_a_lake_gives_what_convert_prints(export, name, form, suffix):
    status, printed, _ = cli("convert", EXAMPLES / f"{name}.pdf", "--format", form, "--effort", "fast")
    out = export(form, "--document", f"{name}.pdf")
    assert (status, names(out)) == (0, [f"{name}.{suffix}"])
    assert (out / f"{name}.{suffix}").read_text() == printed


def test_json_has_just_what_its_schema_says(export):
    schema = json.loads((resources.files("pdflake.export") / "document.schema.json").read_text())
    for part in schema, *schema["$defs"].values():
        part["additionalProperties"] = False
    out = export("json")
    for path in out.iterdir():
        jsonschema.validate(json.loads(path.read_text()), schema)
    document = pdflake.extract(EXAMPLES / "report.pdf", effort="fast")
    assert json.loads((out / "report.json").read_text()) == document.to_dict()


@pytest.mark.parametrize("is_writable", [True, False])
def test_a_later_export_removes_its_own_outdated_files_and_no_others(export, home, tmp_path, is_writable):
    lake = shutil.copytree(home / "lake", tmp_path / "lake")
    if not is_writable:
        shutil.rmtree(lake / "_pdflake/exports", ignore_errors=True)
        (lake / "_pdflake/exports").touch()
    export("csv", lake=lake), export("html", "--document", "form.pdf", lake=lake)
    out = export("md", "--figures", lake=lake)
    (out / "mine.md").write_text("Mine"), (out / "form.html").write_text("Edited")
    before = set(names(out))
    for document in home / "inbox" / "a.pdf", "form.pdf":
        assert cli("review", "reject", document, "--lake", lake)[0] == 0
    assert cli("forget", "a chart.pdf", "--lake", lake, "--yes")[0] == 0

    export("md", "--document", "report.pdf", lake=lake)
    assert before - set(names(out)) == {"a.md", "a.table-1.csv", "form.md", "a chart.md", "a chart.figures"}
    export("md", lake=lake)
    assert ("Namesake" in (out / "a.md").read_text(), (out / "a (2).md").exists()) == (True, False)


def test_a_table_is_chosen_by_its_id_or_its_number(export, home):
    table_id = next(row["table_id"] for row in rows(home / "lake", "cells") if row["text"] == "=1+1")
    out = export("md", "--table", table_id)
    assert names(out) == ["a.md"]
    assert SENTENCE not in (out / "a.md").read_text()
    assert names(export("csv", "--document", home / "inbox" / "a.pdf", "--table", "1")) == ["a.md", "a.table-1.csv"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--document", "none.pdf"], "none.pdf: the lake has no document"),
        (["--document", "bad.pdf"], "its status is failed"),
        (["--table", "99"], "--table 99: no table"),
        (["--chunk-size", "50"], "goes with --format chunks"),
    ],
)
def test_a_wrong_choice_is_named(export, flags, message):
    assert message in export("md", *flags, status=2)


def test_a_correction_is_exported(export, home, tmp_path):
    lake = shutil.copytree(home / "lake", tmp_path / "copy")
    cell = next(row for row in rows(lake, "cells") if row["text"] == "80.25")
    where = "--table", cell["table_id"], "--row", cell["row"], "--col", cell["col"]
    assert cli("review", "correct", cell["doc_id"], *where, "--text", "86.25", "--lake", lake)[0] == 0
    assert "| 86.25 |" in (export("chunks", lake=lake) / "a.jsonl").read_text()


def test_figures_are_written_and_linked(export, home, tmp_path):
    out = export("html", "--document", "a chart.pdf", "--figures")
    assert '<img src="a%20chart.figures/page-1-1.png"' in (out / "a chart.html").read_text()
    assert "![](pictures/page-1-1.png)" in cli("convert", home / "inbox" / "a chart.pdf", "--figures", "pictures")[1]
    for folder in out / "a chart.figures", tmp_path / "pictures":
        with Image.open(folder / "page-1-1.png") as image:
            assert (abs(image.width - 453) < 3, image.getpixel((200, 200))) == (True, (200, 0, 0))


def test_convert_names_a_file_that_it_cannot_read(home):
    assert cli("convert", "none.pdf") == (2, "", "pdflake: none.pdf: there is no such file\n")
    status, out, err = cli("convert", home / "inbox" / "bad.pdf")
    assert (status, out, "bad.pdf: the file is not a PDF" in err) == (3, "", True)


def test_convert_prints_utf8_in_any_locale_and_imports_little():
    heavy = "{'prefect', 'great_expectations', 'pandas', 'pyarrow', 'duckdb'}"
    script = f"import sys; from pdflake.cli.main import main; main(sys.argv[1:]); assert not {heavy} & set(sys.modules)"
    command = [sys.executable, "-c", script, "convert", EXAMPLES / "russian.pdf"]
    printed = subprocess.run(command, capture_output=True, check=True, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert printed.decode() == pdflake.extract(EXAMPLES / "russian.pdf").to_markdown()
