"""A first recipe, drafted from a table on a page."""

import json
import re
from pathlib import Path

from pdflake.engine import pipeline
from pdflake.errors import DocumentError
from pdflake.harvest.columns import Heading, Row, headings_of, rows_of
from pdflake.harvest.following import Placed
from pdflake.harvest.lines import SENTENCE_END, numbering
from pdflake.harvest.pages import Pages
from pdflake.harvest.recipe import OWN_COLUMNS, Column, Recipe
from pdflake.harvest.values import read_value
from pdflake.harvest.wording import squash
from pdflake.model import FURNITURE, Block, Table
from pdflake.settings import Settings

# The table's title and end are looked for within this many pages of the one named.
PAGES_AROUND = 2
# An anchor is a line, not a paragraph, in characters.
LONGEST_ANCHOR = 90
TOTAL = re.compile(r"(grand|sub)?-?totals?:?|[合总小]计|итого:?|всего:?")


def draft_recipe(path: Path, number: int, which: int, settings: Settings) -> str:
    """TOML for table `which` on page `number`, both counted from 1."""
    with pipeline.open_pdf(path, settings) as pdf:
        if not 1 <= number <= pdf.page_count:
            raise DocumentError(f"there is no page {number}; the file has {pdf.page_count}")
        around = range(max(1, number - PAGES_AROUND), min(pdf.page_count, number + PAGES_AROUND) + 1)
        document = Pages(pdf, "0" * 64, settings).cleaned(around)
    placed = [Placed(page, block) for page in document.pages for block in page.blocks if block.kind not in FURNITURE]
    here = [each.block.table for each in placed if each.block.table and each.page.number == number]
    if not 1 <= which <= len(here):
        raise DocumentError(f"page {number} has {len(here) or 'no'} table{'s' * (len(here) != 1)}")
    table = here[which - 1]
    own = [index for index, each in enumerate(placed) if each.block.table is table]
    before, after = (
        [each.block for each in part if not each.is_aside] for part in (placed[: own[0]], placed[own[-1] :])
    )

    lines = [
        f"# Drafted from table {which} of {len(here)} on page {number}. Check it with `pdflake harvest --try`.",
        "",
    ]
    lines += [f"{key} = [{_quoted(text)}]" for key, text in _anchors(before, after).items()]
    return "\n".join(lines + _columns(table)) + "\n"


def _anchors(before: list[Block], after: list[Block]) -> dict[str, str]:
    """The heading above, a caption between that and the table, and the heading below."""

    def short(blocks: list[Block]) -> list[Block]:
        return [block for block in blocks if not block.table and 0 < len(_wording(block.text)) <= LONGEST_ANCHOR]

    def titles(blocks: list[Block]) -> list[Block]:
        return [block for block in short(blocks) if _is_title(block)]

    section, nearest = titles(before)[-1:], short(before[-1:])
    start = nearest if nearest != section and (not section or (nearest[:1] and nearest[0].kind == "caption")) else []
    chosen = {"section": section, "start": start, "end": titles(after)}
    return {key: _wording(blocks[0].text) for key, blocks in chosen.items() if blocks}


def _is_title(block: Block) -> bool:
    """A few pages may not show what a heading looks like, and a minor title often shows only by its number."""
    text = squash(block.text)
    is_marked = block.kind == "heading" or block.bold or numbering(text).endswith((")", "、"))
    return is_marked and block.kind != "caption" and not text.endswith(SENTENCE_END)


def _wording(text: str) -> str:
    """Without its number, which differs from one document to the next."""
    number = numbering(squash(text))
    start = next((at for at in range(len(text)) if squash(text[:at]) == number), 0)
    is_year = bool(re.fullmatch(r"\d{4}", number))
    return " ".join(text[0 if is_year else start :].split())


def _columns(table: Table) -> list[str]:
    rows = rows_of(table)
    depth = max(1, next((index for index, row in enumerate(rows) if row.role != "header"), 1))
    headings = [heading for heading in headings_of(rows[:depth]) if heading.path]
    if not headings:
        raise DocumentError("the table has no header, and columns are matched by their headers")
    body = [row for row in rows[depth:] if row.role == "body" and row.texts and len(row.distinct) > 1]
    odd = [row for row in body if TOTAL.fullmatch(row.texts[0]) or _is_merged(row, headings)]
    labels = dict.fromkeys(row.within(range(len(row.cells)))[0].text for row in odd)
    lines = [f"skip_rows = [{', '.join(map(_quoted, labels))}]"] if labels else []
    body = [row for row in body if not any(row is each for each in odd)]

    leaves = [squash(heading.path[-1]) for heading in headings]
    taken = set(OWN_COLUMNS)
    for heading, leaf in zip(headings, leaves, strict=True):
        wording = heading.path[-1] if leaves.count(leaf) == 1 else heading.text
        name = re.sub(r"\W+", "_", wording.lower()).strip("_")[:40] or "column"
        while name in taken:
            name += "_2"
        taken.add(name)
        key = name if name.isascii() else _quoted(name)
        lines += ["", f"[columns.{key}]", f"headers = [{_quoted(wording)}]", f'type = "{_type(body, heading)}"']
    return lines


def _is_merged(row: Row, headings: list[Heading]) -> bool:
    cells = [id(cell) for heading in headings for cell in row.within(heading.span)]
    return len(cells) != len(set(cells))


def _type(body: list[Row], heading: Heading) -> str:
    """The narrowest type that every value has. Digits with a leading zero are a code."""
    cells = [cell for row in body for cell in row.within(heading.span)]
    if cells and not any(re.fullmatch(r"0\d+", cell.text) for cell in cells):
        for kind in ("integer", "decimal", "date"):
            column = Column.model_validate({"headers": "any", "type": kind})
            recipe = Recipe(name="draft", columns={"any": column})
            try:
                values = [read_value(cell.text, cell.value, column, recipe) for cell in cells]
            except ValueError:
                continue
            if kind != "integer" or not any(re.search(r"\d[.,]0\d?$", cell.text) for cell in cells):
                return kind if any(value is not None for value in values) else "text"
    return "text"


def _quoted(text: str) -> str:
    """A JSON string is a TOML one too, but for the delete character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
