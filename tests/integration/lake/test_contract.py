"""The names that users' scripts depend on."""

import hashlib
import json
import subprocess
import sys

import pandas as pd
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import EXAMPLES, text_pdf

import pdflake

COLUMNS = {
    "documents": "doc_id source file_name status error page_count revisions encrypted run_id",
    "pages": "doc_id page kind method text char_count confidence",
    "blocks": "doc_id page block kind text table_id x0 y0 x1 y1",
    "tables": "doc_id table_id page_start page_end n_rows n_cols caption method confidence",
    "cells": "doc_id table_id page row col row_span col_span role text value x0 y0 x1 y1",
    "fields": "doc_id page name value",
    "annotations": "doc_id page kind text",
    "outline": "doc_id level title page",
    "fonts": "doc_id name has_to_unicode health",
    "checks": "run_id doc_id page table_id check severity message",
    "runs": "run_id started_at finished_at settings version",
}


def test_every_table_has_its_columns_even_when_empty(inbox, lake):
    path = text_pdf(inbox / "a.pdf", "Alpha")
    ingest(inbox, lake)
    for table, columns in COLUMNS.items():
        assert set(columns.split()) <= set(pd.read_parquet(lake / table).columns)
    assert by_name(lake)["a.pdf"]["doc_id"] == hashlib.sha256(path.read_bytes()).hexdigest()


def test_fields_annotations_and_outline_are_stored(lake):
    ingest(EXAMPLES / "form.pdf", lake), ingest(EXAMPLES / "report.pdf", lake)
    assert {row["name"]: row["value"] for row in rows(lake, "fields")} == {"Vessel": "Northern Star", "Pilot": "Yes"}
    assert rows(lake, "annotations", "kind, text") == [{"kind": "text", "text": "Check the draught before approving."}]
    assert [row["page"] for row in rows(lake, "outline", "page")] == [1, 2, 3]


def test_a_lake_of_a_later_format_is_refused(inbox, lake):
    ingest(text_pdf(inbox / "a.pdf", "Alpha"), lake)
    (lake / "_pdflake" / "format.json").write_text(json.dumps({"format_version": 99}))
    status, _, err = cli("ingest", inbox, "--lake", lake, "--direct")
    assert status == 1
    assert "format 99" in err


def test_extract_imports_neither_prefect_nor_great_expectations():
    script = (
        "import sys, pdflake; print(len(pdflake.extract(sys.argv[1]).pages), "
        "{'prefect', 'great_expectations'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, EXAMPLES / "report.pdf"], text=True) == "3 set()\n"


def test_extract_names_the_file_that_it_cannot_read(tmp_path):
    (tmp_path / "a.pdf").touch()
    with pytest.raises(pdflake.DocumentError, match=r"a\.pdf: the file is empty"):
        pdflake.extract(tmp_path / "a.pdf")
