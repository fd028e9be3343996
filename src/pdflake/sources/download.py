"""Fetching a URL into the cache, gently, and saying plainly why one cannot be fetched."""

import hashlib
import json
import logging
import threading
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from pathlib import Path

import httpx

from pdflake.errors import DocumentError
from pdflake.settings.download import DownloadSettings
from pdflake.sources.source import Source
from pdflake.sources.urls import redact

PASSING_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504})
# A PDF's header and its end mark lie within this many bytes of its two ends.
EDGE_BYTES = 4096
# A host that failed this many files in a row is down, so its other files get one attempt each.
DOWN_AFTER = 10
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class _PassingError(Exception):
    """A fault that another attempt may not meet. `wait` is the server's Retry-After, in seconds."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


@dataclass
class _Host:
    slots: threading.Semaphore
    quiet_until: float = 0.0  # on the monotonic clock; one Retry-After holds back every download from the host
    failures: int = 0


_hosts: dict[tuple[bytes, int], _Host] = {}
_starting = threading.Lock()


def download(source: Source, folder: Path, settings: DownloadSettings) -> Path:
    """The cached copy, fetched if need be. A copy that cannot be checked against the server is still used."""
    path = folder / f"{hashlib.sha256(source.key.encode()).hexdigest()[:32]}.pdf"
    cached, notes = path.exists(), path.with_suffix(".json")
    conditions: dict[str, str] = {}
    if cached and settings.refresh != "always":
        conditions = json.loads(notes.read_bytes() or "{}") if notes.exists() else {}
        if settings.refresh == "never" or not conditions:
            return path
    folder.mkdir(parents=True, exist_ok=True)
    try:
        _with_retries(httpx.URL(source.private_url or source.uri), path, conditions, settings)
    except (httpx.InvalidURL, UnicodeError):
        raise DocumentError("the URL is not valid") from None
    except DocumentError:
        if not cached:
            raise
    return path


def _with_retries(url: httpx.URL, path: Path, conditions: dict[str, str], settings: DownloadSettings) -> None:
    host = _hosts.setdefault((url.netloc, settings.per_host), _Host(threading.Semaphore(settings.per_host)))
    with host.slots:
        retries = 0 if host.failures >= DOWN_AFTER else settings.retries
        for attempt in range(retries + 1):
            while (wait := host.quiet_until - time.monotonic()) > 0:
                if wait > settings.max_wait:
                    message = f"the server asked for a wait of {wait:.0f} s, which is above download.max_wait"
                    raise DocumentError(f"the download failed: {message}", "retry")
                time.sleep(wait)
            try:
                _attempt(url, path, conditions, settings)
            except _PassingError as error:
                cause = str(error)
                if error.wait is not None:
                    host.quiet_until = max(host.quiet_until, time.monotonic() + error.wait)
                elif attempt < retries:
                    time.sleep(min(settings.backoff * 2**attempt, settings.max_wait))
            else:
                host.failures = 0
                return
        host.failures += 1
    raise DocumentError(f"the download failed: {cause}", "retry")


def _attempt(url: httpx.URL, path: Path, conditions: dict[str, str], settings: DownloadSettings) -> None:
    draft = path.with_suffix(".part")
    with _starting:
        client = _client()
    try:
        with client.stream("GET", url, headers=conditions, timeout=settings.timeout) as response:
            if conditions and response.status_code == httpx.codes.NOT_MODIFIED:
                return
            status = f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
            if response.status_code in PASSING_STATUSES:
                raise _PassingError(status, _retry_after(response.headers.get("retry-after", "")))
            if response.status_code != httpx.codes.OK:
                raise DocumentError(f"the download failed: {status}")
            _save(response, draft, settings)
        _check_bytes(draft, framed=any(name in response.headers for name in ("content-length", "transfer-encoding")))
        draft.replace(path)
        headers = response.headers
        kept = {ask: headers[told] for told, ask in VALIDATORS.items() if told in headers and headers[told].isascii()}
        path.with_suffix(".json").write_text(json.dumps(kept), encoding="utf-8")
    except httpx.TimeoutException:
        raise _PassingError(f"the server was silent for {settings.timeout:g} s (download.timeout)") from None
    except httpx.ConnectError as error:
        raise _PassingError(f"no connection could be made: {redact(str(error))}") from None
    except (httpx.NetworkError, httpx.RemoteProtocolError):
        raise _PassingError("the connection was cut") from None
    except httpx.HTTPError as error:
        raise DocumentError(f"the download failed: {redact(str(error))}") from None
    finally:
        draft.unlink(missing_ok=True)


def _save(response: httpx.Response, draft: Path, settings: DownloadSettings) -> None:
    limit, deadline = settings.max_mb * 2**20, time.monotonic() + settings.max_seconds
    too_large = DocumentError(f"the download failed: the file is above {settings.max_mb:g} MB (download.max_mb)")
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    with draft.open("wb") as file:
        for chunk in response.iter_bytes():
            if file.tell() + len(chunk) > limit:
                raise too_large
            if time.monotonic() > deadline:
                raise DocumentError(
                    f"the download failed: it took over {settings.max_seconds:g} s (download.max_seconds)", "retry"
                )
            file.write(chunk)


def _check_bytes(draft: Path, *, framed: bool) -> None:
    """An error page must not be cached as the file. Where no length was sent, only the PDF's end shows a cut."""
    with draft.open("rb") as file:
        head = file.read(EDGE_BYTES)
        file.seek(max(0, draft.stat().st_size - EDGE_BYTES))
        tail = file.read()
    if b"%PDF-" not in head:
        sent = "an HTML page" if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else "something else"
        raise DocumentError(f"the download failed: the server sent {sent if head else 'nothing'}, not a PDF")
    if not framed and b"%%EOF" not in tail:
        raise _PassingError("the connection was cut")


def _retry_after(header: str) -> float | None:
    """The header holds either seconds or a date."""
    if header.strip().isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(0.0, mktime_tz(date) - time.time()) if date else None


@cache
def _client() -> httpx.Client:
    logging.getLogger("httpx").addFilter(_without_secrets)
    return httpx.Client(follow_redirects=True, headers={"User-Agent": "pdflake", "Accept": "application/pdf, */*"})


def _without_secrets(record: logging.LogRecord) -> bool:
    """httpx logs each URL that it requests."""
    record.msg, record.args = redact(record.getMessage()), ()
    return True
