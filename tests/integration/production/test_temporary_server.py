import contextlib
import os
import signal
import sqlite3
import subprocess
from pathlib import Path

import psutil
from support import faults
from support.pdfs import text_pdf
from support.prefect_server import eventually, free_port
from support.services import python

HANGING = f"""
import sys
sys.path.insert(0, {str(Path(faults.__file__).parents[1])!r})
from support import faults
from pdflake.cli.main import main
faults.in_worker.extract = faults.extract
sys.exit(main())
"""


def alive(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
    return found


def test_ctrl_c_ends_the_flow_its_workers_and_its_server(prefect_server, inbox, lake, tmp_path):
    with (  # the session's database saves building another
        contextlib.closing(sqlite3.connect(f"{prefect_server.env['PREFECT_HOME']}/prefect.db")) as built,
        contextlib.closing(sqlite3.connect(tmp_path / "prefect.db")) as copy,
    ):
        built.backup(copy)
    text_pdf(inbox / "hang.pdf", "Alpha")
    options = {
        "env": os.environ | {"PREFECT_HOME": str(tmp_path)},
        "stderr": subprocess.PIPE,
        "start_new_session": True,
    }
    with python("-c", HANGING, "ingest", inbox, "--lake", lake, "--workers", "1", **options) as run:
        eventually((inbox / "hang.pid").exists, 240)
        children = psutil.Process(run.pid).children(recursive=True)
        listeners = [c.laddr.ip for child in children for c in child.net_connections() if c.status == "LISTEN"]
        os.killpg(run.pid, signal.SIGINT)
        err = run.communicate(timeout=60)[1].decode()
    assert listeners == ["127.0.0.1"]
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
