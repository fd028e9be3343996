"""The list of the files that exports have written to a folder, so that a later one removes those and no others.

It is kept in the lake, since the folder may be published or read whole. It holds digests alone, and so says nothing of
a document that has been forgotten.
"""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from pdflake.core.errors import PdflakeError
from pdflake.lake.storage import PRIVATE
from pdflake.lake.store import Lake

LISTS = f"{PRIVATE}/exports"


class Written(NamedTuple):
    doc_id: str
    source: str  # its `digest`
    form: str  # a format, or `figures`
    content: str  # the SHA-256 of the file


class WrittenFiles:
    def __init__(self, lake: Lake, folder: Path) -> None:
        self._lake, self._folder = lake, folder
        self._list = f"{LISTS}/{digest(str(folder.resolve()))}.json"
        self._list_in_folder = folder / f".pdflake-export-{lake.format().get('id', '')}"
        self._earlier = {self._key(path): path for path in _files_in(folder)}
        if self._list_in_folder.exists():
            lists: Iterable[bytes | None] = [lake.storage.get(self._list), self._list_in_folder.read_bytes()]
        elif own := lake.storage.get(self._list):
            lists = [own]
        else:  # the folder may have been moved or copied here
            lists = map(lake.storage.get, lake.storage.listing(LISTS) if self._earlier else ())
        self._files: dict[str, Written] = {}  # by the digest of the path
        for data in lists:
            with contextlib.suppress(ValueError, TypeError, AttributeError):
                self._files |= {
                    key: Written(*row) for key, row in json.loads(data or b"").items() if key in self._earlier
                }

    def add(self, path: Path, doc_id: str, source: str, form: str) -> None:
        self._files[key := self._key(path)] = Written(doc_id, digest(source), form, _sha256(path))
        self._earlier.pop(key, None)

    def remove(self, is_outdated: Callable[[Written], bool]) -> tuple[list[Path], list[Path]]:
        """Delete the outdated files of earlier exports. Gives them, and those that stay because they were edited."""
        removed, edited = [], []
        for key, path in self._earlier.items():
            if key in self._files and is_outdated(self._files[key]) and path.is_file():
                if _sha256(path) != self._files[key].content:
                    edited.append(path)
                    continue
                path.unlink()
                removed.append(path)
                del self._files[key]
                if path.parent != self._folder and not any(path.parent.iterdir()):
                    path.parent.rmdir()
        return sorted(removed), sorted(edited)

    def save(self) -> None:
        data = json.dumps(self._files).encode()
        try:
            self._lake.put_file(self._list, data)
            self._list_in_folder.unlink(missing_ok=True)
        except (OSError, PdflakeError):  # an export needs only read access to the lake
            self._list_in_folder.write_bytes(data)

    def _key(self, path: Path) -> str:
        return digest(path.relative_to(self._folder).as_posix())


def digest(name: str) -> str:
    return hashlib.blake2b(name.encode(errors="surrogateescape"), digest_size=12).hexdigest()


def _files_in(folder: Path) -> list[Path]:
    return [*folder.glob("*"), *folder.glob("*.figures/*")]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
