"""Carrying verdicts and corrections over to a file that has been saved again.

They are copied, and not moved, since the earlier bytes may still be in the lake, or may come back.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pdflake.core.ids import table_id_prefix
from pdflake.lake.names.versions import NEVER, read_names
from pdflake.lake.reviews import CHANGE_CHECKS, Row, is_withheld, open_flags, read_reviews, standing
from pdflake.lake.store import Lake

# A copy's id is the original's, this, and the start of its own doc_id.
COPY_MARK, COPY_DIGITS = "@", 12
LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass
class History:
    """What people have done to a document, as rows of `reviews` and `corrections`."""

    reviews: list[Row] = field(default_factory=list)
    corrections: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.reviews or self.corrections)

    @property
    def flags(self) -> list[Row]:
        return next(iter(open_flags([], self.reviews).values()), [])

    @property
    def standing_corrections(self) -> list[Row]:
        return [row for row in self.corrections if row["state"] != "undone"]

    @property
    def latest(self) -> datetime:
        times = [row["reviewed_at"] for row in self.reviews]
        times += [row["undone_at"] or row["corrected_at"] for row in self.corrections]
        return max(times, default=LONG_AGO)


def reviewed_documents(lake: Lake) -> set[str]:
    """Those that have a verdict or a correction, in the lake or not."""
    tables = (lake.read(table, ["doc_id"]) for table in ("reviews", "corrections"))
    return {doc_id for table in tables for doc_id in table["doc_id"].unique().to_pylist()}


def read_histories(lake: Lake, doc_ids: Collection[str]) -> defaultdict[str, History]:
    histories = defaultdict[str, History](History)
    for review in read_reviews(lake, doc_ids) if doc_ids else ():
        histories[review["doc_id"]].reviews.append(review)
    for correction in lake.read("corrections", doc_id=doc_ids).to_pylist() if doc_ids else ():
        histories[correction["doc_id"]].corrections.append(correction)
    return histories


def histories_on_arrival(lake: Lake, arriving: Sequence[Row]) -> dict[str, History]:
    """The history of each document that has one: its own, and what it takes from other versions.

    `arriving` has the `doc_id`, `content_hash` and `source` of each name under which a document has just been read.
    """
    if not (arriving and (reviewed := reviewed_documents(lake))):
        return {}
    hashes = {name["doc_id"]: name["content_hash"] for name in arriving}
    own_names = _grouped(read_names(lake, doc_id=hashes), "doc_id")
    held = {doc_id for doc_id, names in own_names.items() if names[-1]["left_at"] == NEVER}
    latest = {name["source"]: name for name in read_names(lake, source={name["source"] for name in arriving})}
    replaced = defaultdict[str, list[Row]](list)
    for name in arriving:
        if name["doc_id"] not in held and (earlier := latest.get(name["source"])):
            replaced[name["doc_id"]].append(earlier)
    alike = _grouped(read_names(lake, content_hash=set(hashes.values())), "content_hash")
    others = {name["doc_id"] for names in (*replaced.values(), *alike.values()) for name in names}
    histories = read_histories(lake, reviewed & (hashes.keys() | others))

    found = {}
    for doc_id, content_hash in hashes.items():
        same = [name for name in replaced[doc_id] if name["content_hash"] == content_hash]
        # What was done to a twin while both were in the lake, such as rejecting it as a duplicate, is the twin's alone.
        left = max((name["left_at"] for name in (*same, *own_names[doc_id])), default=LONG_AGO)
        twins = [name for name in alike[content_hash] if histories[name["doc_id"]].latest > left]
        history = histories[doc_id]
        for names in filter(None, (same, twins)):
            donor = max((histories[name["doc_id"]] for name in names), key=lambda each: each.latest)
            history = _merged(history, _copied(donor, doc_id))
        # Bytes that the lake has had before are not a change of the file whose name they take.
        if not (same or twins or own_names[doc_id] or history):
            history = _after_change([histories[name["doc_id"]] for name in replaced[doc_id]], doc_id)
        if history:
            found[doc_id] = history
    return found


def original_id(action_id: str) -> str:
    return action_id.partition(COPY_MARK)[0]


def _grouped(names: Sequence[Row], column: str) -> defaultdict[str, list[Row]]:
    groups = defaultdict(list)
    for name in names:
        groups[name[column]].append(name)
    return groups


def _after_change(earlier: Sequence[History], doc_id: str) -> History:
    """No verdict is on what the file now says, so it is flagged. A correction is applied only where it still fits."""
    if not (earlier := [history for history in earlier if _needs_another_look(history)]):
        return History()
    verdict = "held" if any(is_withheld(history.flags) for history in earlier) else "changed"
    review = dict.fromkeys(("page", "note", "undoes")) | {
        "review_id": uuid.uuid4().hex,
        "doc_id": doc_id,
        "verdict": verdict,
        "checks": "[]",
        "reviewer": "pdflake",
        "reviewed_at": datetime.now(UTC),
    }
    corrections = max(earlier, key=lambda history: history.latest).standing_corrections
    return History([review], _copied(History([], corrections), doc_id).corrections)


def _needs_another_look(history: History) -> bool:
    """Accepting a change does not count, or a file that changes daily would be flagged for ever."""
    accepted = [json.loads(row["checks"]) for row in standing(history.reviews) if row["verdict"] == "accept"]
    is_accepted = any(not checks or not set(checks) <= set(CHANGE_CHECKS) for checks in accepted)
    return is_accepted or bool(history.flags or history.standing_corrections)


def _copied(history: History, doc_id: str) -> History:
    def copy(row: Row, *id_columns: str) -> Row:
        ids = {key: row[key] and f"{original_id(row[key])}{COPY_MARK}{doc_id[:COPY_DIGITS]}" for key in id_columns}
        return row | ids | {"doc_id": doc_id}

    def with_new_tables(row: Row) -> Row:
        old, new = table_id_prefix(row["doc_id"]), table_id_prefix(doc_id)
        return row | {key: row[key] and row[key].replace(old, new) for key in ("table_id", "patch")}

    return History(
        [copy(row, "review_id", "undoes") for row in history.reviews],
        [copy(with_new_tables(row), "correction_id") for row in history.corrections],
    )


def _merged(own: History, copies: History) -> History:
    """An action that the document has already keeps its id. If either version has undone it, it is undone."""
    ids = {original_id(row["review_id"]): row["review_id"] for row in own.reviews}
    reviews = own.reviews + [
        row | {"undoes": row["undoes"] and ids.get(original_id(row["undoes"]), row["undoes"])}
        for row in copies.reviews
        if original_id(row["review_id"]) not in ids
    ]
    corrections: dict[str, Row] = {original_id(row["correction_id"]): row for row in own.corrections}
    for row in copies.corrections:
        kept = corrections.setdefault(key := original_id(row["correction_id"]), row)
        if row["state"] == "undone":
            corrections[key] = row | {"correction_id": kept["correction_id"]}
    return History(sorted(reviews, key=lambda row: row["reviewed_at"]), list(corrections.values()))


def superseded(corrections: Sequence[Mapping[str, str]], held: Collection[str]) -> set[str]:
    """The ids of the corrections whose document has left the lake, and which a version that is in it has taken over."""
    taken_over = {original_id(row["correction_id"]) for row in corrections if row["doc_id"] in held}
    return {
        row["correction_id"]
        for row in corrections
        if row["doc_id"] not in held
        and row["state"] not in ("undone", "superseded")
        and original_id(row["correction_id"]) in taken_over
    }
