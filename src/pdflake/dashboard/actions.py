"""What a reviewer can send. Each is answered once it is saved, and is committed in the background."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from pdflake.dashboard.lists import grading
from pdflake.dashboard.session import Session
from pdflake.dashboard.workbench import opened
from pdflake.engine.document.corrections.edit import Edit
from pdflake.lake.reviews import Row
from pdflake.runs.review.actions import Request


@dataclass(frozen=True)
class By:
    doc_id: str
    seen: str | None  # None for an edit of text, which says itself what was seen
    action_id: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
    reviewer: Annotated[str, Field(max_length=200)] = ""
    note: Annotated[str, Field(max_length=10_000)] = ""

    @property
    def request(self) -> Request:
        return Request(self.doc_id, self.reviewer, self.note, self.seen, self.action_id)


def verdict(session: Session, by: By, verdict: str, page: int | None = None, flags: list[str] | None = None) -> Row:
    session.actions.give_verdict(by.request, verdict, page, flags)
    return _taken(session, by)


def correct(session: Session, by: By, edit: Edit) -> Row:
    session.actions.correct(by.request, edit, session.source(by.doc_id, opened(session, by.doc_id)[1].pages))
    return _taken(session, by)


def undo(session: Session, by: By, target: str = "") -> Row:
    entry = session.actions.undo(by.request, target)
    return _taken(session, by) | {"undone": entry}


def redo(session: Session, by: By, target: str) -> Row:
    session.actions.redo(by.request, target)
    return _taken(session, by)


def grade(session: Session, by: By, table_id: str, right: bool, row: int | None = None, col: int | None = None) -> Row:
    drawn = session.ask(grading, "tables" if row is None else "numbers")
    session.actions.grade(
        by.request, session.cache.between_commits(lambda: drawn.find(by.doc_id, table_id, row, col)), right
    )
    return _taken(session, by)


def _taken(session: Session, by: By) -> Row:
    session.acted()
    return {"id": by.action_id, "doc_id": by.doc_id}
