"""People's verdicts, the statuses that follow from checks and verdicts, and committing a change of status."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.types import UNFIT_CHECK
from pdflake.lake.lookup import Lookup
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import BOX, CONTENT, quarantined
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change

Row = dict[str, Any]

# `accept` and `reject` answer a flag. `right` and `wrong` grade a page of the random sample.
VERDICTS = ("accept", "reject", "right", "wrong")


def read_reviews(lake: Lake, doc_ids: Collection[str] | None = None) -> list[Row]:
    """The committed verdicts, oldest first."""
    found = lake.read("reviews") if doc_ids is None else lake.read("reviews", doc_id=doc_ids)
    return list(found.sort_by("reviewed_at").to_pylist())


def in_order(*reviews: Iterable[Row]) -> list[Row]:
    """Each verdict once, oldest first."""
    once = {review["review_id"]: review for group in reviews for review in group}
    return sorted(once.values(), key=lambda review: review["reviewed_at"])


def standing(reviews: Iterable[Row]) -> list[Row]:
    """The verdicts that have not been undone."""
    reviews = list(reviews)
    undone = {review["undoes"] for review in reviews}
    return [review for review in reviews if not review["undoes"] and review["review_id"] not in undone]


def open_flags(checks: Iterable[Row], reviews: Iterable[Row]) -> dict[str, list[Row]]:
    """By document, the warnings and critical checks that no verdict has cleared, and the flags that verdicts raised.

    An acceptance clears only the checks that the reviewer saw, so a new kind of fault is flagged again.
    """
    raised: defaultdict[str, list[Row]] = defaultdict(list)
    for check in checks:
        if check["severity"] != "info" and check["doc_id"]:
            raised[check["doc_id"]].append(check)
    for review in standing(reviews):
        flags, verdict, page = raised[review["doc_id"]], review["verdict"], review["page"]
        if verdict in ("reject", "wrong"):
            flags.append(_flag_of(review))
        else:
            cleared = json.loads(review["checks"]) if verdict == "accept" else ["marked_wrong"]
            flags[:] = [flag for flag in flags if flag_name(flag) not in cleared or page not in (None, flag["page"])]
    return {doc_id: flags for doc_id, flags in raised.items() if flags}


def flag_name(flag: Row) -> str:
    """What an acceptance clears. Each correction that no longer fits has to be seen for itself."""
    return str(flag["message"].partition(",")[0] if flag["check"] == UNFIT_CHECK else flag["check"])


def status_of(flags: Collection[Row]) -> str:
    return "quarantined" if any(flag["severity"] == "critical" for flag in flags) else "review" if flags else "ok"


def is_rejected(flags: Iterable[Row]) -> bool:
    return any(flag["check"] == "rejected" for flag in flags)


def withheld(reviews: Iterable[Row]) -> set[str]:
    """The documents that these verdicts keep from being published."""
    return {doc_id for doc_id, flags in open_flags([], reviews).items() if is_rejected(flags)}


def with_statuses(documents: pa.Table, checks: pa.Table, reviews: Iterable[Row]) -> pa.Table:
    """`documents`, with the status and error that its open flags give to each file that could be read."""
    flags = open_flags(checks.filter(pc.field("severity") != "info").to_pylist(), reviews)
    records = documents.to_pylist()
    for record in records:
        if record["status"] != "failed":
            found = flags.get(record["doc_id"], [])
            record["status"] = status_of(found)
            record["error"] = next((flag["message"] for flag in found if flag["severity"] == "critical"), None)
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


def place_of(table: str, status: str) -> str:
    """The table that holds the content of a document with this status."""
    return quarantined(table) if status == "quarantined" else table


def _flag_of(review: Row) -> Row:
    rejected = review["verdict"] == "reject"
    message = "rejected in review" if rejected else "a reviewer marked this page wrong"
    return dict.fromkeys(("table_id", *BOX)) | {
        "doc_id": review["doc_id"],
        "page": review["page"],
        "check": "rejected" if rejected else "marked_wrong",
        "severity": "critical" if rejected else "warning",
        "message": message + (f": {review['note']}" if review["note"] else ""),
    }
