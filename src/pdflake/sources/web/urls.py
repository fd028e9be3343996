"""URLs with their credentials and signatures left out, for everything that is stored or shown."""

import hashlib
import re
from urllib.parse import unquote

WEB = re.compile(r"https?://", re.IGNORECASE)
URL = re.compile(r"\b[a-z][a-z0-9+.-]{0,20}://[^\s\"<>]+", re.IGNORECASE)
# People leave / and # unescaped in passwords, so credentials run to the @ unless what follows the colon is a port.
PARTS = re.compile(r"([^:]+://)(?:[^/?#]*@|[^/?#:\[]*:(?!\d*(?:[/?#]|$))[^@]*@)?([^?#]*)(?:\?([^#]*))?")
# Parameters that sign a URL or log in. They are never stored.
SIGNING = re.compile(
    r"x-(amz|goog|oss|cos)-.*|q-(ak|sign.*|key-time|header-list|url-param-list)|.*(signature|secret|passw(or)?d).*"
    r"|.*(credential|access_?(key|id)|api[_-]?key|security-token).*|sig|sign|hmac|pwd|auth_key"
    r"|expires|policy|key-pair-id"
)
# A person may have chosen these, so even their hash could give them away.
PASSWORD = re.compile(r".*(secret|passw(or)?d).*|pwd")
# What else an Azure shared access signature is made of.
AZURE = re.compile(r"s(v|s|rt|p|e|t|pr|r|ip|i|k[a-z]+)")
# A signature that comes with one of these is often made afresh, for the file that the rest of the URL names.
EXPIRING = re.compile(r"x-(amz|goog|oss|cos)-.*|q-(sign|key)-time|expires|policy|se|sv|auth_key")
# Parameters that are a secret on one site and a file's name on another.
DOUBTFUL = re.compile(r".*(token|key|ticket|session(_?id)?|auth)|pass|jwt|authorization")


def is_web(name: str) -> bool:
    return bool(WEB.match(name))


def public_url(url: str) -> str:
    """The URL without its secrets or fragment. What may be either a secret or a file's name becomes a hash."""
    if not (parts := _split(url)):
        return url
    place, pairs, _ = parts
    return _join(place, [_hashed(name, pair) if DOUBTFUL.fullmatch(name) else pair for name, pair in pairs])


def source_url(url: str) -> str:
    """What the lake calls a URL. A user or a lasting key may decide which file a server gives, so its hash is kept."""
    parts = _split(url)
    return public_url(url) if parts and any(EXPIRING.fullmatch(name) for name, _ in parts[2]) else distinct_url(url)


def distinct_url(url: str) -> str:
    """The public URL, with a hash of the user and the signature that it leaves out."""
    public, parts = public_url(url), _split(url)
    user = re.match(r"[^:]+://(?:([^/?#:@]*)[^/?#]*@)?", url)
    if not (parts and user):
        return public
    login = "&".join([user[1] or "", *sorted(pair for name, pair in parts[2] if not PASSWORD.fullmatch(name))])
    return f"{public}{'&' if '?' in public else '?'}{_hashed('auth', login)}" if login else public


def bare_url(url: str) -> str:
    """The URL without anything that may be a secret, which all spellings of one file's URL have in common."""
    if not (parts := _split(url)):
        return url
    place, pairs, _ = parts
    return _join(place, [pair for name, pair in pairs if not DOUBTFUL.fullmatch(name)])


def _split(url: str) -> tuple[str, list[tuple[str, str]], list[tuple[str, str]]] | None:
    """The part before the query; the name and text of each parameter that does not sign it; and of each that does."""
    if not (parts := PARTS.match(url)):
        return None
    scheme, place, query = parts.groups("")
    pairs = [(unquote(pair.partition("=")[0]).lower(), pair) for pair in query.split("&") if pair]
    is_azure = any(name == "sig" for name, _ in pairs)
    signing = {name for name, _ in pairs if SIGNING.fullmatch(name) or (is_azure and AZURE.fullmatch(name))}
    others = [(name, pair) for name, pair in pairs if name not in signing]
    return scheme.lower() + place, others, [(name, pair) for name, pair in pairs if name in signing]


def _hashed(name: str, text: str) -> str:
    if text.startswith(f"{name}=~~"):
        return text
    return f"{name}=~~{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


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
