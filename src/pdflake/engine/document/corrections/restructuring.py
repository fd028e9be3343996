"""The corrections that change a page's tables: what they take out of the document, and what they put in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pdflake.core.errors import UsageError
from pdflake.core.ids import table_id
from pdflake.core.text.lines import join_lines
from pdflake.core.types import Block, Box, Cell, Document, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.accepting import edited_finding, uncertified
from pdflake.engine.document.corrections.correction import Correction, Excerpt, Patch, Placed
from pdflake.engine.document.corrections.coverage import Remainder, cover
from pdflake.engine.document.corrections.edit import page_of
from pdflake.engine.document.corrections.excerpts import excerpt

# The `method` of a table whose grid a person has changed.
BY_REVIEW = "review"


def as_paragraphs(document: Document, table: Table) -> Patch:
    """Its text stays, as a paragraph on each page."""
    old, parts = excerpt(document, [table]), grid.by_page(table.cells)
    blocks = [
        Placed(p.page, p.index, replace(p.block, kind="paragraph", text=_prose(parts.get(p.page, []))))
        for p in old.blocks
    ]
    return Patch(None, old, Excerpt([], blocks))


def with_grids(document: Document, page: int, tables: Sequence[Table], grids: Sequence[list[Cell]]) -> Patch:
    """Other grids of the same text in place of these tables. Each is as doubtful as the most doubtful of those was."""
    weakest = min(map(uncertified, tables), key=lambda table: table.confidence)
    model = _rated_as(weakest, tables[0])
    model.notes = None
    if len(tables) != len(grids):
        model.alternatives = []
    made = [_edited(model, cells) for cells in grids]
    for lower in made[1:]:  # the words that gave its unit now stand above another table
        lower.table_id, lower.is_context_set = "", lower.is_context_set or bool(lower.unit)
    made[-1].notes = tables[-1].notes
    return _patch(document, page, excerpt(document, tables), made)


def with_reading(document: Document, part: Table, corrections: Sequence[Correction]) -> Patch:
    """A reading of some of one page, in place of the text that it covers. What it does not cover stays on the page."""
    page = page_of(document, part.page_start)
    cells = [replace(cell, text=join_lines(cell.text.split("\n"))) for cell in part.cells]
    box = Box.around(cell.box for cell in cells)
    texts = [Remainder(block) for block in page.blocks if not block.table and block.kind not in ("watermark", "struck")]
    tables = list({id(block.table): block.table for block in page.blocks if block.table}.values())
    left = {id(cell): Remainder(cell) for table in tables for cell in table.cells if cell.page == page.number}
    cover(cells, [*left.values(), *texts], corrections)

    covered = [each for table in tables if (each := _Covered(table, left, box)).rows]
    if sum(each.crosses_pages for each in covered) > 1:
        raise UsageError("that grid covers parts of two tables that cross pages; join them first")
    main = max(covered, key=lambda each: (each.crosses_pages, each.taken), default=None)
    above, below = list[Table | Block](), list[Table | Block]()
    for each in covered:
        before, beside, after = each.parts()
        if each.crosses_pages:
            own_header = 0 if before else grid.header_rows(cells)
            cells = grid.stack([before, cells, after])
            cells, before, after = grid.with_header(cells, own_header or grid.header_rows(each.table.cells)), [], []
        above += _left_over(each.table, before)
        below += [*_paragraph(beside), *_left_over(each.table, after)]
    texts = [each for each in texts if each.taken]
    for text in texts:
        upper, lower = _outside(text, box)
        above, below = above + upper, below + lower

    blocks = [each.holder for each in texts if isinstance(each.holder, Block)]
    old = excerpt(document, [each.table for each in sorted(covered, key=lambda each: each is not main)], blocks)
    made = _edited(_read_again(main.table, part) if main else replace(uncertified(part), table_id=""), cells)
    follows = next((at for at, block in enumerate(page.blocks) if block.box.y0 > box.y0), len(page.blocks))
    return _patch(document, page.number, old, [*above, made, *below], follows)


def lost_characters(patch: Patch) -> Counter[str]:
    def characters(side: Excerpt) -> Counter[str]:
        texts = [cell.text for table in side.tables for cell in table.cells]
        return Counter("".join("".join([*texts, *(p.block.text for p in side.blocks if not p.table_id)]).split()))

    return characters(patch.old) - characters(patch.new)


class _Covered:
    """A table, and the rows of it that a new grid lies over."""

    def __init__(self, table: Table, left: dict[int, Remainder], box: Box) -> None:
        own = [(cell, left[id(cell)]) for cell in table.cells if id(cell) in left]
        self.table, self._left = table, left
        self.taken = sum(rest.taken for _, rest in own)
        self.rows = sorted(cell.row for cell, rest in own if rest.taken or box.holds(cell.box))
        self.crosses_pages = len(own) < len(table.cells)

    def parts(self) -> tuple[list[Cell], list[Cell], list[Cell]]:
        """What is left of it above those rows, in them, and below them."""
        cells = [replace(c, text=self._left[id(c)].text) if id(c) in self._left else c for c in self.table.cells]
        rest, after = grid.cut(cells, self.rows[-1] + 1)
        return *grid.cut(rest, self.rows[0]), after


def _left_over(table: Table, cells: list[Cell]) -> Sequence[Table | Block]:
    """Rows stay a table of their own, but for titles and notes, which have one text each."""
    if max(Counter(cell.row for cell in cells if cell.text).values(), default=0) < 2:
        return _paragraph(cells)
    return [_edited(replace(uncertified(table), table_id="", notes=None, alternatives=[]), cells)]


def _paragraph(cells: Sequence[Cell]) -> list[Block]:
    filled = [cell for cell in cells if cell.text]
    return [Block("paragraph", _prose(filled), Box.around(cell.box for cell in filled))] if filled else []


def _prose(cells: Sequence[Cell]) -> str:
    return " ".join(cell.text for cell in cells if cell.text)


def _outside(rest: Remainder, box: Box) -> list[list[Table | Block]]:
    """What is left of a block above a new table, and beside or below it."""
    block = rest.holder
    assert isinstance(block, Block)
    boxes = grid.rounded(block.box._replace(y1=box.y0)), grid.rounded(block.box._replace(y0=box.y1))
    return [
        [replace(block, text=text, box=side if side.area else block.box)] if text else []
        for text, side in zip(rest.sides(), boxes, strict=True)
    ]


def _read_again(table: Table, part: Table) -> Table:
    """The table keeps its name and what is said of it. It is as sure as its new reading, and its other pages."""
    readings = [part, table] if table.page_start != table.page_end else [part]
    return _rated_as(min(map(uncertified, readings), key=lambda each: each.confidence), table)


def _rated_as(rated: Table, table: Table) -> Table:
    rating = {name: getattr(rated, name) for name in ("confidence", "base_confidence", "risk", "doubt", "stray_chars")}
    return replace(table, **rating)


def _edited(model: Table, cells: list[Cell]) -> Table:
    cells = [replace(cell, box=grid.rounded(cell.box)) for cell in cells]
    return replace(model, cells=cells, method=BY_REVIEW, facts=[])


def _patch(document: Document, page: int, old: Excerpt, items: Sequence[Table | Block], otherwise: int = 0) -> Patch:
    """Each page's new blocks go, in order, where the first of its old ones was. Every new table waits for a person."""
    new, ids = Excerpt(), {table.table_id for table in document.tables}
    for item in items:
        if isinstance(item, Block):
            new.blocks.append(Placed(page, 0, item))
            continue
        item.table_id = item.table_id or table_id(document.doc_id, item, ids)
        ids.add(item.table_id)
        new.tables.append(item)
        new.findings.append(edited_finding(item, page))
        for number, cells in grid.by_page(item.cells).items():
            block = Block("table", grid.as_text(cells), grid.box_on(cells, number))
            new.blocks.append(Placed(number, 0, block, item.table_id))
    firsts, counts = {placed.page: placed for placed in reversed(old.blocks)}, Counter[int]()
    for placed in new.blocks:
        first = firsts.get(placed.page)
        placed.index = (first.index if first else otherwise) + counts[placed.page]
        placed.block.section = placed.block.section or (first.block.section if first else "")
        counts[placed.page] += 1
    new.blocks.sort(key=lambda placed: (placed.page, placed.index))
    return Patch(None, old, new)
