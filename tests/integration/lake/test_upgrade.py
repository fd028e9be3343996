import json
from decimal import Decimal
from itertools import count

import duckdb
import pyarrow.parquet as pq
import pytest
from support.changes import put
from support.lakes import by_name, cli, ingest, rows
from support.released import stored, unpack

from pdflake.core.errors import PdflakeError
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS, recipe_table
from pdflake.lake.storage.folder import Folder
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, writing
from pdflake.warehouse.loading import load_warehouse

CARGO = [{"cargo": "Grain", "tonnes": Decimal("1200.5")}, {"cargo": "Timber", "tonnes": Decimal("80.25")}]


def upgrade(lake):
    with writing(str(lake)):
        pass


def renamed(tables):
    return {
        recipe_table(table) if table in ("facts", "corrections") else table: found for table, found in tables.items()
    }


def assert_conforms(lake):
    for table, schema in SCHEMAS.items():
        schemas = [pq.read_schema(path) for path in (lake / table).glob("*.parquet")]
        assert schemas, table
        assert all(found.equals(schema) for found in schemas), table


def test_every_row_survives_and_every_part_gets_every_column(tmp_path):
    before = stored(lake := unpack(tmp_path, "lake"))
    upgrade(lake)
    assert stored(lake) == renamed(before)
    assert_conforms(lake)
    # The first release refuses any number above 1.
    assert json.loads((lake / "_pdflake/format.json").read_text())["format_version"] == 2


def test_an_upgrade_that_is_cut_short_at_any_write_is_finished_later(tmp_path, monkeypatch):
    before = stored(unpack(tmp_path, "lake"))
    for last in count(1):
        lake, writes = unpack(tmp_path / str(last), "lake"), count(1)

        def cut(method, last=last, writes=writes):
            def wrapped(*args):
                method(*args)
                if next(writes) == last:
                    raise KeyboardInterrupt

            return wrapped

        with monkeypatch.context() as patch:
            patch.setattr(Folder, "put", cut(Folder.put))
            patch.setattr(Folder, "commit", cut(Folder.commit))
            try:
                upgrade(lake)
                break
            except KeyboardInterrupt:
                pass
        assert Lake.open(str(lake)).read("corrections.recipe").num_rows == 2
        upgrade(lake)
        assert stored(lake) == renamed(before)
    assert last > 5


def test_recipes_that_took_the_gates_names_keep_their_rows_and_so_does_the_gate(tmp_path):
    lake = unpack(tmp_path, "clash")
    for _ in "before", "after":
        opened = Lake.open(str(lake))
        assert [opened.read(table).num_rows for table in ("results", "reviews")] == [27, 0]
        for table in "results.recipe", "reviews.recipe":
            assert opened.read(table, ["cargo", "tonnes"]).to_pylist() == CARGO
        upgrade(lake)
    assert_conforms(lake)


def test_the_commands_go_on_from_where_the_first_release_stopped(tmp_path):
    lake = unpack(tmp_path, "lake", "inbox", "reviews.toml", "corrections.toml")
    verdicts = rows(lake, "reviews", "review_id, verdict")
    assert ingest(tmp_path / "inbox", lake, "--reprocess", "--workers", "1")["documents"]["quarantined"] == 1
    assert by_name(lake)["rejected.pdf"]["status"] == "quarantined"
    for name in "reviews", "corrections":
        status, out, _ = cli("harvest", f"{name}.toml", "inbox/copy.pdf", "--lake", lake, "--direct", "--workers", "1")
        assert (status, f"{name}.recipe/" in out) == (0, True)
    assert rows(lake, "reviews.recipe", "cargo, tonnes") == CARGO
    assert len(rows(lake, "corrections.recipe")) == 4
    assert rows(lake, "reviews", "review_id, verdict") == verdicts
    assert_conforms(lake)


def test_a_document_that_the_first_release_rejected_loses_its_harvested_rows(tmp_path):
    lake = unpack(tmp_path, "lake", "inbox")
    # That release wrote the verdict, and left the harvests alone.
    verdict = Lake(str(lake)).read("reviews", verdict=["reject"]).to_pylist()[0]
    verdict |= {"review_id": "1", "doc_id": by_name(lake)["north.pdf"]["doc_id"]}
    with writing(str(lake)) as writer:
        writer.commit(Change({"reviews": from_records(SCHEMAS["reviews"], [verdict])}))
    ingest(tmp_path / "inbox" / "empty.pdf", lake)
    assert (rows(lake, "cargo"), rows(lake, "harvests", "DISTINCT outcome")) == ([], [{"outcome": "rejected"}])


@pytest.mark.parametrize("upgraded", [False, True])
def test_the_first_releases_warehouse_follows_the_lake(tmp_path, upgraded):
    lake = unpack(tmp_path, "lake", "warehouse.duckdb")
    before = renamed(stored(lake))
    if upgraded:
        upgrade(lake)
    load_warehouse(str(lake), "duckdb:///warehouse.duckdb")
    assert Lake(str(lake)).format()["format_version"] == 1 + upgraded
    upgrade(lake)
    assert load_warehouse(str(lake), "duckdb:///warehouse.duckdb").written == {}
    with duckdb.connect("warehouse.duckdb", config={"autoinstall_known_extensions": False}) as db:
        for table in Lake(str(lake)).tables():
            assert db.sql(f'SELECT count(*) FROM "{table}"').fetchall() == [(len(before.get(table, ())),)], table
        for table in "cargo", recipe_table("facts"), "corrections.recipe":
            assert db.sql(f'SELECT cargo, tonnes FROM "{table}" ORDER BY 1').to_arrow_table().to_pylist() == CARGO


def test_a_lake_that_a_newer_release_has_widened_is_read_but_not_written(lake):
    put(lake, a="Alpha")
    found = Lake(str(lake)).format()
    found["columns"]["pages"]["later"] = "int32"
    (lake / "_pdflake/format.json").write_text(json.dumps(found))
    assert Lake.open(str(lake)).read("pages").num_rows == 1
    with pytest.raises(PdflakeError, match=r"pages\.later; upgrade"):
        put(lake, b="Beta")
