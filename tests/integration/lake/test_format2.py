"""A lake and a warehouse of format 2, as that release left them; see tests/fixtures/make_format2.sh."""

import json
from decimal import Decimal

import pytest
from support.lakes import CHEAP, by_name, cli, holders, ingest, loaded, rows
from support.released import stored, unpack

from pdflake.lake.store import Lake
from pdflake.lake.transactions import writing

pytestmark = pytest.mark.usefixtures("one_worker")

RECIPES_THAT_GIVE_WAY = ("financials", "versions")


@pytest.fixture(autouse=True)
def _unpacked(tmp_path):
    unpack(tmp_path, "lake", "inbox", "cargo.toml", "warehouse.duckdb", version=2)


def tonnes(found):
    return {row["cargo"]: row["tonnes"] for row in found if row["cargo"] not in ("Sand", "Clay")}


def test_it_opens_whole_and_its_warehouse_follows_it(lake):
    before = {name + ".recipe" * (name in RECIPES_THAT_GIVE_WAY): found for name, found in stored(lake).items()}
    assert json.loads(cli("status", "--lake", lake, "--json")[1])["damaged"] is False
    assert len(json.loads(cli("review", "history", "--lake", lake, "--json")[1])["history"]) == 7
    assert cli("export", "--lake", lake, "--format", "json", "--out", "out")[0] == 0
    assert cli("financials", "--lake", lake)[0] == 0
    for _ in "as it is", "upgraded":
        assert {table: Lake.open(str(lake)).read(table).num_rows for table in before} == {
            table: len(found) for table, found in before.items()
        }
        for table in "cells", "corrections", "financials.recipe":
            assert loaded(lake, table, "count(*) AS n") == [{"n": len(before[table])}]
        with writing(str(lake)):
            assert stored(lake) == before
    assert loaded(lake, "financials") == []


def test_it_is_mended_corrected_and_read_again(lake, tmp_path):
    assert cli("validate", "--lake", lake)[0] == 3
    assert by_name(lake)["packed.pdf"]["status"] == "quarantined"
    assert tonnes(rows(lake, "cargo"))["Coal"] == Decimal("80.5")

    north = by_name(lake)["north.pdf"]["doc_id"]
    [table] = [row["table_id"] for row in rows(lake, "tables") if row["doc_id"] == north]
    place = "--table", table, "--row", 1, "--col", 0
    assert cli("review", "correct", "north.pdf", *place, "--text", "Barley", "--lake", lake)[0] == 0
    assert cli("review", "undo", "moved.pdf", "--lake", lake)[0] == 0
    for name in "north", "south", "rejected":
        with (tmp_path / f"inbox/{name}.pdf").open("ab") as file:
            file.write(b"\n")
    summary = ingest("inbox", lake, "--reprocess")
    assert (summary["forgotten"], summary["documents"]["quarantined"], summary["documents"]["review"]) == (1, 3, 0)
    assert rows(lake, "corrections", "DISTINCT state") == [{"state": "applied"}, {"state": "undone"}]
    cli("harvest", "cargo.toml", "inbox", "--lake", lake, *CHEAP)
    new = [row for row in loaded(lake, "cargo") if row["source"].startswith(str(tmp_path))]
    assert tonnes(new) == {"Barley": 80.5, "Timber": 200.25, "Wool": 400.25, "Coal": 500.25}


def test_a_version_of_which_only_a_correction_is_left_is_forgotten_too(lake):
    assert cli("forget", "saved.pdf", "--lake", lake, "--yes")[0] == 0
    assert (holders(lake, "400.25", "Wool"), len(rows(lake, "corrections"))) == (set(), 3)
