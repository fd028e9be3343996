"""One page: its picture beside what was read from it, why it was flagged, and the buttons for a verdict."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from pdflake.dashboard import queries
from pdflake.dashboard.pictures import picture
from pdflake.dashboard.session import Session
from pdflake.errors import DocumentError, PdflakeError
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import ReviewQueue
from pdflake.review.desk import Desk, Request
from pdflake.review.settling import settle_if_free

Row = dict[str, Any]

LIST_ROWS, ROW_PIXELS, CELL_PIXELS, TEXT_PIXELS = 4, 35, 26, 640
MOST_PAGES_NAMED = 30


def choose(frame: pd.DataFrame, columns: Sequence[str], key: str) -> Row:
    """Show a list, and give the row that is picked, or the first."""
    # Half a row shows that there are more to scroll to.
    height = int(ROW_PIXELS * (min(len(frame), LIST_ROWS + 0.5) + 1)) + 3
    # The key changes with the list, so that a pick never lands on whichever row has moved into its place.
    key = f"{key} {hash(tuple(frame['doc_id'].fillna('')))} {len(frame)}"
    event = st.dataframe(
        frame[list(columns)],
        hide_index=True,
        placeholder="",
        height=height,
        on_select="rerun",
        selection_mode="single-row-required",
        key=key,
    )
    return dict(frame.iloc[event.selection.rows[0] if event.selection.rows else 0])


def show(session: Session, doc_id: str, start: int, mode: str) -> None:
    """`mode` is the view that shows it. In "sample" the page is fixed, and is graded right or wrong."""
    queue = session.ask(ReviewQueue, session.lake)
    if not (document := queue.documents.get(doc_id)) or not document["page_count"]:
        st.info("This document has no pages in the lake.")
        return
    flags, last = queue.flags.get(doc_id, []), document["page_count"]
    heading, turner = st.columns([4, 1], vertical_alignment="center")
    flagged = sorted({flag["page"] for flag in flags if flag["page"]})
    named = ", ".join(map(str, flagged[:MOST_PAGES_NAMED])) + (" …" if len(flagged) > MOST_PAGES_NAMED else "")
    heading.text(
        f"{document['file_name']}  ·  {document['status']}" + (f"  ·  flagged pages: {named}" if named else "")
    )
    key = f"{mode} {doc_id} {start}"
    number = turner.number_input(f"Page, of {last}", 1, last, min(start, last), key=key, disabled=mode == "sample")

    content = session.ask(_content, session, doc_id, document["status"], number)
    left, right = st.columns(2)
    with right:
        reasons = [flag for flag in flags if flag["page"] in (None, number)]
        if reasons:
            lines = [f"{flag['severity']} · {flag['check']}: {flag['message']}" for flag in reasons]
            st.container(border=True).text("\n".join(lines))
        _verdicts(session, doc_id, number, mode, flags)
        _extracted(content, any(flag["table_id"] for flag in reasons))
    with left:
        try:
            st.image(session.ask(_picture, session, doc_id, document["status"], number), width="stretch")
        except DocumentError as error:
            st.warning("There is no picture of this page.")
            st.text(str(error))


def _content(session: Session, doc_id: str, status: str, number: int) -> queries.PageContent:
    return queries.page_content(session.lookup, {"doc_id": doc_id, "status": status}, number)


def _picture(session: Session, doc_id: str, status: str, number: int) -> bytes:
    content, documents = (
        session.ask(_content, session, doc_id, status, number),
        session.ask(queries.documents, session.lake),
    )
    names = documents[documents["doc_id"] == doc_id].to_dict("records")
    cache = (session.settings.work_dir or session.lake.work_dir) / "downloads"
    return picture(session.pool, names, number, content.blocks, content.cells, cache, session.settings)


def _extracted(content: queries.PageContent, table_is_flagged: bool) -> None:
    if content.page is None:
        st.info("This page is not stored.")
        return
    page = content.page
    st.text(f"{page['kind']} page · read by {page['method']} · confidence {page['confidence']:.2f}")
    labels = ["Text", f"Tables ({len(content.tables)})", "Blocks"]
    text, tables, blocks = st.tabs(labels, default=labels[1] if table_is_flagged else labels[0])
    text.container(height=TEXT_PIXELS, border=False).text(page["text"] or "No text was read.")
    for table in content.tables:
        size = f"{table['n_rows']} rows, {table['n_cols']} columns, pages {table['page_start']} to {table['page_end']}"
        tables.text(f"{table['caption'] or 'Table'}\n{size} · {table['method']} · confidence {table['confidence']:.2f}")
        if cells := [cell for cell in content.cells if cell["table_id"] == table["table_id"]]:
            grid = queries.grid(cells)
            height = min(ROW_PIXELS + CELL_PIXELS * len(grid) + 3, TEXT_PIXELS)
            tables.dataframe(grid, row_height=CELL_PIXELS, height=height)
    blocks.dataframe(pd.DataFrame(content.blocks, columns=["block", "kind", "text", "font", "size"]), hide_index=True)


def _verdicts(session: Session, doc_id: str, number: int, mode: str, flags: Sequence[Row]) -> None:
    choices: dict[str, tuple[str, int | None]] = {"Right": ("right", number), "Wrong": ("wrong", number)}
    if mode != "sample":
        choices = {"Accept page": ("accept", number)} if any(flag["page"] == number for flag in flags) else {}
        choices |= {"Accept document": ("accept", None)} if flags else {}
        choices |= {} if any(flag["check"] == "rejected" for flag in flags) else {"Reject document": ("reject", None)}
    key = f"{doc_id} {number}"
    row = st.container(horizontal=True, vertical_alignment="center")
    for label, (verdict, page) in choices.items():
        row.button(label, key=f"{label} {key}", on_click=_decide, args=(session, doc_id, verdict, page, f"note {key}"))
    row.text_input("Note", placeholder="Note", label_visibility="collapsed", key=f"note {key}")
    if refusal := st.session_state.pop("refusal", None):
        st.error("The verdict was not saved.")
        st.text(refusal)


def _decide(session: Session, doc_id: str, verdict: str, page: int | None, note_key: str) -> None:
    try:
        desk = Desk(PartCache(session.lake))
        desk.give_verdict(Request(doc_id, note=st.session_state.get(note_key, "")), verdict, page)
        settle_if_free(session.lake, session.settings)
        status = desk.case(doc_id).status
    except PdflakeError as error:
        st.session_state["refusal"] = str(error)
    else:
        st.toast(f"Saved. The document is now {status}.")
