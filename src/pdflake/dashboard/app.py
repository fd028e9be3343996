"""The script that Streamlit runs for each interaction.

Text from a PDF or a file name goes only to `st.text`, `st.dataframe` and charts: most other elements read Markdown.
"""

import streamlit as st

from pdflake.dashboard import overview, queries, reviewing, search, trends
from pdflake.dashboard.server import serving
from pdflake.dashboard.session import Session
from pdflake.errors import PdflakeError

VIEWS = {
    "Overview": overview.show,
    "Trends": trends.show,
    "Search": search.show,
    "Review queue": reviewing.show_queue,
    "Sample": reviewing.show_sample,
}
# A white page needs an edge to be seen on a white ground.
STYLE = """<style>
.stMainBlockContainer { padding: 2.5rem 2.5rem 3rem }
.stImage img { border: 1px solid #bbb; border-radius: 0 }
</style>"""


@st.cache_resource(show_spinner=False)
def _session(url: str) -> Session:
    return Session(serving[0])


def main() -> None:
    st.set_page_config(page_title="pdflake", layout="wide", initial_sidebar_state=220)
    st.html(STYLE)
    st.sidebar.title("pdflake")
    view = st.sidebar.radio("View", list(VIEWS), label_visibility="collapsed", key="view")
    st.sidebar.button("Refresh")
    try:
        session = _session(serving[0].lake_url())
        session.refresh()
        runs = session.ask(queries.runs, session.lake)
        if len(runs) and runs["state"].iloc[-1] == "unfinished":
            st.info("The latest run is in progress, or was cut short. This is what it has published so far.")
        if session.ask(queries.documents, session.lake).empty and session.ask(queries.harvests, session.lake).empty:
            st.info("This lake has no documents yet. Add some with `pdflake ingest`.")
        else:
            VIEWS[view](session)
    except PdflakeError as error:
        st.error("The lake cannot be read.")
        st.text(str(error))


if __name__ == "__main__":
    main()
