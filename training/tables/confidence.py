"""Calibrating the tables' confidence and risk on real pages that no other model was fitted to."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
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
from training.tables.metrics import HARMED, TextCell, f1, key, neighbour_pairs
from training.tables.real_pages import read_grids, read_groups
from training.tables.tagged import is_layout, is_placed, read_tags, untabled_pages

FOLDS = 10
# Each weight is held towards its prior with this strength. The priors are what holds on generated pages.
STRENGTH = 6.0
PRIORS = {"exact": 0.6, "plain_exact": 0.6, "sums_hold": 0.5, "sums_fail": -0.7, "agreed": 0.3, "undecoded": -2.0}
# Single pages cannot show a document's habit, so its weight stays as it is set here.
PRIORS["habit"] = 0.8
# So few tables are harmed that the risk is better out of fold with only this evidence.
RISK_PRIORS = {"surprise": 0.5, "rival_differs": 0.5, "open_sections": 0.5, "plain_exact": -0.6, "undecoded": 2.0}
RISK_PRIORS |= {"sums_hold": -0.7, "sums_fail": 0.5, "habit": -0.8}
FREE = ("bias", "plain")


class Graded(NamedTuple):
    folder: str
    group: str  # a journal, an issuer or a table that recurs stays on one side of every split
    evidence: dict[str, float]  # none for a true table that was not found
    f1: float | None  # None where only tagged numbers are known
    harmed: bool


def graded_tables(folder: Path) -> Iterator[Graded]:
    """Every table that is found on a set's pages, with its F1 against the true table that shares most words, and then
    one with no evidence for each true table that is left over."""
    groups = read_groups(folder)
    for path in sorted((folder / "grids").glob("*.json")):
        truths = [cells for cells, _ in read_grids(path)]
        matched = set()
        for _, table, evidence in _read(folder / "pdfs" / f"{path.stem}.pdf", [1]):
            cells = [TextCell(c.row, c.col, c.row_span, c.col_span, c.text) for c in table.cells]
            words = _words(cells)
            truth = max(
                truths, key=lambda other: (own := _words(other), (own & words).total() / (own | words).total())[1]
            )
            group = groups.get(path.stem) or " ".join(cell.text for cell in truth[:12])
            matched.add(id(truth))
            score = f1(neighbour_pairs(cells), neighbour_pairs(truth))
            yield Graded(folder.name, group, evidence, score, score < HARMED)
        yield from [Graded(folder.name, path.stem, {}, 0.0, True)] * (len(truths) - len(matched))
    for path in sorted((folder / "tags").glob("*.parquet")):
        tags = read_tags(path)
        pdf = folder / "pdfs" / f"{path.stem}.pdf"
        for number, table, evidence in _read(pdf, sorted({*tags, *untabled_pages(pdf)})):
            cells = [cell for cell in table.cells if cell.page == number]
            if own := [tag for tag in tags.get(number, ()) if any(cell.box.holds(tag.box) for cell in cells)]:
                harmed = not all(is_placed(tag, cells) for tag in own)
                yield Graded(folder.name, path.stem.split("_")[0], evidence, None, harmed)
            elif is_layout(cells, number):
                yield Graded(folder.name, path.stem.split("_")[0], evidence, None, False)


def _words(cells: list[TextCell]) -> Counter[str]:
    return Counter([""] + [key(word) for cell in cells for word in cell.text.split()])


def _read(path: Path, numbers: list[int]) -> Iterator[tuple[int, Table, dict[str, float]]]:
    """Each part's page, its whole table, and its evidence."""
    with pipeline.open_pdf(path, settings := Settings()) as pdf:
        document = pipeline.triage(pdf, "0" * 64, settings)
        document.pages = pipeline.read_pages(pdf, document, numbers, settings)
    parts = [
        (page.number, b, b.table.evidence) for page in document.pages for b in page.blocks if isinstance(b.table, Part)
    ]
    pipeline.clean(document, settings)
    whole = {id(table): evidence for table, evidence in evidence_of_whole(document)}
    return ((number, block.table, own | whole[id(block.table)]) for number, block, own in parts if block.table)


def _fit(graded: list[Graded], labels: Iterable[bool], priors: dict[str, float]) -> tuple[dict[str, Array], Array]:
    """The model, and each table's probability by a fit that did not see its group."""
    names = sorted({*priors, *FREE})
    evidence = np.array([[table.evidence.get(name, 0) for name in names] for table in graded])
    truth, prior = np.array(list(labels)) * 1.0, np.array([priors.get(name, 0) for name in names])
    strength = np.array([0.3 if name in FREE else STRENGTH for name in names])
    fold = np.array([zlib.crc32(table.group.encode()) % FOLDS for table in graded])
    model = {"names": np.array(names), "weights": fit_logistic(evidence, truth, prior, strength)}
    return model, out_of_fold(evidence, truth, fold, prior, strength)


def _described(graded: list[Graded]) -> str:
    return "tables: " + ", ".join(f"{name} {count}" for name, count in Counter(t.folder for t in graded).items())


def fit_confidence(graded: list[Graded], plot: Path) -> str:
    """Draws the reliability of out-of-fold confidences, and gives the trade between accuracy and review."""
    from matplotlib.figure import Figure

    graded = [table for table in graded if table.evidence and table.f1 is not None]
    right = np.array([table.f1 == 1 for table in graded])
    model, confidence = _fit(graded, right, {name: 0.0 for table in graded for name in table.evidence} | PRIORS)
    # The confidences of a mix of tables in which each set has an equal share.
    folders, steps = np.array([table.folder for table in graded]), np.linspace(0, 1, 100)
    usual = np.sort(np.concatenate([np.quantile(confidence[folders == name], steps) for name in set(folders)]))
    save("table_confidence", model | {"usual": usual}, data=_described(graded))
    bands = reliability(confidence, right * 1.0)
    figure = Figure(figsize=(4.2, 4), layout="tight")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    reach = [[max(band.right - band.least, 0) for band in bands], [max(band.most - band.right, 0) for band in bands]]
    axes.errorbar([band.confidence for band in bands], [band.right for band in bands], reach, fmt="o", capsize=3)
    for band in bands:
        axes.annotate(f"  {band.graded}", (band.confidence, band.right), fontsize=8, va="top")
    axes.set(xlabel="Confidence", ylabel="Share exactly right", xlim=(0, 1.05), ylim=(0, 1.02))
    figure.savefig(plot, metadata={"Date": None, "Creator": None})
    lines = [f"{len(graded)} tables, calibration error {calibration_error(bands):.3f}"]
    for accuracy in (0.85, 0.9, 0.92, 0.945, 0.96):
        kept = confidence >= (threshold := least_confidence(usual, accuracy))
        share = right[kept].sum() / max(kept.sum(), 1)
        lines.append(f"wanted {accuracy}: threshold {threshold:.2f}, flagged {1 - kept.mean():.2f}, right {share:.2f}")
    return "\n".join(lines)


def fit_risk(graded: list[Graded]) -> str:
    """Gives, out of fold and by set, the shares flagged of all tables and of the harmed. Missed tables count."""
    found = [table for table in graded if table.evidence]
    model, risk = _fit(found, (table.harmed for table in found), RISK_PRIORS)
    save("table_risk", model, data=_described(found))
    graded = found + [table for table in graded if not table.evidence]
    risk, harmed = np.pad(risk, (0, len(graded) - len(found))), np.array([table.harmed for table in graded])
    sets = {name: np.array([table.folder == name for table in graded]) for name in sorted({t.folder for t in graded})}
    return "\n".join(
        f"risk over {limit}: "
        + "; ".join(
            f"{name} {(risk[own] > limit).mean():.3f}, {(risk[own & harmed] > limit).sum()} of {(own & harmed).sum()}"
            for name, own in sets.items()
        )
        for limit in (0.05, 0.06, 0.07, 0.08, 0.1, 0.12, 0.2)
    )
