"""Documents as flat OpenDocument text, set by LibreOffice Writer."""

from __future__ import annotations

import subprocess
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from training.generator.document import Beside, Columns, Document, Figure, Panel, Text, spans
from training.generator.labels import Inks
from training.generator.tables.model import Cell, Line, Slot, Table, with_gutters

if TYPE_CHECKING:
    from training.generator.document import Node

NAMESPACES = {"office": "office", "style": "style", "text": "text", "table": "table", "fo": "xsl-fo-compatible"}
MARKS = {
    "b": 'fo:font-weight="bold" style:font-weight-asian="bold"',
    "i": 'fo:font-style="italic"',
    "u": 'style:text-underline-style="solid"',
    "^": 'style:text-position="super 65%"',
}
ALIGNS = {"left": "start", "right": "end"}


def typeset(documents: list[Document], inks: Inks, path: Path) -> None:
    source = path.with_suffix(".fodt")
    source.write_text(_Writer(inks).file(documents))
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(path.parent), str(source)]
    subprocess.run(command, check=True, capture_output=True)


def _border(side: str, line: Line | None) -> str:
    return f'fo:border-{side}="{line.width:.2f}pt {line.style} #{line.color:06x}" ' if line else ""


class _Writer:
    def __init__(self, inks: Inks) -> None:
        self.inks, self.width, self.sections = inks, 0.0, 0
        self.styles: dict[str, str] = {}

    def file(self, documents: list[Document]) -> str:
        layouts, masters, body = [], [], []
        for at, document in enumerate(documents):
            self.inks.document, self.width = document, document.width - 2 * document.side
            sheet = f'fo:page-width="{document.width}pt" fo:page-height="{document.height}pt" '
            margins = {"left": document.side, "right": document.side, "top": document.top, "bottom": document.bottom}
            sheet += " ".join(f'fo:margin-{side}="{size:.1f}pt"' for side, size in margins.items())
            layouts.append(f'<style:page-layout style:name="l{at}"><style:page-layout-properties {sheet}/>')
            layouts.append("</style:page-layout>")
            masters.append(f'<style:master-page style:name="m{at}" style:page-layout-name="l{at}"/>')
            body += [self.spacer(0, master=f'style:master-page-name="m{at}"'), self.all(document.children)]
        styles = [f'<style:style style:name="{name}" {rest}</style:style>' for rest, name in self.styles.items()]
        spaces = [f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in NAMESPACES.items()]
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {" ".join(spaces)} office:version="1.2" '
            'office:mimetype="application/vnd.oasis.opendocument.text">'
            f"<office:automatic-styles>{''.join(styles + layouts)}</office:automatic-styles>"
            f"<office:master-styles>{''.join(masters)}</office:master-styles>"
            f"<office:body><office:text>{''.join(body)}</office:text></office:body></office:document>"
        )

    def style(self, family: str, properties: str, inner: str = "", text: str = "", master: str = "") -> str:
        rest = f'style:family="{family}" {master}><style:{family}-properties {properties}>{inner}'
        rest += f"</style:{family}-properties>" + (f"<style:text-properties {text}/>" if text else "")
        return self.styles.setdefault(rest, f"s{len(self.styles)}")

    def spacer(self, height: float, properties: str = "", master: str = "") -> str:
        name = self.style("paragraph", f'fo:margin-top="{height:.1f}pt" {properties}', "", 'fo:font-size="2pt"', master)
        return f'<text:p text:style-name="{name}"/>'

    def all(self, nodes: list[Node]) -> str:
        return "".join(map(self.node, nodes))

    def node(self, node: Node) -> str:
        match node:
            case Text():
                return self.text(node)
            case Table():
                return self.table(node)
            case Figure():
                cell = self.box(f'fo:background-color="#{self.inks.of(node):06x}"', self.spacer(node.height))
                return self.grid([node.width], [cell], "center")
            case Panel() if not node.pad:
                return self.spacer(node.space) + self.all(node.children) + self.spacer(node.space)
            case Panel():
                return self.spacer(node.space) + self.grid([node.width], [self.panel(node)]) + self.spacer(node.space)
            case Beside():
                widths = [width for panel in node.panels for width in (panel.width, node.gap)][:-1]
                return self.grid(widths, ["<table:table-cell/>".join(map(self.panel, node.panels))]) + self.spacer(4)
            case Columns():
                return self.columns(node)
        return self.spacer(0, 'fo:break-before="page"')

    def columns(self, node: Columns) -> str:
        name = self.style(
            "section", "", f'<style:columns fo:column-count="{node.count}" fo:column-gap="{node.gap:.1f}pt"/>'
        )
        whole, self.width, self.sections = (
            self.width,
            (self.width + node.gap) / node.count - node.gap,
            self.sections + 1,
        )
        body, self.width = self.all(node.children), whole
        return f'<text:section text:style-name="{name}" text:name="c{self.sections}">{body}</text:section>'

    def box(self, properties: str, body: str, spanning: str = "") -> str:
        name = self.style("table-cell", properties)
        return f'<table:table-cell table:style-name="{name}" {spanning}>{body}</table:table-cell>'

    def panel(self, panel: Panel) -> str:
        properties = f'fo:padding="{panel.pad:.1f}pt" ' + 'fo:border="0.5pt solid #000000" ' * panel.framed
        whole, self.width = self.width, panel.width - 2 * panel.pad
        body, self.width = self.all(panel.children), whole
        return self.box(properties + (f'fo:background-color="#{panel.fill:06x}"' if panel.fill else ""), body)

    def grid(self, widths: list[float], rows: list[str], align: str = "left") -> str:
        shape = f'style:width="{sum(widths):.1f}pt" table:align="{align}" table:border-model="collapsing"'
        names = [self.style("table-column", f'style:column-width="{width:.1f}pt"') for width in widths]
        whole = self.style("table-row", 'fo:keep-together="always"')
        body = "".join(f'<table:table-column table:style-name="{name}"/>' for name in names)
        body += "".join(f'<table:table-row table:style-name="{whole}">{row}</table:table-row>' for row in rows)
        return f'<table:table table:style-name="{self.style("table", shape)}">{body}</table:table>'

    def paragraph(self, thing: Text | Cell, type_of: Text | Table, ink: int, text: str, shape: str, tab: str) -> str:
        font = f'fo:font-family="{type_of.face.name}" style:font-family-asian="AR PL SungtiL GB" fo:color="#{ink:06x}" '
        font += f'fo:font-size="{type_of.size}pt" style:font-size-asian="{type_of.size}pt" '
        font += f"{MARKS['b'] * thing.bold} {MARKS['i'] * thing.italic}"
        shape += f' fo:text-align="{ALIGNS.get(thing.align, thing.align)}"'
        shape += f' fo:line-height="{type_of.leading * type_of.size:.1f}pt"'
        name = self.style(
            "paragraph", shape, tab and f"<style:tab-stops><style:tab-stop {tab}/></style:tab-stops>", font
        )
        body = "".join(
            f'<text:span text:style-name="{self.style("text", MARKS[how])}">{escape(part)}</text:span>'
            if how
            else escape(part)
            for how, part in spans(text)
        )
        body = body.replace("\n", "<text:line-break/>").replace("\t", "<text:tab/>")
        return f'<text:p text:style-name="{name}">{body}</text:p>'

    def tab(self, at: float, leader: str) -> str:
        dots = f'style:leader-style="dotted" style:leader-text="{leader}"' if leader else ""
        return f'style:position="{at:.1f}pt" style:type="right" {dots}'

    def text(self, text: Text) -> str:
        shape = f'fo:margin-top="{text.before:.1f}pt" fo:margin-bottom="{text.after:.1f}pt" '
        shape += f'fo:margin-left="{text.left:.1f}pt" fo:text-indent="{text.first:.1f}pt" '
        shape += _border("bottom", Line()) * text.underlined
        tailed = bool(text.tail or text.leader)
        body = f"{text.marker}\t" * bool(text.marker) + text.text + f"\t{text.tail}" * tailed
        tab = self.tab(self.width - text.left - 1, text.leader) * tailed
        return self.paragraph(text, text, self.inks.of(text), body, shape, tab)

    def table(self, table: Table) -> str:
        widths, rows = with_gutters(table)
        lines = []
        for row in rows:
            cells = {slot.col: self.cell(table, slot) for slot in row}
            lines.append("".join(cells.get(col, "<table:covered-table-cell/>") for col in range(len(widths))))
        return self.grid([width * table.size for width in widths], lines, table.align) + self.spacer(0)

    def cell(self, table: Table, slot: Slot) -> str:
        cell, em = slot.cell, table.size
        style = "".join(_border(side, getattr(cell, side)) for side in ("top", "bottom", "left", "right"))
        style += f'fo:background-color="#{cell.fill:06x}" ' if cell.fill else ""
        spanning = f'table:number-rows-spanned="{cell.row_span}" table:number-columns-spanned="{slot.col_span}"'
        if not cell.text:
            return self.box(style, self.spacer(0), spanning)
        pads = {"left": 0.9 * table.pad_x, "right": 0.9 * table.pad_x + cell.inset, "bottom": table.pad_y}
        pads["top"] = table.pad_y + table.space_above.get(cell.row, 0)
        style += " ".join(f'fo:padding-{side}="{pad * em:.1f}pt"' for side, pad in pads.items())
        style += f' style:vertical-align="{cell.valign}"'
        shape = f'fo:margin-left="{(cell.indent + cell.hang) * em:.1f}pt" fo:text-indent="{-cell.hang * em:.1f}pt"'
        room = (table.room(cell.col, cell.end_col) - cell.inset - cell.indent - cell.hang) * em
        tab = self.tab(room, "." * cell.leader) if cell.prefix or cell.leader else ""
        body = f"{cell.prefix}\t" * bool(cell.prefix) + cell.text + "\t" * cell.leader
        return self.box(style, self.paragraph(cell, table, self.inks.of(cell, table), body, shape, tab), spanning)
