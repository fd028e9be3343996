import subprocess
import sys

from support.lakes import ingest, rows
from support.pdfs import table_pdf, text_pdf
from support.prefect_server import eventually

SIX = ["triage", "extract", "ocr", "clean", "validate", "publish"]


def finished_tasks(server, state, count):
    """The names of one flow run's tasks, in the order in which they began, once `count` of them have completed."""

    def completed():
        runs = server.find("task_runs", flow_runs={"id": {"any_": [str(state.state_details.flow_run_id)]}})
        return sum(run["state_type"] == "COMPLETED" for run in runs) >= count and runs

    return [run["name"].rsplit("-", 1)[0] for run in sorted(eventually(completed), key=lambda run: run["start_time"])]


def test_the_flow_runs_the_six_stages_of_a_direct_run_and_gives_its_rows(prefect_here, inbox, lake, tmp_path):
    from pdflake import flows
    from pdflake.runs.ingest.pipeline import Ingest

    table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], ["Grain", "1,200.50"], ["Timber", "80.25"]])
    (inbox / "empty.pdf").touch()
    state = flows.ingest(inbox, lake, effort="fast", return_state=True)
    assert state.result().tables == 1
    assert finished_tasks(prefect_here, state, 6) == [stage.__name__ for stage in Ingest.stages] == SIX
    of_run = {"flow_run_id": {"any_": [str(state.state_details.flow_run_id)]}}
    eventually(lambda: "triage: empty.pdf: the file is empty" in str(prefect_here.find("logs", logs=of_run)))
    ingest(inbox, tmp_path / "direct")
    for table in ("pages", "blocks", "cells"):
        assert rows(lake, table) == rows(tmp_path / "direct", table)


def test_the_tasks_work_in_a_flow_of_ones_own(prefect_here, inbox, lake):
    from prefect import flow

    from pdflake.tasks import clean, extract, ocr, open_ingest, publish, triage, validate

    @flow
    def mine():
        with open_ingest(inbox, lake, effort="fast", batch_size=1) as run:
            for batch in run.batches():
                publish(validate(clean(ocr(extract(triage(batch))))))
        return run.summary

    text_pdf(inbox / "a.pdf", "Alpha"), text_pdf(inbox / "b.pdf", "Beta")
    state = mine(return_state=True)
    assert state.result().documents["ok"] == len(rows(lake, "pages")) == 2
    assert finished_tasks(prefect_here, state, 12) == SIX * 2


def test_more_sources_than_prefect_can_store_are_all_given_to_the_flow(prefect_here, inbox, tmp_path):
    from pdflake import flows

    path = str(text_pdf(inbox / f"{'a' * 200}.pdf", "Alpha"))
    summary = flows.unwatermark([path] * 3000 + [str(text_pdf(inbox / "last.pdf", "Beta"))], dry_run=True)
    assert len(summary.files) == 2


def test_the_path_that_deployments_store_leads_to_the_scheduled_flow():
    from prefect.flows import load_flow_from_entrypoint

    from pdflake import flows

    assert load_flow_from_entrypoint("pdflake.flows.scheduled_flow.scheduled") is flows.scheduled
    assert "scheduled" in flows.__all__


def test_a_direct_run_never_imports_prefect_nor_great_expectations_when_nothing_is_new(inbox, lake):
    text_pdf(inbox / "a.pdf", "Alpha")
    ingest(inbox, lake)
    script = "import sys; from pdflake.cli.main import main; main(); print(*sys.modules)"
    out = subprocess.check_output(
        [sys.executable, "-c", script, "ingest", inbox, "--lake", lake, "--direct"], text=True
    )
    assert "1 unchanged" in out
    assert not {"prefect", "great_expectations"} & set(out.split())
