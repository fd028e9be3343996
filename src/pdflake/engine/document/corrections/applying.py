"""Applying corrections to a reading of a document, and taking them back. The document is changed in place.

A correction is found by its page, its place and the text that it replaces, never by a row's number. So it fits any
reading that still has the fault, and no other.
"""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import TypeVar

from pdflake.core.errors import UsageError
from pdflake.core.types import UNFIT_CHECK, Block, Box, Cell, Document, Finding, Page, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.correction import KINDS, Correction, Excerpt, Patch, Placed, State

Texted = TypeVar("Texted", Cell, Block)

LONGEST_QUOTE = 40
SECTION_JOINT = " > "

_SLIGHT = re.compile(r"(?<=[^\W\d])- ?(?=\w)|(?<=\d)- ?(?=[^\W\d])|• ")


def replay(document: Document, corrections: Iterable[Correction]) -> list[Correction]:
    """Apply corrections, oldest first, to the engine's own reading. Gives them with their new states."""
    return [each if each.state == "undone" else apply(document, each) for each in corrections]


def apply(document: Document, correction: Correction) -> Correction:
    """Gives the correction with its state, and with what it really replaced."""
    if correction.kind == "cell":
        return replace(correction, state=_set_cell(document, correction))
    if correction.kind == "block":
        return replace(correction, state=_set_block(document, correction))
    old, new = correction.patch.old, correction.patch.new
    if _is_there(document, old, new):
        return replace(correction, state="unneeded")
    patch = _swap(document, old, new)
    return replace(correction, state="applied", patch=patch) if patch else replace(correction, state="unfit")


def undo(document: Document, corrections: Sequence[Correction], correction_id: str) -> list[Correction]:
    """Take one of a corrected document's corrections out. Gives them all, with their new states.

    Raises `UsageError`, with the document as it was, if a later one builds on it.
    """
    at = next(at for at, each in enumerate(corrections) if each.correction_id == correction_id)
    target, later = corrections[at], corrections[at + 1 :]
    _revert(document, [target, *later])
    again = replay(document, later)
    for was, now in zip(later, again, strict=True):
        if was.state == "applied" != now.state:
            _revert(document, again)
            replay(document, [target, *later])
            raise UsageError(f"a later correction builds on this one; first undo the one that {KINDS[was.kind]}")
    return [*corrections[:at], replace(target, state="undone"), *again]


def unfit_findings(corrections: Iterable[Correction]) -> list[Finding]:
    """A flag for each correction that could not be applied."""
    findings = []
    for each in corrections:
        if each.state == "unfit":
            change = f" ('{each.before[:LONGEST_QUOTE]}' to '{each.after[:LONGEST_QUOTE]}')" if each.patch.box else ""
            message = (
                f"correction {each.correction_id[:8]}, which {KINDS[each.kind]}{change}, no longer fits what is read "
                "here and was not applied; correct the page again if it needs it, and undo this one"
            )
            parts = [placed.block.box for placed in each.patch.new.blocks if placed.page == each.page]
            box = each.patch.box or (Box.around(parts) if parts else None)
            findings.append(Finding(UNFIT_CHECK, "warning", message, each.page, box=box))
    return findings


def page_of(document: Document, number: int) -> Page:
    """A page that was not stored is an empty one, on which nothing fits."""
    return next((page for page in document.pages if page.number == number), None) or Page(number, 0, 0)


def _revert(document: Document, corrections: Sequence[Correction]) -> None:
    for each in reversed(corrections):
        if each.state == "applied":
            if each.patch.box:
                apply(document, replace(each, before=each.after, after=each.before))
            else:
                _swap(document, each.patch.new, each.patch.old)


def _set_cell(document: Document, correction: Correction) -> State:
    page = correction.page
    tables = [table for table in document.tables if table.page_start <= page <= table.page_end]
    owners = {id(cell): table for table in tables for cell in table.cells}
    cells = [cell for table in tables for cell in table.cells if cell.page == page]
    assert correction.patch.box
    if not (cell := _found(cells, correction.patch.box, correction.before)) or cell.text == correction.after:
        return "unneeded" if _found(cells, correction.patch.box, correction.after) else "unfit"
    table = owners[id(cell)]
    before = grid.as_text(grid.by_page(table.cells)[page]).split("\n")
    cell.text, cell.text_confidence = correction.after, 1.0
    _retext(document, table, page, before)
    return "applied"


def _retext(document: Document, table: Table, page: int, before: list[str]) -> None:
    """Bring the text of the table's blocks into line with a changed cell."""
    parts = grid.by_page(table.cells)
    after = grid.as_text(parts[page]).split("\n")
    row = next(row for row, lines in enumerate(zip(before, after, strict=True)) if lines[0] != lines[1])
    for block in page_of(document, page).blocks:
        if block.table is table:
            # The block may also have the end of a row that began on the page before, so the line is sought.
            lines = block.text.split("\n")
            same = [at for at, line in enumerate(lines) if line == before[row]]
            if len(same) == before.count(before[row]):
                lines[same[before[:row].count(before[row])]] = after[row]
                block.text = "\n".join(lines)
                return
    for each in document.pages:
        for block in each.blocks:
            if block.table is table:
                block.text = grid.as_text(parts.get(each.number, []))


def _set_block(document: Document, correction: Correction) -> State:
    before, after = correction.before, correction.after
    blocks = [block for block in page_of(document, correction.page).blocks if not block.table]
    assert correction.patch.box
    if not (block := _found(blocks, correction.patch.box, before)) or block.text == after:
        return "unneeded" if _found(blocks, correction.patch.box, after) else "unfit"
    block.text = after
    for table in document.tables:
        if table.caption == before and table.page_start == correction.page:
            table.caption = after
    if block.kind == "heading":
        _rename_section(document.blocks, block, before)
    return "applied"


def _rename_section(blocks: list[Block], heading: Block, before: str) -> None:
    start = next(at for at, block in enumerate(blocks) if block is heading)
    for block in blocks[start:]:
        if block is not heading and block.kind == "heading" and (block.level or 1) <= (heading.level or 1):
            break
        path = block.section.split(SECTION_JOINT) if block.section else []
        block.section = SECTION_JOINT.join(heading.text if title == before else title for title in path)


def _found(items: Iterable[Texted], box: Box, text: str) -> Texted | None:
    """The one cell or block with this text in this place. With no text to go by, the place must match more closely."""
    agree = any if text else all
    placed = [item for item in items if agree([box.holds(item.box), item.box.holds(box)])]
    found = [item for item in placed if _wording(item.text) == _wording(text)]
    if len(found) > 1:
        found = [item for item in found if item.box == box]
    return found[0] if len(found) == 1 else None


def _wording(text: str) -> str:
    """Without what one release may read otherwise than another: a hyphen between words, and a drawn bullet."""
    return _SLIGHT.sub("", text)


def _is_there(document: Document, old: Excerpt, new: Excerpt) -> bool:
    """Whether the reading is already what the correction makes it."""
    if new.tables:
        return all(_same_table(document, table, roles=True) for table in new.tables)
    return not any(
        block.table and block.box.overlap(placed.block.box)
        for placed in old.blocks
        for block in page_of(document, placed.page).blocks
    )


def _same_table(document: Document, wanted: Table, *, roles: bool) -> Table | None:
    def shape(table: Table) -> list[tuple[object, ...]]:
        return [(cell.page, *grid.Area.of(cell), _wording(cell.text), roles and cell.role) for cell in table.cells]

    def opening(table: Table) -> Box:
        return Box.around(cell.box for cell in table.cells if cell.page == table.cells[0].page)

    alike = [table for table in document.tables if len(table.cells) == len(wanted.cells)]
    return next((t for t in alike if shape(t) == shape(wanted) and opening(wanted).holds(opening(t))), None)


def _swap(document: Document, old: Excerpt, new: Excerpt) -> Patch | None:
    """Put `new` in the place of `old`, if the document has all of that. Gives what was taken out and put in."""
    tables = [table for each in old.tables if (table := _same_table(document, each, roles=False))]
    texts = [placed for placed in old.blocks if not placed.table_id]
    blocks = [_found(page_of(document, p.page).blocks, p.block.box, p.block.text) for p in texts]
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


def excerpt(document: Document, tables: Sequence[Table], blocks: Sequence[Block] = ()) -> Excerpt:
    """Copies of these tables, of their blocks, and of these other blocks."""
    chosen = {id(each) for each in (*tables, *blocks)}
    placed = [
        Placed(page.number, index, replace(block, table=None), block.table.table_id if block.table else None)
        for page in document.pages
        for index, block in enumerate(page.blocks)
        if id(block.table or block) in chosen
    ]
    return Excerpt(deepcopy(list(tables)), placed)


def _is_blocked(document: Document, new: Excerpt) -> bool:
    """Whether a table now stands where a boxed one would, so that its text would be there twice."""
    return any(
        block.table and placed.block.box.holds(block.box)
        for placed in new.blocks
        if placed.table_id
        for block in page_of(document, placed.page).blocks
    )


def _take_findings(document: Document, tables: Sequence[Table], new: Excerpt) -> list[Finding]:
    """The engine's doubts about the tables that go, and about the places where new ones come, are answered."""
    ids = {table.table_id for table in tables}

    def is_answered(finding: Finding) -> bool:
        if finding.table_id or not finding.box or not new.tables or finding.check == UNFIT_CHECK:
            return finding.table_id in ids
        return any(placed.page == finding.page and placed.block.box.holds(finding.box) for placed in new.blocks)

    taken = [finding for finding in document.findings if is_answered(finding)]
    document.findings = [finding for finding in document.findings if not is_answered(finding)]
    return taken


def _fitted(new: Excerpt, old: Excerpt, taken: Excerpt) -> Excerpt:
    """`new`, with the ids and the positions that `old` turned out to have in this reading."""
    ids: dict[str | None, str] = {a.table_id: b.table_id for a, b in zip(old.tables, taken.tables, strict=True)}
    was, now = ({p.page: p.index for p in reversed(each.blocks)} for each in (old, taken))
    shifts = {page: now[page] - was[page] for page in was.keys() & now.keys()}
    return Excerpt(
        [replace(table, table_id=ids.get(table.table_id, table.table_id)) for table in new.tables],
        [
            replace(p, index=p.index + shifts.get(p.page, 0), table_id=ids.get(p.table_id, p.table_id))
            for p in new.blocks
        ],
        new.findings,
    )


def _insert(document: Document, new: Excerpt) -> None:
    tables: dict[str | None, Table] = {table.table_id: table for table in new.tables}
    for placed in new.blocks:
        placed.block.table = tables.get(placed.table_id)
        page_of(document, placed.page).blocks.insert(placed.index, placed.block)
    document.tables = list({id(block.table): block.table for block in document.blocks if block.table}.values())
    document.findings += new.findings
