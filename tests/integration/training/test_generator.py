import random
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest

from pdflake.core.types import Box
from pdflake.engine.models.store import load_weights


@pytest.fixture
def training(monkeypatch):
    """Imports a module of `training`, which is not installed."""
    monkeypatch.syspath_prepend(Path(__file__).parents[3])
    return lambda name: import_module(f"training.{name}")


def labelled_words(page):
    cells = [at for table in page.tables for cell in table.cells for at in cell.words]
    return cells + [at for block in page.blocks for at in block.words]


@pytest.mark.parametrize("typesetter", ["monospace", "chromium"])
def test_every_word_has_one_label_and_cells_lie_as_their_labels_say(typesetter, training, tmp_path):
    training("generator.__main__").generate(tmp_path, typesetter, documents=3, seed=1)
    pages = list(training("pages").load_pages(tmp_path))
    assert any(page.tables for page in pages)
    for page in pages:
        words, labelled = page.drawing.words, labelled_words(page)
        assert len(labelled) == len(set(labelled))
        assert {at for at, word in enumerate(words) if word.text.isalnum()} <= set(labelled)
        for table in page.tables:
            boxes = [(cell, Box.around(words[at].box for at in cell.words)) for cell in table.cells]
            for (cell, box), (other, under) in product(boxes, boxes):
                assert cell.row + cell.row_span > other.row or box.y0 < under.y0


def test_a_seed_gives_the_same_pages_and_noise_keeps_their_labels(training):
    sketch = training("generator.sketch").sketch_pages
    pages = sketch("harbour")
    assert pages == sketch("harbour") != sketch("berth")
    scanned = training("generator.noise").as_scanned(pages[0], random.Random(0))
    assert sorted(labelled_words(scanned)) == list(range(len(scanned.drawing.words)))
    assert not any(word.font or word.bold for word in scanned.drawing.words)


def test_the_shipped_models_were_fitted_on_the_features_that_layout_gives(training):
    fit = training("text.fit")
    rows = fit.collect(fit.sketched_pages(6))
    assert {model: found.names for model, found in rows.items()} == {
        model: load_weights(model)["names"].tolist() for model in fit.FORESTS
    }
