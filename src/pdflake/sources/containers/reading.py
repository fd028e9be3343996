"""Archives and e-mails as documents with no pages, whose members are read as attachments are."""

import contextlib
import errno
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import (
    HEADER_WINDOW,
    IMAGE_SUFFIXES,
    PDF_SUFFIXES,
    checked_type,
    extension,
    not_read,
    unwrapped_name,
)
from pdflake.core.settings import Settings
from pdflake.core.settings.limits import LimitSettings
from pdflake.core.types import Document
from pdflake.sources.containers.archives import read_compressed, read_tar, read_zip
from pdflake.sources.containers.budget import Budget, PastLimitError
from pdflake.sources.containers.members import Container, Member
from pdflake.sources.containers.roles import Role, role_of

Unpacked = tuple[str, Path | DocumentError]  # a member's name, and where its bytes are or why they are not


def survey(path: Path, doc_id: str, settings: Settings) -> Document:
    """The container's facts and the names of the members to read. One that is past a limit is refused whole."""
    budget = Budget(settings.limits, path.stat().st_size)
    with path.open("rb") as file, _opened(file, budget, settings) as (kind, container):
        roles = _count(container, budget, settings.limits.attachment_depth, settings)
    wanted = [name for name, role in roles if role is Role.READ]
    document = Document(doc_id, 0, file_type=kind, metadata=container.metadata, attachments=wanted)
    document.passed_over = [name for name, role in roles if role is not Role.READ and not name.endswith("/")]
    unopened = {name for name, role in roles if role is Role.UNOPENED}
    document.findings = container.findings + not_read(document.passed_over, unopened)
    return document


def unpack(path: Path, folder: Path, settings: Settings) -> list[Unpacked]:
    """Write the members that `survey` named into `folder`, under numbers."""
    found: list[Unpacked] = []
    budget = Budget(settings.limits, path.stat().st_size)
    with path.open("rb") as file, _opened(file, budget, settings) as (_, container):
        for member in (member for member, role in _members(container, budget, settings) if role is Role.READ):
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
def _opened(file: IO[bytes], budget: Budget, settings: Settings) -> Iterator[tuple[str, Container]]:
    file.seek(0)
    kind = checked_type(file.read(HEADER_WINDOW))
    file.seek(0)
    with _explained("the e-mail" if kind in ("eml", "msg", "tnef", "p7m") else "the archive"):
        if kind in ("gz", "bz2", "xz"):
            yield read_compressed(file, kind, budget.most_bytes)
        else:
            yield kind, _read(file, kind, settings)


def _read(file: IO[bytes], kind: str, settings: Settings) -> Container:
    """Each library is imported when a file needs it, since most workers never meet one."""
    match kind:
        case "zip":
            return read_zip(file, settings.passwords())
        case "tar":
            return read_tar(file)
        case "7z":
            from pdflake.sources.containers.sevenzip import read_7z

            return read_7z(file, settings.passwords())
        case "eml":
            from pdflake.sources.containers.mail import read_eml

            return read_eml(file)
        case "msg" | "tnef":
            from pdflake.sources.containers.outlook import read_msg, read_tnef

            return read_msg(file) if kind == "msg" else read_tnef(file)
        case "p7m":
            from pdflake.sources.containers.smime import read_p7m

            return read_p7m(file)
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


def _members(container: Container, budget: Budget, settings: Settings) -> Iterator[tuple[Member, Role]]:
    """Each is charged to the budget before it is unpacked. An envelope gives way to what it holds."""
    replace(budget).spend(size=container.solid_bytes)
    for member in container.members:
        budget.spend(files=1, size=member.size * member.is_in_the_way)
        role = Role.OTHER
        with contextlib.suppress(DocumentError), _explained("it"):
            role = role_of(member)
        if role in (Role.READ, Role.ENVELOPE) and member.size <= settings.limits.file_mb << 20:
            budget.spend(size=member.size * (not member.is_in_the_way))
        if role is Role.ENVELOPE:
            yield from _enclosed(member, container, budget, settings)
        else:
            yield member, role


def _enclosed(envelope: Member, outer: Container, budget: Budget, settings: Settings) -> list[tuple[Member, Role]]:
    try:
        with _inside(envelope, budget, settings) as inner:
            name = unwrapped_name(envelope.name)
            inner.members = [replace(member, name=member.name or name) for member in inner.members]
            found = list(_members(inner, budget, settings))
    except DocumentError as error:
        if isinstance(error, PastLimitError) or error.needs == "retry":
            raise
        return [(envelope, Role.UNOPENED)]
    outer.findings += inner.findings
    return found or [(envelope, Role.OTHER)]


def _count(container: Container, budget: Budget, depth: int, settings: Settings) -> list[tuple[str, Role]]:
    """Each member's name and role. What is nested in it is charged too."""
    roles = []
    for member, role in _members(container, budget, settings):
        roles.append((member.name, role))
        if role is Role.READ and depth > 1 and extension(member.name) not in PDF_SUFFIXES | IMAGE_SUFFIXES:
            _count_inside(member, budget, depth - 1, settings)
    return roles


def _count_inside(member: Member, budget: Budget, depth: int, settings: Settings) -> None:
    try:
        with _inside(member, budget, settings) as inner:
            _count(inner, budget, depth, settings)
    except PastLimitError:
        raise
    except DocumentError:
        pass  # it is a PDF, or fails by itself when its turn comes


@contextlib.contextmanager
def _inside(member: Member, budget: Budget, settings: Settings) -> Iterator[Container]:
    with tempfile.TemporaryFile() as file:
        _copy(member, file, settings.limits)
        with _opened(file, budget, settings) as (_, inner):
            yield inner


def _copy(member: Member, target: IO[bytes], limits: LimitSettings) -> None:
    if member.size > limits.file_mb << 20:
        raise DocumentError(f"the file is larger than {limits.file_mb} MB (limits.file_mb)")
    with _explained("the file"):
        checked_type(member.head)
        member.copy_to(target)
