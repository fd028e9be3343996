"""The members of a 7z archive."""

import contextlib
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from types import SimpleNamespace
from typing import IO, Any

import py7zr

from pdflake.sources.containers.archives import locked
from pdflake.sources.containers.members import Container, Member


def read_7z(file: IO[bytes], passwords: Sequence[str]) -> Container:
    """The names may be encrypted as well as the content, or only the content."""
    try:
        archive = _listed(file, None)
    except py7zr.PasswordRequired:
        archive = None
    if archive and not archive.needs_password():
        return Container(_members(file, [None]), solid_bytes=_size(archive))
    for password in () if archive else passwords:
        with _wrong_password(password):
            return Container(_members(file, [password]), solid_bytes=_size(_listed(file, password)))
    if not (archive and passwords):
        raise locked(passwords)
    return Container(_members(file, passwords), solid_bytes=_size(archive))


def _listed(file: IO[bytes], password: str | None) -> Any:
    file.seek(0)
    return py7zr.SevenZipFile(file, password=password)


def _size(archive: Any) -> int:
    return sum(entry.uncompressed for entry in archive.files)


def _members(file: IO[bytes], passwords: Sequence[str | None]) -> Iterator[Member]:
    """Members are compressed together, so all are unpacked in one pass, into a file that no crash leaves behind."""
    for password in passwords:
        with tempfile.TemporaryFile() as plain:
            entries = None
            with _wrong_password(password):
                entries = _repack(_listed(file, password), plain)
            if entries is not None:
                repacked = zipfile.ZipFile(plain)
                for number, (name, size, is_file) in enumerate(entries):
                    opener = partial(repacked.open, str(number)) if is_file else None
                    yield Member(name, size, opener, is_in_the_way=True)
                return
    raise locked(passwords)


def _repack(archive: Any, target: IO[bytes]) -> list[tuple[str, int, bool]]:
    """Into an uncompressed zip, under numbers. Gives each entry's name, its size, and whether it is a plain file."""
    entries = [
        (entry.filename + "/" * entry.is_directory, entry.uncompressed, not (entry.is_directory or entry.is_symlink))
        for entry in archive.files
    ]
    # py7zr takes names for paths, and refuses the whole archive for one such as ../a.pdf.
    for number, entry in enumerate(archive.files):
        entry.file_properties()["filename"] = str(number)
    with zipfile.ZipFile(target, "w") as repacked, contextlib.ExitStack() as closing:

        def create(name: str) -> IO[bytes]:
            closing.close()
            return closing.enter_context(repacked.open(PurePath(name).name, "w", force_zip64=True))

        archive.extractall(factory=SimpleNamespace(create=create))
    return entries


@contextlib.contextmanager
def _wrong_password(password: str | None) -> Iterator[None]:
    """7z has no check of a password: a wrong one gives noise, and that any error at all."""
    try:
        yield
    except py7zr.UnsupportedCompressionMethodError as error:
        raise NotImplementedError(error.args[-1]) from None
    except Exception as error:
        if password is None or getattr(error, "errno", None):
            raise
