"""The lake as it stands, or the part of it that one run read."""

import pandas as pd
import streamlit as st

from pdflake.dashboard import charts, queries
from pdflake.dashboard.session import Session

EVERY_RUN = "All runs"


def show(session: Session) -> None:
    lake, runs = session.lake, session.ask(queries.runs, session.lake)
    title, choice = st.columns([3, 1], vertical_alignment="bottom")
    title.header("Overview")
    chosen = choice.selectbox("Run", [EVERY_RUN, *runs.query("documents > 0")["run_id"][::-1]])

    def of_run(frame: pd.DataFrame) -> pd.DataFrame:
        return frame if chosen == EVERY_RUN else frame[frame["run_id"] == chosen]

    documents = of_run(session.ask(queries.documents, lake))
    pages = of_run(session.ask(queries.page_profile, lake, verdicts_matter=False))
    _figures(documents, pages, of_run(runs).query("command == 'ingest' and pages > 0"))

    left, middle, right = st.columns(3, gap="medium")
    with left:
        charts.bars("Status", documents.assign(documents=1), "status", "documents", "status")
        charts.bars("Page kinds", pages, "kind", "pages")
        charts.bars("Methods", pages, "method", "pages")
    with middle:
        charts.bars("Failed checks", of_run(session.ask(queries.failed_checks, lake)), "check", "faults", "severity")
        charts.histogram("Characters a page", pages, "characters", queries.CHARACTERS_BIN, "pages")
    with right:
        doc_ids = frozenset(documents["doc_id"].dropna())
        terms = session.ask(queries.commonest_terms, session.lookup, doc_ids, verdicts_matter=False)
        charts.bars("Top terms, in a sample of pages", terms, "term", "count")

    _table("Files that failed", documents.query("status == 'failed'")[["file_name", "error", "source"]])
    _table("Drift and other faults of whole runs", of_run(session.ask(queries.run_faults, lake)))
    if len(harvests := of_run(session.ask(queries.harvests, lake))):
        charts.bars("Harvests", harvests.assign(files=1), "recipe", "files", "outcome")
        _table("Harvest misses", harvests.query("outcome != 'found'"))
    if len(results := of_run(session.ask(queries.results, lake))):
        latest = results["run_id"].max()
        _table(
            "Expectations, in the latest run" if chosen == EVERY_RUN else "Expectations",
            results[results["run_id"] == latest],
        )


def _figures(documents: pd.DataFrame, pages: pd.DataFrame, runs: pd.DataFrame) -> None:
    counts = documents["status"].value_counts()
    figures = {
        "Documents": f"{len(documents):,}",
        "Pages": f"{pages['pages'].sum():,}",
        "OK": f"{counts.get('ok', 0) / len(documents):.0%}" if len(documents) else "–",
        "In review": f"{counts.get('review', 0):,}",
        "Quarantined": f"{counts.get('quarantined', 0):,}",
        "Failed": f"{counts.get('failed', 0):,}",
        "Pages a second": f"{runs['pages'].sum() / runs['seconds'].sum():,.1f}" if runs["seconds"].sum() else "–",
    }
    for column, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, value)


def _table(title: str, frame: pd.DataFrame) -> None:
    if len(frame):
        st.markdown(f"**{title}**")
        st.dataframe(frame, hide_index=True, placeholder="")
