"""Making a document's tables out of the parts on its pages."""

from dataclasses import dataclass, field, replace
from itertools import groupby

from pdflake.core.ids import table_id
from pdflake.core.text.lines import join_lines
from pdflake.core.text.marks import TABLE_CAPTION
from pdflake.core.types import FURNITURE, Block, Box, Cell, Document, Page, Table
from pdflake.engine.document.tables import columns, page_breaks
from pdflake.engine.document.tables.captions import BLOCKS_ABOVE, describe, running_title
from pdflake.engine.document.tables.inner_headers import label_inner_headers
from pdflake.engine.document.tables.wide import further_columns
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.headers import MAX_HEADER_ROWS, count_header_rows, has_amounts
from pdflake.engine.tables.wording import CONTINUED, NOTE, UNIT

# Shares of the page's height: a line this near the top or bottom is furniture, even where too few pages show it.
MARGIN = 0.08
# More blocks than this up there are the scattered headings of a new table.
MOST_IN_MARGIN = 3
# A table that ends above this share of the page's height had room to go on, unless its header is repeated.
LOW_ON_PAGE = 0.5
# How many blocks under a table may be its notes.
BLOCKS_BELOW = 12


@dataclass(slots=True)
class PlacedPart:
    """A part, and where it stands among the body blocks of its page."""

    page: Page
    body: list[Block]
    index: int
    part: Part
    repeated: int = 0  # rows of header that are printed again
    cut: bool = False  # its first row after those is the rest of the row before
    full: set[Box] = field(default_factory=set)  # the cells of that row whose last line had no room left

    @property
    def block(self) -> Block:
        return self.body[self.index]

    @property
    def above(self) -> list[Block]:
        return self.body[max(self.index - BLOCKS_ABOVE, 0) : self.index + 1]


@dataclass(slots=True)
class TableParts:
    parts: list[PlacedPart] = field(default_factory=list)
    further: list[Cell] = field(default_factory=list)  # columns that go on across the next page

    def extend(self, placed: PlacedPart) -> bool:
        """Add `placed` if it goes on from the last one."""
        first, last = self.parts[0], self.parts[-1]
        if self.further or placed.page.number != last.page.number + 1 or not self._nothing_between(placed):
            return False
        if last is first and (further := further_columns(first.part, placed.part, _header_rows(first.part))):
            self.further = further
            self.parts.append(placed)
            return True
        before, after = last.part, placed.part
        header_rows = _header_rows(first.part)
        repeated = page_breaks.repeated_rows(first.part, after, header_rows)
        own = page_breaks.own_header(after)
        if own and page_breaks.restates(page_breaks.own_header(first.part), own):
            repeated, own = max(repeated, own[-1].row + 1), []
        if not columns.same_columns(before, after, repeated > 0):
            if own or repeated or not (cells := columns.with_empty_columns(before, after)):
                return False
            after = replace(after, cells=cells)
        if not (repeated or columns.is_sideways(before.cells)) and last.block.box.y1 < LOW_ON_PAGE * last.page.height:
            return False
        in_header = last is first and before.n_rows <= header_rows
        cut = page_breaks.is_cut(before, after, repeated, in_header and not repeated)
        if not (cut or in_header) and page_breaks.starts_afresh(before, after, own, repeated, header_rows):
            return False
        placed.part = after
        placed.repeated, placed.cut = repeated, cut
        if cut:
            placed.full = {cell.box for cell in columns.last_row(before) if before.room.get(cell.col, 1) < 1}
        self.parts.append(placed)
        return True

    def _nothing_between(self, placed: PlacedPart) -> bool:
        first, last = self.parts[0], self.parts[-1]
        for block in last.body[last.index + 1 :]:
            aside = block.kind == "footnote" or CONTINUED.search(block.text[:80]) or NOTE.match(block.text)
            if block.table or not (aside or block.box.y0 > (1 - MARGIN) * last.page.height):
                return False
        titles = {block.text for block in first.above}
        over = [block for block in placed.body[: placed.index] if block.table or not _is_restated(block.text, titles)]
        return len(over) <= MOST_IN_MARGIN and all(_may_be_header(block, placed.page) for block in over)


def _is_restated(text: str, titles: set[str]) -> bool:
    return bool(CONTINUED.search(text[-80:]) or CONTINUED.match(text) or text in titles or UNIT.fullmatch(text))


def _may_be_header(block: Block, page: Page) -> bool:
    is_title = block.kind == "heading" or TABLE_CAPTION.match(block.text) or block.text.endswith((":", "："))
    return not (block.table or is_title) and block.box.y1 <= MARGIN * page.height


def finish_tables(document: Document) -> None:
    """Fill `document.tables`, with ids and roles, and give each table block its text and its whole table.

    Cell texts keep their line breaks until their values are read.
    """
    chains: list[TableParts] = []
    bodies = {page.number: [block for block in page.blocks if block.kind not in FURNITURE] for page in document.pages}
    for page in document.pages:
        body = bodies[page.number]
        for index, block in enumerate(body):
            if table := block.table:
                placed = PlacedPart(page, body, index, _as_part(table))
                if not (chains and chains[-1].extend(placed)):
                    chains.append(TableParts([placed]))
    taken: set[str] = set()
    for chain in chains:
        first, last = chain.parts[0], chain.parts[-1]
        texts = [_rows_text(placed.part.cells) for placed in chain.parts]
        table = _widen(chain) if chain.further else _join(chain.parts)
        taken.add(name := table_id(document.doc_id, table, taken))
        table.table_id = name
        earlier = bodies.get(first.page.number - 1, [])[-BLOCKS_ABOVE:] if first.index < BLOCKS_ABOVE else []
        describe(table, first.above, last.body[last.index : last.index + BLOCKS_BELOW], earlier)
        table.caption = table.caption or running_title(first.page, first.block)
        for placed, text in zip(chain.parts, texts, strict=True):
            placed.block.table, placed.block.text = table, text
        document.tables.append(table)


def _as_part(table: Table) -> Part:
    if isinstance(table, Part):
        return table
    return Part(table.cells, table.method, table.confidence, stray_chars=table.stray_chars)


def _header_rows(part: Part) -> int:
    return count_header_rows(part.cells, part.header_rows, part.styled)


def _one_line(text: str) -> str:
    return join_lines(text.split("\n"))


def _rows_text(cells: list[Cell]) -> str:
    rows = groupby(cells, lambda cell: cell.row)
    return "\n".join("\t".join([_one_line(c.text) if "\n" in c.text else c.text for c in row]) for _, row in rows)


def _widen(chain: TableParts) -> Table:
    first, second = chain.parts
    first.part.cells = sorted(first.part.cells + chain.further, key=lambda cell: (cell.row, cell.col))
    first.part.risk = max(first.part.risk, second.part.risk)
    first.part.confidence, first.part.alternatives = min(first.part.confidence, second.part.confidence), []
    return _join([first])


def _join(parts: list[PlacedPart]) -> Table:
    first = parts[0].part
    telling = [placed.part.n_rows > 1 or placed.part.method != "rules" for placed in parts]
    if len(parts) > 1:
        columns.share_columns([placed.part for placed in parts])
    cells: list[Cell] = []
    last_row: list[Cell] = []
    n_rows = 0
    for placed in parts:
        own = placed.part.cells
        height = placed.part.n_rows
        if placed.cut:
            own, height = _mend(last_row, own, placed.repeated, placed.full), height - 1
        if n_rows:
            for cell in own:
                if cell.row < placed.repeated:
                    cell.role = "repeated_header"
                cell.row += n_rows
        cells += own
        n_rows += height
        if len(parts) > 1:
            ending = [cell for cell in last_row + own if cell.row + cell.row_span == n_rows]
            last_row = last_row if placed.cut and height == placed.repeated else ending
    opening = [cell for cell in cells if cell.row <= MAX_HEADER_ROWS + 1]
    header_rows = count_header_rows(opening, first.header_rows, first.styled)
    if n_rows == 1 and (has_amounts(cells) or not first.styled) and len(cells) < 3:
        header_rows = 0
    for cell in opening:
        if cell.row < header_rows and cell.role == "body":
            cell.role = "header"
    label_inner_headers(cells)
    # One ruled row is in doubt by itself, but not as a part of something longer.
    rated = [placed.part for placed, sure in zip(parts, telling, strict=True) if sure or not any(telling)]
    weakest = min(rated, key=lambda part: part.confidence)
    table = Table(cells, weakest.method, weakest.confidence, stray_chars=sum(p.part.stray_chars for p in parts))
    weakest = max(rated, key=lambda part: part.risk)
    table.risk = weakest.risk
    table.doubt, table.alternatives = weakest.doubt, first.alternatives if len(parts) == 1 else []
    return table


def _mend(tops: list[Cell], cells: list[Cell], row: int, full: set[Box]) -> list[Cell]:
    """Give the text of `row` to the cells `tops` on the page before, and return the other cells, closed up."""
    kept = [cell for cell in cells if cell.row != row]
    rests = [cell for cell in cells if cell.row == row]
    for top, rest in zip(sorted(tops, key=lambda cell: cell.col), rests, strict=False):
        top.text = page_breaks.mended(top.text, rest.text, top.box in full)
        top.text_confidence *= rest.text_confidence
        if rest.row_span > 1 and not row:
            top.row_span += rest.row_span - 1
        elif rest.row_span > 1:  # a span cannot pass through the repeated header
            rest.text, rest.row, rest.row_span = "", row + 1, rest.row_span - 1
            kept.append(rest)
    for cell in kept:
        cell.row -= cell.row > row
    return sorted(kept, key=lambda cell: (cell.row, cell.col))
