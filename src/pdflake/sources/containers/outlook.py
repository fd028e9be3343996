"""The attachments of Outlook's own formats: a saved .msg, and the winmail.dat (TNEF) that it sends."""

import contextlib
import logging
import mimetypes
from collections.abc import Iterator
from typing import IO, Any

from olefile import OleFileIO
from oxmsg import Message as Outlook
from oxmsg.attachment import Attachment
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError
from oxmsg.storage import Storage
from tnefparse import TNEF

from pdflake.core.errors import DocumentError
from pdflake.core.types import Finding
from pdflake.sources.containers.mail import mail_metadata
from pdflake.sources.containers.members import Container, Member

# An attachment's properties: its names, and flags of which one says that the body shows it.
SHORT_NAME, LONG_NAME, ATTACH_FLAGS, SHOWN_IN_BODY = 0x3704, 0x3707, 0x3714, 0x4
SENDER_NAME, SENDER_SMTP_ADDRESS, DELIVERY_TIME = 0x0C1A, 0x5D01, 0x0E06
# What oxmsg raises for text that it cannot decode, which must not cost the attachments.
UNDECODABLE = (UnicodeError, LookupError, OverflowError, UnrecognizedCodePageError, UnsupportedEncodingError)
TNEF_HEADER_BYTES = 6


def read_msg(file: IO[bytes]) -> Container:
    with OleFileIO(file) as ole:
        if not ole.exists("__properties_version1.0"):
            raise DocumentError("the file is an Office document, not a PDF")
        root = Storage.from_ole(ole)
    container = Container(_attachments(root))
    try:
        container.metadata = _metadata(Outlook(root))
    except UNDECODABLE:
        container.findings.append(Finding("damaged_part", "warning", "the sender and subject cannot be decoded"))
    return container


def read_tnef(file: IO[bytes]) -> Container:
    logging.getLogger("tnefparse").setLevel(logging.CRITICAL)
    tnef = TNEF(content := file.read())
    container = Container([_tnef_attachment(attachment, tnef.codepage) for attachment in tnef.attachments])
    # The library reads on past damage, and stops at a cut, with no word. Some servers add a line's end.
    unread = content[TNEF_HEADER_BYTES + sum(each.length for each in tnef.objects) :]
    if unread.strip(b"\r\n\0") or not all(each.good_checksum for each in tnef.objects):
        cause = "winmail.dat is damaged or cut short, so attachments may be missing"
        container.findings.append(Finding("damaged_part", "warning", cause))
    return container


def _metadata(message: Any) -> dict[str, str]:
    sender, properties = message.sender, message.properties
    # Inside a company, Exchange gives a directory entry in place of the address.
    if "</o=" in (sender or "").lower() and (address := properties.str_prop_value(SENDER_SMTP_ADDRESS)):
        sender = f"{properties.str_prop_value(SENDER_NAME) or ''} <{address}>"
    return mail_metadata(sender or "", message.sent_date or properties.date_prop_value(DELIVERY_TIME), message.subject)


def _attachments(storage: Any) -> Iterator[Member]:
    """A forwarded message is no file of its own here, so its attachments count as those of the outer one."""
    for inner in storage.iter_attachment_storages():
        attachment = Attachment(inner)
        properties = attachment.properties
        if forwarded := next((each for each in inner.storages if each.name == "__substg1.0_3701000D"), None):
            yield from _attachments(forwarded)
            continue
        name = "attachment"
        with contextlib.suppress(*UNDECODABLE):
            name = (attachment.file_name or properties.str_prop_value(SHORT_NAME) or name).rstrip("\0")
        yield _member(name, attachment.file_bytes or b"", properties.int_prop_value(ATTACH_FLAGS) or 0)


def _tnef_attachment(attachment: Any, codepage: str | None) -> Member:
    properties = {each.name: each.data for each in attachment.mapi_attrs}
    name = properties.get(LONG_NAME) or attachment._name  # its `name` takes every code page for UTF-8
    if isinstance(name, bytes):
        name = name.decode(codepage or "cp1252", "replace")
    return _member(name.strip("\0") or "attachment", attachment.data, properties.get(ATTACH_FLAGS, 0))


def _member(name: str, content: bytes, flags: int) -> Member:
    is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
    return Member.of(name, content, is_shown=is_picture and bool(flags & SHOWN_IN_BODY))
