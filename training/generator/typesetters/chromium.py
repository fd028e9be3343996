"""Documents as HTML, printed by Chromium."""

from __future__ import annotations

import os
import subprocess
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from training.generator.document import Beside, Columns, Document, Face, Figure, Panel, Text, spans
from training.generator.labels import Inks
from training.generator.measure import SERIFS, ems
from training.generator.tables.model import Cell, Line, Slot, Table, with_gutters

if TYPE_CHECKING:
    from training.generator.document import Node

TAGS = {"b": "b", "i": "i", "u": "u", "^": "sup"}
STYLE = """body{margin:0} section{overflow-x:clip} sup{line-height:0;font-size:70%} table{border-collapse:collapse}
tr{break-inside:avoid} .out{display:inline-block;width:0;text-indent:0;white-space:nowrap}"""
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def typeset(documents: list[Document], inks: Inks, path: Path) -> None:
    sheets, sections = [], []
    for at, document in enumerate(documents):
        inks.document = document
        margins = f"{document.top:.1f}pt {document.side:.1f}pt {document.bottom:.1f}pt"
        sheets.append(f"@page d{at}{{size:{document.width}pt {document.height}pt;margin:{margins}}}")
        style = f"page:d{at};width:{document.width - 2 * document.side - 1:.1f}pt"
        sections.append(f'<section style="{style}">{_all(document.children, inks)}</section>')
    source = path.with_suffix(".html")
    source.write_text(f"<!doctype html><meta charset=utf-8><style>{STYLE}{''.join(sheets)}</style>{''.join(sections)}")
    command = ["chromium", "--headless", "--disable-gpu", "--disable-pdf-tagging", "--no-pdf-header-footer", *OFFLINE]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += [f"--user-data-dir={path.parent / 'profile'}", f"--print-to-pdf={path}", source.as_uri()]
    subprocess.run(command, check=True, capture_output=True)


def _all(nodes: list[Node], inks: Inks) -> str:
    return "".join(_node(node, inks) for node in nodes)


def _node(node: Node, inks: Inks) -> str:
    match node:
        case Text():
            return _text(node, inks.of(node))
        case Table():
            return _table(node, inks)
        case Figure():
            size = f"width:{node.width:.1f}pt;height:{node.height:.1f}pt"
            return f'<div style="{size};margin:auto;break-inside:avoid;background:#{inks.of(node):06x}"></div>'
        case Panel():
            style = f"break-inside:avoid;box-sizing:border-box;flex:none;width:{node.width:.1f}pt;"
            style += f"padding:{node.pad:.1f}pt;margin:{node.space:.1f}pt 0;" + "border:1px solid;" * node.framed
            style += f"background:#{node.fill:06x}" if node.fill else ""
            return f'<div style="{style}">{_all(node.children, inks)}</div>'
        case Beside():
            style = f"display:flex;break-inside:avoid;gap:{node.gap:.1f}pt;margin:4pt 0"
            return f'<div style="{style}">{_all(list(node.panels), inks)}</div>'
        case Columns():
            style = f"columns:{node.count};column-gap:{node.gap:.1f}pt;" + "column-rule:1px solid" * node.ruled
            return f'<div style="{style}">{_all(node.children, inks)}</div>'
    return '<div style="break-after:page"></div>'


def _inline(text: str) -> str:
    parts = (f"<{TAGS[how]}>{escape(part)}</{TAGS[how]}>" if how else escape(part) for how, part in spans(text))
    return "".join(parts).replace("\n", "<br>")


def _font(face: Face, size: float, leading: float) -> str:
    chinese = "AR PL SungtiL GB" if face in SERIFS else "WenQuanYi Micro Hei"
    return f"font:{size}pt/{leading:.2f} '{face.name}','Liberation Serif','{chinese}','DejaVu Sans';"


def _emphasis(thing: Text | Cell, ink: int) -> str:
    style = f"color:#{ink:06x};text-align:{thing.align};"
    return style + "font-weight:bold;" * thing.bold + "font-style:italic;" * thing.italic


def _text(text: Text, ink: int) -> str:
    style = _font(text.face, text.size, text.leading) + _emphasis(text, ink)
    style += f"margin:{text.before:.1f}pt 0 {text.after:.1f}pt;padding-left:{text.left:.1f}pt;"
    style += f"text-indent:{text.first:.1f}pt;" + "border-bottom:1px solid;" * text.underlined
    style += "break-after:avoid;" * (text.kind == "heading")
    body = _inline(text.text)
    if text.marker:
        marker = f"display:inline-block;text-indent:0;min-width:{-text.first:.1f}pt"
        body = f'<span style="{marker}">{_inline(text.marker)}</span>{body}'
    if text.leader or text.tail:
        leader = f'<span style="flex:1;width:0;overflow:hidden;text-indent:0">{text.leader * 190}</span>'
        tail = f'<span style="text-indent:0">{text.tail}</span>'
        return f'<div style="{style}display:flex;gap:2pt"><span>{body}</span>{leader}{tail}</div>'
    return f'<div style="{style}">{body}</div>'


def _table(table: Table, inks: Inks) -> str:
    widths, rows = with_gutters(table)
    lines = [f"<tr>{''.join(_cell(table, slot, inks) for slot in row)}</tr>" for row in rows]
    if table.repeats_header and table.header_rows:
        lines.insert(table.header_rows, "</thead>")
        lines.insert(0, "<thead>")
    step = 2 if table.gutter else 1
    columns = [
        "<col>" if at % step == 0 and table.natural[at // step] else f'<col style="width:{width:.2f}em">'
        for at, width in enumerate(widths)
    ]
    style = _font(table.face, table.size, table.leading) + "margin:auto" * (table.align == "center")
    return f'<table style="{style}">{"".join(columns)}{"".join(lines)}</table>'


def _border(side: str, line: Line | None) -> str:
    return f"border-{side}:{line.width + 0.05:.2f}pt {line.style} #{line.color:06x};" if line else ""


def _cell(table: Table, slot: Slot, inks: Inks) -> str:
    cell = slot.cell
    style = "".join(_border(side, getattr(cell, side)) for side in ("top", "bottom", "left", "right"))
    style += f"background:#{cell.fill:06x};" if cell.fill else ""
    spanning = f"rowspan={cell.row_span} colspan={slot.col_span}"
    if not cell.text:
        return f'<td {spanning} style="{style}padding:0"></td>'
    above = table.pad_y + table.space_above.get(cell.row, 0) + table.rule_gap * (cell.row <= table.header_rows)
    below = table.pad_y + table.rule_gap * (cell.row < table.header_rows)
    style += f"padding:{above:.2f}em {table.pad_x + cell.inset:.2f}em {below:.2f}em "
    style += f"{table.pad_x + cell.indent + cell.hang:.2f}em;vertical-align:{cell.valign};"
    style += _emphasis(cell, inks.of(cell, table)) + "white-space:nowrap;" * (not cell.wraps)
    style += f"text-indent:{-cell.hang}em;" if cell.hang else ""
    body = _inline(cell.text)
    if cell.prefix:
        body = f'<span style="float:left">{cell.prefix}</span>{body}'
    if cell.leader:
        style += "overflow:hidden;"
        body += f"<span class=out>&nbsp;{'.' * int(4 * table.widths[cell.col])}</span>"
    if cell.angle == 90:
        body = f'<div style="writing-mode:vertical-rl;transform:rotate(180deg);margin:auto">{body}</div>'
    elif cell.angle:
        style += f"height:{0.8 * ems(cell.text, 1.1) + 1:.1f}em;"
        body = f'<span class=out style="transform:rotate(-45deg);transform-origin:0 100%">{body}</span>'
    return f'<td {spanning} style="{style}">{body}</td>'
