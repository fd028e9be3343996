"""What the named sources hold tonight, and what could not be seen."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from pdflake.core.errors import PdflakeError, UsageError
from pdflake.core.s3 import is_s3
from pdflake.sources.objects import object_is_gone
from pdflake.sources.source import Source, local_path, spelled
from pdflake.sources.web.urls import bare_url, is_web

NOTHING = "no PDF was found there"


@dataclass(frozen=True)
class Gap:
    """A place that was not listed. One that is no fault, such as a link to a folder, is only worth a mention."""

    place: str
    cause: str
    is_fault: bool = True

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass
class Scope:
    """One named source. `covers` says whether a `source` of the lake lies under it."""

    name: str  # without secrets
    covers: Callable[[str], bool]
    files: list[Source] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # each other file, with the heading it is counted under
    is_empty: bool = False  # it could be listed and holds no document, as an unmounted share does
    error: PdflakeError | None = None  # why none of it could be listed
    # Whether a file's absence is its own, and not that of a share somewhere under a pattern or a manifest.
    vouches_for: Callable[[str], bool] = lambda _: True

    @property
    def is_complete(self) -> bool:
        return not any(gap.is_fault for gap in self.gaps)

    def gone(self, keys: Iterable[str], *, trust_empty: bool = False) -> list[str]:
        """Those of `keys` that lie under this source and are known to exist no more."""
        if not (self.is_complete or (self.is_empty and trust_empty)):
            return []
        listed = {source.key for source in self.files}
        absent = (key for key in keys if key not in listed and self.covers(key))
        return [key for key in absent if (trust_empty or self.vouches_for(key)) and is_gone(key)]

    def add_gap(self, place: object, cause: str, *, is_fault: bool = True) -> None:
        self.gaps.append(Gap(spelled(str(place)), cause, is_fault))

    def fail(self, error: PdflakeError) -> None:
        self.error = error
        self.add_gap(self.name, str(error).removeprefix(f"{self.name}: "))


@dataclass
class Listing:
    scopes: list[Scope]
    files: list[Source]  # once each

    @property
    def gaps(self) -> list[Gap]:
        """A link that was not followed is no gap if it was also named."""
        gaps = dict.fromkeys(gap for scope in self.scopes for gap in scope.gaps)
        named = {os.path.abspath(scope.name) for scope in self.scopes}  # noqa: PTH100 (links are kept)
        return [gap for gap in gaps if gap.is_fault or gap.place not in named]

    @property
    def passed_over(self) -> dict[str, int]:
        """How many files were not read, by extension, the commonest first."""
        read = {source.uri for source in self.files}
        others = {path: kind for scope in self.scopes for path, kind in scope.passed_over.items() if path not in read}
        return dict(Counter(others.values()).most_common())

    def require_files(self, known: Collection[str] = (), *, allow_empty: bool = False) -> None:
        """Refuse a source that gave nothing, unless the lake's sources `known` show that it once did."""
        if not self.scopes:
            raise UsageError("no source was named")
        for scope in self.scopes:
            if not (scope.files or (allow_empty and scope.is_empty) or any(map(scope.covers, known))):
                raise scope.error or UsageError("; ".join(map(str, scope.gaps)))

    def superseded(self, doc_ids: Mapping[str, str | None]) -> list[str]:
        """The lake's URLs that were not listed, and whose bytes it also holds under a listed spelling of that URL.

        Where the path names a PDF, so are those that gave no bytes: tonight's token has made up for an expired one.
        """
        listed = {source.key for source in self.files if is_web(source.key)}
        current = {(bare_url(key), doc_ids[key]) for key in listed if doc_ids.get(key)}
        current |= {(url, None) for url, _ in current if url.lower().endswith(".pdf")}
        earlier = (key for key in doc_ids if current and key not in listed and is_web(key))
        return [key for key in earlier if (bare_url(key), doc_ids[key]) in current]


def is_gone(key: str) -> bool:
    """Whether the file is known to exist no more. A web server's word is not taken for that."""
    if "://" in key:
        return is_s3(key) and object_is_gone(key)
    try:
        local_path(key).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
