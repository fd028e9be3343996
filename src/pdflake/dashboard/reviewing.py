"""The review queue, and the random sample that says how far the unflagged pages can be trusted."""

from typing import Any

import pandas as pd
import streamlit as st

from pdflake.dashboard import page_view, queries
from pdflake.dashboard.session import Session
from pdflake.lake.review_queue import ReviewQueue

SAMPLE_SIZE, LARGEST_SAMPLE = 50, 2000


def show_queue(session: Session) -> None:
    st.header("Review queue")
    waiting = session.ask(ReviewQueue.waiting, session.ask(ReviewQueue, session.lake))
    if not waiting:
        st.success("Nothing waits for review.")
        return
    st.caption(f"Documents waiting, worst first: {len(waiting):,}")
    frame = pd.DataFrame([entry | _summary(entry) for entry in waiting[: queries.MOST_HITS]])
    row = page_view.choose(frame, ["file_name", "status", "flagged pages", "checks"], "queue")
    page_view.show(session, row["doc_id"], row["pages"][0] if row["pages"] else 1, "queue")


def show_sample(session: Session) -> None:
    st.header("Sample of unflagged pages")
    queue = session.ask(ReviewQueue, session.lake)
    figure, interval, sizer, seeder = st.columns(4)
    size = sizer.number_input("Pages", 1, LARGEST_SAMPLE, SAMPLE_SIZE)
    pages, found = session.ask(ReviewQueue.sample, queue, size, seeder.number_input("Seed", 0)), queue.estimate()
    figure.metric("Estimated accuracy", f"{found.accuracy:.0%}" if found else "–")
    interval.metric("95% interval", f"{found.low:.0%} to {found.high:.0%}" if found else "–")
    ungraded = [page for page in pages if not page["verdict"]]
    st.caption(f"Graded: {found.graded if found else 0:,}. Left in this sample: {len(ungraded):,}.")
    if pages:
        frame = pd.DataFrame(ungraded + [page for page in pages if page["verdict"]]).fillna({"verdict": ""})
        row = page_view.choose(frame, ["file_name", "page", "verdict"], f"sample {len(ungraded)}")
        page_view.show(session, row["doc_id"], int(row["page"]), "sample")


def _summary(entry: dict[str, Any]) -> dict[str, str]:
    checks = ", ".join(sorted({flag["check"] for flag in entry["flags"]}))
    return {"flagged pages": f"{len(entry['pages'])} of {entry['page_count']}", "checks": checks}
