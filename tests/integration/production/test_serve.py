import errno
import os
import shutil
import signal

import pytest
from support.lakes import by_name, cli, rows
from support.pdfs import EXAMPLES, text_pdf
from support.prefect_server import HTTP, LOGIN, eventually
from support.services import python
from support.web import webhook

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.settings.redaction import redact
from pdflake.core.settings.serve import ServeSettings
from pdflake.runs.schedule import read_job, with_retries

CONFIG = """
lake = "lake"
effort = "fast"
workers = 1
settle = 3600
checks.max_bad_share = 0.1

[serve]
name = "often"
cron = "* * * * * */4"
timezone = "asia/shanghai"
sources = "inbox"
harvests = [{ recipe = "cargo-by-region", sources = "inbox/report.pdf" }]
"""


def test_a_scheduled_run_ingests_harvests_and_loads_alone_and_in_confidence(
    prefect_server, postgres, inbox, lake, tmp_path
):
    shutil.copy(EXAMPLES / "report.pdf", inbox)
    (inbox / "bad.pdf").touch()
    for path in inbox.iterdir():
        os.utime(path, (1e9, 1e9))
    text_pdf(inbox / "copying.pdf", "Alpha")
    (tmp_path / "job.toml").write_text(CONFIG)
    env = prefect_server.env | {"PDFLAKE_LOAD__TO": postgres.url, "PREFECT_RUNNER_POLL_FREQUENCY": "2"}

    def runs(state):
        mine = {"name": {"any_": ["often"]}}
        return prefect_server.find("flow_runs", deployments=mine, flow_runs={"state": {"type": {"any_": [state]}}})

    with (tmp_path / "log").open("w") as log, webhook() as (url, posts):
        env["PDFLAKE_NOTIFY__TO"] = f"{url}/hook?key=w0rd"
        options = {"env": env, "cwd": inbox, "stdout": log, "stderr": log}
        with python("-m", "pdflake", "serve", "--config", tmp_path / "job.toml", **options) as server:
            (deployment,) = eventually(
                lambda: prefect_server.find("deployments", deployments={"name": {"any_": ["often"]}})
            )
            eventually(lambda: runs("RUNNING") and runs("CANCELLED"), 240, pause=0.5)
            assert len(runs("RUNNING")) == 1
            HTTP.post(f"{prefect_server.url}/deployments/{deployment['id']}/pause_deployment")
            failed = eventually(lambda: runs("FAILED"), 300, pause=1)
            server.send_signal(signal.SIGTERM)
            assert server.wait(120) == 0

    assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Shanghai"
    assert "failed or were quarantined" in failed[0]["state"]["message"]
    assert [line.partition(":")[0] for line in posts[0][1]["message"].splitlines()] == [
        "pdflake.gate.failed",
        "pdflake.run.cancelled",
        "Lake",
    ]
    assert set(by_name(lake)) == {"report.pdf", "bad.pdf"}
    assert postgres.sql("SELECT file_name FROM documents ORDER BY 1") == [("bad.pdf",), ("report.pdf",)]
    assert postgres.sql('SELECT count(*) > 0 FROM "cargo-by-region"') == [(True,)]
    wanted = {"event": {"name": ["pdflake.gate.failed"]}, "resource": {"id": [f"pdflake.lake.{lake}"]}}
    events = eventually(lambda: prefect_server.find("events", filter=wanted)["events"])
    assert events[0]["payload"]["documents"]["failed"] == 1
    kept = (tmp_path / "log").read_text() + prefect_server.everything_stored() + str(rows(lake, "runs", "settings"))
    assert "Documents: 1 found" in kept
    assert "w0rd" not in kept
    assert LOGIN not in kept


def test_serve_frees_the_slot_of_a_run_that_died_with_it(prefect_here, tmp_path):
    from prefect import get_client
    from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
    from prefect.states import Pending

    from pdflake.flows import scheduled
    from pdflake.tasks.deployments import deployment, free_slot

    (tmp_path / "job.toml").write_text('lake = "lake"\nserve = { name = "killed", sources = "in", cron = "0 0 1 1 *" }')
    job = read_job(tmp_path / "job.toml")
    served = deployment(scheduled, job).apply()
    with get_client(sync_client=True) as client:

        def start():
            run = client.create_flow_run_from_deployment(served)
            return run.id, client.set_flow_run_state(run.id, Pending()).state.name

        (killed, _), (_, second) = start(), start()
        assert second == "Cancelled"
        free_slot(served, job)
        assert client.read_flow_run(killed).state.is_crashed()
        # What a server that lost its leases is left with: a count, and no holder.
        limit = client.read_deployment(served).global_concurrency_limit
        client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=1))
        assert start()[1] == "Cancelled"
        free_slot(served, job)
        assert start()[1] == "Pending"


def test_a_scheduled_run_that_breaks_says_so_once(prefect_here, tmp_path, monkeypatch):
    from pdflake.flows import scheduled

    (tmp_path / "job.toml").write_text('lake = "lake"\nserve.sources = "mistyped"')
    with webhook() as (url, posts):
        monkeypatch.setenv("PDFLAKE_NOTIFY__TO", f"{url}/hook")
        assert scheduled(str(tmp_path / "job.toml"), return_state=True).is_failed()
    [(_, post)] = posts
    assert (post["title"], "mistyped: no PDF was found" in post["message"]) == ("pdflake: a run failed", True)


def test_a_flow_stores_no_secret_whoever_calls_it():
    from pdflake.flows import ingest, load, unwatermark

    url = "postgresql://me:p@ss/w0rd@127.0.0.1/db"
    for flow in load, load.with_options(retries=2):
        assert flow.serialize_parameters({"lake": "lake", "to": url}) == {"lake": "lake", "to": "***"}
    stored = ingest.serialize_parameters(
        {"sources": ["https://127.0.0.1/a.pdf?sig=w0rd"], "settings": {"load": {"to": url}}}
    )
    assert stored == {"sources": ["https://127.0.0.1/a.pdf?***"], "settings": {"load": "***"}}
    assert "w0rd" not in str(unwatermark.serialize_parameters({"sources": "https://me:w0rd@127.0.0.1/a.pdf"}))


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("see postgresql://me:p@ss/w0rd@host/db now", "see postgresql://host/db now"),
        ("postgres://host/db?password=w0rd", "postgres://host/db?***"),
        ("https://token@host/a.pdf", "https://host/a.pdf"),
        ("https://host:8080/me@work/a.pdf", "https://host:8080/me@work/a.pdf"),
        ("s3://bucket/what?/me@work.pdf", "s3://bucket/what?/me@work.pdf"),
    ],
)
def test_redaction(text, redacted):
    assert redact(text) == redacted


def test_only_a_passing_fault_is_retried():
    def attempts(*outcomes):
        queue, said = list(outcomes), []

        def step():
            if outcome := queue.pop(0):
                raise outcome

        try:
            with_retries(step, ServeSettings(retries=2, retry_delay=0), said.append)
        except (TransientError, UsageError, OSError) as error:
            return len(said) + 1, type(error)
        return len(said) + 1, None

    assert attempts(TransientError, TransientError, None) == (3, None)
    assert attempts(TransientError, TransientError, TransientError, None) == (3, TransientError)
    assert attempts(UsageError, None) == (1, UsageError)
    assert attempts(OSError(errno.ESTALE, "stale"), OSError(errno.ENOSPC, "full"), None) == (2, OSError)


def test_paths_start_at_the_settings_file_and_young_files_wait(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/job.toml").write_text(
        'lake = "l"\nserve.sources = ["in", "s3://b/in"]\nserve.harvests = "cargo-by-region"\nload.to = "duckdb:///w.db"'
    )
    job = read_job("etc/job.toml")
    assert job.harvests == [("cargo-by-region", [f"{tmp_path}/etc/in", "s3://b/in"])]
    assert (job.warehouse, job.settle) == (f"duckdb:///{tmp_path}/etc/w.db", 60)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "nothing to schedule"),
        ('serve = { sources = "in", cron = "at night" }', "serve.cron"),
        ('serve = { sources = "in", timezone = "Mars" }', "serve.timezone"),
        ('serve = { harvests = "cargo-by-region" }', "no sources"),
        ('serve = { sources = "in", harvests = "gone.toml" }', "gone.toml"),
        ('load.to = "mysql://me:w0rd@127.0.0.1/db"', "should be postgresql://"),
    ],
)
def test_a_wrong_job_is_refused_before_any_server_starts(tmp_path, monkeypatch, lines, cause):
    monkeypatch.setattr("pdflake.runs.executors.server.LocalServer", None)
    monkeypatch.setenv("PREFECT_LOGGING_LEVEL", "CRITICAL")
    (tmp_path / "pdflake.toml").write_text(f'lake = "lake"\n{lines}')
    status, _, err = cli("serve")
    assert (status, cause in err, "w0rd" in err) == (2, True, False), err
