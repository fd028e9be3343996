import json

from support.lakes import ingest, rows
from support.pdfs import table_pdf
from support.prefect_server import eventually


def test_the_flow_runs_six_tasks_and_gives_the_rows_of_a_direct_run(prefect_server, inbox, lake, tmp_path):
    table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], ["Grain", "1,200.50"], ["Timber", "80.25"]])
    done = prefect_server.pdflake("ingest", inbox, "--lake", lake, "--json", "--effort", "fast")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tables"] == 1

    def completed():
        runs = prefect_server.find("task_runs")
        return {run["name"].rsplit("-", 1)[0] for run in runs if run["state_type"] == "COMPLETED"}

    eventually(lambda: completed() >= {"triage", "extract", "ocr", "clean", "validate", "publish"})
    ingest(inbox, tmp_path / "direct")
    for table in ("pages", "blocks", "cells"):
        assert rows(lake, table) == rows(tmp_path / "direct", table)
