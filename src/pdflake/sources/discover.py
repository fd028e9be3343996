"""From the SOURCE arguments to a list of files, and from a file to a local path."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pdflake.errors import UsageError
from pdflake.settings import Settings
from pdflake.sources.source import Source


def discover(names: Iterable[str | Path], settings: Settings) -> list[Source]:
    """Every file that the names stand for, once each. A name that stands for no PDF is an error."""
    sources: dict[str, Source] = {}
    for name in map(str, names):
        found = list(_expand(name))
        if not found:
            raise UsageError(f"{name}: no PDF was found there")
        for source in found:
            sources.setdefault(source.uri, source)
    if not sources:
        raise UsageError("no source was named")
    return list(sources.values())


def fetch(source: Source, folder: Path, settings: Settings) -> Path:
    """A local path with the file's bytes, using `folder` as the cache. Raises `DocumentError`. Safe in threads."""
    return Path(source.uri)


def is_gone(uri: str) -> bool:
    """Whether the file is known to exist no more."""
    try:
        Path(uri).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _expand(name: str) -> Iterator[Source]:
    path = Path(name).expanduser()
    if path.is_file():
        yield Source.local(_absolute(path))
        return
    # A name that exists is taken literally, so that brackets in it are not a pattern.
    matches = [path] if path.is_dir() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    for match in map(_absolute, matches):
        files = sorted(match.rglob("*")) if match.is_dir() else [match]
        yield from (Source.local(file) for file in files if file.suffix.lower() == ".pdf" and not file.is_dir())


def _absolute(path: Path) -> Path:
    """Without `..`, but with links kept, so that a file keeps the name that the user knows."""
    return Path(os.path.normpath(path.absolute()))
