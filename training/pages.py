"""Pages whose tables and blocks are known, as the models are fitted on them."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pdflake.core.types import Drawing


@dataclass(slots=True)
class LabelledCell:
    row: int
    col: int
    row_span: int
    col_span: int
    words: list[int]  # indices into the drawing's words; never empty


@dataclass(slots=True)
class LabelledTable:
    """The part of a table in one column of one page. It lists only the cells that have words."""

    cells: list[LabelledCell]
    header_rows: int
    style: str = ""  # the family that the generator drew it from, for reading scores by kind


@dataclass(slots=True)
class LabelledBlock:
    """Text outside every table.

    Its kind is heading, paragraph, list_item, caption, footnote, header, footer, figure, code, formula, contents (an
    entry of a contents page), unit (above a table) or note (under a table or figure).
    """

    kind: str
    order: int  # its place in the reading order of its document
    level: int | None  # of a heading, from 1
    words: list[int]


@dataclass(slots=True)
class LabelledPage:
    name: str
    group: str  # pages of one document share a group, and are never split between fitting and measuring
    typesetter: str
    width: float
    height: float
    drawing: Drawing  # with its words built and its runs dropped
    tables: list[LabelledTable] = field(default_factory=list)
    blocks: list[LabelledBlock] = field(default_factory=list)


def load_pages(folder: Path, pattern: str = "*.pickle") -> Iterator[LabelledPage]:
    """The pages that the generator wrote into a folder."""
    for path in sorted(folder.glob(pattern)):
        yield from pickle.loads(path.read_bytes())
