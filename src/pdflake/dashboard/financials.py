"""A company's financials across its filings."""

from collections import defaultdict

from pdflake.core.errors import UsageError
from pdflake.dashboard.session import Session
from pdflake.engine.document.corrections.accepting import PERSON
from pdflake.export.financials import read_financials
from pdflake.lake.pending import of_kind, read_pending
from pdflake.lake.reviews import Row

CELL = ("doc_id", "table_id", "row", "col")


def companies(session: Session) -> list[Row]:
    return [
        {
            "entity": entity,
            "entity_code": rows[0]["entity_code"],
            "filings": len({row["doc_id"] for row in rows}),
            "latest": max(row["period_end"] for row in rows),
            "figures": len(rows),
            "flagged": sum(bool(row["flagged"]) for row in rows),
        }
        for entity, rows in session.ask(_by_entity).items()
    ]


def financials(session: Session, entity: str) -> list[Row]:
    """Its figures in every scope, as `pdflake financials` gives them."""
    if not (rows := session.ask(_by_entity).get(entity)):
        raise UsageError(f"the lake has no financials of {entity}")
    return rows


def _by_entity(session: Session) -> dict[str, list[Row]]:
    """A number that has just been accepted shows so, although that is not yet committed."""
    waiting = [row for row in of_kind(read_pending(session.lake), "correction") if row["kind"] == "accept_number"]
    accepted, found = {tuple(row[key] for key in CELL) for row in waiting}, defaultdict(list)
    for row in session.kept("financials", session.cache.version(), lambda: read_financials(session.lake, scope=None)):
        is_accepted = tuple(row[key] for key in CELL) in accepted
        sure = {"confidence": 1.0, "flagged": False, "doubt": None, "verified_by": PERSON} if is_accepted else {}
        found[row["entity"]].append(row | sure)
    return dict(found)
