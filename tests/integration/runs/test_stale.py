"""What happens to a lake after an upgrade or a change of settings."""

import time

import pytest
from support import faults
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf

from pdflake.core.settings import parse_settings
from pdflake.engine import version
from pdflake.lake.store import Lake
from pdflake.runs import plan
from pdflake.runs.ingest import in_worker
from pdflake.runs.stale import count_stale

pytestmark = pytest.mark.usefixtures("one_worker")


def stale(lake, **settings):
    return count_stale(Lake.open(str(lake)), parse_settings(settings))


def test_other_settings_are_named_and_a_refresh_takes_flagged_documents_first(inbox, lake):
    text_pdf(inbox / "a.pdf", "Alpha"), text_pdf(inbox / "b.pdf", "Beta")
    whole = text_pdf(inbox / "flagged.pdf", "Gamma").read_bytes()
    (inbox / "flagged.pdf").write_bytes(whole.replace(b"startxref", b"startxxxx"))
    assert (ingest(inbox, lake)["stale"], stale(lake)) == (0, {})
    assert stale(lake, effort="thorough") == {"read with effort = fast (now thorough)": 3}
    out = cli("ingest", inbox, "--lake", lake, "--direct", "--effort", "fast", "--ocr", "off")[1]
    assert "3 read with ocr = auto (now off). --refresh-stale" in out

    text_pdf(inbox / "new.pdf", "New")
    summary = ingest(inbox, lake, "--ocr", "off", "--refresh-stale", "--refresh-budget", "1e-9", "--workers", "1")
    assert [summary[name] for name in ("files", "unchanged", "refreshed", "stale")] == [4, 2, 1, 2]
    assert [name for name, row in sorted(by_name(lake).items()) if row["run_id"] == summary["run_id"]] == [
        "flagged.pdf",
        "new.pdf",
    ]
    assert ingest(inbox, lake, "--ocr", "off", "--refresh-stale")["refreshed"] == 2
    assert (stale(lake), len(rows(lake, "pages"))) == ({}, 4)


def test_an_upgrade_makes_documents_stale_and_tries_a_crash_once_more(inbox, lake, monkeypatch):
    text_pdf(inbox / "good.pdf", "Alpha"), text_pdf(inbox / "abort.pdf", "Beta")
    (inbox / "page.pdf").write_text("<html>")
    with monkeypatch.context() as patch:
        patch.setattr(in_worker, "extract", faults.extract)
        ingest(inbox, lake)
    assert ingest(inbox, lake)["earlier_failures"] == 2
    monkeypatch.setattr(version, "_engine_digest", lambda: "99")
    summary = ingest(inbox, lake)
    assert (summary["documents"]["ok"], summary["earlier_failures"]) == (1, 1)
    assert summary["stale_reasons"] == {"read by another version of pdflake": 1}
    assert by_name(lake)["abort.pdf"]["engine_version"].endswith("+99")


def test_a_file_that_fails_as_it_did_before_does_not_fail_the_gate(inbox, lake, monkeypatch):
    (inbox / "junk.pdf").write_text("junk")
    assert "1 of 1" in ingest(inbox, lake)["gate_failure"]
    asked = ingest(inbox, lake, "--retry-failed")
    assert (asked["exit"], asked["documents"]["failed"], asked["gate_failure"]) == (3, 1, None)

    monkeypatch.setattr(plan, "ENGINE_FAILURES", ("the file is not a PDF",))
    monkeypatch.setattr(version, "_engine_digest", lambda: "99")
    upgraded = ingest(inbox, lake)
    assert (upgraded["exit"], upgraded["unchanged"], upgraded["earlier_failures"]) == (0, 1, 1)
    assert by_name(lake)["junk.pdf"]["engine_version"].endswith("+99")


def test_a_refresh_ends_close_to_its_budget(monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    sizes = []
    for group in plan.within_budget(list(range(10_000)), parse_settings({"refresh_budget": 1000, "workers": 2})):
        clock[0] += len(group)
        sizes.append(len(group))
    assert 1000 <= clock[0] <= 1002
    assert len(sizes) < 20
