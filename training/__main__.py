"""python -m training: generate pages, and rebuild every model that ships in the package."""

import argparse
import logging
import pickle
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pdflake.core.settings import Settings
from training.facts.fit import fit_facts, read_tagged
from training.generator.__main__ import generate
from training.generator.sketch import sketch_pages
from training.pages import load_pages
from training.scans.fit import fit_scans
from training.tables import confidence, measure, regions, scorer, structure
from training.tables.examples import LEFT_OUT, Example, examples
from training.tables.real_pages import labelled_pages
from training.text.confidence import calibrate_pages
from training.text.fit import fit_text

log = logging.getLogger("training")

# Documents from each typesetter. Each has a little under two pages.
DOCUMENTS = {"latex": 1900, "chromium": 2000, "typst": 420, "monospace": 180, LEFT_OUT: 120}
# Hard negatives, placed with no typesetter. A sketch only keeps room for its tables, so pages with one are left out.
SKETCHES, SKETCHED = 300, ("magazine", "magazine", "brochure")
STEPS = ("pages", "tables", "text", "scans", "confidence", "facts")


def make_pages(args: argparse.Namespace) -> None:
    for typesetter, documents in DOCUMENTS.items():
        log.info("%s: %d pages", typesetter, generate(args.work, typesetter, documents, args.seed))
    sketches = (sketch_pages(f"{args.seed}-{number}", SKETCHED[number % 3]) for number in range(SKETCHES))
    (args.work / "sketch.pickle").write_bytes(pickle.dumps([page for page in chain(*sketches) if not page.tables]))
    for folder in _sets(args.real):
        (args.work / f"real-{folder.name}.pickle").write_bytes(pickle.dumps(list(labelled_pages(folder))))


def fit_tables(args: argparse.Namespace) -> None:
    def fitting() -> Iterator[Example]:
        return examples(args.work, held_back=False)

    structure.fit_structure(fitting)
    regions.fit_regions(regions.samples_of(fitting()))
    scorer.fit_gate(scorer.ruled_rows(chain(fitting(), examples(args.work, held_back=True))))
    real = (example for example in fitting() if example.is_real)
    scorer.fit_scorer(scorer.candidate_rows(chain(examples(args.work, held_back=True), real)))
    unseen = map(Example, load_pages(args.work, f"{LEFT_OUT}-*.pickle"))
    log.info("left out of fitting, %s", measure.summary(list(measure.outcomes(unseen, Settings()))))


def fit_kinds_of_text(args: argparse.Namespace) -> None:
    log.info("left out of fitting: %s", fit_text(args.work, args.real))


def fit_ocr(args: argparse.Namespace) -> None:
    fit_scans(args.work, args.seed)


def calibrate(args: argparse.Namespace) -> None:
    log.info("pages: %s", calibrate_pages(args.graded))
    graded = [table for folder in sorted(args.graded.iterdir()) for table in confidence.graded_tables(folder)]
    log.info("%s\n%s", confidence.fit_confidence(graded, args.plot), confidence.fit_risk(graded))


def fit_numbers(args: argparse.Namespace) -> None:
    fit_facts(list(read_tagged(sorted(args.real.iterdir()), args.work)), seed=args.seed)


def _sets(folder: Path) -> list[Path]:
    return sorted(grids.parent for grids in folder.glob("*/grids"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Rebuild the fitted models.")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the labelled pages")
    parser.add_argument("--real", type=Path, required=True, help="sets of real labelled pages to fit on")
    parser.add_argument("--graded", type=Path, required=True, help="other sets, used only to calibrate confidence")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/reliability.svg"))
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    runs = make_pages, fit_tables, fit_kinds_of_text, fit_ocr, calibrate, fit_numbers
    for step, run in zip(STEPS, runs, strict=True):
        if step in args.steps:
            run(args)


if __name__ == "__main__":
    main()
