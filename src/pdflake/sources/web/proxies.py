"""Sending each request through the proxy that the environment names for it.

httpx reads the same variables, but one entry that it cannot parse, such as an IPv6 range, stops every request.
"""

import ipaddress
import re
import threading
from functools import cache
from urllib.request import getproxies

import httpx

from pdflake.core.errors import UnreachableError

_starting = threading.Lock()


class ProxyRouter(httpx.BaseTransport):
    def handle_request(self, request: httpx.Request) -> httpx.Response:
        with _starting:
            transport = _transport(proxy_for(request.url))
        return transport.handle_request(request)


def proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or any(_exempts(entry, url) for entry in re.findall(r"[^,\s]+", proxies.get("no", "").lower())):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _exempts(entry: str, url: httpx.URL) -> bool:
    """An entry of NO_PROXY is `*`, a domain with its subdomains, an address or a range, and may end in a port."""
    entry = entry.removeprefix(f"{url.scheme}://").removeprefix("all://")
    if with_port := re.fullmatch(r"(\[.*\]|[^:]*):(\d+)", entry):
        entry, port = with_port.groups()
        if int(port) != (url.port or (443 if url.scheme == "https" else 80)):
            return False
    try:
        return ipaddress.ip_address(url.host) in ipaddress.ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
    except ValueError:
        return entry == "*" or f".{url.host}".endswith("." + entry.lstrip("*."))


@cache
def _transport(proxy: str | None) -> httpx.HTTPTransport:
    try:
        return httpx.HTTPTransport(proxy=proxy)
    except (ValueError, httpx.InvalidURL):
        # The proxy's URL is not repeated, since it may hold a password.
        cause = "HTTP_PROXY, HTTPS_PROXY or ALL_PROXY should be an http://, https://, socks5:// or socks5h:// URL"
    except OSError as error:
        cause = f"the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error.strerror}"
    raise UnreachableError(f"the download failed: {cause}")
