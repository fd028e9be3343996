"""Documents as LaTeX, set by pdfTeX. English only."""

from __future__ import annotations

import subprocess
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from training.generator.document import Beside, Columns, Document, Face, Figure, Panel, Text, spans
from training.generator.labels import Inks
from training.generator.tables.model import Cell, Line, Table

if TYPE_CHECKING:
    from training.generator.document import Node

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}\usepackage{lmodern,array,booktabs,multirow,color,colortbl,graphicx,multicol,pifont}
\pagestyle{empty}\pdfcompresslevel0 \hbadness10000 \vbadness10000 \hfuzz99pt \vfuzz99pt \tolerance2000
\emergencystretch2em \parindent0pt \parskip0pt \hoffset-1in \voffset-1in \headheight0pt \headsep0pt \raggedbottom
\def\ink#1{\pdfcolorstack0 set{#1 rg}}\def\F#1#2#3{\fontfamily{#1}\fontsize{#2}{#3}\selectfont}
\makeatletter\def\sheet#1#2#3#4#5#6{\clearpage\pdfpagewidth#1bp \pdfpageheight#2bp \oddsidemargin#3bp \topmargin#4bp
\textwidth#5bp \hsize#5bp \linewidth#5bp \columnwidth#5bp \textheight#6bp
\global\vsize#6bp \global\@colht#6bp \global\@colroom#6bp\relax}\makeatother
\begin{document}
"""
ESCAPES = str.maketrans(
    {char: "\\" + char for char in "$%&#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\xa0": r"\null~", "✓": r"\ding{51}", "✗": r"\ding{55}", "€": "EUR"}
    | {"±": r"$\pm$", "−": "$-$", "≥": r"$\geq$", "↑": r"$\uparrow$", "×": r"$\times$"}
)
COMMANDS = {"b": "textbf", "i": "textit", "u": "underline", "^": "textsuperscript", "m": "ensuremath"}
RAGGED = {"left": r"\raggedright", "right": r"\raggedleft", "center": r"\centering", "justify": ""}


def typeset(documents: list[Document], inks: Inks, path: Path) -> None:
    parts = [PREAMBLE]
    for document in documents:
        inks.document = document
        width, height = document.width - 2 * document.side, document.height - document.top - document.bottom
        sizes = document.width, document.height, document.side, document.top, width, height
        parts += [r"\sheet" + "".join(f"{{{size:.1f}}}" for size in sizes), _all(document.children, inks)]
    path.with_suffix(".tex").write_text("\n".join([*parts, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.stem]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"pdflatex failed on {path.stem}:\n{done.stdout[-1200:]}")


def _rgb(color: int, glue: str = " ") -> str:
    return glue.join(f"{part / 255:.4f}" for part in color.to_bytes(3, "big"))


def _all(nodes: list[Node], inks: Inks) -> str:
    return "\n".join(_node(node, inks) for node in nodes)


def _node(node: Node, inks: Inks) -> str:
    match node:
        case Text():
            return _text(node, inks.of(node))
        case Table():
            return _table(node, inks)
        case Figure():
            rule = rf"\vrule width{node.width:.1f}bp height{node.height:.1f}bp"
            return rf"\par\centerline{{\ink{{{_rgb(inks.of(node))}}}{rule}\ink{{0 0 0}}}}"
        case Panel():
            return rf"\par\vskip{node.space:.1f}pt\noindent{_panel(node, inks)}\par\vskip{node.space:.1f}pt\relax"
        case Beside():
            panels = rf"\hskip{node.gap:.1f}pt".join(_panel(panel, inks) for panel in node.panels)
            return rf"\par\medskip\noindent\hbox{{{panels}}}\par\medskip"
        case Columns():
            gaps = rf"\par\columnsep{node.gap:.1f}pt \columnseprule{0.4 * node.ruled}pt"
            return rf"{gaps}\begin{{multicols}}{{{node.count}}}{_all(node.children, inks)}\end{{multicols}}"
    return r"\newpage"


def _panel(panel: Panel, inks: Inks) -> str:
    width = panel.width - 2 * panel.pad
    box = rf"\begin{{minipage}}[t]{{{width:.1f}bp}}\vskip0pt {_all(panel.children, inks)}\end{{minipage}}"
    if panel.fill:
        box = rf"\colorbox[rgb]{{{_rgb(panel.fill, ',')}}}{{{box}}}"
    elif panel.framed:
        box = rf"\fbox{{{box}}}"
    return rf"{{\fboxsep{panel.pad:.1f}pt{box}}}"


def _inline(text: str, newline: str) -> str:
    parts = ((how, part if how == "m" else part.translate(ESCAPES)) for how, part in spans(text))
    return "".join(rf"\{COMMANDS[how]}{{{part}}}" if how else part for how, part in parts).replace("\n", newline)


def _font(face: Face, size: float, leading: float) -> str:
    size = int(2 * size) / 2  # TeX loads each size as a font of its own
    return rf"\F{{{face.latex}}}{{{size}}}{{{size * leading:.1f}}}"


def _emphasis(thing: Text | Cell) -> str:
    return r"\bfseries " * thing.bold + r"\itshape " * thing.italic


def _text(text: Text, ink: int) -> str:
    body = _inline(text.text, r"\hfil\break\null " if text.align == "justify" else r"\break\null ")
    if text.marker:
        body = rf"\hbox to{-text.first:.1f}pt{{{_inline(text.marker, '')}\hss}}{body}"
    if text.leader or text.tail:
        body += {".": r"\dotfill ", "_": r"\hrulefill\null ", "": r"\hfill "}[text.leader] + text.tail
    shape = rf"{RAGGED[text.align]}\advance\leftskip{text.left:.1f}pt \parindent{text.first:.1f}pt"
    style = _font(text.face, text.size, text.leading) + _emphasis(text) + shape
    after = r"\nobreak\vskip2pt\hrule" * text.underlined + r"\nobreak" * (text.kind == "heading")
    block = rf"{{{style}\leavevmode\ink{{{_rgb(ink)}}}{body}\par}}"
    return rf"\par\vskip{text.before:.1f}pt{block}{after}\vskip{text.after:.1f}pt\relax"


def _table(table: Table, inks: Inks) -> str:
    places, count = table.by_place(), len(table.columns)
    usual = [Counter(_column(table, places[row, col]) for row in range(len(table.rows))) for col in range(count)]
    columns = [counts.most_common(1)[0][0] for counts in usual]
    lines = []
    for row in range(len(table.rows)):
        cells = dict.fromkeys(places[row, col] for col in range(count))
        entries = "&".join(_entry(table, cell, row, columns[cell.col], inks) for cell in cells)
        space = rf"\noalign{{\vskip{table.space_above[row]:.2f}em}}" if row in table.space_above else ""
        lines.append(f"{_rules(table, places, row)}{space}{entries}\\tabularnewline\n")
    lines.append(_rules(table, places, len(table.rows)))
    setup = _font(table.face, table.size, table.leading) + rf"\tabcolsep{table.pad_x + table.gutter / 2:.2f}em"
    setup += rf"\def\arraystretch{{{1 + 2 * table.pad_y / table.leading:.2f}}}"
    setup += rf"\aboverulesep{0.7 * table.rule_gap:.2f}em\belowrulesep{table.rule_gap:.2f}em"
    tabular = rf"\setbox0\hbox{{\begin{{tabular}}[b]{{{''.join(columns)}}}{''.join(lines)}\end{{tabular}}}}"
    shown = r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\box0}\else\box0\fi"
    return rf"\par{{{setup}{tabular}{RAGGED[table.align]}\lineskip2pt\leavevmode{shown}\par}}"


def _rules(table: Table, places: dict[tuple[int, int], Cell], row: int) -> str:
    """The rules above a row."""
    found: list[tuple[Line | None, Cell | None]] = []
    for col in range(len(table.columns)):
        above, below = places.get((row - 1, col)), places.get((row, col))
        line, owner = (above.bottom, above) if above and above.bottom else (below and below.top, below)
        line = None if above is below else line
        found.append((line, owner if line and line.trimmed else None))
    rules, col = [], 0
    for (line, _), run in groupby(found):
        first, col = col + 1, col + len(list(run))
        if line and line.style == "double" and col - first + 1 == len(found):
            rules.append(r"\hline\hline ")
        elif line and col - first + 1 == len(found):
            rules.append(rf"\specialrule{{{line.width:.2f}pt}}{{\aboverulesep}}{{\belowrulesep}}")
        elif line and (line.trimmed or table.rule_gap):
            rules.append(rf"\cmidrule{'(lr)' * line.trimmed}{{{first}-{col}}}")
        elif line:
            rules.append(rf"\cline{{{first}-{col}}}")
    return "".join(rules)


def _column(table: Table, cell: Cell) -> str:
    kind = cell.align[0]
    if cell.wraps or (cell.col_span == 1 and not table.natural[cell.col] and not cell.angle):
        box = {"top": "p", "middle": "m", "bottom": "b"}[cell.valign]
        kind = rf">{{{RAGGED[cell.align]}}}{box}{{{table.room(cell.col, cell.end_col):.2f}em}}"
    return "|" * bool(cell.left and not cell.col) + kind + "|" * bool(cell.right)


def _entry(table: Table, cell: Cell, row: int, usual: str, inks: Inks) -> str:
    column = _column(table, cell)
    body = _content(table, cell, "{" in column, inks) if row == cell.row and cell.text else ""
    body = (rf"\cellcolor[rgb]{{{_rgb(cell.fill, ',')}}}" if cell.fill else "") + body
    return body if column == usual and cell.col_span == 1 else rf"\multicolumn{{{cell.col_span}}}{{{column}}}{{{body}}}"


def _content(table: Table, cell: Cell, is_boxed: bool, inks: Inks) -> str:
    body = _inline(cell.text, r"\break\null " if is_boxed else r"\\\relax ")
    if not is_boxed and "\n" in cell.text:
        pitch = "" if table.even_pitch else r"\def\arraystretch{1}"
        place = {"top": "t", "middle": "c", "bottom": "b"}[cell.valign]
        body = rf"{{{pitch}\begin{{tabular}}[{place}]{{@{{}}{cell.align[0]}@{{}}}}{body}\end{{tabular}}}}"
    if cell.prefix:
        body = rf"{_inline(cell.prefix, '')}\hfill {body}"
    body += r"\dotfill\null" * cell.leader + (rf"\kern{cell.inset:.2f}em" if cell.inset else "")
    body = (rf"\kern{cell.indent}em " if cell.indent else "") + body
    hang = rf"\hangindent{cell.hang + cell.indent}em" if cell.wraps and cell.hang + cell.indent else ""
    body = rf"\leavevmode{hang}\ink{{{_rgb(inks.of(cell, table))}}}{{{_emphasis(cell)}{body}}}"
    if cell.angle:
        body = rf"\rotatebox{'[origin=c]' * (cell.row_span > 1)}{{{cell.angle}}}{{{body}}}"
    if cell.row_span > 1 and cell.valign != "top" and _fits_beside(table, cell):
        return rf"\multirow{{{cell.row_span}}}{{{'=' if is_boxed else '*'}}}{{{RAGGED[cell.align]}{body}}}"
    return body


def _fits_beside(table: Table, cell: Cell) -> bool:
    """Whether a cell can float over its rows without running into their neighbours."""
    if cell.angle:
        return cell.row > 0
    return not cell.wraps and cell.text.count("\n") < cell.row_span
