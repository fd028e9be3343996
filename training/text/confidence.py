"""Calibrating `pages.confidence` on real pages whose text and order are partly known."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

import pdflake
from pdflake.core.arrays import Array
from pdflake.core.calibration import calibration_error, fit_logistic, reliability
from pdflake.core.types import Page
from pdflake.engine.layout.confidence import MODEL, evidence
from training.boosting import save
from training.folds import out_of_fold

SETS = ("brochures", "columns", "filings", "layout")
FOLDS = 5
# The weight of the signs and the bias are held towards these. Few real pages have many signs, and those are wrong.
PRIOR, STRENGTH = np.array([-0.6, 0.0]), np.array([100.0, 0.01])
# In characters: a shorter quotation may stand in several places.
SHORTEST_QUOTE = 20

# Texts that are each whole on the page, and in this order.
Quotes = tuple[str, ...]
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")


def calibrate_pages(corpus: Path) -> dict[str, float]:
    """Fit and save the page's confidence. Gives out-of-fold figures."""
    judged = [
        (evidence(page.blocks), right)
        for name in SETS
        for file, quotes in quotes_of(corpus / name).items()
        for page in pdflake.extract(corpus / name / "pdfs" / file).pages[:1]
        if page.route != "ocr" and (right := is_right(page, quotes)) is not None
    ]
    return fit_confidence(np.array([row for row, _ in judged]), np.array([right for _, right in judged]))


def quotes_of(folder: Path) -> dict[str, list[Quotes]]:
    found: dict[str, list[Quotes]] = defaultdict(list)
    for file, quotes in (
        _from_tests(folder / "tests.jsonl") if (folder / "tests.jsonl").exists() else _from_text(folder)
    ):
        found[file].append(quotes)
    return found


def _from_tests(path: Path) -> Iterator[tuple[str, Quotes]]:
    for test in map(json.loads, path.read_text().splitlines()):
        if test["type"] == "order":
            yield test["pdf"], (test["before"], test["after"])
        elif test["type"] in ("present", "prose"):
            yield test["pdf"], (test["text"],)


def _from_text(folder: Path) -> Iterator[tuple[str, Quotes]]:
    for path in sorted(folder.glob("truth/*.md")):
        paragraphs = [
            line for line in path.read_text().splitlines() if len(line) > 5 * SHORTEST_QUOTE and "<t" not in line
        ]
        yield from ((f"{path.stem}.pdf", pair) for pair in pairwise(paragraphs))


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def is_right(page: Page, known: list[Quotes]) -> bool | None:
    """None if nothing can be judged. A quotation with a word that is nowhere on the page is the label's error."""
    words = _words(" ".join(block.text for block in page.blocks))
    text, printed, verdicts = "".join(words), set(words), []
    for quotes in known:
        parts = [_words(quote)[1:-1] for quote in quotes]  # a quotation may begin or end within a word
        if all(printed.issuperset(part) and len("".join(part)) >= SHORTEST_QUOTE for part in parts):
            verdicts.append(bool(re.search(".*".join(map("".join, parts)), text)))
    return all(verdicts) if verdicts else None


def fit_confidence(rows: Array, right: Array) -> dict[str, float]:
    # Too few pages are wrong to weigh each sign by itself, so they share one weight.
    signs, right = np.stack([rows.sum(axis=1), np.ones(len(rows))], axis=1), right * 1.0
    weight, bias = fit_logistic(signs, right, PRIOR, STRENGTH)
    model = {"weights": np.full(rows.shape[1], weight, np.float32), "bias": np.array(bias, np.float32)}
    save(MODEL, model, data=f"{len(right)} real pages")
    chances = out_of_fold(signs, right, np.arange(len(right)) % FOLDS, PRIOR, STRENGTH)
    return {
        "pages": len(right),
        "right": float(right.mean()),
        "calibration_error": calibration_error(reliability(chances, right)),
        # The order of the pages does not depend on the fit.
        "auc": float(np.mean(1 + np.sign(signs[right == 0, 0] - signs[right == 1, :1])) / 2),
    }
