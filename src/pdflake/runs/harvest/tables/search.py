"""Picking the recipe's table out of some extracted pages, and following it to its end."""

import re
from dataclasses import dataclass, field
from itertools import islice

from pdflake.core.types import FURNITURE, Block, Document, Page, Table
from pdflake.runs.harvest.pages.text import NUMERAL, PageText, numbering
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.tables.grid import Row, has_number, rows_of
from pdflake.runs.harvest.tables.headers import Header, find_header, match_header
from pdflake.runs.harvest.tables.records import Part, ends_table, is_figures
from pdflake.runs.harvest.wording import squash

# Running headers and footers lie within this many points of the edge. A few pages are too few to label them all.
MARGIN = 71
CONTINUED = re.compile(r"continued|cont'd|续表|续上表|[接转][上下]页|\(续\)|продолжение|окончание")
# A title, or a line that says "continued", is shorter than this, in characters.
SHORT_LINE = 80
# Fewer characters than this under a table may be its notes, with more rows on the next page.
NOTES = 400
# Column edges that differ by less than this, in points, are the same.
SAME_EDGE = 3
# What is closer than this under a table, in points, touches it.
TOUCHING = 14
# How many rows `first_rows` is sought in: a section's label and its first lines.
FIRST_ROWS = 4


@dataclass(slots=True)
class Placed:
    page: Page
    block: Block

    @property
    def is_aside(self) -> bool:
        """Whether this can stand between two parts of one table."""
        block = self.block
        if block.table:
            return False
        in_margin = block.box.y1 < MARGIN or block.box.y0 > self.page.height - MARGIN
        says_so = len(block.text) < SHORT_LINE and bool(CONTINUED.search(squash(block.text)))
        return in_margin or says_so or block.kind == "footnote" or not block.text.strip()


@dataclass(slots=True)
class TableMatch:
    """The table, or else the nearest thing to it."""

    header: Header | None = None
    tables: list[Table] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # empty unless the header has every required column
    settled: bool = False  # more pages could not change this
    doubt: str | None = None  # why rows may be missing
    distance: int = 0  # characters of text between the anchor and the table


def find_table(document: Document, recipe: Recipe, *, titled: bool) -> TableMatch | None:
    """`titled` says that the first page seems to have the section's title. Gives None if that is only a cell's text."""
    placed = [Placed(page, block) for page in document.pages for block in page.blocks if block.kind not in FURNITURE]
    if not (section := _between_anchors(placed, document.pages[0], recipe, titled)):
        return None
    placed, is_closed = section
    nearest = TableMatch(settled=is_closed)
    seen: set[int] = set()
    for index, each in enumerate(placed):
        if not (table := each.block.table) or id(table) in seen:
            continue
        tables, rows, after = _chain(placed, index)
        seen |= set(map(id, tables))
        if not _opens_rightly(rows, recipe):
            continue
        header, rows = find_header(rows if index else _from_anchor(rows, recipe), recipe)
        missing, distance = header.missing(recipe), sum(len(other.block.text) for other in placed[:index])
        if not missing:
            found = TableMatch(header, tables, [Part(header, rows)], distance=distance)
            _follow_to_end(found, placed, after, recipe)
            found.settled |= is_closed or found.tables[-1].page_end < document.pages[-1].number
            return found
        if header.doubts.keys() >= set(missing):
            # This is the table, and a later one that happens to be unambiguous must not stand in for it.
            is_settled = is_closed or tables[-1].page_start < document.pages[-1].number
            return TableMatch(header, tables, settled=is_settled, distance=distance)
        if not nearest.header or len(header.matched) > len(nearest.header.matched):
            nearest.header, nearest.tables, nearest.distance = header, [table], distance
    return nearest


def _opens_rightly(rows: list[Row], recipe: Recipe) -> bool:
    if not recipe.first_rows:
        return True
    body = (row for row in rows if row.role == "body" and row.texts)
    return any(recipe.first_rows.occurs_in(text) for row in islice(body, FIRST_ROWS) for text in row.texts)


def _between_anchors(
    placed: list[Placed], first: Page, recipe: Recipe, titled: bool
) -> tuple[list[Placed], bool] | None:
    """The blocks from the title or start anchor to the end anchor, and whether that was met."""
    lines = PageText([each.block.text for each in placed if each.page is first])
    span, title = None, None
    if titled and (hits := lines.hits(recipe.section)):
        if not (hits := [hit for hit in hits if _can_title(placed[lines.line_at(hit[0])].block, recipe)]):
            return None
        span = next((hit for hit in hits if lines.is_title(hit)), hits[0])
        title = placed[lines.line_at(span[0])].block
    if hits := lines.hits(recipe.start, span[0] if span else 0):
        span = hits[0]
    opening, last = (lines.line_at(span[0]), lines.line_at(span[1] - 1)) if span else (0, -1)
    closing = next((at for at in range(last + 1, len(placed)) if _closes(placed[at].block, title, recipe)), None)
    return placed[opening:closing], closing is not None


def _closes(block: Block, title: Block | None, recipe: Recipe) -> bool:
    if block.table:
        return False
    return recipe.end.occurs_in(squash(block.text)) if recipe.end else title is not None and _is_sibling(block, title)


def _can_title(block: Block, recipe: Recipe) -> bool:
    """A balance sheet's line may have the name of a note, so a title in a table must be in a row with no figures."""
    rows = rows_of(block.table) if block.table else []
    named = [row for row in rows if recipe.section.occurs_in("".join(row.texts))]
    return not named or any(row.role != "body" or len(row.distinct) == 1 or _is_wordy(row) for row in named)


def _is_wordy(row: Row) -> bool:
    return len(row.texts) > 1 and not any(map(str.isdigit, "".join(row.texts)))


def _from_anchor(rows: list[Row], recipe: Recipe) -> list[Row]:
    """Where several tables share one grid, the anchor may be a label across it."""
    anchor = recipe.start or recipe.section
    labels = (at for at, row in enumerate(rows[:-1]) if len(row.distinct) == 1 and anchor.occurs_in("".join(row.texts)))
    start = next(labels, 0)
    return rows if find_header(rows[start:], recipe)[0].missing(recipe) else rows[start:]


def _is_sibling(block: Block, title: Block) -> bool:
    """Whether the block is the title of the next section: set like this one's, and numbered in the same way.

    A few pages may have too little text to show what a heading looks like, so a numbered one need not be labelled.
    """
    text, own = squash(block.text), squash(title.text)
    if len(text) > SHORT_LINE or own in text or block.size < title.size - 0.5 or block.bold < title.bold:
        return False
    number = numbering(text)
    if re.sub(NUMERAL, "#", number) != re.sub(NUMERAL, "#", numbering(own)):
        return False
    return block.kind == title.kind == "heading" or re.findall(NUMERAL, number)[-1:] not in ([], ["1"], ["一"], ["i"])


def _chain(placed: list[Placed], index: int) -> tuple[list[Table], list[Row], int | None]:
    """A table with the later parts that have its grid, whether or not they were joined to it.

    Also gives the index of whatever else touches it or comes first on the next page.
    """
    table = placed[index].block.table
    assert table
    tables, rows = [table], rows_of(table)
    while (after := _next_to(placed, index, tables[-1])) is not None:
        other = placed[after].block.table
        if not other or other.n_cols != table.n_cols:
            break
        more = rows_of(other)
        runs_over = other.page_start > tables[-1].page_end and _same_edges(tables[-1], other)
        if not (runs_over or _is_data(more[0], rows[-1])):
            break
        tables.append(other)
        rows += more
        index = after
    return tables, rows, after


def _next_to(placed: list[Placed], index: int, table: Table) -> int | None:
    last = table.page_end
    bottom = max(cell.box.y1 for cell in table.cells if cell.page == last)
    for at in range(index + 1, len(placed)):
        each = placed[at]
        if not (each.block.table is table or each.is_aside or each.page.number < last):
            touches = each.page.number == last and abs(each.block.box.y0 - bottom) < TOUCHING
            return at if touches or each.page.number == last + 1 else None
    return None


def _same_edges(table: Table, other: Table) -> bool:
    def edges(part: Table, page: int) -> dict[int, float]:
        lefts = {cell.col: cell.box.x0 for cell in part.cells if cell.page == page}
        return {col: left - min(lefts.values()) for col, left in lefts.items()}

    above, below = edges(table, table.page_end), edges(other, other.page_start)
    return all(abs(above[col] - below[col]) < SAME_EDGE for col in above.keys() & below.keys())


def _is_data(row: Row, above: Row) -> bool:
    """Whether the row has its figures where the one above has. A header's years do not count."""
    figures = [[cell.value is not None for cell in each.cells] for each in (row, above)]
    return has_number(row) and figures[0] == figures[1] and not _is_years(row)


def _is_years(row: Row) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", cell.text) for cell in row.cells if cell.value is not None)


def _follow_to_end(found: TableMatch, placed: list[Placed], after: int | None, recipe: Recipe) -> None:
    _follow(found, placed, after, recipe)
    if recipe.sub_tables:
        _add_sub_tables(found, placed, recipe)
    found.settled |= sum(len(each.block.text) for each in _after(found.tables[-1], placed) if not each.is_aside) > NOTES


def _follow(found: TableMatch, placed: list[Placed], after: int | None, recipe: Recipe) -> None:
    """Add the parts that repeat the header over another grid, and note what else looks like more rows."""
    while not (ended := found.parts[-1].body(recipe)[1]) and after is not None:
        page = placed[after].page.number
        if not placed[after].block.table:
            if _is_loose_row(placed, after):
                found.doubt = f"page {page} has what looks like more rows, which could not be read as a table"
            break
        tables, rows, after = _chain(placed, after)
        header = match_header(rows, recipe)
        if header.missing(recipe) or not _is_same_header(header, found.parts[0].header, recipe):
            is_headless = has_number(rows[0]) and not _is_years(rows[0]) and not ends_table(rows[0], recipe)
            if is_headless and page > found.tables[-1].page_end:
                found.doubt = f"the table seems to go on on page {page}, with other columns"
            break
        found.tables += tables
        found.parts.append(Part(header, rows))
    found.settled = ended


def _is_same_header(header: Header, first: Header, recipe: Recipe) -> bool:
    """Any table has a first column, so without named ones the header must be printed again word for word."""
    is_named = any(column.required and column.headers for column in recipe.columns.values())
    return is_named or (header.depth > 0 and squash(header.text) == squash(first.text) and not recipe.unpivot)


def _add_sub_tables(found: TableMatch, placed: list[Placed], recipe: Recipe) -> None:
    """Add each next table, while only a label stands before it and its figures have the same headers."""
    while not (found.settled or found.doubt):
        below = _after(found.tables[-1], placed)
        ahead = next((at for at, each in enumerate(below) if each.block.table), None)
        if ahead is None or sum(len(each.block.text) for each in below[:ahead] if not each.is_aside) > SHORT_LINE:
            return
        tables, rows, after = _chain(placed, len(placed) - len(below) + ahead)
        header = match_header(rows, recipe)
        if header.missing(recipe) or _figure_headers(header, recipe) != _figure_headers(found.parts[0].header, recipe):
            return
        found.tables += tables
        found.parts.append(Part(header, rows, is_sub_table=True))
        _follow(found, placed, after, recipe)


def _figure_headers(header: Header, recipe: Recipe) -> list[str]:
    typed = (each for name, each in header.matched.items() if recipe.columns[name].type != "text")
    return [squash("".join(each.path[-1:])) for each in [*typed, *header.periods]]


def _is_loose_row(placed: list[Placed], index: int) -> bool:
    first = placed[index]
    level = [each.block for each in placed[index:] if each.page is first.page]
    return is_figures(" ".join(block.text for block in level if block.box.y0 < first.block.box.y1 and not block.table))


def _after(table: Table, placed: list[Placed]) -> list[Placed]:
    return placed[max(index for index, each in enumerate(placed) if each.block.table is table) + 1 :]
