"""Telling what a file is. Its name decides whether it is looked at, and its first bytes decide how it is read."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.types import Finding

# Readers accept a header anywhere in the first kilobyte; some real files put a little more before it.
HEADER_WINDOW = 4096

PDF_SUFFIXES = frozenset({".pdf"})
IMAGE_SUFFIXES = frozenset({".tif", ".tiff", ".jpg", ".jpeg", ".png"})
# These hold one file, so what comes before them says whether it is a document: report.pdf.gz, but not server.log.gz.
WRAPPER_SUFFIXES = (".gz", ".bz2", ".xz", ".p7m")
WRAPPED_SUFFIXES = frozenset(
    inner + outer for inner in (".pdf", ".tar", ".zip", ".eml", ".msg") for outer in WRAPPER_SUFFIXES
)
CONTAINER_SUFFIXES = WRAPPED_SUFFIXES | {".zip", ".7z", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".eml", ".msg"}
SUFFIXES = PDF_SUFFIXES | IMAGE_SUFFIXES | CONTAINER_SUFFIXES
# Archives, mailboxes and ciphers that are not read, by name and by first bytes. They may well hold documents.
UNOPENED_SUFFIXES = frozenset(
    {".rar", ".cab", ".arj", ".lzh", ".ace", ".zipx", ".z", ".zst", ".lz", ".001", ".z01", ".iso", ".dmg", ".sit"}
    | {".sitx", ".hqx", ".uue", ".mbox", ".pst", ".ost", ".pgp", ".gpg", ".rpmsg", ".p7m", ".tnef"}
)
UNOPENED_SIGNATURE = re.compile(rb"Rar!\x1a|MSCF\0|\x28\xb5\x2f\xfd|!BDN|\s*-----BEGIN PGP MESSAGE")
# The headings under which files with no telling extension are counted. macOS keeps a file's attributes in `._name`.
SIDECAR, NO_EXTENSION = "._*", "(none)"
MOST_NAMED = 10  # files in one message

IMAGES = ("tiff", "jpeg", "png")
CONTAINERS = {
    "zip": "a zip archive",
    "tar": "a tar archive",
    "7z": "a 7z archive",
    "gz": "a gzip archive",
    "bz2": "a bzip2 archive",
    "xz": "an xz archive",
    "p7m": "a signed or encrypted e-mail or file",
    "tnef": "the winmail.dat of an e-mail",
    "eml": "an e-mail",
    "msg": "an Outlook message or an Office document",
}
HEADER_LINE = rb"(?:[\w.-]+:|[ \t]|From ).*\n"
MAIL_HEADER = (
    rb"(?:from|received|return-path|delivered-to|subject|dkim-signature|arc-seal):"
    rb"|content-type:\s*(?:multipart/|application/(?:x-)?pkcs7-mime)"
)
# In the order in which they are tried. A PDF that is stored in any of the others shows its header near their start.
SIGNATURES = {
    "tar": rb"(?!%PDF-)(?s:.{257})ustar[ \0]",
    "zip": rb"PK(\x03\x04|\x05\x06|\x07\x08|00PK)",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "gz": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    # A sequence of any length that starts with the identifier of a PKCS #7 or S/MIME content type.
    "p7m": rb"\x30(?s:.{1,5})\x06[\x09\x0b]\x2a\x86\x48\x86\xf7\x0d\x01(\x07[\x02\x03\x06]|\x09\x10\x01)",
    "tnef": rb"\x78\x9f\x3e\x22",
    "msg": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG\r\n\x1a\n",
    # Header lines, down to one that only mail has, since some PDFs are saved with their HTTP headers. Or else a
    # kilobyte or more of nothing but headers, as the signatures and spam scores that servers put first are.
    "eml": rb"(\xef\xbb\xbf)?\s*+(?:(?:" + HEADER_LINE + rb")*?(?i:" + MAIL_HEADER + rb")"
    rb"|(?=(?s:.{1000}))(?:" + HEADER_LINE + rb")++(?!.*%PDF-)[^\r\n]*\r?\Z)",
    None: UNOPENED_SIGNATURE.pattern,
    "pdf": rb"(?s:.*?)%PDF-",
}


def extension(name: str) -> str:
    name = name.lower().rpartition("/")[2]
    if name.startswith("._"):
        return SIDECAR
    stem, last = os.path.splitext(name)  # noqa: PTH122
    both = stem[stem.rfind(".") :] + last
    return both if both in WRAPPED_SUFFIXES else last or NO_EXTENSION


def unwrapped_name(name: str) -> str:
    """The name of the one file that a compressed or signed file holds."""
    stem, _, last = name.rpartition(".")
    return stem if stem and f".{last.lower()}" in (*WRAPPER_SUFFIXES, ".sig") else name


def type_of(head: bytes) -> str | None:
    """`pdf`, one of `IMAGES` or `CONTAINERS`, or None."""
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, head)), None)


def checked_type(head: bytes) -> str:
    """Raises `DocumentError` for a file of no type that is read."""
    if found := type_of(head):
        return found
    if not head:
        raise DocumentError("the file is empty")
    if UNOPENED_SIGNATURE.match(head):
        raise DocumentError("the file is not a PDF, but packed or encrypted in a way that is not read; unpack it first")
    is_html = b"<html" in head.lower() or b"<!doctype html" in head.lower()
    raise DocumentError("the file is an HTML page, not a PDF" if is_html else "the file is not a PDF")


def file_type(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return checked_type(file.read(HEADER_WINDOW))
    except OSError as error:
        raise DocumentError(f"the file cannot be read: {error.strerror}", needs="retry") from None


def not_read(names: Sequence[str], unopened: Collection[str] | None = None) -> list[Finding]:
    """The findings for the attachments or members that are passed over, of which the `unopened` may hold documents."""
    if unopened is None:
        unopened = {name for name in names if extension(name) in UNOPENED_SUFFIXES or name.lower() == "winmail.dat"}
    findings = []
    if left := [name for name in names if name in unopened]:
        message = f"these may hold documents, and are packed or encrypted in a way that is not read: {_named(left)}"
        findings.append(Finding("attachment_not_opened", "warning", message))
    if others := [name for name in names if name not in unopened]:
        message = f"these are no PDFs, scans, archives or e-mails, and were not read: {_named(others)}"
        findings.append(Finding("attachment_not_read", "info", message))
    return findings


def _named(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
