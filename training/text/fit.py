"""Fitting the models of furniture, figure text, kinds of paragraph and code."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.layout import figures, kinds, margins
from pdflake.engine.layout.listings import code
from pdflake.engine.models.trees import evaluate
from training.boosting import fit_trees, save, stack
from training.generator.noise import as_scanned
from training.generator.sketch import sketch_pages
from training.pages import LabelledPage, load_pages
from training.text.examples import UNKNOWN, Examples, examples_of
from training.text.teacher import taught_pages

SKETCHES = 1400  # documents, of about two pages
TUTORIALS = 20  # one sketch in this many is full of code
TYPESET = 300  # pages from each typesetter
HELD_OUT = "libreoffice"
SCANNED = 0.08  # the share of generated pages that is given OCR's noise
# A row from a real page counts for this many generated ones.
REAL_WEIGHT = 3.0
OPTIONS: dict[str, dict[str, Any]] = {
    margins.MODEL: {"trees": 300, "depth": 6, "rate": 0.1, "rsm": 0.3},
    figures.MODEL: {"trees": 120, "depth": 5, "rate": 0.12, "rsm": 0.4},
    code.MODEL: {"trees": 120, "depth": 4, "rate": 0.1, "rsm": 0.3},
    kinds.MODEL: {"trees": 220, "depth": 6, "rate": 0.2, "rsm": 0.2, "loss": "MultiClass", "border_count": 31},
}


class Rows(NamedTuple):
    names: list[str]
    table: Array
    labels: Array
    sources: Array  # the typesetter of each row


def fit_text(generated: Path, real: Path) -> dict[str, float]:
    """Fit and save every model of text. Gives each one's accuracy on the typesetter that was left out.

    `generated` holds the generator's pickles, and `real` is searched for PDFs.
    """
    taught = taught_pages(sorted(real.rglob("*.pdf")), generated / "taught.cache")
    rows = collect([*taught, *typeset_pages(generated), *sketched_pages(SKETCHES)])
    return {model: fit_model(model, rows[model]) for model in OPTIONS}


def typeset_pages(folder: Path) -> Iterator[LabelledPage]:
    for typesetter in ("latex", "chromium", "typst", "monospace", HELD_OUT):
        yield from (page for _, page in zip(range(TYPESET), load_pages(folder, f"{typesetter}-*.pickle"), strict=False))


def sketched_pages(documents: int) -> Iterator[LabelledPage]:
    for number in range(documents):
        yield from sketch_pages(f"sketch-{number}", "" if number % TUTORIALS else "tutorial")


def collect(pages: Iterable[LabelledPage]) -> dict[str, Rows]:
    rng = random.Random(0)
    found: dict[str, list[tuple[Examples, str]]] = defaultdict(list)
    for page in pages:
        is_scanned = page.typesetter not in ("real", HELD_OUT) and rng.random() < SCANNED
        for examples in examples_of(as_scanned(page, rng) if is_scanned else page):
            found[examples.model] += [(examples, page.typesetter)] * bool(examples.labels)
    return {model: _rows(parts) for model, parts in found.items() if parts}


def _rows(parts: list[tuple[Examples, str]]) -> Rows:
    names, table = stack([examples.features for examples, _ in parts])
    labels = np.array([label for examples, _ in parts for label in examples.labels])
    sources = np.array([source for examples, source in parts for _ in examples.labels])
    known = labels != UNKNOWN
    return Rows(names, table[known], labels[known], sources[known])


def fit_model(model: str, rows: Rows) -> float:
    held = rows.sources == HELD_OUT
    weights = np.where(rows.sources == "real", REAL_WEIGHT, 1.0)
    arrays = fit_trees(rows.names, rows.table[~held], rows.labels[~held], weights=weights[~held], **OPTIONS[model])
    save(model, arrays)
    sums = evaluate(arrays, rows.table[held].T)
    return float(np.mean((sums > 0 if sums.ndim == 1 else sums.argmax(axis=1)) == rows.labels[held]))
