"""Where each cleaned copy goes."""

import hashlib
import os
from collections import Counter
from pathlib import Path

from pdflake.core.errors import UsageError
from pdflake.sources.source import Source


def targets(names: list[str | Path], sources: list[Source], out: Path) -> list[Path]:
    """A path under `out` for each source, all different, and none of them a source."""
    out = out.expanduser().absolute()
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out}: --out should be a folder, and this is a file")
    named = {Path(os.path.normpath(Path(name).expanduser().absolute())) for name in names}
    local = {source.uri: Path(source.uri) for source in sources if "://" not in source.uri}
    paths = _under_what_was_named(local, named)
    if len({_folded(path) for path in paths.values()}) < len(paths):
        base = os.path.commonpath([path.parent for path in local.values()])
        paths = {uri: path.relative_to(base) for uri, path in local.items()}
    chosen = [paths.get(source.uri) or _plain_name(source.name) for source in sources]
    uses = Counter(map(_folded, chosen))
    found = [
        out / (path if uses[_folded(path)] == 1 else _told_apart(path, source))
        for source, path in zip(sources, chosen, strict=True)
    ]
    originals = {identity for path in local.values() if (identity := _identity(path))}
    for target in found:
        if _identity(target) in originals:
            raise UsageError(f"{target}: this is a source, and sources are never overwritten; choose another --out")
    return found


def _under_what_was_named(local: dict[str, Path], named: set[Path]) -> dict[str, Path]:
    """A file in a named folder keeps its path there. Those of globs and manifests keep what tells them apart."""
    bases = {
        uri: next(
            (folder for folder in reversed(path.parents) if folder in named), path.parent if path in named else None
        )
        for uri, path in local.items()
    }
    rest = [local[uri].parent for uri, base in bases.items() if base is None]
    shared = os.path.commonpath(rest) if rest else ""
    return {uri: local[uri].relative_to(base or shared) for uri, base in bases.items()}


def _plain_name(name: str) -> Path:
    """A name from a URL is only ever a file's name, whatever it holds."""
    name = "".join("_" if char in "/\\" or not char.isprintable() else char for char in name).lstrip(".") or "file"
    return Path(name if name.lower().endswith(".pdf") else f"{name}.pdf")


def _told_apart(path: Path, source: Source) -> Path:
    return path.with_stem(f"{path.stem}-{hashlib.sha256(source.key.encode()).hexdigest()[:8]}")


def _folded(path: Path) -> str:
    """Many disks do not tell letter cases apart."""
    return str(path).casefold()


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every link to one file."""
    try:
        stat = path.stat()
    except (OSError, ValueError):
        return None
    return stat.st_dev, stat.st_ino
