"""Applying today's suites to a whole lake, with no PDF opened."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.expectations.gate import judge
from pdflake.expectations.weights import weighed
from pdflake.lake.reviews import open_flags, page_groups, read_reviews, restate, with_statuses
from pdflake.lake.schemas import CONTENT, SCHEMAS, quarantined
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.run import RunContext
from pdflake.runs.summary import MOST_NAMED, STATUSES


class PartIndex:
    """Which parts hold each document's content, so that a batch reads only its own."""

    def __init__(self, lake: Lake) -> None:
        self._lake = lake
        self.parts: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for table in (*CONTENT, *map(quarantined, CONTENT)):
            for part in lake.parts(table):
                for doc_id in lake.dataset(table, [part]).to_table(["doc_id"])["doc_id"].unique().to_pylist():
                    self.parts[doc_id].append((table, part))

    def read(self, doc_ids: list[str]) -> dict[str, pa.Table]:
        """The content of these documents, whether published or quarantined."""
        wanted = {place for doc_id in doc_ids for place in self.parts.get(doc_id, ())}
        found = {name: [SCHEMAS[name].empty_table()] for name in CONTENT}
        for table, part in sorted(wanted):
            rows = self._lake.dataset(table, [part]).to_table(filter=pc.field("doc_id").isin(doc_ids))
            found[table.rpartition("/")[2]].append(rows)
        return {name: pa.concat_tables(parts) for name, parts in found.items()}


def revalidate(run: RunContext, progress: Callable[[int, int], None]) -> int:
    """Replace every expectation's checks, and the statuses that follow. Gives how many files changed status."""
    lake = run.lake
    before = lake.read("documents").filter(pc.field("status") != "failed").sort_by("ingested_at")
    index, page_counts = PartIndex(lake), {row["doc_id"]: row["page_count"] for row in before.to_pylist()}
    page_counts |= {doc_id: 1 for doc_id in index.parts if doc_id not in page_counts}  # rows with no parent

    of_documents = lake.read("checks", origin=["engine"]).filter(pc.field("doc_id").is_valid())
    checks, results, done = [SCHEMAS["checks"].empty_table()], [], 0
    for doc_ids in page_groups(page_counts):
        tables = index.read(doc_ids) | {"documents": _of(before, doc_ids)}
        judgement = judge(tables, run.run_id, run.settings.checks)
        found = pa.concat_tables([_of(of_documents, doc_ids), judgement.checks])
        checks.append(weighed(found, tables, run.settings.checks))
        results.append(judgement.results)
        progress(done := done + len(doc_ids), len(page_counts))
    faults, reviews = pa.concat_tables(checks), read_reviews(lake)
    after = with_statuses(before, faults, reviews)

    old, new = _statuses(before), _statuses(after)
    crossing = {key: page_counts[key] for key in new if (old[key] == "quarantined") != (new[key] == "quarantined")}
    # Content moves a group at a time, to bound memory. Each commit has its documents' statuses and checks together.
    for doc_ids in [*page_groups(crossing), [key for key in page_counts if key not in crossing]]:
        change = restate(lake, old, _of(after, doc_ids))
        change.add["checks"], change.remove["checks"] = _of(faults, doc_ids), ("doc_id", doc_ids)
        run.commit(change)
    _summarise(run, after, open_flags(faults.to_pylist(), reviews))
    if results:
        of_run = faults.filter(pc.field("doc_id").is_null())
        run.commit(Change({"results": pa.concat_tables(results), "checks": of_run}))
    return sum(old[key] != new[key] for key in after["doc_id"].to_pylist())


def _of(table: pa.Table, doc_ids: list[str]) -> pa.Table:
    return table.filter(pc.is_in(table["doc_id"], pa.array(doc_ids, pa.string())))


def _statuses(documents: pa.Table) -> dict[str, str]:
    return dict(zip(documents["doc_id"].to_pylist(), documents["status"].to_pylist(), strict=True))


def _summarise(run: RunContext, documents: pa.Table, flags: dict[str, list[dict[str, Any]]]) -> None:
    summary = run.summary
    summary.files = documents.num_rows
    summary.documents |= Counter(documents["status"].to_pylist())
    flagged = documents.filter(pc.field("status") != "ok").to_pylist()
    for row in sorted(flagged, key=lambda row: -STATUSES.index(row["status"]))[:MOST_NAMED]:
        first = max(flags[row["doc_id"]], key=lambda flag: flag.get("weight") or 1)
        cause = row["error"] or (f"page {first['page']}: " if first["page"] else "") + first["message"]
        summary.attention.append({"file_name": row["file_name"], "status": row["status"], "cause": cause})
