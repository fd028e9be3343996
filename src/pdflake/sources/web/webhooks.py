"""Posting JSON to a plain webhook.

HTTP libraries answer a 301 or 302 with a GET that has no body, and take that page's 200 for delivery.
"""

import contextlib
import time
from typing import Any

import httpx
from socksio import SOCKSError

from pdflake.core.errors import UnreachableError
from pdflake.sources.web.proxies import ProxyRouter
from pdflake.sources.web.replies import PassingError, refusal

TIMEOUT_SECONDS = 10
LONGEST_WAIT_SECONDS = 60  # of a Retry-After, since the command does not end meanwhile
MOST_REDIRECTS = 5
MOVED = (301, 302, 307, 308)


def post(url: str, payload: dict[str, Any], retries: int, backoff: float) -> str | None:
    """Gives the cause if the message was not taken. That never quotes the URL, which is a secret."""
    for number in range(retries + 1):
        try:
            return _follow(httpx.URL(url), payload)
        except PassingError as error:
            cause, wait = str(error), error.wait
        except (httpx.TransportError, SOCKSError) as error:
            cause, wait = f"no answer ({type(error).__name__})", None
        except (httpx.InvalidURL, UnicodeError):
            return "its URL, or the one that it redirects to, is not valid"
        except UnreachableError as error:
            return str(error).removeprefix("the download failed: ")
        if number < retries:
            time.sleep(min(backoff * 2**number if wait is None else wait, LONGEST_WAIT_SECONDS))
    return cause


def _follow(first: httpx.URL, payload: dict[str, Any]) -> str | None:
    url, status = first, None
    for _ in range(MOST_REDIRECTS + 1):
        reply = _send(url, payload, first)
        if reply.is_success:
            is_login = status == httpx.codes.FOUND and "html" in reply.headers.get("content-type", "")
            return "it redirects to a web page, perhaps to log in" if is_login else None
        status = reply.status_code
        if status not in MOVED or "location" not in reply.headers:
            raise refusal(status, reply.headers.get("retry-after", ""))
        target = url.join(reply.headers["location"])
        if target.scheme not in ("https", url.scheme):
            return f"it redirects from {url.scheme} to {target.scheme}"
        url = target
    return "it redirects in a loop"


def _send(url: httpx.URL, payload: dict[str, Any], first: httpx.URL) -> httpx.Response:
    """Through the transport alone, because a client logs each URL."""
    timeout = httpx.Timeout(TIMEOUT_SECONDS).as_dict()
    request = httpx.Request(
        "POST", url, json=payload, headers={"User-Agent": "pdflake"}, extensions={"timeout": timeout}
    )
    if first.userinfo and (url.host, url.port) == (first.host, first.port):
        request = next(httpx.BasicAuth(first.username, first.password).auth_flow(request))
    with contextlib.closing(ProxyRouter().handle_request(request)) as reply:
        return reply
