"""A document as every typesetter gets it. Lengths are in points unless a field says ems."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pdflake.core.types import Box
    from training.generator.overlay import Overlay
    from training.generator.tables.model import Table

_MARKED = re.compile("⟦(.)(.*?)⟧", re.DOTALL)
_SPAN = re.compile(f"{_MARKED.pattern}|[^⟦]+", re.DOTALL)


def marked(how: str, text: str) -> str:
    """Text that is bold (b), italic (i), underlined (u) or raised (^) within a line, or a formula (m)."""
    return f"⟦{how}{text}⟧"


def spans(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of a text with its mark, which is empty for plain text."""
    return ((found[1] or "", found[2] or found[0]) for found in _SPAN.finditer(text))


def plain(text: str) -> str:
    """The text without its marks. A formula gives about as many characters as it is wide."""
    if "⟦" not in text:
        return text
    return _MARKED.sub(lambda found: re.sub(r"\\[a-zA-Z]+|[{}^_]", "", found[2]) if found[1] == "m" else found[2], text)


class Face(NamedTuple):
    name: str
    latex: str
    width: float  # of its letters, against Helvetica's


@dataclass(eq=False)
class Text:
    """A block of text. A line feed in it is a forced break."""

    text: str
    kind: str
    face: Face
    size: float
    leading: float = 1.2
    bold: bool = False
    italic: bool = False
    color: int = 0
    align: str = "left"  # or right, center, justify
    left: float = 0.0
    first: float = 0.0  # the first line's further indent; negative to hang
    marker: str = ""  # set in the hanging indent
    tail: str = ""  # set against the right margin
    leader: str = ""  # what leads to the tail: "." or "_"
    before: float = 0.0
    after: float = 0.0
    underlined: bool = False  # by a rule across the column
    level: int | None = None


@dataclass(eq=False)
class Figure:
    """Room that the typesetter keeps free, and what is drawn in it afterwards."""

    width: float
    height: float
    draw: Callable[[Overlay, Box], None]


@dataclass(eq=False)
class Panel:
    """Blocks kept together, perhaps in a frame or on a shade."""

    children: list[Node]
    width: float
    pad: float = 0.0
    framed: bool = False
    fill: int | None = None
    pictured: bool = False  # a photograph lies behind it
    space: float = 0.0  # above and below


@dataclass(eq=False)
class Beside:
    panels: list[Panel]
    gap: float


@dataclass(eq=False)
class Columns:
    children: list[Node]
    count: int
    gap: float
    ruled: bool = False


class PageBreak:
    pass


@dataclass(eq=False)
class Document:
    genre: str
    language: str
    width: float
    height: float
    side: float
    top: float
    bottom: float
    children: list[Node] = field(default_factory=list)
    furnish: Callable[[Overlay, int, int], None] | None = None  # draws the margins of page n of m


if TYPE_CHECKING:
    Node = Text | Table | Figure | Panel | Beside | Columns | PageBreak
