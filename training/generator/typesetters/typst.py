"""Documents as Typst."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import typst

from training.generator.document import Beside, Columns, Document, Face, Figure, Panel, Text, spans
from training.generator.labels import Inks
from training.generator.measure import SERIFS
from training.generator.tables.model import Cell, Line, Slot, Table, with_gutters

if TYPE_CHECKING:
    from training.generator.document import Node

FUNCTIONS = {"b": "strong", "i": "emph", "u": "underline", "^": "super"}
PREAMBLE = """#set text(top-edge: 0.8em, bottom-edge: -0.2em)
#set block(spacing: 0pt)
#set par(spacing: 0pt)
#set super(typographic: false)
"""
HEIGHTS = {"top": "top", "middle": "horizon", "bottom": "bottom"}


def typeset(documents: list[Document], inks: Inks, path: Path) -> None:
    parts = [PREAMBLE]
    for document in documents:
        inks.document = document
        margin = f"(x: {document.side:.1f}pt, top: {document.top:.1f}pt, bottom: {document.bottom:.1f}pt)"
        parts.append(f"#set page(width: {document.width}pt, height: {document.height}pt, margin: {margin})")
        parts += [f'#set text(lang: "{document.language}")', f"#{_all(document.children, inks)}"]
    source = path.with_suffix(".typ")
    source.write_text("\n".join(parts))
    typst.compile(str(source), output=str(path))


def _rgb(color: int | None) -> str:
    return f'rgb("{color:06x}")' if color is not None else "none"


def _all(nodes: list[Node], inks: Inks) -> str:
    return "{" + "\n".join(["[]", *(_node(node, inks) for node in nodes)]) + "}"


def _node(node: Node, inks: Inks) -> str:
    match node:
        case Text():
            return _text(node, inks.of(node))
        case Table():
            return _table(node, inks)
        case Figure():
            size = f"width: {node.width:.1f}pt, height: {node.height:.1f}pt"
            return f"align(center, rect({size}, fill: {_rgb(inks.of(node))}))"
        case Panel():
            shape = f"width: {node.width:.1f}pt, inset: {node.pad:.1f}pt, spacing: {node.space:.1f}pt"
            paint = f"fill: {_rgb(node.fill)}, stroke: {'0.6pt' if node.framed else 'none'}"
            return f"block(breakable: false, {shape}, {paint}, {_all(node.children, inks)})"
        case Beside():
            panels = ", ".join(_node(panel, inks) for panel in node.panels)
            return f"block(spacing: 6pt, grid(columns: {len(node.panels)}, gutter: {node.gap:.1f}pt, {panels}))"
        case Columns():
            return f"block(spacing: 8pt, columns({node.count}, gutter: {node.gap:.1f}pt, {_all(node.children, inks)}))"
    return "pagebreak(weak: true)"


def _inline(text: str) -> str:
    parts = (f"{FUNCTIONS.get(how, '')}({json.dumps(part, ensure_ascii=False)})" for how, part in spans(text))
    return " + ".join(["[]", *parts])


def _font(face: Face, size: float, leading: float) -> str:
    chinese = "AR PL SungtiL GB" if face in SERIFS else "WenQuanYi Micro Hei"
    font = f'set text(font: ("{face.name}", "Liberation Serif", "{chinese}", "DejaVu Sans"), size: {size}pt)'
    return f"{font}; set par(leading: {leading - 1:.2f}em)"


def _inked(thing: Text | Cell, ink: int, body: str) -> str:
    emphasis = 'weight: "bold", ' * thing.bold + 'style: "italic", ' * thing.italic
    return f"text(fill: {_rgb(ink)}, {emphasis}{body})"


def _text(text: Text, ink: int) -> str:
    body = _inline(text.text)
    if text.marker:
        body = f"box(width: {-text.first:.1f}pt, {_inline(text.marker)}) + {body}"
    elif text.first > 0:
        body = f"h({text.first:.1f}pt) + {body}"
    if text.leader or text.tail:
        leader = f'box(width: 1fr, repeat("{text.leader}"))' if text.leader else "h(1fr)"
        body += f' + {leader} + "{text.tail}"'
    hang, justified, gap = max(0, -text.first), text.align == "justify", (text.leading - 1) * text.size
    par = f"par(justify: {str(justified).lower()}, hanging-indent: {hang:.1f}pt, {_inked(text, ink, body)})"
    shape = f"width: 100%, above: {text.before + gap:.1f}pt, below: {text.after + gap:.1f}pt, "
    shape += f"inset: (left: {text.left - hang:.1f}pt), " + "sticky: true, " * (text.kind == "heading")
    shape += "stroke: (bottom: 0.6pt), outset: (bottom: 2pt), " * text.underlined
    align = "left" if justified else text.align
    return f"block({shape}{{{_font(text.face, text.size, text.leading)}; align({align}, {par})}})"


def _table(table: Table, inks: Inks) -> str:
    widths, rows = with_gutters(table)
    step = 2 if table.gutter else 1
    columns = [
        "auto" if at % step == 0 and table.natural[at // step] else f"{width:.2f}em" for at, width in enumerate(widths)
    ]
    lines = ["".join(_cell(table, slot, inks) for slot in row) for row in rows]
    if table.repeats_header and table.header_rows:
        lines[: table.header_rows] = [f"table.header({''.join(lines[: table.header_rows])}), "]
    grid = f"table(columns: ({', '.join(columns)},), stroke: none, inset: 0pt, {''.join(lines)})"
    return f"{{{_font(table.face, table.size, table.leading)}; align({table.align}, {grid})}}"


def _stroke(line: Line) -> str:
    dash = line.style if line.style in ("dotted", "dashed") else "solid"
    return f'(thickness: {line.width:.2f}pt, paint: {_rgb(line.color)}, dash: "{dash}")'


def _cell(table: Table, slot: Slot, inks: Inks) -> str:
    cell = slot.cell
    sides = [f"{side}: {_stroke(line)}" for side in ("top", "bottom", "left", "right") if (line := getattr(cell, side))]
    style = f"x: {slot.col}, y: {cell.row}, rowspan: {cell.row_span}, colspan: {slot.col_span}, breakable: false, "
    style += f"fill: {_rgb(cell.fill)}, " + (f"stroke: ({', '.join(sides)}), " if sides else "")
    if not cell.text:
        return f"table.cell({style}[]), "
    pad = table.pad_y + (table.leading - 1) / 2 + table.rule_gap * (cell.row < table.header_rows)
    style += f"align: {cell.align} + {HEIGHTS[cell.valign]}, inset: (left: {table.pad_x + cell.indent:.2f}em, "
    style += f"right: {table.pad_x + cell.inset:.2f}em, top: {pad + table.space_above.get(cell.row, 0):.2f}em, "
    body = (f'"{cell.prefix}" + h(1fr) + ' if cell.prefix else "") + _inline(cell.text)
    body += ' + box(width: 1fr, repeat("."))' * (cell.leader and not table.natural[cell.col])
    body = _inked(cell, inks.of(cell, table), body)
    if cell.angle:
        body = f"rotate(-{cell.angle}deg, reflow: true, box(width: {0.7 * len(cell.text):.1f}em, {body}))"
    elif cell.hang and cell.wraps:
        body = f"par(hanging-indent: {cell.hang}em, {body})"
    return f"table.cell({style}bottom: {pad:.2f}em), {body}), "
