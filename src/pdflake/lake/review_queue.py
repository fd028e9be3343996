"""What a reviewer should look at: flagged documents, and a random sample of the pages that nothing flagged."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from pdflake.core.calibration import wilson_interval
from pdflake.core.errors import UsageError
from pdflake.core.types import EDITED_CHECK
from pdflake.lake.harm import Narrowing, Stakes
from pdflake.lake.part_cache import PartCache
from pdflake.lake.pending import of_kind, read_pending
from pdflake.lake.reviews import Row, in_order, is_rejected, open_flags, standing, status_of
from pdflake.lake.store import Lake

SHORTEST_ID_PREFIX = 6
MOST_CANDIDATES_NAMED = 5
ENTRY_COLUMNS = ("doc_id", "source", "file_name", "status", "page_count", "run_id", "source_run_id")
# All who read `documents` through a PartCache ask for these, so that it holds them once.
DOCUMENT_COLUMNS = (*ENTRY_COLUMNS, "error", "parent_id")


@dataclass(frozen=True)
class Estimate:
    """The share of unflagged pages that are right, with its 95% Wilson interval."""

    graded: int
    right: int
    accuracy: float
    low: float
    high: float


class ReviewQueue:
    """The lake's flags and verdicts as they were when this was made, with the verdicts that wait to be committed."""

    def __init__(self, lake: Lake, cache: PartCache | None = None) -> None:
        self._cache = cache = cache or PartCache(lake)
        actions = read_pending(lake)
        waiting, self._corrections = of_kind(actions, "verdict"), of_kind(actions, "correction")
        self._named = cache.read("documents", DOCUMENT_COLUMNS).select(ENTRY_COLUMNS).to_pylist()
        self._named.sort(key=name_order, reverse=True)
        self.documents: dict[str, Row] = {row["doc_id"]: row for row in self._named if row["status"] != "failed"}
        reviews = in_order(cache.read("reviews").to_pylist(), waiting)
        self._reviews = [review for review in standing(reviews) if review["doc_id"] in self.documents]
        self._checks = cache.read("checks").filter(pc.field("severity") != "info").to_pylist()
        accepted = {(EDITED_CHECK, row["table_id"]) for row in self._corrections if row["kind"] == "accept_table"}
        self.flags = open_flags([c for c in self._checks if (c["check"], c["table_id"]) not in accepted], self._reviews)
        for doc_id in self.documents.keys() & {review["doc_id"] for review in waiting}:
            self.documents[doc_id]["status"] = status_of(self.flags.get(doc_id, []))

    def waiting(self, narrowing: Narrowing | None = None) -> list[Row]:
        """The documents with open flags that nobody has rejected: by worst flag, then by share of pages flagged."""
        entries = []
        for doc_id, every in self._weighed.items():
            document = self.documents[doc_id]
            if flags := [flag for flag in every if not narrowing or narrowing.admits(flag, document)]:
                pages = sorted({flag["page"] for flag in flags if flag["page"]})
                whole = any(flag["page"] is None for flag in flags)
                share = 1.0 if whole else len(pages) / max(document["page_count"], 1)
                entries.append(document | {"pages": pages, "share": share, "why": flags[0]["stake"], "flags": flags})
        return sorted(entries, key=lambda e: (-e["flags"][0]["harm"], -e["share"], -len(e["flags"]), e["source"]))

    @cached_property
    def _weighed(self) -> dict[str, list[Row]]:
        stakes = Stakes(self._cache, [flag for flags in self.flags.values() for flag in flags])
        return {
            doc_id: stakes.weighed(flags, self.documents[doc_id]["page_count"])
            for doc_id, flags in self.flags.items()
            if doc_id in self.documents and not is_rejected(flags)
        }

    def rejected(self) -> list[Row]:
        """The documents that stand rejected, each with that verdict, the latest first."""
        verdicts = {review["doc_id"]: review for review in self._reviews if review["verdict"] == "reject"}
        return [
            self.documents[doc_id] | {key: review[key] for key in ("page", "note", "reviewer", "reviewed_at")}
            for doc_id, review in sorted(verdicts.items(), key=lambda each: each[1]["reviewed_at"], reverse=True)
            if is_rejected(self.flags.get(doc_id, []))
        ]

    def sample(self, size: int, seed: int) -> list[Row]:
        """Published pages that no check flagged, each as likely as any other, with any grade that each has.

        A page's place in the draw depends only on the seed and the page, so the sample stays put as the lake grows.
        """
        rejected = {review["doc_id"] for review in self._reviews if review["verdict"] == "reject"}
        # A rejected document stays in the draw: dropping it would hide the very faults that the sample found.
        pool = [row for key, row in self.documents.items() if row["status"] != "quarantined" or key in rejected]
        counts = np.array([row["page_count"] for row in pool], np.int64)
        owners = np.repeat(np.arange(len(pool)), counts)
        pages = np.arange(len(owners)) - np.repeat(counts.cumsum() - counts, counts) + 1
        salts = np.array([_salt(seed, row["doc_id"]) for row in pool], np.uint64)
        flagged = {(check["doc_id"], check["page"]) for check in self._checks}
        grades, chosen = self._grades(), list[Row]()
        for index in np.argsort(scattered(salts[owners] + pages.astype(np.uint64))):
            if len(chosen) >= size:
                break
            document, page = pool[owners[index]], int(pages[index])
            if (key := (document["doc_id"], page)) in grades or key not in flagged:
                chosen.append(document | {"page": page, "verdict": grades.get(key)})
        return chosen

    def estimate(self) -> Estimate | None:
        """From every page that no check had flagged when it was graded."""
        return wilson(verdict == "right" for verdict in self._grades().values())

    def find(self, name: str) -> Row:
        """The document with this file name, source, or start of a doc_id."""
        is_id = len(name) >= SHORTEST_ID_PREFIX
        found = {
            row["doc_id"]: row
            for row in self._named
            if name in (row["file_name"], row["source"]) or (is_id and (row["doc_id"] or "").startswith(name.lower()))
        }
        if not found:
            raise UsageError(f"{name}: the lake has no document with this file name, source or doc_id")
        if len(found) > 1:
            sources = ", ".join(sorted(row["source"] for row in found.values())[:MOST_CANDIDATES_NAMED])
            raise UsageError(f"{name}: {len(found)} documents match; give the source or the doc_id: {sources}")
        return next(iter(found.values()))

    def _grades(self) -> dict[tuple[str, int], str]:
        """A later grade replaces an earlier one, unless the page was corrected in between: the engine was wrong."""
        stored = self._cache.read("corrections", ("doc_id", "page", "corrected_at")).to_pylist()
        corrected = defaultdict(list)
        for row in (*stored, *self._corrections):
            corrected[row["doc_id"], row["page"]].append(row["corrected_at"])
        grades: dict[tuple[str, int], Row] = {}
        for review in self._reviews:
            if review["verdict"] in ("right", "wrong") and not set(json.loads(review["checks"])) - {"marked_wrong"}:
                earlier = grades.get(key := (review["doc_id"], review["page"]))
                if not earlier or not any(earlier["reviewed_at"] < at < review["reviewed_at"] for at in corrected[key]):
                    grades[key] = review
        return {key: review["verdict"] for key, review in grades.items()}


def name_order(row: Row) -> tuple[bool, int, str]:
    """A document goes by a name that it had when it was read: the shortest, since a copy's is mostly longer."""
    return row["source_run_id"] not in (None, row["run_id"]), len(row["file_name"] or ""), row["source"]


def wilson(outcomes: Iterable[bool]) -> Estimate | None:
    graded = list(outcomes)
    if not graded:
        return None
    count, right = len(graded), sum(graded)
    return Estimate(count, right, right / count, *wilson_interval(right / count, count))


def _salt(seed: int, doc_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{seed}:{doc_id}".encode(), digest_size=8).digest())


def scattered(keys: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser, which scatters neighbouring keys."""
    keys = (keys ^ (keys >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> 27)) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> 31)
