"""One input file, wherever it is."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from pdflake.sources.urls import public_url, url_file_name


@dataclass(slots=True)
class Source:
    """`stamp` changes when the file does. It is None where only fetching the file can tell."""

    uri: str  # an absolute path, or a URL without its credentials
    name: str
    stamp: str | None = None
    modified: float | None = None  # seconds since 1970
    extra: dict[str, str | None] = field(default_factory=dict)  # the manifest's other columns
    problem: str | None = None  # why the manifest's row names no file
    private_url: str | None = field(default=None, repr=False, compare=False)  # as given; never leaves this process

    def __reduce__(self) -> tuple[Any, ...]:
        """Batches are pickled inside the lake, so the private URL is left out."""
        values = (None if each.name == "private_url" else getattr(self, each.name) for each in fields(self))
        return type(self), tuple(values)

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
        except UnicodeEncodeError:
            return cls(str(path), path.name, problem="this locale cannot spell the file's name; set PYTHONUTF8=1")
        return cls(str(path), path.name, f"{stat.st_size}:{stat.st_mtime_ns}", stat.st_mtime)

    @classmethod
    def web(cls, url: str) -> "Source":
        public = public_url(url)
        return cls(public, url_file_name(public), private_url=url)
