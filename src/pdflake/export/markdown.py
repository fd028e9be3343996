"""A document as Markdown, in which text from the PDF stays text."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from pdflake.core.types import Document, Table
from pdflake.export.body import Passage, grid_of, one_line, passages, printable, without_bullet

DEEPEST_HEADING = 6

# Anywhere in a line, these would make a link, a tag, an entity, emphasis, code or a table's cell.
_INLINE = re.compile(r"[\\`*<\[|~]|(?<![^\W_])_|&(?=#?\w+;)")
# At its start, these would make a heading, a quotation, a list or a rule. The match ends where the escape goes.
_OPENING = re.compile(r"(?=[#>]|[-+](?: |$)|-[- ]*$|=+$)|\d{1,9}(?=[.)](?: |$))")
_NUMBERED = re.compile(r"(\d{1,9})([.)]) (.+)")


def to_markdown(document: Document, figures: Mapping[int, str] | None = None) -> str:
    """`figures` gives the path of a picture for each figure, by the `id` of its block."""
    parts = []
    count = None  # the number of the item before, in a list that is still open
    for passage in passages(document):
        item = _NUMBERED.fullmatch(one_line(passage.text)) if passage.block.kind == "list_item" else None
        # A reader of Markdown counts a list's items itself, so one that is out of turn cannot be an item.
        if item and count in (None, int(item[1]) - 1):
            parts.append(f"{item[1]}{item[2]} {_paragraph(item[3])}")
            count = int(item[1])
        elif text := _block(passage, (figures or {}).get(id(passage.block))):
            parts.append(text)
            count = None
    return "\n\n".join(parts) + "\n"


def _block(passage: Passage, picture: str | None) -> str:
    block, text = passage.block, passage.text
    if block.table:
        return _table(block.table)
    if picture:
        return f"![]({quote(picture)})\n\n{_paragraph(text)}".rstrip()
    if not text.strip():
        return ""
    if block.kind == "heading":
        return "#" * min(block.level or 1, DEEPEST_HEADING) + " " + re.sub("#$", r"\\#", _inline(text))
    if block.kind == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}\n{printable(text)}\n{fence}"
    if block.kind == "list_item" and (item := without_bullet(text)):
        return "- " + _paragraph(item)
    return _paragraph(text)


def _table(table: Table) -> str:
    lines = ["| " + " | ".join(map(_inline, row)) + " |" for row in grid_of(table)]
    return "\n".join([*lines[:1], "|" + "---|" * table.n_cols, *lines[1:]])


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", one_line(text))


def _paragraph(text: str) -> str:
    text = _inline(text)
    opening = _OPENING.match(text)
    return f"{opening[0]}\\{text[opening.end() :]}" if opening else text
