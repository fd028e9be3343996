"""Whole documents: which pieces and tables each genre has, and how they fill its pages."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from training.generator import filings
from training.generator import pieces as p
from training.generator.dice import Dice
from training.generator.document import Beside, Columns, Document, Figure, PageBreak, Panel, Text
from training.generator.furniture import Furniture
from training.generator.measure import line_count
from training.generator.showpieces import TEXTUAL
from training.generator.tables.model import Table
from training.generator.theme import Theme
from training.generator.writer import Writer

if TYPE_CHECKING:
    from training.generator.document import Node
    from training.generator.pieces import Piece


class Genre(NamedTuple):
    columns: tuple[int, ...]
    tables: float  # the share of its pieces that are tables
    families: dict[str, float]
    pieces: dict[Piece, float]


_TEXT = {p.section: 5.0, p.prose: 4.0, p.items: 1.0}
_SCHOLARLY = _TEXT | {p.figure: 1.6, p.references: 0.35}
_OFFICE = {"office": 5.0, "words": 3.0, "key-value": 1.2, "government": 2.5, "statement": 0.7, "stack": 0.3}
_OFFICE["passages"] = 0.7
_FRONT = {filings.cover: 0.35, filings.signed: 0.3, filings.numbered_items: 0.3}
_SHOWY = {p.cards: 3.0, p.sidebar: 2.0, p.figure: 2.0, p.lead: 1.5, p.callout: 1.0}
GENRES = {
    "paper": Genre(
        (1, 2, 2), 0.42, {"paper": 12, "words": 1, "key-value": 0.6}, _SCHOLARLY | {p.formula: 1.5, p.code: 0.3}
    ),
    "journal": Genre(
        (1, 2, 2, 2, 3), 0.33, {"journal": 8, "words": 2, "paper": 0.5, "passages": 0.6}, _SCHOLARLY | {p.formula: 0.3}
    ),
    "filing": Genre(
        (1,), 0.45, {"statement": 9, "office": 1, "words": 0.6}, _TEXT | _FRONT | {p.signatures: 0.2, p.contents: 0.15}
    ),
    "report": Genre(
        (1, 1, 1, 2), 0.35, _OFFICE, _TEXT | {p.figure: 1.3, p.contents: 0.5, p.callout: 0.6, p.index: 0.15}
    ),
    "manual": Genre(
        (1, 1, 1, 2), 0.2, _OFFICE | {"words": 8}, _TEXT | {p.code: 3, p.items: 3, p.callout: 1, p.figure: 1}
    ),
    "research": Genre(
        (1, 1, 2), 0.6, {"forecast": 4, "office": 2, "government": 1}, _TEXT | {p.figure: 3, p.sidebar: 2}
    ),
    "annual": Genre((1,), 0.7, {"annual": 8, "key-value": 1.5, "words": 1}, {p.section: 3, p.prose: 1, p.items: 1}),
    "front": Genre(
        (1, 1, 2),
        0.05,
        _OFFICE,
        dict.fromkeys(_FRONT, 1.0) | {p.contents: 4, p.index: 1, p.signatures: 1, p.addresses: 1, p.section: 1},
    ),
    "invoice": Genre(
        (1,), 0.55, {"invoice": 5, "ledger": 3, "key-value": 2}, {p.addresses: 3, p.prose: 1, p.section: 1}
    ),
    "form": Genre((1,), 0.2, {"key-value": 2, "office": 1}, _TEXT | {p.blanks: 5, p.signatures: 2, p.addresses: 2}),
    "brochure": Genre(
        (1, 1, 2, 2, 3), 0.06, _OFFICE, _TEXT | _SHOWY | {p.section: 8, p.addresses: 0.4, p.contents: 0.2}
    ),
    "magazine": Genre((3, 4, 4, 5), 0.05, _OFFICE, {p.section: 8, p.prose: 8, p.items: 4, p.figure: 0.7, p.index: 0.1}),
    "slides": Genre((1,), 0.2, _OFFICE, _SHOWY | {p.items: 6, p.code: 0.4}),
    "tutorial": Genre((1,), 0.0, _OFFICE, {p.code: 40}),
    "printout": Genre((1,), 0.55, _OFFICE | {"ledger": 3, "invoice": 3, "paper": 2}, _TEXT),
}
OFFICE_GENRES = {"journal": 30, "filing": 20, "report": 21, "manual": 6, "research": 5, "invoice": 11, "form": 3}
OFFICE_GENRES |= {"brochure": 5, "slides": 2, "paper": 2, "annual": 14, "front": 4}
TEXT_GENRES = {"journal": 14, "filing": 12, "report": 20, "manual": 12, "research": 4, "invoice": 3, "form": 4}
TEXT_GENRES |= {"brochure": 24, "slides": 7, "paper": 3}
SHEETS = ((612, 792), (595, 842), (595, 842), (612, 792), (595, 794), (504, 720))
# In a document made for its text, tables are this much rarer.
FEWER_TABLES = 0.25


def make_document(seed: str, typesetter: str, *, textual: bool = False, name: str = "") -> Document:
    """`name` is a genre's, if it is not to be chosen at random."""
    dice = Dice(seed)
    genres = {"latex": {"paper": 16, "journal": 3, "manual": 1}, "monospace": {"printout": 1}}
    name = name or dice.weighted(genres.get(typesetter, TEXT_GENRES if textual else OFFICE_GENRES))
    languages = {"en": 3, "zh": 6} if name == "research" else {"en": 5, "zh": 4, "ru": 2} if name == "report" else None
    languages = {"zh": 9, "ru": 1} if name == "annual" else languages
    language = "en" if typesetter in genres else dice.weighted(languages or {"en": 8, "zh": 1, "ru": 1})
    theme = Theme(Writer(dice, language), name)
    theme.writer.formulas = typesetter == "latex"
    width, height = dice.pick((720, 540), (960, 540)) if name == "slides" else dice.choice(SHEETS)
    if name != "slides" and dice.chance({"brochure": 0.35, "magazine": 0.7}.get(name, 0.07)):
        width, height = height, width
    document = Document(name, language, width, height, dice.pick(dice.uniform(28, 60), dice.uniform(45, 95)), 0, 0)
    Furniture(theme.writer, document, theme.body.size, varied=textual)
    genre = GENRES[name]
    genre = genre._replace(tables=genre.tables * (FEWER_TABLES if textual else dice.pick(0.5, 1, 1, 1.6)))
    if textual:
        genre = genre._replace(pieces=genre.pieces | TEXTUAL)
    _Composer(theme, genre, document).fill(dice.few(1, 5) if textual else dice.few(1, 3))
    return document


def height_of(node: Node, width: float) -> float:
    """An estimate, in points."""
    match node:
        case Text():
            lines = line_count(node.text, (width - node.left) / node.size, node.face.width)
            return node.before + node.after + lines * node.size * node.leading
        case Table() | Figure():
            return node.height
        case Panel():
            return 2 * (node.pad + node.space) + sum(height_of(child, node.width) for child in node.children)
        case Beside():
            return max(height_of(panel, panel.width) for panel in node.panels)
        case Columns():
            return sum(height_of(child, width / node.count) for child in node.children) / node.count
    return 0.0


class _Composer:
    def __init__(self, theme: Theme, genre: Genre, document: Document) -> None:
        self.theme, self.genre, self.document, self.dice = theme, genre, document, theme.dice
        self.width = document.width - 2 * document.side
        self.height = document.height - document.top - document.bottom
        narrowest = 12 if document.genre == "magazine" else 16
        self.columns = min(self.dice.choice(genre.columns), max(1, int(self.width / theme.body.size / narrowest)))
        self.gap, self.ruled = self.dice.uniform(10, 28), self.dice.chance(0.07)

    def fill(self, pages: int) -> None:
        children, dice = self.document.children, self.dice
        for page in range(pages):
            nodes: list[Node] = [self.theme.heading(1)] if self.document.genre == "slides" else []
            if not page and not nodes and dice.chance(0.3):
                nodes += p.opening(self.theme, self.width)
            children += self._page(nodes)
            if page + 1 < pages and (self.document.genre == "slides" or dice.chance(0.25)):
                children.append(PageBreak())

    def _page(self, nodes: list[Node]) -> list[Node]:
        room = self.height * self.dice.uniform(0.85, 1.05) - sum(height_of(node, self.width) for node in nodes)
        if self.columns == 1:
            return nodes + self._flow(self.width, room)
        if self.dice.chance(1.2 * self.genre.tables):
            wide = self._table(self.width, room) if self.dice.chance(0.85) else p.figure(self.theme, self.width)
            nodes, room = nodes + wide, room - sum(height_of(node, self.width) for node in wide)
        width = (self.width - (self.columns - 1) * self.gap) / self.columns - 0.5
        flow = [node for _ in range(self.columns) for node in self._flow(width, room)]
        return [*nodes, Columns(flow, self.columns, self.gap, self.ruled)] if flow else nodes

    def _flow(self, width: float, room: float) -> list[Node]:
        nodes: list[Node] = []
        for _ in range(16):
            if room < 3 * self.theme.body.size:
                break
            tabled = room > 70 and self.dice.chance(self.genre.tables)
            piece = self._table(width, room) if tabled else self.dice.weighted(self.genre.pieces)(self.theme, width)
            height = sum(height_of(node, width) for node in piece)
            if height < room + 25:
                nodes, room = nodes + piece, room - height
        return nodes

    def _table(self, width: float, room: float) -> list[Node]:
        dice, family = self.dice, self.dice.weighted(self.genre.families)
        if self.document.language == "zh" and family in ("office", "government", "statement") and dice.chance(0.7):
            family = "chinese"
        paired = {"forecast": 0.6, "paper": 0.12, "office": 0.12}.get(family, 0.05) * (
            self.document.genre != "printout"
        )
        if width > 380 and dice.chance(paired):
            return [p.beside(width, 2, dice.uniform(10, 30), lambda each: p.table(self.theme, each, family, room - 45))]
        if (
            self.columns == 1
            and self.document.genre not in ("slides", "paper")
            and dice.chance(0.15 + 0.3 * (family == "annual"))
        ):
            return self._long_table(width, family, room)
        nodes = p.table(self.theme, width, family, room - 45)
        if dice.chance(0.1):  # another follows at once
            nodes += p.table(self.theme, width, family, room - 45 - sum(height_of(node, width) for node in nodes))
        return nodes

    def _long_table(self, width: float, family: str, room: float) -> list[Node]:
        """A table that is free to go on over the page."""
        nodes = [node for panel in p.table(self.theme, width, family, room) for node in getattr(panel, "children", [])]
        for node in nodes:
            if isinstance(node, Table):
                node.repeats_header = self.dice.chance(0.5)
        return [*nodes, self.theme.text("\xa0")]
