"""URLs with their credentials and signatures left out, for everything that is stored or shown."""

import hashlib
import re
from urllib.parse import unquote

WEB = re.compile(r"https?://", re.IGNORECASE)
URL = re.compile(r"\b[a-z][a-z0-9+.-]{0,20}://[^\s\"<>]+", re.IGNORECASE)
# People leave / and # unescaped in passwords, so credentials run to the @ unless what follows the colon is a port.
PARTS = re.compile(r"([^:]+://)(?:[^/?#]*@|[^/?#:\[]*:(?!\d*(?:[/?#]|$))[^@]*@)?([^?#]*)(?:\?([^#]*))?")
# Parameters that sign a URL or log in. They change from day to day, and never say which file is meant.
SIGNING = re.compile(
    r"x-(amz|goog|oss|cos)-.*|q-(ak|sign.*|key-time|header-list|url-param-list)|.*(signature|secret|passw(or)?d).*"
    r"|.*(credential|access_?(key|token|id)|api[_-]?key|security-token).*|sig|sign|hmac|pwd|jwt|auth(_key|orization)?"
    r"|expires|policy|key-pair-id"
)
# What else an Azure shared access signature is made of.
AZURE = re.compile(r"s(v|s|rt|p|e|t|pr|r|ip|i|k[a-z]+)")
# Parameters that are a secret on one site and a file's name on another.
DOUBTFUL = re.compile(r".*(token|key|ticket|session(_?id)?|auth)|pass")


def is_web(name: str) -> bool:
    return bool(WEB.match(name))


def public_url(url: str, *, keep_apart: bool = False) -> str:
    """The URL without its secrets or fragment. What may be either a secret or a file's name becomes a hash.

    Where the path names a PDF, a token is taken for a signature and dropped, unless `keep_apart`. So is a `key` that
    comes with other signing parameters.
    """
    if not (parts := _split(url)):
        return url
    place, pairs, is_signed = parts
    kept = []
    for name, pair in pairs:
        if not DOUBTFUL.fullmatch(name) or pair.startswith(f"{name}=~~"):
            kept.append(pair)
        elif keep_apart or not place.lower().endswith(".pdf") or (name.endswith("key") and not is_signed):
            kept.append(f"{name}=~~{hashlib.sha256(pair.encode(errors='replace')).hexdigest()[:16]}")
    return _join(place, kept)


def bare_url(url: str) -> str:
    """The URL without anything that may be a secret, which all spellings of one file's URL have in common."""
    if not (parts := _split(url)):
        return url
    place, pairs, _ = parts
    return _join(place, [pair for name, pair in pairs if not DOUBTFUL.fullmatch(name)])


def _split(url: str) -> tuple[str, list[tuple[str, str]], bool] | None:
    """The part before the query, the name and text of each parameter that does not sign it, and whether any does."""
    if not (parts := PARTS.match(url)):
        return None
    scheme, place, query = parts.groups("")
    pairs = [(unquote(pair.partition("=")[0]).lower(), pair) for pair in query.split("&") if pair]
    is_azure = any(name == "sig" for name, _ in pairs)
    signing = {name for name, _ in pairs if SIGNING.fullmatch(name) or (is_azure and AZURE.fullmatch(name))}
    return scheme.lower() + place, [(name, pair) for name, pair in pairs if name not in signing], bool(signing)


def _join(place: str, pairs: list[str]) -> str:
    return place + ("?" + "&".join(pairs) if pairs else "")


def redact(text: str) -> str:
    """The text with each URL in it made public."""
    if "://" not in text:
        return text
    return URL.sub(lambda url: public_url(url[0]) + "".join(url[0].rpartition("@")[2].partition("#")[1:]), text)


def url_file_name(url: str) -> str:
    """A name for the file at a public URL. It holds no folder, whatever the URL escapes."""
    place, _, query = url.partition("?")
    name = unquote(place.rstrip("/").rpartition("/")[2])
    if query and not name.lower().endswith(".pdf"):
        values = [unquote(pair.partition("=")[2]) for pair in query.split("&")]
        named = [value.rpartition("/")[2] for value in values if value.lower().endswith(".pdf")]
        name = named[0] if named else "-".join([name, *values])
    return re.sub(r"[/\\\x00-\x1f]", "_", name).lstrip(".")[:200] or "document.pdf"
