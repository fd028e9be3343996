"""What a document was read by: the two columns of `documents` that tell a later run whether it is stale."""

import functools
import hashlib
import json
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

# The code, models and word lists that decide what is extracted.
ENGINE_PACKAGES = ("engine", "core/text")
# The settings that do.
READING_SETTINGS = ("effort", "ocr", "ocr_engine", "lang", "dpi", "layout", "tables", "facts", "watermarks")
DIGITS = 12


def engine_version() -> str:
    """The release, and a digest that also tells apart two installs from different commits."""
    return f"{metadata.version('pdflake')}+{_engine_digest()}"


def settings_hash(settings: Mapping[str, Any]) -> str:
    """Of settings as the `runs` table stores them."""
    values = {key: settings.get(key) for key in READING_SETTINGS}
    text = json.dumps(values | ({"concepts": own} if (own := settings.get("concepts")) else {}), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:DIGITS]


@functools.cache
def _engine_digest() -> str:
    digest, root = hashlib.sha256(metadata.version("pymupdf").encode()), Path(__file__).parents[1]
    for package in ENGINE_PACKAGES:
        for path in sorted((root / package).rglob("*")):
            if path.is_file() and path.suffix and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:DIGITS]
