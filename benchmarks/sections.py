"""How well the section tree is inferred: remove each file's outline, and compare the headings with its bookmarks.

    python benchmarks/sections.py FOLDER [-v]

Only files whose outline has three levels or more count, since flat ones say nothing about nesting. A bookmark of the
top two levels is `found` if its page has a heading with its words. It is `right` if, of the headings above that one,
the nearest that is bookmarked is the bookmark's parent. It is `strict` if no other heading comes between or above.
"""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import pymupdf

import pdflake
from pdflake.core.types import Block, Bookmark

FEWEST_LEVELS = 3
# Some programs cut a bookmark at 50 characters, so titles are compared by this many letters and digits.
KEY_LENGTH = 36
# Typesetters often leave a heading's number out of its bookmark.
NUMBER = re.compile(
    r"^(?:(?i:chapter|part|appendix|глава|часть|приложение)\s+\w+|第\s*\d+\s*章|[A-Z]?[\d.]+|[IVX]{1,4})\.?\s+"
)


def key(title: str) -> str:
    return re.sub(r"[\W_]+", "", NUMBER.sub("", title)).casefold()[:KEY_LENGTH]


def compare(document: pdflake.Document, outline: list[Bookmark], *, verbose: bool = False) -> Counter[str]:
    headings: dict[tuple[int | None, str], list[Block]] = {}
    for page in document.pages:
        for block in page.blocks:
            if block.kind == "heading":
                headings.setdefault((page.number, key(block.text)), []).append(block)
    known = {key(mark.title) for mark in outline}
    counts: Counter[str] = Counter()
    chapter = ""
    for mark in outline:
        if mark.level > 2:
            continue
        parent, chapter = ("", key(mark.title)) if mark.level == 1 else (chapter, chapter)
        blocks = headings.get((mark.page, key(mark.title)), [])
        paths = [[key(title) for title in block.section.split(" > ")] for block in blocks]
        is_right = any(["", *(title for title in path if title in known)][-1] == parent for path in paths)
        counts.update(bookmarks=1, found=bool(blocks), right=is_right, strict=[parent] in paths)
        if verbose and not is_right:
            print(f"  page {mark.page}: {mark.title[:40]}: {blocks[0].section[:100] if blocks else 'not found'}")
    return counts


def score(path: Path, *, verbose: bool) -> Counter[str]:
    with pymupdf.open(path) as pdf, tempfile.TemporaryDirectory() as folder:
        outline = [Bookmark(*entry) for entry in pdf.get_toc()]
        if len({mark.level for mark in outline}) < FEWEST_LEVELS:
            return Counter()
        pdf.set_toc([])
        pdf.save(bare := Path(folder) / "bare.pdf")
        return compare(pdflake.extract(bare, ocr="off"), outline, verbose=verbose)


def report(name: str, counts: Counter[str]) -> None:
    shares = "  ".join(f"{what} {counts[what] / counts['bookmarks']:.3f}" for what in ("found", "right", "strict"))
    print(f"{name:24} {counts['bookmarks']:5} bookmarks  {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the bookmarks that are not right")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for path in sorted(args.folder.glob("*.pdf")):
        if counts := score(path, verbose=args.verbose):
            report(path.name, counts)
            total += counts
    if not total:
        parser.exit(1, f"no file in {args.folder} has an outline of {FEWEST_LEVELS} levels\n")
    report("all", total)


if __name__ == "__main__":
    main()
