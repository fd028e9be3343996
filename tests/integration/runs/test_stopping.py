"""Runs that are stopped from outside, or that cannot write."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf
from support.prefect_server import eventually

HANGING_RUN = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from support import faults
from pdflake.cli.main import main
from pdflake.runs.ingest import in_worker
in_worker.extract = faults.extract
sys.exit(main(sys.argv[1:]))
"""


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_worker_and_resumes(inbox, lake, stop, status):
    text_pdf(inbox / "hang.pdf", "Alpha")
    command = [sys.executable, "-c", HANGING_RUN, "ingest", inbox, "--lake", lake, "--direct"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        worker = int(eventually(lambda: (inbox / "hang.pid").exists() and (inbox / "hang.pid").read_text()))
        process.send_signal(stop)
        message = process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert message == ("pdflake: interrupted; the same command resumes from here\n" if status == 130 else "")
    eventually(lambda: is_gone(worker), 10)
    assert ingest(inbox, lake)["documents"]["ok"] == 1


def test_a_full_disk_is_named_and_changes_nothing(inbox, lake, monkeypatch):
    text_pdf(inbox / "a.pdf", "Old")
    ingest(inbox, lake)
    before = rows(lake, "pages")
    text_pdf(inbox / "a.pdf", "Newer")
    write = pq.write_table

    def fill_up(table, *args, **kwargs):
        if "char_count" in table.column_names:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(table, *args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(pq, "write_table", fill_up)
        status, _, err = cli("ingest", inbox, "--lake", lake, "--direct")
    assert (status, rows(lake, "pages")) == (1, before)
    assert "No space left" in err
    ingest(inbox, lake)
    assert [row["text"].split()[0] for row in rows(lake, "pages")] == ["Newer"]
    assert len(by_name(lake)) == 1


def test_a_lake_that_cannot_be_written_is_named(inbox, tmp_path):
    text_pdf(inbox / "a.pdf", "Alpha")
    (tmp_path / "file").touch()
    status, _, err = cli("ingest", inbox, "--lake", tmp_path / "file" / "lake", "--direct")
    assert status == 1
    assert "file/lake: the lake cannot be written" in err
