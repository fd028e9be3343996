"""pdflake beside its peers on one folder, one process each: CPU time, wall time and peak memory.

Start-up is the cost of the same command on a one-page file.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import pymupdf
from measure import SMALL, Cost, ingest, measure, pdfs, python_of

# Each peer is a set-up and what it does to `path`: text and tables, with no OCR.
PEERS = {
    "get_text": ("import pymupdf", "[page.get_text() for page in pymupdf.open(path)]"),
    "liteparse": (
        "import liteparse; parser = liteparse.LiteParse(ocr_enabled=False, quiet=True, output_format='markdown')",
        "parser.parse(path)",
    ),
    "pdfplumber": (
        "import pdfplumber",
        "[(page.extract_text(), page.extract_tables(), page.close()) for page in pdfplumber.open(path).pages]",
    ),
    "pymupdf4llm": ("import pymupdf4llm", "pymupdf4llm.to_markdown(path, use_ocr=False)"),
}


def cost(tool: str, source: Path, effort: str) -> Cost:
    if tool not in PEERS:
        with tempfile.TemporaryDirectory() as lake, python_of(None if tool == "pdflake" else tool) as python:
            return measure(ingest(source, Path(lake), "--direct", "--workers", 1, "--effort", effort, python=python))
    setup, work = PEERS[tool]
    return measure([sys.executable, "-c", f"import sys\n{setup}\nfor path in sys.argv[1:]: {work}", *pdfs(source)])


def main() -> None:
    tools = ["pdflake", *PEERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--commits", nargs="+", default=[], help="other commits of pdflake to measure too")
    parser.add_argument("--effort", default="balanced")
    args = parser.parse_args()
    pages = sum(pymupdf.open(path).page_count for path in pdfs(args.folder))
    print(f"{len(pdfs(args.folder))} files, {pages} pages\n")
    print("| Tool | CPU s | Wall s | Start-up CPU s | CPU ms a page | Without start-up | Peak MB |")
    print("|---|---|---|---|---|---|---|")
    for tool in args.tools + args.commits:
        start, whole = cost(tool, SMALL, args.effort), cost(tool, args.folder, args.effort)
        each = f"{1000 * whole.cpu / pages:.1f} | {1000 * (whole.cpu - start.cpu) / pages:.1f}"
        print(f"| {tool} | {whole.cpu:.1f} | {whole.wall:.1f} | {start.cpu:.1f} | {each} | {whole.total_mb:.0f} |")


if __name__ == "__main__":
    main()
