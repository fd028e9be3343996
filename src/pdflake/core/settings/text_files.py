"""The one place where a file that a person saved becomes text: manifests, recipes, settings, suites and passwords."""

import functools
import logging
from pathlib import Path

from pdflake.core.errors import UsageError

# What Notepad and Excel save in English, Chinese and Russian.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1251", "cp1252")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, in `encoding` or else the one that chardet finds. Raises `UsageError`."""
    import chardet

    try:
        data = path.read_bytes()
        found = encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
        if not found:
            raise UsageError(f"{path}: this is not a text file; save it as plain text, in UTF-8")
        text = data.decode(found)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (LookupError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: it cannot be read as {found}: {error}; save it as UTF-8") from None
    if not (encoding or text.isascii() or found.lower().startswith("utf")):
        _warn_once(f"{path}: its encoding was guessed to be {found}; to be sure, save it as UTF-8")
    return text


@functools.cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning("%s", message)
