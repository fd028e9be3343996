"""What becomes of each member of an archive or e-mail."""

from enum import Enum, auto

from pdflake.core.file_types import (
    NO_EXTENSION,
    SUFFIXES,
    UNOPENED_SIGNATURE,
    UNOPENED_SUFFIXES,
    extension,
    type_of,
    unwrapped_name,
)
from pdflake.sources.containers.members import Member

# Under these a file's first bytes decide. Under others they would take Word files for zips, and notes for e-mails.
MEANINGLESS_SUFFIXES = frozenset({NO_EXTENSION, ".bin", ".dat", ".tmp"})


class Role(Enum):
    READ = auto()  # as a document of its own
    ENVELOPE = auto()  # a winmail.dat or a signature's wrapping, whose members count as the container's own
    UNOPENED = auto()  # it may hold documents that cannot be had, so a person should look
    OTHER = auto()


def role_of(member: Member) -> Role:
    if not member.open:
        return Role.UNOPENED if member.is_unopened else Role.OTHER
    suffix = extension(member.name)
    is_signed = suffix.endswith(".p7m")
    if not member.name or (suffix in SUFFIXES and not is_signed):
        return Role.READ
    head = b"" if member.is_encrypted else member.head
    kind = type_of(head)
    if kind in ("tnef", "p7m") or (is_signed and kind == "eml"):  # Outlook keeps a signed mail's parts as smime.p7m
        return Role.ENVELOPE
    is_named = extension(unwrapped_name(member.name)) in SUFFIXES | MEANINGLESS_SUFFIXES
    if head.startswith(b"%PDF-") or kind in ("7z", "tar") or (is_named and kind not in (None, "pdf")):
        return Role.READ
    is_unopened = is_signed or suffix in UNOPENED_SUFFIXES or UNOPENED_SIGNATURE.match(head)
    return Role.UNOPENED if is_unopened else Role.OTHER
