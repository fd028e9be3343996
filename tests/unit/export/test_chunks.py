import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import block, document_of, table_of

import pdflake


def report(first="Grain rose."):
    return document_of(
        [
            block("heading", "Cargo", level=1),
            block("heading", "Bulk", level=2, section="Cargo"),
            block("paragraph", first, section="Cargo > Bulk"),
            block("footer", "1"),
        ],
        [
            block("paragraph", "Coal fell.", section="Cargo > Bulk"),
            block("heading", "Staff", level=1),
            block("paragraph", "Two pilots joined.", section="Staff"),
        ],
    )


def test_chunks_are_cut_at_sections_and_have_their_least_confidence():
    document = report()
    document.pages[0].confidence = 0.7
    assert [(c["section"], c["text"], c["pages"], c["confidence"]) for c in document.chunks()] == [
        ("Cargo > Bulk", "Cargo\n\nBulk\n\nGrain rose.\n\nCoal fell.", [1, 2], 0.7),
        ("Staff", "Staff\n\nTwo pilots joined.", [2], 1.0),
    ]
    assert document.chunks()[1]["boxes"] == [{"page": 2, "x0": 50, "y0": 100, "x1": 500, "y1": 120}]


def test_a_change_in_one_chunk_leaves_the_ids_of_the_others():
    before, after = ([chunk["id"] for chunk in document.chunks()] for document in (report(), report("Grain fell.")))
    assert (before[0] != after[0], before[1] == after[1]) == (True, True)


def test_a_long_table_is_cut_between_rows_and_repeats_its_head():
    rows = [["Berth", "Tonnes"], *([f"Berth {n}", f"{n},000"] for n in range(1, 41))]
    table = table_of(rows, [1] * 21 + [2] * 20, caption="Table 1. Cargo")
    shown = block("table", "", table=table)
    chunks = document_of([block("caption", "Table 1. Cargo"), shown], [shown]).chunks(200)
    head = "Table 1. Cargo\n| Berth | Tonnes |\n|---|---|\n"
    assert all(chunk["text"].startswith(head) and len(chunk["text"]) <= 200 for chunk in chunks)
    lines = [line for chunk in chunks for line in chunk["text"].removeprefix(head).split("\n")]
    assert lines == [f"| {name} | {tonnes} |" for name, tonnes in rows[1:]]
    assert (chunks[0]["pages"], chunks[-1]["pages"]) == ([1], [2])
    assert {(chunk["confidence"], chunk["table_id"]) for chunk in chunks} == {(0.9, "t1")}


@given(
    st.lists(st.tuples(st.sampled_from(["heading", "paragraph"]), st.text("ab 。.港", max_size=150)), max_size=8),
    st.integers(1, 120),
)
def test_no_text_is_lost_or_doubled_and_no_chunk_is_too_long(texts, size):
    chunks = document_of([block(kind, text) for kind, text in texts]).chunks(size)
    assert "".join("".join(chunk["text"] for chunk in chunks).split()) == "".join("".join(t for _, t in texts).split())
    assert all(0 < len(chunk["text"]) <= size for chunk in chunks)
    assert len({chunk["id"] for chunk in chunks}) == len(chunks)


def test_a_size_of_nothing_is_refused():
    with pytest.raises(pdflake.UsageError, match="at least 1"):
        report().chunks(0)
