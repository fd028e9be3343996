"""The page model: one vocabulary and one coordinate system for every stage.

Boxes are in points from the top left of the page as displayed. Angles are degrees, anticlockwise, from 0 to 359.
Pages count from 1; blocks, rows and columns from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from itertools import groupby, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas

PageKind = Literal["text", "scanned", "mixed", "garbled", "blank"]
Route = Literal["text", "repair", "ocr", "none"]
BlockKind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "code",
    "table",
    "caption",
    "footnote",
    "figure",
    "header",
    "footer",
    "watermark",
    "struck",
]
Role = Literal["header", "repeated_header", "body"]
Severity = Literal["info", "warning", "critical"]
Statement = Literal["income", "comprehensive_income", "balance", "cash_flow", "equity"]
Scope = Literal["consolidated", "parent"]

# What is printed on a page but is no part of its body.
FURNITURE = frozenset({"header", "footer", "watermark", "struck"})
# The check that fails when a stored correction no longer fits its document.
UNFIT_CHECK = "correction_unfit"
# The check that keeps an edited table in the queue until a person accepts it.
EDITED_CHECK = "table_edited"


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable[tuple[float, float, float, float]]) -> Box:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return tuple.__new__(cls, (min(x0), min(y0), max(x1), max(y1)))

    @property
    def width(self) -> float:
        return self[2] - self[0]

    @property
    def height(self) -> float:
        return self[3] - self[1]

    @property
    def area(self) -> float:
        x0, y0, x1, y1 = self
        return (x1 - x0) * (y1 - y0) if x0 < x1 and y0 < y1 else 0.0

    def overlap(self, other: Box) -> float:
        """The area that the two boxes share."""
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        if top >= y1 or bottom <= y0 or left >= x1 or right <= x0:
            return 0.0
        return max(min(x1, right) - max(x0, left), 0) * max(min(y1, bottom) - max(y0, top), 0)

    def grown(self, by: float) -> Box:
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def contains(self, other: Box) -> bool:
        """Whether all of `other` lies in this box."""
        return self.x0 <= other.x0 and self.y0 <= other.y0 and other.x1 <= self.x1 and other.y1 <= self.y1

    def holds(self, other: Box) -> bool:
        """Whether the middle of `other` lies in this box."""
        return self[1] <= (other[1] + other[3]) / 2 <= self[3] and self[0] <= (other[0] + other[2]) / 2 <= self[2]


@dataclass(slots=True)
class TextRun:
    """Glyphs drawn in one style along one baseline. `boxes` and `origins` have an entry for each character."""

    text: str
    boxes: Sequence[tuple[float, float, float, float]]
    origins: Sequence[tuple[float, float]]
    font: str
    size: float
    angle: int = 0
    bold: bool = False
    italic: bool = False
    color: int = 0  # 0xRRGGBB
    opacity: float = 1.0  # 0 for text that is not painted, such as a scan's OCR layer
    vertical: bool = False
    order: int = 0  # its turn in the painting of the page

    @property
    def box(self) -> Box:
        return Box.around(self.boxes)


@dataclass(slots=True)
class Word:
    """Characters with no gap between them. The box is about one font size tall."""

    text: str
    box: Box
    font: str = ""
    size: float = 10.0
    angle: int = 0
    bold: bool = False
    italic: bool = False
    color: int = 0
    confidence: float = 1.0


@dataclass(slots=True)
class Fill:
    """A filled rectangle too thick to be a rule."""

    box: Box
    color: int


class Rule(NamedTuple):
    """A level or upright line: `at` is its y or its x, and it runs from `start` to `end` on the other axis."""

    level: bool
    at: float
    start: float
    end: float

    @property
    def box(self) -> Box:
        return (
            Box(self.start, self.at, self.end, self.at) if self.level else Box(self.at, self.start, self.at, self.end)
        )


class Cover(NamedTuple):
    """An opaque shape or picture, which hides the runs of a lower `order`. A picture has no colour."""

    box: Box
    order: int
    color: int | None = None


@dataclass(slots=True)
class Finding:
    """Something that a person should know about a document. It becomes a row of `checks`."""

    check: str
    severity: Severity
    message: str
    page: int | None = None
    table_id: str | None = None
    box: Box | None = None  # where on the page to look


@dataclass(slots=True)
class Cell:
    """A merged cell is one Cell, at its top left position."""

    page: int
    row: int
    col: int
    text: str
    box: Box
    row_span: int = 1
    col_span: int = 1
    role: Role = "body"
    value: Decimal | None = None
    confidence: float = 1.0  # the probability that this cell's borders are right
    indent: float = 0.0  # font sizes from the cell's left side to the start of its first line
    bold: bool = False
    text_confidence: float = 1.0  # the probability that its text is read right; 1 for a sound text layer


_CELL_FIELDS = [each.name for each in fields(Cell)]


class Fact(NamedTuple):
    """A numeric body cell, with what it is a number of. What the page does not settle is None."""

    page: int
    row: int
    col: int
    row_label: str | None
    row_path: str | None  # the section rows above it, joined by " > "
    column_path: str | None  # the header cells above it, joined by " > "
    value: Decimal  # as printed
    scale: int | None
    unit: str | None  # an ISO 4217 code, or a name such as "percent" or "shares"
    amount: Decimal | None  # value times scale
    period_end: date | None
    period_months: int | None  # None for a balance at an instant
    is_total: bool
    is_nil: bool  # a dash stands for its 0
    discrepancy: Decimal | None  # a total less the sum of its parts: 0 if it adds up, None if it was not tested
    confidence: float | None = None  # the probability that every field that is not None is right
    flagged: bool = False  # a person should look
    doubt: str | None = None  # the likeliest fault
    verified_by: str | None = None  # its witnesses, such as "sum,repeat"


class Filing(NamedTuple):
    """What the cover of a company's report says. What it does not say is None."""

    entity: str | None = None
    entity_code: str | None = None  # a ticker or stock code
    form: str | None = None  # such as "10-K" or "annual_report"
    period_end: date | None = None
    period_months: int | None = None


class Financial(NamedTuple):
    """A figure from a primary statement, under a standard concept."""

    scope: Scope
    concept: str
    period_end: date
    period_months: int | None  # None for a balance
    amount: Decimal  # in whole units, with XBRL's sign
    unit: str | None
    confidence: float | None
    flagged: bool
    table_id: str
    page: int
    row: int
    col: int
    statement: Statement
    label: str | None  # of its row, as printed
    scale: int
    doubt: str | None
    verified_by: str | None
    failed_check: str | None = None  # the identity that fails, on the figure that answers for it
    discrepancy: Decimal | None = None


@dataclass(slots=True)
class Table:
    """Cells that tile a grid, in row order. Until the document is cleaned, a Table is the part on one page."""

    cells: list[Cell]
    method: str
    confidence: float
    table_id: str = ""
    caption: str | None = None
    unit: str | None = None
    notes: str | None = None
    stray_chars: int = 0  # characters inside the table's box that are in no cell
    alternatives: list[Table] = field(default_factory=list, repr=False)  # other readings of its part on one page
    facts: list[Fact] = field(default_factory=list, repr=False)
    doubt: str | None = None  # the likeliest way for its grid to be wrong
    base_confidence: float | None = field(default=None, repr=False)  # before the user's own calibration
    period: str | None = None  # as a reviewer typed it
    is_context_set: bool = False  # `unit` and `period` are a reviewer's, and its facts follow them
    statement: Statement | None = None  # of a primary statement only
    scope: Scope | None = None
    risk: float = 1.0  # the probability that content is lost, or stands under the wrong row or heading

    def __post_init__(self) -> None:
        self.risk = min(self.risk, round(1 - self.confidence, 3))  # a grid that is exactly right does no harm

    def __getstate__(self) -> dict[str, Any]:
        # Cells pass between stages by the million, and as columns they pickle in a third of the time.
        columns = {name: list(map(attrgetter(name), self.cells)) for name in _CELL_FIELDS}
        columns["box"] = list(map(tuple, columns["box"]))
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"cells": columns}

    def __setstate__(self, state: dict[str, Any]) -> None:
        columns = state["cells"] | {"box": map(tuple.__new__, repeat(Box), state["cells"]["box"])}
        for name, value in (state | {"cells": list(map(Cell, *columns.values()))}).items():
            setattr(self, name, value)

    @property
    def n_rows(self) -> int:
        return max([cell.row + cell.row_span for cell in self.cells])

    @property
    def n_cols(self) -> int:
        return max([cell.col + cell.col_span for cell in self.cells])

    @property
    def page_start(self) -> int:
        return min([cell.page for cell in self.cells])

    @property
    def page_end(self) -> int:
        return max([cell.page for cell in self.cells])

    def without_reprints(self) -> list[Cell]:
        """The cells less the header that later pages print again. One further down says something new, and stays."""
        names = {"".join(cell.text.split()) for cell in self.cells if cell.role == "header"} | {""}
        kept: list[Cell] = []
        begun = 0  # the last page that has had a row of the body
        for _, group in groupby(self.cells, lambda cell: cell.row):
            row = list(group)
            begun = row[0].page if row[0].role == "body" else begun
            opens_page = row[0].role == "repeated_header" and row[0].page != begun
            if not (opens_page and all("".join(cell.text.split()) in names for cell in row)):
                kept += row
        return kept

    def to_pandas(self, *, fill_merged: bool = False) -> pandas.DataFrame:
        """The body rows under their header names. With `fill_merged`, a merged cell fills its whole span."""
        from pdflake.core.dataframes import to_frame

        return to_frame(self.without_reprints(), self.n_cols, fill_merged=fill_merged)


@dataclass(slots=True)
class Block:
    """A piece of a page. Until the document is cleaned, `text` keeps its printed line breaks."""

    kind: BlockKind
    text: str
    box: Box
    font: str = ""
    size: float = 0.0
    bold: bool = False
    level: int | None = None  # of a heading, from 1
    section: str = ""  # the headings above this block, joined by " > "
    continues: bool = False  # this block goes on from the last paragraph of the page before
    table: Table | None = field(default=None, repr=False)
    entries: tuple[tuple[str, Box], ...] = field(default=(), repr=False, compare=False)  # of a line with tab stops


@dataclass(slots=True)
class Drawing:
    """What is drawn on a page, read once. Layout turns it into blocks, and then it is dropped."""

    runs: list[TextRun] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)  # from OCR, beside those that the runs will give
    rules: list[Rule] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    curves: list[Box] = field(default_factory=list)  # the bounds of every other path
    images: list[Box] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    ticks: list[Word] = field(default_factory=list)  # ticks and crosses that are drawn as shapes
    dots: list[Box] = field(default_factory=list)  # small round or square shapes, which may be bullets


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    kind: PageKind = "text"
    evidence: str = ""  # why triage chose the kind
    route: Route = "text"
    method: str = "text"
    confidence: float = 1.0
    used_model: bool = False
    ink: float | None = None  # the share of the page that is dark; measured only where there is little text
    angle: int = field(default=0, kw_only=True)  # the quarter turn at which most of its text is printed
    skew: float = 0.0  # degrees by which a scan is tilted; its boxes are level until the document is cleaned
    needs: str | None = None  # the OCR that this page had to go without: "ocr", or "ocr:" and a language
    blocks: list[Block] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    drawing: Drawing = field(default_factory=Drawing, repr=False)
    label: str | None = None  # the number that the file gives the page, such as "iv", if it numbers its pages

    @property
    def text(self) -> str:
        """The body in reading order, tables included, with no header, footer or watermark."""
        return "\n\n".join(block.text for block in self.blocks if block.text and block.kind not in FURNITURE)


@dataclass(slots=True)
class Font:
    name: str
    type: str
    encoding: str
    embedded: bool
    has_to_unicode: bool
    health: str = "ok"
    repair: str | None = None  # how its text was recovered


@dataclass(slots=True)
class Bookmark:
    level: int
    title: str
    page: int | None


@dataclass(slots=True)
class Field:
    page: int | None
    name: str
    value: str
    kind: str
    box: Box | None = field(default=None, repr=False, compare=False)  # of its widget


@dataclass(slots=True)
class Annotation:
    page: int
    kind: str
    text: str
    box: Box


@dataclass(slots=True)
class Document:
    doc_id: str
    page_count: int
    pdf_version: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    encrypted: bool = False
    permissions: list[str] = field(default_factory=list)
    revisions: int = 1
    attachments: list[str] = field(default_factory=list)  # the names of those that are read as documents
    outline: list[Bookmark] = field(default_factory=list)
    fonts: list[Font] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    file_type: str = "pdf"  # or that of an image, an archive or an e-mail
    passed_over: list[str] = field(default_factory=list)  # the names of the other attachments
    file_name: str | None = None
    manifest: dict[str, Any] = field(default_factory=dict)  # the other columns of its manifest's row
    filing: Filing | None = None
    financials: list[Financial] = field(default_factory=list, repr=False)

    @property
    def blocks(self) -> list[Block]:
        return [block for page in self.pages for block in page.blocks]
