import hashlib
import json
import shutil
import zipfile

import duckdb
import pytest
from support.lakes import by_name, cli, holders, ingest, rows
from support.pdfs import table_pdf, text_pdf
from support.released import unpack

from pdflake.lake.parts.repair import repair
from pdflake.lake.transactions import writing
from pdflake.warehouse.loading import load_warehouse

pytestmark = pytest.mark.usefixtures("one_worker")

SECRET = "Zanzibar"
SUITE = {
    "name": "quoting",
    "meta": {"table": "cells"},
    "expectations": [
        {"type": "expect_column_values_to_not_match_regex", "severity": "warning",
         "kwargs": {"column": "text", "regex": "^[ZG]"}},
        {"type": "expect_column_most_common_value_to_be_in_set", "severity": "warning",
         "kwargs": {"column": "text", "value_set": ["Cargo"]}},
    ],
}  # fmt: skip


def harvest(lake, *flags):
    return cli("harvest", "cargo.toml", "inbox", "--lake", lake, "--direct", "--workers", "1", "--json", *flags)


def test_no_byte_under_the_lake_holds_its_text_and_no_run_brings_it_back(inbox, lake, tmp_path):
    unpack(tmp_path, "cargo.toml")
    (tmp_path / "suite.json").write_text(json.dumps(SUITE))
    (tmp_path / "pdflake.toml").write_text('[checks]\nsuites = ["suite.json"]')
    secret = table_pdf(
        inbox / "private.pdf", [["Cargo", "Tonnes"], *[[SECRET, f"7.{n}"] for n in range(3)]]
    ).read_bytes()
    doc_id = hashlib.sha256(secret).hexdigest()
    (inbox / "twin.pdf").write_bytes(secret)
    table_pdf(inbox / "other.pdf", [["Cargo", "Tonnes"], ["Grain", "1.5"]])
    ingest(inbox, lake, "--workers", "1"), harvest(lake)
    assert cli("review", "accept", "private.pdf", "--lake", lake, "--note", f"About {SECRET}")[0] == 0
    load_warehouse(str(lake), "duckdb:///a.db")
    shutil.copy(max((lake / "cells").iterdir(), key=lambda part: part.stat().st_size), lake / "cells/stray.parquet")
    repair(str(lake))
    with writing(str(lake)):  # as during a run, so that this verdict waits
        cli("review", "reject", "private.pdf", "--lake", lake, "--note", SECRET)
    for left, data in {
        f"ocr/{doc_id}/1.json": SECRET.encode(),
        "batches-1/state": secret,
        "downloads/1.pdf": secret,
    }.items():
        (path := lake / "_pdflake/work" / left).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    places = {path.removeprefix("_pdflake/").partition("/")[0] for path in holders(lake, SECRET, secret)}
    assert places >= {
        "cells",
        "cargo",
        "checks",
        "results",
        "reviews",
        "data_docs",
        "spares",
        "pending",
        "damaged",
        "work",
    }

    status, _, err = cli("forget", "private.pdf", "--lake", lake)
    assert (status, "twin.pdf" in err, "--yes" in err, len(by_name(lake))) == (2, True, True, 3)
    assert cli("forget", "private.pdf", "--lake", lake, "--yes")[0] == 0
    assert holders(lake, SECRET, secret, "private.pdf", "twin.pdf") == set()
    assert any(path.startswith("data_docs/") for path in holders(lake, "found: Grain"))

    (inbox / "twin.pdf").rename(inbox / "renamed.pdf")
    assert (ingest(inbox, lake, "--workers", "1")["forgotten"], json.loads(harvest(lake)[1])["forgotten"]) == (2, 2)
    assert holders(lake, SECRET, secret, "private.pdf", "renamed.pdf") == set()
    assert (inbox / "private.pdf").read_bytes() == secret
    load_warehouse(str(lake), "duckdb:///a.db")
    with duckdb.connect("a.db", config={"autoinstall_known_extensions": False}) as db:
        for (table,) in db.sql("SHOW TABLES").fetchall():
            assert SECRET not in repr(db.sql(f'FROM "{table}"').to_arrow_table().to_pylist()), table
        assert db.sql("SELECT cargo FROM cargo").fetchall() == [("Grain",)]


def test_a_quarantined_document_and_attachments_go_from_a_lake_of_format_1(tmp_path):
    lake = unpack(tmp_path, "lake")
    assert cli("forget", "rejected.pdf", "notes.pdf", "empty.pdf", "--lake", lake, "--yes")[0] == 0
    assert holders(lake, "Salt", "Wrong year", "First notes", "The annex", "draught") == set()
    assert set(by_name(lake)) == {"north.pdf", "copy.pdf"}


def test_a_member_of_an_archive_stays_out_and_a_shared_one_outlives_its_parent(inbox, lake, tmp_path):
    shared = text_pdf(inbox / "terms.pdf", "Terms")
    with zipfile.ZipFile(inbox / "pack.zip", "w") as pack:
        pack.write(shared, "terms.pdf"), pack.write(text_pdf(tmp_path / "private.pdf", SECRET), "private.pdf")
    ingest(inbox, lake, "--workers", "1")
    assert cli("forget", "private.pdf", "--lake", lake, "--yes")[0] == 0
    assert ingest(inbox, lake)["files"] == 2  # the archive is not unpacked again
    ingest(inbox, lake, "--reprocess", "--workers", "1")
    assert holders(lake, SECRET) == set()
    assert cli("forget", "pack.zip", "--lake", lake, "--yes")[0] == 0
    assert (rows(lake, "documents", "source"), len(rows(lake, "pages"))) == ([{"source": str(shared)}], 1)
    assert cli("forget", inbox / "pack.zip", "private.pdf", "--undo", "--lake", lake)[0] == 0
    ingest(inbox, lake, "--workers", "1")
    assert holders(lake, SECRET)


def test_what_was_erased_with_an_archive_stays_out_however_that_is_packed_again(inbox, lake, tmp_path):
    private, terms = text_pdf(tmp_path / "private.pdf", SECRET).read_bytes(), text_pdf(inbox / "terms.pdf", "Terms")

    def pack(name, members):
        with zipfile.ZipFile(inbox / name, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)

    (inbox / "pruned.pdf").write_bytes(private)
    pack("pack.zip", {"private.pdf": private, "terms.pdf": terms.read_bytes() + b"\n"})
    ingest(inbox, lake, "--workers", "1")
    (inbox / "pruned.pdf").unlink()
    ingest(inbox, lake, "--prune")
    [packed] = [row["doc_id"] for row in rows(lake, "documents") if row["file_name"] == "pack.zip"]
    assert cli("forget", "pack.zip", "--lake", lake, "--yes")[0] == 0
    assert holders(lake, SECRET) == set()

    pack("pack.zip", {"renamed.pdf": private})
    pack("other.zip", {"saved.pdf": private + b"\n", "new.pdf": text_pdf(tmp_path / "new.pdf", "New").read_bytes()})
    terms.write_bytes(terms.read_bytes() + b"\n\n")  # it was never erased, though its twin in the archive was
    ingest(inbox, lake, "--workers", "1")
    assert holders(lake, SECRET) == set()
    assert sorted(row["text"].split()[0] for row in rows(lake, "pages")) == ["New", "Terms"]

    assert cli("forget", packed, "--undo", "--lake", lake)[0] == 0
    ingest(inbox, lake, "--workers", "1")
    assert {"renamed.pdf", "saved.pdf"} <= by_name(lake).keys()


def test_a_member_that_is_left_only_in_a_rejected_archive_is_withdrawn(inbox, lake, tmp_path):
    shared = text_pdf(tmp_path / "a.pdf", "Shared")
    for name in "rejected", "erased":
        with zipfile.ZipFile(inbox / f"{name}.zip", "w") as pack:
            pack.write(shared, f"{name}.pdf")
    ingest(inbox, lake)
    assert cli("review", "reject", "rejected.zip", "--lake", lake)[0] == 0
    assert len(rows(lake, "pages")) == 1
    assert cli("forget", "erased.zip", "--lake", lake, "--yes")[0] == 0
    assert (rows(lake, "pages"), by_name(lake)["rejected.pdf"]["status"]) == ([], "quarantined")


@pytest.mark.parametrize("by_name", [False, True])
def test_a_harvest_that_lags_does_not_make_a_later_file_an_earlier_version(inbox, lake, tmp_path, by_name):
    (tmp_path / "cargo.toml").write_text('[columns.cargo]\nheaders = "Cargo"')
    earlier = hashlib.sha256(table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], [SECRET, "1"]]).read_bytes()).hexdigest()
    ingest(inbox, lake, "--workers", "1"), harvest(lake)
    text_pdf(inbox / "a.pdf", "Later")
    ingest(inbox, lake, "--workers", "1")
    status, out, _ = cli("forget", "a.pdf" if by_name else earlier, "--lake", lake, "--yes")
    assert (status, holders(lake, SECRET)) == (0, set())
    assert (bool(holders(lake, "Later")), "Left " in out) == (not by_name, not by_name)


def test_a_copy_saved_again_that_only_a_harvest_has_read_is_forgotten_too(inbox, lake, tmp_path):
    (tmp_path / "cargo.toml").write_text('[columns.cargo]\nheaders = "Cargo"')
    data = table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], [SECRET, "1"]]).read_bytes()
    ingest(inbox, lake, "--workers", "1")
    (inbox / "a.pdf").write_bytes(data + b"\n")
    harvest(lake)
    assert cli("forget", hashlib.sha256(data).hexdigest(), "--lake", lake, "--yes")[0] == 0
    harvest(lake)
    assert holders(lake, SECRET) == set()


def test_a_member_that_only_a_harvest_has_from_elsewhere_leaves_no_pages(inbox, lake, tmp_path):
    (tmp_path / "cargo.toml").write_text('[columns.cargo]\nheaders = "Cargo"')
    member = table_pdf(tmp_path / "member.pdf", [["Cargo", "Tonnes"], ["Grain", "1"]])
    with zipfile.ZipFile(inbox / "pack.zip", "w") as pack:
        pack.write(member, "member.pdf")
    ingest(inbox, lake, "--workers", "1")
    member.rename(inbox / "copy.pdf")
    harvest(lake)
    assert cli("forget", "pack.zip", "--lake", lake, "--yes")[0] == 0
    assert rows(lake, "documents") == rows(lake, "pages") == rows(lake, "cells") == []
    assert rows(lake, "cargo", "file_name") == [{"file_name": "copy.pdf"}]


@pytest.mark.parametrize("name", ["none.pdf", "x" * 3000, "cargo.toml", "0" * 64], ids=["short", "long", "file", "id"])
def test_a_name_that_matches_nothing_erases_nothing(tmp_path, name):
    lake = unpack(tmp_path, "lake", "cargo.toml")
    status, _, err = cli("forget", "north.pdf", name, "--lake", lake, "--yes")
    assert (status, "no document" in err, len(by_name(lake))) == (2, True, 6)
