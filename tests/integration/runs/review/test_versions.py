"""What becomes of verdicts, corrections and erasure when a file is saved again, changed, moved or packed."""

import json
import shutil
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from support.lakes import CHEAP, by_name, cli, holders, ingest, loaded, rows
from support.pdfs import EXAMPLES, table_pdf

RECIPE = 'name = "cargo"\n[columns.cargo]\nheaders = "Cargo"\n[columns.tons]\nheaders = "Tons"\ntype = "integer"\n'

pytestmark = pytest.mark.usefixtures("one_worker")


def cargo_pdf(path, cargo, tons):
    return table_pdf(path, [["Cargo", "Tons"], [cargo, str(tons)], ["Sand", "5"]])


def save_again(path):
    path.write_bytes(path.read_bytes() + b"\n")


def review(lake, *args):
    status, out, err = cli("review", *args, "--lake", lake, "--json")
    assert status == 0, err
    return json.loads(out)


def harvest(lake, *args):
    Path("cargo.toml").write_text(RECIPE)
    status, out, err = cli("harvest", "cargo.toml", *args, "--lake", lake, *CHEAP, "--json")
    assert out, err
    return json.loads(out) | {"exit": status}


def harvested(lake):
    return sorted((row["cargo"], row["tons"]) for row in rows(lake, "cargo") if row["cargo"] != "Sand")


def texts(lake):
    return {row["text"] for row in rows(lake, "cells")} - {"Cargo", "Tons", "Sand", "5"}


def states(lake):
    return sorted(row["state"] for row in rows(lake, "corrections"))


@pytest.fixture
def reviewed(inbox, lake):
    """B.pdf is rejected, and a cell of Z.pdf is corrected."""
    (
        cargo_pdf(inbox / "B.pdf", "Barley", 10),
        cargo_pdf(inbox / "Z.pdf", "Zinc", 7301),
        cargo_pdf(inbox / "O.pdf", "Oats", 1),
    )
    ingest(inbox, lake)
    [table] = [row["table_id"] for row in rows(lake, "cells") if row["text"] == "Zinc"]
    review(lake, "reject", "B.pdf")
    review(lake, "correct", "Z.pdf", "--table", table, "--row", 1, "--col", 1, "--text", "80")


def test_a_file_that_is_saved_again_keeps_its_verdicts_and_corrections(reviewed, inbox, lake):
    save_again(inbox / "B.pdf"), save_again(inbox / "Z.pdf")
    harvest(lake, inbox)
    assert harvested(lake) == [("Oats", 1), ("Zinc", 80)]
    assert ingest(inbox, lake)["gate_failure"] is None
    assert (by_name(lake)["B.pdf"]["error"], texts(lake)) == ("rejected in review", {"Oats", "1", "Zinc", "80"})
    assert (states(lake), review(lake, "rejected")["rejected"]) == (["applied", "superseded"], 1)
    assert len(review(lake, "history")["history"]) == 2

    review(lake, "undo", "B.pdf"), review(lake, "undo", "Z.pdf")
    assert harvested(lake) == [("Barley", 10), ("Oats", 1), ("Zinc", 7301)]


def test_a_file_that_has_changed_goes_to_review_and_a_rejected_one_stays_unpublished(reviewed, inbox, lake):
    cargo_pdf(inbox / "B.pdf", "Barley", 11), cargo_pdf(inbox / "Z.pdf", "Zircon", 7301)
    for flags in (), ("--reprocess",):
        ingest(inbox, lake, *flags)
        assert [by_name(lake)[name]["status"] for name in ("B.pdf", "Z.pdf")] == ["quarantined", "review"]
        assert texts(lake) == {"Oats", "1", "Zircon", "80"}
    assert {"changed_since_rejection", "changed_since_review"} <= {row["check"] for row in rows(lake, "checks")}
    assert "changed since it was rejected" in cli("review", "--lake", lake)[1]
    assert "pdflake held the document back" in cli("review", "history", "B.pdf", "--lake", lake)[1]

    assert review(lake, "accept", "B.pdf")["status"] == "ok"
    cargo_pdf(inbox / "B.pdf", "Barley", 12)
    ingest(inbox, lake)
    assert "12" in texts(lake)


def test_a_harvest_has_the_correction_while_the_lake_lacks_the_document(reviewed, inbox, lake, tmp_path):
    harvest(lake, inbox)
    (moved := tmp_path / "moved").mkdir()
    shutil.move(inbox / "Z.pdf", moved)
    ingest(inbox, lake, "--prune")
    harvest(lake, inbox, moved, "--prune")
    assert harvested(lake) == [("Oats", 1), ("Zinc", 80)]
    ingest(moved, lake), harvest(lake, inbox, moved)
    assert (harvested(lake), harvest(lake, inbox, moved)["unchanged"]) == ([("Oats", 1), ("Zinc", 80)], 3)


@pytest.mark.parametrize("is_pruned", [False, True])
def test_forgetting_erases_every_version_and_saving_again_brings_none_back(reviewed, inbox, lake, is_pruned):
    first = (inbox / "Z.pdf").read_bytes()
    second = cargo_pdf(inbox / "Z.pdf", "Zircon", 6).read_bytes()
    ingest(inbox, lake)
    if is_pruned:
        (inbox / "Z.pdf").unlink()
        ingest(inbox, lake, "--prune")
    assert cli("forget", "Z.pdf", "--lake", lake, "--yes")[0] == 0
    assert holders(lake, "'7301'", "Zircon", "Z.pdf") == set()

    (inbox / "Z.pdf").write_bytes(second + b"\n"), (inbox / "Y.pdf").write_bytes(first)
    assert ingest(inbox, lake)["forgotten"] == 2
    assert holders(lake, "'7301'", "Zircon", "Z.pdf") == set()
    assert cli("forget", inbox / "Y.pdf", "--undo", "--lake", lake)[0] == 0
    assert rows(lake, "forgotten") == []


def test_a_document_that_gave_up_its_name_is_forgotten_apart_from_the_one_that_took_it(reviewed, inbox, lake):
    (inbox / "Z.pdf").rename(inbox / "old.pdf"), (inbox / "B.pdf").rename(inbox / "older.pdf")
    cargo_pdf(inbox / "Z.pdf", "Zircon", 6), cargo_pdf(inbox / "B.pdf", "Beans", 2)
    ingest(inbox, lake)
    assert "unfit" in states(lake)
    assert f"Left {inbox / 'older.pdf'}" in cli("forget", "B.pdf", "--lake", lake, "--yes")[1]
    assert cli("forget", "old.pdf", "--lake", lake, "--yes")[0] == 0
    assert (holders(lake, "'7301'"), set(by_name(lake))) == (set(), {"older.pdf", "O.pdf", "Z.pdf"})


def test_financials_are_loaded_corrected_rejected_and_forgotten_like_any_table(inbox, lake):
    filing = Path(shutil.copy(EXAMPLES.parent / "filings" / "northquay-2024.pdf", inbox))
    ingest(inbox, lake)
    columns = "concept, period_end, amount"
    read = rows(lake, "financials", columns)
    assert loaded(lake, "financials", columns) == read
    cell = next(row for row in rows(lake, "financials") if row["concept"] == "revenue")
    place = "--table", cell["table_id"], "--row", cell["row"], "--col", cell["col"]
    review(lake, "correct", filing.name, *place, "--text", "7,654")
    save_again(filing), ingest(inbox, lake)
    corrected = loaded(lake, "financials", columns)
    assert [row["amount"] for row in corrected if row not in read] == [7_654_000]

    review(lake, "reject", filing.name)
    assert (loaded(lake, "financials"), rows(lake, "quarantine/financials", columns)) == ([], corrected)
    review(lake, "undo", filing.name)
    assert loaded(lake, "financials", columns) == corrected
    traces = "Northquay", "Decimal('7654", "7,654"  # the bare digits may also be in a time or an id
    assert all(holders(lake, trace) for trace in traces)
    assert cli("forget", filing.name, "--lake", lake, "--yes")[0] == 0
    assert (loaded(lake, "financials"), holders(lake, *traces)) == ([], set())


def test_a_harvest_reads_what_is_packed_and_rejecting_the_container_withdraws_it(inbox, lake, tmp_path):
    shared = cargo_pdf(inbox / "terms.pdf", "Tea", 3)
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        pack.write(shared, "terms.pdf"), pack.write(cargo_pdf(tmp_path / "in.pdf", "Iron", 4), "in.pdf")
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "port@example.com", "Cargo"
    mail.add_attachment((tmp_path / "pack.zip").read_bytes(), "application", "zip", filename="pack.zip")
    (inbox / "mail.eml").write_bytes(mail.as_bytes())
    ingest(inbox, lake)
    summary = harvest(lake, inbox)
    assert (summary["exit"], summary["outcomes"]["found"], summary["misses"]) == (0, 3, [])
    assert by_name(lake)["in.pdf"]["source"] in {row["source"] for row in rows(lake, "cargo")}
    save_again(inbox / "mail.eml"), ingest(inbox, lake)
    assert (harvest(lake, inbox)["removed"], len(harvested(lake))) == ([], 3)

    review(lake, "reject", "mail.eml")
    assert (texts(lake), harvested(lake)) == ({"Tea", "3"}, [("Tea", 3)] * 2)
    assert "in.pdf" not in cli("review", "--lake", lake)[1]
    save_again(inbox / "mail.eml")
    harvest(lake, inbox, "--reprocess"), ingest(inbox, lake, "--reprocess")
    assert (texts(lake), harvested(lake)) == ({"Tea", "3"}, [("Tea", 3)] * 2)

    review(lake, "accept", "mail.eml")
    assert ("Iron" in texts(lake), ("Iron", 4) in harvested(lake)) == (True, True)
    (inbox / "mail.eml").unlink()
    assert (len(harvest(lake, inbox, "--prune")["removed"]), harvested(lake)) == (4, [("Tea", 3)])
