"""How a run's cost grows with workers, pages and files, and what Prefect adds."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pymupdf
from measure import SMALL, Cost, copies, ingest, measure, pdfs

HUGE_PAGES = 6000


def report(label: str, cost: Cost) -> None:
    memory = f"main {cost.main_mb:.0f} MB, largest worker {cost.child_mb:.0f} MB"
    print(f"{label}: {cost.wall:.1f} s wall, {cost.cpu:.1f} s CPU, {memory}", flush=True)


def run(label: str, source: Path, lake: Path, *flags: object) -> None:
    report(label, measure(ingest(source, lake, *flags)))


def repeated(args: argparse.Namespace, work: Path) -> Path:
    originals = pdfs(args.folder)
    return copies(originals, work / "copies", args.repeat * len(originals))


def long_file(folder: Path, path: Path, pages: int) -> Path:
    """The first 150 pages of the folder's longest file, over and over."""
    original = max(map(pymupdf.open, pdfs(folder)), key=len)
    joined = pymupdf.open()
    while len(joined) < pages:
        joined.insert_pdf(original, to_page=min(150, len(original), pages - len(joined)) - 1, final=False)
    joined.save(path)
    return path


def small(args: argparse.Namespace, work: Path) -> None:
    run("one small file, --direct", SMALL, work / "lake", "--direct")
    script = "import pdflake, sys; pdflake.extract(sys.argv[1])"
    report("pdflake.extract", measure([sys.executable, "-c", script, SMALL]))
    report("--help", measure([sys.executable, "-m", "pdflake", "--help"]))


def workers(args: argparse.Namespace, work: Path) -> None:
    huge = long_file(args.folder, work / "long.pdf", HUGE_PAGES)
    for label, source in (("folder", repeated(args, work)), ("one huge file", huge)):
        for count in (1, 2):
            run(f"{label}, {count} workers", source, work / f"{label}-{count}", "--direct", "--workers", count)


def pages(args: argparse.Namespace, work: Path) -> None:
    for count in (150, 1500):
        source = long_file(args.folder, work / f"{count}.pdf", count)
        run(f"{count} pages", source, work / f"lake-{count}", "--direct", "--workers", 1)


def files(args: argparse.Namespace, work: Path) -> None:
    for count in (args.files // 10, args.files):
        source = copies([SMALL], work / f"files-{count}", count)
        run(f"{count} files", source, work / f"lake-{count}", "--direct")
        run(f"{count} files, nothing new", source, work / f"lake-{count}", "--direct")


def flow(args: argparse.Namespace, work: Path) -> None:
    source = repeated(args, work)
    run("--direct", source, work / "direct", "--direct")
    run("Prefect flow", source, work / "flow")


CASES: dict[str, Callable[[argparse.Namespace, Path], None]] = {
    case.__name__: case for case in (small, workers, pages, files, flow)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="long, real PDFs")
    parser.add_argument("cases", nargs="+", choices=list(CASES))
    parser.add_argument("--files", type=int, default=28_000, help="small files in the larger run of `files`")
    parser.add_argument("--repeat", type=int, default=3, help="copies of the folder in `workers` and `flow`")
    args = parser.parse_args()
    for case in args.cases:
        with tempfile.TemporaryDirectory() as work:
            CASES[case](args, Path(work))


if __name__ == "__main__":
    main()
