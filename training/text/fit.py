"""Fitting the models of furniture, figure text, kinds of paragraph and code."""

import random
from collections import Counter, defaultdict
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
from training.text.margins import with_body_in_margin
from training.text.sparse import short_page, slide_page, sparse_page
from training.text.teacher import taught_pages

SKETCHES = 2800  # documents, of about two pages
TUTORIALS = 20  # one sketch in this many is full of code
SPARSE = 8  # and one in this many comes with a cover or a nearly empty page, and with a short one
SLIDES = 24  # or with a slide under a long title
TYPESET = 300  # pages from each typesetter
HELD_OUT = "libreoffice"
SCANNED = 0.08  # the share of generated pages that is given OCR's noise
CROPPED = 0.35  # the share of pages that is also shown with its body in a margin
# A row from a real page counts for this many generated ones, and for more where looks matter most.
REAL_WEIGHT, REAL_HEADINGS_WEIGHT = 3.0, 8.0
# A heading counts for this many other paragraphs, since a missed one costs its whole section.
HEADING_WEIGHT = 2.0
# Each model is the mean of these forests. Deep trees are too sure of themselves on a kind of page that they were never
# shown, so they are paired with shallow ones that may only go the way of `DIRECTIONS`, and fail more gently.
FORESTS: dict[str, list[dict[str, Any]]] = {
    margins.MODEL: [
        {"trees": 200, "depth": 3, "rate": 0.15, "rsm": 0.3, "monotone": True},
        {"trees": 200, "depth": 6, "rate": 0.1, "rsm": 0.25},
    ],
    kinds.HEADING_MODEL: [
        {"trees": 250, "depth": 1, "rate": 0.3, "rsm": 0.3, "border_count": 31, "monotone": True},
        {"trees": 200, "depth": 4, "rate": 0.1, "rsm": 0.2, "border_count": 31, "monotone": True},
        {"trees": 250, "depth": 5, "rate": 0.1, "rsm": 0.15, "border_count": 31},
    ],
    kinds.MODEL: [{"trees": 120, "depth": 5, "rate": 0.3, "rsm": 0.2, "loss": "MultiClass", "border_count": 31}],
    figures.MODEL: [{"trees": 120, "depth": 5, "rate": 0.12, "rsm": 0.4}],
    code.MODEL: [{"trees": 120, "depth": 4, "rate": 0.1, "rsm": 0.3}],
}
# The features that can only raise a model's odds, and those that can only lower them.
DIRECTIONS = {
    margins.MODEL: (
        "gap own_gap rule number row_number inner_number running row_running inner_running page_lines page_words",
        "depth points_deep caption scheme starts_lower next_lower past_table",
    ),
    kinds.HEADING_MODEL: (
        "size of_largest heavier weight italic tint other_family capitals title_case scheme emphasis apart above wordy "
        "outweighs alike_short ends_word after_is_body after_lines letters",
        "length lines starts_lower ends_stop ends_comma commas inner_stops bullet caption source leader formula digits "
        "salutation entry tabs is_body share alike_lines alike_stops after_growth before_caption after_same_style",
    ),
}
# Beside those, the monotone forests of headings see only these, and so learn none of the generator's accidents.
PLAIN_FEATURES = "after_block before_block after_gap uniform bold_start after_bullet ends_colon"


class Rows(NamedTuple):
    names: list[str]
    table: Array
    labels: Array
    sources: Array  # the typesetter of each row


def fit_text(generated: Path, real: Path) -> dict[str, float]:
    """Fit and save every model of text. Gives each one's accuracy on the typesetter that was left out.

    `generated` holds the generator's pickles, and `real` the sets of single pages.
    """
    pdfs = sorted(path for grids in real.glob("*/grids") for path in grids.parent.rglob("*.pdf"))
    taught = taught_pages(pdfs, generated / "taught.cache")
    rows = collect([*taught, *typeset_pages(generated), *sketched_pages(SKETCHES)])
    return {model: fit_model(model, rows[model]) for model in FORESTS}


def typeset_pages(folder: Path) -> Iterator[LabelledPage]:
    for typesetter in ("latex", "chromium", "typst", "monospace", HELD_OUT):
        yield from (page for _, page in zip(range(TYPESET), load_pages(folder, f"{typesetter}-*.pickle"), strict=False))


def sketched_pages(documents: int) -> Iterator[LabelledPage]:
    for number in range(documents):
        yield from sketch_pages(f"sketch-{number}", "" if number % TUTORIALS else "tutorial")
        if not number % SPARSE:
            yield sparse_page(f"sparse-{number}")
            yield short_page(f"short-{number}")
        if not number % SLIDES:
            yield slide_page(f"slide-{number}")


def collect(pages: Iterable[LabelledPage]) -> dict[str, Rows]:
    rng = random.Random(0)
    found: dict[str, list[tuple[Examples, str]]] = defaultdict(list)
    for page in pages:
        is_scanned = page.typesetter not in ("real", HELD_OUT) and rng.random() < SCANNED
        for examples in examples_of(as_scanned(page, rng) if is_scanned else page):
            found[examples.model] += [(examples, page.typesetter)] * bool(examples.labels)
        if rng.random() < CROPPED and (cropped := with_body_in_margin(page)):
            examples = next((each for each in examples_of(cropped) if each.model == margins.MODEL), None)
            found[margins.MODEL] += [(examples, page.typesetter)] if examples and examples.labels else []
    return {model: _rows(parts) for model, parts in found.items() if parts}


def _rows(parts: list[tuple[Examples, str]]) -> Rows:
    names, table = stack([examples.features for examples, _ in parts])
    labels = np.array([label for examples, _ in parts for label in examples.labels])
    sources = np.array([source for examples, source in parts for _ in examples.labels])
    known = labels != UNKNOWN
    return Rows(names, table[known], labels[known], sources[known])


def fit_model(model: str, rows: Rows) -> float:
    held = rows.sources == HELD_OUT
    is_headings = model == kinds.HEADING_MODEL
    weights = np.where(rows.sources == "real", REAL_HEADINGS_WEIGHT if is_headings else REAL_WEIGHT, 1.0)
    if is_headings:
        weights[rows.labels == 1] *= HEADING_WEIGHT
    forests = []
    for options in map(dict, FORESTS[model]):
        if options.pop("monotone", False):
            up, down = map(str.split, DIRECTIONS[model])
            options["monotone_constraints"] = [(name in up) - (name in down) for name in rows.names]
            seen = {*up, *down, *PLAIN_FEATURES.split()} if is_headings else set(rows.names)
            options["ignored_features"] = [at for at, name in enumerate(rows.names) if name not in seen]
        forests.append(fit_trees(rows.names, rows.table[~held], rows.labels[~held], weights=weights[~held], **options))
    arrays = forests[0] if len(forests) == 1 else mean_of(forests)
    save(model, arrays, data="rows: " + ", ".join(f"{name} {n}" for name, n in Counter(rows.sources[~held]).items()))
    sums = evaluate(arrays, rows.table[held].T)
    return float(np.mean((sums > 0 if sums.ndim == 1 else sums.argmax(axis=1)) == rows.labels[held]))


def mean_of(forests: list[dict[str, Array]]) -> dict[str, Array]:
    """One forest that gives the mean of their sums. The questions that a shallow tree gains are all answered no."""
    depth = max(len(forest["asked"]) for forest in forests)
    asked, limits, leaves = [], [], []
    for forest in forests:
        own, count = forest["asked"].shape
        asked.append(np.pad(forest["asked"], ((0, depth - own), (0, 0))))
        limits.append(np.pad(forest["limits"], ((0, depth - own), (0, 0)), constant_values=np.inf))
        leaves.append(np.pad(forest["leaves"].reshape(count, -1), ((0, 0), (0, (1 << depth) - (1 << own)))).ravel())
    return {
        "names": forests[0]["names"],
        "asked": np.hstack(asked),
        "limits": np.hstack(limits),
        "leaves": np.concatenate(leaves) / len(forests),
        "bias": np.mean([forest["bias"] for forest in forests], axis=0),
    }
