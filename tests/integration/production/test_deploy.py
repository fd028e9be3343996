import os
import subprocess
import sys
from pathlib import Path

import httpx
import yaml
from support.changes import put
from support.lakes import require

from pdflake.runs.executors.server import LASTING
from pdflake.runs.schedule import read_job

DEPLOY = Path(__file__).parents[3] / "deploy"


def run(*command, env=None):
    done = subprocess.run([str(word) for word in command], env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_dockerfile_and_the_compose_file_pass_their_linters(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    run(require("hadolint"), DEPLOY / "Dockerfile")
    run(require("check-jsonschema"), "--builtin-schema", "vendor.compose-spec", DEPLOY / "compose.yaml")
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"].values()
    assert all(port.startswith("127.0.0.1:") for service in services for port in service.get("ports", ()))
    server = next(service for service in services if service.get("command", [])[:2] == ["prefect", "server"])
    assert LASTING.items() <= server["environment"].items()


def test_the_example_settings_are_a_job():
    job = read_job(DEPLOY / "pdflake.toml")
    assert (job.sources, job.settings.lake) == ([str(DEPLOY / "inbox")], str(DEPLOY / "lake"))


def test_a_worker_runs_the_deployment_of_prefect_yaml(prefect_server, postgres, inbox, lake, tmp_path):
    put(lake, a="Alpha")
    (config := tmp_path / "pdflake.toml").write_bytes((DEPLOY / "pdflake.toml").read_bytes())
    prefect, api = [sys.executable, "-m", "prefect", "--no-prompt"], prefect_server.url
    # Made here, because `prefect work-pool create` has the server fetch a catalogue from the internet.
    httpx.post(f"{api}/work_pools/", json={"name": "pdflake", "type": "process"}, timeout=30).raise_for_status()
    env = prefect_server.env | {"PDFLAKE_CONFIG": str(config)}
    run(*prefect, "deploy", "--prefect-file", DEPLOY / "prefect.yaml", "--all", env=env)
    deployment = httpx.get(f"{api}/deployments/name/pdflake-scheduled/nightly", timeout=30).json()
    assert deployment["schedules"][0]["schedule"]["cron"] == "0 2 * * *"
    assert deployment["global_concurrency_limit"]["limit"] == 1

    created = httpx.post(f"{api}/deployments/{deployment['id']}/create_flow_run", json={}, timeout=30).json()
    worker = ["worker", "start", "--pool", "pdflake", "--run-once", "--install-policy", "never"]
    log = run(*prefect, *worker, env=prefect_server.env | {"PDFLAKE_LOAD__TO": postgres.url})
    assert httpx.get(f"{api}/flow_runs/{created['id']}", timeout=30).json()["state_type"] == "COMPLETED", log
    assert postgres.sql("SELECT text FROM pdflake.pages") == [("Alpha",)]
    assert "w0rd" not in log + prefect_server.everything_stored()
