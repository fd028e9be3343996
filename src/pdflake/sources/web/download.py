"""Fetching a URL into the cache, gently, and saying plainly why one cannot be fetched."""

import contextlib
import hashlib
import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import httpx
from socksio import SOCKSError

from pdflake.core.errors import DocumentError, UnreachableError
from pdflake.core.settings.download import DownloadSettings
from pdflake.sources.source import Source
from pdflake.sources.web.proxies import ProxyRouter
from pdflake.sources.web.replies import CUT, PassingError, conditions_for, refusal, save
from pdflake.sources.web.urls import redact

# A host that failed this many files in a row is down, so its other files get one attempt each.
DOWN_AFTER = 10
# Seconds past `max_wait` that a Retry-After is heeded, so that an absurd one does not last into the next night.
LONGEST_QUIET = 3600
HEADERS = {"User-Agent": "pdflake", "Accept": "application/pdf, */*", "Accept-Encoding": "gzip"}

log = logging.getLogger(__name__)


@dataclass
class _Host:
    slots: threading.Semaphore
    quiet_until: float = 0.0  # on the monotonic clock; one Retry-After holds back every download from the host
    failures: int = 0


_hosts: dict[tuple[bytes, int], _Host] = {}


def download(source: Source, folder: Path, settings: DownloadSettings, *, again: bool = False) -> Path:
    """The cached copy, fetched if need be. With `again`, the server is not asked whether the file has changed."""
    path = folder / f"{_cache_name(source.key)}.pdf"
    is_cached = path.exists()
    if is_cached and settings.refresh == "never":
        return path
    folder.mkdir(parents=True, exist_ok=True)
    attempt = _refresh if is_cached and not again and settings.refresh == "changed" else _get
    try:
        url = httpx.URL(source.private_url or source.uri)
        _with_retries(partial(attempt, url, path, settings), url, settings)
    except (httpx.InvalidURL, UnicodeError):
        raise DocumentError("the URL is not valid") from None
    except UnreachableError as error:
        error.cached = path if is_cached else None
        raise
    return path


def drop_cached(key: str, folder: Path) -> None:
    """The source's copy, with its validators and whatever an unfinished download left."""
    for path in folder.glob(f"{_cache_name(key)}.*"):
        path.unlink(missing_ok=True)


def _cache_name(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _with_retries(attempt: Callable[[], None], url: httpx.URL, settings: DownloadSettings) -> None:
    host = _hosts.setdefault((url.netloc, settings.per_host), _Host(threading.Semaphore(settings.per_host)))
    longest = settings.max_wait + LONGEST_QUIET
    with host.slots:
        retries = 0 if host.failures >= DOWN_AFTER else settings.retries
        for number in range(retries + 1):
            _wait_for(host, settings)
            try:
                with _explained(settings):
                    attempt()
            except PassingError as error:
                cause = str(error)
                log.debug("%s: attempt %d failed: %s", redact(str(url)), number + 1, cause)
                if error.wait is not None:
                    host.quiet_until = max(host.quiet_until, time.monotonic() + min(error.wait, longest))
                elif number < retries:
                    time.sleep(min(settings.backoff * 2**number, settings.max_wait))
            else:
                host.failures = 0
                return
        host.failures += 1
    raise UnreachableError(f"the download failed: {cause}")


def _wait_for(host: _Host, settings: DownloadSettings) -> None:
    while (wait := host.quiet_until - time.monotonic()) > 0:
        if wait > settings.max_wait:
            cause = f"the server asked for a wait of {wait:.0f} s or more, which is above download.max_wait"
            raise UnreachableError(f"the download failed: {cause}")
        time.sleep(wait)


def _refresh(url: httpx.URL, path: Path, settings: DownloadSettings) -> None:
    """Fetch a cached file again, unless the server says that it has not changed. Its size would not show that."""
    try:
        conditions = json.loads(path.with_suffix(".json").read_bytes())
    except (OSError, ValueError):
        conditions = {}
    _get(url, path, settings, conditions)


def _get(url: httpx.URL, path: Path, settings: DownloadSettings, conditions: dict[str, str] | None = None) -> None:
    draft = path.with_suffix(".part")
    try:
        with _client().stream("GET", url, headers=conditions, timeout=settings.timeout) as response:
            if conditions and response.status_code == httpx.codes.NOT_MODIFIED:
                return
            save(response, url.path, draft, settings)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    path.with_suffix(".json").write_text(json.dumps(conditions_for(response.headers)), encoding="utf-8")


@contextlib.contextmanager
def _explained(settings: DownloadSettings) -> Iterator[None]:
    """Sort httpx's errors into those worth another attempt and the rest."""
    try:
        yield
    except httpx.TimeoutException:
        raise PassingError(f"the server was silent for {settings.timeout:g} s (download.timeout)") from None
    except httpx.ConnectError as error:
        raise PassingError(f"no connection could be made: {redact(str(error))}") from None
    except (httpx.NetworkError, httpx.RemoteProtocolError):
        raise PassingError(CUT) from None
    except (httpx.ProxyError, SOCKSError) as error:
        # An HTTP proxy's status is given only in the message.
        if (status := str(error)[:3]).isdecimal():
            raise refusal(int(status), by="the proxy answered ") from None
        raise PassingError(f"the proxy failed: {error}") from None
    except httpx.HTTPError as error:
        raise UnreachableError(f"the download failed: {redact(str(error))}") from None


@cache
def _client() -> httpx.Client:
    logging.getLogger("httpx").addFilter(_without_secrets)
    return httpx.Client(transport=ProxyRouter(), follow_redirects=True, headers=HEADERS)


def _without_secrets(record: logging.LogRecord) -> bool:
    """httpx logs each URL that it requests."""
    record.msg, record.args = redact(record.getMessage()), ()
    return True
