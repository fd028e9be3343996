"""Taking tables and blocks out of a document, and putting others in their place."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import fields, replace

from pdflake.core.types import UNFIT_CHECK, Block, Document, Finding, Table
from pdflake.engine.document.corrections.correction import Excerpt, Patch, Placed
from pdflake.engine.document.corrections.edit import page_of
from pdflake.engine.document.corrections.finding import find_block, find_table

# What is said of a table, beside its cells.
ATTRIBUTES = tuple(each.name for each in fields(Table) if each.name not in ("cells", "table_id", "facts"))


def excerpt(document: Document, tables: Sequence[Table], blocks: Sequence[Block] = ()) -> Excerpt:
    """Copies of these tables, of their blocks, and of these other blocks."""
    chosen = {id(each) for each in (*tables, *blocks)}
    placed = [
        Placed(page.number, index, replace(block, table=None), block.table.table_id if block.table else None)
        for page in document.pages
        for index, block in enumerate(page.blocks)
        if id(block.table or block) in chosen
    ]
    return Excerpt([deepcopy(replace(table, facts=[])) for table in tables], placed)


def is_there(document: Document, old: Excerpt, new: Excerpt) -> bool:
    """Whether the reading is already what a swap would make it."""
    if new.tables:
        return all(find_table(document, table, roles=True) for table in new.tables)
    return not any(
        block.table and block.box.overlap(placed.block.box)
        for placed in old.blocks
        for block in page_of(document, placed.page).blocks
    )


def swap(document: Document, old: Excerpt, new: Excerpt) -> Patch | None:
    """Put `new` in the place of `old`, if the document has all of that. Gives what was taken out and put in."""
    tables = [table for each in old.tables if (table := find_table(document, each, roles=False))]
    texts = [placed for placed in old.blocks if not placed.table_id]
    blocks = [find_block(page_of(document, p.page).blocks, p.block.box, p.block.text) for p in texts]
    if len(tables) < len(old.tables) or not all(blocks) or (not tables and _is_blocked(document, new)):
        return None
    taken = excerpt(document, tables, [block for block in blocks if block])
    taken.findings = _take_findings(document, tables, new)
    put = _fitted(new, old, taken)
    doomed = {(placed.page, placed.index) for placed in taken.blocks}
    for number in {page for page, _ in doomed}:
        page = page_of(document, number)
        page.blocks = [block for index, block in enumerate(page.blocks) if (number, index) not in doomed]
    _insert(document, deepcopy(put))
    return Patch(None, taken, put)


def _is_blocked(document: Document, new: Excerpt) -> bool:
    """Whether a table now stands where a boxed one would, so that its text would be there twice."""
    return any(
        block.table and placed.block.box.holds(block.box)
        for placed in new.blocks
        if placed.table_id
        for block in page_of(document, placed.page).blocks
    )


def _take_findings(document: Document, tables: Sequence[Table], new: Excerpt) -> list[Finding]:
    """The findings about the tables that go, and about the places where new ones come, no longer describe the page."""
    ids = {table.table_id for table in tables}

    def is_answered(finding: Finding) -> bool:
        if finding.table_id or not finding.box or not new.tables or finding.check == UNFIT_CHECK:
            return finding.table_id in ids
        return any(placed.page == finding.page and placed.block.box.holds(finding.box) for placed in new.blocks)

    taken = [finding for finding in document.findings if is_answered(finding)]
    document.findings = [finding for finding in document.findings if not is_answered(finding)]
    return taken


def _fitted(new: Excerpt, old: Excerpt, taken: Excerpt) -> Excerpt:
    """`new`, with the ids, the positions and the attributes that `old` turned out to have in this reading."""
    pairs = {a.table_id: (a, b) for a, b in zip(old.tables, taken.tables, strict=True)}
    ids: dict[str | None, str] = {key: found.table_id for key, (_, found) in pairs.items()}
    was, now = ({p.page: p.index for p in reversed(each.blocks)} for each in (old, taken))
    shifts = {page: now[page] - was[page] for page in was.keys() & now.keys()}

    def fitted(table: Table) -> Table:
        if not pairs:
            return table
        then, found = pairs.get(table.table_id) or next(iter(pairs.values()))
        left_alone = {name: getattr(found, name) for name in ATTRIBUTES if getattr(table, name) == getattr(then, name)}
        return replace(table, table_id=ids.get(table.table_id, table.table_id), **left_alone)

    return Excerpt(
        list(map(fitted, new.tables)),
        [
            replace(p, index=p.index + shifts.get(p.page, 0), table_id=ids.get(p.table_id, p.table_id))
            for p in new.blocks
        ],
        [replace(finding, table_id=ids.get(finding.table_id, finding.table_id)) for finding in new.findings],
    )


def _insert(document: Document, new: Excerpt) -> None:
    tables: dict[str | None, Table] = {table.table_id: table for table in new.tables}
    for placed in new.blocks:
        placed.block.table = tables.get(placed.table_id)
        page_of(document, placed.page).blocks.insert(placed.index, placed.block)
    document.tables = list({id(block.table): block.table for block in document.blocks if block.table}.values())
    document.findings += new.findings
