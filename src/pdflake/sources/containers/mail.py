"""The attachments of an e-mail that is saved as .eml, with its sender, date and subject."""

import base64
import codecs
import contextlib
import mimetypes
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email import errors, message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import IO, Any
from urllib.parse import unquote

from pdflake.core.errors import DocumentError
from pdflake.core.types import Finding
from pdflake.sources.containers.members import Container, Member

TRANSFER_ENCODING = "content-transfer-encoding"
MAIL_HEADERS = {"from", "to", "subject", "received", "return-path", "delivered-to", "message-id", "content-type"}
# Mail programs write GBK and call it GB2312, which lacks many characters of names.
MISLABELLED = re.compile(r"(?i)(?:(?<==\?)|(?<=\*=))gb2312(?=[?'])")
# What headers are written in by programs that do not encode them, if the body does not say.
RAW_ENCODINGS = ("gb18030", "cp1251", "koi8-r", "cp1252")
NO_CLUE = ("utf", "iso-8859-1", "latin")  # as the body's charset: defaults, and the last two fit any bytes
# Files that are written into the text of the body.
UUENCODED = re.compile(rb"^begin [0-7]{3,4} +([^\r\n]+)\r?\n(?:[ -`]*\r?\n)*+(end)?", re.MULTILINE)
PASTED_PICTURE = re.compile(rb"data:image/(png|jpeg|tiff);base64,([A-Za-z0-9+/\s]+)")
NOT_DECODED = re.compile(rb"^(-----BEGIN PGP MESSAGE|begin-base64 |=ybegin |\(This file must be converted with)", re.M)


def read_eml(file: IO[bytes]) -> Container:
    """Parsed with the old policy, which is the one that takes malformed headers."""
    message = message_from_bytes(file.read().removeprefix(codecs.BOM_UTF8).lstrip(), policy=policy.compat32)
    headers = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    if MAIL_HEADERS.isdisjoint(headers):
        raise DocumentError("the file is not a PDF")
    parts, sent = list(_leaves(message)), None
    encoding = _raw_encoding(message, parts)
    with contextlib.suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(headers.get("date", ""))
    sender, subject = (_unfolded(headers.get(name, ""), encoding) for name in ("from", "subject"))
    container = Container(_members(parts, encoding), mail_metadata(sender, sent, _decoded(subject)))
    if any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        cause = "the e-mail's end is missing, so attachments may be missing"
        container.findings.append(Finding("damaged_part", "warning", cause))
    return container


def mail_metadata(sender: str, sent: datetime | None, subject: str) -> dict[str, str]:
    when = sent.replace(tzinfo=sent.tzinfo or UTC).isoformat() if sent else ""
    found = {"sender": _decoded(sender), "sent_at": when, "subject": subject}
    return {name: text for name, value in found.items() if (text := value.strip("\0 "))}


def _leaves(part: Any) -> Iterator[Message]:
    """A forwarded e-mail is one attachment."""
    if part.is_multipart() and part.get_content_maintype() == "multipart":
        for inner in part.get_payload():
            yield from _leaves(inner)
    else:
        # Mail programs pass over spaces, quotes and comments here, and the library leaves such a part encoded.
        if word := re.search(r"[\w-]+", str(part.get(TRANSFER_ENCODING, ""))):
            part.replace_header(TRANSFER_ENCODING, word[0].lower())
        yield part


def _members(parts: list[Message], encoding: str) -> Iterator[Member]:
    html = b"".join(_content(part) for part in parts if part.get_content_type() == "text/html")
    shown = {unquote(cid.decode("latin-1")) for cid in re.findall(rb"""cid:([^"'\s>)]+)""", html)}
    for part in parts:
        name, content = _file_name(part, encoding), _content(part)
        if name or part.get_content_maintype() != "text" or content.startswith(b"%PDF-"):
            yield _attachment(part, name or "attachment", content, shown)
        else:
            yield from _in_text(content, encoding)


def _attachment(part: Message, name: str, content: bytes, shown: set[str]) -> Member:
    kind = part.get_content_type()
    suffix = ".eml" if kind == "message/rfc822" else mimetypes.guess_extension(kind) or ""
    if "." not in name or (suffix == ".eml" and not name.lower().endswith(suffix)):
        name += suffix
    # One piece of a mail that was sent in several, or parts whose boundary is not found.
    if kind == "message/partial" or part.get_content_maintype() == "multipart":
        return Member(f"{name} ({kind})", 0, None, is_unopened=True)
    is_shown = kind.startswith("image/") and str(part.get("content-id", "")).strip(" <>") in shown
    return Member.of(name, content, is_shown=is_shown)


def _in_text(text: bytes, encoding: str) -> Iterator[Member]:
    for block in UUENCODED.finditer(text):
        part = message_from_bytes(f"{TRANSFER_ENCODING}: uuencode\n\n".encode() + block[0])
        name, content = block[1].strip().decode(encoding, "replace"), _content(part)
        is_whole = block[2] and content != block[0]  # the library hands back what it cannot decode
        yield Member.of(name, content) if is_whole else Member(name, 0, None, is_unopened=True)
    for kind, data in PASTED_PICTURE.findall(text):
        with contextlib.suppress(ValueError):
            yield Member.of(f"picture.{kind.decode()}", base64.b64decode(data + b"=="), is_shown=True)
    if NOT_DECODED.search(text):
        yield Member("the encoded or encrypted text of its body", 0, None, is_unopened=True)


def _content(part: Any) -> bytes:
    if not part.is_multipart():
        return part.get_payload(decode=True) or b""
    inner = part.get_payload(0)
    # The standard forbids encoding a forwarded e-mail, and some programs do.
    if part.get(TRANSFER_ENCODING) == "base64" and not inner.keys():
        inner[TRANSFER_ENCODING] = "base64"
        return inner.get_payload(decode=True)
    return inner.as_bytes(policy=policy.compat32.clone(max_line_length=None, mangle_from_=False))


def _raw_encoding(message: Message, parts: list[Message]) -> str:
    """Of the headers that hold bare bytes. A few words fit many encodings, so those that the body names come first."""
    values = (value for part in (message, *parts) for _, value in part.raw_items() if not value.isascii())
    raw = "\n".join(values).encode(errors="surrogateescape")
    charsets = (part.get_content_charset("") for part in parts)
    named = ("gb18030" if charset == "gb2312" else charset for charset in charsets if not charset.startswith(NO_CLUE))
    for encoding in ("utf-8", *named):
        with contextlib.suppress(ValueError, LookupError):
            raw.decode(encoding)
            return encoding
    import chardet

    return chardet.detect(raw, include_encodings=RAW_ENCODINGS, no_match_encoding="gb18030")["encoding"] or "gb18030"


def _file_name(part: Message, encoding: str) -> str:
    """compat32 replaces the bare bytes of a header, so they are decoded first."""
    headers = Message()
    for name, value in part.raw_items():
        if name.lower() in ("content-disposition", "content-type"):
            headers[name] = MISLABELLED.sub("gb18030", _unfolded(value, encoding))
    return _decoded(headers.get_filename(""))


def _decoded(header: str) -> str:
    return str(policy.default.header_factory("subject", MISLABELLED.sub("gb18030", re.sub(r"[\r\n]", "", header))))


def _unfolded(header: str, encoding: str) -> str:
    return re.sub(r"[\r\n]", "", header).encode(errors="surrogateescape").decode(encoding, "replace")
