"""Opening a PDF, and saying plainly why one cannot be opened."""

import contextlib
import os
import re
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import pymupdf

from pdflake.errors import DocumentError
from pdflake.model import Finding

# Readers accept a header anywhere in the first kilobyte; some real files put a little more before it.
HEADER_WINDOW = 4096
CODE = re.compile(r"code=\d+: ")
LOST_CONTENT = re.compile(
    r"zlib error.*|read error.*|content stream is not a stream|cannot load content stream|encountered syntax errors"
)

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

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.raw.close()
        pymupdf.TOOLS.reset_mupdf_warnings()
        if error and (detail := _damage_in(error)):
            raise DocumentError(self._damage(detail)) from error

    @contextlib.contextmanager
    def salvaging(self, part: str, findings: list[Finding], page: int | None = None) -> Iterator[None]:
        """Damage met in this block costs only `part`, and is added to `findings`.

        MuPDF reads on past a broken stream or a broken index of objects, and only mutters, so that is caught too.
        """
        was_repaired = self.raw.is_repaired
        pymupdf.TOOLS.reset_mupdf_warnings()
        try:
            yield
            lost = LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings())
            detail = lost[0] if lost else "it had to be repaired" if self.raw.is_repaired > was_repaired else None
        except Exception as error:
            if not (detail := _damage_in(error)):
                raise
        if detail:
            message = f"{part} is damaged, so content may be missing: {detail}"
            findings.append(Finding("damaged_part", "warning", message, page))

    def page(self, number: int) -> Any:
        return self.raw[number - 1]

    @property
    def has_sound_page_tree(self) -> bool:
        """False if the tree has a cycle or disagrees with its own count of pages, which is all that MuPDF reads."""
        self.raw.page_xref(0)  # the tree is read when it is first needed
        return bool(pymupdf.mupdf.pdf_specifics(self.raw.this).m_internal.use_page_tree_map)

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
        return (
            "the file is truncated: its end is missing"
            if self.truncated
            else f"the file is damaged: {CODE.sub('', detail)}"
        )


def _damage_in(error: BaseException) -> str | None:
    """What is wrong with the file, if `error` is PyMuPDF's complaint about it and not a fault of the machine."""
    if not isinstance(error, pymupdf.mupdf.FzErrorBase | ValueError | IndexError | RuntimeError):
        return None
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_theirs = frame.f_globals.get("__name__", "").partition(".")[0] == "pymupdf"
    return CODE.sub("", str(error)) if is_theirs and "alloc (" not in str(error) else None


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
