"""From the SOURCE arguments to a list of files, and from a file to a local path."""

import glob
import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pdflake.core.errors import DocumentError, PdflakeError, UnreachableError, UsageError
from pdflake.core.file_types import CONTAINER_SUFFIXES, IMAGE_SUFFIXES, PDF_SUFFIXES, SIDECAR, extension
from pdflake.core.s3 import is_s3
from pdflake.core.settings import Settings
from pdflake.sources import manifest, objects
from pdflake.sources.folders import absolute, is_mounted, is_sidecar, list_folder, list_pattern
from pdflake.sources.listing import NOTHING, Listing, Scope
from pdflake.sources.source import Source, local_path, spelled
from pdflake.sources.web.urls import distinct_url, is_web, public_url, redact

log = logging.getLogger(__name__)


def list_sources(names: Iterable[str | Path], settings: Settings, *, containers: bool = False) -> Listing:
    """What the names stand for. A source that is missing, empty or down is a gap, not an error.

    A folder or prefix gives its PDFs, its images if `settings.images`, and with `containers` its archives and e-mails.
    """
    suffixes = PDF_SUFFIXES.union(IMAGE_SUFFIXES if settings.images else (), CONTAINER_SUFFIXES if containers else ())
    # `scans/*.tif` names images, whether or not a shell expands it.
    scopes = [_list(name, settings, suffixes | (IMAGE_SUFFIXES & {extension(name)})) for name in map(str, names)]
    for scope in scopes:
        if not scope.files and scope.is_complete:
            scope.is_empty = True
            scope.add_gap(scope.name, NOTHING)
    found = [source for scope in scopes for source in scope.files]
    _keep_apart(found)
    files: dict[str, Source] = {}
    for source in found:
        first = files.setdefault(source.uri, source)
        first.extra = first.extra or source.extra
    return Listing(scopes, list(files.values()))


def discover(names: Iterable[str | Path], settings: Settings, *, pdfs_only: bool = False) -> list[Source]:
    """The files that the names stand for, for a command with no lake. A name that stands for none is an error."""
    listing = list_sources(names, settings.model_copy(update={"images": False}) if pdfs_only else settings)
    listing.require_files()
    if error := next((scope.error for scope in listing.scopes if scope.error), None):
        raise error
    for gap in listing.gaps:
        log.warning("%s", gap)
    return listing.files


def one_file(place: str, folder: Path) -> Source:
    """The file at a URL, or at a path that may start from `folder`. It need not exist."""
    if is_web(place):
        return Source.web(place)
    if is_s3(place):
        return Source(place, place.rpartition("/")[2])
    if place.lower().startswith("file://"):
        place = unquote(urlsplit(place).path, errors="surrogateescape")
    elif "://" in place:
        source = Source.web(place)
        source.problem = f"{place.partition(':')[0]}:// URLs are not supported"
        return source
    path = folder / os.path.expanduser(place)  # noqa: PTH111 (Path.expanduser refuses a name such as ~draft.pdf)
    if "\\" in place and not os.path.lexists(path := local_path(str(path))):
        path = folder / place.replace("\\", "/")
    if not (place.isascii() or os.path.lexists(path)):
        # macOS writes й and é as two characters, and a keyboard as one.
        forms = (folder / unicodedata.normalize(form, place.replace("\\", "/")) for form in ("NFC", "NFD"))
        path = next(filter(os.path.lexists, forms), path)
    return Source.local(absolute(path))


def fetch(source: Source, folder: Path, settings: Settings, *, fall_back: bool = True) -> Path:
    """A local path with the file's bytes, using `folder` as the cache. Safe in threads.

    Raises `UnreachableError` if the file cannot be had now, and `DocumentError` if the source is wrong in itself.
    With `fall_back`, a cached download is used when its server no longer gives it.
    """
    if source.problem:
        raise DocumentError(source.problem)
    if is_s3(source.uri):
        return objects.fetch_object(source, folder)
    if not is_web(source.uri):
        return _readable(local_path(source.uri))
    from pdflake.sources.web.download import download

    try:
        return download(source, folder, settings.download, again=settings.reprocess)
    except UnreachableError as error:
        if fall_back and error.cached:
            return error.cached
        raise


def preferring_cache(settings: Settings) -> Settings:
    """For fetching the bytes that were read earlier, and not what the server has now."""
    return settings.model_copy(update={"download": settings.download.model_copy(update={"refresh": "never"})})


def _readable(path: Path) -> Path:
    try:
        # Opening a pipe would wait for ever, and a device may have no end.
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise DocumentError("this is not a regular file")
        with path.open("rb"):
            return path
    except OSError as error:
        raise UnreachableError(f"the file cannot be read: {error.strerror}") from None


def _list(name: str, settings: Settings, suffixes: Collection[str]) -> Scope:
    if is_s3(name):
        return _list_bucket(name, suffixes)
    shown = spelled(redact(name))
    if "://" in name:
        source = one_file(name, Path())
        if source.problem:
            raise UsageError(f"{public_url(name)}: {source.problem}")
        return Scope(shown, source.key.__eq__, [source])
    path = Path(os.path.expanduser(name))  # noqa: PTH111
    # A name that exists is taken literally, so that brackets in it are not a pattern.
    if glob.has_magic(name) and not os.path.lexists(path):
        return list_pattern(shown, path, suffixes)
    path = absolute(path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises in a folder that cannot be entered)
        return list_folder(shown, path, suffixes)
    try:
        _readable(path)
    except DocumentError as error:
        return _absent(shown, path, error)
    if path.suffix.lower() in manifest.SUFFIXES:
        return _list_manifest(shown, path, settings)
    source = Source.local(path)
    return Scope(shown, source.key.__eq__, [source])


def _absent(name: str, path: Path, error: DocumentError) -> Scope:
    """A file that is there but cannot be read fails by itself. What a lost manifest listed may have been anywhere."""
    source, is_manifest = Source.local(path), path.suffix.lower() in manifest.SUFFIXES
    if source.stamp and not is_manifest:
        return Scope(name, source.key.__eq__, [source])
    scope = Scope(name, lambda key: is_manifest or key == source.key or key.startswith(source.key + os.sep))
    cause = str(error) if source.stamp else f"{NOTHING}: {str(error).rpartition(': ')[2]}"
    scope.fail(UsageError(f"{name}: {cause}"))
    return scope


def _list_bucket(url: str, suffixes: Collection[str]) -> Scope:
    scope = Scope(url, partial(objects.covers, url))
    try:
        for source in objects.list_objects(url):
            suffix = extension(source.name)
            if suffix in suffixes or (source.name and source.uri[5:] == url[5:]):
                scope.files.append(source)
            elif source.name:  # a key that ends in / stands for a folder
                scope.passed_over[source.uri] = suffix
    except UsageError:
        raise
    except PdflakeError as error:
        scope.fail(error)
    return scope


def _list_manifest(name: str, path: Path, settings: Settings) -> Scope:
    """A faulty row is a source too, so that it ends as a `failed` row and costs only itself.

    The manifest answers for the folders that it lists files in: a file there that it no longer lists may be pruned.
    """
    folders: set[str] = set()
    scope = Scope(name, lambda key: _folder(key) in folders, vouches_for=lambda key: is_s3(key) or is_mounted(key))
    for entry in manifest.read_manifest(path, settings.manifest_encoding):
        if entry.problem:
            problem = f"line {entry.line} of {spelled(path.name)} {entry.problem}"
            source = Source(f"{path}#{entry.line}", f"{spelled(path.name)}#{entry.line}", problem=problem)
        else:
            source = one_file(entry.place, path.parent)
        source.extra = entry.extra
        if source.stamp and is_sidecar(Path(source.uri)):
            scope.passed_over[source.uri] = SIDECAR
        else:
            scope.files.append(source)
            folders.add(_folder(source.key))
    folders.add(spelled(str(path.parent)))
    return scope


def _folder(key: str) -> str:
    return os.path.dirname(key)  # noqa: PTH120 (a URL is no Path)


def _keep_apart(sources: list[Source]) -> None:
    """Where URLs of one run differ only in a signature that expires, even that may be what names the file."""
    alike = defaultdict(list)
    for source in sources:
        if source.private_url:
            alike[source.uri].append((source, distinct_url(source.private_url)))
    for group in alike.values():
        if len({uri for _, uri in group}) > 1:
            for source, uri in group:
                source.uri = uri
