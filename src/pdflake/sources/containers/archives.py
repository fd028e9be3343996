"""The members of zip and tar archives, and the one file that a compressed file holds."""

import bz2
import contextlib
import gzip
import lzma
import shutil
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, Any

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import type_of
from pdflake.sources.containers.members import Container, Member

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # a zip entry's flags
AES = 99  # its compression method
UNICODE_PATH = 0x7075  # an extra field with its name in UTF-8 (APPNOTE 4.6.9)
# What macOS and Windows in China, Russia and the West write names in, with nothing to say so.
NAME_ENCODINGS = ("utf-8", "gb18030", "cp866", "cp850")
# Word, Excel and OpenDocument files are zips too.
OFFICE_PARTS = ({"[Content_Types].xml"}, {"mimetype", "content.xml"})
TAR_PADDING = 1 << 20  # bytes; far more than follows a tar's last member
DECOMPRESSORS: dict[str, Callable[..., Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}


def read_zip(file: IO[bytes], passwords: Sequence[str]) -> Container:
    archive = zipfile.ZipFile(file)
    if any(parts.issubset(archive.namelist()) for parts in OFFICE_PARTS):
        raise DocumentError("the file is an Office document, not a PDF")
    encoding = _name_encoding(archive.infolist())
    return Container(
        Member(
            _unicode_name(entry) or _raw_name(entry).decode(encoding, "surrogateescape"),
            entry.file_size,
            partial(_open_entry, archive, entry, passwords),
            is_encrypted=bool(entry.flag_bits & ENCRYPTED),
        )
        for entry in archive.infolist()
    )


def read_tar(file: IO[bytes]) -> Container:
    return Container(_tar_members(file, is_packed=False))


def read_compressed(file: IO[bytes], kind: str, most_bytes: int) -> tuple[str, Container]:
    """With its type, such as `gz` or `tar.gz`. One file's size shows only in unpacking it, up to `most_bytes`."""
    stream = DECOMPRESSORS[kind](file, "rb")
    is_tar = _is_tar(stream.read(tarfile.BLOCKSIZE))
    size = 0 if is_tar else stream.seek(most_bytes + 1)
    stream.seek(0)
    if is_tar:
        return f"tar.{kind}", Container(_tar_members(stream, is_packed=True))
    return kind, Container([Member("", size, lambda: stream, is_in_the_way=True)])


def locked(passwords: Sequence[str | None]) -> DocumentError:
    cause = "no password in the password file opens it" if passwords else "give its password with --password-file"
    return DocumentError(f"the archive is encrypted: {cause}", needs="password")


def _is_tar(block: bytes) -> bool:
    """The oldest format has no signature, and an empty archive is all zeros."""
    with contextlib.suppress(tarfile.HeaderError):
        return bool(tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape"))
    return type_of(block) == "tar" or block == bytes(tarfile.BLOCKSIZE)


def _name_encoding(entries: list[zipfile.ZipInfo]) -> str:
    import chardet

    names = b"\n".join(_raw_name(entry) for entry in entries if not (_unicode_name(entry) or entry.filename.isascii()))
    return chardet.detect(names, include_encodings=NAME_ENCODINGS, no_match_encoding="cp850")["encoding"] or "cp850"


def _unicode_name(entry: zipfile.ZipInfo) -> str | None:
    """The extra field has a checksum of the plain name, and is void if a program has since changed only that."""
    if entry.flag_bits & UTF8_NAME:
        return entry.filename
    extra, at, start = entry.extra, 0, struct.pack("<BI", 1, zlib.crc32(_raw_name(entry)))
    while at + 4 <= len(extra):
        tag, size = struct.unpack_from("<HH", extra, at)
        data, at = extra[at + 4 : at + 4 + size], at + 4 + size
        if tag == UNICODE_PATH and data.startswith(start):
            return data.removeprefix(start).decode(errors="surrogateescape")
    return None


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
    raise locked(passwords)


class _StrictHeader(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        """tarfile takes a header that is damaged or missing for the archive's end, with no word."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from None


def _tar_members(file: Any, *, is_packed: bool) -> Iterator[Member]:
    with tarfile.open(fileobj=file, mode="r:", tarinfo=_StrictHeader, encoding="utf-8") as archive:
        for entry in archive:
            opener: Any = partial(archive.extractfile, entry) if entry.isreg() else None
            yield Member(entry.name + "/" * entry.isdir(), entry.size, opener, is_in_the_way=is_packed)
        file.read(TAR_PADDING)  # the stream's checksum is tested when its end is read
