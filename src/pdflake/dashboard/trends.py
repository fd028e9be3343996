"""The same measures, run by run."""

import pandas as pd
import streamlit as st

from pdflake.dashboard import charts, queries
from pdflake.dashboard.session import Session

MOST_RUNS = 60


def show(session: Session) -> None:
    st.header("Trends")
    lake, runs = session.lake, session.ask(queries.runs, session.lake)
    numbered = runs.assign(run=[f"{when:%Y-%m-%d %H:%M:%S}" for when in runs["started"]])
    recent = numbered.query("documents > 0").groupby("command").tail(MOST_RUNS)
    ingests = recent.query("command == 'ingest'")

    def labelled(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.merge(recent[["run_id", "run"]], on="run_id")

    statuses = ingests.melt("run", list(charts.COLORS["status"]), "status", "count")
    pages = labelled(session.ask(queries.page_profile, lake, verdicts_matter=False))
    misses = labelled(session.ask(queries.harvests, lake).query("outcome != 'found'").assign(files=1))
    left, right = st.columns(2, gap="medium")
    with left:
        charts.by_run("Documents by status", statuses, "count", "status")
        charts.by_run("Page kinds", pages, "pages", "kind")
        charts.by_run("Characters a page", ingests, "characters_a_page")
        charts.by_run("Pages a second", ingests, "pages_a_second", form="~f")
    with right:
        charts.by_run("Failed checks", labelled(session.ask(queries.failed_checks, lake)), "faults", "check")
        charts.by_run("Methods", pages, "pages", "method")
        charts.by_run("Share of pages read by OCR", ingests, "ocr_share", form=".0%")
        charts.by_run("Harvest misses", misses, "files", "outcome")
    st.markdown("**Runs**")
    st.dataframe(runs[::-1], hide_index=True, placeholder="")
