"""What the views show, as DuckDB queries over the lake's Arrow datasets. Nothing here knows Streamlit."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pdflake.expectations.frames import connect
from pdflake.expectations.terms import top_terms
from pdflake.lake.lookup import Lookup
from pdflake.lake.quality_schemas import RESULTS
from pdflake.lake.schemas import quarantined
from pdflake.lake.store import Lake

Row = dict[str, Any]

PAGE_TABLES = ("pages", quarantined("pages"))
MOST_HITS = 200
SNIPPET_REACH = 60
# Top terms come from an even sample of pages, because counting every word of a large lake takes minutes.
TERM_PARTS, TERM_PAGES, TERMS = 4, 300, 20
CHARACTERS_BIN, LAST_CHARACTERS_BIN = 250, 6000


@dataclass
class PageContent:
    page: Row | None
    blocks: list[Row]
    tables: list[Row]
    cells: list[Row]


def query(sql: str, parameters: Sequence[Any] = (), **tables: Any) -> pd.DataFrame:
    with connect() as db:
        for name, table in tables.items():
            db.register(name, table)
        return db.execute(sql, list(parameters)).df()


def documents(lake: Lake) -> pd.DataFrame:
    columns = ["file_name", "status", "page_count", "error", "source", "run_id", "doc_id", "seconds"]
    return lake.read("documents", columns).sort_by("source").to_pandas()


def runs(lake: Lake) -> pd.DataFrame:
    """Oldest first, with the rates that the trends draw."""
    return query(
        """SELECT * EXCLUDE (settings, started_at, finished_at), started_at::TIMESTAMP AS started,
            ok + review + quarantined + failed AS documents, characters / nullif(pages, 0) AS characters_a_page,
            ocr_pages / nullif(pages, 0) AS ocr_share, nullif(pages, 0) / nullif(seconds, 0) AS pages_a_second
        FROM runs ORDER BY started_at""",
        runs=_naive(lake.read("runs")),
    )


def page_profile(lake: Lake) -> pd.DataFrame:
    """Pages counted by run, kind, method and length: small enough to keep, and every page chart is a sum over it."""
    scans = " UNION ALL ".join(f"SELECT doc_id, kind, method, char_count FROM {name}" for name in ("pages", "held"))
    return query(
        f"""SELECT run_id, kind, method, count(*) AS pages,
            least(char_count // {CHARACTERS_BIN} * {CHARACTERS_BIN}, {LAST_CHARACTERS_BIN}) AS characters
        FROM ({scans}) JOIN (SELECT DISTINCT doc_id, run_id FROM documents) USING (doc_id) GROUP BY ALL""",
        pages=lake.dataset(PAGE_TABLES[0]),
        held=lake.dataset(PAGE_TABLES[1]),
        documents=lake.read("documents", ["doc_id", "run_id"]),
    )


def failed_checks(lake: Lake) -> pd.DataFrame:
    """The faults that stand today, by the run that read the document."""
    return query(
        """SELECT coalesce(documents.run_id, checks.run_id) AS run_id, "check", severity, count(*) AS faults
        FROM checks LEFT JOIN (SELECT DISTINCT doc_id, run_id FROM documents) documents USING (doc_id) GROUP BY ALL""",
        checks=lake.read("checks", ["run_id", "doc_id", "check", "severity"]),
        documents=lake.read("documents", ["doc_id", "run_id"]),
    )


def run_faults(lake: Lake) -> pd.DataFrame:
    """Drift, and whatever else is about a run and not a document."""
    found = lake.read("checks").filter(pc.field("doc_id").is_null())
    return found.select(["run_id", "check", "severity", "message"]).sort_by([("run_id", "descending")]).to_pandas()


def results(lake: Lake) -> pd.DataFrame:
    return query(
        """SELECT run_id, suite, "check", severity, bool_and(success) AS passed, sum(unexpected)::BIGINT AS unexpected,
            sum(evaluated)::BIGINT AS evaluated
        FROM results GROUP BY ALL ORDER BY passed, run_id DESC, suite, "check" """,
        results=lake.read("results") if lake.parts("results") else RESULTS.empty_table(),
    )


def harvests(lake: Lake) -> pd.DataFrame:
    columns = ["recipe", "outcome", "file_name", "detail", "nearest_header", "page_start", "run_id"]
    return lake.read("harvests", columns).to_pandas() if lake.parts("harvests") else pd.DataFrame(columns=columns)


def commonest_terms(lookup: Lookup, doc_ids: frozenset[str]) -> pd.DataFrame:
    lake, texts, used = lookup.lake, [], 0
    for part in lake.parts("pages"):
        if used < TERM_PARTS and (wanted := doc_ids & lookup.held("pages", part)):
            rows = lake.dataset("pages", [part]).to_table(["text"], filter=pc.field("doc_id").isin(list(wanted)))
            texts += rows["text"][:: max(rows.num_rows // TERM_PAGES, 1)].to_pylist()
            used += 1
    return pd.DataFrame(top_terms(texts, TERMS), columns=["term", "count"])


def search_text(lake: Lake, words: str, doc_ids: Sequence[str], seconds: float) -> tuple[pd.DataFrame, float]:
    """Pages of these documents that hold `words`, and the share of the lake searched before time or room ran out."""
    parts = [(table, part) for table in PAGE_TABLES for part in lake.parts(table)]
    hits, searched, deadline = list[Row](), 0, time.monotonic() + seconds
    wanted = pc.field("doc_id").isin(pa.array(doc_ids, pa.string()))
    wanted &= pc.match_substring(pc.field("text"), words, ignore_case=True)
    for table, part in parts:
        if len(hits) >= MOST_HITS or time.monotonic() > deadline:
            break
        found = lake.dataset(table, [part]).to_table(["doc_id", "page", "text"], filter=wanted)
        hits += found.slice(0, MOST_HITS - len(hits)).to_pylist()
        searched += 1
    for hit in hits:
        at = max(hit["text"].lower().find(words.lower()), 0)
        hit["text"] = " ".join(hit["text"][max(at - SNIPPET_REACH, 0) : at + len(words) + SNIPPET_REACH].split())
    return pd.DataFrame(hits, columns=["doc_id", "page", "text"]), searched / max(len(parts), 1)


def page_content(lookup: Lookup, document: Row, number: int) -> PageContent:
    def rows(name: str, wanted: Any) -> list[Row]:
        table = quarantined(name) if document["status"] == "quarantined" else name
        return list(lookup.rows(table, [document["doc_id"]]).filter(wanted).to_pylist())

    here = pc.field("page") == number
    page, blocks = next(iter(rows("pages", here)), None), sorted(rows("blocks", here), key=lambda row: row["block"])
    if not (table_ids := [block["table_id"] for block in blocks if block["table_id"]]):
        return PageContent(page, blocks, [], [])
    return PageContent(page, blocks, rows("tables", pc.field("table_id").isin(table_ids)), rows("cells", here))


def grid(cells: Sequence[Row]) -> pd.DataFrame:
    """One table's cells as text, by row and column."""
    frame = pd.DataFrame(cells).drop_duplicates(["row", "col"]).pivot(index="row", columns="col", values="text")
    return frame.fillna("").rename(columns=str)


def _naive(table: pa.Table) -> pa.Table:
    """Times in UTC with no zone, which DuckDB needs no extension for."""
    fields = [
        field.with_type(pa.timestamp("us")) if pa.types.is_timestamp(field.type) else field for field in table.schema
    ]
    return table.cast(pa.schema(fields))
