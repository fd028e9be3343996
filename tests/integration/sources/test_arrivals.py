import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pymupdf
import pytest
from PIL import Image
from support import scans
from support.arrivals import email, image, outlook, pdf, seven_zipped, tarred, winmail, zipped
from support.lakes import by_name, cli, holders, ingest, require, rows
from support.web import reply, serving

import pdflake
from pdflake.lake.transactions import Change, writing

pytestmark = pytest.mark.usefixtures("one_worker")


def test_an_inbox_of_archives_and_mail(inbox, lake, monkeypatch):
    monkeypatch.setenv("PDFLAKE_LIMITS__ATTACHMENT_DEPTH", "2")
    monkeypatch.setattr("pdflake.runs.ingest.attachments.GROUP_BYTES", 3000)
    cover = pymupdf.open(stream=pdf("Cover"))
    cover.embfile_add("stored.zip", zipped({"stored.pdf": pdf("Stored")}, 0))
    nested = zipped({"../2024/zipped.pdf": pdf("Zipped"), "deep.zip": zipped({"deep.pdf": pdf("Deep")})})
    for name, content in {
        "mail.eml": email({"nested.zip": nested, "notes.docx": b"PK"}).as_bytes(),
        "mail.msg": outlook({"outlook.pdf": pdf("Outlook")}),
        "batch.tar.gz": tarred({"tarred.pdf": pdf("Tarred")}),
        "cover.pdf": cover.tobytes(),
        "photo.png": image(),
        "letter.docx": b"PK",
    }.items():
        (inbox / name).write_bytes(content)
    summary = ingest(inbox, lake)
    assert summary["passed_over"] == {".docx": 2, ".png": 1}
    assert texts(lake) == ["Cover", "Outlook", "Stored", "Tarred", "Zipped"]
    documents = by_name(lake)
    assert [name for name, row in documents.items() if row["status"] != "ok"] == ["deep.zip"]
    assert "limits.attachment_depth" in documents["deep.zip"]["error"]
    assert documents["zipped.pdf"]["source"] == f"{inbox}/mail.eml!/1/nested.zip!/1/2024/zipped.pdf"
    assert documents["zipped.pdf"]["parent_id"] == documents["nested.zip"]["doc_id"]
    for mail in (documents["mail.eml"], documents["mail.msg"]):
        assert (mail["subject"], mail["sent_at"]) == ("Счёт за март", datetime(2024, 3, 1, 9, 30, tzinfo=UTC))
        assert "anna@port.test" in mail["sender"]

    assert ingest(inbox, lake)["unchanged"] == 4
    assert by_name(lake) == documents

    assert cli("export", "--lake", lake, "--format", "md", "--out", "out")[0] == 0

    newer = tarred({"new.pdf": pdf("New"), "tarred.pdf": pdf("Tarred")})
    (inbox / "batch.tar.gz").write_bytes(newer[:300])
    assert ingest(inbox, lake)["exit"] == 3
    assert by_name(lake) == documents

    (inbox / "batch.tar.gz").write_bytes(newer)
    (inbox / "mail.eml").unlink()
    ingest(inbox, lake, "--prune", "--force-prune")
    assert texts(lake) == ["Cover", "New", "Outlook", "Stored", "Tarred"]


def test_every_mail_and_archive_gives_its_pdf_or_goes_to_review(inbox, lake):
    forwarded = email({"deep.zip": zipped({"deep.pdf": pdf("Deep")})})
    for _ in range(2):
        forwarded, inner = email({}), forwarded
        forwarded.add_attachment(inner)
    for name, content in {
        "forwarded.eml": forwarded.as_bytes(),
        "outlook.eml": email({"winmail.dat": winmail({"счёт.pdf": pdf("Winmail")})}).as_bytes(),
        "rar.eml": email({"scans.rar": b"Rar!\x1a\7\0"}).as_bytes(),
        "report.pdf.gz": gzip.compress(pdf("Gzip")),
        "batch.tar.bz2": tarred({"b.pdf": pdf("Bzip")}, "w:bz2"),
        "batch.7z": seven_zipped({"c.pdf": pdf("Seven")}),
        "server.log.gz": gzip.compress(b"log"),
    }.items():
        (inbox / name).write_bytes(content)
    assert ingest(inbox, lake, "--workers", 1)["passed_over"] == {".gz": 1, ".rar": 1}
    assert texts(lake) == ["Bzip", "Deep", "Gzip", "Seven", "Winmail"]
    documents = by_name(lake)
    assert {name: row["status"] for name, row in documents.items() if row["status"] != "ok"} == {"rar.eml": "review"}
    assert documents["report.pdf"]["source"] == f"{inbox}/report.pdf.gz!/1/report.pdf"
    assert ingest(inbox, lake, "--workers", 1)["unchanged"] == 6


def test_a_mail_from_a_release_that_read_less_loses_no_attachment(inbox, lake):
    (inbox / "a.eml").write_bytes(
        email({"winmail.dat": winmail({"new.pdf": pdf("New")}), "a.pdf": pdf("Old")}).as_bytes()
    )
    ingest(inbox, lake, "--workers", 1)
    with writing(str(lake)) as writer:
        table = writer.lake.read("documents", file_name=["a.eml"])
        field = table.schema.field("attachments")
        table = table.set_column(table.schema.get_field_index(field.name), field, pa.array([1], field.type))
        writer.commit(Change({"documents": table}, {"documents": ("file_name", ["a.eml", "a.pdf", "new.pdf"])}))
    ingest(inbox, lake, "--workers", 1)
    assert {"new.pdf", "a.pdf"} < set(by_name(lake))


def texts(lake):
    return sorted(row["text"].split()[0] for row in rows(lake, "pages"))


def test_a_manifests_columns_follow_it_without_a_new_reading(inbox, lake):
    (inbox / "a.zip").write_bytes(zipped({"a.pdf": pdf("A")}))
    for code in ("000059", "000060"):
        (inbox / "list.csv").write_text(f"path,code\na.zip,{code}\n")
        summary = ingest(inbox / "list.csv", lake)
        assert [json.loads(row["manifest"]) for row in rows(lake, "documents")] == [{"code": code}] * 2
    assert not summary["pages"]
    before = by_name(lake)
    ingest(inbox, lake, "--reprocess")
    assert {row["manifest"] for row in [*before.values(), *rows(lake, "documents")]} == {'{"code": "000060"}'}


def test_urls_that_differ_in_a_key_replace_the_one_row_that_they_shared(lake):
    files = {"": pdf("One"), "key=hunter1": pdf("One"), "key=hunter2": zipped({"two.pdf": pdf("Two")})}
    with serving({"/get.pdf": lambda h: reply(h, files[h.path.partition("?")[2]])}) as site:
        ingest(f"{site.url}/get.pdf", lake)  # the source that format 1 gave to both
        Path("list.txt").write_text("".join(f"{site.url}/get.pdf?key=hunter{n}\n" for n in (1, 2)))
        assert ingest("list.txt", lake)["exit"] == 0
    assert texts(lake) == ["One", "Two"]
    sources = [row["source"] for row in rows(lake, "documents")]
    assert len(sources) == 3
    assert all("?key=" in source and "hunter" not in source for source in sources)


@pytest.mark.parametrize("url", ["{0}:hunter0@{1}/a.pdf", "{1}/a.pdf?sig={0}", "{1}/a.pdf?api_key={0}"])
def test_other_documents_under_another_login_are_kept_from_run_to_run(lake, url):
    first = pdf("One")
    bodies = [first, pdf("Two"), first]
    with serving({"/a.pdf": lambda h: reply(h, bodies.pop(0))}) as site:
        for login in "hunter1", "hunter2", "hunter3":
            assert ingest("http://" + url.format(login, site.url.removeprefix("http://")), lake)["exit"] == 0
    assert (texts(lake), len(rows(lake, "documents"))) == (["One", "Two"], 2)
    assert holders(lake, "hunter") == set()


def test_a_tiff_is_read_as_scanned_pages(tmp_path):
    require("tesseract")
    pixmaps = [scans.typed([line]).get_pixmap(dpi=300, colorspace="gray") for line in scans.ENGLISH[:2]]
    pictures = [
        Image.frombytes("L", (each.width, each.height), each.samples).convert("1", dither=0) for each in pixmaps
    ]
    (tmp_path / "fax.tif").write_bytes(image(*pictures, kind="TIFF", compression="group4", dpi=(300, 300)))
    document = pdflake.extract("fax.tif", lang="eng", effort="fast")
    assert [(page.kind, page.text) for page in document.pages] == [("scanned", line) for line in scans.ENGLISH[:2]]
    assert (document.file_type, document.findings) == ("tiff", [])
