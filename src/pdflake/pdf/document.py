"""Opening a PDF, and saying plainly why one cannot be opened."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import pymupdf

from pdflake.errors import DocumentError

# Readers accept a header anywhere in the first kilobyte; some real files put a little more before it.
HEADER_WINDOW = 4096

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)
# Two subsets of one typeface can differ in health, so a font's name keeps its subset prefix.
pymupdf.TOOLS.set_subset_fontnames(True)


class Pdf:
    """An open file. `raw` is PyMuPDF's document, for the modules of this package alone."""

    def __init__(self, path: str | os.PathLike[str], passwords: Sequence[str] = ()) -> None:
        self.path = Path(path)
        self.password = ""
        _check_header(self.path)
        try:
            self.raw: Any = pymupdf.open(self.path, filetype="pdf")
        except pymupdf.FileDataError as error:
            raise DocumentError(self._damage(str(error.__cause__ or error))) from None
        try:
            if self.raw.needs_pass:
                self.password = self._unlock(passwords)
            self.page_count = self._count_pages()
        except DocumentError:
            self.raw.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.raw.close()
        pymupdf.TOOLS.reset_mupdf_warnings()

    def page(self, number: int) -> Any:
        return self.raw[number - 1]

    @property
    def truncated(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - HEADER_WINDOW))
            return b"%%EOF" not in file.read()

    def _unlock(self, passwords: Sequence[str]) -> str:
        for password in passwords:
            if self.raw.authenticate(password):
                return password
        cause = "no password in the password file opens it" if passwords else "give its password with --password-file"
        raise DocumentError(f"the file is encrypted: {cause}", needs="password")

    def _count_pages(self) -> int:
        try:
            count = int(self.raw.page_count)
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise DocumentError(self._damage(str(error))) from None
        if not count:
            raise DocumentError(self._damage("it has no pages"))
        return count

    def _damage(self, detail: str) -> str:
        return "the file is truncated: its end is missing" if self.truncated else f"the file is damaged: {detail}"


def _check_header(path: Path) -> None:
    try:
        with path.open("rb") as file:
            head = file.read(HEADER_WINDOW)
    except OSError as error:
        raise DocumentError(f"the file cannot be read: {error.strerror}", needs="retry") from None
    if not head:
        raise DocumentError("the file is empty")
    if b"%PDF-" not in head:
        is_html = b"<html" in head.lower() or b"<!doctype html" in head.lower()
        raise DocumentError("the file is an HTML page, not a PDF" if is_html else "the file is not a PDF")
