"""A first recipe, drafted from a table on a page."""

import json
import re
from pathlib import Path

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.core.types import FURNITURE, Block, Table
from pdflake.engine import pipeline
from pdflake.runs.harvest.pages.reading import Pages
from pdflake.runs.harvest.pages.text import SENTENCE_END, numbering
from pdflake.runs.harvest.recipe import OWN_COLUMNS, Column, Recipe
from pdflake.runs.harvest.tables.grid import Heading, Row, blank_headings, has_number, headings_of, rows_of
from pdflake.runs.harvest.tables.positions import is_period, pick, printed_columns
from pdflake.runs.harvest.tables.search import Placed
from pdflake.runs.harvest.values import read_value
from pdflake.runs.harvest.wording import squash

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
    anchors = _anchors(before, after)
    lines += [f"{key} = [{_quoted(text)}]" for key, text in anchors.items()]
    return "\n".join(lines + _columns(table, is_anchored=bool(anchors.keys() - {"end"}))) + "\n"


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


def _columns(table: Table, *, is_anchored: bool) -> list[str]:
    rows = rows_of(table)
    depth = next((index for index, row in enumerate(rows) if row.role != "header"), 1)
    depth = depth or int(not has_number(rows[0]))
    body = [row for row in rows[depth:] if row.role == "body" and row.texts and len(row.distinct) > 1]
    headings = printed_columns(headings_of(rows[:depth]) if depth else blank_headings(rows), body)
    if not (is_anchored or any(heading.path for heading in headings)):
        raise DocumentError("the table has neither a header nor a title by which to find it again")
    odd = [row for row in body if TOTAL.fullmatch(row.texts[0]) or _is_merged(row, headings)]
    lines = _skipped(odd)
    if sum(map(is_period, headings)) > 1:
        lines.append("# For one row for each period, whatever its date: set unpivot = true, and delete those columns.")
    plain = [row for row in body if not any(row is each for each in odd)]
    taken = set(OWN_COLUMNS)
    for heading in headings:
        name, rule = _name_and_rule(heading, headings, body)
        lines += ["", f"[columns.{_free_key(name, taken)}]", rule, f'type = "{_type(plain, heading)}"']
    return lines


def _skipped(rows: list[Row]) -> list[str]:
    labels = dict.fromkeys(row.within(range(len(row.cells)))[0].text for row in rows)
    return [f"skip_rows = [{', '.join(map(_quoted, labels))}]"] if labels else []


def _name_and_rule(heading: Heading, headings: list[Heading], body: list[Row]) -> tuple[str, str]:
    """A column goes by as little of its header as tells it from the others, or else by its kind or position."""
    if not heading.path:
        position = headings.index(heading) + 1
        is_label = pick(Column(kind="label"), headings, body) is heading
        return ("label", 'kind = "label"') if is_label else (f"column_{position}", f"position = {position}")
    is_alone = sum(squash("".join(each.path[-1:])) == squash(heading.path[-1]) for each in headings) == 1
    wording = heading.path[-1] if is_alone else heading.text
    return re.sub(r"\W+", "_", wording.lower()).strip("_")[:40] or "column", f"headers = [{_quoted(wording)}]"


def _free_key(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_2"
    taken.add(name)
    return name if name.isascii() else _quoted(name)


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
