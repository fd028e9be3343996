"""Documents as a line printer sets them: one size of Courier, and rules typed with -, =, | and +."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import pymupdf

from training.generator.dice import Dice
from training.generator.document import Document, Panel, Text, plain
from training.generator.labels import Inks
from training.generator.overlay import MONO_ADVANCE
from training.generator.tables.model import Cell, Table

if TYPE_CHECKING:
    from training.generator.document import Node

Row = list[tuple[int, str, int]]  # each piece's column, text and ink
TYPED = str.maketrans({"−": "-", "–": "-", "—": "--", "≥": ">=", "✓": "Y", "✗": "N", "•": "*", "↑": "", "\xa0": " "})
FLUSH = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}


def typeset(documents: list[Document], inks: Inks, path: Path) -> None:
    with pymupdf.open() as pdf:
        for document in documents:
            inks.document, dice = document, Dice(document.side)
            width, size = document.width - 2 * document.side, dice.pick(8, 9, 10)
            rows = _rows(document.children, int(width / size / MONO_ADVANCE), inks, dice)
            widest = max((col + len(text) for row in rows for col, text, _ in row), default=1)
            size = min(size, width / widest / MONO_ADVANCE)
            pitch = size * dice.pick(1.0, 1.13, 1.2, 1.2, 1.4)
            count = int((document.height - document.top - document.bottom) / pitch)
            for first in range(0, len(rows), count):
                _print(pdf, document, rows[first : first + count], size, pitch)
        pdf.save(path)


def _print(pdf: pymupdf.Document, document: Document, rows: list[Row], size: float, pitch: float) -> None:
    page = pdf.new_page(width=document.width, height=document.height)
    page.insert_font("cour")
    operators = [f"BT /cour {size:.2f} Tf"]
    for at, row in enumerate(rows, 1):
        for col, text, ink in row:
            x, y = document.side + col * MONO_ADVANCE * round(size, 2), document.height - document.top - at * pitch
            color = " ".join(f"{part / 255:.4f}" for part in ink.to_bytes(3, "big"))
            operators.append(f"{color} rg 1 0 0 1 {x:.2f} {y:.2f} Tm <{text.encode('cp1252', 'replace').hex()}> Tj")
    xref = pdf.get_new_xref()
    pdf.update_object(xref, "<<>>")
    pdf.update_stream(xref, "\n".join([*operators, "ET"]).encode())
    page.set_contents(xref)


def _wrapped(text: str, width: int) -> list[str]:
    parts = plain(text).translate(TYPED).split("\n")
    return [line for part in parts for line in textwrap.wrap(part, max(width, 1))]


def _rows(nodes: list[Node], width: int, inks: Inks, dice: Dice) -> list[Row]:
    rows: list[Row] = []
    for node in nodes:
        if isinstance(node, Panel):
            rows += [*_rows(node.children, width, inks, dice), []]
        elif isinstance(node, Table):
            rows += _Printout(node, inks, dice).rows()
        elif isinstance(node, Text):
            text, ink = f"{node.marker} {node.text}".strip(), inks.of(node)
            lines = _wrapped(text.upper() if node.kind == "heading" else text, width)
            rows += [[(int(FLUSH[node.align] * (width - len(line))), line, ink)] for line in lines]
            rows += [[]] * (node.kind in ("paragraph", "heading"))
    return rows


class _Printout:
    def __init__(self, table: Table, inks: Inks, dice: Dice) -> None:
        self.table, self.inks, self.places = table, inks, table.by_place()
        self.barred = any(cell.right for cell in table.cells)
        self.gap = 3 if self.barred else dice.pick(1, 2, 2, 3, 4)
        self.dashes, self.joint = dice.pick("--", "--", "=-", "=="), dice.pick("+", "+", "|", "-")
        self.broken = not self.barred and dice.chance(0.5)
        widths = [int(width / 0.68) for width in table.widths]
        for cell in table.cells:
            if cell.col_span == 1:
                is_number = table.columns[cell.col] == "number" and table.rows[cell.row] != "header"
                parts = plain(cell.text).translate(TYPED).split("\n" if is_number else None)
                widths[cell.col] = max([widths[cell.col], *(len(part) + self._indent(cell) for part in parts)])
        self.starts = [self.gap * self.barred + sum(widths[:col]) + col * self.gap for col in range(len(widths) + 1)]

    def _indent(self, cell: Cell) -> int:
        return int(2 * cell.indent) + 2 * bool(cell.prefix)

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for at, cells in enumerate(self.table.by_row()):
            rows += self._rule(at) or [[]] * (at in self.table.space_above)
            rows += self._lines(at, cells)
        return rows + self._rule(len(self.table.rows))

    def _lines(self, at: int, cells: list[Cell]) -> list[Row]:
        rooms = [self.starts[cell.end_col] - self.gap - self.starts[cell.col] - self._indent(cell) for cell in cells]
        texts = [_wrapped(cell.text, room) for cell, room in zip(cells, rooms, strict=True)]
        bars = [(self._bar(col), "|", 0) for col in range(len(self.starts)) if self._has_bar(at, col)]
        rows = [list(bars) for _ in range(max(1, *map(len, texts)))]
        for cell, room, lines in zip(cells, rooms, texts, strict=True):
            ink, start = self.inks.of(cell, self.table), self.starts[cell.col] + self._indent(cell)
            first = len(rows) - len(lines) if cell.valign == "bottom" else 0
            for number, line in enumerate(lines, first):
                shown = line.ljust(room, ".") if cell.leader and number == first + len(lines) - 1 else line
                rows[number].append((start + int(FLUSH[cell.align] * (room - len(shown))), shown, ink))
            if cell.prefix and lines:
                rows[first].append((self.starts[cell.col], cell.prefix, ink))
        return rows

    def _bar(self, col: int) -> int:
        return self.starts[col] - (self.gap + 1) // 2

    def _has_bar(self, row: int, col: int) -> bool:
        before, after = self.places.get((row, col - 1)), self.places.get((row, col))
        return before is not after and bool((before and before.right) or (after and after.left))

    def _rule(self, row: int) -> list[Row]:
        typed = [" "] * (self.starts[-1] + 1)
        for col in range(len(self.table.columns)):
            above, below = self.places.get((row - 1, col)), self.places.get((row, col))
            line = (above and above.bottom) or (below and below.top)
            if not line or above is below:
                continue
            start, stop = self.starts[col], self.starts[col + 1] - self.gap
            if self.barred:
                start, stop = self._bar(col), self._bar(col + 1) + 1
            elif col + 1 < len(self.table.columns) and not (self.broken or line.trimmed):
                stop += self.gap
            dash = "=" if line.style == "double" else self.dashes[row > self.table.header_rows]
            typed[start:stop] = dash * (stop - start)
            if self.barred:
                typed[start] = typed[stop - 1] = self.joint
        text = "".join(typed).rstrip()
        return [[(0, text, 0)]] if text else []
