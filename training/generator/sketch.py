"""Documents set straight into words and shapes, with no typesetter and no PDF.

The widths are estimates and tables are only boxes, which is enough for kinds of text at a tenth of the cost.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pdflake.core.types import Box, Drawing, Word
from training.generator.dice import Dice
from training.generator.document import Beside, Columns, Document, Figure, PageBreak, Panel, Text, spans
from training.generator.genres import height_of, make_document
from training.generator.measure import MONOS, UNBROKEN, ems
from training.generator.overlay import MONO_ADVANCE, Overlay
from training.generator.tables.model import Table
from training.pages import LabelledBlock, LabelledCell, LabelledPage, LabelledTable

if TYPE_CHECKING:
    from training.generator.document import Node

FLUSH = {"center": 0.5, "right": 1.0}
# A word, how it is marked, its width, and the space after it.
Token = tuple[str, str, float, float]


def sketch_pages(seed: str, genre: str = "") -> list[LabelledPage]:
    document = make_document(seed, "sketch", textual=True, name=genre)
    pages = _Sketcher(document, Dice(seed), seed).pages()
    for at, page in enumerate(pages):
        if document.furnish:
            document.furnish(Overlay(page), at, len(pages))
    return pages


class _Sketcher:
    def __init__(self, document: Document, dice: Dice, name: str) -> None:
        self.document, self.name, self.order, self.done = document, name, 0, list[LabelledPage]()
        # Designers often stress text by a medium weight, which no flag in the file reports.
        self.plain, self.strong = dice.weighted(
            {("", "-Bold"): 7, ("", "-Medium"): 1.2, ("-Light", "-Bold"): 1, ("-Light", ""): 0.5}
        )
        self.floor = document.height - document.bottom

    def pages(self) -> list[LabelledPage]:
        document = self.document
        width, y = document.width - 2 * document.side, self._turn()
        for node in document.children:
            least = 3 * node.size if isinstance(node, Text) else height_of(node, width) * 0.9
            if y > document.top and (isinstance(node, PageBreak) or y + least > self.floor):
                y = self._turn()
            if isinstance(node, Text):
                y = self._text(node, document.side, y, width, flowing=True)
            else:
                y = self._node(node, document.side, y, width)
        return [
            page for page in self.done if page.blocks and max(w.box.y1 for w in page.drawing.words) < self.floor + 8
        ]

    def _turn(self) -> float:
        document = self.document
        group = f"{self.name}-{document.genre}-{document.language}"
        self.page = LabelledPage(
            f"{self.name}:{len(self.done)}", group, "sketch", document.width, document.height, Drawing()
        )
        self.done.append(self.page)
        return document.top

    def _node(self, node: Node, x: float, y: float, width: float) -> float:
        """Set a node with its top at y, and return where it ends."""
        self.order += 1
        match node:
            case Text():
                return self._text(node, x, y, width)
            case Table():
                self._table(node, Box(x, y + 2, x + min(node.width, width), y + node.height))
                return y + node.height + 3
            case Figure():
                overlay, left = Overlay(self.page), x + (width - node.width) / 2
                overlay.order = self.order
                node.draw(overlay, Box(left, y + 2, left + node.width, y + node.height))
                return y + node.height + 3
            case Panel():
                return self._panel(node, x, y + node.space) + node.space
            case Beside():
                lefts = [x + sum(p.width + node.gap for p in node.panels[:at]) for at in range(len(node.panels))]
                return 4 + max(self._panel(panel, left, y + 4) for panel, left in zip(node.panels, lefts, strict=True))
            case Columns():
                return self._columns(node, x, y + 4, width)
        return y

    def _panel(self, panel: Panel, x: float, top: float) -> float:
        y = top + panel.pad
        for child in panel.children:
            y = self._node(child, x + panel.pad, y, panel.width - 2 * panel.pad)
        box = Box(x, top, x + panel.width, y + panel.pad)
        if panel.framed:
            Overlay(self.page).frame(box)
        if panel.fill:
            Overlay(self.page).fill(box, panel.fill)
        if panel.pictured:
            self.page.drawing.images.append(box)
        return box.y1

    def _columns(self, node: Columns, x: float, top: float, width: float) -> float:
        each = (width + node.gap) / node.count - node.gap
        floor = min(self.floor, top + 1.15 * height_of(node, width) + 20)
        column, y, end = 0, top, top
        for child in node.children:
            least = height_of(child, each) + (3 * child.size if isinstance(child, Text) and child.level else 0)
            if y + least > floor and y > top:
                column, y = column + 1, top
            if column < node.count and y + least < self.floor:
                y = self._node(child, x + column * (each + node.gap), y, each)
                end = max(end, y)
        return end

    def _table(self, table: Table, box: Box) -> None:
        words, size = self.page.drawing.words, table.size
        self.page.tables.append(LabelledTable([LabelledCell(0, 0, 1, 1, [len(words), len(words) + 1])], 0))
        words.append(Word("0" * 5 * len(table.cells), Box(box.x0, box.y0, box.x0 + size, box.y0 + size), "Table", size))
        words.append(Word("0", Box(box.x1 - size, box.y1 - size, box.x1, box.y1), "Table", size))

    def _text(self, text: Text, x: float, y: float, width: float, *, flowing: bool = False) -> float:
        self.order += 1
        y += text.before * (y > self.document.top)
        block = None
        for at, (tokens, is_last) in enumerate(self._lines(text, width - text.left)):
            if flowing and y + text.size > self.floor:
                y, block = self._turn(), None
            if block is None:
                block = LabelledBlock(text.kind, self.order, text.level, [])
                self.page.blocks += [block] * bool(text.text.strip())
            top, start = y + (text.leading - 1) * text.size / 2, x + text.left
            if not at and text.marker:
                self._line(text, block, self._tokens(text, text.marker), start + text.first, top, 0)
            start += text.first * (not at and not text.marker)
            spare = x + width - start - sum(token[2] + token[3] for token in tokens)
            stretch = spare / (len(tokens) - 1) if text.align == "justify" and not is_last and len(tokens) > 3 else 0
            end = self._line(text, block, tokens, start + FLUSH.get(text.align, 0) * spare, top, stretch)
            if is_last and (text.tail or text.leader):
                self._tail(text, block, end, x + width, top)
            y += text.leading * text.size
        if text.underlined:
            Overlay(self.page).line(x, y + 1, x + width, y + 1)
        return y + text.after

    def _tail(self, text: Text, block: LabelledBlock, start: float, end: float, top: float) -> None:
        room = end - start - text.size * (0.6 * len(text.tail) + 0.5)
        if text.leader and room > text.size:
            self._line(text, block, [(text.leader * int(3 * room / text.size), "", room, 0)], start, top, 0)
        self._line(text, block, self._tokens(text, text.tail), end - 0.55 * text.size * len(text.tail), top, 0)

    def _tokens(self, text: Text, line: str) -> list[Token]:
        is_mono, tokens = text.face in MONOS, []
        for how, part in spans(line):
            for word in UNBROKEN.findall(part):
                bare = word.rstrip(" ")
                wide = MONO_ADVANCE * len(bare) if is_mono else ems(bare, text.face.width)
                space = (MONO_ADVANCE if is_mono else 0.27) * (bare != word or bool(how))
                tokens.append((bare, how, wide * text.size, space * text.size))
        return tokens

    def _lines(self, text: Text, width: float) -> list[tuple[list[Token], bool]]:
        lines = []
        for part in text.text.split("\n"):
            line, used = list[Token](), 0 if lines or text.marker else text.first
            for token in self._tokens(text, part):
                if line and used + token[2] > width and text.kind != "code":
                    lines.append((line, False))
                    line, used = [], 0
                line.append(token)
                used += token[2] + token[3]
            lines.append((line, True))
        return lines

    def _line(
        self, text: Text, block: LabelledBlock, tokens: list[Token], x: float, top: float, stretch: float
    ) -> float:
        words, joined = self.page.drawing.words, False
        for token, how, width, space in tokens:
            strong, italic = text.bold or how == "b", text.italic or how == "i"
            font = text.face.name.replace(" ", "") + (self.strong if strong else self.plain) + "-Italic" * italic
            size, step, offset = text.size * (0.7 if how == "^" else 1), width / len(token), 0
            for part in token.split("\xa0"):
                box = Box(x + offset * step, top, x + (offset + len(part)) * step, top + size)
                if part and joined and not offset:
                    words[-1].text, words[-1].box = words[-1].text + part, words[-1].box._replace(x1=box.x1)
                elif part:
                    block.words.append(len(words))
                    words.append(Word(part, box, font, size, 0, "-Bold" in font, italic, text.color))
                offset += len(part) + 1
            x, joined = x + width + space + stretch, not space and bool(block.words)
        return x
