"""Finding a document by its name or its text, and opening it."""

import math

import pandas as pd
import streamlit as st

from pdflake.dashboard import charts, page_view, queries
from pdflake.dashboard.session import Session
from pdflake.lake.store import Lake

# A search of text answers with what it has after this long, unless it is told to go on.
SEARCH_SECONDS = 3


def show(session: Session) -> None:
    st.header("Search")
    first, second, third = st.columns(3)
    name, words = first.text_input("File name or source").strip(), second.text_input("Text on the page").strip()
    statuses = tuple(third.multiselect("Status", list(charts.COLORS["status"])))
    found = _named(session.ask(queries.documents, session.lake), name, statuses)
    if words:
        seconds = math.inf if st.checkbox("Search every page, however long it takes") else SEARCH_SECONDS
        hits, searched = session.ask(_hits, session.lake, name, statuses, words, seconds)
        found = hits.merge(found.drop_duplicates("doc_id"), on="doc_id")
        columns = ["file_name", "page", "text", "status"]
        st.caption(f"Pages: {len(found):,}" + (f", in the first {searched:.0%} of the lake" if searched < 1 else ""))
    else:
        columns = ["file_name", "status", "page_count", "error", "source"]
        st.caption(
            f"Documents: {len(found):,}"
            + (f", of which {queries.MOST_HITS} are listed" if len(found) > queries.MOST_HITS else "")
        )
    if len(found):
        row = page_view.choose(found.head(queries.MOST_HITS), columns, f"search {name} {words} {statuses}")
        if row["status"] == "failed":
            st.text(f"{row['source']} could not be read: {row['error']}")
        else:
            page_view.show(session, row["doc_id"], int(row.get("page", 1)), "search")


def _named(documents: pd.DataFrame, name: str, statuses: tuple[str, ...]) -> pd.DataFrame:
    if name:
        haystack = documents["file_name"] + "\n" + documents["source"] + "\n" + documents["doc_id"].fillna("")
        documents = documents[haystack.str.contains(name, case=False, regex=False)]
    return documents[documents["status"].isin(statuses)] if statuses else documents


def _hits(lake: Lake, name: str, statuses: tuple[str, ...], words: str, seconds: float) -> tuple[pd.DataFrame, float]:
    doc_ids = _named(queries.documents(lake), name, statuses)["doc_id"].dropna().tolist()
    return queries.search_text(lake, words, doc_ids, seconds)
