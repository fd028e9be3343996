"""From the SOURCE arguments to a list of files, and from a file to a local path."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pdflake.errors import DocumentError, UsageError
from pdflake.settings import Settings
from pdflake.sources import manifest
from pdflake.sources.objects import fetch_object, list_objects, object_is_gone
from pdflake.sources.s3 import is_s3
from pdflake.sources.source import Source
from pdflake.sources.urls import is_web, public_url, redact


def discover(names: Iterable[str | Path], settings: Settings, *, allow_empty: bool = False) -> list[Source]:
    """Every file that the names stand for, once each.

    A name that stands for no PDF is an error. With `allow_empty`, only a plain path that does not exist is.
    """
    sources: dict[str, Source] = {}
    for name in map(str, names):
        found = list(_expand(name, settings))
        if not found and not (
            allow_empty and (is_s3(name) or glob.has_magic(name) or Path(name).expanduser().exists())
        ):
            raise UsageError(f"{redact(name)}: no PDF was found there")
        for source in found:
            first = sources.setdefault(source.uri, source)
            first.extra = first.extra or source.extra
    if not sources and not allow_empty:
        raise UsageError("no source was named")
    return list(sources.values())


def one_file(place: str, folder: Path) -> Source:
    """The file at a URL, or at a path that may start from `folder`. It need not exist."""
    if is_web(place):
        return Source.web(place)
    if is_s3(place):
        return Source(place, place.rpartition("/")[2])
    if place.lower().startswith("file://"):
        place = unquote(urlsplit(place).path)
    elif "://" in place:
        source = Source.web(place)
        source.problem = f"{place.partition(':')[0]}:// URLs are not supported"
        return source
    path = folder / os.path.expanduser(place)  # noqa: PTH111 (Path.expanduser refuses a name such as ~draft.pdf)
    if "\\" in place and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        path = folder / place.replace("\\", "/")
    return Source.local(_absolute(path))


def fetch(source: Source, folder: Path, settings: Settings) -> Path:
    """A local path with the file's bytes, using `folder` as the cache. Raises `DocumentError`. Safe in threads."""
    if source.problem:
        raise DocumentError(source.problem)
    if is_web(source.uri):
        from pdflake.sources.download import download

        return download(source, folder, settings.download)
    return fetch_object(source, folder) if is_s3(source.uri) else Path(source.uri)


def is_gone(uri: str) -> bool:
    """Whether the file is known to exist no more. A web server's word is not taken for that."""
    if "://" in uri:
        return is_s3(uri) and object_is_gone(uri)
    try:
        Path(uri).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _expand(name: str, settings: Settings) -> Iterator[Source]:
    if is_s3(name):
        yield from list_objects(name)
        return
    if "://" in name:
        source = one_file(name, Path())
        if source.problem:
            raise UsageError(f"{public_url(name)}: {source.problem}")
        yield source
        return
    path = Path(name).expanduser()
    if path.is_file():
        is_manifest = path.suffix.lower() in manifest.SUFFIXES
        yield from _listed(_absolute(path), settings) if is_manifest else [Source.local(_absolute(path))]
        return
    # A name that exists is taken literally, so that brackets in it are not a pattern.
    matches = [path] if path.is_dir() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    for match in map(_absolute, matches):
        files = sorted(match.rglob("*")) if match.is_dir() else [match]
        yield from (Source.local(file) for file in files if file.suffix.lower() == ".pdf" and not file.is_dir())


def _listed(path: Path, settings: Settings) -> Iterator[Source]:
    """A faulty row is a source too, so that it ends as a `failed` row and costs only itself."""
    for entry in manifest.read_manifest(path, settings.manifest_encoding):
        if entry.problem:
            problem = f"line {entry.line} of {path.name} {entry.problem}"
            source = Source(f"{path}#{entry.line}", f"{path.name}#{entry.line}", problem=problem)
        else:
            source = one_file(entry.place, path.parent)
        source.extra = entry.extra
        yield source


def _absolute(path: Path) -> Path:
    """Without `..`, but with links kept, so that a file keeps the name that the user knows."""
    return Path(os.path.normpath(path.absolute()))
