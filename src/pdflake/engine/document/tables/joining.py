"""Making a document's tables out of the parts on its pages."""

from dataclasses import dataclass, field
from itertools import groupby

from pdflake.core.ids import table_id
from pdflake.core.text.lines import join_lines
from pdflake.core.types import FURNITURE, Block, Box, Cell, Document, Page, Table
from pdflake.engine.document.tables import page_breaks
from pdflake.engine.document.tables.captions import BLOCKS_ABOVE, describe
from pdflake.engine.document.tables.wide import further_columns
from pdflake.engine.tables.grid import Part
from pdflake.engine.tables.headers import MAX_HEADER_ROWS, count_header_rows, has_amounts
from pdflake.engine.tables.wording import CAPTION, CONTINUED, NOTE, UNIT

# Shares of the page's height: a line this near the top or bottom is furniture, even where too few pages show it.
MARGIN = 0.08
# A table that ends above this share of the page's height had room to go on, unless its header is repeated.
LOW_ON_PAGE = 0.5
# How many blocks under a table may be its notes.
BLOCKS_BELOW = 12


@dataclass(slots=True)
class Piece:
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
class Chain:
    pieces: list[Piece] = field(default_factory=list)
    further: list[Cell] = field(default_factory=list)  # columns that go on across the next page

    def extend(self, piece: Piece) -> bool:
        """Add `piece` if it goes on from the last one."""
        first, last = self.pieces[0], self.pieces[-1]
        if self.further or piece.page.number != last.page.number + 1 or not self._nothing_between(piece):
            return False
        if last is first and (further := further_columns(first.part, piece.part, _header_rows(first.part))):
            self.further = further
            self.pieces.append(piece)
            return True
        before, after = last.part, piece.part
        header_rows = _header_rows(first.part)
        repeated = page_breaks.repeated_rows(first.part, after, header_rows)
        if not page_breaks.same_columns(before, after, repeated > 0):
            return False
        if (
            not (repeated or page_breaks.is_sideways(before.cells))
            and last.block.box.y1 < LOW_ON_PAGE * last.page.height
        ):
            return False
        in_header = last is first and before.n_rows <= header_rows
        cut = page_breaks.is_cut(before, after, repeated, in_header and not repeated)
        if not (cut or in_header or repeated == header_rows > 0) and page_breaks.starts_afresh(before, after):
            return False
        piece.repeated, piece.cut = repeated, cut
        if cut:
            piece.full = {cell.box for cell in page_breaks.last_row(before) if before.room.get(cell.col, 1) < 1}
        self.pieces.append(piece)
        return True

    def _nothing_between(self, piece: Piece) -> bool:
        first, last = self.pieces[0], self.pieces[-1]
        for block in last.body[last.index + 1 :]:
            aside = block.kind == "footnote" or CONTINUED.search(block.text[:80]) or NOTE.match(block.text)
            if block.table or not (aside or block.box.y0 > (1 - MARGIN) * last.page.height):
                return False
        titles = {block.text for block in first.above}
        for block in piece.body[: piece.index]:
            text = block.text
            if block.table:
                return False
            if CONTINUED.search(text[-80:]) or CONTINUED.match(text) or text in titles or UNIT.fullmatch(text):
                continue
            if block.box.y1 > MARGIN * piece.page.height or block.kind == "heading" or CAPTION.match(text):
                return False
        return True


def finish_tables(document: Document) -> None:
    """Fill `document.tables`, with ids and roles, and give each table block its text and its whole table.

    Cell texts keep their line breaks until their values are read.
    """
    chains: list[Chain] = []
    for page in document.pages:
        body = [block for block in page.blocks if block.kind not in FURNITURE]
        for index, block in enumerate(body):
            if table := block.table:
                piece = Piece(page, body, index, _as_part(table))
                if not (chains and chains[-1].extend(piece)):
                    chains.append(Chain([piece]))
    taken: set[str] = set()
    for chain in chains:
        first, last = chain.pieces[0], chain.pieces[-1]
        texts = [_rows_text(piece.part.cells) for piece in chain.pieces]
        table = _widen(chain) if chain.further else _join(chain.pieces)
        taken.add(name := table_id(document.doc_id, table, taken))
        table.table_id = name
        describe(table, first.above, last.body[last.index : last.index + BLOCKS_BELOW])
        for piece, text in zip(chain.pieces, texts, strict=True):
            piece.block.table, piece.block.text = table, text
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


def _widen(chain: Chain) -> Table:
    first, second = chain.pieces
    first.part.cells = sorted(first.part.cells + chain.further, key=lambda cell: (cell.row, cell.col))
    first.part.confidence, first.part.alternatives = min(first.part.confidence, second.part.confidence), []
    return _join([first])


def _join(pieces: list[Piece]) -> Table:
    first = pieces[0].part
    telling = [piece.part.n_rows > 1 or piece.part.method != "rules" for piece in pieces]
    if len(pieces) > 1:
        _share_columns([piece.part for piece in pieces])
    cells: list[Cell] = []
    last_row: list[Cell] = []
    n_rows = 0
    for piece in pieces:
        own = piece.part.cells
        height = piece.part.n_rows
        if piece.cut:
            own, height = _mend(last_row, own, piece.repeated, piece.full), height - 1
        if n_rows:
            for cell in own:
                if cell.row < piece.repeated:
                    cell.role = "repeated_header"
                cell.row += n_rows
        cells += own
        n_rows += height
        if len(pieces) > 1:
            ending = [cell for cell in last_row + own if cell.row + cell.row_span == n_rows]
            last_row = last_row if piece.cut and height == piece.repeated else ending
    opening = [cell for cell in cells if cell.row <= MAX_HEADER_ROWS + 1]
    header_rows = count_header_rows(opening, first.header_rows, first.styled)
    if n_rows == 1 and (has_amounts(cells) or not first.styled) and len(cells) < 3:
        header_rows = 0
    for cell in opening:
        if cell.row < header_rows and cell.role == "body":
            cell.role = "header"
    # One ruled row is in doubt by itself, but not as a part of something longer.
    parts = [piece.part for piece, sure in zip(pieces, telling, strict=True) if sure or not any(telling)]
    weakest = min(parts, key=lambda part: part.confidence)
    table = Table(cells, weakest.method, weakest.confidence, stray_chars=sum(p.part.stray_chars for p in pieces))
    table.doubt, table.alternatives = weakest.doubt, first.alternatives if len(pieces) == 1 else []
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


def _share_columns(parts: list[Part]) -> None:
    """Renumber the columns so that all parts use one grid, with every border that any of them has."""
    for part in parts:
        used = sorted({col for cell in part.cells for col in (cell.col, cell.col + cell.col_span)})
        _renumber(part, {col: index for index, col in enumerate(used)})
    own = [page_breaks.edges_of(part.cells) for part in parts]
    shared = list(own[0])
    places = [own[0]]
    for index, edges in enumerate(own[1:]):
        same = len(edges) == len(own[index])
        mapped = places[-1] if same else []
        for at in () if same else edges:
            near = shared[page_breaks.nearest(shared, at)]
            if (abs(near - at) > page_breaks.DRIFT and at != edges[-1]) or near in mapped:
                shared, near = sorted([*shared, at]), at
            mapped.append(near)
        places.append(mapped)
    rank = {at: index for index, at in enumerate(shared)}
    for part, mapped in zip(parts, places, strict=True):
        _renumber(part, dict(enumerate([*(rank[at] for at in mapped[:-1]), len(shared) - 1])))


def _renumber(part: Part, cols: dict[int, int]) -> None:
    if any(old != new for old, new in cols.items()):
        for cell in part.cells:
            cell.col, cell.col_span = cols[cell.col], cols[cell.col + cell.col_span] - cols[cell.col]
