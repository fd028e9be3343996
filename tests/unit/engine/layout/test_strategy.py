from pathlib import Path

import pymupdf
import pytest
from support.pdfs import draw_grid, text_pdf

import pdflake

EXAMPLE = Path(__file__).parents[4] / "examples" / "strategy.py"


def extract(path, strategy):
    return pdflake.extract(path, ocr="off", effort="fast", layout={"strategy": strategy})


def test_the_example_reads_minutes_and_leaves_other_pages_alone(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for y, topic, text in (
        (200, "BUDGET", "The board agreed the inter-\nnational budget."),
        (400, "BERTH", "Work starts."),
    ):
        page.insert_text((60, y), topic)
        page.insert_text((200, y), text)
    draw_grid(page, [["Item", "Cost"], ["Crane", "12"]], top=250, left=200)
    document.new_page().insert_text((60, 200), "An ordinary page, with a line of ordinary text.")
    document.save("minutes.pdf")
    blocks = extract("minutes.pdf", f"{EXAMPLE}:minutes").blocks
    assert [block.kind for block in blocks] == ["heading", "paragraph", "table", "heading", "paragraph", "paragraph"]
    assert (blocks[1].text, blocks[1].section) == ("The board agreed the international budget.", "BUDGET")


def test_a_strategy_is_found_by_import_path(tmp_path, monkeypatch):
    source = (
        "import pdflake\ndef count(words, page): return [pdflake.Block('paragraph', str(len(words)), (0, 0, 1, 1))]"
    )
    (tmp_path / "house_style.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert extract(text_pdf(tmp_path / "a.pdf", "Hello"), "house_style:count").pages[0].text == "13"


@pytest.mark.parametrize("name", ["no_such_module:f", "json:no_such_function", "json", "missing.py:f"])
def test_a_strategy_that_cannot_be_loaded_is_wrong_usage(name, tmp_path):
    with pytest.raises(pdflake.UsageError, match=name):
        extract(text_pdf(tmp_path / "a.pdf", "Hello"), name)


@pytest.mark.parametrize(
    ("result", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("['text']", "pdflake.Block"), ("[Block('title', 'x', (0, 0, 1, 1))]", "'title'")],
)
def test_a_faulty_strategy_fails_the_file_and_says_why(result, cause, tmp_path):
    (tmp_path / "bad.py").write_text(f"from pdflake import Block\ndef f(words, page): return {result}")
    with pytest.raises(
        pdflake.DocumentError, match=rf"a\.pdf: the layout strategy .*bad\.py:f failed on page 1.*{cause}"
    ):
        extract(text_pdf(tmp_path / "a.pdf", "Hello"), "bad.py:f")
