"""What archives and e-mails have in common: members, each with a name that is only ever text."""

import io
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import IO

from pdflake.core.file_types import HEADER_WINDOW
from pdflake.core.types import Finding
from pdflake.sources.source import spelled

# A picture in a mail's body that is below both is a logo or a signature. An A4 page at 72 dpi has 500,000 pixels,
# and a black and white scan of one may take only 20 kB.
LOGO_BYTES = 100_000
LOGO_PIXELS = 350_000


@dataclass
class Member:
    name: str  # empty for the one file that a compressed or signed file holds, which is named after that
    size: int  # unpacked; no more than this is ever read
    open: Callable[[], IO[bytes]] | None  # None for what holds no document, such as a link or a signature's logo
    is_encrypted: bool = False
    is_in_the_way: bool = False  # it must be unpacked to reach the next, even if it is not wanted
    is_unopened: bool = False  # it may hold documents, in a form that is not read

    def __post_init__(self) -> None:
        self.name = spelled(self.name.replace("\\", "/"))

    @classmethod
    def of(cls, name: str, content: bytes, *, is_shown: bool = False) -> "Member":
        """`is_shown` says that it is a picture in an e-mail's body."""
        return cls(name, len(content), None if is_shown and _is_logo(content) else partial(io.BytesIO, content))

    @property
    def head(self) -> bytes:
        return self._started[1]

    def copy_to(self, target: IO[bytes]) -> None:
        """It goes on from the head, since going back in a compressed tar means unpacking it again from its start."""
        stream, head = self._started
        with stream:
            target.write(head)
            shutil.copyfileobj(stream, target)

    @cached_property
    def _started(self) -> tuple[IO[bytes], bytes]:
        assert self.open
        return (stream := self.open()), stream.read(HEADER_WINDOW)


@dataclass
class Container:
    members: Iterable[Member]  # each is opened before the next is asked for
    metadata: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    solid_bytes: int = 0  # what is unpacked all at once, when the first member is asked for


def _is_logo(content: bytes) -> bool:
    from PIL import Image

    if len(content) >= LOGO_BYTES:
        return False
    try:
        width, height = Image.open(io.BytesIO(content)).size
    except Image.DecompressionBombError:
        return False
    except (OSError, ValueError):
        return True
    return width * height < LOGO_PIXELS
