import contextlib
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import faults
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf

from pdflake.lake.schemas import CONTENT
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Writer, writing
from pdflake.runs.ingest import in_worker


def test_each_bad_file_gets_a_row_with_its_cause(inbox, lake):
    whole = text_pdf(inbox / "good.pdf", "Alpha").read_bytes()
    (inbox / "empty.pdf").touch()
    (inbox / "page.pdf").write_text("<!DOCTYPE html><html>404</html>")
    (inbox / "cut.pdf").write_bytes(whole[:60])
    (inbox / "mended.pdf").write_bytes(whole.replace(b"startxref", b"startxxxx"))
    assert ingest(inbox, lake)["exit"] == 3
    documents = by_name(lake)
    for name, cause in {"empty.pdf": "empty", "page.pdf": "HTML", "cut.pdf": "truncated"}.items():
        assert documents[name]["status"] == "failed"
        assert cause in documents[name]["error"]
    assert (documents["good.pdf"]["status"], documents["mended.pdf"]["status"]) == ("ok", "review")


def test_a_hang_an_abort_and_a_memory_blow_up_each_cost_one_document(inbox, lake, monkeypatch):
    monkeypatch.setattr(in_worker, "extract", faults.extract)
    for name in ("abort", "before", "hang", "memory", "next"):
        text_pdf(inbox / f"{name}.pdf", name)
    _, _, err = cli("ingest", inbox, "--lake", lake, "--direct", "--effort", "fast", "--timeout", "12")
    assert "pdflake: extract: abort.pdf: the worker's last output:" in err
    assert "about to abort" in err
    errors = {name: row["error"] for name, row in by_name(lake).items()}
    assert "crashed" in errors.pop("abort.pdf")
    assert "timed out" in errors.pop("hang.pdf")
    assert "out of memory" in errors.pop("memory.pdf")
    assert errors == {"before.pdf": None, "next.pdf": None}


def test_a_second_writer_is_refused(inbox, lake):
    text_pdf(inbox / "a.pdf", "Alpha")
    with writing(str(lake)):
        status, _, err = cli("ingest", inbox, "--lake", lake, "--direct")
    assert status == 1
    assert "another pdflake run" in err


@contextlib.contextmanager
def snapshots(lake):
    """Copies of the lake before each rename or deletion of a batch's commit: what a `kill -9` there would leave."""
    copies, commit = [], Writer.commit

    def copying(operation):
        def wrapped(*args, **options):
            copies.append(Path(shutil.copytree(lake, f"{lake}-{len(copies)}")))
            return operation(*args, **options)

        return wrapped

    def watched(self, change):
        with pytest.MonkeyPatch.context() as patch:
            for name in ("replace", "unlink") if "pages" in change.add else ():
                patch.setattr(os, name, copying(getattr(os, name)))
            commit(self, change)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Writer, "commit", watched)
        yield copies


def test_a_kill_at_each_step_of_the_commit_loses_and_doubles_nothing(inbox, lake, tmp_path, one_worker):
    def content(folder):
        return [rows(folder, table) for table in CONTENT], rows(folder, "documents", "source, doc_id, status")

    text_pdf(inbox / "kept.pdf", "Kept"), text_pdf(inbox / "changed.pdf", "Old")
    ingest(inbox, lake)
    before = content(lake)
    text_pdf(inbox / "changed.pdf", "New", "Longer"), text_pdf(inbox / "added.pdf", "Added")
    ingest(inbox, tmp_path / "unbroken")
    after = content(tmp_path / "unbroken")

    with snapshots(lake) as left:
        ingest(inbox, lake)
    assert len(left) >= 8
    for step, folder in enumerate(left, 1):
        shutil.rmtree(lake), folder.rename(lake)
        assert not pd.read_parquet(lake / "pages").duplicated(["doc_id", "page"]).any()
        if step % 2:
            Lake.open(str(lake))
            assert content(lake) in (before, after)
        ingest(inbox, lake)
        assert content(lake) == after


def test_a_workers_log_records_reach_the_terminal_with_their_stage_and_document(inbox, lake, monkeypatch):
    monkeypatch.setattr(in_worker, "extract", faults.extract)
    text_pdf(inbox / "a\x1b.pdf", "Alpha")
    _, _, err = cli("ingest", inbox, "--lake", lake, "--direct", "--effort", "fast", "--verbose")
    assert "DEBUG   extract: a\ufffd.pdf: reading pages" in err
