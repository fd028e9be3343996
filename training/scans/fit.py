"""Fitting the spaces and the confidence of OCR's words, on what the product's own reader makes of generated scans."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from pdflake.core.settings import Settings
from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Box, Word
from pdflake.engine.models.trees import Features, evaluate
from pdflake.engine.page.ocr.picture import Scan, scan_lines
from pdflake.engine.page.ocr.text.columns import check_columns
from pdflake.engine.page.ocr.text.confidence import word_features
from pdflake.engine.page.ocr.text.spacing import gap_features, gaps_of
from pdflake.engine.page.ocr.text.words import measure, page_words
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.render import render_without_text, scan_dpi
from training.boosting import fit_trees, save, stack
from training.scans.damage import make_scan
from training.scans.sheets import HEIGHT, WIDTH

log = logging.getLogger(__name__)

SCANS = 88
HELD_BACK = 4  # one scan in this many is left out of a first fit, to measure it
SHEET = Box(0, 0, WIDTH, HEIGHT)
STOPS = ".,:;，。"  # a word is right whatever stop follows it
# The confidence of a word may only rise with these, so that it holds on damage of other kinds.
RISING = ("sure", "least", "vote", "line", "page", "spacing", "pixels", "spelled")

Sample = tuple[Features, list[float]]


def fit_scans(work: Path, seed: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    scans = [each for number in range(SCANS) if (each := _read(work / "scan.pdf", seed * SCANS + number))]
    _fit("ocr_spaces", [list(_gap_samples(*each)) for each in scans], ("odds", "read", "width", "over_usual"), 5)
    _fit("ocr_words", [list(_word_samples(*each)) for each in scans], RISING, 4)


def _read(path: Path, seed: int) -> tuple[Scan, list[Word]] | None:
    """The lines of a scan, and its true words in the pixels of its picture."""
    words = make_scan(seed, path)
    with Pdf(path) as pdf:
        pixels, scale = render_without_text(pdf, 1, scan_dpi(pdf, 1, SHEET), 10**8, SHEET, [])
    scan = scan_lines(pixels, SHEET, scale, True, [], Settings())
    return (scan, [Word(word.text, scan.view.to_picture(word.box)) for word in words]) if scan.lines else None


def _under(box: Box, truth: list[Word]) -> list[str]:
    return [word.text for word in truth if word.box.overlap(box) > 0.4 * min(word.box.area, box.area)]


def _gap_samples(scan: Scan, truth: list[Word]) -> Iterator[Sample]:
    """The gaps between two characters that were both read right."""
    for line in scan.lines:
        if not line.is_by_char or not any(map(str.isalnum, line.text)):
            continue
        size = measure(line)[0]
        gaps, words = gaps_of(line, size), _under(line.strip.box, truth)
        starts = set(np.cumsum(list(map(len, words))).tolist())
        text, labels = "".join(token.text for token in gaps.tokens), {}
        for same in Levenshtein.opcodes(text, "".join(words)).as_matching_blocks():
            inside = (at for at in range(1, same.size) if not is_cjk(max(text[same.a + at - 1 : same.a + at + 1])))
            labels |= {same.a + at - 1: float(same.b + at in starts) for at in inside}
        if labels:
            features = gap_features(gaps, size).items()
            picked = {name: np.broadcast_to(each, len(gaps.read))[list(labels)] for name, each in features}
            yield picked, list(labels.values())


def _word_samples(scan: Scan, truth: list[Word]) -> Iterator[Sample]:
    if not (words := [read for read in page_words(scan.lines) if read.line.engine]):
        return
    check_columns(words)
    labels = []
    for read in words:
        text, under = read.word.text.rstrip(STOPS), [each.rstrip(STOPS) for each in _under(read.word.box, truth)]
        if is_cjk(max(read.word.text)):
            labels.append(float("".join(filter(str.isalnum, text)) in "".join(filter(str.isalnum, "".join(under)))))
        else:
            labels.append(float(text in under or any(is_cjk(max(each)) and text in each for each in under if each)))
    yield word_features(words, scan.zoom), labels


def _fit(name: str, by_scan: list[list[Sample]], rising: tuple[str, ...], depth: int) -> None:
    names, rows = stack([features for samples in by_scan for features, _ in samples])
    labels = np.array([label for samples in by_scan for _, its in samples for label in its])
    held = np.array([at % HELD_BACK == 0 for at, samples in enumerate(by_scan) for _, its in samples for _ in its])
    signs = [int(feature in rising) for feature in names]

    def fitted(used: np.ndarray) -> dict[str, np.ndarray]:
        return fit_trees(names, rows[used], labels[used], trees=150, depth=depth, rate=0.08, monotone_constraints=signs)

    chances = 1 / (1 + np.exp(-evaluate(fitted(~held), np.ascontiguousarray(rows[held].T))))
    bands = np.digitize(chances, (0.2, 0.5, 0.8, 0.95, 0.99))
    shares = [
        f"{chances[bands == at].mean():.3f}: {labels[held][bands == at].mean():.3f} of {(bands == at).sum()}"
        for at in np.unique(bands)
    ]
    errors = int(((chances > 0.5) != labels[held]).sum())
    log.info("%s, on scans held back: %d errors in %d; predicted and true shares %s", name, errors, held.sum(), shares)
    save(name, fitted(np.ones_like(held)))
