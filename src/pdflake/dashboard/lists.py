"""The lists that lead a reviewer to a page: the queue, a check's pages, rejections, history and the two samples."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated, Literal

import pyarrow.compute as pc
from pydantic import Field

from pdflake.dashboard.session import Session
from pdflake.lake.reviews import Row
from pdflake.runs.review.case import lake_history
from pdflake.runs.review.grades import Grading

Offset = Annotated[int, Field(ge=0)]

LISTED = 50
LARGEST_SAMPLE = 2000


def queue(session: Session, check: str = "", offset: Offset = 0) -> Row:
    """The documents that wait, or those of them that `check` flags."""
    waiting, checks = session.ask(_waiting)
    chosen = _having(waiting, check)
    rows = [
        {key: entry[key] for key in ("doc_id", "file_name", "status", "page_count")}
        | {"pages": len(entry["pages"]), "flags": len(entry["flags"]), "first": _first(entry, check)}
        for entry in chosen[offset : offset + LISTED]
    ]
    flags = checks[check] if check else checks.total()
    return {"total": len(chosen), "flags": flags, "checks": checks.most_common(), "rows": rows}


def step(session: Session, doc: str, way: Literal["on", "back"], at: Offset | None = None, check: str = "") -> Row:
    """The queue's next or previous document. `at` is where `doc` stood when it was opened: verdicts since move it."""
    chosen = _having(session.ask(_waiting)[0], check)
    others = [(place, entry) for place, entry in enumerate(chosen) if entry["doc_id"] != doc]
    if not others:
        return {"doc": None}
    if at is None:
        at = next((place for place, entry in enumerate(chosen) if entry["doc_id"] == doc), 0)
    place, entry = others[(min(at, len(others)) - (way == "back")) % len(others)]
    return {"doc": entry["doc_id"], "at": place}


def flagged(session: Session, check: str, run: str = "", offset: Offset = 0) -> Row:
    """Everywhere that one check failed, whether or not a verdict has cleared it."""
    found = session.cache.between_commits(lambda: session.cache.read("checks")).filter(pc.field("check") == check)
    if run:
        read = session.documents().filter(pc.field("run_id") == run)["doc_id"].drop_null()
        found = found.filter((pc.field("run_id") == run) | pc.field("doc_id").isin(read))
    rows = found.sort_by([("doc_id", "ascending"), ("page", "ascending")]).slice(offset, LISTED).to_pylist()
    flags = session.queue().flags
    rows = [row | {"is_open": row in flags.get(row["doc_id"], ())} for row in rows]
    return {"total": found.num_rows, "rows": named(session, rows)}


def rejected(session: Session, offset: Offset = 0) -> Row:
    found = session.queue().rejected()
    return {"total": len(found), "rows": found[offset : offset + LISTED]}


def history(session: Session, offset: Offset = 0) -> Row:
    found = session.ask(_history)
    return {"total": len(found), "rows": named(session, found[offset : offset + LISTED])}


def sample(session: Session, size: Annotated[int, Field(ge=1, le=LARGEST_SAMPLE)] = 50, seed: int = 0) -> Row:
    estimate = session.queue().estimate()
    return {"rows": session.queue().sample(size, seed), "estimate": estimate and asdict(estimate)}


def to_grade(session: Session) -> Row:
    tables = session.ask(grading)
    rows = [{key: table[key] for key in ("doc_id", "table_id", "page_start")} for table in tables.sample(2)]
    return {"rows": rows, "bands": tables.bands(), "graded": len(tables.grades)}


def grading(session: Session) -> Grading:
    return Grading(session.cache)


def named(session: Session, rows: list[Row]) -> list[Row]:
    """The rows, each with its document's name and status."""
    documents = session.queue().documents
    return [row | {key: documents.get(row["doc_id"], {}).get(key) for key in ("file_name", "status")} for row in rows]


def _waiting(session: Session) -> tuple[list[Row], Counter[str]]:
    waiting = session.queue().waiting()
    return waiting, Counter(flag["check"] for entry in waiting for flag in entry["flags"])


def _having(waiting: list[Row], check: str) -> list[Row]:
    return [entry for entry in waiting if any(flag["check"] == check for flag in entry["flags"])] if check else waiting


def _first(entry: Row, check: str) -> Row:
    return min(entry["flags"], key=lambda flag: (flag["check"] != check, flag["severity"] != "critical"))


def _history(session: Session) -> list[Row]:
    return lake_history(session.cache)
