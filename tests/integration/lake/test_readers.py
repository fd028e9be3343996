"""Reading a lake while it changes."""

import threading
from pathlib import Path

import pyarrow.dataset as ds
import pytest
from support.changes import forget, put, texts

from pdflake.lake.store import Lake


def test_a_name_never_gets_other_bytes(lake):
    put(lake, a="Alpha", b="Beta", c="Gamma")
    before, opened = {path: path.read_bytes() for path in lake.rglob("*.parquet")}, ds.dataset(lake / "pages")
    assert opened.count_rows() == 3
    forget(lake, "b")
    assert all(path.read_bytes() == data for path, data in before.items() if path.exists())
    with pytest.raises(FileNotFoundError):
        opened.to_table()
    assert ds.dataset(lake / "pages").count_rows() == 2


def test_pdflake_misses_no_row_between_the_going_of_a_part_and_the_coming_of_its_successor(lake, monkeypatch):
    put(lake, a="Alpha", b="Beta")
    reader, found, replace = Lake.open(str(lake)), [], Path.replace
    thread = threading.Thread(target=lambda: found.append(texts(reader)))

    def paused(path, target):
        if target.parent.name == "pages":
            thread.start()
            thread.join(0.3)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", paused)
    forget(lake, "b")
    thread.join()
    assert found == [{"a": "Alpha"}]
