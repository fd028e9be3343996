"""Telling what a file is. Its name decides whether it is looked at, and its first bytes decide how it is read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.types import Finding

# Readers accept a header anywhere in the first kilobyte; some real files put a little more before it.
HEADER_WINDOW = 4096

PDF_SUFFIXES = frozenset({".pdf"})
IMAGE_SUFFIXES = frozenset({".tif", ".tiff", ".jpg", ".jpeg", ".png"})
CONTAINER_SUFFIXES = frozenset({".zip", ".tar", ".tar.gz", ".tgz", ".eml", ".msg"})
SUFFIXES = PDF_SUFFIXES | IMAGE_SUFFIXES | CONTAINER_SUFFIXES
# The headings under which files with no telling extension are counted. macOS keeps a file's attributes in `._name`.
SIDECAR, NO_EXTENSION = "._*", "(none)"
MOST_NAMED = 10  # files in one message

IMAGES = ("tiff", "jpeg", "png")
CONTAINERS = {
    "zip": "a zip archive",
    "tar": "a tar archive",
    "tar.gz": "a gzip archive",
    "eml": "an e-mail",
    "msg": "an Outlook message or an Office document",
}
# In the order in which they are tried. A PDF that is stored in any of the others shows its header near their start.
SIGNATURES = {
    "tar": rb"(?!%PDF-)(?s:.{257})ustar[ \0]",
    "zip": rb"PK(\x03\x04|\x05\x06|\x07\x08|00PK)",
    "tar.gz": rb"\x1f\x8b\x08",
    "msg": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG\r\n\x1a\n",
    # Header lines, down to one that only mail has: some PDFs are saved with their HTTP headers.
    "eml": rb"(\xef\xbb\xbf)?\s*+(([\w-]+:|[ \t]|From ).*\n)*?(?i:from|received|return-path|delivered-to|subject):",
    None: rb"Rar!\x1a|7z\xbc\xaf",
    "pdf": rb"(?s:.*?)%PDF-",
}


def extension(name: str) -> str:
    name = name.lower().rpartition("/")[2]
    if name.startswith("._"):
        return SIDECAR
    return ".tar.gz" if name.endswith(".tar.gz") else os.path.splitext(name)[1] or NO_EXTENSION  # noqa: PTH122


def type_of(head: bytes) -> str | None:
    """`pdf`, one of `IMAGES` or `CONTAINERS`, or None."""
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, head)), None)


def checked_type(head: bytes) -> str:
    """Raises `DocumentError` for a file of no type that is read."""
    if found := type_of(head):
        return found
    if not head:
        raise DocumentError("the file is empty")
    is_html = b"<html" in head.lower() or b"<!doctype html" in head.lower()
    raise DocumentError("the file is an HTML page, not a PDF" if is_html else "the file is not a PDF")


def file_type(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return checked_type(file.read(HEADER_WINDOW))
    except OSError as error:
        raise DocumentError(f"the file cannot be read: {error.strerror}", needs="retry") from None


def not_read(names: Sequence[str]) -> list[Finding]:
    """The finding for a document's attachments or members that are passed over, if there are any."""
    message = f"these are no PDFs, scans, archives or e-mails, and were not read: {', '.join(names[:MOST_NAMED])}"
    message += f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
    return [Finding("attachment_not_read", "info", message)] if names else []
