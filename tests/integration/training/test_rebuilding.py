"""`python -m training` from end to end, on a handful of pages and with small forests."""

import json
import pickle
import shutil
import sys
from dataclasses import replace
from datetime import date
from functools import partial
from importlib import import_module
from pathlib import Path

import catboost
import pyarrow as pa
import pyarrow.parquet as pq
import pymupdf
import pytest

import pdflake
from pdflake.core.types import Box
from pdflake.engine.models import store

ROOT = Path(__file__).parents[3]


@pytest.fixture
def weights(monkeypatch, tmp_path):
    """A copy of the shipped weights, which the engine reads and training writes."""
    monkeypatch.syspath_prepend(ROOT)
    folder = shutil.copytree(store.WEIGHTS, tmp_path / "weights")
    monkeypatch.setattr(store, "WEIGHTS", folder)
    monkeypatch.setattr("training.boosting.WEIGHTS", folder)
    yield folder
    store.load_weights.cache_clear()


def write_set(folder, pdf, pages):
    """Generated pages as a set of real ones, with every kind of label: grids, quotations and tagged numbers."""
    tests = []
    for name in ("pdfs", "grids", "tags"):
        (folder / name).mkdir(parents=True)
    for page in pages:
        stem, words = "page" + page.name.partition(":")[2], page.drawing.words
        with pymupdf.open(pdf) as document:
            document.select([int(stem[4:]) - 1])
            document.save(folder / "pdfs" / f"{stem}.pdf")

        def text(owner, words=words):
            return " ".join(words[at].text for at in owner.words)

        grids = [[[c.row, c.col, c.row_span, c.col_span, text(c), None] for c in t.cells] for t in page.tables]
        (folder / "grids" / f"{stem}.json").write_text(json.dumps(grids))
        tests += [{"pdf": f"{stem}.pdf", "type": "present", "text": text(block)} for block in page.blocks]
        tags = [
            Box.around(words[at].box for at in cell.words)._asdict()
            | {"page": 1, "table": number, "row_label": None, "value": text(cell)}
            | {"unit": "USD", "power": 0, "period_end": date(2024, 3, 31), "period_months": None}
            for number, table in enumerate(page.tables)
            for cell in table.cells
            if text(cell).isdecimal()
        ]
        if tags:
            pq.write_table(pa.Table.from_pylist(tags), folder / "tags" / f"{stem}.parquet")
    (folder / "tests.jsonl").write_text("\n".join(map(json.dumps, tests)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # so few pages leave some figures with nothing to measure
def test_every_shipped_model_is_rebuilt_and_says_where_it_came_from(weights, monkeypatch, tmp_path):
    main = import_module("training.__main__")
    main.generate(tmp_path / "source", "monospace", 3, seed=2, keep_pdfs=True)
    pages = [page for page in main.load_pages(tmp_path / "source") if page.tables]
    write_set(tmp_path / "sets" / "filings", next((tmp_path / "source").glob("*.pdf")), pages)
    monkeypatch.setattr(main, "DOCUMENTS", {"monospace": 24})
    monkeypatch.setattr(main, "SKETCHES", 2)
    monkeypatch.setattr("training.text.fit.SKETCHES", 8)
    (tmp_path / "pages").mkdir()  # the line printer also stands in for the typesetter that is left out
    left_out = [replace(page, typesetter=main.LEFT_OUT) for page in pages]
    (tmp_path / "pages" / f"{main.LEFT_OUT}-0.pickle").write_bytes(pickle.dumps(left_out))
    monkeypatch.setattr(main, "fit_facts", partial(main.fit_facts, documents=40))
    monkeypatch.setattr("training.scans.fit.SCANS", 2)
    forest = catboost.CatBoost
    monkeypatch.setattr(
        catboost,
        "CatBoost",
        lambda options: forest(options | {"iterations": 12, "learning_rate": 0.6, "allow_const_label": True}),
    )
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    paths = {"work": "pages", "real": "sets", "graded": "sets", "plot": "plot.svg"}
    monkeypatch.setattr(sys, "argv", ["training", *(f"--{name}={tmp_path / path}" for name, path in paths.items())])
    shipped = {path.stem: path.read_bytes() for path in weights.iterdir()}
    main.main()
    assert [path.stem for path in weights.iterdir() if path.read_bytes() == shipped.get(path.stem)] == []
    assert all("commit" in store.load_weights(name) for name in shipped)
    assert "monospace" in str(store.load_weights("table_rows")["data"])
    assert pdflake.extract(tmp_path / "sets" / "filings" / "pdfs" / f"page{pages[0].name.partition(':')[2]}.pdf").tables
