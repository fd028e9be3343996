"""What only a person's word gives: a table or a number of confidence 1. An edit alone leaves its table in the queue."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from pdflake.core.types import EDITED_CHECK, Cell, Document, Fact, Finding, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.correction import ACCEPTING_KINDS, Correction, Meaning
from pdflake.engine.document.corrections.finding import find_cell

# The witness, in `facts.verified_by`, of a number that was accepted.
PERSON = "person"
# Of a table that an earlier release set to 1 and of which it kept no other measure: as likely wrong as right.
UNKNOWN_CONFIDENCE = 0.5


def edited_finding(table: Table, page: int) -> Finding:
    pages = {cell.page for cell in table.cells}
    page = page if page in pages else min(pages)
    whole = f", on pages {min(pages)} to {max(pages)}," if len(pages) > 1 else ""
    message = f"the table has been edited; accept this page once all of the table{whole} is right"
    return Finding(EDITED_CHECK, "warning", message, page, table.table_id, grid.box_on(table.cells, page))


def certified(table: Table) -> Table:
    cells = [replace(cell, confidence=1.0, text_confidence=1.0) for cell in table.cells]
    base = table.confidence if table.base_confidence is None else table.base_confidence
    return replace(table, cells=cells, confidence=1.0, base_confidence=base, doubt=None)


def uncertified(table: Table) -> Table:
    """A person accepted the grid that they saw, and not what a later edit makes of it."""
    if table.confidence < 1:
        return table
    confidence = UNKNOWN_CONFIDENCE if table.base_confidence in (None, 1) else table.base_confidence
    assert confidence is not None
    return replace(table, confidence=confidence)  # the edit's own check flags it


def fact_of(table: Table, cell: Cell) -> Fact | None:
    return next((fact for fact in table.facts if (fact.row, fact.col) == (cell.row, cell.col)), None)


def is_accepted(verified_by: str | None) -> bool:
    return PERSON in (verified_by or "").split(",")


def meaning_of(fact: Fact) -> Meaning:
    return Meaning(**{each.name: getattr(fact, each.name) for each in fields(Meaning)})


def mark_accepted(document: Document, corrections: Sequence[Correction]) -> None:
    """After facts are worked out: an accepted number means what it meant to the person, and is certain.

    Where they have since corrected its table, and that has changed its meaning, it is the later word that counts.
    """
    applied = [each for each in corrections if each.state == "applied"]
    for at, each in enumerate(applied):
        if not (meaning := each.patch.meaning) or not (found := find_cell(document, each, each.before)):
            continue
        table, fact = found[0], fact_of(*found)
        pages = range(table.page_start, table.page_end + 1)
        is_corrected = any(later.page in pages and later.kind not in ACCEPTING_KINDS for later in applied[at:])
        if fact and (meaning_of(fact) == meaning or not is_corrected):
            witnesses = ",".join(dict.fromkeys([*filter(None, (fact.verified_by or "").split(",")), PERSON]))
            sure: dict[str, Any] = {"confidence": 1.0, "flagged": False, "doubt": None, "verified_by": witnesses}
            table.facts[table.facts.index(fact)] = fact._replace(**asdict(meaning), **sure)
            document.financials = [
                row._replace(**sure)
                if (row.table_id, row.row, row.col) == (table.table_id, fact.row, fact.col)
                else row
                for row in document.financials
            ]
