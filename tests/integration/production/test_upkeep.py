import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.changes import change, put, texts
from support.lakes import rows

from pdflake.core.errors import UsageError
from pdflake.core.settings import parse_settings
from pdflake.lake.parts import compaction
from pdflake.lake.parts.compaction import MOST_SMALL_PARTS, compact
from pdflake.lake.parts.format import COLUMNS
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import journal
from pdflake.lake.store import Lake
from pdflake.lake.transactions import writing
from pdflake.runs.run import RunContext
from pdflake.warehouse.loading import load_warehouse

MANY = {f"n{number}": f"Text {number}" for number in range(MOST_SMALL_PARTS + 2)}


def fill(writer):
    for name, text in MANY.items():
        writer.commit(change(writer, **{name: text}))


def test_many_nights_leave_few_files_and_every_row(lake):
    nights = MOST_SMALL_PARTS + 5
    for night in range(nights):
        with RunContext.open("ingest", parse_settings({"lake": lake})) as run:
            run.commit(change(run.writer, **{f"n{night}": f"Text {night}"}))
    opened = Lake.open(str(lake))
    assert max(len(opened.parts(table)) for table in SCHEMAS) <= MOST_SMALL_PARTS + 1
    assert texts(opened) == {f"n{night}": f"Text {night}" for night in range(nights)}
    assert len(rows(lake, "runs", "run_id")) == nights


def test_a_merge_that_is_cut_short_doubles_no_row_and_is_finished_later(lake, monkeypatch):
    with writing(str(lake)) as writer:
        fill(writer)
        replace = journal.Path.replace

        def cut(self, target):
            if target.suffix == ".parquet":
                raise KeyboardInterrupt
            return replace(self, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(journal.Path, "replace", cut)
            compact(writer)
    assert len(rows(lake, "cells")) <= len(MANY)
    assert texts(Lake.open(str(lake))) == MANY


def test_merges_keep_to_their_size_and_the_warehouse_follows(lake, monkeypatch):
    monkeypatch.setattr(compaction, "MERGED_BYTES", 20_000)
    with writing(str(lake)) as writer:
        fill(writer)
        load_warehouse(str(lake), "duckdb:///a.db")
        compact(writer)
        assert 2 < len(writer.lake.parts("pages")) < len(MANY) / 2
        writer.commit(change(writer, n3="New"))
    summary = load_warehouse(str(lake), "duckdb:///a.db")
    assert summary.deleted == {"cells": 1, "documents": 1, "pages": 1}
    assert summary.written == summary.deleted | {"versions": 1}  # the file's earlier version is still on record
    assert texts(writer.lake) == MANY | {"n3": "New"}


def test_a_lake_from_an_earlier_release_gains_the_new_columns(lake, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setitem(SCHEMAS, "pages", pa.schema(list(SCHEMAS["pages"])[:-1]))
        earlier.setitem(COLUMNS, "pages", dict(list(COLUMNS["pages"].items())[:-1]))
        put(lake, a="Alpha")
    assert {len(pq.read_schema(path)) for path in (lake / "pages").iterdir()} == {len(SCHEMAS["pages"]) - 1}
    put(lake, b="Beta")
    assert [pq.read_schema(path) for path in (lake / "pages").iterdir()] == [SCHEMAS["pages"]] * 3
    assert [(list(row), row["text"]) for row in rows(lake, "pages")] == [
        (SCHEMAS["pages"].names, text) for text in ("Alpha", "Beta")
    ]


def test_another_kind_of_url_is_no_lake():
    with pytest.raises(UsageError, match="gs://"):
        Lake("gs://bucket/lake")
