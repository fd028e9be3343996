"""People's verdicts, the statuses that follow from checks and verdicts, and committing a change of status."""

import json
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.errors import UsageError
from pdflake.lake.lookup import Lookup
from pdflake.lake.quality_schemas import REVIEWS
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import CONTENT, quarantined
from pdflake.lake.store import Lake
from pdflake.lake.writing import Change, writing

Row = dict[str, Any]

# `accept` and `reject` answer a flag. `right` and `wrong` grade a page of the random sample.
VERDICTS = ("accept", "reject", "right", "wrong")


def read_reviews(lake: Lake, doc_ids: Collection[str] | None = None) -> list[Row]:
    """The verdicts, oldest first."""
    if not lake.parts("reviews"):
        return []
    found = lake.read("reviews") if doc_ids is None else lake.read("reviews", doc_id=doc_ids)
    return list(found.sort_by("reviewed_at").to_pylist())


def open_flags(checks: Iterable[Row], reviews: Iterable[Row]) -> dict[str, list[Row]]:
    """By document, the warnings and critical checks that no verdict has cleared, and the flags that verdicts raised.

    An acceptance clears only the checks that the reviewer saw, so a new kind of fault is flagged again.
    """
    raised: defaultdict[str, list[Row]] = defaultdict(list)
    for check in checks:
        if check["severity"] != "info" and check["doc_id"]:
            raised[check["doc_id"]].append(check)
    for review in reviews:
        flags, verdict, page = raised[review["doc_id"]], review["verdict"], review["page"]
        if verdict in ("reject", "wrong"):
            flags.append(_flag_of(review))
        else:
            cleared = json.loads(review["checks"]) if verdict == "accept" else ["marked_wrong"]
            flags[:] = [flag for flag in flags if flag["check"] not in cleared or page not in (None, flag["page"])]
    return {doc_id: flags for doc_id, flags in raised.items() if flags}


def with_statuses(documents: pa.Table, checks: pa.Table, reviews: Iterable[Row]) -> pa.Table:
    """`documents`, with the status and error that its open flags give to each file that could be read."""
    flags = open_flags(checks.filter(pc.field("severity") != "info").to_pylist(), reviews)
    records = documents.to_pylist()
    for record in records:
        if record["status"] != "failed":
            found = flags.get(record["doc_id"], [])
            critical = [flag["message"] for flag in found if flag["severity"] == "critical"]
            record["status"] = "quarantined" if critical else "review" if found else "ok"
            record["error"] = critical[0] if critical else None
    return from_records(documents.schema, records)


def restate(lake: Lake, before: Mapping[str, str], documents: pa.Table) -> Change:
    """Replace these rows of `documents`, and move content in or out of quarantine. `before` has the old statuses."""
    now = dict(zip(documents["doc_id"].to_pylist(), documents["status"].to_pylist(), strict=True))
    change = Change({"documents": documents}, {"documents": ("doc_id", set(now))})
    crossing = {key for key in now if (now[key] == "quarantined") != (before[key] == "quarantined")}
    withdrawn = {key for key in crossing if now[key] == "quarantined"}
    lookup = Lookup(lake)
    for name in CONTENT:
        for keys, old, new in ((withdrawn, name, quarantined(name)), (crossing - withdrawn, quarantined(name), name)):
            if keys:
                change.add[new], change.remove[old] = lookup.rows(old, keys), ("doc_id", keys)
    return change


def record_verdict(
    url: str, doc_id: str, verdict: str, page: int | None = None, note: str = "", reviewer: str = ""
) -> str:
    """Commit a verdict together with all that follows from it. Gives the document's new status."""
    Lake.open(url)
    with writing(url) as writer:
        lake = writer.lake
        documents = lake.read("documents", doc_id=[doc_id])
        if not documents.num_rows:
            raise UsageError(f"the lake has no document {doc_id}")
        record = documents.to_pylist()[0]
        _check_verdict(record, verdict, page)
        checks, earlier = lake.read("checks", doc_id=[doc_id]), read_reviews(lake, [doc_id])
        flags = open_flags(checks.to_pylist(), earlier).get(doc_id, [])
        review = {
            "review_id": uuid.uuid4().hex,
            "doc_id": doc_id,
            "page": page,
            "verdict": verdict,
            "checks": json.dumps(sorted({flag["check"] for flag in flags if page in (None, flag["page"])})),
            "note": note or None,
            "reviewer": reviewer or None,
            "reviewed_at": datetime.now(UTC),
        }
        documents = with_statuses(documents, checks, [*earlier, review])
        change = restate(lake, {doc_id: record["status"]}, documents)
        change.add["reviews"] = from_records(REVIEWS, [review])
        writer.commit(change)
    return str(documents["status"][0].as_py())


def _check_verdict(record: Row, verdict: str, page: int | None) -> None:
    name = record["file_name"]
    if verdict not in VERDICTS:
        raise UsageError(f"{verdict} is not a verdict; use one of {', '.join(VERDICTS)}")
    if record["status"] == "failed":
        raise UsageError(f"{name}: it could not be read, so there is nothing to review: {record['error']}")
    if page is None and verdict in ("right", "wrong"):
        raise UsageError(f"{name}: '{verdict}' is a verdict on one page; give --page")
    if page is not None and not 1 <= page <= record["page_count"]:
        raise UsageError(f"{name}: there is no page {page}; it has {record['page_count']}")


def _flag_of(review: Row) -> Row:
    rejected = review["verdict"] == "reject"
    message = "rejected in review" if rejected else "a reviewer marked this page wrong"
    return {
        "doc_id": review["doc_id"],
        "page": review["page"],
        "table_id": None,
        "check": "rejected" if rejected else "marked_wrong",
        "severity": "critical" if rejected else "warning",
        "message": message + (f": {review['note']}" if review["note"] else ""),
    }
