import json
from datetime import UTC, datetime, timedelta

import pytest
from support.changes import put
from support.lakes import by_name, cli
from support.released import unpack

from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.transactions import Change, writing
from pdflake.warehouse.loading import load_warehouse


def status(lake, *flags):
    code, out, err = cli("status", "--lake", lake, "--json", *flags)
    assert out, err
    return json.loads(out) | {"exit": code}


def add(lake, table, **record):
    with writing(str(lake)) as writer:
        writer.commit(Change({table: from_records(SCHEMAS[table], [record])}))


def add_run(lake, command, state, hours_ago):
    at = datetime.now(UTC) - timedelta(hours=hours_ago)
    ended = None if state == "unfinished" else at
    add(lake, "runs", run_id=f"{command}{hours_ago}", command=command, state=state, started_at=at, finished_at=ended)


def test_a_lake_of_format_1_is_stale_and_is_not_changed(tmp_path):
    lake = unpack(tmp_path, "lake")
    before = {path: path.read_bytes() for path in lake.rglob("*") if path.is_file()}
    found = status(lake)
    assert found["documents"] == {"ok": 4, "review": 0, "quarantined": 1, "failed": 1}
    assert (found["exit"], found["stale"], found["queue"], found["last_run"]["command"]) == (0, 5, 0, "harvest")
    assert "Stale      5 read by another version" in cli("status", "--lake", lake)[1]
    assert {path: path.read_bytes() for path in lake.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(("state", "cause"), [("gate_failed", "failed its gate"), ("unfinished", "did not finish")])
def test_a_bad_ingest_is_a_problem_until_the_next_ingest(lake, state, cause):
    add_run(lake, "ingest", state, 3), add_run(lake, "harvest", "finished", 2)
    assert (status(lake)["exit"], status(lake)["problems"]) == (3, [f"the last ingest {cause}"])
    add_run(lake, "ingest", "finished", 1)
    assert status(lake)["exit"] == 0


def test_a_run_in_progress_is_no_problem_but_a_missing_source_is(lake):
    add_run(lake, "ingest", "finished", 2), add_run(lake, "ingest", "unfinished", 1)
    with writing(str(lake)):
        found = status(lake)
    assert (found["exit"], found["last_run"]["state"]) == (0, "running")
    add_run(lake, "ingest", "finished", 0)
    add(lake, "checks", run_id="ingest0", check="source_empty", severity="warning", message="/share: it is empty")
    assert status(lake)["problems"] == ["the last ingest: /share: it is empty"]


def test_limits_on_age_and_on_the_queue(tmp_path):
    lake = unpack(tmp_path, "lake")
    assert status(lake, "--max-age", "0")["exit"] == 3
    add_run(lake, "ingest", "finished", 5)
    doc_id = by_name(lake)["north.pdf"]["doc_id"]
    add(lake, "checks", doc_id=doc_id, check="doubt", severity="warning", message="")
    assert status(lake, "--max-age", "6", "--max-queue", "1")["exit"] == 0
    assert status(lake, "--max-queue", "0")["exit"] == 3


def test_the_last_load_and_damage(lake):
    assert cli("status", "--lake", lake)[0] == 2
    put(lake, a="Alpha")
    assert status(lake)["last_load"] is None
    load_warehouse(str(lake), "duckdb:///a.db")
    assert status(lake)["last_load"]["current"]
    put(lake, b="Beta")
    assert "the lake has changed since" in cli("status", "--lake", lake)[1]
    (part := max((lake / "pages").iterdir())).unlink()
    found = status(lake)
    assert (found["exit"], found["damaged"], part.name in found["problems"][0]) == (3, True, True)
