import os
import shutil

import pymupdf
import pytest
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf

pytestmark = pytest.mark.usefixtures("one_worker")


def first_words(lake):
    return sorted(row["text"].split()[0] for row in rows(lake, "pages"))


def test_an_unchanged_or_touched_file_is_not_parsed_again(inbox, lake):
    path = text_pdf(inbox / "a.pdf", "Alpha")
    first = ingest(inbox, lake)
    assert ingest(inbox, lake)["unchanged"] == 1
    os.utime(path, (1, 1))
    assert ingest(inbox, lake)["unchanged"] == 1
    assert by_name(lake)["a.pdf"]["run_id"] == first["run_id"]
    assert ingest(inbox, lake, "--reprocess")["run_id"] == by_name(lake)["a.pdf"]["run_id"]
    assert first_words(lake) == ["Alpha"]


def test_a_changed_file_replaces_its_rows(inbox, lake):
    text_pdf(inbox / "a.pdf", "Alpha", "Beta")
    text_pdf(inbox / "b.pdf", "Other")
    ingest(inbox, lake)
    text_pdf(inbox / "a.pdf", "Gamma")
    ingest(inbox, lake)
    assert first_words(lake) == ["Gamma", "Other"]


def test_a_run_lists_the_documents_that_it_added_changed_and_removed(inbox, lake):
    for name in "abc":
        text_pdf(inbox / f"{name}.pdf", name)
    assert len(ingest(inbox, lake)["added"]) == 3
    before = by_name(lake)
    os.utime(inbox / "a.pdf", (1, 1)), text_pdf(inbox / "b.pdf", "Other"), (inbox / "c.pdf").rename(inbox / "d.pdf")
    summary, now = ingest(inbox, lake, "--prune"), by_name(lake)

    def entry(row):
        return {key: row[key] for key in ("source", "doc_id", "status")}

    assert (summary["added"], summary["removed"]) == ([entry(now["d.pdf"])], [entry(before["c.pdf"])])
    assert summary["changed"] == [entry(now["b.pdf"]) | {"previous_doc_id": before["b.pdf"]["doc_id"]}]


def test_the_same_bytes_under_two_names_are_stored_once_until_both_are_pruned(inbox, lake):
    shutil.copy(text_pdf(inbox / "a.pdf", "Alpha"), inbox / "b.pdf")
    text_pdf(inbox / "c.pdf", "Other")
    ingest(inbox, lake)
    assert (len(by_name(lake)), first_words(lake)) == (3, ["Alpha", "Other"])
    (inbox / "a.pdf").unlink()
    assert ingest(inbox, lake)["pruned"] == 0
    assert ingest(inbox, lake, "--prune")["pruned"] == 1
    assert first_words(lake) == ["Alpha", "Other"]
    (inbox / "b.pdf").unlink()
    ingest(inbox, lake, "--prune")
    assert (list(by_name(lake)), first_words(lake)) == (["c.pdf"], ["Other"])


@pytest.mark.parametrize("batch_size", ["1", "100"])
def test_two_files_that_swap_names_keep_their_rows(inbox, lake, monkeypatch, batch_size):
    monkeypatch.setenv("PDFLAKE_BATCH_SIZE", batch_size)
    text_pdf(inbox / "a.pdf", "Alpha"), text_pdf(inbox / "b.pdf", "Beta")
    ingest(inbox, lake)
    before = by_name(lake)
    text_pdf(inbox / "a.pdf", "Beta"), text_pdf(inbox / "b.pdf", "Alpha")
    ingest(inbox, lake)
    assert first_words(lake) == ["Alpha", "Beta"]
    assert by_name(lake)["a.pdf"]["doc_id"] == before["b.pdf"]["doc_id"]


def test_a_locked_file_is_retried_once_its_password_is_given(inbox, lake, tmp_path):
    text_pdf(inbox / "a.pdf", "Alpha", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="пароль", owner_pw="owner")
    assert ingest(inbox, lake)["exit"] == 3
    assert "--password-file" in by_name(lake)["a.pdf"]["error"]
    assert ingest(inbox, lake)["earlier_failures"] == 1
    assert ingest(inbox, lake, "--retry-failed")["documents"]["failed"] == 1
    (tmp_path / "passwords.txt").write_text("\ufeffwrong\r\n\r\nпароль \r\n", encoding="utf-8")
    assert ingest(inbox, lake, "--password-file", tmp_path / "passwords.txt")["exit"] == 0
    assert (by_name(lake)["a.pdf"]["encrypted"], first_words(lake)) == (True, ["Alpha"])
    assert "пароль" not in str(rows(lake, "runs"))


def test_permissions_are_recorded_and_respected_on_request(inbox, lake):
    options = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner", "permissions": pymupdf.PDF_PERM_PRINT}
    text_pdf(inbox / "a.pdf", "Alpha", **options)
    ingest(inbox, lake, "--respect-permissions")
    assert "permissions" in by_name(lake)["a.pdf"]["error"]
    ingest(inbox, lake)
    assert (by_name(lake)["a.pdf"]["permissions"], first_words(lake)) == ("print", ["Alpha"])


def test_names_in_any_script_work(inbox, lake):
    names = ["отчёт [2024].PDF", "年报 (1).pdf", "it's; here.Pdf"]
    for name in names:
        text_pdf(inbox / "in [brackets]" / name, f"Alpha {len(name)}")
    assert ingest(inbox / "in [brackets]", lake)["documents"]["ok"] == 3
    assert sorted(by_name(lake)) == sorted(names)


def test_a_source_with_no_pdf_is_an_error(inbox, lake):
    status, _, err = cli("ingest", inbox / "*.pdf", "--lake", lake, "--direct")
    assert (status, lake.exists()) == (2, False)
    assert "*.pdf" in err
