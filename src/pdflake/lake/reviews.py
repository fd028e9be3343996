"""People's verdicts, the statuses that follow from checks and verdicts, and committing a change of status."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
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
# The check, the severity and the message of the flag that each verdict raises.
RAISED = {
    "reject": ("rejected", "critical", "rejected in review"),
    "wrong": ("marked_wrong", "warning", "a reviewer marked this page wrong"),
    "changed": ("changed_since_review", "warning", "the file has changed since it was reviewed"),
    "held": ("changed_since_rejection", "critical", "the file has changed since it was rejected in review"),
}
# The verdicts that pdflake itself gives. Their flags are repeated in `checks`.
CHANGE_VERDICTS = ("changed", "held")
CHANGE_CHECKS = tuple(RAISED[verdict][0] for verdict in CHANGE_VERDICTS)
CONTAINER_CHECK = "container_rejected"
# Checked or moved at once: enough to make the fixed costs small, and few enough to hold in memory.
PAGES_AT_ONCE = 10_000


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
        if check["severity"] != "info" and check["doc_id"] and check["check"] not in CHANGE_CHECKS:
            raised[check["doc_id"]].append(check)
    for review in standing(reviews):
        flags, verdict, page = raised[review["doc_id"]], review["verdict"], review["page"]
        if verdict in RAISED:
            flags.append(_flag_of(review))
        else:
            cleared = json.loads(review["checks"]) if verdict == "accept" else ["marked_wrong"]
            flags[:] = [flag for flag in flags if flag_name(flag) not in cleared or page not in (None, flag["page"])]
    return {doc_id: flags for doc_id, flags in raised.items() if flags}


def flag_name(flag: Row) -> str:
    """What an acceptance clears. Each correction that no longer fits has to be seen for itself."""
    return str(flag["message"].partition(",")[0] if flag["check"] == UNFIT_CHECK else flag["check"])


def status_of(flags: Collection[Row]) -> str:
    if any(flag["severity"] == "critical" for flag in flags):
        return "quarantined"
    # Several flags on one table, or on one page's text, cover it once.
    weights: defaultdict[object, float] = defaultdict(float)
    for flag in flags:
        place = flag["table_id"] or flag["page"]
        weights[place] = max(weights[place], 1 if flag.get("weight") is None else flag["weight"])
    return "review" if sum(weights.values()) >= 1 else "ok"


def is_rejected(flags: Iterable[Row]) -> bool:
    """Whether a person has had the last word, on the document or on the file that it came in."""
    return any(flag["check"] in ("rejected", CONTAINER_CHECK) for flag in flags)


def is_withheld(flags: Collection[Row]) -> bool:
    """Whether it is rejected, or has changed since it was and waits for another verdict."""
    return is_rejected(flags) or any(flag["check"] == RAISED["held"][0] for flag in flags)


def withheld(reviews: Iterable[Row], checks: Iterable[Row] = ()) -> set[str]:
    """The documents that these verdicts keep from being published."""
    return {doc_id for doc_id, flags in open_flags(checks, reviews).items() if is_withheld(flags)}


def read_withheld(lake: Lake) -> set[str]:
    """With the documents inside those."""
    if not (reviews := read_reviews(lake)):
        return set()
    return withheld(reviews, lake.read("checks", check=[CONTAINER_CHECK]).to_pylist())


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


def stored_content(lookup: Lookup, record: Row) -> dict[str, pa.Table]:
    """A document's rows in each content table, whether it is published or quarantined."""
    return {name: lookup.rows(place_of(name, record["status"]), [record["doc_id"]]) for name in CONTENT}


def page_groups(page_counts: Mapping[str, int]) -> Iterator[list[str]]:
    """The documents, in groups of about `PAGES_AT_ONCE` pages."""
    group, pages = list[str](), 0
    for doc_id, count in page_counts.items():
        group.append(doc_id)
        if (pages := pages + count) >= PAGES_AT_ONCE:
            yield group
            group, pages = [], 0
    if group:
        yield group


def _flag_of(review: Row) -> Row:
    check, severity, message = RAISED[review["verdict"]]
    return dict.fromkeys(("table_id", *BOX)) | {
        "doc_id": review["doc_id"],
        "page": review["page"],
        "check": check,
        "severity": severity,
        "message": message + (f": {review['note']}" if review["note"] else ""),
    }
