"""Opening a PDF, and saying plainly why one cannot be opened."""

import contextlib
import io
import mmap
import os
import re
import stringprep
import threading
import traceback
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Self

import pymupdf

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import CONTAINERS, IMAGES, file_type
from pdflake.core.settings.limits import LimitSettings
from pdflake.core.types import Finding

OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")
TRUNCATED = "the file is truncated: its end is missing, as when it is still being copied"
CODE = re.compile(r"code=\d+: ")
LOST_CONTENT = re.compile(
    r"zlib error.*|read error.*|content stream is not a stream|cannot load content stream|encountered syntax errors"
)

# MuPDF has one context and one list of warnings for the whole process. Hold this from opening a file to closing it.
ONE_THREAD = threading.RLock()

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)
# Two subsets of one typeface can differ in health, so a font's name keeps its subset prefix.
pymupdf.TOOLS.set_subset_fontnames(True)


class Pdf:
    """An open file. `raw` is PyMuPDF's document, for the modules of this package alone.

    A file whose end is missing is refused, unless it is opened to `salvage` what is left. An image is opened as a PDF
    of scanned pages.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        passwords: Sequence[str] = (),
        limits: LimitSettings | None = None,
        *,
        salvage: bool = False,
    ) -> None:
        self.path = Path(path)
        self.password = ""
        self.file_type = file_type(self.path)
        self._converted = _as_pdf(self.path, self.file_type, limits or LimitSettings())
        self.truncated = not self._converted and _is_truncated(self.path)
        if self.truncated and not salvage:
            raise DocumentError(TRUNCATED)
        try:
            self.raw: Any = pymupdf.open(stream=self._converted) if self._converted else _open(self.path)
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

    def open_bytes(self) -> BinaryIO:
        """The PDF as a file, for the other libraries. It has no name, since qpdf takes only those that are UTF-8."""
        return io.BytesIO(self._converted) if self._converted else os.fdopen(os.open(self.path, os.O_RDONLY), "rb")

    def require_pdf(self) -> None:
        """For what has to do with the file's own objects and bytes."""
        if self._converted:
            raise DocumentError(f"the file is a {self.file_type.upper()} image, not a PDF")

    def page(self, number: int) -> Any:
        return self.raw[number - 1]

    @property
    def has_sound_page_tree(self) -> bool:
        """False if the tree has a cycle or disagrees with its own count of pages, which is all that MuPDF reads."""
        self.raw.page_xref(0)  # the tree is read when it is first needed
        return bool(pymupdf.mupdf.pdf_specifics(self.raw.this).m_internal.use_page_tree_map)

    def _unlock(self, passwords: Sequence[str]) -> str:
        for password in dict.fromkeys([*passwords, *map(_saslprep, passwords)]):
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
        return TRUNCATED if self.truncated else f"the file is damaged: {CODE.sub('', detail)}"


def _as_pdf(path: Path, kind: str, limits: LimitSettings) -> bytes | None:
    """None for a file that is a PDF already."""
    if kind in CONTAINERS:
        raise DocumentError(f"the file is {CONTAINERS[kind]}, not a PDF; only ingest reads the files inside one")
    if kind not in IMAGES:
        return None
    from pdflake.engine.pdf.images import image_as_pdf

    return image_as_pdf(path, limits)


def _open(path: Path) -> Any:
    """MuPDF takes only names that are UTF-8, so it is given any other file by its descriptor."""
    name = os.fsencode(path)
    if name.decode(errors="replace") == str(path):
        return pymupdf.open(path, filetype="pdf")
    with path.open("rb") as file:
        return pymupdf.open(f"/dev/fd/{file.fileno()}", filetype="pdf")


def _is_truncated(path: Path) -> bool:
    """Whether the file never comes to an end mark, or starts more objects after its last one."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = data.rfind(b"%%EOF", 0)
        end = max(end, data.rfind(b"startxref", max(end, 0)))
        return end < 0 or OBJECT.search(data, end) is not None


def _saslprep(password: str) -> str:
    """The form in which AES-256 files store a password (RFC 4013), which MuPDF leaves to its caller."""
    kept = (" " if stringprep.in_table_c12(char) else char for char in password if not stringprep.in_table_b1(char))
    return unicodedata.normalize("NFKC", "".join(kept))


def _damage_in(error: BaseException) -> str | None:
    """What is wrong with the file, if `error` is PyMuPDF's complaint about it and not a fault of the machine."""
    if not isinstance(error, pymupdf.mupdf.FzErrorBase | ValueError | IndexError | RuntimeError):
        return None
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_theirs = frame.f_globals.get("__name__", "").partition(".")[0] == "pymupdf"
    return CODE.sub("", str(error)) if is_theirs and "alloc (" not in str(error) else None
