"""python -m training: generate pages, and rebuild every model that ships in the package."""

import argparse
import functools
import gc
import logging
import pickle
from itertools import chain
from pathlib import Path

from pdflake.core.settings import Settings
from training.facts.fit import fit_facts, read_tagged
from training.generator.__main__ import generate
from training.generator.contents import contents_page
from training.generator.sketch import sketch_pages
from training.pages import load_pages
from training.scans.fit import fit_scans
from training.tables import confidence, measure, scorer, structure
from training.tables.examples import LEFT_OUT, REAL, Example, examples
from training.tables.real_pages import labelled_pages
from training.tables.tagged import tagged_pages
from training.text.confidence import calibrate_pages
from training.text.fit import fit_text

log = logging.getLogger("training")

# Documents from each typesetter. Each has a little under two pages.
DOCUMENTS = {"latex": 1380, "chromium": 2280, "typst": 420, "monospace": 180, LEFT_OUT: 60}
# Hard negatives, placed with no typesetter. A sketch only keeps room for its tables, so pages with one are left out.
SKETCHES, SKETCHED = 200, ("magazine", "magazine", "brochure")


def make_pages(args: argparse.Namespace) -> None:
    for typesetter, documents in DOCUMENTS.items():
        log.info("%s: %d pages", typesetter, generate(args.work, typesetter, documents, args.seed))
    sketches = (sketch_pages(f"{args.seed}-{number}", SKETCHED[number % 3]) for number in range(SKETCHES))
    pages = [page for page in chain(*sketches) if not page.tables]
    pages += [contents_page(f"{args.seed}-contents-{number}") for number in range(SKETCHES)]
    (args.work / "sketch.pickle").write_bytes(pickle.dumps(pages))


def label_real_pages(args: argparse.Namespace) -> None:
    for folder in sorted(args.real.iterdir()):
        if pages := [*labelled_pages(folder), *tagged_pages(folder)]:
            (args.work / f"real-{folder.name}.pickle").write_bytes(pickle.dumps(pages))


@functools.cache
def _examples(work: Path) -> list[Example]:
    return examples(work)


def fit_regions(args: argparse.Namespace) -> None:
    from training.tables import regions  # only this step needs PyTorch

    regions.fit_regions([example for example in _examples(args.work) if not example.is_held_back])


def fit_grids(args: argparse.Namespace) -> None:
    structure.fit_structure([example for example in _examples(args.work) if not example.is_held_back])


def fit_scorer(args: argparse.Namespace) -> None:
    scorer.fit_gate([example for example in _examples(args.work) if not example.is_held_back])
    scorer.fit_scorer([each for each in _examples(args.work) if each.is_held_back or each.page.typesetter == REAL])
    if unseen := list(map(Example, load_pages(args.work, f"{LEFT_OUT}-*.pickle"))):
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
    (kept := args.work / "filings").mkdir(exist_ok=True)  # apart from the labelled pages
    fit_facts(list(read_tagged(sorted(args.real.iterdir()), kept)), seed=args.seed)


STEPS = {
    "pages": make_pages,
    "real": label_real_pages,
    "regions": fit_regions,
    "grids": fit_grids,
    "scorer": fit_scorer,
    "text": fit_kinds_of_text,
    "scans": fit_ocr,
    "confidence": calibrate,
    "facts": fit_numbers,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Rebuild the fitted models.")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the labelled pages")
    parser.add_argument("--real", type=Path, required=True, help="sets of real labelled pages to fit on")
    parser.add_argument("--graded", type=Path, required=True, help="other sets, used only to calibrate confidence")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/reliability.svg"))
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    args.work.mkdir(parents=True, exist_ok=True)
    gc.set_threshold(1_000_000)  # the pages are millions of objects that live to the end
    for step, run in STEPS.items():
        if step in args.steps:
            run(args)


if __name__ == "__main__":
    main()
