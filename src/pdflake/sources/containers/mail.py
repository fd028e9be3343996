"""The attachments of an e-mail, saved as .eml or as Outlook's .msg, with its sender, date and subject."""

import codecs
import contextlib
import io
import mimetypes
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email import errors, message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial
from typing import IO, Any
from urllib.parse import unquote

from olefile import OleFileIO
from oxmsg import Message as Outlook
from oxmsg.attachment import Attachment
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError
from oxmsg.storage import Storage

from pdflake.core.errors import DocumentError
from pdflake.core.types import Finding
from pdflake.sources.containers.members import Container, Member

# A picture in the body that is smaller than this is a logo or a signature, not a pasted scan.
LOGO_BYTES = 100_000
# Mail programs write GBK and call it GB2312, which lacks many characters of names.
MISLABELLED = re.compile(r"(?i)(?<==\?)gb2312(?=\?)")
# An Outlook attachment's properties: its 8.3 name, and flags of which one says that the body shows it.
SHORT_NAME, ATTACH_FLAGS, SHOWN_IN_BODY = 0x3704, 0x3714, 0x4
SENDER_NAME, SENDER_SMTP_ADDRESS, DELIVERY_TIME = 0x0C1A, 0x5D01, 0x0E06
# What oxmsg raises for text that it cannot decode, which must not cost the attachments.
UNDECODABLE = (UnicodeError, LookupError, OverflowError, UnrecognizedCodePageError, UnsupportedEncodingError)


def read_eml(file: IO[bytes]) -> Container:
    """Parsed with the old policy, which is the one that takes malformed headers."""
    message = message_from_bytes(file.read().removeprefix(codecs.BOM_UTF8).lstrip(), policy=policy.compat32)
    parts = list(_leaves(message))
    html = b"".join(_content(part) for part in parts if part.get_content_type() == "text/html")
    shown = {unquote(cid.decode("latin-1")) for cid in re.findall(rb"""cid:([^"'\s>)]+)""", html)}
    members = (_attachment(part, shown) for part in parts if _file_name(part) or part.get_content_maintype() != "text")
    headers = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    sent = None
    with contextlib.suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(headers.get("date", ""))
    container = Container(members, _metadata(headers.get("from"), sent, _decoded(headers.get("subject", ""))))
    if any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        cause = "the e-mail's end is missing, so attachments may be missing"
        container.findings.append(Finding("damaged_part", "warning", cause))
    return container


def read_msg(file: IO[bytes]) -> Container:
    with OleFileIO(file) as ole:
        if not ole.exists("__properties_version1.0"):
            raise DocumentError("the file is an Office document, not a PDF")
        root = Storage.from_ole(ole)
    container = Container(_outlook_attachments(root))
    try:
        container.metadata = _outlook_metadata(Outlook(root))
    except UNDECODABLE:
        container.findings.append(Finding("damaged_part", "warning", "the sender and subject cannot be decoded"))
    return container


def _outlook_metadata(message: Any) -> dict[str, str]:
    sender, properties = message.sender, message.properties
    # Inside a company, Exchange gives a directory entry in place of the address.
    if "</o=" in (sender or "").lower() and (address := properties.str_prop_value(SENDER_SMTP_ADDRESS)):
        sender = f"{properties.str_prop_value(SENDER_NAME) or ''} <{address}>"
    return _metadata(sender, message.sent_date or properties.date_prop_value(DELIVERY_TIME), message.subject)


def _metadata(sender: str | None, sent: datetime | None, subject: str) -> dict[str, str]:
    when = sent.replace(tzinfo=sent.tzinfo or UTC).isoformat() if sent else ""
    found = {"sender": _decoded(sender or ""), "sent_at": when, "subject": subject}
    return {name: text for name, value in found.items() if (text := value.strip("\0 "))}


def _leaves(part: Any) -> Iterator[Message]:
    """A forwarded e-mail is one attachment."""
    if part.is_multipart() and part.get_content_maintype() == "multipart":
        for inner in part.get_payload():
            yield from _leaves(inner)
    else:
        yield part


def _attachment(part: Message, shown: set[str]) -> Member:
    content, kind = _content(part), part.get_content_type()
    suffix = ".eml" if kind == "message/rfc822" else mimetypes.guess_extension(kind) or ""
    name = _file_name(part) or "attachment"
    if "." not in name or (suffix == ".eml" and not name.lower().endswith(suffix)):
        name += suffix
    is_shown = kind.startswith("image/") and str(part.get("content-id", "")).strip(" <>") in shown
    return _member(name, content, is_shown=is_shown)


def _content(part: Any) -> bytes:
    if not part.is_multipart():
        return part.get_payload(decode=True) or b""
    inner = part.get_payload(0)
    # The standard forbids encoding a forwarded e-mail, and some programs do.
    if str(part.get("content-transfer-encoding", "")).strip().lower() == "base64" and not inner.keys():
        inner["content-transfer-encoding"] = "base64"
        return inner.get_payload(decode=True)
    return inner.as_bytes(policy=policy.compat32.clone(max_line_length=None, mangle_from_=False))


def _file_name(part: Message) -> str:
    """compat32 replaces the bytes of a header in raw UTF-8, so they are decoded first."""
    headers = Message()
    for name, value in part.raw_items():
        if name.lower() in ("content-disposition", "content-type"):
            headers[name] = _unfolded(value)
    return _decoded(headers.get_filename(""))


def _decoded(header: str) -> str:
    return str(policy.default.header_factory("subject", MISLABELLED.sub("gb18030", _unfolded(header))))


def _unfolded(header: str) -> str:
    return re.sub(r"[\r\n]", "", header).encode(errors="surrogateescape").decode(errors="replace")


def _outlook_attachments(storage: Any) -> Iterator[Member]:
    """A forwarded message is no file of its own here, so its attachments count as those of the outer one."""
    for inner in storage.iter_attachment_storages():
        attachment = Attachment(inner)
        properties = attachment.properties
        if forwarded := next((each for each in inner.storages if each.name == "__substg1.0_3701000D"), None):
            yield from _outlook_attachments(forwarded)
            continue
        name = "attachment"
        with contextlib.suppress(*UNDECODABLE):
            name = (attachment.file_name or properties.str_prop_value(SHORT_NAME) or name).rstrip("\0")
        is_shown = bool((properties.int_prop_value(ATTACH_FLAGS) or 0) & SHOWN_IN_BODY)
        is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
        yield _member(name, attachment.file_bytes or b"", is_shown=is_shown and is_picture)


def _member(name: str, content: bytes, *, is_shown: bool) -> Member:
    is_logo = is_shown and len(content) < LOGO_BYTES
    return Member(name, len(content), None if is_logo else partial(io.BytesIO, content))
