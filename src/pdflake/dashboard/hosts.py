"""The Host check. Without it a web page could reach the lake by pointing its own name at this machine."""

import ipaddress
from collections.abc import Collection
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

REFUSAL = "the dashboard does not answer to this name; add it with --allow-host, or to dashboard.allowed_hosts"


def is_allowed(header: str, names: Collection[str]) -> bool:
    """An address is always allowed, and so is localhost: nobody else can choose where those lead."""
    try:
        host = (urlsplit(f"//{header}").hostname or "").removesuffix(".")
    except ValueError:
        return False
    return _is_address(host) or any(fnmatchcase(host, name) for name in ("localhost", *names))


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
