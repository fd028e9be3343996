"""A document as one HTML page, with its tables' true spans. Text from the PDF stays text."""

from collections.abc import Mapping
from html import escape
from itertools import groupby
from urllib.parse import quote

from pdflake.core.types import Cell, Document, Table
from pdflake.export.body import Passage, header_height, one_line, passages, printable, rows_of, without_bullet

DEEPEST_HEADING = 6
PAGE = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }}
table {{ border-collapse: collapse; margin: 1em 0 }}
th, td {{ border: 1px solid #bbb; padding: .2em .5em; vertical-align: top }}
.number {{ text-align: right }}
.marked {{ list-style: none }}
.caption, .footnote, figure {{ font-size: .9em }}
img {{ max-width: 100% }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def to_html(document: Document, figures: Mapping[int, str] | None = None) -> str:
    """`figures` gives the path of a picture for each figure, by the `id` of its block."""
    body = passages(document)
    parts: list[str] = []
    for is_list, group in groupby(body, lambda passage: passage.block.kind == "list_item"):
        elements = [_element(passage, (figures or {}).get(id(passage.block))) for passage in group]
        parts += ["<ul>", *elements, "</ul>"] if is_list else filter(None, elements)
    headings = (passage.text for passage in body if passage.block.kind == "heading")
    title = document.metadata.get("title") or next(headings, "Document")
    return PAGE.format(title=_text(title), body="\n".join(parts))


def _element(passage: Passage, picture: str | None) -> str:
    block, text = passage.block, _text(passage.text)
    where = f'data-page="{passage.places[0][0].number}"'
    if block.table:
        return _table(block.table, where)
    if block.kind == "figure" and (picture or text):
        image = f'<img src="{quote(picture)}" alt="">' if picture else ""
        return f"<figure {where}>{image}{text and f'<p>{text}</p>'}</figure>"
    if not text:
        return ""
    if block.kind == "heading":
        tag = f"h{min(block.level or 1, DEEPEST_HEADING)}"
        return f"<{tag} {where}>{text}</{tag}>"
    if block.kind == "code":
        return f"<pre {where}><code>{escape(printable(passage.text))}</code></pre>"
    if block.kind == "list_item":
        item = without_bullet(passage.text)
        return f"<li {where}>{_text(item)}</li>" if item else f'<li class="marked" {where}>{text}</li>'
    kind = "" if block.kind == "paragraph" else f'class="{escape(block.kind)}" '
    return f"<p {kind}{where}>{text}</p>"


def _table(table: Table, where: str) -> str:
    rows = rows_of(table)
    height = header_height(rows)
    # A span cannot leave its group of rows, so a header that reaches into the body shares the body's.
    if any(cell.row + cell.row_span > height for row in rows[:height] for cell in row):
        height = 0
    lines = [f'<table id="{escape(table.table_id)}" {where}>']
    for tag, group in ("thead", rows[:height]), ("tbody", rows[height:]):
        if group:
            lines += [f"<{tag}>", *(f"<tr>{''.join(map(_cell, row))}</tr>" for row in group), f"</{tag}>"]
    return "\n".join([*lines, "</table>"])


def _cell(cell: Cell) -> str:
    tag = "td" if cell.role == "body" else "th"
    spans = [f' {name}="{span}"' for name, span in (("rowspan", cell.row_span), ("colspan", cell.col_span)) if span > 1]
    kind = ' class="number"' if cell.value is not None and tag == "td" else ""
    return f"<{tag}{''.join(spans)}{kind}>{_text(cell.text)}</{tag}>"


def _text(text: str) -> str:
    return escape(one_line(text))
