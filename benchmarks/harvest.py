"""What a harvest costs beside a plain text pass, and whether a long one keeps its pace and its memory."""

import argparse
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil
import pymupdf
from measure import copies, measure, pdfs

from pdflake.runs.executors.server import prefect_session
from pdflake.runs.loop import progress

# The same files again this many times over show the cost of each apart from that of starting.
ROUNDS = 5
SLICES = 5


def speed(args: argparse.Namespace, work: Path) -> None:
    files, started = pdfs(args.folder), time.process_time()
    for path in files:
        with pymupdf.open(path) as document:
            for page in document:
                page.get_text()
    plain = (time.process_time() - started) / len(files)

    def cpu(source: Path, lake: str) -> float:
        command = ["-m", "pdflake", "harvest", args.recipe, source, "--lake", work / lake, "--direct", "--workers", 1]
        return measure([sys.executable, *command]).cpu

    once, many = cpu(args.folder, "once"), cpu(copies(files, work / "copies", ROUNDS * len(files)), "many")
    print(f"get_text(): {plain:.3f} CPU s a document")
    for label, seconds in (
        (f"harvest of {len(files)}, start-up included", once / len(files)),
        (f"harvest of {ROUNDS * len(files)}, start-up included", many / (ROUNDS * len(files))),
        ("harvest, each further document", (many - once) / ((ROUNDS - 1) * len(files))),
    ):
        print(f"{label}: {seconds:.3f} CPU s a document, {seconds / plain:.2f} of get_text()")


def small_report(number: int) -> pymupdf.Document:
    """Four pages and six rows of its own. Every other one has no outline."""
    document = pymupdf.open()
    for _ in range(4):
        document.new_page().insert_text((72, 100), f"Company {number} handled more cargo this year than ever before.")
    rows = [["Region", "Cargo", "Tonnes", "Revenue"]]
    rows += [[f"Port {row}", "Grain", str(number + row), f"{number}.{row}5"] for row in range(6)]
    shape = document[2].new_shape()
    shape.insert_text((72, 140), "Cargo by region", fontsize=16)
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            shape.draw_rect((72 + 110 * c, 160 + 20 * r, 182 + 110 * c, 180 + 20 * r))
            shape.insert_text((77 + 110 * c, 174 + 20 * r), text)
    shape.insert_text((72, 340), "Outlook", fontsize=16)
    shape.finish(width=0.5)
    shape.commit()
    document.set_toc([[1, "Cargo by region", 3]] * (number % 2))
    return document


def steady(args: argparse.Namespace, work: Path) -> None:
    (work / "pdfs").mkdir()
    for number in range(args.documents):
        with small_report(number) as document:
            document.save(work / "pdfs" / f"{number}.pdf")

    samples: dict[int, tuple[float, float, float, float]] = {}

    def sample(done: int, _: int) -> None:
        main = psutil.Process()
        workers = [child for child in main.children() if "pdflake.runs.executors.worker" in child.cmdline()]
        cpu = sum(sum(process.cpu_times()[:2]) for process in (main, *workers))
        largest = max((worker.memory_info().rss for worker in workers), default=0)
        samples[done] = time.monotonic(), cpu, main.memory_info().rss / 1e6, largest / 1e6

    progress.set(sample)
    with prefect_session(print):
        from pdflake.flows import harvest

        summary = harvest("cargo-by-region", work / "pdfs", work / "lake", workers=args.workers)
    print(f"{summary.outcomes['found']} of {args.documents} found, {summary.rows} rows; load {os.getloadavg()[0]:.1f}")
    marks = sorted({min(done for done in samples if done >= args.documents * n // SLICES) for n in range(SLICES + 1)})
    for first, last in pairwise(marks):
        (wall, cpu, _, _), (wall_after, cpu_after, main, worker) = samples[first], samples[last]
        print(
            f"documents {first + 1} to {last}: {(last - first) / (wall_after - wall):.1f} a second, "
            f"{1000 * (cpu_after - cpu) / (last - first):.0f} CPU ms each, main {main:.0f} MB, worker {worker:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = parser.add_subparsers(required=True)
    first = cases.add_parser("speed", help="CPU for each document of a folder")
    first.add_argument("folder", type=Path)
    first.add_argument("--recipe", default="board-attendance")
    first.set_defaults(run=speed)
    second = cases.add_parser("steady", help="generated documents through the Prefect flow")
    second.add_argument("--documents", type=int, default=2000)
    second.add_argument("--workers", type=int, default=2)
    second.set_defaults(run=steady)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        args.run(args, Path(work))


if __name__ == "__main__":
    main()
