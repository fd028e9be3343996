"""Applying corrections to a reading of a document, and taking them back. The document is changed in place.

A correction is found by its page, its place and the text that it replaces, never by a row's number. So it fits any
reading that still has the fault, and no other.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from pdflake.core.errors import UsageError
from pdflake.core.types import EDITED_CHECK, UNFIT_CHECK, Block, Box, Document, Finding, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.accepting import certified, edited_finding
from pdflake.engine.document.corrections.correction import KINDS, LONGEST_QUOTE, Context, Correction, Excerpt, Patch
from pdflake.engine.document.corrections.edit import page_of
from pdflake.engine.document.corrections.excerpts import excerpt, is_there, swap
from pdflake.engine.document.corrections.finding import find_block, find_cell, find_table, find_table_at

SECTION_JOINT = " > "


def replay(document: Document, corrections: Iterable[Correction]) -> list[Correction]:
    """Apply corrections, oldest first, to the engine's own reading. Gives them with their new states."""
    return [each if each.state == "undone" else apply(document, each) for each in corrections]


def apply(document: Document, correction: Correction) -> Correction:
    """Gives the correction with its state, and with what it really replaced."""
    ways = {
        "cell": _set_cell,
        "block": _set_block,
        "describe_table": _set_context,
        "accept_table": _accept_table,
        "accept_number": _accept_number,
    }
    return ways.get(correction.kind, _restructure)(document, replace(correction, state="applied"))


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


def _revert(document: Document, corrections: Sequence[Correction]) -> None:
    for each in (each for each in reversed(corrections) if each.state == "applied"):
        patch = each.patch
        if not patch.box:
            swap(document, patch.new, patch.old)
            continue
        if patch.new.findings and not patch.old.findings:
            table_id = patch.new.findings[0].table_id
            document.findings = [f for f in document.findings if (f.check, f.table_id) != (EDITED_CHECK, table_id)]
        if patch.contexts:
            _set_context(document, replace(each, patch=Patch(patch.box, contexts=patch.contexts[::-1])))
        elif not patch.meaning:
            found = find_cell(document, each, each.after) if each.kind == "cell" else None
            apply(document, replace(each, before=each.after, after=each.before, patch=Patch(patch.box)))
            if found:
                found[1].text_confidence = patch.text_confidence


def _restructure(document: Document, correction: Correction) -> Correction:
    old, new = correction.patch.old, correction.patch.new
    if is_there(document, old, new):
        return replace(correction, state="unneeded")
    patch = swap(document, old, new)
    return replace(correction, patch=patch) if patch else replace(correction, state="unfit")


def _accept_table(document: Document, correction: Correction) -> Correction:
    """It holds for the very cells that were seen. A table that is read otherwise is flagged, or not, on its merits."""
    if not (table := find_table(document, correction.patch.old.tables[0], roles=True)):
        return replace(correction, state="unneeded")
    old = excerpt(document, [table])
    patch = swap(document, old, Excerpt([certified(old.tables[0])], old.blocks))
    assert patch
    return replace(correction, patch=patch)


def _accept_number(document: Document, correction: Correction) -> Correction:
    """The number is marked once facts have been worked out; see `mark_accepted`."""
    return correction if find_cell(document, correction, correction.before) else replace(correction, state="unfit")


def _set_context(document: Document, correction: Correction) -> Correction:
    patch = correction.patch
    assert patch.box and patch.contexts
    if not (table := find_table_at(document, correction.page, patch.box)):
        return replace(correction, state="unfit")
    found, (was, wanted) = Context.of(table), map(asdict, patch.contexts)
    changed = {name for name in wanted if wanted[name] != was[name]}
    for name in changed | ({"unit", "period", "is_context_set"} if changed - {"caption"} else set()):
        setattr(table, name, wanted[name])
    table.facts, patch = [], replace(patch, contexts=(found, Context.of(table)))
    return _kept_in_queue(document, table, replace(correction, patch=patch))


def _set_cell(document: Document, correction: Correction) -> Correction:
    found = find_cell(document, correction, correction.before)
    if not found or found[1].text == correction.after:
        return replace(correction, state="unneeded" if find_cell(document, correction, correction.after) else "unfit")
    table, cell = found
    before = grid.as_text(grid.by_page(table.cells)[cell.page]).split("\n")
    patch = replace(correction.patch, text_confidence=cell.text_confidence)
    cell.text, cell.text_confidence = correction.after, 1.0
    table.facts = [fact for fact in table.facts if (fact.row, fact.col) != (cell.row, cell.col)]
    _retext(document, table, cell.page, before)
    return _kept_in_queue(document, table, replace(correction, patch=patch))


def _kept_in_queue(document: Document, table: Table, correction: Correction) -> Correction:
    if not correction.patch.new.findings:
        return correction
    had = [each for each in document.findings if (each.check, each.table_id) == (EDITED_CHECK, table.table_id)]
    finding = edited_finding(table, correction.page)
    document.findings += [] if had else [finding]
    old, new = Excerpt(findings=had), Excerpt(findings=[finding])
    return replace(correction, patch=replace(correction.patch, old=old, new=new))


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


def _set_block(document: Document, correction: Correction) -> Correction:
    before, after = correction.before, correction.after
    blocks = [block for block in page_of(document, correction.page).blocks if not block.table]
    assert correction.patch.box
    if not (block := find_block(blocks, correction.patch.box, before)) or block.text == after:
        return replace(correction, state="unneeded" if find_block(blocks, correction.patch.box, after) else "unfit")
    block.text = after
    for table in document.tables:
        if table.caption == before and table.page_start == correction.page:
            table.caption = after
    if block.kind == "heading":
        _rename_section(document.blocks, block, before)
    return correction


def _rename_section(blocks: list[Block], heading: Block, before: str) -> None:
    start = next(at for at, block in enumerate(blocks) if block is heading)
    for block in blocks[start:]:
        if block is not heading and block.kind == "heading" and (block.level or 1) <= (heading.level or 1):
            break
        path = block.section.split(SECTION_JOINT) if block.section else []
        block.section = SECTION_JOINT.join(heading.text if title == before else title for title in path)
