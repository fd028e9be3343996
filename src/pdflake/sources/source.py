"""One input file, wherever it is."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(slots=True)
class Source:
    """`stamp` changes when the file does. It is None where only fetching the file can tell."""

    uri: str  # an absolute path or a URL
    name: str
    stamp: str | None = None
    modified: float | None = None  # seconds since 1970
    extra: dict[str, str | None] = field(default_factory=dict)  # the manifest's other columns

    @property
    def key(self) -> str:
        """The `source` column. A byte of a path that is not UTF-8 is spelled out, as in `\\xff`."""
        return self.uri.encode(errors="surrogateescape").decode(errors="backslashreplace")

    @classmethod
    def local(cls, path: Path) -> "Source":
        try:
            stat = path.stat()
        except OSError:
            return cls(str(path), path.name)
        return cls(str(path), path.name, f"{stat.st_size}:{stat.st_mtime_ns}", stat.st_mtime)
