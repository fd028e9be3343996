"""Listing folders and patterns on a local disk or a mounted share."""

import glob
import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatch
from pathlib import Path

from pdflake.core.file_types import SIDECAR, extension
from pdflake.sources.listing import Scope
from pdflake.sources.source import Source, spelled


def list_folder(name: str, folder: Path, suffixes: Collection[str]) -> Scope:
    """The files in `folder` and below it that have one of `suffixes`."""
    prefix = spelled(str(folder)).rstrip(os.sep) + os.sep
    scope = Scope(name, lambda key: key.startswith(prefix))
    _walk(scope, folder, suffixes)
    return scope


def list_pattern(name: str, pattern: Path, suffixes: Collection[str]) -> Scope:
    """The files and folders that match. `pattern` may be relative, since the current folder's name is no pattern."""
    parts = absolute(Path(glob.escape(str(Path.cwd()))) / pattern).parts
    scope = Scope(name, lambda key: _lies_under(Path(key).parts, parts), vouches_for=is_mounted)
    walked: set[Path] = set()
    for match in _matches(pattern):
        if walked.intersection(match.parents):
            continue
        if os.path.isdir(match):  # noqa: PTH112 (Path.is_dir raises in a folder that cannot be entered)
            walked.add(match)
            _walk(scope, match, suffixes)
        else:
            _add(scope, match, suffixes)
    # glob passes over a folder that it cannot read, with no word.
    for level in pattern.parents:
        for folder in _matches(level):
            if os.path.isdir(folder) and not os.access(folder, os.X_OK | (os.R_OK * _is_searched(pattern, level))):  # noqa: PTH112
                scope.add_gap(folder, "the folder cannot be listed: Permission denied")
    return scope


def is_mounted(key: str) -> bool:
    """Whether the nearest folder above a missing file holds anything. A share's mount point alone holds nothing."""
    for folder in Path(key).parents:
        try:
            with os.scandir(folder) as entries:
                return next(entries, None) is not None
        except FileNotFoundError:
            continue
        except OSError:
            break
    return False


def is_sidecar(path: Path) -> bool:
    """A PDF that merely has such a name is none."""
    if extension(path.name) != SIDECAR:
        return False
    try:
        with path.open("rb") as file:
            return file.read(5) != b"%PDF-"
    except OSError:
        return True


def absolute(path: Path) -> Path:
    """Without `..`, but with links kept, so that a file keeps the name that the user knows."""
    return Path(os.path.normpath(path.absolute()))


def _walk(scope: Scope, root: Path, suffixes: Collection[str]) -> None:
    def unreadable(error: OSError) -> None:
        scope.add_gap(error.filename, f"the folder cannot be listed: {error.strerror}")

    files, real_root = [], root.resolve()
    for parent, folders, names in os.walk(root, onerror=unreadable):
        files += [Path(parent, name) for name in names]
        for link in (Path(parent, name) for name in sorted(folders)):
            if os.path.islink(link) and not link.resolve().is_relative_to(real_root):  # noqa: PTH114
                scope.add_gap(link, "a link to a folder is not followed; name it as a source", is_fault=False)
    for path in sorted(files):
        _add(scope, path, suffixes)


def _add(scope: Scope, path: Path, suffixes: Collection[str]) -> None:
    if is_sidecar(path):
        scope.passed_over[str(path)] = SIDECAR
    elif (suffix := extension(spelled(path.name).removeprefix("._"))) in suffixes:
        scope.files.append(Source.local(path))
    elif os.path.islink(path) and not os.path.exists(path):  # noqa: PTH110, PTH114
        scope.add_gap(path, "the link leads nowhere", is_fault=False)
    else:
        scope.passed_over[str(path)] = suffix


def _matches(pattern: Path) -> list[Path]:
    return sorted(absolute(Path(match)) for match in glob.glob(str(pattern), recursive=True))  # noqa: PTH207


def _is_searched(pattern: Path, level: Path) -> bool:
    """Whether the folders at this level of the pattern are listed, and not just passed through."""
    return level.name == "**" or glob.has_magic(pattern.parts[len(level.parts)])


def _lies_under(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether the path, or a folder above it, matches."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_lies_under(parts[skipped:], pattern[1:]) for skipped in range(len(parts) + 1))
    return bool(parts) and fnmatch(parts[0], pattern[0]) and _lies_under(parts[1:], pattern[1:])
