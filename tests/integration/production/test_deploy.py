import os
import subprocess
import sys
from pathlib import Path

import yaml
from support.changes import put
from support.lakes import require
from support.prefect_server import HTTP

from pdflake.runs.executors.server import LASTING, OWN_ORIGIN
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
    assert (LASTING | OWN_ORIGIN).items() <= server["environment"].items()
    assert server["environment"]["PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS"] == "none"
    clients = [service["environment"] for service in services if "PREFECT_API_URL" in service.get("environment", {})]
    login = server["environment"]["PREFECT_SERVER_API_AUTH_STRING"]
    assert [client["PREFECT_API_AUTH_STRING"] for client in clients] == [login, login]


def test_the_example_settings_are_a_job():
    job = read_job(DEPLOY / "pdflake.toml")
    assert (job.sources, job.settings.lake) == ([str(DEPLOY / "inbox")], str(DEPLOY / "lake"))


def test_a_worker_runs_the_deployment_of_prefect_yaml(prefect_server, postgres, inbox, lake, tmp_path):
    put(lake, a="Alpha")
    (config := tmp_path / "pdflake.toml").write_bytes((DEPLOY / "pdflake.toml").read_bytes())
    prefect, api = [sys.executable, "-m", "prefect", "--no-prompt"], prefect_server.url
    # Made here, because `prefect work-pool create` has the server fetch a catalogue from the internet.
    HTTP.post(f"{api}/work_pools/", json={"name": "pdflake", "type": "process"}).raise_for_status()
    env = prefect_server.env | {"PDFLAKE_CONFIG": str(config)}
    run(*prefect, "deploy", "--prefect-file", DEPLOY / "prefect.yaml", "--all", env=env)
    deployment = HTTP.get(f"{api}/deployments/name/pdflake-scheduled/nightly").json()
    assert deployment["schedules"][0]["schedule"]["cron"] == "0 2 * * *"
    assert deployment["global_concurrency_limit"]["limit"] == 1

    created = HTTP.post(f"{api}/deployments/{deployment['id']}/create_flow_run", json={}).json()
    worker = ["worker", "start", "--pool", "pdflake", "--run-once", "--install-policy", "never"]
    log = run(*prefect, *worker, env=prefect_server.env | {"PDFLAKE_LOAD__TO": postgres.url})
    assert HTTP.get(f"{api}/flow_runs/{created['id']}").json()["state_type"] == "COMPLETED", log
    assert postgres.sql("SELECT text FROM pdflake.pages") == [("Alpha",)]
    assert "w0rd" not in log + prefect_server.everything_stored()
