"""One input file, wherever it is."""

import json
import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from pdflake.sources.web.urls import public_url, source_url, url_file_name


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
        """The `source` column."""
        return spelled(self.uri)

    @property
    def manifest(self) -> str | None:
        """The `manifest` column."""
        return json.dumps(self.extra, ensure_ascii=False) if self.extra else None

    @classmethod
    def local(cls, path: Path) -> "Source":
        try:
            stat = path.stat()
        except OSError:
            return cls(str(path), spelled(path.name))
        except UnicodeEncodeError:
            problem = "this locale cannot spell the file's name; set PYTHONUTF8=1"
            return cls(str(path), spelled(path.name), problem=problem)
        return cls(str(path), spelled(path.name), f"{stat.st_size}:{stat.st_mtime_ns}", stat.st_mtime)

    @classmethod
    def web(cls, url: str) -> "Source":
        return cls(source_url(url), url_file_name(public_url(url)), private_url=url)


def spelled(name: str) -> str:
    """A file's name as text that can be stored. A byte that is not UTF-8 is spelled out, as in `\\xff`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def local_path(key: str) -> Path:
    """The path that `spelled` made this text from."""
    if "\\x" not in key or os.path.lexists(key):
        return Path(key)
    return Path(re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), key))
