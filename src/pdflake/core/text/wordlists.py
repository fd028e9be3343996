"""The word lists that come with pyspellchecker, each loaded when it is first needed."""

import functools
import gzip
import json
from importlib import resources


@functools.cache
def known_words(language: str) -> frozenset[str]:
    """The lower-case words of "en", "ru", "de", "fr" or "es". The Russian list holds only the commonest forms."""
    packed = (resources.files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
    return frozenset(json.loads(gzip.decompress(packed)))
