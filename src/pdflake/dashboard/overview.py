"""The lake as it stands, or one run. The same bytes under several names count as one document."""

import json
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.dashboard.lists import documents_of, faults
from pdflake.dashboard.session import Session, query
from pdflake.expectations.terms import top_terms
from pdflake.lake.pending import FOLDER
from pdflake.lake.reviews import Row
from pdflake.lake.schemas import SCHEMAS, quarantined

RUN_COLUMNS = tuple(name for name in SCHEMAS["runs"].names if name != "settings")
RESULT_COLUMNS = ("run_id", "suite", "check", "severity", "success", "unexpected", "evaluated")
HARVEST_COLUMNS = ("recipe", "outcome", "file_name", "doc_id", "detail", "nearest_header", "page_start", "run_id")
CHARACTERS_BIN, LAST_CHARACTERS_BIN = 250, 6000
MOST_LISTED = 200
# Top terms come from an even sample of pages, because counting every word of a large lake takes minutes.
TERM_PARTS, TERM_PAGES, TERMS = 4, 300, 12

COUNTS = """
WITH docs AS (SELECT DISTINCT doc_id, run_id FROM documents),
profile AS (FROM pages JOIN docs USING (doc_id))
SELECT run_id, 'kind' AS measure, kind AS name, sum(pages)::BIGINT AS count FROM profile GROUP BY ALL
UNION ALL SELECT run_id, 'method', method, sum(pages)::BIGINT FROM profile GROUP BY ALL
UNION ALL SELECT run_id, 'characters', characters::TEXT, sum(pages)::BIGINT FROM profile GROUP BY ALL
UNION ALL SELECT run_id, 'outcome', outcome, count(*) FROM harvests GROUP BY ALL
UNION ALL SELECT docs.run_id, 'check', "check", count(DISTINCT doc_id)
    FROM checks JOIN docs USING (doc_id) WHERE severity <> 'info' GROUP BY ALL
UNION ALL SELECT DISTINCT '', 'critical', "check", 1 FROM checks WHERE severity = 'critical'
"""
# A file that could not be fetched has no doc_id, and is told from others by its source.
LISTABLE = """
SELECT 'status' AS measure, status AS name, count(DISTINCT coalesce(doc_id, source)) AS count
    FROM documents GROUP BY ALL
UNION ALL SELECT if(bool_and(severity = 'info'), 'remark', 'check'), "check", count(DISTINCT doc_id)
    FROM checks WHERE doc_id IS NOT NULL GROUP BY "check"
"""
RESULTS = """
SELECT run_id, suite, "check", severity, bool_and(success) AS passed, sum(unexpected)::BIGINT AS unexpected,
    sum(evaluated)::BIGINT AS evaluated
FROM results WHERE run_id = coalesce(nullif(?, ''), (SELECT max(run_id) FROM results))
GROUP BY ALL ORDER BY passed, suite, "check"
"""

Counts = dict[str, dict[str, int]]


def pulse(session: Session) -> Row:
    """What an open page asks every few seconds."""
    latest = next(reversed(session.ask(runs)), None)
    waiting = sum(path.endswith(".json") for path in session.lake.storage.listing(FOLDER))
    held_up = waiting if session.is_held else 0
    return {"version": session.version(), "latest": latest, "held_up": held_up, "fault": session.fault}


def overview(session: Session, run: str = "") -> Row:
    return session.ask(_overview, run)


def terms(session: Session, run: str = "") -> list[tuple[str, int]]:
    return session.kept(("terms", run), tuple(session.lake.parts("runs")), lambda: session.ask(_terms, run))


def runs(session: Session) -> list[Row]:
    """Oldest first."""
    rows = session.cache.read("runs", RUN_COLUMNS).sort_by("started_at").to_pylist()
    return [row | {"figures": json.loads(row["figures"] or "null")} for row in rows]


def figures(session: Session, run: Row) -> Counts:
    """A run's counts as it stored them. For a run that stored none, those of the documents that still come from it."""
    if run["figures"] is not None:
        return dict(run["figures"])
    statuses = {status: run[status] for status in ("ok", "review", "quarantined", "failed")}
    return _summed(session, run["run_id"]) | {"status": statuses}


def _overview(session: Session, run_id: str) -> Row:
    every = session.ask(runs)
    run = next((run for run in every if run["run_id"] == run_id), None)
    ingests = [each for each in ([run] if run else every) if each["command"] == "ingest" and each["pages"]]
    seconds = sum(each["seconds"] for each in ingests)
    documents, checks = documents_of(session, run_id), faults(session, run_id)
    harvests = session.cache.read("harvests", HARVEST_COLUMNS)
    of_run = pc.field("run_id") == run_id if run_id else pc.scalar(True)
    results = query(RESULTS, [run_id], results=session.cache.read("results", RESULT_COLUMNS))
    listed = Counter(faults(session, results[0]["run_id"])["check"].to_pylist()) if results else {}
    then = figures(session, run) if run else {}
    return {
        "run": run,
        "runs": [{key: each[key] for key in ("run_id", "command", "state", "started_at")} for each in reversed(every)],
        "counts": _summed(session, run_id) | then | _listable(documents, checks),
        "then": then.get("status"),
        "critical": list(_summed(session, "").get("critical", ())),
        "characters_bin": CHARACTERS_BIN,
        "pages_a_second": sum(each["pages"] for each in ingests) / seconds if seconds else None,
        "copies": _listed(documents.filter(pc.field("source_run_id").is_valid()), "source")
        if run
        else _other_names(documents),
        "failed": _listed(_failures(session, documents, run_id), "source"),
        "run_faults": _listed(checks.filter(pc.field("doc_id").is_null()), "run_id", "descending"),
        "recipes": harvests.filter(of_run).group_by(["recipe", "outcome"]).aggregate([([], "count_all")]).to_pylist(),
        "misses": _listed(harvests.filter(of_run & (pc.field("outcome") != "found")), "file_name"),
        "results": [row | {"listed": listed.get(row["check"], 0)} for row in results],
    }


def _listable(documents: pa.Table, checks: pa.Table) -> Counts:
    """The counts that open a list, which are of the very rows that it shows."""
    counts: Counts = {"status": {}, "check": {}, "remark": {}}
    for row in query(LISTABLE, documents=documents, checks=checks):
        counts[row["measure"]][row["name"]] = row["count"]
    return counts


def _failures(session: Session, documents: pa.Table, run_id: str) -> pa.Table:
    """A run's include those that have been read again since, or removed."""
    columns = ["source", "file_name", "error"]
    standing = documents.filter(pc.field("status") == "failed").select(columns)
    gone = (pc.field("run_id") == run_id) & ~pc.field("source").isin(standing["source"].combine_chunks())
    return pa.concat_tables([standing, session.cache.read("failures").filter(gone).select(columns)])


def _summed(session: Session, run_id: str) -> Counts:
    """By measure and name, for the documents that come from one run, or from any."""
    counts: Counts = {}
    for row in session.ask(_counts):
        if run_id in ("", row["run_id"]):
            names = counts.setdefault(row["measure"], {})
            names[row["name"]] = names.get(row["name"], 0) + row["count"]
    return counts


def _counts(session: Session) -> list[Row]:
    columns = ("doc_id", "kind", "method", "char_count")
    pages = [session.cache.read(table, columns, _profile) for table in ("pages", quarantined("pages"))]
    checks, harvests = session.cache.read("checks"), session.cache.read("harvests", HARVEST_COLUMNS)
    return query(COUNTS, documents=session.documents(), pages=pa.concat_tables(pages), checks=checks, harvests=harvests)


def _profile(pages: pa.Table) -> pa.Table:
    """Each document's pages counted by kind, method and length: small enough to keep."""
    bins = pc.multiply(pc.divide(pages["char_count"], CHARACTERS_BIN), CHARACTERS_BIN)
    pages = pages.append_column("characters", pc.min_element_wise(bins, LAST_CHARACTERS_BIN))
    groups = pages.group_by(["doc_id", "kind", "method", "characters"], use_threads=False)
    return groups.aggregate([([], "count_all")]).rename_columns({"count_all": "pages"})


def _listed(rows: pa.Table, column: str, order: str = "ascending") -> Row:
    return {"total": rows.num_rows, "rows": rows.sort_by([(column, order)]).slice(0, MOST_LISTED).to_pylist()}


def _other_names(documents: pa.Table) -> Row:
    return {"total": pc.count(documents["doc_id"]).as_py() - pc.count_distinct(documents["doc_id"]).as_py(), "rows": []}


def _terms(session: Session, run_id: str) -> list[tuple[str, int]]:
    lake, texts, used = session.lake, [], 0
    wanted = set(session.documents().filter(pc.field("run_id") == run_id)["doc_id"].to_pylist()) if run_id else None
    for part in lake.parts("pages"):
        if used == TERM_PARTS:
            break
        held = session.cache.lookup.held("pages", part)
        if chosen := held if wanted is None else held & wanted:
            rows = lake.dataset("pages", [part]).to_table(["text"], filter=pc.field("doc_id").isin(list(chosen)))
            texts += rows["text"][:: max(rows.num_rows // TERM_PAGES, 1)].to_pylist()
            used += 1
    return top_terms(texts, TERMS)
