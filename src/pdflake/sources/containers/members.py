"""What archives and e-mails have in common: members, each with a name that is only ever text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import IO

from pdflake.core.types import Finding
from pdflake.sources.source import spelled


@dataclass
class Member:
    name: str
    size: int  # unpacked; no more than this is ever read
    open: Callable[[], IO[bytes]] | None  # None for what holds no document, such as a link or a signature's logo
    is_encrypted: bool = False
    is_in_the_way: bool = False  # it must be unpacked to reach the next, even if it is not wanted

    def __post_init__(self) -> None:
        self.name = spelled(self.name.replace("\\", "/"))


@dataclass
class Container:
    members: Iterable[Member]  # each is opened before the next is asked for
    metadata: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
