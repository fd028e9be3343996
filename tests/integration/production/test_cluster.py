import contextlib
import os
import shutil
import subprocess

import psutil
import pymupdf
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import EXAMPLES, table_pdf, text_pdf
from support.prefect_server import eventually, free_port
from support.services import listening, python

from pdflake.core.settings import parse_settings
from pdflake.lake.schemas import CONTENT
from pdflake.runs.executors.batch import Batch, State
from pdflake.runs.executors.dask import _is_loopback
from pdflake.runs.executors.transfer import PackedBatch, opened, pack, take_back
from pdflake.runs.plan import identify
from pdflake.sources.source import Source


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and its two workers."""
    from distributed import Client

    folder, port = tmp_path_factory.mktemp("dask"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    options = {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder), "PREFECT_HOME": str(folder)}}
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = "-m", "distributed.cli.dask_worker", address, "--nthreads", "1", "--no-nanny", *local
    with contextlib.ExitStack() as stack:
        stack.enter_context(python("-m", "distributed.cli.dask_scheduler", "--port", port, *local, **options))
        workers = [stack.enter_context(python(*worker, **options)) for _ in range(2)]
        eventually(lambda: listening(port))
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, 120)
        yield address, workers


def test_the_rows_equal_a_local_runs_though_a_worker_is_killed(cluster, prefect_server, inbox, lake, tmp_path):
    address, workers = cluster
    table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], ["Grain", "1,200.50"], ["Timber", "80.25"]])
    shutil.copy(inbox / "a.pdf", inbox / "copy.pdf")
    text_pdf(inbox / "locked.pdf", "Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="w0rd", owner_pw="x")
    (inbox / "empty.pdf").touch()
    (tmp_path / "passwords").write_text("w0rd")
    (tmp_path / "pdflake.toml").write_text(
        'batch_size = 2\neffort = "fast"\npassword_file = "passwords"\nchecks.max_bad_share = 1'
    )
    command = "-m", "pdflake", "ingest", inbox, "--lake", lake, "--dask", address
    with python(*command, env=prefect_server.env, stderr=subprocess.PIPE) as run:
        # A worker that has started its parser is in the middle of a batch.
        eventually(lambda: [worker for worker in workers if psutil.Process(worker.pid).children()], 240)[0].kill()
        err = run.communicate(timeout=300)[1].decode()
    assert (run.returncode, err) == (3, "")
    assert by_name(lake)["locked.pdf"]["page_count"] == 1

    ingest(inbox, tmp_path / "local")
    for table, columns in (dict.fromkeys(CONTENT, "*") | {"documents": "source, doc_id, status, error"}).items():
        assert rows(lake, table, columns) == rows(tmp_path / "local", table, columns)
    eventually(lambda: prefect_server.find("task_runs", task_runs={"name": {"like_": "read_batch"}}))
    assert "w0rd" not in prefect_server.everything_stored()


def test_a_direct_harvest_runs_on_the_cluster_too(cluster, lake, monkeypatch):
    monkeypatch.setattr("pdflake.runs.executors.pool.Pool.submit", None)  # so nothing can be read here
    command = "harvest", "cargo-by-region", EXAMPLES / "report.pdf", "--lake", lake, "--effort", "fast"
    status, out, err = cli(*command, "--direct", "--dask", cluster[0])
    assert status == 0, out + err
    assert rows(lake, "cargo-by-region", "tonnes")


def test_a_packed_batch_needs_no_shared_disk(inbox, tmp_path):
    paths = [text_pdf(inbox / f"{name}.pdf", name) for name in ("kept", "changed")]
    (tmp_path / "passwords").write_text("w0rd")
    settings, data = parse_settings({"password_file": tmp_path / "passwords"}), paths[0].read_bytes()
    items = list(identify(map(Source.local, paths), tmp_path, settings))
    batch = Batch.create(tmp_path / "batch", State("run", settings, tmp_path, items))
    text_pdf(paths[1], "Other bytes")
    packed = pack(batch)
    shutil.rmtree(inbox), (tmp_path / "passwords").unlink()
    with opened(packed, cores=7) as there:
        state = there.state()
        assert (state.items[0].path.read_bytes(), state.settings.passwords()) == (data, ["w0rd"])
        assert state.settings.workers == 7
        take_back(PackedBatch(there), batch)
    assert not there.folder.exists()
    assert (batch.state().items[0].path, batch.state().settings) == (paths[0], settings)
    assert batch.state().items[1].needs == "retry"


def test_a_scheduler_that_is_down_is_named(inbox, lake):
    import dask

    text_pdf(inbox / "a.pdf", "Alpha")
    address = f"tcp://127.0.0.1:{free_port()}"
    with dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        status, _, err = cli("ingest", inbox, "--lake", lake, "--direct", "--dask", address)
    assert (status, err) == (1, f"pdflake: the Dask scheduler at {address} does not answer\n")


def test_which_addresses_another_machine_cannot_reach():
    assert all(map(_is_loopback, ["tcp://127.0.0.1:8786", "localhost:8786", "http://[::1]:4200/api"]))
    assert not any(map(_is_loopback, ["tcp://scheduler:8786", "http://prefect:4200/api"]))
