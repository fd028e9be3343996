import pymupdf
import pytest
from support.lakes import by_name, ingest, rows
from support.pdfs import text_pdf

pytestmark = pytest.mark.usefixtures("one_worker")


def portfolio(path, text, attached):
    document = pymupdf.open(stream=text_pdf(path, text).read_bytes())
    for name, content in attached.items():
        document.embfile_add(name, content, filename=name, ufilename=name)
    document.save(path, deflate=True)
    return path.read_bytes()


def test_attached_pdfs_follow_their_parent_to_the_stated_depth(inbox, lake, tmp_path, monkeypatch):
    monkeypatch.setenv("PDFLAKE_LIMITS__ATTACHMENT_DEPTH", "2")
    third = portfolio(tmp_path / "3.pdf", "Third", {})
    second = portfolio(tmp_path / "2.pdf", "Second", {"third.pdf": third})
    first = portfolio(tmp_path / "1.pdf", "First", {"second.pdf": second})
    portfolio(inbox / "cover.pdf", "Cover", {"../../счёт.pdf": first, "notes.txt": b"not a PDF"})
    text_pdf(inbox / "other.pdf", "Other")
    ingest(inbox, lake)
    documents = by_name(lake)
    assert sorted(documents) == ["cover.pdf", "other.pdf", "second.pdf", "счёт.pdf"]
    assert documents["счёт.pdf"]["parent_id"] == documents["cover.pdf"]["doc_id"]
    assert documents["second.pdf"]["parent_id"] == documents["счёт.pdf"]["doc_id"]

    assert ingest(inbox, lake, "--prune")["pruned"] == 0
    assert by_name(lake) == documents

    portfolio(inbox / "cover.pdf", "Cover", {"third.pdf": third})
    ingest(inbox, lake)
    assert sorted(row["text"].split()[0] for row in rows(lake, "pages")) == ["Cover", "Other", "Third"]

    (inbox / "cover.pdf").unlink()
    ingest(inbox, lake, "--prune")
    assert list(by_name(lake)) == ["other.pdf"]


@pytest.mark.parametrize(("limit", "low", "high"), [("archive_files", 7, 12), ("archive_mb", 2, 4)])
def test_pdfs_nested_in_pdfs_share_one_budget(inbox, lake, tmp_path, monkeypatch, limit, low, high):
    leaf = portfolio(tmp_path / "leaf.pdf", "Leaf", {}) + b"\n" * 400_000
    middle = portfolio(tmp_path / "middle.pdf", "Middle", {f"leaf-{n}.pdf": leaf for n in range(3)})
    portfolio(inbox / "top.pdf", "Top", {f"middle-{n}.pdf": middle for n in range(3)})
    (inbox / "other.pdf").write_bytes(middle)

    def read(value):
        monkeypatch.setenv(f"PDFLAKE_LIMITS__{limit.upper()}", str(value))
        ingest(inbox, lake, "--workers", "1")
        found = rows(lake, "documents")
        leaves = [row for row in found if row["file_name"].startswith("leaf") and row["status"] != "failed"]
        return len(leaves), [f"limits.{limit}" in row["error"] for row in found if row["status"] == "failed"]

    assert read(low) == read(low) == (3 + 3, [True, True])
    assert read(high) == (3 + 9, [])
