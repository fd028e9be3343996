"""The one place where a file that a person saved becomes text: manifests, recipes, settings, suites and passwords."""

import functools
import logging
from pathlib import Path

from pdflake.errors import UsageError

# What Notepad and Excel save in English, Chinese and Russian. With fewer to choose from, short files are told better.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1251", "cp1252")
# Under this confidence there was a word or two to tell by, and the guess is sometimes wrong.
DOUBTFUL = 0.03


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, in `encoding` or else the one detected. Raises `UsageError`."""
    import chardet

    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if not encoding:
        found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
        if not (encoding := found["encoding"]):
            raise UsageError(f"{path}: this is not a text file; save it as plain text, in UTF-8")
        if found["confidence"] < DOUBTFUL and not data.isascii():
            _warn_once(
                f"{path}: its encoding was guessed to be {encoding} from few words; to be sure, save it as UTF-8"
            )
    try:
        return data.decode(encoding)
    except (LookupError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: it cannot be read as {encoding}: {error}; save it as UTF-8") from None


@functools.cache
def _warn_once(message: str) -> None:
    logging.getLogger("pdflake").warning("%s", message)
