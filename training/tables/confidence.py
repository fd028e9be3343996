"""Calibrating the tables' confidence on real pages that no other model was fitted to."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.calibration import calibration_error, fit_logistic, least_confidence, reliability
from pdflake.core.settings import Settings
from pdflake.core.types import Table
from pdflake.engine import pipeline
from pdflake.engine.tables.confidence import evidence_of_whole
from pdflake.engine.tables.grid import Part
from training.boosting import save
from training.folds import out_of_fold
from training.tables.metrics import TextCell, f1, key, neighbour_pairs
from training.tables.real_pages import read_grids, read_groups

FOLDS = 10
# Each weight is held towards its prior with this strength. The priors are what holds on generated pages.
STRENGTH = 6.0
PRIORS = {"exact": 0.6, "plain_exact": 0.6, "sums_hold": 0.5, "sums_fail": -0.7, "agreed": 0.3, "undecoded": -2.0}
# Single pages cannot show a document's habit, so its weight stays as it is set here.
PRIORS["habit"] = 0.8
FREE = ("bias", "plain")


class Graded(NamedTuple):
    folder: str
    group: str  # a journal, an issuer or a table that recurs stays on one side of every split
    evidence: dict[str, float]  # none for a true table that was not found
    f1: float


def graded_tables(folder: Path, settings: Settings) -> Iterator[Graded]:
    """Every table that is found on a set's pages, with its F1 against the true table that shares most words, and then
    one with no evidence for each true table that is left over."""
    groups = read_groups(folder)
    for path in sorted((folder / "grids").glob("*.json")):
        truths = [cells for cells, _ in read_grids(path)]
        matched = set()
        for table, evidence in _read(folder / "pdfs" / f"{path.stem}.pdf", settings):
            cells = [TextCell(c.row, c.col, c.row_span, c.col_span, c.text) for c in table.cells]
            words = _words(cells)
            truth = max(
                truths, key=lambda other: (own := _words(other), (own & words).total() / (own | words).total())[1]
            )
            group = groups.get(path.stem) or " ".join(cell.text for cell in truth[:12])
            matched.add(id(truth))
            yield Graded(folder.name, group, evidence, f1(neighbour_pairs(cells), neighbour_pairs(truth)))
        yield from [Graded(folder.name, path.stem, {}, 0.0)] * (len(truths) - len(matched))


def _words(cells: list[TextCell]) -> Counter[str]:
    return Counter([""] + [key(word) for cell in cells for word in cell.text.split()])


def _read(path: Path, settings: Settings) -> Iterator[tuple[Table, dict[str, float]]]:
    with pipeline.open_pdf(path, settings) as pdf:
        document = pipeline.triage(pdf, "0" * 64, settings)
        document.pages = pipeline.read_pages(pdf, document, range(1, pdf.page_count + 1), settings)
    parts = [(block, block.table.evidence) for block in document.blocks if isinstance(block.table, Part)]
    pipeline.clean(document, settings)
    whole = {id(table): evidence for table, evidence in evidence_of_whole(document)}
    return ((block.table, evidence | whole[id(block.table)]) for block, evidence in parts if block.table)


def fit_confidence(graded: list[Graded]) -> Array:
    """Returns each table's confidence by a fit that did not see its group."""
    names = sorted({*PRIORS, *(name for table in graded for name in table.evidence)})
    evidence = np.array([[table.evidence.get(name, 0) for name in names] for table in graded])
    right = np.array([table.f1 == 1 for table in graded]) * 1.0
    prior = np.array([PRIORS.get(name, 0) for name in names])
    strength = np.array([0.3 if name in FREE else STRENGTH for name in names])
    fold = np.array([zlib.crc32(table.group.encode()) % FOLDS for table in graded])
    unseen = out_of_fold(evidence, right, fold, prior, strength)
    weights = fit_logistic(evidence, right, prior, strength)
    save("table_confidence", {"names": np.array(names), "weights": weights, "usual": _usual(graded, unseen)})
    return unseen


def _usual(graded: list[Graded], confidence: Array) -> Array:
    """The confidences of a mix of tables in which each set has an equal share."""
    folders = np.array([table.folder for table in graded])
    steps = np.linspace(0, 1, 100)
    return np.sort(np.concatenate([np.quantile(confidence[folders == name], steps) for name in set(folders)]))


def report(graded: list[Graded], confidence: Array, missed: list[Graded], plot: Path) -> str:
    """Draws the reliability of out-of-fold confidences, and gives the trade between accuracy and review."""
    from matplotlib.figure import Figure

    right = np.array([table.f1 == 1 for table in graded]) * 1.0
    bands = reliability(confidence, right)
    figure = Figure(figsize=(4.2, 4), layout="tight")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    reach = [[band.right - band.least for band in bands], [band.most - band.right for band in bands]]
    axes.errorbar([band.confidence for band in bands], [band.right for band in bands], reach, fmt="o", capsize=3)
    for band in bands:
        axes.annotate(f"  {band.graded}", (band.confidence, band.right), fontsize=8, va="top")
    axes.set(xlabel="Confidence", ylabel="Share exactly right", xlim=(0, 1.05), ylim=(0, 1.02))
    figure.savefig(plot, metadata={"Date": None, "Creator": None})
    lines = [f"{len(graded)} tables, calibration error {calibration_error(bands):.3f}"]
    for accuracy in (0.85, 0.9, 0.92, 0.945, 0.96):
        kept = confidence >= (threshold := least_confidence(_usual(graded, confidence), accuracy))
        share = right[kept].sum() / max(kept.sum(), 1)
        lines.append(f"wanted {accuracy}: threshold {threshold:.2f}, flagged {1 - kept.mean():.2f}, right {share:.2f}")
        flagged = np.append(~kept, np.zeros(len(missed), bool))
        lines.append(f"  with the missed ones, as the mean of the sets: {_catch(graded + missed, flagged)}")
    return "\n".join(lines)


def _catch(tables: list[Graded], flagged: Array) -> str:
    scores, folders = np.array([table.f1 for table in tables]), np.array([table.folder for table in tables])
    shares = {
        "flagged": (flagged, scores >= 0),
        "of the wrong": (flagged, scores < 1),
        "of those under 0.9": (flagged, scores < 0.9),
        "unflagged right": (scores == 1, ~flagged),
    }
    means = {
        name: np.mean([hits[among & (folders == folder)].mean() for folder in set(folders)])
        for name, (hits, among) in shares.items()
    }
    return ", ".join(f"{name} {share:.2f}" for name, share in means.items())
