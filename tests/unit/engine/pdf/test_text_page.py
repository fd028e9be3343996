"""The records that are copied from MuPDF's memory say what PyMuPDF's own dictionaries say."""

from pathlib import Path

import pymupdf
import pytest

from pdflake.core.errors import PdflakeError
from pdflake.engine.pdf.drawing import text_page
from pdflake.engine.pdf.drawing.graphics import Paths
from pdflake.engine.pdf.drawing.text import read_runs

EXAMPLES = sorted((Path(__file__).parents[4] / "examples" / "pdfs").glob("*.pdf"))
FLAGS = text_page.FLAGS | pymupdf.TEXT_COLLECT_VECTORS


def assert_same_as_dictionaries(page):
    records = text_page.read_text_page(page, FLAGS)
    blocks = pymupdf.TextPage(records.raw).extractRAWDICT()["blocks"]
    spans = [span for block in blocks for line in block.get("lines", ()) for span in line["spans"]]
    theirs = [(c["c"], c["origin"], s["font"], s["size"], s["color"]) for s in spans for c in s["chars"]]
    runs, _ = read_runs(records)
    ours = [(c, at, r.font, r.size, r.color) for r in runs for c, at in zip(r.text, r.origins, strict=True)]
    assert ours == theirs
    middles = [(c["bbox"][0] + c["bbox"][2]) / 2 for span in spans for c in span["chars"]]
    assert [(box[0] + box[2]) / 2 for run in runs for box in run.boxes] == pytest.approx(middles, abs=0.5)

    paths = Paths(page, records)
    vectors = [(b["bbox"], b["color"], b["stroked"], b["isrect"]) for b in blocks if "isrect" in b]
    assert list(zip(paths.boxes(slice(None)), paths.color, paths.stroked, paths.is_rectangle, strict=True)) == vectors
    return len(ours)


def test_every_page_of_the_examples():
    documents = [document for document in map(pymupdf.open, EXAMPLES) if not document.needs_pass]
    assert sum(assert_same_as_dictionaries(page) for document in documents for page in document) > 5000


def test_empty_turned_coloured_and_overhanging_text():
    page = pymupdf.open().new_page()
    assert assert_same_as_dictionaries(page) == 0
    for turn in (0, 90, 180, 270):
        page.insert_text((300, 400), "Turned", rotate=turn, color=(1, 0.5, 0), fontname="tibo")
    page.insert_text((560, 100), "over the edge of the page")
    page.insert_text((50, 200), "年度报告", fontname="china-s")
    page.draw_circle((100, 100), 20, fill=(0, 0, 1))
    assert assert_same_as_dictionaries(page) > 30


def test_another_version_of_mupdf_is_refused_before_its_memory_is_read(monkeypatch):
    monkeypatch.setattr(text_page, "MUPDF_VERSION", "0.1")
    with pytest.raises(PdflakeError, match="reinstall pdflake"):
        text_page.read_text_page(pymupdf.open().new_page(), FLAGS)
