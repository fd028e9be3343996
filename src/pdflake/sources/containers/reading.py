"""Archives and e-mails as documents with no pages, whose members are read as attachments are."""

import contextlib
import errno
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import (
    CONTAINER_SUFFIXES,
    CONTAINERS,
    HEADER_WINDOW,
    SUFFIXES,
    checked_type,
    extension,
    not_read,
)
from pdflake.core.settings import Settings
from pdflake.core.settings.limits import LimitSettings
from pdflake.core.types import Document
from pdflake.sources.containers.archives import read_tar, read_zip
from pdflake.sources.containers.members import Container, Member

# Whatever its ratio, an archive may unpack to this many bytes: a few blank, uncompressed scans shrink a thousandfold.
ALWAYS_ALLOWED = 256 << 20

Unpacked = tuple[str, Path | DocumentError]  # a member's name, and where its bytes are or why they are not


class _PastLimitError(DocumentError):
    pass


@dataclass
class _Budget:
    """What one file has unpacked to so far, with all that is nested in it."""

    limits: LimitSettings
    packed: int
    files: int = 0
    unpacked: int = 0

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self.files, self.unpacked, limits = self.files + files, self.unpacked + size, self.limits
        if self.files > limits.archive_files:
            raise _PastLimitError(f"it holds over {limits.archive_files:,} files (limits.archive_files)")
        if self.unpacked > limits.archive_mb << 20:
            raise _PastLimitError(f"it unpacks to over {limits.archive_mb:,} MB (limits.archive_mb)")
        if self.unpacked > max(ALWAYS_ALLOWED, limits.archive_ratio * self.packed):
            raise _PastLimitError(f"it unpacks to over {limits.archive_ratio:,} times its size (limits.archive_ratio)")


def survey(path: Path, doc_id: str, settings: Settings) -> Document:
    """The container's facts and the names of the members to read. One that is past a limit is refused whole."""
    budget = _Budget(settings.limits, path.stat().st_size)
    with path.open("rb") as file, _opened(file, settings) as (kind, container):
        wanted, others = _count(container, budget, settings.limits.attachment_depth, settings)
    document = Document(doc_id, 0, file_type=kind, metadata=container.metadata, attachments=wanted)
    document.findings = container.findings + not_read(others)
    document.passed_over = others
    return document


def unpack(path: Path, folder: Path, settings: Settings) -> list[Unpacked]:
    """Write the members that `survey` named into `folder`, under numbers."""
    found: list[Unpacked] = []
    with path.open("rb") as file, _opened(file, settings) as (_, container):
        for member in filter(_is_wanted, container.members):
            target = folder / str(len(found))
            try:
                with target.open("wb") as copy:
                    _copy(member, copy, settings.limits)
                found.append((member.name, target))
            except DocumentError as error:
                target.unlink()
                found.append((member.name, error))
    return found


@contextlib.contextmanager
def _opened(file: IO[bytes], settings: Settings) -> Iterator[tuple[str, Container]]:
    file.seek(0)
    kind = checked_type(file.read(HEADER_WINDOW))
    file.seek(0)
    with _explained("the e-mail" if kind in ("eml", "msg") else "the archive"):
        if kind == "zip":
            yield kind, read_zip(file, settings.passwords())
        elif kind in ("tar", "tar.gz"):
            yield kind, read_tar(file, is_packed=kind == "tar.gz")
        elif kind in CONTAINERS:
            from pdflake.sources.containers.mail import read_eml, read_msg

            yield kind, read_eml(file) if kind == "eml" else read_msg(file)
        else:
            raise DocumentError("the file is no archive or e-mail")


@contextlib.contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (DocumentError, MemoryError):
        raise
    except NotImplementedError as error:
        raise DocumentError(f"{what} is packed in a way that is not read; unpack it first: {error}") from None
    except Exception as error:  # the readers share no error type
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ESTALE):
            raise DocumentError(f"{what} cannot be unpacked: {error.strerror}", needs="retry") from None
        raise DocumentError(f"{what} is damaged or cut short: {error}") from None


def _count(container: Container, budget: _Budget, depth: int, settings: Settings) -> tuple[list[str], list[str]]:
    """The names of the members that are read, and of those that are not."""
    wanted, others = [], []
    for member in container.members:
        budget.spend(files=1, size=member.size * member.is_in_the_way)
        if _is_wanted(member):
            wanted.append(member.name)
            if member.size <= settings.limits.file_mb << 20:
                budget.spend(size=member.size * (not member.is_in_the_way))
                if depth > 1 and extension(member.name) in CONTAINER_SUFFIXES:
                    _count_inside(member, budget, depth - 1, settings)
        elif not member.name.endswith("/"):
            others.append(member.name)
    return wanted, others


def _count_inside(member: Member, budget: _Budget, depth: int, settings: Settings) -> None:
    try:
        with tempfile.TemporaryFile() as file:
            _copy(member, file, settings.limits)
            with _opened(file, settings) as (_, inner):
                _count(inner, budget, depth, settings)
    except _PastLimitError:
        raise
    except DocumentError:
        pass  # it fails by itself when its turn comes


def _is_wanted(member: Member) -> bool:
    """By its name, or because it is a PDF under any other."""
    if not member.open:
        return False
    if extension(member.name) in SUFFIXES:
        return True
    with contextlib.suppress(DocumentError), _explained("it"):
        return not member.is_encrypted and member.open().read(5) == b"%PDF-"
    return False


def _copy(member: Member, target: IO[bytes], limits: LimitSettings) -> None:
    if member.size > limits.file_mb << 20:
        raise DocumentError(f"the file is larger than {limits.file_mb} MB (limits.file_mb)")
    assert member.open
    with _explained("the file"), member.open() as source:
        checked_type(head := source.read(HEADER_WINDOW))
        target.write(head)
        shutil.copyfileobj(source, target)
