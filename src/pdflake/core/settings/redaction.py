"""Taking secrets out of what is stored or shown."""

import re
from typing import Any

MASK = "***"
# Up to the last @, since people leave @ and / unescaped in passwords. `host:8080/a@b` is a port, not a password.
CREDENTIALS = re.compile(r"(?<=://)(?:[^/:\s]*:(?!\d+/)\S*@|[^/\s]*@)")
# The query of a signed URL is itself a key.
QUERY = re.compile(r"(\b(?:https?|postgres(?:ql)?)://[^?\s]*\?)\S+", re.IGNORECASE)
SECRET_KEYS = re.compile(r"^(to|load|headers|passwords?|.*secret.*|.*token)$", re.IGNORECASE)


def redact(value: Any) -> Any:
    """JSON-like data without the credentials and queries of its URLs, or the values of keys that hold secrets."""
    if isinstance(value, str):
        return QUERY.sub(rf"\1{MASK}", CREDENTIALS.sub("", value))
    if isinstance(value, list):
        return [redact(item) for item in value]
    if isinstance(value, dict):
        return {key: MASK if item and SECRET_KEYS.match(str(key)) else redact(item) for key, item in value.items()}
    return value
