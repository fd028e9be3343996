"""python -m training.generator: write pickles of labelled pages."""

import argparse
import pickle
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from training.generator.genres import make_document
from training.generator.labels import Inks, read_labelled

TYPESETTERS = ("latex", "chromium", "typst", "libreoffice", "monospace")
# Documents set by one call of a typesetter, which spreads the cost of starting it.
BATCH = 60


def generate(
    out: Path, typesetter: str, documents: int, seed: int, *, textual: bool = False, keep_pdfs: bool = False
) -> int:
    """Write a pickle for each batch of documents, and return the number of pages."""
    typeset = import_module(f"training.generator.typesetters.{typesetter}").typeset
    out.mkdir(parents=True, exist_ok=True)
    count = 0
    for first in range(0, documents, BATCH):
        name = f"{typesetter}-{'text-' * textual}{seed}-{first // BATCH:03}"
        numbers = range(first, min(first + BATCH, documents))
        batch = [make_document(f"{name}/{number}", typesetter, textual=textual) for number in numbers]
        with tempfile.TemporaryDirectory() as folder:
            path, inks = Path(folder) / f"{name}.pdf", Inks()
            typeset(batch, inks, path)
            pages = read_labelled(path, inks, typesetter)
            if keep_pdfs:
                shutil.copy(path, out)
        partial = out / f"{name}.partial"
        partial.write_bytes(pickle.dumps(pages))
        partial.replace(out / f"{name}.pickle")
        count += len(pages)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.generator", description="Write labelled pages.")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--typesetter", choices=TYPESETTERS, required=True)
    parser.add_argument("--documents", type=int, default=BATCH, help="each has about two pages")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--textual", action="store_true", help="more brochures and manuals, and fewer tables")
    parser.add_argument("--keep-pdfs", action="store_true", help="keep what was typeset, without figures or margins")
    print(generate(**vars(parser.parse_args())), "pages")


if __name__ == "__main__":
    main()
