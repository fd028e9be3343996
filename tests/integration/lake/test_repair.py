import json
import shutil
from itertools import count

import pytest
from support.changes import put, texts
from support.lakes import by_name, cli, ingest, rows
from support.released import stored, unpack

from pdflake.lake.parts.inventory import DamagedLakeError
from pdflake.lake.parts.repair import repair
from pdflake.lake.schemas import CONTENT, quarantined
from pdflake.lake.storage.folder import Folder
from pdflake.lake.store import Lake, is_schema_part
from pdflake.lake.transactions import writing
from pdflake.warehouse.loading import load_warehouse


def delete(path):
    path.unlink()
    return path


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])
    return path


def duplicate(path):
    return shutil.copy(path, path.with_name("part (copy).parquet"))


def rot(path):
    data = bytearray(path.read_bytes())
    data[4:40] = bytes(36)
    path.write_bytes(data)
    return path


def part_of(lake, table):
    return max(
        (path for path in (lake / table).iterdir() if not is_schema_part(path.name)), key=lambda p: p.stat().st_size
    )


def due(lake):
    return {name for name, row in by_name(lake).items() if row["needs"] == "retry"}


@pytest.fixture
def old(tmp_path):
    return unpack(tmp_path, "lake", "inbox", "cargo.toml")


@pytest.fixture
def full(old):
    with writing(str(old)):
        return old


@pytest.mark.parametrize("harm", [delete, truncate, duplicate])
def test_every_writer_and_load_refuse_a_damaged_lake_by_the_files_name(full, harm):
    name = harm(part_of(full, "blocks")).name
    files = Lake(str(full)).files()
    for command in [
        ("ingest", "inbox", "--direct", "--reprocess"),
        ("harvest", "cargo.toml", "inbox", "--direct"),
        ("validate",),
        ("load", "--to", "duckdb:///a.db", "--direct"),
    ]:
        status, _, err = cli(*command, "--lake", full)
        assert (status, f"blocks/{name}" in err, "pdflake repair" in err) == (1, True, True), command
    assert Lake(str(full)).files() == files


def test_rot_that_keeps_the_size_is_named_by_whatever_reads_it(full):
    name = rot(part_of(full, "pages")).name
    for command in ("validate",), ("load", "--to", "duckdb:///a.db", "--direct"):
        status, _, err = cli(*command, "--lake", full)
        assert (status, f"pages/{name}" in err) == (1, True), command
    assert list(repair(str(full)).damaged) == [f"pages/{name}"]


def test_repair_and_the_next_runs_make_the_lake_whole(tmp_path):
    def content():
        tables = {table: rows(lake, table) for table in (*CONTENT, *map(quarantined, CONTENT), "reviews")}
        return tables, rows(lake, "documents", "source, status, needs"), rows(lake, "cargo", "source, cargo, tonnes")

    def runs():
        ingest(inbox, lake, "--workers", "1")
        cli("harvest", "cargo.toml", inbox / "north.pdf", "--lake", lake, "--direct", "--workers", "1")

    inbox, lake = unpack(tmp_path, "inbox", "cargo.toml"), tmp_path / "new"
    runs()
    assert cli("review", "reject", "rejected.pdf", "--lake", lake)[0] == 0
    before = content()
    harms = {"documents": delete, "blocks": truncate, "quarantine/cells": rot, "reviews": truncate, "cargo": delete}
    harmed = {f"{table}/{harm(part_of(lake, table)).name}" for table, harm in harms.items()}
    status, out, _ = cli("repair", "--lake", lake, "--json")
    assert (status, set(json.loads(out)["damaged"])) == (0, harmed)
    runs()
    assert content() == before
    assert "nothing needed repair" in cli("repair", "--lake", lake)[1]


def test_only_the_documents_that_lost_rows_are_marked_and_the_rest_of_them_stays(full):
    before, bytes_left = stored(full), truncate(part_of(full, "outline")).read_bytes()
    summary = repair(str(full))
    assert (due(full), by_name(full)["notes.pdf"]["status"], summary.documents_to_read) == ({"notes.pdf"}, "review", 1)
    assert stored(full)["blocks"] == before["blocks"]
    assert [path.read_bytes() for path in (full / "_pdflake/damaged").rglob("*.damaged")] == [bytes_left]


@pytest.mark.parametrize(
    ("harm", "path"),
    [
        (duplicate, "pages"),
        (delete, "reviews"),
        (delete, "cells/part-0-schema*.parquet"),
        (truncate, "cargo/part-0-schema*.parquet"),
        (delete, "_pdflake/parts.json"),
        (truncate, "_pdflake/parts.json"),
        (truncate, "_pdflake/format.json"),
    ],
)
def test_damage_that_costs_no_row(full, harm, path):
    before, identity = stored(full), Lake(str(full)).format()["id"]
    harm(next(full.glob(path)) if "." in path else part_of(full, path))
    with pytest.raises(DamagedLakeError), writing(str(full)):
        pass
    assert repair(str(full)).documents_to_read == 0
    assert (stored(full), Lake(str(full)).format()["id"]) == (before, identity)
    assert all(any(map(is_schema_part, parts)) for parts in Lake.open(str(full)).check().tables.values())


def test_rows_of_a_harvest_that_lost_its_record_go_so_that_they_are_not_doubled(full):
    for path in (full / "harvests").iterdir():
        path.unlink()
    assert (repair(str(full)).harvests_to_read, rows(full, "cargo")) == (3, [])


def test_a_lake_of_format_1_is_not_upgraded_until_it_is_repaired(old):
    name = truncate(part_of(old, "cells")).name
    with pytest.raises(DamagedLakeError, match=name), writing(str(old)):
        pass
    assert Lake(str(old)).format()["format_version"] == 1
    repair(str(old))
    assert {"north.pdf", "copy.pdf"} <= due(old)


def test_a_repair_that_is_cut_short_leaves_the_lake_refused_or_marked(full, tmp_path, monkeypatch):
    delete(part_of(full, "outline"))
    commit = Folder.commit
    for last in 1, 2:
        lake, commits = shutil.copytree(full, tmp_path / str(last)), count(1)

        def cut(*args, last=last, commits=commits):
            if next(commits) == last:
                raise KeyboardInterrupt
            commit(*args)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Folder, "commit", cut)
            repair(str(lake))
        with pytest.raises(DamagedLakeError):
            load_warehouse(str(lake), "duckdb:///a.db")
        repair(str(lake))
        assert due(lake) == {"notes.pdf"}


def test_content_left_without_a_name_is_replaced_and_not_doubled(lake):
    put(lake, a="Alpha")
    delete(part_of(lake, "documents"))
    shutil.rmtree(lake / "_pdflake")  # so that nothing can tell
    put(lake, a="Alpha")
    assert texts(Lake.open(str(lake))) == {"a": "Alpha"}


def test_a_folder_that_is_no_lake_is_left_alone(tmp_path):
    assert cli("repair", "--lake", tmp_path / "none")[0] == 2
    assert not (tmp_path / "none").exists()
