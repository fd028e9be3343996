from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.documents import BOX, block, document_of, table_of

from pdflake.core.types import Cell, Table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = (
    st.lists(
        st.sampled_from([*"\\`*_-+=#>~|[]()<!&;.1 a", "1998", "~~~", "---", "amp;", "<b>", "_a_", "[a](b)"]), max_size=8
    )
    .map(lambda parts: " ".join("".join(parts).split()))
    .filter(bool)
)


class Shown(HTMLParser):
    """The tags of some HTML, and the text that a browser would show."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts += [data.strip()] * bool(data.strip())


@settings(max_examples=150)
@given(AWKWARD)
@example("~~~ a")
@example("- a")
@example("+ a")
@example("1998. A good year")
@example("---")
def test_any_text_stays_text(text):
    table = block("table", "", table=table_of([["h"], [text]]))
    document = document_of(
        [block("heading", text, level=2), block("paragraph", text), block("list_item", f"• {text}"), table]
    )
    for html in PARSER.render(document.to_markdown()), document.to_html().partition("<body>")[2]:
        shown = Shown(html)
        assert shown.tags == ["h2", "p", "ul", "li", "table", "thead", "tr", "th", "tbody", "tr", "td"]
        assert shown.texts == [text, text, text, "h", text]


def test_a_numbered_item_keeps_its_number():
    items = [block("list_item", text) for text in ("3. Grain", "4. Coal", "9. Salt", "-5 degrees")]
    assert document_of(items).to_markdown() == "3. Grain\n\n4. Coal\n\n9\\. Salt\n\n-5 degrees\n"


def test_code_keeps_its_lines_and_cannot_close_its_fence():
    code = "if a < b:\n    print('```')\n```"
    document = document_of([block("code", code)])
    for html in PARSER.render(document.to_markdown()), document.to_html().partition("<body>")[2]:
        assert (Shown(html).tags, Shown(html).texts) == (["pre", "code"], [code])


def test_a_paragraph_is_whole_across_pages_and_furniture_is_left_out():
    first = [
        block("paragraph", "It went"),
        block("footnote", "1 A note."),
        block("footer", "7"),
        block("struck", "old"),
    ]
    second = [block("header", "Report"), block("paragraph", "on \x1b[2J.", continues=True)]
    assert document_of(first, second).to_markdown() == "It went on \ufffd\\[2J.\n\n1 A note.\n"


@pytest.fixture
def spanning():
    cells = [Cell(1, 0, 0, "Cargo", BOX, col_span=2, role="header"), Cell(1, 1, 0, "North", BOX, row_span=3)]
    cells += [
        Cell(1, 1, 1, "Grain", BOX),
        Cell(2, 2, 1, "Cargo", BOX, role="repeated_header"),
        Cell(2, 3, 1, "Coal", BOX),
    ]
    table = Table(cells, "rules", 1.0, "t1")
    return document_of([block("table", "", table=table)], [block("table", "", table=table)])


def test_html_has_true_spans_without_the_repeated_header(spanning):
    assert (
        '<thead>\n<tr><th colspan="2">Cargo</th></tr>\n</thead>\n'
        '<tbody>\n<tr><td rowspan="2">North</td><td>Grain</td></tr>\n<tr><td>Coal</td></tr>\n</tbody>'
    ) in spanning.to_html()
    assert spanning.to_html().count("<table") == 1


def test_each_row_of_a_chunk_has_the_label_that_spans_it(spanning):
    assert spanning.chunks(40)[1]["text"] == "| Cargo |  |\n|---|---|\n| North | Coal |"
