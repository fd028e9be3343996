"""The members of zip and tar archives."""

import contextlib
import gzip
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

from pdflake.core.errors import DocumentError
from pdflake.sources.containers.members import Container, Member

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # a zip entry's flags
AES = 99  # its compression method
# What macOS and Windows in China, Russia and the West write names in, with nothing to say so.
NAME_ENCODINGS = ("utf-8", "gb18030", "cp866", "cp850")
# Word, Excel and OpenDocument files are zips too.
OFFICE_PARTS = ({"[Content_Types].xml"}, {"mimetype", "content.xml"})
TAR_PADDING = 1 << 20  # bytes; far more than follows a tar's last member


def read_zip(file: IO[bytes], passwords: Sequence[str]) -> Container:
    archive = zipfile.ZipFile(file)
    if any(parts.issubset(archive.namelist()) for parts in OFFICE_PARTS):
        raise DocumentError("the file is an Office document, not a PDF")
    encoding = _name_encoding(archive.infolist())
    return Container(
        Member(
            entry.filename if entry.flag_bits & UTF8_NAME else _raw_name(entry).decode(encoding, "surrogateescape"),
            entry.file_size,
            partial(_open_entry, archive, entry, passwords),
            is_encrypted=bool(entry.flag_bits & ENCRYPTED),
        )
        for entry in archive.infolist()
    )


def read_tar(file: IO[bytes], *, is_packed: bool) -> Container:
    return Container(_tar_members(gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file, is_packed=is_packed))


def _name_encoding(entries: list[zipfile.ZipInfo]) -> str:
    import chardet

    names = b"\n".join(_raw_name(entry) for entry in entries if not entry.filename.isascii())
    return chardet.detect(names, include_encodings=NAME_ENCODINGS, no_match_encoding="cp850")["encoding"] or "cp850"


def _raw_name(entry: zipfile.ZipInfo) -> bytes:
    """zipfile reads every name that is not marked as UTF-8 as CP437."""
    return b"" if entry.flag_bits & UTF8_NAME else entry.orig_filename.encode("cp437")


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, passwords: Sequence[str]) -> IO[bytes]:
    if entry.compress_type == AES:
        raise DocumentError("the archive is encrypted with AES, which is not read; unpack it first")
    if not entry.flag_bits & ENCRYPTED:
        return archive.open(entry)
    for password in dict.fromkeys(each.encode(code, "replace") for each in passwords for code in NAME_ENCODINGS):
        # One wrong password in 256 passes the quick check, and shows only in the checksum at the end.
        with contextlib.ExitStack() as closing, contextlib.suppress(RuntimeError, zipfile.BadZipFile, zlib.error):
            plain = closing.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(archive.open(entry, pwd=password), plain)
            plain.seek(0)
            closing.pop_all()
            return plain
    cause = "no password in the password file opens it" if passwords else "give its password with --password-file"
    raise DocumentError(f"the archive is encrypted: {cause}", needs="password")


class _StrictHeader(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        """tarfile takes a header that is damaged or missing for the archive's end, with no word."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error) if archive.offset else "it holds no tar archive") from None


def _tar_members(file: Any, *, is_packed: bool) -> Iterator[Member]:
    with tarfile.open(fileobj=file, mode="r:", tarinfo=_StrictHeader, encoding="utf-8") as archive:
        for entry in archive:
            opener: Any = partial(archive.extractfile, entry) if entry.isreg() else None
            yield Member(entry.name + "/" * entry.isdir(), entry.size, opener, is_in_the_way=is_packed)
        file.read(TAR_PADDING)  # gzip's checksum is tested when its end is read
