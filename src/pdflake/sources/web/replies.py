"""Saving a server's reply, and refusing one that is not the whole file."""

import gzip
import time
import zlib
from collections.abc import Iterable
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path

import httpx

from pdflake.core.errors import DocumentError, UnreachableError
from pdflake.core.file_types import HEADER_WINDOW, IMAGES, type_of
from pdflake.core.settings.download import DownloadSettings

PASSING_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504})
END_MARKS = {"pdf": b"%%EOF", "zip": b"PK\5\6", "png": b"IEND", "jpeg": b"\xff\xd9"}
END_BYTES = 4096  # in which the mark lies
CHUNK_BYTES = 1 << 20
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
CUT = "the connection was cut"


class PassingError(Exception):
    """A fault that another attempt may not meet. `wait` is the server's Retry-After, in seconds."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def refusal(status: int, retry_after: str = "", by: str = "") -> Exception:
    cause = f"{by}HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in PASSING_STATUSES:
        return PassingError(cause, _seconds(retry_after))
    return UnreachableError(f"the download failed: {cause}")


def save(response: httpx.Response, name: str, draft: Path, settings: DownloadSettings) -> None:
    if response.status_code != httpx.codes.OK:
        raise refusal(response.status_code, response.headers.get("retry-after", ""))
    declared = response.headers.get("content-length", "")
    _check_size(int(declared) if declared.isdecimal() else 0, settings)
    encoding = response.headers.get("content-encoding", "identity").strip().lower()
    if encoding in ("gzip", "x-gzip"):
        _save_gzip(response, draft, settings)
        is_whole = True
    else:
        _write(response.iter_bytes(), draft, settings)
        is_whole = encoding == "identity" and (bool(declared) or "transfer-encoding" in response.headers)
    _check_bytes(draft, is_whole=is_whole, must_be_pdf=name.lower().endswith(".pdf"))


def conditions_for(headers: httpx.Headers) -> dict[str, str]:
    """The headers with which to ask whether the file has changed since this reply."""
    modified, now = (_time(headers.get(name, "")) for name in ("last-modified", "date"))
    conditions = {ask: headers[told] for told, ask in VALIDATORS.items() if told in headers and headers[told].isascii()}
    if modified is None or modified == now:  # a date shows no change within its own second
        conditions.pop("If-Modified-Since", None)
    return conditions


def _save_gzip(response: httpx.Response, draft: Path, settings: DownloadSettings) -> None:
    """httpx would unpack a stream that stops short with no word."""
    packed = draft.with_suffix(".packed")
    try:
        _write(response.iter_raw(), packed, settings)
        with gzip.open(packed) as file:
            _write(iter(partial(file.read, CHUNK_BYTES), b""), draft, settings)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise PassingError("the compressed reply was cut short or damaged") from None
    finally:
        packed.unlink(missing_ok=True)


def _write(chunks: Iterable[bytes], path: Path, settings: DownloadSettings) -> None:
    deadline = time.monotonic() + settings.max_seconds
    with path.open("wb") as file:
        for chunk in chunks:
            _check_size(file.tell() + len(chunk), settings)
            if time.monotonic() > deadline:
                cause = f"it took over {settings.max_seconds:g} s (download.max_seconds)"
                raise UnreachableError(f"the download failed: {cause}")
            file.write(chunk)


def _check_size(size: int, settings: DownloadSettings) -> None:
    if size > settings.max_mb * 2**20:
        raise DocumentError(f"the download failed: the file is above {settings.max_mb:g} MB (download.max_mb)")


def _check_bytes(draft: Path, *, is_whole: bool, must_be_pdf: bool) -> None:
    """An error page must not be cached as the file. Where no length was sent, only the file's end shows a cut."""
    with draft.open("rb") as file:
        head = file.read(HEADER_WINDOW)
        file.seek(max(0, draft.stat().st_size - END_BYTES))
        tail = file.read()
    kind = type_of(head)
    if not kind or (must_be_pdf and kind in IMAGES):  # such as a picture that says "not found"
        sent = "an HTML page" if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else "something else"
        raise UnreachableError(f"the download failed: the server sent {sent if head else 'nothing'}, not a PDF")
    if not is_whole and END_MARKS.get(kind, b"") not in tail:
        raise PassingError(CUT)


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date. One that is neither says nothing."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    until = _time(retry_after)
    return None if until is None else max(0.0, until - time.time())


def _time(header: str) -> float | None:
    try:
        date = parsedate_tz(header)
        return mktime_tz(date) if date else None
    except (ValueError, OverflowError):
        return None
