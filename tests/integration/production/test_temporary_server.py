import contextlib
import os
import signal
import sqlite3
import subprocess
from pathlib import Path

import httpx
import psutil
import pytest
from support import faults
from support.pdfs import text_pdf
from support.prefect_server import HTTP, LOGIN, eventually, free_port
from support.services import python

from pdflake.core.errors import UsageError
from pdflake.runs.executors import server, server_login

HANGING = f"""
import sys
sys.path.insert(0, {str(Path(faults.__file__).parents[1])!r})
from support import faults
from pdflake.cli.main import main
faults.in_worker.extract = faults.extract
sys.exit(main())
"""
OWN_FLOW = """
import sys
import httpx
from prefect import flow, get_client
from pdflake.flows import ingest

@flow
def nightly():
    print(ingest(sys.argv[1], lake=sys.argv[2], workers=1).documents["ok"])
    url, origin = f"{get_client(sync_client=True).api_url}logs/filter", {"Origin": "https://elsewhere.invalid"}
    print(httpx.post(url, trust_env=False, timeout=60).status_code)
    answer = httpx.options(url, headers=origin | {"Access-Control-Request-Method": "POST"}, trust_env=False, timeout=60)
    print(answer.headers.get("access-control-allow-origin"))

if __name__ == "__main__":
    nightly()
"""


def copy_database(prefect_server, home):
    """That saves building another."""
    with (
        contextlib.closing(sqlite3.connect(f"{prefect_server.env['PREFECT_HOME']}/prefect.db")) as built,
        contextlib.closing(sqlite3.connect(home / "prefect.db")) as copy,
    ):
        built.backup(copy)


def alive(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
    return found


def test_ctrl_c_ends_the_flow_its_workers_and_its_server(prefect_server, inbox, lake, tmp_path):
    copy_database(prefect_server, tmp_path)
    text_pdf(inbox / "hang.pdf", "Alpha")
    options = {
        "env": os.environ | {"PREFECT_HOME": str(tmp_path)},
        "stderr": subprocess.PIPE,
        "start_new_session": True,
    }
    with python("-c", HANGING, "ingest", inbox, "--lake", lake, "--workers", "1", **options) as run:
        eventually((inbox / "hang.pid").exists, 240)
        children = psutil.Process(run.pid).children(recursive=True)
        [listener] = [c.laddr for child in children for c in child.net_connections() if c.status == "LISTEN"]
        stranger = httpx.post(f"http://127.0.0.1:{listener.port}/api/logs/filter", trust_env=False, timeout=60)
        os.killpg(run.pid, signal.SIGINT)
        err = run.communicate(timeout=60)[1].decode()
    assert (listener.ip, stranger.status_code) == ("127.0.0.1", 401)
    assert (run.returncode, alive(children)) == (130, [])
    assert err.splitlines()[1:] == ["pdflake: interrupted; the same command resumes from here"]
    with contextlib.closing(sqlite3.connect(tmp_path / "prefect.db")) as database:
        query = "SELECT state_type FROM flow_run WHERE parameters LIKE ?"
        assert database.execute(query, [f"%{lake}%"]).fetchall() == [("CRASHED",)]


def test_the_server_does_not_outlive_a_kill(inbox, lake, tmp_path):
    text_pdf(inbox / "a.pdf", "Alpha")
    env = os.environ | {"PREFECT_HOME": str(tmp_path)}
    with python("-m", "pdflake", "ingest", inbox, "--lake", lake, env=env, stderr=subprocess.PIPE) as run:
        assert b"temporary Prefect server" in run.stderr.readline()
        children = psutil.Process(run.pid).children()
    assert children
    eventually(lambda: not alive(children), 30)


def test_a_server_from_a_profile_is_used_and_named_when_it_is_down(inbox, lake, tmp_path):
    text_pdf(inbox / "a.pdf", "Alpha")
    place = f"127.0.0.1:{free_port()}/api"
    (tmp_path / "profiles.toml").write_text(f'active = "p"\n[profiles.p]\nPREFECT_API_URL = "http://me:w0rd@{place}"')
    env = os.environ | {"PREFECT_HOME": str(tmp_path), "PREFECT_CLIENT_MAX_RETRIES": "0"}
    with python("-m", "pdflake", "ingest", inbox, "--lake", lake, env=env, stderr=subprocess.PIPE) as run:
        err = run.communicate(timeout=120)[1].decode()
    assert run.returncode == 1
    assert err.startswith(f"pdflake: the Prefect server at http://{place} does not answer")
    assert not (tmp_path / "prefect.db").exists()


def test_the_server_wants_a_login_and_lets_no_other_origin_in(prefect_server):
    url, origin = f"{prefect_server.url}/flow_runs/filter", {"Origin": "https://elsewhere.invalid"}
    assert HTTP.post(url, auth=None).status_code == 401
    for answer in (
        HTTP.post(url, headers=origin),
        HTTP.options(url, headers=origin | {"Access-Control-Request-Method": "POST"}),
    ):
        assert "access-control-allow-origin" not in answer.headers


def test_so_does_the_one_that_prefect_starts_for_a_users_flow(prefect_server, inbox, lake, tmp_path):
    copy_database(prefect_server, tmp_path)
    text_pdf(inbox / "a.pdf", "Alpha")
    env = os.environ | {
        "PREFECT_HOME": str(tmp_path),
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "240",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }
    with python("-c", OWN_FLOW, inbox, lake, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        out, err = (stream.decode() for stream in run.communicate(timeout=400))
    assert out.split() == ["1", "401", "None"], err
    assert "Unauthorized" not in err


def test_a_command_finds_the_login_of_serve_and_otherwise_asks_for_one(prefect_server, tmp_path):
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, PREFECT_HOME, temporary_settings

    made, path = server_login.lasting_login(tmp_path), tmp_path / server_login.FILE_NAME
    assert (server_login.lasting_login(tmp_path), path.stat().st_mode & 0o777) == (made, 0o600)
    with temporary_settings({PREFECT_API_URL: prefect_server.url, PREFECT_HOME: tmp_path}):
        with pytest.raises(UsageError, match="PREFECT_API_AUTH_STRING"), server.lasting_session(print, None):
            pass
        path.write_text(f"{LOGIN}\n")
        with server.lasting_session(print, None):
            assert get_client(sync_client=True).hello().status_code == 200
