"""The lists that lead a reviewer to a page: the queue, a check's pages, rejections, history and the two samples."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated, Literal

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from pdflake.dashboard.session import Session
from pdflake.lake.harm import Narrowing
from pdflake.lake.reviews import Row
from pdflake.runs.review.case import lake_history
from pdflake.runs.review.flagged_cells import with_stored_cells
from pdflake.runs.review.grades import Graded, Grading

Offset = Annotated[int, Field(ge=0)]

LISTED = 50
LARGEST_SAMPLE = 2000


def queue(
    session: Session, check: str = "", statements: bool = False, recipe: str = "", run: str = "", offset: Offset = 0
) -> Row:
    """The documents that wait, worst first. `checks` counts the flags that the other choices leave."""
    chosen = session.ask(_waiting, Narrowing(check, statements, recipe, run))
    wider = session.ask(_waiting, Narrowing("", statements, recipe, run))
    listed, documents = chosen[offset : offset + LISTED], session.queue().documents
    worst = session.cache.between_commits(
        lambda: with_stored_cells(session.cache, [entry["flags"][0] for entry in listed], documents)
    )
    rows = [
        {key: entry[key] for key in ("doc_id", "file_name", "status", "page_count", "why")}
        | {"pages": len(entry["pages"]), "flags": len(entry["flags"]), "first": first}
        for entry, first in zip(listed, worst, strict=True)
    ]
    every = session.ask(_waiting, Narrowing())
    return _counted(chosen) | {
        "rows": rows,
        "checks": Counter(flag["check"] for entry in wider for flag in entry["flags"]).most_common(),
        "recipes": sorted({name for entry in every for flag in entry["flags"] for name in flag["recipes"]}),
        "runs": sorted({entry["run_id"] for entry in every}, reverse=True),
    }


def left(session: Session, check: str = "", statements: bool = False, recipe: str = "", run: str = "") -> Row:
    return _counted(session.ask(_waiting, Narrowing(check, statements, recipe, run)))


def step(
    session: Session,
    doc: str,
    way: Literal["on", "back"],
    at: Offset | None = None,
    check: str = "",
    statements: bool = False,
    recipe: str = "",
    run: str = "",
) -> Row:
    """The queue's next or previous document. `at` is where `doc` stood when it was opened: verdicts since move it."""
    chosen = session.ask(_waiting, Narrowing(check, statements, recipe, run))
    others = [(place, entry) for place, entry in enumerate(chosen) if entry["doc_id"] != doc]
    if not others:
        return {"doc": None}
    if at is None:
        at = next((place for place, entry in enumerate(chosen) if entry["doc_id"] == doc), 0)
    place, entry = others[(min(at, len(others)) - (way == "back")) % len(others)]
    return {"doc": entry["doc_id"], "at": place}


def flagged(session: Session, check: str, run: str = "", offset: Offset = 0) -> Row:
    """Everywhere that one check failed, whether or not a verdict has cleared it."""
    found = session.cache.between_commits(lambda: faults(session, run)).filter(pc.field("check") == check)
    rows = found.sort_by([("doc_id", "ascending"), ("page", "ascending")]).slice(offset, LISTED).to_pylist()
    flags = session.queue().flags
    rows = [row | {"is_open": row in flags.get(row["doc_id"], ())} for row in rows]
    documents = pc.count_distinct(found["doc_id"]).as_py()
    return {"total": found.num_rows, "documents": documents, "rows": named(session, rows)}


def documents_of(session: Session, run: str) -> pa.Table:
    """The files that still come from one run, or from any. A copy comes from the run that found it."""
    wanted = pc.coalesce(pc.field("source_run_id"), pc.field("run_id")) == run
    return session.documents().filter(wanted) if run else session.documents()


def faults(session: Session, run: str) -> pa.Table:
    """The failed checks of those files, and those of the run itself. Counts and lists both come from here."""
    checks = session.cache.read("checks")
    if not run:
        return checks
    own = pc.field("doc_id").isin(documents_of(session, run)["doc_id"].drop_null().combine_chunks())
    return checks.filter(own | (pc.field("run_id") == run))


def rejected(session: Session, offset: Offset = 0) -> Row:
    found = session.queue().rejected()
    return {"total": len(found), "rows": found[offset : offset + LISTED]}


def history(session: Session, offset: Offset = 0) -> Row:
    found = session.ask(_history)
    return {"total": len(found), "rows": named(session, found[offset : offset + LISTED])}


def sample(session: Session, size: Annotated[int, Field(ge=1, le=LARGEST_SAMPLE)] = 50, seed: int = 0) -> Row:
    estimate = session.queue().estimate()
    return {"rows": session.queue().sample(size, seed), "estimate": estimate and asdict(estimate)}


def to_grade(session: Session, graded: Graded = "tables") -> Row:
    found = session.ask(grading, graded)
    rows = [{key: value for key, value in row.items() if "confidence" not in key} for row in found.sample(2)]
    return {"rows": rows, "bands": found.bands(), "graded": len(found.grades)}


def grading(session: Session, graded: Graded) -> Grading:
    return Grading(session.cache, graded)


def named(session: Session, rows: list[Row]) -> list[Row]:
    """The rows, each with its document's name and status."""
    documents = session.queue().documents
    return [row | {key: documents.get(row["doc_id"], {}).get(key) for key in ("file_name", "status")} for row in rows]


def _waiting(session: Session, narrowing: Narrowing) -> list[Row]:
    return session.queue().waiting(narrowing)


def _counted(entries: list[Row]) -> Row:
    return {"total": len(entries), "flags": sum(len(entry["flags"]) for entry in entries)}


def _history(session: Session) -> list[Row]:
    return lake_history(session.cache)
