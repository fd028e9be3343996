"""Drawing tables in many styles, and reading them back."""

import tempfile
from pathlib import Path

import pikepdf
import pymupdf

import pdflake

SIZE = 9
PROSE = "The harbour handled more cargo this year than in any year before, and the cranes were seldom idle for long."


def font_for(text):
    return "helv" if text.isascii() else "china-s"


def put(page, x, y, text, *, align="left", bold=False, size=SIZE):
    font = "hebo" if bold else font_for(text)
    width = pymupdf.get_text_length(text, font, size)
    page.insert_text((x - width * {"left": 0, "centre": 0.5, "right": 1}[align], y), text, fontsize=size, fontname=font)


def stroke(shape, x0, y0, x1, y1, style="line"):
    if style == "line":
        shape.draw_line((x0, y0), (x1, y1))
        shape.finish(width=0.5, closePath=False)
        return
    length = x1 - x0 + y1 - y0
    pieces = [(at, min(at + 4, length)) for at in range(0, round(length), 6)] if style == "dash" else [(0, length)]
    for start, end in pieces:
        shape.draw_rect((x0 + start, y0, x0 + end, y0 + 0.5) if y0 == y1 else (x0, y0 + start, x0 + 0.5, y0 + end))
    shape.finish(color=None, fill=(0, 0, 0))


def rule(page, x0, y0, x1, y1):
    shape = page.new_shape()
    stroke(shape, x0, y0, x1, y1)
    shape.commit()


def unmerged(rows):
    return [(r, c, 1, 1, text) for r, row in enumerate(rows) for c, text in enumerate(row)]


def draw_ruled(page, cells, *, left=50, top=150, width=80, height=26, style="line", sides=True):
    """`cells` are (row, col, row_span, col_span, text). The styles are line, thin, dash, box and fill."""
    n_cols = max(col + span for _, col, _, span, _ in cells)
    shape = page.new_shape()
    for row, col, row_span, col_span, _ in cells:
        x0, y0 = left + col * width, top + row * height
        x1, y1 = x0 + col_span * width, y0 + row_span * height
        if style == "fill":
            shape.draw_rect((x0 + 0.7, y0 + 0.7, x1 - 0.7, y1 - 0.7))
            shape.finish(color=None, fill=(0.8, 0.85, 0.95))
        elif style == "box":
            shape.draw_rect((x0, y0, x1, y1))
            shape.finish(width=0.5)
        else:
            lines = [(x0, y0, x1, y0), (x0, y1, x1, y1)]
            lines += [(x, y0, x, y1) for x in (x0, x1) if sides or left < x < left + n_cols * width]
            for line in lines:
                stroke(shape, *line, style)
    shape.commit()
    for row, col, _, _, text in cells:
        for index, line in enumerate(text.splitlines()):
            put(page, left + col * width + 4, top + row * height + 11 + 10 * index, line)


def draw_unruled(page, rows, *, left=60, top=200, first=170, width=75, pitch=14):
    """Labels on the left and everything else set right. Gives the right side of the table."""
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text:
                put(page, left + (first + c * width if c else 0), top + r * pitch, text, align="right" if c else "left")
    return left + first + (len(rows[0]) - 1) * width


def write_tagged(rows, path):
    """A borderless table whose cells, each a list of lines, are named by structure tags."""
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(595, 842))
    name, root = pikepdf.Name, pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.StructTreeRoot, K=[]))

    def element(role, parent):
        parent.K.append(own := pdf.make_indirect(pikepdf.Dictionary(S=name(role), P=parent, Pg=page.obj, K=[])))
        return own

    table, marked, content, y = element("/Table", root), [], [], 640
    for row in rows:
        tagged_row = element("/TR", table)
        for col, lines in enumerate(row):
            marked.append(element("/TD", tagged_row))
            marked[-1].K.append(len(marked) - 1)
            shown = " 0 -13 Td ".join(f"({line}) Tj" for line in lines)
            content.append(f"/TD <</MCID {len(marked) - 1}>> BDC BT /F 9 Tf {60 + 120 * col} {y} Td {shown} ET EMC")
        y -= 13 * max(map(len, row))
    content += [f"55 {at} 200 0.5 re f" for at in (651, 636, y + 8)]
    font = pikepdf.Dictionary(Type=name.Font, Subtype=name.Type1, BaseFont=name.Helvetica)
    page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
    page.Contents, page.StructParents = pdf.make_stream("\n".join(content).encode()), 0
    root.ParentTree = pikepdf.Dictionary(Nums=[0, pikepdf.Array(marked)])
    pdf.Root.StructTreeRoot = root
    pdf.save(path)


def new_page():
    document = pymupdf.open()
    return document, document.new_page()


def read(document, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tables.pdf"
        document.save(path)
        return pdflake.extract(path, **{"effort": "fast", "ocr": "off"} | options)


def only_table(document, **options):
    (table,) = read(document, **options).tables
    return table


def cells_of(table):
    return [(cell.row, cell.col, cell.row_span, cell.col_span, cell.text) for cell in table.cells]


def rows_of(table):
    return [[cell.text for cell in table.cells if cell.row == row] for row in range(table.n_rows)]


def assert_tiles(table):
    places = [(c.row + i, c.col + j) for c in table.cells for i in range(c.row_span) for j in range(c.col_span)]
    assert sorted(places) == [(row, col) for row in range(table.n_rows) for col in range(table.n_cols)]
    assert all(cell.row_span > 0 < cell.col_span for cell in table.cells)
    assert table.cells == sorted(table.cells, key=lambda cell: (cell.row, cell.col))
