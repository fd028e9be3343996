import json
import random
import shutil
from dataclasses import dataclass
from datetime import date
from decimal import Context, Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from support.changes import forget, put
from support.lakes import cli, ingest, rows
from support.pdfs import table_pdf
from support.prefect_server import free_port
from support.released import unpack
from support.services import PASSWORD

from pdflake.core.errors import PdflakeError, TransientError, UsageError
from pdflake.lake.schemas import NUMBER, SCHEMAS, TABLES
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, writing
from pdflake.warehouse import databases
from pdflake.warehouse.ddl import sql_names
from pdflake.warehouse.loading import load_warehouse


@dataclass
class DuckFile:
    path: Path

    @property
    def url(self):
        return f"duckdb:///{self.path}"

    def sql(self, query):
        with duckdb.connect(self.path, config={"autoinstall_known_extensions": False}) as connection:
            return connection.execute(query).fetchall()


@pytest.fixture(params=["postgres", "duckdb"])
def db(request, tmp_path):
    return request.getfixturevalue("postgres") if request.param == "postgres" else DuckFile(tmp_path / "main.duckdb")


def load(lake, db, **options):
    return load_warehouse(str(lake), db.url, **options)


def texts(db):
    return sorted(text for (text,) in db.sql("SELECT text FROM pages"))


def replace_table(lake, name, table):
    with writing(str(lake)) as writer:
        writer.commit(Change({name: table}, clear={name}))


def test_an_ingested_lake_arrives_whole_and_verdicts_follow(inbox, lake, postgres, tmp_path):
    table_pdf(inbox / "a.pdf", [["Cargo", "Tonnes"], ["Grain", "1,200.50"], ["Timber", "80.25"]])
    (inbox / "empty.pdf").touch()
    ingest(inbox, lake)
    both = postgres, DuckFile(tmp_path / "a.duckdb")
    for db in both:
        status, out, err = cli("load", "--lake", lake, "--to", db.url, "--direct", "--json")
        assert (status, json.loads(out)["written"]["cells"], err) == (0, 6, "")
        assert "w0rd" not in out
        for table in Lake.open(str(lake)).tables():
            assert db.sql(f'SELECT count(*) FROM "{table}"') == [(len(rows(lake, table)),)]
        assert Decimal(db.sql("SELECT sum(value) FROM cells")[0][0]) == Decimal("1280.75")
        assert "up to date" in cli("load", "--lake", lake, "--to", db.url, "--direct")[1]
    for verdict, cells in ("reject", 0), ("accept", 6):
        assert cli("review", verdict, "a.pdf", "--lake", lake)[0] == 0
        for db in both:
            load(lake, db)
            assert db.sql("SELECT count(*) FROM cells") == [(cells,)]
            assert (verdict,) in db.sql("SELECT verdict FROM reviews")


def test_only_what_changed_is_written(lake, db):
    put(lake, a="Alpha", b="Бета")
    put(lake, c="丙")
    load(lake, db)
    assert load(lake, db).written == {}
    put(lake, d="Delta")
    summary = load(lake, db)
    assert (summary.written, summary.deleted) == ({"cells": 1, "documents": 1, "pages": 1}, {})
    put(lake, a="Aleph")
    forget(lake, "d")
    summary = load(lake, db)
    assert (summary.written["pages"], summary.deleted["pages"]) == (1, 2)  # not "b", which shared a part with "a"
    assert texts(db) == ["Aleph", "Бета", "丙"]


def test_a_document_that_is_withdrawn_or_accepted_follows(lake, db):
    for status, published in ("ok", ["Alpha"]), ("quarantined", []), ("review", ["Alpha"]):
        put(lake, status, a="Alpha")
        load(lake, db)
        assert (texts(db), db.sql("SELECT status FROM documents")) == (published, [(status,)])


def test_keys_and_indexes_are_created(lake, db):
    put(lake, a="Alpha")
    load(lake, db)
    with pytest.raises(Exception, match=r"(?i)duplicate key"):
        db.sql("INSERT INTO pages SELECT * FROM pages")
    assert ("_pdflake_documents_doc_id",) in db.sql("SELECT indexname::text FROM pg_indexes")


def test_a_harvest_keeps_awkward_names_and_follows_its_recipe(lake, db):
    name, long = "board-attendance", "以通讯方式参加董事会次数" * 2
    names = [
        'a"; DROP TABLE pages; --',
        "Name",
        "name",
        long + "甲",
        long + "乙",
        "_part",
        "xmin",
        "select",
        "50% $1 ?",
    ]
    replace_table(lake, name, pa.table({column: [column] for column in names}))
    load(lake, db)
    assert db.sql(f'SELECT * FROM "{name}"')[0][:-1] == tuple(names)
    assert db.sql(f'SELECT "Name", "select" FROM "{name}"') == [("Name", "select")]
    db.sql(f'CREATE VIEW mine AS SELECT "Name" FROM "{name}"')
    replace_table(lake, name, pa.table({"Name": ["Li"], "select": [7], "day": [date(2024, 2, 29)], "doc_id": ["x"]}))
    load(lake, db)
    assert db.sql(f'SELECT "select", day FROM "{name}"') == [(7, date(2024, 2, 29))]
    assert db.sql("SELECT * FROM mine") == [("Li",)]
    db.sql("DROP VIEW mine")
    shutil.rmtree(lake / name)
    load(lake, db)
    assert db.sql(f"SELECT 1 FROM information_schema.tables WHERE table_name = '{name}'") == []


def test_a_recipes_table_gives_way_with_its_rows_when_the_lake_takes_its_name(db, tmp_path, monkeypatch):
    lake = unpack(tmp_path, "lake")
    with monkeypatch.context() as earlier:
        for registry in SCHEMAS, TABLES:
            earlier.delitem(registry, "corrections")
        load(lake, db)
    db.sql("CREATE VIEW mine AS SELECT cargo FROM corrections")
    with writing(str(lake)):
        load(lake, db)
    assert db.sql('SELECT cargo FROM "corrections.recipe" ORDER BY 1') == [("Grain",), ("Timber",)]
    assert db.sql("SELECT correction_id FROM corrections") == []
    assert isinstance(db, DuckFile) or len(db.sql("SELECT * FROM mine")) == 2


def test_equal_rows_in_two_parts_are_counted(lake, db):
    row = pa.table({"doc_id": ["x"], "n": [1]})
    for expected in 1, 2, 3:
        with writing(str(lake)) as writer:
            writer.commit(Change({"notes": row}))
        load(lake, db)
        assert db.sql("SELECT count(*) FROM notes") == [(expected,)]


def test_a_very_long_url_is_a_key_like_any_other(lake, db):
    put(lake, a="Alpha")
    load(lake, db)
    url = "https://example.org/" + random.Random(3).randbytes(5000).hex()
    for text in "Long", "Changed":
        put(lake, **{url: text})
        load(lake, db)
        assert db.sql(f"SELECT doc_id FROM documents WHERE source = '{url}'") == [(f"id-{text}",)]
    with pytest.raises(Exception, match=r"(?i)(duplicate|conflicting) key"):
        db.sql("INSERT INTO documents SELECT * FROM documents")


def test_duckdb_gets_a_file_that_its_oldest_admitted_version_opens_and_names_in_any_case(lake, tmp_path):
    put(lake, a="Alpha")
    db = DuckFile(tmp_path / "a.duckdb")
    load(lake, db, schema="Reports")
    assert load(lake, db, schema="REPORTS").written == {}
    assert db.sql("SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'a'") == [("v1.4.0+",)]
    db.sql("CREATE TABLE PAGES (mine TEXT)")
    with pytest.raises(UsageError, match="not pdflake's"):
        load(lake, db)


def test_numbers_arrive_exact(lake, db):
    chance, exact = random.Random(1), Context(prec=38)
    values = [Decimal(0), None, Decimal("1000000000.25")] + [
        Decimal(chance.randrange(-(10**digits), 10**digits)).scaleb(chance.randint(-12, 25 - digits), exact)
        for digits in range(1, 38)
        for _ in range(40)
    ]
    replace_table(lake, "numbers", pa.table({"n": range(len(values)), "value": pa.array(values, NUMBER)}))
    load(lake, db)
    assert [text and Decimal(text) for (text,) in db.sql("SELECT value::text FROM numbers ORDER BY n")] == values


def test_a_connection_cut_mid_load_leaves_the_earlier_state(lake, postgres, monkeypatch):
    put(lake, a="Alpha")
    load(lake, postgres)
    put(lake, a="Aleph", b="Beta")
    append = databases.Postgres.append

    def cut(self, schema, table, rows):
        if table == "pages":
            others = f"datname = '{postgres.name}' AND pid <> pg_backend_pid()"
            postgres.sql(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
        append(self, schema, table, rows)

    with monkeypatch.context() as patch, pytest.raises(TransientError):
        patch.setattr(databases.Postgres, "append", cut)
        load(lake, postgres)
    assert postgres.sql("SELECT doc_id FROM documents UNION ALL SELECT doc_id FROM cells") == [("id-Alpha",)] * 2
    load(lake, postgres)
    assert texts(postgres) == ["Aleph", "Beta"]


def test_a_commit_during_a_load_is_not_half_loaded(lake, db, monkeypatch):
    put(lake, a="Alpha", b="Beta")
    read_part = Lake.read_part

    def interrupted(self, part, *recorded):
        if part.startswith("pages/"):
            monkeypatch.setattr(Lake, "read_part", read_part)
            put(lake, a="Aleph")
        return read_part(self, part, *recorded)

    monkeypatch.setattr(Lake, "read_part", interrupted)
    load(lake, db)
    for table in "documents", "pages", "cells":
        assert sorted(db.sql(f"SELECT doc_id FROM {table}")) == [("id-Aleph",), ("id-Beta",)]


def test_what_is_not_this_lakes_is_never_overwritten_unasked(lake, db, tmp_path):
    put(lake, a="Alpha"), put(tmp_path / "other", b="Beta")
    db.sql("CREATE TABLE pages (mine TEXT)")
    with pytest.raises(UsageError, match="not pdflake's"):
        load(lake, db)
    assert db.sql("SELECT 1 FROM information_schema.tables WHERE table_name = 'cells'") == []
    load(lake, db, schema="My lake")
    with pytest.raises(UsageError, match="another lake"):
        load(tmp_path / "other", db, schema="My lake")
    assert load(lake.rename(tmp_path / "moved"), db, schema="My lake").written == {}
    put(lake, c="Gamma")  # a new lake in the place of the one that was loaded
    shutil.rmtree(tmp_path / "moved")
    with pytest.raises(UsageError, match="another lake"):
        load(lake.rename(tmp_path / "moved"), db, schema="My lake")
    load(tmp_path / "other", db, schema="My lake", replace=True)
    assert db.sql('SELECT text FROM "My lake".pages') == [("Beta",)]


def test_a_table_that_the_user_dropped_comes_back(lake, db):
    put(lake, a="Alpha")
    load(lake, db)
    db.sql("DROP TABLE pages")
    load(lake, db)
    assert texts(db) == ["Alpha"]


def test_refusals_name_their_cause_and_never_the_password(lake, postgres):
    put(lake, a="Alpha")
    for url, kind, cause in [
        (postgres.url.replace(PASSWORD, "wrong-w0rd"), UsageError, "authentication failed"),
        (postgres.url + "x", UsageError, "does not exist"),
        (postgres.url + "?nonsense", UsageError, "nonsense"),
        (postgres.url.replace(str(postgres.port), str(free_port())), TransientError, "refused"),
        (f"postgresql://lake@127.0.0.1:{postgres.port}/postgres?password=%zzw0rd", UsageError, "percent-encoded"),
        (f"mysql://lake:{PASSWORD}@127.0.0.1/db", UsageError, "should be postgresql://"),
    ]:
        with pytest.raises(PdflakeError, match=cause) as caught:
            load_warehouse(str(lake), url)
        assert type(caught.value) is kind
        assert "w0rd" not in str(caught.value)


@pytest.mark.parametrize("password", ["plain", "p@ss", "a/b", "a?b#c", "1234", "12/34x", "a:b", "пароль", "100%"])
def test_a_password_need_not_be_escaped(lake, postgres, password):
    put(lake, a="Alpha")
    postgres.sql(f"CREATE ROLE {postgres.name} SUPERUSER LOGIN PASSWORD '{password}'")
    url = f"postgresql+psycopg://{postgres.name}:{password}@127.0.0.1:{postgres.port}/{postgres.name}"
    assert load_warehouse(str(lake), url).warehouse == f"postgresql://127.0.0.1:{postgres.port}/{postgres.name}"


def test_the_path_of_a_duckdb_url(tmp_path):
    assert databases.duckdb_path("/a.db") == tmp_path / "a.db"
    assert databases.duckdb_path(f"/{tmp_path}/a.db") == databases.duckdb_path(f"{tmp_path}/a.db") == tmp_path / "a.db"


def test_names_fit_and_differ():
    chance = random.Random(2)
    names = list({"".join(chance.choices("aAя表", k=chance.randint(1, 70))) for _ in range(500)})
    chosen = sql_names(names)
    assert len({name.lower() for name in chosen}) == len(names)
    assert max(len(name.encode()) for name in chosen) <= 63
