"""Good content goes only when a person asked for it."""

import json
import shutil
from functools import partial
from pathlib import Path

import pymupdf
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf
from support.reports import RECIPE, cargo
from support.web import reply, serving

pytestmark = pytest.mark.usefixtures("one_worker")

NAMES = ["Alpha", "Beta", "Gamma", "Delta"]


def first_words(lake):
    return sorted(row["text"].split()[0] for row in rows(lake, "pages"))


def checks_of(lake, summary):
    return sorted(row["check"] for row in rows(lake, "checks") if row["run_id"] == summary["run_id"])


@pytest.fixture
def share(tmp_path, lake):
    """A folder of four files that is in the lake, with a manifest of them beside it."""
    for name in NAMES:
        text_pdf(tmp_path / "share" / f"{name}.pdf", name)
    Path("list.csv").write_text("path\n" + "".join(f"share/{name}.pdf\n" for name in NAMES))
    ingest(tmp_path / "share", lake, "--workers", "1")
    return tmp_path / "share"


def test_an_absent_share_loses_nothing_however_it_is_named(share, inbox, lake):
    before = by_name(lake)
    share.rename("elsewhere")
    summary = ingest(share, lake, "--prune")
    assert (summary["exit"], checks_of(lake, summary)) == (3, ["source_unlisted"])

    share.mkdir()
    summary = ingest(share, lake, "--prune")
    assert (summary["exit"], checks_of(lake, summary)) == (3, ["source_empty"])

    summary = ingest("list.csv", lake, "--prune", "--reprocess")
    assert (summary["exit"], summary["kept"], checks_of(lake, summary)) == (3, 4, ["not_read"] * 4)
    assert (by_name(lake), first_words(lake)) == (before, sorted(NAMES))

    text_pdf(inbox / "local.pdf", "Local")
    assert ingest(inbox, lake, "--prune")["pruned"] == 0
    summary = ingest(share, lake, "--force-prune")
    assert (summary["exit"], summary["pruned"], first_words(lake)) == (0, 4, ["Local"])


def test_a_share_inside_a_named_folder_is_not_pruned_when_it_is_unmounted(share, lake):
    text_pdf(share / "mounted" / "2024" / "Mu.pdf", "Mu"), text_pdf(share / "new" / "Nu.pdf", "Nu")
    ingest(share, lake)
    (share / "mounted").rename("elsewhere")
    (share / "mounted").mkdir()
    (share / "mounted" / "NOT_MOUNTED").touch()
    (share / "Alpha.pdf").unlink()
    (share / "new" / "Nu.pdf").rename(share / "Nu.pdf")
    summary = ingest(share, lake, "--prune")
    assert (summary["exit"], summary["pruned"], checks_of(lake, summary)) == (3, 2, ["source_empty"])
    assert (summary["gaps"][0]["place"], "Mu" in first_words(lake)) == (str(share / "mounted"), True)

    shutil.rmtree(share / "mounted")
    assert ingest(share, lake, "--prune")["pruned"] == 1


def test_pruning_most_of_a_source_needs_a_flag_and_a_dry_run_shows_it(share, lake):
    def preview(*flags):
        status, out, _ = cli("ingest", share, "--lake", lake, "--dry-run", "--json", *flags)
        return json.loads(out) | {"exit": status}

    for name in NAMES[1:]:
        (share / f"{name}.pdf").unlink()
    summary = ingest(share, lake, "--prune")
    assert (summary["exit"], summary["pruned"], len(by_name(lake))) == (3, 0, 4)
    assert "3 of its 4 files are gone" in summary["gaps"][0]["cause"]

    text_pdf(share / "new.pdf", "New")
    files = {path: path.stat().st_mtime_ns for path in lake.rglob("*")}
    assert (preview("--prune")["exit"], preview("--prune")["prune"]) == (3, [])
    forced = preview("--force-prune")
    assert forced["read"] == [{"source": str(share / "new.pdf"), "reason": "new"}]
    assert (forced["exit"], sorted(Path(key).stem for key in forced["prune"])) == (0, sorted(NAMES[1:]))
    assert {path: path.stat().st_mtime_ns for path in lake.rglob("*")} == files
    assert (ingest(share, lake, "--force-prune")["pruned"], first_words(lake)) == (3, ["Alpha", "New"])


def test_a_dry_run_makes_no_lake(inbox, lake):
    text_pdf(inbox / "a.pdf", "Alpha")
    status, out, _ = cli("ingest", inbox, "--lake", lake, "--dry-run")
    assert (status, out.splitlines()[0], lake.exists()) == (0, f"read   {inbox / 'a.pdf'}  (new)", False)


@pytest.mark.parametrize("batch_size", ["1", "100"])
def test_files_that_are_being_copied_over_keep_their_content(share, lake, monkeypatch, batch_size):
    monkeypatch.setenv("PDFLAKE_BATCH_SIZE", batch_size)
    whole = text_pdf(share / "Alpha.pdf", "Newer").read_bytes()
    (share / "Alpha.pdf").write_bytes(whole[: len(whole) // 2])
    for name in ("Beta", "Gamma", "unknown"):  # the same bytes, so that all but the first are copies
        (share / f"{name}.pdf").write_bytes(b"")
    summary = ingest(share, lake, "--workers", "1")
    assert (summary["kept"], summary["documents"]["failed"], first_words(lake)) == (3, 1, sorted(NAMES))
    (share / "Alpha.pdf").write_bytes(whole)
    assert ingest(share, lake, "--workers", "1")["kept"] == 2
    assert first_words(lake) == ["Beta", "Delta", "Gamma", "Newer"]


def test_reading_again_without_the_password_keeps_the_content_under_every_name(inbox, lake):
    text_pdf(inbox / "b.pdf", "Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="w0rd", owner_pw="x")
    Path("passwords").write_text("w0rd")
    ingest(inbox, lake, "--password-file", "passwords")
    assert ingest(inbox, lake, "--reprocess")["kept"] == 1
    shutil.copy(inbox / "b.pdf", inbox / "a.pdf")
    ingest(inbox, lake, "--reprocess")
    assert ([row["status"] for row in by_name(lake).values()], first_words(lake)) == (["ok", "ok"], ["Secret"])


def test_a_url_that_is_refused_keeps_its_content_and_is_not_called_unchanged(lake, monkeypatch):
    monkeypatch.setenv("PDFLAKE_DOWNLOAD__RETRIES", "0")
    routes = {"/a.pdf": text_pdf(Path("a.pdf"), "Alpha").read_bytes()}
    with serving(routes) as site:
        ingest(f"{site.url}/a.pdf", lake)
        for refusal in (partial(reply, status=401), partial(reply, status=503), b"<html>Log in</html>"):
            routes["/a.pdf"] = refusal
            summary = ingest(f"{site.url}/a.pdf", lake)
            assert (summary["exit"], summary["kept"], summary["unchanged"]) == (3, 1, 0)
            assert (by_name(lake)["a.pdf"]["status"], first_words(lake)) == ("ok", ["Alpha"])
            shutil.rmtree(lake / "_pdflake/work/downloads", ignore_errors=True)


def test_a_harvest_keeps_its_table_and_its_csv(inbox, lake):
    def harvest(source):
        flags = "--lake", lake, "--direct", "--effort", "fast", "--prune", "--csv", "out.csv"
        return cli("harvest", "cargo.toml", source, *flags)[0], Path("out.csv").read_bytes(), rows(lake, "cargo")

    Path("cargo.toml").write_text(RECIPE)
    Path("list.csv").write_text("path,year\ninbox/a.pdf,2024\n")
    cargo().save(inbox / "a.pdf")
    status, *before = harvest("list.csv")
    assert (status, len(before[1])) == (0, 3)
    inbox.rename("elsewhere")
    assert harvest("list.csv") == harvest(inbox) == (3, *before)
